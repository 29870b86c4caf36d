//! What works and what does not, decided once for the rules, the chain and the verdict.

use std::collections::HashSet;

use crate::catalog::{QueryId, query};
use crate::model::{
    Device, DeviceAt, Driver, Extra, Failure, Fault, Snapshot, Stage, Subject, TrialKind,
};

/// Whether a program can use a device or, if not, the first reason.
#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Usable,
    /// With all drivers loaded, no program gets as far as a device.
    NoStart,
    Unavailable,
    KernelFails,
    /// Its driver crashed or hung, and no kernel has shown that it works all the same.
    DriverFails,
}

impl Health {
    pub fn of(snapshot: &Snapshot, DeviceAt { platform, device }: DeviceAt) -> Self {
        let before_exit = |fault: &Fault| fault.call.stage != Stage::Exit;
        let driver_fails = snapshot
            .driver_of(platform)
            .is_some_and(|driver| driver.faults.iter().any(before_exit));
        if snapshot.joint_fault.as_ref().is_some_and(before_exit) {
            Self::NoStart
        } else if device.number(query!("CL_DEVICE_AVAILABLE")) == Some(0) {
            Self::Unavailable
        } else if kernel_failure(device).is_some() {
            Self::KernelFails
        } else if device.self_test.is_none()
            && (driver_fails || device.extras.iter().any(tells_of_crash))
        {
            Self::DriverFails
        } else {
            Self::Usable
        }
    }
}

/// The self-test's failure or, in a report without one, a failure of the build that a query needed.
pub fn kernel_failure(device: &Device) -> Option<(Stage, &Failure)> {
    if let Some(test) = &device.self_test {
        return Some((test.stage, test.failure.as_ref()?));
    }
    let unbuilt = [
        "CL_BUILD_PROGRAM_FAILURE",
        "CL_INVALID_PROGRAM_EXECUTABLE",
        "CL_INVALID_KERNEL_NAME",
    ];
    let failure = device.failures.get(QueryId::OF_KERNEL)?;
    unbuilt
        .iter()
        .any(|name| failure.detail.contains(name))
        .then_some((Stage::BuildKernel, failure))
}

/// Whether a line of a report is the last word of a driver, of a runtime library or of the shell on a dead program.
pub fn tells_of_crash(line: &Extra) -> bool {
    const ANYWHERE: [&str; 7] = [
        "core dumped",
        "segmentation fault",
        "illegal instruction",
        "bus error",
        "memory access fault",
        "llvm error:",
        "terminate called",
    ];
    const AT_START: [&str; 3] = ["aborted", "abort trap", "killed"];
    let text = line.label.to_lowercase() + " " + &line.value.to_lowercase();
    ANYWHERE.iter().any(|mark| text.contains(mark))
        || AT_START.iter().any(|mark| text.starts_with(mark))
}

/// A driver's faults in the probe and at exit, but those that the self-test reports.
pub fn faults_of<'a>(snapshot: &'a Snapshot, driver: &'a Driver) -> Vec<&'a Fault> {
    let devices = snapshot.devices_from(&driver.library);
    let tests: HashSet<_> = devices
        .filter_map(|at| Some((Some(at.device.index), at.device.self_test.as_ref()?.stage)))
        .collect();
    let mut alone = snapshot
        .trials
        .iter()
        .filter(|trial| trial.change == TrialKind::Alone);
    let alone = alone.find(|trial| trial.library.as_ref() == Some(&driver.library));
    let at_exit = alone
        .and_then(|trial| trial.fault.as_ref())
        .filter(|fault| fault.call.stage == Stage::Exit);
    driver
        .faults
        .iter()
        .filter(|fault| !tests.contains(&(fault.call.device, fault.call.stage)))
        .chain(at_exit)
        .collect()
}
