//! How `diff`, `table` and `common` read many files: with progress, and on past unreadable ones.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::bail;
use serde::Serialize;

use super::batch::{Batch, BatchFile};
use super::hosts::host_ranges;
use super::options::Common;
use super::output;
use super::output::Status;
use super::source::Source;
use crate::snapshot::select::narrow;
use crate::snapshot::{Property, Snapshot};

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

/// The machines that `table` or `common` read, in order.
#[derive(Default)]
pub struct Machines {
    /// Each one's file, as it was given.
    pub names: Vec<String>,
    /// Each one's short name.
    pub hosts: Vec<String>,
    /// How many devices `-d` selected in all.
    pub devices: usize,
    pub unreadable: Vec<UnreadableFile>,
}

/// Reads files and folders as [`read_batch`] does, or this machine if there are none.
///
/// `consume` gets each machine's position in the result. This machine is asked what it
/// takes to answer `properties`.
pub fn read_machines<'a, T: Send>(
    arguments: &[PathBuf],
    properties: impl IntoIterator<Item = &'a Property>,
    common: &Common,
    extract: impl Fn(Snapshot) -> T + Sync,
    mut consume: impl FnMut(usize, T),
) -> anyhow::Result<Machines> {
    let Some(first) = arguments.first() else {
        let (machines, snapshot) =
            take_this_machine(Source::open_for(None, properties, common)?, common);
        consume(0, extract(snapshot));
        return Ok(machines);
    };
    if common.demo {
        bail!(
            "--demo and {} cannot be used together; give one of them",
            first.display()
        );
    }

    let batch = Batch::collect(arguments)?;
    let mut machines = Machines::default();
    let mut without_devices = Vec::new();
    let with_count = |snapshot: Snapshot| (snapshot.devices().count(), extract(snapshot));
    machines.unreadable = read_batch(
        &batch,
        common,
        with_count,
        |position, (devices, extracted)| {
            let file = &batch.files[position];
            consume(machines.names.len(), extracted);
            machines.names.push(file.name.clone());
            machines.hosts.push(file.host.clone());
            machines.devices += devices;
            if devices == 0 {
                without_devices.push(file.name.as_str());
            }
        },
    );
    if machines.names.is_empty() {
        bail!("no file could be read");
    }
    // A node that has lost its GPU must not vanish from an inventory in silence.
    if !without_devices.is_empty() {
        let what = if common.devices.is_empty() {
            "there is no device"
        } else {
            "-d matches no device"
        };
        output::warn(format_args!("{what} in {}", host_ranges(without_devices)));
    }
    Ok(machines)
}

fn take_this_machine(source: Source, common: &Common) -> (Machines, Snapshot) {
    let snapshot = source.warn_and_select(&common.devices);
    let machines = Machines {
        names: vec![source.name.clone()],
        hosts: vec![source.name],
        devices: snapshot.devices().count(),
        unreadable: Vec::new(),
    };
    (machines, snapshot)
}
