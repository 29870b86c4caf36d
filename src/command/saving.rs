//! Writes a snapshot, as `save`, `doctor --save` and the explorer do.

use std::path::Path;

use anyhow::Context;

use super::atomic::{Existing, write_atomically};
use super::output::{self, Status};
use crate::document::machine;
use crate::import::{self, json};
use crate::probe::Extent;
use crate::snapshot::Snapshot;

/// A snapshot holds everything but the self-test, since saving should run no kernel.
pub const EXTENT: Extent = Extent {
    deep: true,
    unadvertised: true,
    self_test: false,
    exit: false,
    measure: false,
    sensors: false,
};

/// Writes to the file or, if it is `-`, to standard output.
pub fn write(path: &Path, snapshot: &Snapshot) -> anyhow::Result<()> {
    if import::is_stdin(path) {
        return output::print(json::write(snapshot));
    }
    write_file(path, snapshot, Existing::Replace)?;
    Status::leave(format_args!(
        "Saved {} to {}.",
        machine::totals(snapshot),
        path.display()
    ));
    Ok(())
}

pub fn write_file(path: &Path, snapshot: &Snapshot, existing: Existing) -> anyhow::Result<()> {
    write_atomically(path, &json::write(snapshot), existing)
        .with_context(|| format!("cannot write {}", path.display()))
}
