//! What went better in a trial than in the first probe. This is the proof that findings rest on.

use std::collections::HashMap;

use super::health::{alone_trial, kernel_failure};
use super::symptom::Symptom;
use crate::snapshot::{DeviceSummary, Driver, Fault, Platform, Snapshot, Stage, Trial, TrialKind};

pub struct Improvement<'a> {
    pub trial: &'a Trial,
    /// The devices that the trial brought out, each with the symptom that it is missing.
    pub devices: Vec<(&'a DeviceSummary, Symptom)>,
    /// The positions of the drivers that failed, and do not in the trial.
    pub mended_drivers: Vec<usize>,
    /// The indexes of the platforms on which a kernel failed, and runs in the trial.
    pub mended_platforms: Vec<usize>,
    /// Whether all drivers together failed, and do not in the trial.
    pub mends_joint_fault: bool,
}

impl Improvement<'_> {
    pub fn symptoms(&self) -> Vec<Symptom> {
        let mut symptoms: Vec<_> = self.devices.iter().map(|(_, symptom)| *symptom).collect();
        symptoms.extend(self.mended_drivers.iter().copied().map(Symptom::Driver));
        symptoms.extend(self.mended_platforms.iter().copied().map(Symptom::Kernels));
        if self.mends_joint_fault {
            symptoms.push(Symptom::JointFault);
        }
        symptoms
    }

    pub fn brings_out_gpu(&self) -> bool {
        self.devices.iter().any(|(device, _)| device.gpu)
    }

    /// Whether something that failed works, as opposed to a device merely appearing.
    pub fn mends_a_failure(&self) -> bool {
        self.symptoms().len() > self.devices.len()
    }

    /// The library that was tried alone, or an empty text if all were loaded.
    pub fn library(&self) -> &str {
        self.trial.sole_library().unwrap_or_default()
    }
}

/// How many there are of each device.
type DeviceCounts<'a> = HashMap<&'a DeviceSummary, usize>;

/// The first probe, which each trial is held against.
struct FirstProbe<'a, 'b> {
    snapshot: &'a Snapshot,
    listed: DeviceCounts<'b>,
    faults: &'b [Vec<&'a Fault>],
    joint_fault: Option<&'a Fault>,
}

pub fn find<'a>(
    snapshot: &'a Snapshot,
    listed: &[DeviceSummary],
    faults: &[Vec<&'a Fault>],
    joint_fault: Option<&'a Fault>,
) -> Vec<Improvement<'a>> {
    let first = FirstProbe {
        snapshot,
        listed: count_devices(listed),
        faults,
        joint_fault,
    };
    let mut numbers = HashMap::new();
    let mut improvements = Vec::new();
    for trial in snapshot
        .trials
        .iter()
        .filter(|trial| got_past_listing(trial))
    {
        let mut improvement = first.failures_mended_by(trial);
        for device in first.devices_gained_in(trial) {
            let next_number = numbers.len();
            let number = *numbers.entry(device).or_insert(next_number);
            improvement
                .devices
                .push((device, Symptom::MissingDevice(number)));
        }
        if !improvement.symptoms().is_empty() {
            improvements.push(improvement);
        }
    }
    improvements
}

fn got_past_listing(trial: &Trial) -> bool {
    let fault = trial.fault.as_ref();
    fault.is_none_or(|fault| fault.call.stage > Stage::ListDevices)
}

fn count_devices(devices: &[DeviceSummary]) -> DeviceCounts<'_> {
    let mut counts = DeviceCounts::new();
    for device in devices {
        *counts.entry(device).or_default() += 1;
    }
    counts
}

/// The devices of `found` that are left when each of `known` has cancelled one like it.
fn beyond<'a>(found: &'a [DeviceSummary], known: &DeviceCounts) -> Vec<&'a DeviceSummary> {
    let mut seen = DeviceCounts::new();
    let mut further = Vec::new();
    for device in found {
        let count = seen.entry(device).or_default();
        *count += 1;
        if *count > known.get(device).copied().unwrap_or(0) {
            further.push(device);
        }
    }
    further
}

/// Whether a trial changes one thing in order to see whether that is the cause of a failure.
fn tries_a_cause(trial: &Trial) -> bool {
    matches!(
        trial.change,
        TrialKind::OtherLoader
            | TrialKind::Untuned
            | TrialKind::RocmOverride
            | TrialKind::WritableFolders
            | TrialKind::WithoutLayer
            | TrialKind::WithoutPreload
            | TrialKind::WithoutFolder
            | TrialKind::SystemLibrary
            | TrialKind::WithFolder
            | TrialKind::ShellVariable
    )
}

/// Whether a trial made the call at which this fault struck.
fn reaches(trial: &Trial, fault: &Fault) -> bool {
    trial.in_full || fault.call.stage <= Stage::Query
}

impl<'a> FirstProbe<'a, '_> {
    fn devices_gained_in(&self, trial: &'a Trial) -> Vec<&'a DeviceSummary> {
        // A setting is tried on a driver alone, and must not take the credit for what being alone does.
        let alone = trial
            .sole_library()
            .and_then(|library| alone_trial(self.snapshot, library));
        match alone {
            Some(alone) if trial.change != TrialKind::Alone && got_past_listing(alone) => {
                beyond(&trial.devices, &count_devices(&alone.devices))
            }
            _ => beyond(&trial.devices, &self.listed),
        }
    }

    fn failures_mended_by(&self, trial: &'a Trial) -> Improvement<'a> {
        let mut improvement = Improvement {
            trial,
            devices: Vec::new(),
            mended_drivers: Vec::new(),
            mended_platforms: Vec::new(),
            mends_joint_fault: false,
        };
        if !tries_a_cause(trial) {
            return improvement;
        }
        for (index, driver) in self.snapshot.drivers.iter().enumerate() {
            if self.mends_driver(trial, driver, &self.faults[index]) {
                improvement.mended_drivers.push(index);
            }
        }
        for platform in &self.snapshot.platforms {
            if self.mends_kernels(trial, platform) {
                improvement.mended_platforms.push(platform.index);
            }
        }
        improvement.mends_joint_fault = self.mends_joint_fault(trial);
        improvement
    }

    fn mends_driver(&self, trial: &Trial, driver: &Driver, faults: &[&Fault]) -> bool {
        let has_failed = driver.failed() || !faults.is_empty();
        if !has_failed || !trial.working_drivers.contains(&driver.library) {
            return false;
        }
        let all_faults = Vec::from_iter(driver.faults.iter().chain(faults.iter().copied()));
        if all_faults.is_empty() {
            return trial.sole_library().is_none() || !self.works_alone(driver, &[]);
        }
        // A crash that does not come again with the driver alone may have stayed away here by chance.
        trial.fault.is_none()
            && all_faults.iter().all(|fault| reaches(trial, fault))
            && !self.works_alone(driver, &all_faults)
    }

    fn works_alone(&self, driver: &Driver, faults: &[&Fault]) -> bool {
        alone_trial(self.snapshot, &driver.library).is_some_and(|alone| {
            alone.fault.is_none()
                && alone.working_drivers.contains(&driver.library)
                && faults.iter().all(|fault| reaches(alone, fault))
        })
    }

    fn mends_kernels(&self, trial: &Trial, platform: &Platform) -> bool {
        if trial.passed.is_empty() {
            return false;
        }
        let failed = platform
            .devices()
            .filter(|at| kernel_failure(at.device).is_some());
        let failed: Vec<_> = failed.map(DeviceSummary::from).collect();
        let all_pass_in = |trial: &Trial| beyond(&failed, &count_devices(&trial.passed)).is_empty();
        // A kernel that also runs with nothing changed failed for a passing reason.
        let driver = self.snapshot.driver_of(platform);
        let alone = driver.and_then(|driver| alone_trial(self.snapshot, &driver.library));
        !failed.is_empty() && all_pass_in(trial) && !alone.is_some_and(all_pass_in)
    }

    /// A trial that merely keeps the faulty driver from loading has mended nothing.
    fn mends_joint_fault(&self, trial: &Trial) -> bool {
        let Some(fault) = self.joint_fault else {
            return false;
        };
        let drivers = self.snapshot.drivers.iter();
        let mut involved = drivers.filter(|driver| !driver.failed() || !driver.faults.is_empty());
        trial.sole_library().is_none()
            && trial.fault.is_none()
            && reaches(trial, fault)
            && involved.all(|driver| trial.working_drivers.contains(&driver.library))
    }
}
