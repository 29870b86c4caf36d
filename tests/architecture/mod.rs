//! The rules of `docs/architecture.md`, checked on the text of the source.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::project;

/// Each folder of `src`, with those that it may import.
#[rustfmt::skip]
const LAYERS: [(&str, &[&str]); 9] = [
    ("catalog", &[]),
    ("model", &["catalog"]),
    ("probe", &["model", "catalog"]),
    ("files", &["model", "catalog"]),
    ("analysis", &["model", "catalog"]),
    ("present", &["analysis", "model", "catalog"]),
    ("report", &["present", "analysis", "model", "catalog"]),
    ("tui", &["present", "analysis", "model", "catalog"]),
    ("cli", &["tui", "report", "present", "analysis", "files", "probe", "model", "catalog"]),
];

/// A source file, without its unit tests and comments.
struct SourceFile {
    path: PathBuf,
    code: String,
}

impl SourceFile {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let before_tests = text.split("\nmod tests {").next().unwrap();
        let lines: Vec<_> = before_tests
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        Self {
            path,
            code: lines.join("\n"),
        }
    }

    /// The word after each `crate::`.
    fn imported_layers(&self) -> impl Iterator<Item = &str> {
        let paths = self.code.split("crate::").skip(1);
        paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next())
    }
}

fn sources(folder: &Path) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().unwrap() == "tests" {
            continue;
        } else if path.is_dir() {
            files.extend(sources(&path));
        } else {
            files.push(SourceFile::read(path));
        }
    }
    files
}

/// Panics if a file outside these folders holds any of the words.
#[track_caller]
fn assert_only_in(folders: &[&str], words: &[&str]) {
    for file in sources(&project("src")) {
        if folders
            .iter()
            .any(|folder| file.path.starts_with(project(folder)))
        {
            continue;
        }
        for word in words {
            assert!(
                !file.code.contains(word),
                "{} has {word}",
                file.path.display()
            );
        }
    }
}

#[test]
fn every_folder_is_a_layer() {
    let entries = fs::read_dir(project("src")).unwrap();
    let folders = entries.filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), LAYERS.len());
}

#[test]
fn imports_point_down() {
    for (layer, below) in LAYERS {
        let is_allowed = |other: &str| other == layer || below.contains(&other);
        for file in sources(&project("src").join(layer)) {
            let path = file.path.display();
            for imported in file.imported_layers() {
                assert!(is_allowed(imported), "{path} imports {imported:?}");
            }
            for (other, _) in LAYERS {
                let reaches_it = file.code.contains(&format!("super::super::{other}"));
                assert!(is_allowed(other) || !reaches_it, "{path} reaches {other}");
            }
        }
    }
}

#[test]
fn only_the_ffi_module_touches_drivers() {
    assert_only_in(&["src/probe/worker/ffi"], &["opencl3::", "cl3::", "*mut "]);
    assert_only_in(
        &["src/probe/worker/ffi", "src/probe/os"],
        &["libloading::", "*const "],
    );
}

#[test]
fn the_supervisor_is_pure() {
    for file in sources(&project("src/probe/supervisor")) {
        for word in [
            "::now(",
            "std::process",
            "std::thread",
            "std::io",
            "std::fs",
        ] {
            assert!(
                !file.code.contains(word),
                "{} has {word}",
                file.path.display()
            );
        }
    }
}

#[test]
fn only_the_cli_prints() {
    assert_only_in(
        &["src/cli"],
        &["anyhow", "anstream::stdout", "anstream::stderr"],
    );
    // These panic on a closed pipe.
    assert_only_in(&[], &["println!", "print!("]);
}
