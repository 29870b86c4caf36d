//! The explorer's slow work. Each function here runs on a thread of its own and reports as it goes.

use std::time::Duration;

use crate::command::saving;
use crate::doctor;
use crate::document::Tone;
use crate::explorer::{Update, live};
use crate::probe::{self, Extent, ProbeError};
use crate::snapshot::Snapshot;

/// Lists this machine's devices.
///
/// `shows_old_results` keeps partial results off the screen, so that it does not jump when `r` is pressed.
pub fn probe(timeout: Duration, shows_old_results: bool, report: impl Fn(Update)) {
    let listed = probe::run(&probe::Options::new(timeout, listing()), |progress| {
        if !shows_old_results || !progress.waits.is_empty() {
            report(Update::Probing(progress.snapshot, progress.waits));
        }
    });
    report(listed.map_or_else(failure, |mut snapshot| {
        // With the host's facts, a GPU that no driver lists counts as a problem from the start.
        snapshot.host = Some(probe::host::gather(&snapshot));
        Update::Probed(snapshot)
    }));
}

/// Runs a kernel on each device, and makes the doctor's trials.
pub fn examine(timeout: Duration, report: impl Fn(Update)) {
    let extent = Extent {
        self_test: true,
        ..listing()
    };
    let examined = doctor::examine::examine(timeout, extent, |doing| {
        report(Update::Examining(doing.to_owned()));
    });
    report(examined.map_or_else(failure, Update::Examined));
}

fn listing() -> Extent {
    Extent {
        deep: true,
        ..Extent::default()
    }
}

fn failure(error: ProbeError) -> Update {
    Update::ProbeFailed(Tone::Bad.of(error.to_string()))
}

/// Examines this machine anew, exactly as `save` does, and adds what was measured of it.
pub fn examine_for_saving(shown: &Snapshot, timeout: Duration) -> anyhow::Result<Snapshot> {
    let mut snapshot = doctor::examine::examine(timeout, saving::EXTENT, |_| {})?;
    live::keep_measurements(shown, &mut snapshot);
    Ok(snapshot)
}
