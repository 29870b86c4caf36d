//! The explorer's slow work. Each function here runs on a thread of its own and reports as it goes.

use std::time::Duration;

use crate::document::Tone;
use crate::explorer::builds::ProgramBuilds;
use crate::explorer::{Update, live};
use crate::kernels::command::program::BuildJob;
use crate::kernels::group_identical;
use crate::probe::{self, Extent, ProbeError};
use crate::report::save;
use crate::snapshot::Snapshot;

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

/// Examines this machine anew, exactly as `save` does, and adds what was measured of it.
pub fn examine_for_saving(shown: &Snapshot, timeout: Duration) -> anyhow::Result<Snapshot> {
    let mut snapshot = crate::doctor::examine::examine(timeout, save::EXTENT, |_| {})?;
    live::keep_measurements(shown, &mut snapshot);
    Ok(snapshot)
}
