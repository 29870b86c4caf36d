//! Looks at the executables of a program that never reported, to say why.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use rustix::process::geteuid;

use super::watcher::{Attempt, WatcherLog};
use crate::doctor::program::command::find_on_path;
use crate::probe::host::system_files::{OWN_WORD_SIZE, word_size_of};
use crate::snapshot::{LinkerError, Unwatched, UnwatchedReason, linker};

/// Launchers run many helpers first. Only so many of the last executables are looked at.
const MOST_EXECUTABLES: usize = 4;
const SET_USER_OR_GROUP: u32 = 0o6000;

pub struct SilentExecutable {
    pub record: Unwatched,
    pub word_size: Option<u8>,
    /// The libraries that the dynamic linker finds for it.
    pub libraries: Vec<String>,
    /// Why the dynamic linker cannot start it.
    pub start_error: Option<LinkerError>,
}

/// `program` is the first word of the command. The last to have been run comes first.
pub fn find(program: &str, log: &WatcherLog) -> Vec<SilentExecutable> {
    let mut attempts = log.attempts();
    attempts.push(Attempt {
        name: program.to_owned(),
        user_id: geteuid().as_raw(),
        working_folder: PathBuf::new(),
        search_path: env::var(linker::SEARCH_PATH).unwrap_or_default(),
        keeps_watcher: true,
    });
    let mut seen = HashSet::new();
    attempts.retain(|attempt| seen.insert(attempt.name.clone()));
    let silent = attempts.iter().filter(|own| !log.has_heard_from(&own.name));
    silent.filter_map(look_at).take(MOST_EXECUTABLES).collect()
}

fn look_at(attempt: &Attempt) -> Option<SilentExecutable> {
    let file = match attempt.name.contains('/') {
        true => Path::new(".")
            .join(&attempt.working_folder)
            .join(&attempt.name),
        false => find_on_path(Path::new(&attempt.name))?,
    };
    // A launcher may have tried each folder of the `PATH`.
    let metadata = fs::metadata(&file).ok().filter(fs::Metadata::is_file)?;
    let word_size = word_size_of(&file);
    // Root must not look into a file on another user's word.
    let can_list = word_size.is_some() && attempt.user_id == geteuid().as_raw();
    let listing = can_list.then(|| list_libraries(&file, attempt)).flatten();
    let listing = listing.unwrap_or_default();

    let reason = if word_size.is_some_and(|bits| bits != OWN_WORD_SIZE) {
        UnwatchedReason::OtherWordSize
    } else if listing.contains("not a dynamic executable") || listing.contains("statically linked")
    {
        UnwatchedReason::Static
    } else if metadata.mode() & SET_USER_OR_GROUP != 0 {
        UnwatchedReason::RaisedRights
    } else if !attempt.keeps_watcher {
        UnwatchedReason::VariablesReplaced
    } else {
        UnwatchedReason::Unknown
    };
    let path = attempt.name.clone();
    Some(SilentExecutable {
        record: Unwatched { path, reason },
        word_size,
        libraries: listing.lines().filter_map(found_library).collect(),
        start_error: listing.lines().find_map(start_error),
    })
}

/// What glibc's `ldd` prints. It has the dynamic linker load the executable, and runs none of it.
fn list_libraries(file: &Path, attempt: &Attempt) -> Option<String> {
    let mut ldd = Command::new("ldd");
    ldd.arg("--data-relocs").arg(file).stdin(Stdio::null());
    ldd.env(linker::SEARCH_PATH, &attempt.search_path);
    ldd.env("LC_ALL", "C");
    if attempt.working_folder.is_dir() {
        ldd.current_dir(&attempt.working_folder);
    }
    let output = ldd.output().ok()?;
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// Reads `NAME => PATH (ADDRESS)`.
fn found_library(line: &str) -> Option<String> {
    let (_, rest) = line.split_once(" => ")?;
    Some(rest.rsplit_once(" (")?.0.to_owned())
}

fn start_error(line: &str) -> Option<LinkerError> {
    let line = line.trim();
    if let Some(name) = line.strip_suffix(" => not found") {
        // An executable for another C library is not started by this dynamic linker.
        let file = name.to_owned();
        return (!name.starts_with("libc.")).then_some(LinkerError::NotFound { file });
    }
    if let Some(rest) = line.strip_prefix("undefined symbol: ") {
        let (symbol, file) = rest.strip_suffix(')')?.split_once("\t(")?;
        let message = format!("{file}: undefined symbol: {symbol}");
        return Some(LinkerError::parse(&message));
    }
    Some(LinkerError::parse(line)).filter(|error| *error != LinkerError::Other)
}
