//! The explorer's slow work. Each function here runs on a thread of its own and reports as it goes.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::command::batch::{Batch, BatchFile};
use crate::document::Tone;
use crate::document::rows::ProgramBuilds;
use crate::explorer::Update;
use crate::explorer::health::MachineHealth;
use crate::explorer::overview::{FleetRecord, Overview};
use crate::fleet::DevicePlace;
use crate::kernels::command::program::BuildJob;
use crate::kernels::group_identical;
use crate::probe::{self, Extent, ProbeError};
use crate::snapshot::select::Selector;
use crate::snapshot::{DeviceAt, Snapshot};

/// While a batch is read, the screen gets a new overview at most this often.
const SHORTEST_REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// An overview takes longer the more devices it has, so the pause after each grows with its cost.
const PAUSE_PER_COST: u32 = 10;

/// Lists this machine's devices, and then runs a kernel on each and makes the doctor's trials.
///
/// `shows_old_results` keeps partial results off the screen, so that it does not jump when `r` is
/// pressed. `after_listing` runs between the two parts, because some drivers admit only one
/// process at a time.
pub fn probe_and_examine(
    timeout: Duration,
    shows_old_results: bool,
    after_listing: impl FnOnce(&Snapshot),
    report: impl Fn(Update),
) {
    if let Err(error) = try_probe_and_examine(timeout, shows_old_results, after_listing, &report) {
        let message = format!("{:#}", anyhow::Error::from(error));
        report(Update::ProbeFailed(Tone::Bad.of(message)));
    }
}

fn try_probe_and_examine(
    timeout: Duration,
    shows_old_results: bool,
    after_listing: impl FnOnce(&Snapshot),
    report: &impl Fn(Update),
) -> Result<(), ProbeError> {
    let listing = Extent {
        deep: true,
        ..Extent::default()
    };
    let mut snapshot = probe::run(&probe::Options::new(timeout, listing), |progress| {
        if !shows_old_results || !progress.waits.is_empty() {
            report(Update::Probing(progress.snapshot, progress.waits));
        }
    })?;
    // With the host's facts, a GPU that no driver lists counts as a problem from the start.
    snapshot.host = Some(probe::host::gather(&snapshot));
    report(Update::Probed(snapshot.clone()));
    after_listing(&snapshot);

    let examination = Extent {
        self_test: true,
        ..listing
    };
    let examined = crate::doctor::examine::examine(timeout, examination, |doing| {
        report(Update::Examining(doing.to_owned()));
    })?;
    report(Update::Examined(examined));
    Ok(())
}

/// Builds the user's program on every device, and reports all results so far after each build.
pub fn build_program(
    job: &BuildJob,
    machine: &Snapshot,
    mut builds: ProgramBuilds,
    timeout: Duration,
    report: impl Fn(Update),
) {
    let groups = group_identical(machine.devices());
    job.run(machine, groups, timeout, |result| {
        builds.add(&result);
        report(Update::Built(builds.clone()));
    });
    builds.is_complete = true;
    report(Update::Built(builds));
}

/// Reads a large batch, and reports an overview of what has been read from time to time.
pub fn read_batch(
    batch: &Batch,
    run: Option<NonZeroUsize>,
    selectors: &[Selector],
    report: impl Fn(Update),
) {
    let mut record = FleetRecord::default();
    let mut selected = None;
    let mut next_report = Instant::now() + SHORTEST_REPORT_INTERVAL / 2;
    let diagnose = |snapshot: Snapshot| (MachineHealth::of(&snapshot), snapshot);
    batch.read(run, diagnose, |source, result| {
        let host = &batch.files[source].host;
        match result {
            Ok((health, snapshot)) => {
                record.add(host, Some(&snapshot), Arc::new(health));
                selected = selected.or_else(|| first_selected(source, &snapshot, selectors));
            }
            Err(error) => {
                let health = MachineHealth::of_unreadable_file(&format!("{error:#}"));
                record.add(host, None, Arc::new(health));
            }
        }
        let start = Instant::now();
        if start >= next_report && source + 1 < batch.files.len() {
            let overview = Arc::new(Overview::new(record.clone()));
            report(Update::BatchRead { overview, selected });
            let pause = (start.elapsed() * PAUSE_PER_COST).max(SHORTEST_REPORT_INTERVAL);
            next_report = Instant::now() + pause;
        }
        ControlFlow::Continue(())
    });
    let overview = Arc::new(Overview::new(record));
    report(Update::BatchRead { overview, selected });
}

fn first_selected(
    source: usize,
    snapshot: &Snapshot,
    selectors: &[Selector],
) -> Option<DevicePlace> {
    let is_selected = |at: &DeviceAt| selectors.iter().any(|selector| selector.selects(*at));
    let at = snapshot.devices().find(is_selected)?;
    Some(DevicePlace::of(source, at))
}

/// Reads one file of a batch once more. Standard input and pipes have nothing left to give.
pub fn read_again(file: &BatchFile, run: Option<NonZeroUsize>) -> Result<Snapshot, String> {
    if !can_read_again(file) {
        return Err(format!(
            "cannot read {}: it is not a regular file",
            file.name
        ));
    }
    file.read(run).map_err(|error| format!("{error:#}"))
}

/// A file that has vanished counts too, so that the attempt can say so.
pub fn can_read_again(file: &BatchFile) -> bool {
    !crate::import::is_stdin(&file.path) && (file.path.is_file() || !file.path.exists())
}
