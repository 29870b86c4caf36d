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

use super::limit::Limit;
use crate::model::Snapshot;

const LINE_FORMATS: [&Format; 6] = [
    &clinfo::HUMAN,
    &clinfo::RAW,
    &clinfo::LIST,
    &amd::FORMAT,
    &oclinfo::FORMAT,
    &clinfo::RAW_LIST,
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ForeignError {
    #[error("it is no report of any known format")]
    Unrecognized,
    #[error(transparent)]
    TooLarge(#[from] Limit),
}

/// Tells the format from the content, and reads the last report in `text`.
pub fn read(text: &str) -> Result<Snapshot, ForeignError> {
    Limit::LINES.check(paste::line_count(text))?;
    let text = unpaste(text);
    let text = paste::wrap::rejoin(&text, |line| {
        LINE_FORMATS.iter().any(|format| format.begins_entry(line))
    });
    if let Some(snapshot) = json::read(&text)? {
        return Ok(snapshot);
    }
    let scored = LINE_FORMATS
        .iter()
        .rev()
        .filter_map(|format| Some((format, format.survey(&text)?)));
    let (format, survey) = scored
        .max_by_key(|(_, survey)| survey.evidence)
        .ok_or(ForeignError::Unrecognized)?;
    lines::read(format, &survey, &text)
}
