//! What went better in a trial than in the first probe. This is the proof that findings rest on.

use std::collections::HashMap;

use super::health::{alone_trial, kernel_failure};
use super::symptom::Symptom;
use crate::snapshot::{DeviceSummary, Fault, Snapshot, Stage, Trial, TrialKind};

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

    /// The library that was tried alone, or an empty text if all were loaded.
    pub fn library(&self) -> &str {
        self.trial.sole_library().unwrap_or_default()
    }
}

/// How many there are of each device.
type DeviceCounts<'a> = HashMap<&'a DeviceSummary, usize>;

/// The first probe and the trials of each driver alone, which every other trial is held against.
struct Baseline<'a> {
    listed: DeviceCounts<'a>,
    /// For each library that got as far as listing them, its devices when it was alone.
    listed_alone: HashMap<&'a str, DeviceCounts<'a>>,
    failed_drivers: Vec<FailedDriver<'a>>,
    /// The index of each platform on which kernels fail for a lasting reason, and those devices.
    failed_kernels: Vec<(usize, Vec<DeviceSummary>)>,
    joint_fault: Option<&'a Fault>,
    /// The libraries that take part in a joint fault.
    loaded: Vec<&'a str>,
}

struct FailedDriver<'a> {
    index: usize,
    library: &'a str,
    /// The latest stage at which it crashed or hung.
    last_fault: Option<Stage>,
    works_alone: bool,
}

pub fn find<'a>(
    snapshot: &'a Snapshot,
    listed: &[DeviceSummary],
    faults: &[Vec<&'a Fault>],
    joint_fault: Option<&'a Fault>,
) -> Vec<Improvement<'a>> {
    let drivers = snapshot.drivers.iter();
    let loaded = drivers.filter(|driver| !driver.failed() || !driver.faults.is_empty());
    let first = Baseline {
        listed: count_devices(listed),
        listed_alone: listed_alone(snapshot),
        failed_drivers: failed_drivers(snapshot, faults),
        failed_kernels: failed_kernels(snapshot),
        joint_fault,
        loaded: loaded.map(|driver| driver.library.as_str()).collect(),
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

/// Whether a trial made the calls of this stage.
fn reaches(trial: &Trial, stage: Stage) -> bool {
    trial.in_full || stage <= Stage::Query
}

fn has_loaded(trial: &Trial, library: &str) -> bool {
    trial
        .working_drivers
        .iter()
        .any(|working| working == library)
}

fn listed_alone(snapshot: &Snapshot) -> HashMap<&str, DeviceCounts<'_>> {
    let mut counts = HashMap::new();
    for trial in &snapshot.trials {
        if trial.change == TrialKind::Alone
            && got_past_listing(trial)
            && let Some(library) = trial.sole_library()
        {
            counts.insert(library, count_devices(&trial.devices));
        }
    }
    counts
}

fn failed_drivers<'a>(snapshot: &'a Snapshot, faults: &[Vec<&Fault>]) -> Vec<FailedDriver<'a>> {
    let mut failed = Vec::new();
    for (index, driver) in snapshot.drivers.iter().enumerate() {
        if !driver.failed() && faults[index].is_empty() {
            continue;
        }
        let all_faults = driver.faults.iter().chain(faults[index].iter().copied());
        let last_fault = all_faults.map(|fault| fault.call.stage).max();
        let works_alone = alone_trial(snapshot, &driver.library).is_some_and(|alone| {
            alone.fault.is_none()
                && has_loaded(alone, &driver.library)
                && last_fault.is_none_or(|stage| reaches(alone, stage))
        });
        failed.push(FailedDriver {
            index,
            library: &driver.library,
            last_fault,
            works_alone,
        });
    }
    failed
}

fn failed_kernels(snapshot: &Snapshot) -> Vec<(usize, Vec<DeviceSummary>)> {
    let mut platforms = Vec::new();
    for platform in &snapshot.platforms {
        let failed = platform
            .devices()
            .filter(|at| kernel_failure(at.device).is_some());
        let failed: Vec<_> = failed.map(DeviceSummary::from).collect();
        // A kernel that also runs with nothing changed failed for a passing reason.
        let driver = snapshot.driver_of(platform);
        let alone = driver.and_then(|driver| alone_trial(snapshot, &driver.library));
        let passes_in = |trial: &Trial| beyond(&failed, &count_devices(&trial.passed)).is_empty();
        if !failed.is_empty() && !alone.is_some_and(passes_in) {
            platforms.push((platform.index, failed));
        }
    }
    platforms
}

impl FailedDriver<'_> {
    fn is_mended_by(&self, trial: &Trial) -> bool {
        let has_gone_well = match self.last_fault {
            None => trial.sole_library().is_none() || !self.works_alone,
            // A crash that does not come again with the driver alone may have stayed away here by chance.
            Some(stage) => trial.fault.is_none() && reaches(trial, stage) && !self.works_alone,
        };
        has_gone_well && has_loaded(trial, self.library)
    }
}

impl Baseline<'_> {
    fn devices_gained_in<'t>(&self, trial: &'t Trial) -> Vec<&'t DeviceSummary> {
        // A setting is tried on a driver alone, and must not take the credit for what being alone does.
        let library = trial
            .sole_library()
            .filter(|_| trial.change != TrialKind::Alone);
        let alone = library.and_then(|library| self.listed_alone.get(library));
        beyond(&trial.devices, alone.unwrap_or(&self.listed))
    }

    fn failures_mended_by<'t>(&self, trial: &'t Trial) -> Improvement<'t> {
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
        for driver in &self.failed_drivers {
            if driver.is_mended_by(trial) {
                improvement.mended_drivers.push(driver.index);
            }
        }
        let passed = count_devices(&trial.passed);
        for (index, devices) in &self.failed_kernels {
            if devices.len() <= trial.passed.len() && beyond(devices, &passed).is_empty() {
                improvement.mended_platforms.push(*index);
            }
        }
        // A trial that merely keeps the faulty driver from loading has mended nothing.
        improvement.mends_joint_fault = self.joint_fault.is_some_and(|fault| {
            trial.sole_library().is_none()
                && trial.fault.is_none()
                && reaches(trial, fault.call.stage)
                && self.loaded.iter().all(|library| has_loaded(trial, library))
        });
        improvement
    }
}
