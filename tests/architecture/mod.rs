//! The rules of `docs/architecture.md`, checked on the text of the source.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::project;

const CORE: &[&str] = &["catalog", "snapshot", "probe", "import", "document"];
/// What every feature may import beside the core.
const SHARED: &[&str] = &["redact", "command"];

/// Each folder below the features, with those that it may import.
#[rustfmt::skip]
const LOWER_LAYERS: &[(&str, &[&str])] = &[
    ("catalog", &[]),
    ("snapshot", &["catalog"]),
    ("probe", &["snapshot", "catalog"]),
    ("import", &["snapshot", "catalog"]),
    ("document", &["snapshot", "catalog"]),
    ("redact", CORE),
    ("command", &["redact", "document", "import", "probe", "snapshot", "catalog"]),
];

/// Each feature, with the other features that it may import.
#[rustfmt::skip]
const FEATURES: &[(&str, &[&str])] = &[
    ("audit", &[]),
    ("check", &[]),
    ("doctor", &[]),
    ("kernels", &[]),
    ("measure", &[]),
    ("run", &["doctor"]),
    ("fleet", &["check", "report"]),
    ("report", &["audit", "doctor", "check"]),
    ("explorer", &["audit", "doctor", "fleet", "kernels", "measure", "report"]),
];

fn may_import(folder: &str, other: &str) -> bool {
    let row_in = |table: &[(&str, &'static [&'static str])]| {
        let row = table.iter().find(|(name, _)| *name == folder);
        row.map(|(_, allowed)| *allowed)
    };
    if folder == other || folder == "cli" {
        true
    } else if let Some(below) = row_in(LOWER_LAYERS) {
        below.contains(&other)
    } else {
        let features = row_in(FEATURES).unwrap_or_else(|| panic!("src/{folder} has no row"));
        [CORE, SHARED, features].concat().contains(&other)
    }
}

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

    /// The folders of `src` that its paths lead to, through `crate::` or a chain of `super::`.
    fn imported_folders(&self) -> Vec<&str> {
        let from_root = self.path.strip_prefix(project("src")).unwrap();
        let depth = from_root.iter().count() - usize::from(from_root.ends_with("mod.rs"));
        let up_to_root = "super::".repeat(depth);
        let mut folders = Vec::new();
        for root in ["crate::", &up_to_root] {
            for path in self.code.split(root).skip(1) {
                // One statement can import several folders, as `crate::{audit, check}` does.
                let paths = match path.strip_prefix('{') {
                    Some(list) => list.split(';').next().unwrap().split(',').collect(),
                    None => vec![path],
                };
                folders.extend(paths.into_iter().filter_map(first_word));
            }
        }
        folders
    }
}

fn first_word(text: &str) -> Option<&str> {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.find(|word| !word.is_empty())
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
fn imports_point_down() {
    let entries = fs::read_dir(project("src")).unwrap();
    let folders = entries.map(|entry| entry.unwrap().path());
    let mut faults = Vec::new();
    for folder in folders.filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        for file in sources(&folder) {
            let path = file.path.display();
            for imported in file.imported_folders() {
                if !may_import(name, imported) {
                    faults.push(format!("{path} imports {imported:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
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
fn only_one_module_prints() {
    assert_only_in(&["src/command"], &["anstream::stdout", "anstream::stderr"]);
    // These panic on a closed pipe.
    assert_only_in(&[], &["println!", "print!("]);
}

#[test]
fn the_core_has_errors_with_types() {
    for folder in CORE {
        for file in sources(&project("src").join(folder)) {
            assert!(!file.code.contains("anyhow"), "{}", file.path.display());
        }
    }
}
