//! What works and what does not, decided once for the rules, the chain and the verdict.

use std::collections::HashSet;

use crate::catalog::{QueryId, query};
use crate::doctor::program::reach;
use crate::doctor::wording;
use crate::snapshot::{
    Device, DeviceAt, Driver, ErrorCode, Extra, Failure, Fault, Snapshot, Stage, Trial, TrialKind,
};

/// `CL_BUILD_PROGRAM_FAILURE`, `CL_INVALID_PROGRAM_EXECUTABLE` and `CL_INVALID_KERNEL_NAME`.
const ERRORS_OF_A_FAILED_BUILD: [ErrorCode; 3] = [ErrorCode(-11), ErrorCode(-45), ErrorCode(-46)];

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
    /// It works, and the program that was asked about does not get to it.
    NotForProgram,
}

impl Health {
    pub fn of(snapshot: &Snapshot, at: DeviceAt) -> Self {
        let device = at.device;
        let own_faults = snapshot
            .driver_of(at.platform)
            .map_or(&[][..], |driver| &driver.faults);
        let has_crashed =
            own_faults.iter().any(is_before_exit) || device.extras.iter().any(tells_of_crash);
        if snapshot.joint_fault.iter().any(strikes_every_program) {
            Self::NoStart
        } else if device.number(query!("CL_DEVICE_AVAILABLE")) == Some(0) {
            Self::Unavailable
        } else if kernel_failure(device).is_some() {
            Self::KernelFails
        } else if device.self_test.is_none() && has_crashed {
            Self::DriverFails
        } else if reach::is_out_of_reach(snapshot, at) {
            Self::NotForProgram
        } else {
            Self::Usable
        }
    }
}

/// A fault while a context or a kernel is in use strikes only the programs that use that device.
fn strikes_every_program(fault: &Fault) -> bool {
    !(Stage::CreateContext..=Stage::Exit).contains(&fault.call.stage)
}

fn is_before_exit(fault: &Fault) -> bool {
    fault.call.stage != Stage::Exit
}

/// The self-test's failure or, in a report without one, a failure of the build that a query needed.
pub fn kernel_failure(device: &Device) -> Option<(Stage, &Failure)> {
    if let Some(test) = &device.self_test {
        return Some((test.stage, test.failure.as_ref()?));
    }
    let failure = device.failures.get(QueryId::OF_KERNEL)?;
    let is_unbuilt = ERRORS_OF_A_FAILED_BUILD.contains(&failure.code?);
    is_unbuilt.then_some((Stage::BuildKernel, failure))
}

/// The build log, or what the driver printed when the kernel failed.
pub fn kernel_log(device: &Device) -> String {
    if let Some(test) = &device.self_test {
        return test.log.clone();
    }
    // clinfo prints the log under a banner, which makes each of its lines an extra.
    let extras = device.extras.iter();
    let from_banner = extras.skip_while(|extra| !extra.label.contains("CL_PROGRAM_BUILD_LOG"));
    let lines = from_banner.skip(1);
    lines
        .map(|line| wording::report_line(line) + "\n")
        .collect()
}

/// Whether a line of a report is the last word of a driver, a runtime library or the shell on a dead program.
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
    let text = wording::report_line(line).to_lowercase();
    ANYWHERE.iter().any(|words| text.contains(words))
        || AT_START.iter().any(|words| text.starts_with(words))
}

pub fn alone_trial<'a>(snapshot: &'a Snapshot, library: &str) -> Option<&'a Trial> {
    let mut trials = snapshot.trials.iter();
    trials.find(|trial| trial.change == TrialKind::Alone && trial.sole_library() == Some(library))
}

/// A driver's faults in the probe and at exit, but those that the self-test reports.
pub fn faults_of<'a>(snapshot: &'a Snapshot, driver: &'a Driver) -> Vec<&'a Fault> {
    let mut in_self_tests = HashSet::new();
    for at in snapshot.devices_from(&driver.library) {
        if let Some(test) = &at.device.self_test {
            in_self_tests.insert((Some(at.device.index), test.stage));
        }
    }
    let mut faults = Vec::from_iter(&driver.faults);
    faults.retain(|fault| !in_self_tests.contains(&(fault.call.device, fault.call.stage)));
    if driver.faults.iter().all(is_before_exit) {
        faults.extend(alone_trial(snapshot, &driver.library).and_then(fault_at_exit));
    }
    faults
}

/// The first release let the drivers unload only in a trial, so a fault at exit may be there.
pub fn joint_fault(snapshot: &Snapshot) -> Option<&Fault> {
    let mut trials = snapshot.trials.iter();
    let normal_exit = trials.find(|trial| trial.change == TrialKind::NormalExit);
    let fault = snapshot.joint_fault.as_ref();
    fault.or(normal_exit.and_then(fault_at_exit))
}

fn fault_at_exit(trial: &Trial) -> Option<&Fault> {
    trial.fault.as_ref().filter(|fault| !is_before_exit(fault))
}
