//! Data flows one way: each layer imports only what lies below it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::project;

const LAYERS: [(&str, &[&str]); 9] = [
    ("catalog", &[]),
    ("model", &["catalog"]),
    ("probe", &["model", "catalog"]),
    ("files", &["model", "catalog"]),
    ("analysis", &["model", "catalog"]),
    ("present", &["analysis", "model", "catalog"]),
    ("report", &["present", "analysis", "model", "catalog"]),
    ("tui", &["present", "analysis", "model", "catalog"]),
    (
        "cli",
        &[
            "tui", "report", "present", "analysis", "files", "probe", "model", "catalog",
        ],
    ),
];

/// Each source file below a folder, without its unit tests and comments.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        if path.is_dir() {
            return sources(&path);
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text
            .split("\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        vec![(path, code.collect::<Vec<_>>().join("\n"))]
    };
    paths
        .filter(|path| path.file_stem().unwrap() != "tests")
        .flat_map(read)
        .collect()
}

#[test]
fn imports_point_down() {
    let folders = fs::read_dir(project("src"))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(
        folders.count(),
        LAYERS.len(),
        "every folder of src is a layer"
    );
    for (layer, below) in LAYERS {
        for (path, code) in sources(&project("src").join(layer)) {
            for (at, prefix) in code.match_indices("crate::") {
                let imported = code[at + prefix.len()..]
                    .split(|c: char| !c.is_alphanumeric())
                    .next()
                    .unwrap();
                assert!(
                    imported == layer || below.contains(&imported),
                    "{} imports {imported:?}",
                    path.display()
                );
            }
            for (other, _) in LAYERS
                .iter()
                .filter(|(other, _)| *other != layer && !below.contains(other))
            {
                assert!(
                    !code.contains(&format!("super::super::{other}")),
                    "{} reaches {other}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn only_the_worker_loads_libraries_and_only_the_cli_prints() {
    for (path, code) in sources(&project("src")) {
        let uses = |names: &[&str]| names.iter().any(|name| code.contains(name));
        let is_in = |folder| path.starts_with(project(folder));
        assert!(
            is_in("src/probe/worker") || !uses(&["opencl3::", "cl3::", "libloading::"]),
            "{}",
            path.display()
        );
        assert!(
            is_in("src/cli") || !uses(&["anyhow", "anstream::stdout", "anstream::stderr"]),
            "{}",
            path.display()
        );
        // These panic on a closed pipe.
        assert!(!uses(&["println!", "print!("]), "{}", path.display());
    }
}
