//! What the rows on layers and on the dynamic linker's search path add to their findings.

use std::collections::HashSet;
use std::path::Path;

use super::draft::FindingDraft;
use crate::doctor::advice::{environment, registration};
use crate::doctor::facts::{Facts, Improvement};
use crate::doctor::finding::FixStep;
use crate::doctor::wording;
use crate::snapshot::{LinkerError, Trial, TrialKind, file_name, linker, loader_rules};

/// Taking a folder off the search path can help by bringing in another loader, which has its own rule.
pub fn only_swaps_the_loader(facts: &Facts, improvement: &Improvement) -> bool {
    let symptoms = HashSet::<_>::from_iter(improvement.symptoms());
    let mends_the_same =
        |other: &Improvement| symptoms.is_subset(&HashSet::from_iter(other.symptoms()));
    improvement.trial.change == TrialKind::WithoutFolder
        && facts
            .improvements(TrialKind::OtherLoader)
            .any(mends_the_same)
}

pub fn of_layer(mut draft: FindingDraft, facts: &Facts, trial: &Trial) -> FindingDraft {
    let mut layers = Vec::from_iter(&facts.host.layers);
    layers.retain(|layer| {
        trial
            .suspect
            .as_ref()
            .is_none_or(|suspect| *suspect == layer.library)
    });
    draft = draft.culprit(wording::list(layers.iter().map(|layer| &layer.library)));
    for layer in layers.into_iter().take(wording::LONGEST_LIST) {
        if let Some(file) = &layer.file {
            let step = FixStep::new("To switch it off for every program, rename its file.");
            draft = draft
                .evidence(format!("{file} names {}.", layer.library))
                .fix(registration::rename_aside(step, file, facts.host));
        }
    }
    draft
}

pub fn of_shadowing_library(draft: FindingDraft, facts: &Facts, trial: &Trial) -> FindingDraft {
    let (host, file) = (facts.host, trial.suspect.as_deref().unwrap_or_default());
    if is_programs_own(facts, file) {
        // Its folder has to stay on the search path, since the program needs its other libraries.
        let rename = FixStep::new("Rename the program's copy, so that it uses the system's.");
        return draft
            .evidence("The program brings this copy, and the drivers then have to use it too.")
            .fix(registration::rename_aside(rename, file, host));
    }
    let mut folder_trials = facts
        .improvements(TrialKind::WithoutFolder)
        .map(|other| other.trial);
    let Some(other) = folder_trials.find(|other| is_in_suspect_folder(facts, file, other)) else {
        return draft.fix(FixStep::new(
            "For a lasting fix, remove that copy, or take its folder out of LD_LIBRARY_PATH or \
             /etc/ld.so.conf.d.",
        ));
    };
    let advice = "Unless programs need that folder, take it out of LD_LIBRARY_PATH.";
    draft
        .all_evidence(wording::setting_on(host, linker::SEARCH_PATH))
        .fix(environment::change(advice, &other.environment, host))
}

pub fn of_search_folder(draft: FindingDraft, facts: &Facts, trial: &Trial) -> FindingDraft {
    let mut files = suspect_files(facts);
    files.retain(|file| is_in_suspect_folder(facts, file, trial));
    match wording::list_if_any(files) {
        Some(files) => draft.culprit(files),
        None => draft,
    }
}

pub fn of_misplaced_library(draft: FindingDraft, facts: &Facts, trial: &Trial) -> FindingDraft {
    let file = trial.suspect.as_deref().unwrap_or_default();
    draft.fixes(environment::add_to_linker_cache(file, facts.host))
}

/// A process loads only one library of each name, so the name is enough to tell.
fn is_programs_own(facts: &Facts, file: &str) -> bool {
    let Some(program) = &facts.host.program else {
        return false;
    };
    let mut libraries = program.own_libraries.iter();
    libraries.any(|library| file_name(&library.path) == file_name(file))
}

/// A trial without a suspect leaves out the whole search path.
fn is_in_suspect_folder(facts: &Facts, file: &str, trial: &Trial) -> bool {
    let holds_file = |folder: &str| Path::new(file).starts_with(folder);
    match &trial.suspect {
        Some(folder) => holds_file(folder),
        None => loader_rules::list_in(&facts.host.variables, linker::SEARCH_PATH).any(holds_file),
    }
}

/// The libraries that the dynamic linker complained of, or that it took in place of the system's.
fn suspect_files(facts: &Facts) -> Vec<String> {
    let mut files = Vec::new();
    for (_, driver) in facts.drivers() {
        files.extend(
            driver
                .linker_error()
                .as_ref()
                .and_then(LinkerError::file)
                .map(String::from),
        );
        let shadows = facts
            .trace_of(driver)
            .into_iter()
            .flat_map(|trace| &trace.shadows);
        files.extend(shadows.map(|shadow| shadow.path.clone()));
    }
    files.sort();
    files.dedup();
    files.truncate(wording::LONGEST_LIST);
    files
}
