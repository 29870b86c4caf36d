//! How `diff`, `table` and `common` read many files: with progress, and on past unreadable ones.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::batch::{Batch, BatchFile};
use crate::analysis::select::narrow;
use crate::cli::options::Common;
use crate::cli::output::{self, Status};
use crate::model::Snapshot;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A file that could not be read, as JSON names it.
#[derive(Serialize)]
pub struct UnreadableFile {
    file: String,
    error: String,
}

impl UnreadableFile {
    fn new(file: &BatchFile, error: &anyhow::Error) -> Self {
        Self {
            file: file.name.clone(),
            error: error.root_cause().to_string(),
        }
    }
}

/// Reads a batch for a command, and returns the files that could not be read.
///
/// `extract` gets the devices that `-d` selects, on the reading threads. `consume` gets each file's
/// position with what was extracted, in the order of the files. Warnings go to standard error.
pub fn read_batch<T: Send>(
    batch: &Batch,
    common: &Common,
    extract: impl Fn(Snapshot) -> T + Sync,
    mut consume: impl FnMut(usize, T),
) -> Vec<UnreadableFile> {
    let mut unreadable = Vec::new();
    let mut status = Status::default();
    let mut last_shown = Instant::now();
    let extract_with_warnings = |snapshot: Snapshot| {
        let warnings = snapshot.warnings.clone();
        (warnings, extract(narrow(snapshot, &common.devices)))
    };
    batch.read(common.run, extract_with_warnings, |position, result| {
        let file = &batch.files[position];
        match result {
            Ok((warnings, extracted)) => {
                for warning in warnings {
                    status.clear();
                    output::warn(format_args!("{}: {warning}", file.name));
                }
                consume(position, extracted);
            }
            Err(error) => {
                status.clear();
                output::warn(format_args!("{error:#}"));
                unreadable.push(UnreadableFile::new(file, &error));
            }
        }
        if last_shown.elapsed() > PROGRESS_INTERVAL {
            status.show(format!(
                "read {} of {} files",
                position + 1,
                batch.files.len()
            ));
            last_shown = Instant::now();
        }
        ControlFlow::Continue(())
    });
    unreadable
}
