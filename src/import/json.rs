//! Our own format: a snapshot as JSON, under a header that names the format and its version.
//!
//! `table` reads a thousand of these at once, so a file that is one snapshot takes the shortest path.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::choice::FoundRun;
use super::limit::Limit;
use crate::snapshot::{Snapshot, is_unsafe};

const FORMAT: &str = "clexplore";
const VERSION: u64 = 1;

/// The JSON schema of a snapshot. A test makes it from the types.
pub const SCHEMA: &str = include_str!("../../assets/schema.json");

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error(
        "it has format version {0}, and this clexplore reads up to {VERSION}: a newer clexplore opens it"
    )]
    Newer(u64),
    #[error("the snapshot is cut off")]
    CutOff,
    #[error("the snapshot is damaged: {0}")]
    Damaged(serde_json::Error),
    #[error(transparent)]
    TooLarge(#[from] Limit),
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() {
            Self::CutOff
        } else {
            Self::Damaged(error)
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(title = "clexplore snapshot"))]
struct SnapshotDocument {
    #[cfg_attr(test, schemars(extend("const" = FORMAT)))]
    format: &'static str,
    #[cfg_attr(test, schemars(extend("const" = VERSION)))]
    version: u64,
    #[serde(flatten)]
    snapshot: Snapshot,
}

/// All that every version of the format has in common.
#[derive(Deserialize)]
struct SnapshotHeader {
    version: u64,
}

/// As much as is needed to hold a file to the limits before it is read.
#[derive(Deserialize)]
struct SnapshotOutline<'a> {
    version: u64,
    #[serde(borrow)]
    platforms: Vec<&'a RawValue>,
    #[serde(default)]
    drivers: Vec<IgnoredAny>,
    #[serde(default)]
    trials: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct PlatformOutline<'a> {
    #[serde(borrow)]
    devices: Vec<&'a RawValue>,
}

/// The snapshots in a text.
pub struct FoundSnapshots {
    pub runs: Vec<FoundRun>,
    /// The text around them, with its line numbers unchanged. It is empty if there is none.
    pub other_text: String,
}

impl SnapshotOutline<'_> {
    /// `length` is that of the whole snapshot's text.
    fn check_limits(&self, length: usize) -> Result<(), Limit> {
        Limit::DRIVERS.check(self.drivers.len())?;
        Limit::TRIALS.check(self.trials.len())?;
        Limit::PART_BYTES.check(length - total_length(&self.platforms))?;
        Limit::PLATFORMS.check(self.platforms.len())?;
        let mut device_count = 0;
        for platform in &self.platforms {
            // A damaged platform is reported by the full parse, which knows its line in the file.
            let devices = match serde_json::from_str::<PlatformOutline>(platform.get()) {
                Ok(outline) => outline.devices,
                Err(_) => Vec::new(),
            };
            device_count += devices.len();
            Limit::DEVICES.check(device_count)?;
            Limit::PART_BYTES.check(platform.get().len() - total_length(&devices))?;
            for device in devices {
                Limit::PART_BYTES.check(device.get().len())?;
            }
        }
        Ok(())
    }
}

fn total_length(parts: &[&RawValue]) -> usize {
    parts.iter().map(|part| part.get().len()).sum()
}

/// Whether the text holds a snapshot, whole or not.
pub fn is_in(text: &str) -> bool {
    find_format_name(text).is_some()
}

/// Where the first header names our format.
fn find_format_name(text: &str) -> Option<usize> {
    let quoted_name = format!("\"{FORMAT}\"");
    let mut offsets = text.match_indices(&quoted_name).map(|(offset, _)| offset);
    offsets.find(|offset| ends_with_format_key(&text[..*offset]))
}

fn ends_with_format_key(text: &str) -> bool {
    let before_colon = text.trim_end().strip_suffix(':');
    before_colon.is_some_and(|key| key.trim_end().ends_with("\"format\""))
}

/// Reads every snapshot in a text, which may have prompts and other text around them.
pub fn read_all(text: &str) -> Result<FoundSnapshots, JsonError> {
    check_token_count(text)?;
    let mut found = FoundSnapshots {
        runs: Vec::new(),
        other_text: String::new(),
    };
    let mut rest = text;
    let mut line = 1;
    loop {
        let range = find_document(rest)?;
        let (before, document, after) = (
            &rest[..range.start],
            &rest[range.clone()],
            &rest[range.end..],
        );
        line += count_line_breaks(before);
        found.runs.push(FoundRun {
            snapshot: parse_document(document)?,
            first_line: line,
            is_complete: true,
        });
        Limit::RUNS.check(found.runs.len())?;
        if found.runs.len() == 1 && before.is_empty() && after.trim().is_empty() {
            return Ok(found);
        }
        let line_breaks = count_line_breaks(document);
        line += line_breaks;
        found.other_text.push_str(before);
        found.other_text.push_str(&"\n".repeat(line_breaks));
        rest = after;
        if !is_in(rest) {
            found.other_text.push_str(rest);
            return Ok(found);
        }
    }
}

fn count_line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}

fn check_token_count(text: &str) -> Result<(), Limit> {
    // Each token takes a byte at least, so a short text need not be counted.
    if text.len() <= Limit::TOKENS.most {
        return Ok(());
    }
    let starts_token = |byte: &u8| matches!(byte, b',' | b':' | b'[' | b'{');
    Limit::TOKENS.check(text.bytes().filter(starts_token).count())
}

/// Where the first snapshot begins, which is at the first object that starts a line and does not end
/// before the snapshot's header.
fn find_start(text: &str) -> usize {
    let before_header = &text[..find_format_name(text).unwrap_or(0)];
    let mut start = 0;
    loop {
        let lines = before_header[start..].split_inclusive('\n');
        let lines_above = lines.take_while(|line| !line.trim_start().starts_with('{'));
        start += lines_above.map(str::len).sum::<usize>();
        let mut others =
            serde_json::Deserializer::from_str(&before_header[start..]).into_iter::<IgnoredAny>();
        if !matches!(others.next(), Some(Ok(_))) {
            return start;
        }
        start += others.byte_offset();
    }
}

/// Finds the first snapshot, and checks its version and its limits.
fn find_document(text: &str) -> Result<Range<usize>, JsonError> {
    let start = find_start(text);
    let json = &text[start..];
    let mut documents = serde_json::Deserializer::from_str(json).into_iter::<SnapshotOutline>();
    let outline = documents.next().ok_or(JsonError::CutOff)?;
    // A later version may have another outline, and must be refused for its version.
    let version = match &outline {
        Ok(outline) => outline.version,
        Err(_) => {
            SnapshotHeader::deserialize(&mut serde_json::Deserializer::from_str(json))?.version
        }
    };
    if version > VERSION {
        return Err(JsonError::Newer(version));
    }
    let length = documents.byte_offset();
    outline?.check_limits(length)?;
    Ok(start..start + length)
}

fn parse_document(document: &str) -> Result<Snapshot, JsonError> {
    let snapshot: Snapshot = serde_json::from_str(document)?;
    for platform in &snapshot.platforms {
        for device in &platform.devices {
            Limit::IMAGE_LISTS.check(device.image_formats.as_ref().map_or(0, Vec::len))?;
        }
    }
    Ok(snapshot)
}

/// Writes a whole snapshot, and lists for each platform and device the queries that it did not record.
pub fn write(snapshot: &Snapshot) -> String {
    let mut snapshot = snapshot.clone();
    for platform in &mut snapshot.platforms {
        platform.not_recorded = platform.gaps();
        for device in platform.devices.iter_mut().map(Arc::make_mut) {
            device.not_recorded = device.gaps();
        }
    }
    write_excerpt(snapshot)
}

/// Writes a snapshot from which answers were removed on purpose, so that they are not listed as missing.
pub fn write_excerpt(snapshot: Snapshot) -> String {
    pretty(&SnapshotDocument {
        format: FORMAT,
        version: VERSION,
        snapshot,
    })
}

/// Writes JSON that is safe on a terminal too. The standard leaves some control characters unescaped.
pub fn pretty(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("maps have string keys") + "\n";
    let needs_escape = |c| c != '\n' && is_unsafe(c);
    if !json.contains(needs_escape) {
        return json;
    }
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if needs_escape(c) {
            let _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_is_that_of_the_types() {
        let schema = pretty(&schemars::schema_for!(SnapshotDocument));
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/schema.json");
            std::fs::write(path, schema).unwrap();
        } else {
            assert!(schema == SCHEMA, "run: UPDATE_SCHEMA=1 cargo test schema");
        }
    }
}
