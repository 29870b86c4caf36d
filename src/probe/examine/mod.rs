//! The probe, and then the trials that tell one cause of a missing device from another.

pub mod plan;

use std::collections::BTreeMap;
use std::time::Duration;
use std::{env, fs, io, thread};

use super::supervisor::CAN_ISOLATE;
use super::{Extent, Options, ProbeError, Progress, host, run};
use crate::model::{DeviceSummary, Driver, Snapshot, Trial, TrialKind};

/// Probes this machine and adds host facts and trials. `status` is told what is going on.
pub fn examine(
    timeout: Duration,
    extent: Extent,
    mut status: impl FnMut(&str),
) -> Result<Snapshot, ProbeError> {
    status("Loading the drivers");
    let mut options = Options::new(timeout, extent);
    if extent.self_test && !has_linker() {
        // A kernel that PoCL cached while it had a linker would hide that it can link no other.
        options
            .environment
            .push(("POCL_KERNEL_CACHE".to_owned(), Some("0".to_owned())));
    }
    let mut snapshot = run(&options, |progress| status(&describe(&progress, extent)))?;
    let host = host::gather(&snapshot);

    let planned = plan::trials(&snapshot, &host);
    status("Trying each driver alone, and other settings");
    // Side by side, so that those that hang share one timeout.
    snapshot.trials = thread::scope(|scope| {
        let start = |trial| scope.spawn(|| carry_out(trial, &snapshot.drivers, timeout));
        let running: Vec<_> = planned.into_iter().map(start).collect();
        let finish = |trial: thread::ScopedJoinHandle<_>| {
            trial
                .join()
                .unwrap_or_else(|e| std::panic::resume_unwind(e))
        };
        running
            .into_iter()
            .map(finish)
            .filter_map(Result::transpose)
            .collect::<Result<_, _>>()
    })?;
    snapshot.host = Some(host);
    Ok(snapshot)
}

fn has_linker() -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("ld").exists())
}

fn describe(Progress { snapshot, waits }: &Progress, extent: Extent) -> String {
    let untested = snapshot
        .devices()
        .find(|at| extent.self_test && at.device.self_test.is_none());
    match (waits.first(), untested) {
        (Some(wait), _) => format!(
            "Waiting for {}",
            wait.driver.as_deref().unwrap_or("the drivers")
        ),
        (None, Some(at)) => format!(
            "Running a kernel on {} {}",
            at.address(),
            DeviceSummary::from(at).name
        ),
        (None, None) => "Asking the drivers".to_owned(),
    }
}

/// Gives the trial with its outcome, or nothing if it needs a temporary folder and there is none.
fn carry_out(
    mut trial: Trial,
    drivers: &[Driver],
    timeout: Duration,
) -> Result<Option<Trial>, ProbeError> {
    let only = trial
        .library
        .as_ref()
        .filter(|_| trial.change != TrialKind::LeftOut);
    let exit = matches!(trial.change, TrialKind::NormalExit | TrialKind::Alone);
    let mut options = Options::new(
        timeout,
        Extent {
            exit,
            ..Extent::default()
        },
    );
    options.alone = only
        .filter(|_| CAN_ISOLATE)
        .map(|library| Driver::registered("", library.clone()));
    let mut environment = trial.environment.clone();
    let Ok(_scratch) = prepare(&trial, drivers, &mut environment) else {
        return Ok(None);
    };
    options.environment = environment.into_iter().collect();

    let seen = run(&options, |_| {})?;
    trial.devices = match only {
        Some(library) => seen
            .devices_from(library)
            .map(DeviceSummary::from)
            .collect(),
        None => seen.devices().map(DeviceSummary::from).collect(),
    };
    trial.fault = seen
        .joint_fault
        .into_iter()
        .chain(seen.drivers.into_iter().flat_map(|driver| driver.faults))
        .next();
    Ok(Some(trial))
}

/// Makes the temporary folder that some trials need, and points their variables at it.
fn prepare(
    trial: &Trial,
    drivers: &[Driver],
    environment: &mut BTreeMap<String, Option<String>>,
) -> io::Result<Option<tempfile::TempDir>> {
    let variable = match trial.change {
        TrialKind::PoclCache => "POCL_CACHE_DIR",
        TrialKind::LeftOut => "OCL_ICD_VENDORS",
        _ => return Ok(None),
    };
    let folder = tempfile::tempdir()?;
    environment.insert(
        variable.to_owned(),
        Some(format!("{}/", folder.path().display())),
    );
    if trial.change == TrialKind::LeftOut {
        environment.insert("OCL_ICD_FILENAMES".to_owned(), None);
        for (index, driver) in drivers
            .iter()
            .enumerate()
            .filter(|(_, it)| Some(&it.library) != trial.library.as_ref())
        {
            fs::write(folder.path().join(format!("{index}.icd")), &driver.library)?;
        }
    }
    Ok(Some(folder))
}
