//! Trials of the loader: another one, another folder, or a variable in the form that it reads.

use std::path::{self, Path};

use crate::doctor::facts::Facts;
use crate::probe::registrations::read_start;
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::{Driver, Host, LoaderFamily, Trial, TrialKind, linker, loader_rules};

pub fn trials(facts: &Facts) -> Vec<Trial> {
    let mut trials = Vec::new();
    let hangs = facts.anything_hangs_early();
    if !hangs {
        for changes in ignored_variables(facts) {
            trials.push(Trial::new(TrialKind::LoaderVariable).changing(changes));
        }
        trials.extend(system_folders(facts));
    }
    let may_help = facts.anything_is_wrong() || gpu_may_be_hidden(facts);
    if may_help && !facts.one_driver_hangs_early() {
        for mut trial in other_loaders(facts.host, facts.loader.path.as_deref()) {
            trial.in_full = facts.anything_fails_late();
            trials.push(trial);
        }
    }
    trials
}

/// Whether another loader could bring out a GPU.
fn gpu_may_be_hidden(facts: &Facts) -> bool {
    let wholly_lost = facts
        .losses
        .iter()
        .filter(|loss| !loss.gpus.others_are_listed);
    let mut runtimes = wholly_lost.filter_map(|loss| loss.gpus.own_runtime());
    !facts.lists_gpu || runtimes.any(|runtime| facts.installed(runtime).is_some())
}

/// Ways past a file that has the loader's name and does not work.
pub fn in_place_of_a_broken_one(facts: &Facts) -> Vec<Trial> {
    let Some(file) = facts.host.broken_loader(facts.loader) else {
        return Vec::new();
    };
    let mut trials = Vec::from_iter(off_the_search_path(facts.host, file));
    trials.extend(other_loaders(facts.host, Some(file)));
    trials
}

/// What the variables seem to ask for and this loader does not do, each in the form that it reads.
fn ignored_variables(facts: &Facts) -> Vec<EnvironmentChanges> {
    let host = facts.host;
    let drivers = &facts.snapshot.drivers;
    match facts.loader.family {
        Some(LoaderFamily::OclIcd) => {
            loader_rules::list_in(&host.variables, loader_rules::FILENAMES)
                .filter(|library| drivers.iter().all(|driver| driver.library != *library))
                .map(loader_rules::load_with_ocl_icd)
                .collect()
        }
        Some(LoaderFamily::Khronos) if host.is_linux() => {
            let is_folder = |path: &str| host.vendors_folder(path).is_some();
            let setting = loader_rules::setting_only_for_ocl_icd(&host.variables, is_folder);
            Vec::from_iter(setting.and_then(|setting| for_khronos(setting, drivers)))
        }
        _ => Vec::new(),
    }
}

fn for_khronos(
    setting: loader_rules::OclIcdSetting,
    drivers: &[Driver],
) -> Option<EnvironmentChanges> {
    use loader_rules::OclIcdSetting;
    match setting {
        OclIcdSetting::BuiltInFolder => Some(loader_rules::read_built_in_folder()),
        OclIcdSetting::Folder(folder) => Some(loader_rules::read_folder(folder)),
        // Only NVIDIA's loader needs the slash, and without it every driver fails.
        OclIcdSetting::FolderWithoutSlash(folder) => drivers
            .iter()
            .any(Driver::failed)
            .then(|| loader_rules::read_folder(folder)),
        OclIcdSetting::IcdFile(file) => {
            let text = read_start(&Path::new(loader_rules::DEFAULT_FOLDER).join(file)).ok()?;
            Some(loader_rules::load_first(text.trim()))
        }
        OclIcdSetting::Library(library) => Some(loader_rules::load_first(library)),
    }
}

/// The system's folders, where the loader reads another.
fn system_folders(facts: &Facts) -> Vec<Trial> {
    if facts.loader.family == Some(LoaderFamily::Other) {
        return Vec::new();
    }
    let in_force = facts.loader.vendors_folder.as_deref().unwrap_or_default();
    let mut trials = Vec::new();
    for folder in &facts.host.vendors_folders {
        if !folder.is_at(in_force) && !folder.files.is_empty() {
            let changes = loader_rules::read_folder(&folder.path);
            trials.push(Trial::new(TrialKind::SystemFolder).changing(changes));
        }
    }
    trials
}

/// Without the file's folder in `LD_LIBRARY_PATH`, if it is there.
fn off_the_search_path(host: &Host, file: &str) -> Option<Trial> {
    let all = host.search_folders();
    let mut kept = all.clone();
    kept.retain(|folder| path::absolute(folder).ok().as_deref() != Path::new(file).parent());
    let trial = Trial::new(TrialKind::OtherLoader).setting_list(linker::SEARCH_PATH, &kept);
    (kept != all).then_some(trial)
}

fn other_loaders(host: &Host, in_use: Option<&str>) -> Vec<Trial> {
    let mut trials = Vec::new();
    for other in host.libraries_named(loader_rules::LOADER_NAME) {
        if in_use.is_some_and(|own| own == other.path || own == other.target) {
            continue;
        }
        // Unlike a search path, preloading swaps this one library and no other.
        let mut preloads = host.preloads();
        preloads.retain(|library| !loader_rules::is_loader_file(library));
        preloads.insert(0, &other.path);
        let mut trial = Trial::new(TrialKind::OtherLoader).setting_list(linker::PRELOAD, &preloads);
        if host.variable(loader_rules::LOADER_PATH).is_some() {
            trial = trial.unsetting(loader_rules::LOADER_PATH);
        }
        trials.push(trial);
    }
    trials
}
