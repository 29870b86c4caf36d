//! A snapshot, and the questions about it that rules share. What is costly to find out is found out once.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::finding::Severity;
use super::gains::{self, Gain};
use super::gpus::{self, Loss};
use super::health::{self, Health};
use crate::analysis::select::Selector;
use crate::model::{
    DeviceAt, DeviceSummary, Driver, DriverStatus, Fault, Host, Library, Loader, Runtime, Snapshot,
    Stage, Trial, TrialKind, VendorsFolder,
};

static NO_HOST: LazyLock<Host> = LazyLock::new(Host::default);
static NO_LOADER: LazyLock<Loader> = LazyLock::new(Loader::default);

pub struct Case<'a> {
    pub snapshot: &'a Snapshot,
    /// Empty where none was recorded, which leaves the rules that need it with nothing to say.
    pub host: &'a Host,
    pub loader: &'a Loader,
    pub selectors: &'a [Selector],
    pub devices: Vec<(DeviceAt<'a>, Health)>,
    pub usable_devices: usize,
    /// The vendor ids of the GPUs that are listed.
    pub gpu_makers: HashSet<u64>,
    pub losses: Vec<Loss<'a>>,
    /// For each driver, its faults but those that the self-test reports.
    pub faults: Vec<Vec<&'a Fault>>,
    registered: Vec<Runtime>,
    gains: Vec<Gain<'a>>,
}

impl<'a> Case<'a> {
    pub fn new(snapshot: &'a Snapshot, selectors: &'a [Selector]) -> Self {
        let host = snapshot.host.as_ref().unwrap_or(&NO_HOST);
        let listed: Vec<_> = snapshot.devices().map(DeviceSummary::from).collect();
        let devices: Vec<_> = snapshot
            .devices()
            .map(|at| (at, Health::of(snapshot, at)))
            .collect();
        Self {
            snapshot,
            host,
            loader: snapshot.loader.as_ref().unwrap_or(&NO_LOADER),
            selectors,
            usable_devices: devices
                .iter()
                .filter(|(_, health)| *health == Health::Usable)
                .count(),
            devices,
            gpu_makers: listed
                .iter()
                .filter(|device| device.gpu)
                .map(|gpu| gpu.vendor_id)
                .collect(),
            losses: gpus::losses(snapshot, host),
            faults: snapshot
                .drivers
                .iter()
                .map(|driver| health::faults_of(snapshot, driver))
                .collect(),
            registered: snapshot
                .drivers
                .iter()
                .filter_map(Driver::runtime)
                .collect(),
            gains: gains::of(&snapshot.trials, &listed),
        }
    }

    pub fn drivers(&self) -> impl Iterator<Item = (usize, &'a Driver)> + use<'a> {
        self.snapshot.drivers.iter().enumerate()
    }

    pub fn is_registered(&self, runtime: Runtime) -> bool {
        self.registered.contains(&runtime)
    }

    /// The library of this family, registered or not.
    pub fn installed(&self, runtime: Runtime) -> Option<&Library> {
        self.host.libraries_named(runtime.library()).next()
    }

    /// The driver of this family, if the loader could load one.
    pub fn loaded(&self, runtime: Runtime) -> Option<&'a Driver> {
        let loads =
            |driver: &Driver| matches!(driver.status, DriverStatus::Ok | DriverStatus::NoPlatform);
        self.snapshot
            .drivers
            .iter()
            .find(|driver| driver.runtime() == Some(runtime) && loads(driver))
    }

    pub fn folder_in_force(&self) -> Option<&VendorsFolder> {
        self.host
            .vendors_folder(self.loader.vendors_folder.as_ref()?)
    }

    pub fn lists_gpu(&self) -> bool {
        !self.gpu_makers.is_empty()
    }

    /// Whether to report how kernels fare on this device.
    pub fn is_selected(&self, at: DeviceAt) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|selector| selector.selects(at))
    }

    /// What strikes a program that has all drivers loaded, at start-up or at exit.
    pub fn joint_fault(&self) -> Option<&'a Fault> {
        let in_trials = self
            .trials(TrialKind::NormalExit)
            .filter_map(|trial| trial.fault.as_ref());
        self.snapshot
            .joint_fault
            .iter()
            .chain(in_trials.filter(|fault| fault.call.stage == Stage::Exit))
            .next()
    }

    /// An error if nothing works, and otherwise `milder`.
    pub fn unless_usable(&self, milder: Severity) -> Severity {
        if self.usable_devices == 0 {
            Severity::Error
        } else {
            milder
        }
    }

    /// An error if there is no GPU to use, and otherwise `milder`.
    pub fn unless_gpu(&self, milder: Severity) -> Severity {
        if self.lists_gpu() {
            milder
        } else {
            Severity::Error
        }
    }

    /// Whether trials could have told more, and none was made.
    pub fn is_untried(&self) -> bool {
        self.loader.error.is_none() && self.snapshot.trials.is_empty()
    }

    pub fn trials(&self, change: TrialKind) -> impl Iterator<Item = &'a Trial> + use<'a> {
        self.snapshot
            .trials
            .iter()
            .filter(move |trial| trial.change == change)
    }

    /// The trials of this kind that brought out a device.
    pub fn gains(&self, change: TrialKind) -> impl Iterator<Item = &Gain<'a>> {
        self.gains
            .iter()
            .filter(move |gain| gain.trial.change == change)
    }
}
