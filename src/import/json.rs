//! Our own format: a snapshot as JSON, under a header that names the format and its version.
//!
//! `table` reads a thousand of these at once, so a file that is one snapshot takes the shortest path.

use std::fmt::Write;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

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

/// The snapshots in a text.
#[derive(Default)]
pub struct FoundSnapshots {
    pub runs: Vec<FoundRun>,
    /// The text around them, with its line numbers unchanged. It is empty if there is none.
    pub other_text: String,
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
    let mut found = FoundSnapshots::default();
    let mut rest = text;
    let mut line = 1;
    loop {
        let (before, json) = rest.split_at(find_start(rest));
        let (snapshot, length) = parse_first(json)?;
        line += count_line_breaks(before);
        found.runs.push(FoundRun {
            snapshot,
            first_line: line,
            is_complete: true,
        });
        Limit::RUNS.check(found.runs.len())?;
        rest = &json[length..];
        if found.runs.len() == 1 && before.is_empty() && rest.trim().is_empty() {
            return Ok(found);
        }
        let line_breaks = count_line_breaks(&json[..length]);
        line += line_breaks;
        found.other_text.push_str(before);
        found.other_text.push_str(&"\n".repeat(line_breaks));
        if !is_in(rest) {
            found.other_text.push_str(rest);
            return Ok(found);
        }
    }
}

fn count_line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}

/// This bounds the memory that parsing takes, so the other limits can wait for its result.
fn check_token_count(text: &str) -> Result<(), Limit> {
    // Each token takes a byte at least, so a short text need not be counted.
    if text.len() <= Limit::OBJECTS.most {
        return Ok(());
    }
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    Limit::OBJECTS.check(count(b"{"))?;
    Limit::TOKENS.check(count(b",:[{"))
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

/// The snapshot with which the text begins, and its length.
fn parse_first(json: &str) -> Result<(Snapshot, usize), JsonError> {
    let version = version_of(json)?;
    if version > VERSION {
        return Err(JsonError::Newer(version));
    }
    let mut snapshots = serde_json::Deserializer::from_str(json).into_iter();
    let snapshot = snapshots.next().ok_or(JsonError::CutOff)??;
    let length = snapshots.byte_offset();
    check_counts(&snapshot)?;
    if length > Limit::PART_BYTES.most {
        check_sizes(snapshot.clone())?;
    }
    Ok((snapshot, length))
}

/// Only a file of another version, or one whose keys were sorted, has to be searched for it.
fn version_of(json: &str) -> Result<u64, serde_json::Error> {
    let usual_start = format!(r#"{{"format":"{FORMAT}","version":{VERSION},"#);
    let start = json.bytes().filter(|byte| !byte.is_ascii_whitespace());
    if start.take(usual_start.len()).eq(usual_start.bytes()) {
        return Ok(VERSION);
    }
    let header = SnapshotHeader::deserialize(&mut serde_json::Deserializer::from_str(json))?;
    Ok(header.version)
}

fn check_counts(snapshot: &Snapshot) -> Result<(), Limit> {
    Limit::DRIVERS.check(snapshot.drivers.len())?;
    Limit::TRIALS.check(snapshot.trials.len())?;
    Limit::PLATFORMS.check(snapshot.platforms.len())?;
    Limit::DEVICES.check(snapshot.devices().count())?;
    for at in snapshot.devices() {
        Limit::IMAGE_LISTS.check(at.device.image_formats.as_ref().map_or(0, Vec::len))?;
    }
    Ok(())
}

/// Takes the snapshot apart, and holds each part to the limit.
fn check_sizes(mut snapshot: Snapshot) -> Result<(), Limit> {
    for mut platform in std::mem::take(&mut snapshot.platforms) {
        for device in std::mem::take(&mut platform.devices) {
            check_size(&device)?;
        }
        check_size(&platform)?;
    }
    check_size(&snapshot)
}

fn check_size(part: &impl Serialize) -> Result<(), Limit> {
    Limit::PART_BYTES.check(serde_json::to_vec(part).map_or(0, |json| json.len()))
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
