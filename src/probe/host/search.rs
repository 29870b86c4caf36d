//! Looks for files in folders that may be huge, and gives up in time.

use std::collections::VecDeque;
use std::fs;

use super::system_files::SystemFiles;

/// A toolkit has tens of thousands of folders, and keeps its libraries near the top.
const MOST_FOLDERS: usize = 16_000;
const MOST_FOLDERS_OF_ONE_ROOT: usize = 1000;
const MOST_ENTRIES: usize = 10_000;
/// Large folders without a library to load. A toolkit's stubs are for linking only, and conda's
/// `pkgs` is its store of downloads.
const PASSED_OVER: [&str; 9] = [
    "doc",
    "include",
    "locale",
    "man",
    "node_modules",
    "pkgs",
    "site-packages",
    "src",
    "stubs",
];

/// The files in these folders and below them whose names are wanted. For each root, the nearest come first.
pub fn files_below(
    files: &SystemFiles,
    roots: &[String],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    // Each root gets its share, so that one huge tree does not hide the others.
    let share = (MOST_FOLDERS / roots.len().max(1)).min(MOST_FOLDERS_OF_ONE_ROOT);
    let mut found = Vec::new();
    for root in roots {
        let mut unsearched = VecDeque::from([root.clone()]);
        for _ in 0..share {
            let Some(folder) = unsearched.pop_front() else {
                break;
            };
            let (subfolders, others) = contents(files, &folder);
            let path_of = |name| format!("{folder}/{name}");
            found.extend(others.iter().filter(|name| is_wanted(name)).map(path_of));
            // Where folders are named after releases, this puts the newest first.
            unsearched.extend(subfolders.iter().rev().map(path_of));
        }
    }
    found
}

/// The sorted names of the subfolders to search, and of all else. Links to folders are not followed.
fn contents(files: &SystemFiles, folder: &str) -> (Vec<String>, Vec<String>) {
    let (mut subfolders, mut others) = (Vec::new(), Vec::new());
    let entries = fs::read_dir(files.path(folder)).into_iter().flatten();
    for entry in entries.take(MOST_ENTRIES).flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            others.push(name);
        } else if !name.starts_with('.') && !PASSED_OVER.contains(&name.as_str()) {
            subfolders.push(name);
        }
    }
    subfolders.sort();
    others.sort();
    (subfolders, others)
}
