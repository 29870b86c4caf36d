//! Runs the first probe and the trials, as this process would or as another program would.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, io};

use super::system_calls;
use super::trace::{self, TracedProcess};
use crate::command::scratch::ScratchFolder;
use crate::probe::host::system_files::SystemFiles;
use crate::probe::os::CAN_LOAD_ONE_DRIVER;
use crate::probe::registrations::own_variables;
use crate::probe::{Extent, Options, ProbeError, Progress, run};
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::{
    DeviceAt, DeviceSummary, Driver, DriverStatus, Snapshot, Stage, Trial, TrialKind, file_name,
    linker, loader_rules,
};

/// What all the probes of one examination have in common.
pub struct Conditions {
    pub timeout: Duration,
    pub extent: Extent,
    /// The system's files, with the variables that the probes run under.
    pub files: SystemFiles,
    /// A program's loader, to use in place of the one that would be found.
    pub loader: Option<String>,
    /// A program's own libraries, to load before the drivers as the program does.
    pub libraries: Vec<String>,
}

/// A trial that was made, and what else its probe showed.
pub struct TrialOutcome {
    pub trial: Trial,
    pub snapshot: Snapshot,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub processes: Vec<TracedProcess>,
}

#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error("it needs a temporary folder, and there is none to write to")]
    NoFolder(#[from] io::Error),
    #[error("strace is not installed, or may not trace here")]
    NotTraced,
    #[error(transparent)]
    Probe(#[from] ProbeError),
}

impl Conditions {
    pub fn of_this_process(timeout: Duration, extent: Extent) -> Self {
        Self {
            timeout,
            extent,
            files: SystemFiles::new(own_variables()),
            loader: None,
            libraries: Vec::new(),
        }
    }

    /// Probes all drivers, and lets them unload as they would in an application.
    pub fn first_probe(&self, watch: impl FnMut(Progress)) -> Result<Snapshot, ProbeError> {
        let mut options = self.options(&Trial::new(TrialKind::NormalExit));
        options.extent = self.full_extent();
        run(&options, watch)
    }

    fn full_extent(&self) -> Extent {
        Extent {
            exit: true,
            ..self.extent
        }
    }

    pub fn make(&self, mut trial: Trial, drivers: &[Driver]) -> Result<TrialOutcome, TrialError> {
        let mut options = self.options(&trial);
        let mut own_folder = None;
        if needs_folder(trial.change) {
            let folder = own_folder.insert(ScratchFolder::create()?);
            let changes = prepare_folder(&trial, drivers, folder.path())?;
            options.environment.extend(changes);
        }
        // A trial is worth making even where there is no place to write its trace.
        let is_traced = matches!(trial.change, TrialKind::Alone | TrialKind::WithoutProgram);
        let trace_folder = is_traced.then(ScratchFolder::create).and_then(Result::ok);
        if let Some(folder) = &trace_folder {
            options.environment.extend(trace::request(folder.path()));
        }

        let snapshot = if trial.change == TrialKind::SystemCalls {
            let (snapshot, calls) = system_calls::probe(options).ok_or(TrialError::NotTraced)?;
            trial.refused_calls = calls;
            snapshot
        } else {
            run(&options, |_| {})?
        };
        record(&snapshot, &mut trial);
        let mut processes = Vec::new();
        if let Some(folder) = trace_folder {
            processes = trace::read_folder(folder.path());
        }
        if trial.change == TrialKind::Alone && !processes.is_empty() {
            trial.trace = Some(trace::summarize(&processes, &self.files.variables));
        }
        Ok(TrialOutcome {
            trial,
            snapshot,
            processes,
        })
    }

    fn options(&self, trial: &Trial) -> Options {
        let extent = if trial.in_full {
            self.full_extent()
        } else {
            Extent {
                exit: trial.change == TrialKind::Alone,
                ..Extent::default()
            }
        };
        let mut options = Options::new(self.timeout, extent);
        if CAN_LOAD_ONE_DRIVER && let Some(library) = trial.sole_library() {
            options.alone = Some(Driver::registered("", library.to_owned()));
        }
        // Some drivers admit one process at a time, and the next probe must find them free.
        options.until_workers_end = true;
        options.environment = self.environment(trial).into_iter().collect();
        options
    }

    /// How the environment of a trial's workers differs from that of this process.
    fn environment(&self, trial: &Trial) -> EnvironmentChanges {
        let mut changes = self.differences_from_this_process();
        changes.extend(trial.environment.clone());
        if self.extent.self_test && !self.has_linker() {
            // A kernel that PoCL cached while it had a linker would hide that it can link no other.
            changes.insert("POCL_KERNEL_CACHE".to_owned(), Some("0".to_owned()));
        }

        if let Some(loader) = &self.loader
            && trial.change != TrialKind::OtherLoader
            && !does_without(trial, loader)
        {
            changes.insert(loader_rules::LOADER_PATH.to_owned(), Some(loader.clone()));
        }
        let mut preloads: Vec<&str> = self.libraries.iter().map(String::as_str).collect();
        preloads.retain(|library| !does_without(trial, library));
        if !preloads.is_empty() {
            let asked_for = match trial.environment.get(linker::PRELOAD) {
                Some(changed) => changed.as_deref(),
                None => self.files.variable(linker::PRELOAD),
            };
            preloads.splice(0..0, asked_for);
            changes.insert(linker::PRELOAD.to_owned(), Some(preloads.join(":")));
        }
        changes
    }

    fn differences_from_this_process(&self) -> EnvironmentChanges {
        let own = own_variables();
        let mut changes = EnvironmentChanges::new();
        for name in own.keys().chain(self.files.variables.keys()) {
            let wanted = self.files.variables.get(name);
            if wanted != own.get(name) {
                changes.insert(name.clone(), wanted.cloned());
            }
        }
        changes
    }

    fn has_linker(&self) -> bool {
        let search_path = self.files.variable("PATH").unwrap_or_default();
        env::split_paths(search_path).any(|folder| folder.join("ld").exists())
    }
}

/// Whether a trial's suspect is this file, or the folder that holds it.
fn does_without(trial: &Trial, file: &str) -> bool {
    let Some(suspect) = trial.suspect.as_deref() else {
        return false;
    };
    let folder = fs::canonicalize(suspect).ok();
    let parent = Path::new(file)
        .parent()
        .and_then(|path| path.canonicalize().ok());
    file_name(suspect) == file_name(file) || (folder.is_some() && folder == parent)
}

fn needs_folder(kind: TrialKind) -> bool {
    matches!(
        kind,
        TrialKind::PoclCache | TrialKind::WritableFolders | TrialKind::LeftOut
    )
}

/// Fills the temporary folder for a trial that needs one, and gives the variables that point at it.
fn prepare_folder(
    trial: &Trial,
    drivers: &[Driver],
    folder: &Path,
) -> io::Result<EnvironmentChanges> {
    let path = folder.display().to_string();
    let variables: &[&str] = match trial.change {
        TrialKind::PoclCache => &["POCL_CACHE_DIR"],
        TrialKind::WritableFolders => &["POCL_CACHE_DIR", "XDG_CACHE_HOME", "TMPDIR"],
        TrialKind::LeftOut => {
            for (index, driver) in drivers.iter().enumerate() {
                if !driver.library.is_empty() && trial.library.as_ref() != Some(&driver.library) {
                    fs::write(folder.join(format!("{index}.icd")), &driver.library)?;
                }
            }
            return Ok(loader_rules::load_folder_alone(&path));
        }
        _ => &[],
    };
    let point_at_folder = |name: &&str| (name.to_string(), Some(path.clone()));
    Ok(variables.iter().map(point_at_folder).collect())
}

/// The first probe as a trial, if it got as far as an exit with all drivers loaded.
pub fn as_trial(snapshot: &Snapshot) -> Option<Trial> {
    let fault = snapshot.joint_fault.as_ref();
    let ended_early = fault.is_some_and(|fault| fault.call.stage != Stage::Exit);
    if snapshot.loader.as_ref()?.error.is_some() || ended_early {
        return None;
    }
    Some(Trial {
        devices: snapshot.devices().map(DeviceSummary::from).collect(),
        fault: fault.cloned(),
        ..Trial::new(TrialKind::NormalExit)
    })
}

/// Writes into a trial what its probe found.
fn record(seen: &Snapshot, trial: &mut Trial) {
    let devices: Vec<DeviceAt> = match trial.sole_library() {
        Some(library) => seen.devices_from(library).collect(),
        None => seen.devices().collect(),
    };
    for at in devices {
        trial.devices.push(at.into());
        let self_test = at.device.self_test.as_ref();
        if self_test.is_some_and(|test| test.failure.is_none()) {
            trial.passed.push(at.into());
        }
    }
    for driver in &seen.drivers {
        if matches!(driver.status, DriverStatus::Ok | DriverStatus::NoPlatform) {
            trial.working_drivers.push(driver.library.clone());
        }
    }
    if trial.change == TrialKind::UnusedLibrary {
        trial.linker_error = seen.drivers.first().and_then(Driver::linker_error);
    }
    let own_faults = seen.drivers.iter().flat_map(|driver| &driver.faults);
    trial.fault = seen.joint_fault.iter().chain(own_faults).next().cloned();
}

impl TrialOutcome {
    /// Adds the trial to the first probe's snapshot, with what a driver printed while it was alone.
    pub fn add_to(self, snapshot: &mut Snapshot) {
        if self.trial.change == TrialKind::Alone
            && let Some(alone) = self.snapshot.drivers.first()
        {
            for driver in &mut snapshot.drivers {
                if driver.library == alone.library && driver.output.is_empty() {
                    driver.output = without_repeats(&alone.output);
                }
            }
        }
        snapshot.trials.push(self.trial);
    }
}

/// A driver prints the same lines each time that it is asked for its platforms.
fn without_repeats(output: &str) -> String {
    let mut seen = HashSet::new();
    let lines: Vec<_> = output.lines().filter(|line| seen.insert(*line)).collect();
    lines.join("\n")
}
