//! Our own format.

use std::fmt::Write;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::model::{Snapshot, Subject, is_unsafe};

const FORMAT: &str = "clexplore";
const VERSION: u64 = 1;
/// These keep a file's cost in memory near its size.
const ITEM_LIMIT: usize = 4_000_000;
const DEVICE_LIMIT: usize = 4096;
const DRIVER_LIMIT: usize = 256;
const TRIAL_LIMIT: usize = 1024;
const IMAGE_LIST_LIMIT: usize = 64;

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("it has format version {0}, and this clexplore reads up to {VERSION}: a newer clexplore opens it")]
    Newer(u64),
    #[error("the snapshot is cut off")]
    CutOff,
    #[error("the snapshot is damaged: {0}")]
    Damaged(serde_json::Error),
    #[error("it holds more than {0} {1}, which is the limit")]
    TooMany(usize, &'static str),
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::CutOff } else { Self::Damaged(error) }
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

#[derive(Deserialize)]
struct Outline {
    version: u64,
    platforms: Vec<PlatformOutline>,
    #[serde(default)]
    drivers: Vec<IgnoredAny>,
    #[serde(default)]
    trials: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct PlatformOutline {
    devices: Vec<DeviceOutline>,
}

#[derive(Deserialize)]
struct DeviceOutline {
    image_formats: Option<Vec<IgnoredAny>>,
}

/// Whether the text holds a snapshot, whole or not.
pub fn is_in(text: &str) -> bool {
    let follows_key =
        |before: &str| before.trim_end().strip_suffix(':').is_some_and(|it| it.trim_end().ends_with("\"format\""));
    text.match_indices(&format!("\"{FORMAT}\"")).any(|(at, _)| follows_key(&text[..at]))
}

/// Reads the last snapshot in a text, which may have a prompt or warnings around it.
pub fn read(text: &str) -> Result<Snapshot, JsonError> {
    if text.len() > ITEM_LIMIT && text.bytes().filter(|byte| matches!(byte, b',' | b':')).count() > ITEM_LIMIT {
        return Err(JsonError::TooMany(ITEM_LIMIT, "keys and values"));
    }
    let (mut last, mut rest) = next_document(text)?;
    let mut count = 1;
    while is_in(rest) {
        (last, rest) = next_document(rest)?;
        count += 1;
    }
    let mut snapshot: Snapshot = serde_json::from_str(last)?;
    snapshot.warnings.extend((count > 1).then(|| format!("the file holds {count} snapshots; this is the last")));
    Ok(snapshot)
}

/// Splits off the first object that starts a line, having checked that it can be read.
fn next_document(text: &str) -> Result<(&str, &str), JsonError> {
    let before = text.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with('{'));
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
    let Outline { platforms, drivers, trials, .. } = outline?;
    let devices = platforms.iter().map(|platform| platform.devices.len().max(1)).sum();
    let lists = platforms.iter().flat_map(|it| &it.devices).filter_map(|it| it.image_formats.as_ref()).map(Vec::len);
    for (count, limit, what) in [
        (devices, DEVICE_LIMIT, "devices"),
        (drivers.len(), DRIVER_LIMIT, "drivers"),
        (trials.len(), TRIAL_LIMIT, "trials"),
        (lists.max().unwrap_or(0), IMAGE_LIST_LIMIT, "lists of image formats for a device"),
    ] {
        if count > limit {
            return Err(JsonError::TooMany(limit, what));
        }
    }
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
    pretty(&Document { format: FORMAT, version: VERSION, snapshot })
}

pub fn schema() -> String {
    pretty(&schemars::schema_for!(Document))
}

/// JSON that is safe on a terminal too: the standard leaves some control characters unescaped.
pub fn pretty(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("maps have string keys") + "\n";
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c != '\n' && is_unsafe(c) {
            let _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
