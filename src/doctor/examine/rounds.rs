//! The course of one examination: the first probe, the host's facts, and three rounds of trials.

use std::thread;

use super::conditions::{self, Conditions, TrialError};
use super::plan;
use crate::doctor::facts::Facts;
use crate::probe::{Extent, ProbeError, Progress, host};
use crate::snapshot::{DeviceSummary, Snapshot, Trial};

pub fn examine_under(
    conditions: &Conditions,
    status: &mut dyn FnMut(&str),
) -> Result<Snapshot, ProbeError> {
    status("Loading the drivers");
    let mut snapshot = conditions.first_probe(|progress| {
        status(&describe(&progress, conditions.extent));
    })?;
    snapshot.host = Some(host::gather_from(&conditions.files, &snapshot));
    snapshot.trials.extend(conditions::as_trial(&snapshot));
    if snapshot.loader.is_none() {
        return Ok(snapshot);
    }

    // Each round tries out what the one before has brought to light.
    for round in [plan::first_round, plan::second_round, plan::last_round] {
        let planned = round(&Facts::new(&snapshot, &[]));
        if planned.is_empty() {
            continue;
        }
        status("Trying drivers alone and under other settings");
        make_trials(planned, conditions, &mut snapshot);
        if let Some(mut host) = snapshot.host.take() {
            host::follow_up(&conditions.files, &snapshot, &mut host);
            snapshot.host = Some(host);
        }
    }
    Ok(snapshot)
}

/// Makes trials side by side, so that those that hang share one timeout.
pub fn make_trials(planned: Vec<Trial>, conditions: &Conditions, snapshot: &mut Snapshot) {
    let drivers = &snapshot.drivers;
    let outcomes: Vec<_> = thread::scope(|scope| {
        let mut running = Vec::new();
        for trial in planned {
            running.push(scope.spawn(move || conditions.make(trial, drivers)));
        }
        running.into_iter().map(|trial| trial.join()).collect()
    });

    for outcome in outcomes {
        match outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(outcome) => outcome.add_to(snapshot),
            // The finding then gives the command for the user to run.
            Err(TrialError::NotTraced) => {}
            Err(error) => {
                let warning = format!("a trial was left out: {error}");
                if !snapshot.warnings.contains(&warning) {
                    snapshot.warnings.push(warning);
                }
            }
        }
    }
}

/// What a probe that is still running is busy with.
fn describe(progress: &Progress, extent: Extent) -> String {
    if let Some(wait) = progress.waits.first() {
        let driver = wait.driver.as_deref().unwrap_or("the drivers");
        return format!("Waiting for {driver}");
    }
    let mut devices = progress.snapshot.devices();
    match devices.find(|at| extent.self_test && at.device.self_test.is_none()) {
        Some(at) => {
            let name = DeviceSummary::from(at).name;
            format!("Running a kernel on {} {name}", at.address())
        }
        None => "Asking the drivers".to_owned(),
    }
}
