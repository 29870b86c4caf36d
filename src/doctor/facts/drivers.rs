//! Which drivers are installed, registered and loaded, and which missing GPUs each ought to list.

use std::collections::HashMap;

use super::{Facts, Loss, health};
use crate::snapshot::{
    Driver, DriverStatus, Host, Library, LinkerError, LinkerTrace, Namesake, Release, Runtime,
    Snapshot, TrialKind, file_name,
};

pub fn usable_libraries<'a>(snapshot: &Snapshot, host: &'a Host) -> Vec<&'a Library> {
    let mut trials = HashMap::new();
    for trial in &snapshot.trials {
        if trial.change == TrialKind::UnusedLibrary {
            trials.insert(trial.sole_library(), trial);
        }
    }
    let trial_of = |library: &Library| trials.get(&Some(library.path.as_str())).copied();
    let has_devices = |library| trial_of(library).is_some_and(|trial| !trial.devices.is_empty());
    let loads = |library| trial_of(library).is_none_or(|trial| !trial.working_drivers.is_empty());

    let mut libraries = Vec::from_iter(&host.libraries);
    libraries.retain(|library| has_devices(*library) || loads(*library));
    libraries.sort_by_cached_key(|library| !has_devices(*library));
    libraries
}

pub fn present_runtimes(snapshot: &Snapshot, host: &Host, libraries: &[&Library]) -> Vec<Runtime> {
    let mut signs = Vec::from_iter(snapshot.drivers.iter().map(Driver::runtime));
    signs.extend(
        libraries
            .iter()
            .map(|library| Runtime::of_library(&library.path)),
    );
    signs.extend(host.vendors_files().map(|file| file.runtime()));
    let mut present = Vec::from(Runtime::ALL);
    present.retain(|runtime| signs.contains(&Some(*runtime)));
    present
}

pub fn count_devices(snapshot: &Snapshot) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for platform in &snapshot.platforms {
        if let Some(driver) = snapshot.driver_of(platform) {
            *counts.entry(driver.library.as_str()).or_default() += platform.devices.len();
        }
    }
    counts
}

impl<'a> Facts<'a> {
    /// Each driver with its position in the snapshot.
    pub fn drivers(&self) -> impl Iterator<Item = (usize, &'a Driver)> + use<'a> {
        self.snapshot.drivers.iter().enumerate()
    }

    pub fn count_devices_of(&self, library: &str) -> usize {
        self.device_counts.get(library).copied().unwrap_or(0)
    }

    pub fn has_devices(&self, driver: &Driver) -> bool {
        self.count_devices_of(&driver.library) > 0
    }

    pub fn is_registered(&self, runtime: Runtime) -> bool {
        self.drivers()
            .any(|(_, driver)| driver.runtime() == Some(runtime))
    }

    /// The library of this family, registered or not.
    pub fn installed(&self, runtime: Runtime) -> Option<&'a Library> {
        let mut libraries = self.libraries.iter().copied();
        libraries.find(|library| Runtime::of_library(&library.path) == Some(runtime))
    }

    /// Whether there is any sign of this driver: a library, or a registration in use or not.
    pub fn is_present(&self, runtime: Runtime) -> bool {
        self.present.contains(&runtime)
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

    /// The missing GPUs that would be listed if this driver worked.
    pub fn losses_of(&self, driver: &Driver) -> Vec<&Loss<'a>> {
        match driver.runtime() {
            Some(runtime) => self.losses_of_runtime(runtime),
            None => self.losses_by_name(&driver.library, &driver.registration),
        }
    }

    /// The maker's own driver for these GPUs, if it is of this family and has loaded.
    pub fn loaded_for(&self, loss: &Loss, runtime: Runtime) -> Option<&'a Driver> {
        self.loaded(runtime)
            .filter(|_| loss.gpus.own_runtime() == Some(runtime))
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

    /// What the dynamic linker did for this driver while it was alone.
    pub fn trace_of(&self, driver: &Driver) -> Option<&'a LinkerTrace> {
        health::alone_trial(self.snapshot, &driver.library)?
            .trace
            .as_ref()
    }

    pub fn namesakes(&self) -> &'a [Namesake] {
        let all = &self.host.namesakes;
        &all[..all.len().min(Namesake::MOST)]
    }

    /// Whether the library that its registration names is not there.
    pub fn is_absent(&self, driver: &Driver) -> bool {
        let error = driver.linker_error().unwrap_or_default();
        error.missing_file() == Some(&driver.library)
    }

    /// Whether its library is there for programs of another word size, and only for those.
    pub fn is_for_other_programs(&self, driver: &Driver) -> bool {
        match driver.linker_error() {
            Some(LinkerError::WrongWordSize { file }) => {
                file_name(&file) == file_name(&driver.library)
            }
            // The dynamic linker's cache hides such a library, so that it is said not to be there.
            Some(LinkerError::NotFound { file }) if file == driver.library => {
                let mut namesakes = self.namesakes().iter();
                namesakes
                    .any(|other| other.other_word_size.is_some() && file_name(&other.path) == file)
            }
            _ => false,
        }
    }

    /// The system calls that failed for this driver, if it was traced.
    pub fn refused_calls(&self, driver: &Driver) -> Option<&'a [String]> {
        let mut trials = self.trials(TrialKind::SystemCalls);
        let trial = trials.find(|trial| trial.sole_library() == Some(&driver.library))?;
        Some(&trial.refused_calls)
    }
}
