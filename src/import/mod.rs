//! Reads a file into a [`Snapshot`], and writes one. A file's format is told from its content.

mod choice;
mod fact;
mod format;
pub mod formats;
mod input;
pub mod json;
mod labels;
mod limit;
mod lines;
mod own_text;
mod partial;
mod passages;
mod paste;
mod report;
mod runs;
mod survey;
#[cfg(test)]
mod tests;
mod values;

use std::num::NonZeroUsize;
use std::path::Path;

pub use input::{decode, is_stdin, read_bytes};

use self::choice::{FoundRun, NoSuchRun};
use self::input::InputError;
use self::json::JsonError;
use self::limit::Limit;
use crate::snapshot::Snapshot;

const SIZE_LIMIT_MIB: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    PastLimit(#[from] Limit),
    #[error("it is empty")]
    Empty,
    #[error(
        "it is not text: if it is compressed, unpack it; if it is UTF-16 without a byte-order mark, save it as UTF-8"
    )]
    Binary,
    #[error(
        "it is not a report: expected a snapshot, the output of clinfo or oclinfo, or lines of the form `CL_NAME: value`"
    )]
    NoReport,
    #[error(
        "it is the output of `{0}`, which leaves out most of what OpenCL reports; ask for the output of `clinfo` or of `clexplore save -` instead"
    )]
    OtherProgram(&'static str),
    #[error(
        "it is clexplore's text report, whose values are rounded; to get a file that can be read back, run `clexplore save FILE`"
    )]
    OwnText,
    #[error(
        "it is a mail in the quoted-printable encoding, which breaks values apart; copy the report from a mail program, or decode it with `python3 -m quopri -d`"
    )]
    QuotedPrintable,
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    NoSuchRun(#[from] NoSuchRun),
}

/// Reads a file, or standard input for `-`. `run` picks one of several runs in it, counting from 1.
pub fn read(path: &Path, run: Option<NonZeroUsize>) -> Result<Snapshot, ReadError> {
    let bytes = read_bytes(path, SIZE_LIMIT_MIB)?;
    parse(&decode(&bytes), run)
}

fn parse(text: &str, run: Option<NonZeroUsize>) -> Result<Snapshot, ReadError> {
    if text.trim().is_empty() {
        return Err(ReadError::Empty);
    }
    let runs = if json::is_in(text) {
        find_runs_with_snapshots(text)?
    } else {
        find_foreign_runs(text)?
    };
    Ok(choice::choose(runs, run)?)
}

/// The snapshots in a text, and any reports of other programs between them.
fn find_runs_with_snapshots(text: &str) -> Result<Vec<FoundRun>, ReadError> {
    let found = match json::read_all(text) {
        Ok(found) => found,
        Err(error @ (JsonError::CutOff | JsonError::Damaged(_))) => {
            return recover_from(error, text);
        }
        Err(error) => return Err(error.into()),
    };
    let mut runs = found.runs;
    if !found.other_text.is_empty() {
        // A limit on the surrounding text is no reason to refuse a snapshot.
        runs.extend(report::read(&found.other_text).unwrap_or_default().runs);
        runs.sort_by_key(|run| run.first_line);
    }
    Ok(runs)
}

/// A snapshot that does not parse may be quoted, or be only a few lines of one beside another report.
fn recover_from(error: JsonError, text: &str) -> Result<Vec<FoundRun>, ReadError> {
    if let Ok(plain) = report::unpaste(text)
        && let Ok(found) = json::read_all(&plain)
    {
        return Ok(found.runs);
    }
    let mut runs = report::read(text).unwrap_or_default().runs;
    if runs.is_empty() {
        return Err(error.into());
    }
    for run in &mut runs {
        let warning =
            format!("the file also holds a part of a snapshot, which is not read: {error}");
        run.snapshot.warnings.push(warning);
    }
    Ok(runs)
}

fn find_foreign_runs(text: &str) -> Result<Vec<FoundRun>, ReadError> {
    if paste::markup::is_quoted_printable(text) {
        return Err(ReadError::QuotedPrintable);
    }
    let contents = report::read(text)?;
    if own_text::score(text).is_some_and(|score| score > 0 && score >= contents.score) {
        return Err(ReadError::OwnText);
    }
    if !contents.runs.is_empty() {
        return Ok(contents.runs);
    }
    Err(match contents.unread_program {
        Some(program) => ReadError::OtherProgram(program),
        None if text.contains('\0') => ReadError::Binary,
        None => ReadError::NoReport,
    })
}

/// A real machine, for looking around without OpenCL.
pub fn sample() -> Result<Snapshot, ReadError> {
    let mut snapshot = parse(include_str!("../../assets/sample.json"), None)?;
    snapshot.sample = true;
    Ok(snapshot)
}
