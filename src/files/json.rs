//! Our own format.

use std::fmt::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::limit::Limit;
use crate::model::{Snapshot, Subject, is_unsafe};

const FORMAT: &str = "clexplore";
const VERSION: u64 = 1;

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

#[derive(Serialize, JsonSchema)]
#[schemars(title = "clexplore snapshot")]
struct Document {
    #[schemars(extend("const" = FORMAT))]
    format: &'static str,
    #[schemars(extend("const" = VERSION))]
    version: u64,
    #[serde(flatten)]
    snapshot: Snapshot,
}

/// All that every version of the format has in common.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// As much as is needed to hold a file to the limits before it is read.
#[derive(Deserialize)]
struct Outline<'a> {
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

impl Outline<'_> {
    /// `length` is that of the whole snapshot's text.
    fn check_limits(&self, length: usize) -> Result<(), JsonError> {
        let own_bytes = |whole: usize, parts: &[&RawValue]| {
            whole - parts.iter().map(|it| it.get().len()).sum::<usize>()
        };
        Limit::DRIVERS.check(self.drivers.len())?;
        Limit::TRIALS.check(self.trials.len())?;
        Limit::PART_BYTES.check(own_bytes(length, &self.platforms))?;
        Limit::PLATFORMS.check(self.platforms.len())?;
        let mut count = 0;
        for platform in &self.platforms {
            // What is wrong with a platform is told later, with its line in the file.
            let devices = serde_json::from_str(platform.get())
                .map_or(Vec::new(), |it: PlatformOutline| it.devices);
            count += devices.len();
            Limit::DEVICES.check(count)?;
            Limit::PART_BYTES.check(own_bytes(platform.get().len(), &devices))?;
            devices
                .iter()
                .try_for_each(|device| Limit::PART_BYTES.check(device.get().len()))?;
        }
        Ok(())
    }
}

/// Whether the text holds a snapshot, whole or not.
pub fn is_in(text: &str) -> bool {
    let follows_key = |before: &str| {
        before
            .trim_end()
            .strip_suffix(':')
            .is_some_and(|it| it.trim_end().ends_with("\"format\""))
    };
    text.match_indices(&format!("\"{FORMAT}\""))
        .any(|(at, _)| follows_key(&text[..at]))
}

/// Reads the last snapshot in a text, which may have a prompt or warnings around it.
pub fn read(text: &str) -> Result<Snapshot, JsonError> {
    if text.len() > Limit::TOKENS.most {
        Limit::TOKENS.check(
            text.bytes()
                .filter(|byte| matches!(byte, b',' | b':' | b'[' | b'{'))
                .count(),
        )?;
    }
    let (mut last, mut rest) = next_document(text)?;
    let mut count = 1;
    while is_in(rest) {
        (last, rest) = next_document(rest)?;
        count += 1;
    }
    let mut snapshot: Snapshot = serde_json::from_str(last)?;
    snapshot.devices().try_for_each(|at| {
        Limit::IMAGE_LISTS.check(at.device.image_formats.as_ref().map_or(0, Vec::len))
    })?;
    snapshot
        .warnings
        .extend((count > 1).then(|| format!("the file holds {count} snapshots; this is the last")));
    Ok(snapshot)
}

/// Splits off the first object that starts a line, having checked that it can be read.
fn next_document(text: &str) -> Result<(&str, &str), JsonError> {
    let before = text
        .split_inclusive('\n')
        .take_while(|line| !line.trim_start().starts_with('{'));
    let text = &text[before.map(str::len).sum::<usize>()..];
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Outline>();
    let outline = documents.next().ok_or(JsonError::CutOff)?;
    let version = match &outline {
        Ok(outline) => outline.version,
        Err(_) => Header::deserialize(&mut serde_json::Deserializer::from_str(text))?.version,
    };
    if version > VERSION {
        return Err(JsonError::Newer(version));
    }
    outline?.check_limits(documents.byte_offset())?;
    Ok(text.split_at(documents.byte_offset()))
}

/// The whole of a snapshot, with the lists of what it did not record.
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

/// A snapshot from which answers were removed on purpose.
pub fn write_excerpt(snapshot: Snapshot) -> String {
    pretty(&Document {
        format: FORMAT,
        version: VERSION,
        snapshot,
    })
}

pub fn schema() -> String {
    pretty(&schemars::schema_for!(Document))
}

/// JSON that is safe on a terminal too: the standard leaves some control characters unescaped.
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
