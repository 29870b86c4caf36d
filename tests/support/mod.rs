//! Machines to run the binary on, and ways to look at what it did.

mod machine;
mod run;
mod terminal;
pub mod test_data;

use std::path::{Path, PathBuf};

pub use machine::{Machine, RealDriver};
pub use run::{Run, Runnable, clexplore};
pub use terminal::{Terminal, keys};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_clexplore");

/// A file or folder of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Waits for something that has no event to wait on, such as another process's end.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = std::time::Instant::now() + terminal::PATIENCE;
    while !holds() {
        assert!(
            std::time::Instant::now() < deadline,
            "never happened: {what}"
        );
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// A real machine with an NVIDIA H200 and a CPU, saved in format version 1. This file never changes.
pub fn saved_machine() -> serde_json::Value {
    serde_json::from_str(include_str!("../snapshots/version-1.json")).unwrap()
}

/// The attributes of the first device of a platform.
pub fn attributes(snapshot: &mut serde_json::Value, platform: usize) -> &mut serde_json::Value {
    &mut snapshot["platforms"][platform]["devices"][0]["attributes"]
}
