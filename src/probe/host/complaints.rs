//! Looks at the libraries and the files that drivers complain of.

use std::collections::{BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::system_files::{OWN_WORD_SIZE, SystemFiles, word_size_of};
use super::{hardware, libraries, search};
use crate::snapshot::linker::library_stem;
use crate::snapshot::{Access, Driver, Host, Namesake, Snapshot, file_name};

/// Where software that is built from source or unpacked by hand puts its libraries.
const LOCAL_FOLDERS: [&str; 2] = ["/usr/local/lib", "/usr/local/lib64"];
/// Where distributions keep 32-bit libraries, whether or not the dynamic linker is told.
const FOLDERS_OF_32_BITS: [&str; 2] = ["/usr/lib32", "/usr/lib/i386-linux-gnu"];
const MOST_PATHS: usize = 32;

static ABSOLUTE_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^\w./:-])((?:/[\w.+@-]*\w){2,})").expect("the pattern is constant")
});

/// Records what is behind the complaints in a snapshot. Each trial may add more of those.
pub fn follow_up(files: &SystemFiles, snapshot: &Snapshot, host: &mut Host) {
    if !host.is_linux() {
        return;
    }
    host.namesakes = namesakes(files, snapshot, host);
    host.closed_files.clear();
    host.absent_files.clear();
    for path in named_paths(snapshot).into_iter().take(MOST_PATHS) {
        look_at(files, path, host);
    }
}

fn namesakes(files: &SystemFiles, snapshot: &Snapshot, host: &Host) -> Vec<Namesake> {
    let mut stems = HashSet::new();
    let mut roots = Vec::new();
    for driver in &snapshot.drivers {
        let lacking = lacking_libraries(snapshot, driver);
        stems.extend(
            lacking
                .iter()
                .filter_map(|name| library_stem(name))
                .map(String::from),
        );
        if !lacking.is_empty() {
            roots.extend(own_folders(driver));
        }
    }
    if stems.is_empty() {
        return Vec::new();
    }
    let is_namesake = |path: &str| library_stem(path).is_some_and(|stem| stems.contains(stem));

    let mut folders = libraries::linker_folders(files, snapshot, host);
    folders.extend(FOLDERS_OF_32_BITS.map(String::from));
    let mut paths = Vec::from_iter(folders.iter().flat_map(|folder| files.entries(folder)));
    paths.retain(|path| is_namesake(path));
    roots.extend(LOCAL_FOLDERS.map(String::from));
    paths.extend(search::files_below(files, &roots, is_namesake));

    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert((file_name(path).to_owned(), files.resolve(path))));
    let describe = |path: String| {
        let bits = word_size_of(&files.path(&path))?;
        Some(Namesake {
            path,
            other_word_size: (bits != OWN_WORD_SIZE).then_some(bits),
        })
    };
    let namesakes = paths.into_iter().filter_map(describe);
    namesakes.take(Namesake::MOST).collect()
}

/// What the dynamic linker searched for in vain, when the driver was loaded or later.
fn lacking_libraries(snapshot: &Snapshot, driver: &Driver) -> Vec<String> {
    let mut errors = Vec::from_iter(driver.linker_error());
    for trial in &snapshot.trials {
        if trial.sole_library() == Some(&driver.library)
            && let Some(trace) = &trial.trace
        {
            errors.extend(trace.failed_opens.iter().map(|open| open.error.clone()));
        }
    }
    let names = errors.iter().filter_map(|error| error.lacking_file());
    names.map(String::from).collect()
}

/// A driver's folder and its toolkit's. Other applications' copies are not meant for the driver.
fn own_folders(driver: &Driver) -> Vec<String> {
    let library = Path::new(driver.path.as_ref().unwrap_or(&driver.library));
    let is_toolkit = |folder: &&Path| folder.parent() == Some(Path::new("/opt"));
    let folders = [library.parent(), library.ancestors().find(is_toolkit)];
    let absolute = folders
        .into_iter()
        .flatten()
        .filter(|path| path.is_absolute());
    absolute.map(|path| path.display().to_string()).collect()
}

/// The paths in what drivers have printed, and in the system calls that they were refused.
fn named_paths(snapshot: &Snapshot) -> BTreeSet<&str> {
    let mut texts = Vec::new();
    for driver in &snapshot.drivers {
        texts.push(&driver.output);
        texts.extend(driver.faults.iter().map(|fault| &fault.output));
    }
    let self_tests = snapshot.devices().flat_map(|at| &at.device.self_test);
    texts.extend(
        self_tests
            .filter(|test| test.failure.is_some())
            .map(|test| &test.log),
    );
    texts.extend(
        snapshot
            .trials
            .iter()
            .flat_map(|trial| &trial.refused_calls),
    );

    let matches = texts
        .into_iter()
        .flat_map(|text| ABSOLUTE_PATH.captures_iter(text));
    matches
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

fn look_at(files: &SystemFiles, path: &str, host: &mut Host) {
    let error = files.path(path).metadata().err();
    if error.is_some_and(|error| error.kind() == ErrorKind::NotFound) {
        host.absent_files.push(path.to_owned());
        return;
    }
    // What cannot even be looked at lies in a folder that is closed.
    let mut ancestors = Path::new(path).ancestors().filter_map(Path::to_str);
    let user = host.user.as_deref();
    let file = ancestors.find_map(|path| hardware::node_at(files, path.to_owned(), user));
    host.closed_files
        .extend(file.filter(|file| file.access == Access::Denied));
}
