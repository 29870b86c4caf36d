//! What a snapshot shows, worked out once for the rules and for the choice of trials.
//! Nothing here blames or advises.

pub mod build_log;
mod drivers;
mod health;
mod improvements;
mod losses;
mod symptom;
mod trouble;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use self::health::{Health, kernel_failure, kernel_log, tells_of_crash};
pub use self::improvements::Improvement;
pub use self::losses::Loss;
pub use self::symptom::Symptom;
pub use self::trouble::{hangs_early, is_hang};
use super::finding::Severity;
use super::program::reach;
use crate::snapshot::select::Selector;
use crate::snapshot::{
    DeviceAt, DeviceSummary, Fault, Host, Library, Loader, Runtime, Snapshot, Trial, TrialKind,
    VendorsFolder,
};

static NO_HOST: LazyLock<Host> = LazyLock::new(Host::default);
static NO_LOADER: LazyLock<Loader> = LazyLock::new(Loader::default);

pub struct Facts<'a> {
    pub snapshot: &'a Snapshot,
    /// Empty where none was recorded, which leaves the rules that need it with nothing to say.
    pub host: &'a Host,
    pub loader: &'a Loader,
    pub selectors: &'a [Selector],
    pub usable_devices: usize,
    pub lists_gpu: bool,
    /// The devices that OpenCL lists.
    pub listed: Vec<DeviceSummary>,
    pub losses: Vec<Loss<'a>>,
    /// For each driver, its faults but those that the self-test reports.
    pub faults: Vec<Vec<&'a Fault>>,
    /// What strikes a program that has all drivers loaded, at start-up or at exit.
    pub joint_fault: Option<&'a Fault>,
    /// The installed libraries, the proven ones first, and without those that a trial could not load.
    libraries: Vec<&'a Library>,
    /// The families of drivers of which there is any sign.
    present: Vec<Runtime>,
    /// How many devices each registered library has.
    device_counts: HashMap<&'a str, usize>,
    has_trial_with_gpu: bool,
    health: Vec<Health>,
    improvements: Vec<Improvement<'a>>,
}

impl<'a> Facts<'a> {
    pub fn new(snapshot: &'a Snapshot, selectors: &'a [Selector]) -> Self {
        let host = snapshot.host.as_ref().unwrap_or(&NO_HOST);
        let listed: Vec<_> = snapshot.devices().map(DeviceSummary::from).collect();
        let health: Vec<_> = snapshot
            .devices()
            .map(|at| Health::of(snapshot, at))
            .collect();
        let drivers = snapshot.drivers.iter();
        let faults: Vec<_> = drivers
            .map(|driver| health::faults_of(snapshot, driver))
            .collect();
        let joint_fault = health::joint_fault(snapshot);
        let improvements = improvements::find(snapshot, &listed, &faults, joint_fault);
        let libraries = drivers::usable_libraries(snapshot, host);
        Self {
            snapshot,
            host,
            loader: snapshot.loader.as_ref().unwrap_or(&NO_LOADER),
            selectors,
            usable_devices: health.iter().filter(|own| **own == Health::Usable).count()
                + reach::count_own_devices(host),
            lists_gpu: listed.iter().any(|device| device.gpu),
            losses: losses::find(snapshot, host, &listed),
            present: drivers::present_runtimes(snapshot, host, &libraries),
            device_counts: drivers::count_devices(snapshot),
            has_trial_with_gpu: improvements.iter().any(Improvement::brings_out_gpu),
            libraries,
            improvements,
            listed,
            faults,
            joint_fault,
            health,
        }
    }

    pub fn count_devices(&self, health: Health) -> usize {
        self.health.iter().filter(|own| **own == health).count()
    }

    pub fn folder_in_force(&self) -> Option<&'a VendorsFolder> {
        self.host
            .vendors_folder(self.loader.vendors_folder.as_ref()?)
    }

    /// Whether to report how kernels fare on this device.
    pub fn is_selected(&self, at: DeviceAt) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|selector| selector.selects(at))
    }

    /// Whether the way from these GPUs to their driver is worth following. It is not if no driver
    /// serves them, or if theirs has been removed, which takes its other parts along.
    pub fn is_awaited(&self, loss: &Loss) -> bool {
        let drivers = self.drivers_for(loss);
        let is_removed =
            !drivers.is_empty() && drivers.iter().all(|(_, driver)| self.is_absent(driver));
        let is_in_vain = is_removed || loss.gpus.why_no_driver_serves().is_some();
        loss.is_passed_through() || !is_in_vain
    }

    /// An error if nothing works, and otherwise `milder`.
    pub fn error_unless_usable(&self, milder: Severity) -> Severity {
        if self.usable_devices == 0 {
            Severity::Error
        } else {
            milder
        }
    }

    /// An error if there is no GPU to use, and otherwise `milder`.
    pub fn error_unless_gpu(&self, milder: Severity) -> Severity {
        if self.lists_gpu {
            milder
        } else {
            Severity::Error
        }
    }

    /// Whether trials could have told more, and none was made.
    pub fn lacks_trials(&self) -> bool {
        self.loader.error.is_none() && self.snapshot.trials.is_empty()
    }

    pub fn trials(&self, kind: TrialKind) -> impl Iterator<Item = &'a Trial> + use<'a> {
        let trials = self.snapshot.trials.iter();
        trials.filter(move |trial| trial.change == kind)
    }

    /// Whether any trial has listed a GPU that the first probe did not.
    pub fn has_trial_with_gpu(&self) -> bool {
        self.has_trial_with_gpu
    }

    /// The trials of this kind in which something went better.
    pub fn improvements(&self, kind: TrialKind) -> impl Iterator<Item = &Improvement<'a>> {
        let improvements = self.improvements.iter();
        improvements.filter(move |improvement| improvement.trial.change == kind)
    }
}
