//! File ↔ [`Snapshot`]. The format is told from the content.

mod atomic;
pub mod foreign;
pub mod json;
mod limit;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use atomic::{Existing, write_atomically};

use self::foreign::ForeignError;
use self::json::JsonError;
use crate::model::Snapshot;

const SIZE_LIMIT_MIB: u64 = 64;
const SIZE_LIMIT: u64 = SIZE_LIMIT_MIB << 20;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {SIZE_LIMIT_MIB} MiB, which is the limit")]
    TooLarge,
    #[error("it is empty")]
    Empty,
    #[error(
        "it is no text: if it is compressed, unpack it; if it is UTF-16 without a byte-order mark, save it as UTF-8"
    )]
    Binary,
    #[error("it is no report: expected a snapshot, or the output of clinfo or oclinfo")]
    NoReport,
    #[error(
        "it is clexplore's text report, whose values are rounded; what can be read back is `clexplore save FILE`"
    )]
    OwnText,
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    Foreign(ForeignError),
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `_run` picks one of several runs in the file, counting from 1.
pub fn read(path: &Path, _run: Option<std::num::NonZeroUsize>) -> Result<Snapshot, ReadError> {
    let mut bytes = Vec::new();
    if is_stdin(path) {
        io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            length if length > SIZE_LIMIT => return Err(ReadError::TooLarge),
            length => bytes.reserve(length as usize + 1),
        }
        file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > SIZE_LIMIT {
        return Err(ReadError::TooLarge);
    }
    // This follows a byte-order mark, as PowerShell writes before UTF-16.
    parse(&encoding_rs::UTF_8.decode(&bytes).0)
}

fn parse(text: &str) -> Result<Snapshot, ReadError> {
    if text.trim().is_empty() {
        return Err(ReadError::Empty);
    }
    if json::is_in(text) {
        return Ok(match json::read(text) {
            Err(error @ (JsonError::CutOff | JsonError::Damaged(_))) => {
                json::read(&foreign::unpaste(text)).or(Err(error))
            }
            result => result,
        }?);
    }
    if text.lines().any(is_own_title) {
        return Err(ReadError::OwnText);
    }
    foreign::read(text).map_err(|error| match error {
        ForeignError::Unrecognized if text.contains('\0') => ReadError::Binary,
        ForeignError::Unrecognized => ReadError::NoReport,
        error => ReadError::Foreign(error),
    })
}

/// Such as `Device 0:1 NVIDIA H200`. Some labels below it are clinfo's too, so it could be misread as a dump.
fn is_own_title(line: &str) -> bool {
    let address = line
        .split_once("Device ")
        .and_then(|(_, rest)| rest.split_once(' ')?.0.split_once(':'));
    address.is_some_and(|(platform, device)| {
        platform.parse::<u16>().is_ok() && device.parse::<u16>().is_ok()
    })
}

/// A real machine, for looking around without OpenCL.
pub fn sample() -> Result<Snapshot, ReadError> {
    Ok(Snapshot {
        sample: true,
        ..json::read(include_str!("../../assets/sample.json"))?
    })
}
