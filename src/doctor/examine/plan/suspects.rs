//! Trials without the things that all drivers share: layers, preloaded libraries, libraries on the
//! search path, and folders to write to.
//!
//! A driver that works once such a thing is gone is innocent, whichever driver it is. So is one that
//! works once a library that it misses is put within reach.

use crate::doctor::facts::Facts;
use crate::snapshot::{
    Host, LinkerError, LinkerTrace, ShadowingLibrary, Trial, TrialKind, file_name, linker,
    loader_rules,
};

/// The most suspects of one kind that get a trial of their own.
const MOST_SUSPECTS: usize = 6;

pub fn trials(facts: &Facts) -> Vec<Trial> {
    let host = facts.host;
    let mut trials = without_layers(host);
    trials.extend(without_preloads(host));
    if !facts.one_driver_hangs_early() {
        trials.extend(with_system_libraries(facts));
        trials.extend(without_search_folders(facts));
    }
    if !facts.anything_hangs_early() {
        trials.extend(with_more_folders(facts));
    }
    if !host.unwritable_folders.is_empty() {
        trials.push(Trial::new(TrialKind::WritableFolders));
    }
    for trial in &mut trials {
        trial.in_full = facts.anything_fails_late();
    }
    trials
}

fn without_layers(host: &Host) -> Vec<Trial> {
    let mut trials = Vec::new();
    for suspect in host.layers.iter().take(MOST_SUSPECTS) {
        let others = host.layers.iter().filter(|layer| *layer != suspect);
        let mut trial = Trial::new(TrialKind::WithoutLayer).suspecting(&suspect.library);
        let kept: Vec<&str> = if suspect.file.is_some() {
            // One file of the folder cannot be switched off, so the others move into the variable.
            trial = trial.changing(loader_rules::without_layers());
            others.map(|layer| layer.library.as_str()).collect()
        } else {
            let in_variable = others.filter(|layer| layer.file.is_none());
            in_variable.map(|layer| layer.library.as_str()).collect()
        };
        trials.push(trial.setting_list(loader_rules::LAYERS, &kept));
    }
    if host.layers.len() > 1 {
        trials.push(Trial::new(TrialKind::WithoutLayer).changing(loader_rules::without_layers()));
    }
    trials
}

fn without_preloads(host: &Host) -> Vec<Trial> {
    let preloads = host.preloads();
    without_each(
        TrialKind::WithoutPreload,
        linker::PRELOAD,
        &preloads,
        &preloads,
    )
}

fn without_search_folders(facts: &Facts) -> Vec<Trial> {
    let folders = facts.host.search_folders();
    let traces = traces(facts);
    let was_used = |folder: &&str| {
        let mut used = traces.iter().flat_map(|trace| &trace.search_folders);
        used.any(|used| used == folder)
    };
    let mut suspects = folders.clone();
    // Without a trace, any of the folders may have supplied a library.
    if !traces.is_empty() {
        suspects.retain(was_used);
    }
    without_each(
        TrialKind::WithoutFolder,
        linker::SEARCH_PATH,
        &folders,
        &suspects,
    )
}

/// A trial without each suspect in a variable's list, and a trial without all of them.
fn without_each(
    kind: TrialKind,
    variable: &str,
    entries: &[&str],
    suspects: &[&str],
) -> Vec<Trial> {
    let without = |dropped: &[&str]| {
        let mut kept = entries.to_vec();
        kept.retain(|entry| !dropped.contains(entry));
        Trial::new(kind).setting_list(variable, &kept)
    };
    let mut trials = Vec::new();
    for suspect in suspects.iter().take(MOST_SUSPECTS) {
        trials.push(without(&[suspect]).suspecting(suspect));
    }
    if suspects.len() > 1 {
        trials.push(without(suspects));
    }
    trials
}

fn with_system_libraries(facts: &Facts) -> Vec<Trial> {
    let mut shadows: Vec<&ShadowingLibrary> = Vec::new();
    for shadow in traces(facts).iter().flat_map(|trace| &trace.shadows) {
        if !shadows.contains(&shadow) {
            shadows.push(shadow);
        }
    }
    let errors = linker_errors(facts);
    shadows.sort_by_key(|shadow| {
        errors
            .iter()
            .all(|error| error.file() != Some(&shadow.path))
    });

    let mut trials = Vec::new();
    for shadow in shadows.into_iter().take(MOST_SUSPECTS) {
        let mut preloads = facts.host.preloads();
        preloads.retain(|library| file_name(library) != file_name(&shadow.path));
        preloads.insert(0, &shadow.system_copy);
        let trial = Trial::new(TrialKind::SystemLibrary).suspecting(&shadow.path);
        trials.push(trial.setting_list(linker::PRELOAD, &preloads));
    }
    trials
}

/// For a library that a driver misses, and that is installed where the dynamic linker does not look.
fn with_more_folders(facts: &Facts) -> Vec<Trial> {
    let errors = linker_errors(facts);
    let mut missed = Vec::from_iter(errors.iter().filter_map(LinkerError::lacking_file));
    missed.retain(|name| facts.drivers().all(|(_, driver)| driver.library != *name));

    let mut trials = Vec::new();
    let copies = facts.host.namesakes.iter();
    for copy in copies.filter(|copy| copy.other_word_size.is_none()) {
        if let Some((folder, name)) = copy.path.rsplit_once('/')
            && missed.contains(&name)
            && trials.len() < MOST_SUSPECTS
        {
            // The nearest copy comes first, and is the only one that is tried.
            missed.retain(|other| *other != name);
            let mut search_path = facts.host.search_folders();
            search_path.push(folder);
            let trial = Trial::new(TrialKind::WithFolder).suspecting(&copy.path);
            trials.push(trial.setting_list(linker::SEARCH_PATH, &search_path));
        }
    }
    trials
}

fn traces<'a>(facts: &Facts<'a>) -> Vec<&'a LinkerTrace> {
    let trials = facts.snapshot.trials.iter();
    trials.filter_map(|trial| trial.trace.as_ref()).collect()
}

fn linker_errors(facts: &Facts) -> Vec<LinkerError> {
    let mut errors = Vec::new();
    for driver in &facts.snapshot.drivers {
        errors.extend(driver.linker_error());
    }
    for failure in traces(facts).iter().flat_map(|trace| &trace.failed_opens) {
        errors.push(failure.error.clone());
    }
    errors
}
