//! The commands, on saved machines. None of these needs OpenCL.

mod check;
mod diff;
mod documents;
mod explain;
mod files;
mod get;
mod redact;
mod save;
mod show;
mod usage;

use crate::support::{Machine, Runnable, saved_machine};

/// A folder with `h200.json` in it.
fn desk() -> Machine {
    Machine::new().file("h200.json", saved_machine())
}

/// Runs a shell line in such a folder.
fn run(line: &str) -> crate::support::Run {
    desk().shell(line).run()
}
