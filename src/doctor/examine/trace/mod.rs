//! Asks glibc's dynamic linker for a trace, and reads it.
//!
//! A trace shows what no error message does: the libraries that a driver opens while it
//! runs, and why that fails. Other C libraries write none, and then nothing is learnt.
//!
//! It is for workers alone. The linker keeps a descriptor for it, which can end up on a program's own file.

mod parser;
mod process;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

pub use self::process::TracedProcess;
use crate::snapshot::loader_rules::{EnvironmentChanges, Variables};
use crate::snapshot::{LinkerTrace, linker, loader_rules};

/// The trace of a very large program has a few megabytes.
const TRACE_LIMIT: u64 = 64 << 20;
/// The most entries of each kind that go into a snapshot.
const SUMMARY_LIMIT: usize = 64;

/// The variables that make each process write its trace into a file of its own in this folder.
pub fn request(folder: &Path) -> EnvironmentChanges {
    let prefix = folder.join("trace").display().to_string();
    EnvironmentChanges::from([
        ("LD_DEBUG".to_owned(), Some("libs,files".to_owned())),
        ("LD_DEBUG_OUTPUT".to_owned(), Some(prefix)),
    ])
}

/// The process whose trace a file holds, if it holds one.
fn process_id_of(file: &Path) -> Option<u32> {
    file.extension()?.to_str()?.parse().ok()
}

pub fn read_folder(folder: &Path) -> Vec<TracedProcess> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.sort_by_key(|file| process_id_of(file));
    files.iter().flat_map(|file| read_file(file)).collect()
}

/// The programs that one process ran, one after the other.
fn read_file(file: &Path) -> Vec<TracedProcess> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|file| file.take(TRACE_LIMIT).read_to_end(&mut bytes));
    match read {
        Ok(_) => parser::parse(&String::from_utf8_lossy(&bytes)),
        Err(_) => Vec::new(),
    }
}

/// What is worth keeping of the traces of a driver's process and of the tools that it started.
pub fn summarize(processes: &[TracedProcess], variables: &Variables) -> LinkerTrace {
    let mut trace = LinkerTrace::default();
    for process in processes {
        for failure in process.failed_opens() {
            // What the worker itself asks for is told in the snapshot already.
            if failure.opened_by != process.name {
                add_once(&mut trace.failed_opens, failure);
            }
        }
        if let Some(library) = process.starting.last() {
            trace.died_in = Some(library.clone());
        }
        for shadow in process.shadows() {
            add_once(&mut trace.shadows, shadow);
        }
        for folder in loader_rules::list_in(variables, linker::SEARCH_PATH) {
            let mut found = process.found.iter();
            if found.any(|library| Path::new(library).starts_with(folder)) {
                add_once(&mut trace.search_folders, folder.to_owned());
            }
        }
    }
    trace
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if items.len() < SUMMARY_LIMIT && !items.contains(&item) {
        items.push(item);
    }
}
