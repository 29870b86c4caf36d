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
    #[serde(skip)]
    host: String,
}

/// A machine that gives no device to an inventory, and must not vanish from it for that.
pub struct Absentee<'a> {
    pub file: &'a str,
    pub host: &'a str,
    pub reason: String,
}

impl UnreadableFile {
    pub fn new(file: &BatchFile, error: &anyhow::Error) -> Self {
        Self {
            file: file.name.clone(),
            host: file.host.clone(),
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
    /// The positions of those on which no device was selected.
    without_devices: Vec<usize>,
    has_selectors: bool,
}

impl Machines {
    pub fn files_without_devices(&self) -> Vec<&str> {
        let positions = self.without_devices.iter();
        positions.map(|position| &*self.names[*position]).collect()
    }

    /// There are none if only one machine was given, since its empty answer says it all.
    pub fn absentees(&self) -> Vec<Absentee<'_>> {
        let mut absentees = Vec::new();
        if self.names.len() + self.unreadable.len() == 1 {
            return absentees;
        }
        let reason = if self.has_selectors {
            "no selected device"
        } else {
            "no device"
        };
        for &position in &self.without_devices {
            absentees.push(Absentee {
                file: &self.names[position],
                host: &self.hosts[position],
                reason: reason.to_owned(),
            });
        }
        for unreadable in &self.unreadable {
            absentees.push(Absentee {
                file: &unreadable.file,
                host: &unreadable.host,
                reason: format!("unreadable: {}", unreadable.error),
            });
        }
        absentees
    }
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
    if arguments.is_empty() {
        let (machines, snapshot) =
            take_this_machine(Source::open_for(None, properties, common)?, common);
        consume(0, extract(snapshot));
        return Ok(machines);
    }
    let batch = collect_batch(arguments, common)?;
    let mut machines = Machines {
        has_selectors: !common.devices.is_empty(),
        ..Machines::default()
    };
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
                machines.without_devices.push(machines.names.len() - 1);
            }
        },
    );
    if machines.names.is_empty() {
        bail!("no file could be read");
    }
    let without_devices = machines.files_without_devices();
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

/// Lists the files that the arguments name, of which there is at least one.
pub fn collect_batch(arguments: &[PathBuf], common: &Common) -> anyhow::Result<Batch> {
    if common.demo {
        bail!(
            "--demo and {} cannot be used together; give one of them",
            arguments[0].display()
        );
    }
    Batch::collect(arguments)
}

fn take_this_machine(source: Source, common: &Common) -> (Machines, Snapshot) {
    let snapshot = source.warn_and_select(&common.devices);
    let machines = Machines {
        names: vec![source.name.clone()],
        hosts: vec![source.name],
        devices: snapshot.devices().count(),
        ..Machines::default()
    };
    (machines, snapshot)
}
