//! Trials for a library that a driver misses, and that is installed where the dynamic linker does not look.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use super::symptoms::Symptoms;
use crate::probe::host::system_files::{OWN_WORD_SIZE, word_size_of};
use crate::snapshot::{Driver, Trial, TrialKind, linker};

/// Where software that is built from source or unpacked by hand puts its libraries.
const LOCAL_FOLDERS: [&str; 2] = ["/usr/local/lib", "/usr/local/lib64"];
/// A toolkit has tens of thousands of folders, and keeps its libraries near the top.
const MOST_FOLDERS: usize = 4000;
const MOST_TRIALS: usize = 6;

pub fn trials(symptoms: &Symptoms) -> Vec<Trial> {
    let mut trials = Vec::new();
    if symptoms.anything_hangs_early() {
        return trials;
    }
    for driver in &symptoms.snapshot.drivers {
        let names = missed_libraries(symptoms, driver);
        for file in find(&names, places_to_search(driver)) {
            let trial = with_folder_of(symptoms, &file);
            if trials.len() < MOST_TRIALS && !trials.contains(&trial) {
                trials.push(trial);
            }
        }
    }
    trials
}

/// The names that the dynamic linker searched for in vain, when the driver was loaded or later.
fn missed_libraries(symptoms: &Symptoms, driver: &Driver) -> Vec<String> {
    let mut errors = Vec::from_iter(driver.linker_error());
    for trial in &symptoms.snapshot.trials {
        if trial.sole_library() == Some(&driver.library)
            && let Some(trace) = &trial.trace
        {
            errors.extend(trace.failed_opens.iter().map(|open| open.error.clone()));
        }
    }
    let names = errors.iter().filter_map(|error| error.missing_file());
    names
        .filter(|name| !name.contains('/') && *name != driver.library)
        .map(String::from)
        .collect()
}

/// Other applications' folders are left out, since their copies are not meant for the driver.
fn places_to_search(driver: &Driver) -> Vec<PathBuf> {
    let library = Path::new(driver.path.as_ref().unwrap_or(&driver.library));
    let mut places = Vec::new();
    if library.is_absolute() {
        places.extend(library.parent());
        let is_toolkit = |folder: &&Path| folder.parent() == Some(Path::new("/opt"));
        places.extend(library.ancestors().find(is_toolkit));
    }
    places.extend(LOCAL_FOLDERS.map(Path::new));
    places.into_iter().map(PathBuf::from).collect()
}

/// The first file of each name in these folders and below them, the nearest first.
fn find(names: &[String], places: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut sought = Vec::from_iter(names);
    let mut unsearched = VecDeque::from(places);
    let mut found = Vec::new();
    for _ in 0..MOST_FOLDERS {
        if sought.is_empty() {
            break;
        }
        let Some(folder) = unsearched.pop_front() else {
            break;
        };
        let is_here = |name: &mut &String| word_size_of(&folder.join(name)) == Some(OWN_WORD_SIZE);
        found.extend(sought.extract_if(.., is_here).map(|name| folder.join(name)));
        unsearched.extend(subfolders(&folder));
    }
    found
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // A toolkit's stubs are for linking only, and do nothing.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.file_name() != "stubs" {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}

fn with_folder_of(symptoms: &Symptoms, file: &Path) -> Trial {
    let folder = file.parent().unwrap_or(file).to_string_lossy();
    let mut search_path = symptoms.host.search_folders();
    search_path.push(&folder);
    let mut trial = Trial::new(TrialKind::WithFolder).suspecting(&file.to_string_lossy());
    trial.in_full = symptoms.anything_fails_late();
    trial.setting_list(linker::SEARCH_PATH, &search_path)
}
