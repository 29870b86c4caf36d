//! What a snapshot shows, worked out once for all the rules. Nothing here blames or advises.

pub mod build_log;
mod health;
mod improvements;
mod losses;
mod symptom;

use std::sync::LazyLock;

pub use self::health::{Health, kernel_failure, kernel_log, tells_of_crash};
pub use self::improvements::Improvement;
pub use self::losses::Loss;
pub use self::symptom::Symptom;
use super::finding::Severity;
use crate::snapshot::select::Selector;
use crate::snapshot::{
    DeviceAt, DeviceSummary, Driver, DriverStatus, Fault, Host, Library, LinkerTrace, Loader,
    Release, Runtime, Snapshot, Trial, TrialKind, VendorsFolder, file_name,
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
        Self {
            snapshot,
            host,
            loader: snapshot.loader.as_ref().unwrap_or(&NO_LOADER),
            selectors,
            usable_devices: health.iter().filter(|own| **own == Health::Usable).count(),
            lists_gpu: listed.iter().any(|device| device.gpu),
            losses: losses::find(snapshot, host, &listed),
            improvements: improvements::find(snapshot, &listed, &faults, joint_fault),
            listed,
            faults,
            joint_fault,
            health,
        }
    }

    pub fn count_devices(&self, health: Health) -> usize {
        self.health.iter().filter(|own| **own == health).count()
    }

    /// Each driver with its position in the snapshot.
    pub fn drivers(&self) -> impl Iterator<Item = (usize, &'a Driver)> + use<'a> {
        self.snapshot.drivers.iter().enumerate()
    }

    pub fn has_devices(&self, driver: &Driver) -> bool {
        self.snapshot.devices_from(&driver.library).next().is_some()
    }

    pub fn is_registered(&self, runtime: Runtime) -> bool {
        self.drivers()
            .any(|(_, driver)| driver.runtime() == Some(runtime))
    }

    /// The library of this family, registered or not.
    pub fn installed(&self, runtime: Runtime) -> Option<&'a Library> {
        self.host.libraries_of(runtime).next()
    }

    /// Whether there is any sign of this driver: a library, or a registration in use or not.
    pub fn is_present(&self, runtime: Runtime) -> bool {
        self.installed(runtime).is_some()
            || self.is_registered(runtime)
            || self
                .host
                .vendors_files()
                .any(|file| file.runtime() == Some(runtime))
    }

    /// The driver of this family, if the loader could load one.
    pub fn loaded(&self, runtime: Runtime) -> Option<&'a Driver> {
        self.snapshot.drivers.iter().find(|driver| {
            driver.runtime() == Some(runtime)
                && matches!(driver.status, DriverStatus::Ok | DriverStatus::NoPlatform)
        })
    }

    /// The known releases of this family's loaded drivers or, if none is loaded, of its libraries.
    pub fn releases(&self, runtime: Runtime) -> Vec<&'a Release> {
        let is_loaded = |library: &&Library| {
            let mut drivers = self.snapshot.drivers.iter();
            drivers.any(|driver| driver.path.as_ref() == Some(&library.target))
        };
        let mut libraries: Vec<_> = self.host.libraries_of(runtime).collect();
        if libraries.iter().any(is_loaded) {
            libraries.retain(is_loaded);
        }
        libraries
            .iter()
            .filter_map(|library| library.release.as_ref())
            .collect()
    }

    pub fn folder_in_force(&self) -> Option<&'a VendorsFolder> {
        self.host
            .vendors_folder(self.loader.vendors_folder.as_ref()?)
    }

    /// Whether to report how kernels fare on this device.
    pub fn is_selected(&self, at: DeviceAt) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|selector| selector.selects(at))
    }

    /// The missing GPUs that would be listed if this driver worked.
    pub fn losses_of(&self, driver: &Driver) -> Vec<&Loss<'a>> {
        match driver.runtime() {
            Some(runtime) => self.losses_of_runtime(runtime),
            None => self.losses_by_name(&driver.library, &driver.registration),
        }
    }

    pub fn losses_of_runtime(&self, runtime: Runtime) -> Vec<&Loss<'a>> {
        let depends_on_it = |loss: &&Loss| {
            let own_runtime = loss.gpus.own_runtime();
            // Mesa is the one to count on only where the maker's own driver is absent.
            let counts_on_mesa = loss.gpus.mesa_driver().is_some()
                && !own_runtime.is_some_and(|own| self.is_present(own));
            own_runtime == Some(runtime) || (runtime == Runtime::Rusticl && counts_on_mesa)
        };
        self.losses.iter().filter(depends_on_it).collect()
    }

    /// For a driver of no known family, the missing GPUs of the maker that its files are named after.
    fn losses_by_name(&self, library: &str, registration: &str) -> Vec<&Loss<'a>> {
        let names = format!("{} {}", file_name(library), file_name(registration)).to_lowercase();
        let is_named = |loss: &&Loss| names.contains(&loss.gpus.vendor.name().to_lowercase());
        self.losses.iter().filter(is_named).collect()
    }

    /// The registered drivers that ought to list these GPUs.
    pub fn drivers_for(&self, loss: &Loss) -> Vec<(usize, &'a Driver)> {
        let serves = |driver: &Driver| {
            let losses = self.losses_of(driver);
            losses.iter().any(|own| own.symptom == loss.symptom)
        };
        self.drivers()
            .filter(|(_, driver)| serves(driver))
            .collect()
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

    /// What the dynamic linker did for this driver while it was alone.
    pub fn trace_of(&self, driver: &Driver) -> Option<&'a LinkerTrace> {
        health::alone_trial(self.snapshot, &driver.library)?
            .trace
            .as_ref()
    }

    /// Whether any trial has listed a GPU that the first probe did not.
    pub fn has_trial_with_gpu(&self) -> bool {
        self.improvements.iter().any(Improvement::brings_out_gpu)
    }

    /// The trials of this kind in which something went better.
    pub fn improvements(&self, kind: TrialKind) -> impl Iterator<Item = &Improvement<'a>> {
        let improvements = self.improvements.iter();
        improvements.filter(move |improvement| improvement.trial.change == kind)
    }
}
