//! Reports that other programs wrote, read into the same typed values that a live driver gives.
//!
//! `paste` undoes what happened to the text on its way here. Each format then says what its lines
//! mean, `values` gives them their types, and `draft` sorts them into platforms and devices.

mod amd;
mod clinfo;
mod draft;
mod format;
mod json;
mod lines;
pub mod oclinfo;
mod paste;
mod record;
mod run;
#[cfg(test)]
mod tests;
mod values;

use format::Format;
pub use paste::unpaste;

use crate::model::Snapshot;

const LINE_FORMATS: [&Format; 6] =
    [&clinfo::HUMAN, &clinfo::RAW, &clinfo::LIST, &amd::FORMAT, &oclinfo::FORMAT, &clinfo::RAW_LIST];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ForeignError {
    #[error("it is no report of any known format")]
    Unrecognized,
    #[error("it holds more than {} {}, which is the limit", .0.most, .0.of)]
    TooLarge(Limit),
}

/// A bound that keeps time and memory small, far above what any machine reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    most: usize,
    of: &'static str,
}

impl Limit {
    const LINES: Self = Self { most: 1_000_000, of: "lines" };
    const ITEMS: Self = Self { most: 2_000_000, of: "values and list items" };
    const VALUE_BYTES: Self = Self { most: 1 << 20, of: "bytes in one value" };
    const EXTRAS: Self = Self { most: 100_000, of: "lines that are not understood" };
    const PLATFORMS: Self = Self { most: 256, of: "platforms" };
    const DEVICES: Self = Self { most: 4096, of: "devices" };
    const NESTING: Self = Self { most: 16, of: "levels of JSON" };

    fn check(self, count: usize) -> Result<(), ForeignError> {
        if count > self.most { Err(ForeignError::TooLarge(self)) } else { Ok(()) }
    }
}

/// Tells the format from the content, and reads the last report in `text`.
pub fn read(text: &str) -> Result<Snapshot, ForeignError> {
    Limit::LINES.check(paste::line_count(text))?;
    let text = unpaste(text);
    let text = paste::wrap::rejoin(&text, |line| LINE_FORMATS.iter().any(|format| format.begins_entry(line)));
    if let Some(snapshot) = json::read(&text)? {
        return Ok(snapshot);
    }
    let scored = LINE_FORMATS.iter().rev().filter_map(|format| Some((format, format.survey(&text)?)));
    let (format, survey) = scored.max_by_key(|(_, survey)| survey.evidence).ok_or(ForeignError::Unrecognized)?;
    lines::read(format, &survey, &text)
}
