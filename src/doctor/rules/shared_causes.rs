//! Layers, preloaded libraries and libraries on the search path that break drivers which are sound.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::advice::{environment, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{LinkerError, TrialKind, file_name, linker, loader_rules};

/// The kinds of suspect, the most precise first.
const KINDS: [TrialKind; 4] = [
    TrialKind::WithoutLayer,
    TrialKind::WithoutPreload,
    TrialKind::SystemLibrary,
    TrialKind::WithoutFolder,
];

pub fn proved_by_trials(facts: &Facts) -> Vec<FindingDraft> {
    let mut improvements = Vec::new();
    for kind in KINDS {
        improvements.extend(facts.improvements(kind));
    }
    // The trial that mends the most comes first, which leaves the others with nothing to explain.
    improvements.sort_by_cached_key(|improvement| Reverse(improvement.symptoms().len()));
    improvements.truncate(wording::LONGEST_LIST);
    improvements.retain(|improvement| !only_swaps_the_loader(facts, improvement));

    let draft = |improvement: &Improvement| match improvement.trial.change {
        TrialKind::WithoutLayer => layer(facts, improvement),
        TrialKind::WithoutPreload => preload(facts, improvement),
        TrialKind::SystemLibrary => shadowing_library(facts, improvement),
        _ => search_folder(facts, improvement),
    };
    improvements.into_iter().map(draft).collect()
}

/// Taking a folder off the search path can help by bringing in another loader, which has its own rule.
fn only_swaps_the_loader(facts: &Facts, improvement: &Improvement) -> bool {
    let symptoms = HashSet::<_>::from_iter(improvement.symptoms());
    let mends_the_same =
        |other: &Improvement| symptoms.is_subset(&HashSet::from_iter(other.symptoms()));
    improvement.trial.change == TrialKind::WithoutFolder
        && facts
            .improvements(TrialKind::OtherLoader)
            .any(mends_the_same)
}

/// Starts a finding with the proof first, and then what failed.
fn blame(
    facts: &Facts,
    improvement: &Improvement,
    code: FindingCode,
    culprit: &str,
    summary: String,
    condition: &str,
) -> FindingDraft {
    let joint_fault = facts.joint_fault.filter(|_| improvement.mends_joint_fault);
    proved(
        facts,
        improvement,
        code,
        Severity::Warning,
        culprit,
        summary,
    )
    .evidence(proof::outcome_when(facts, improvement, condition))
    .log(joint_fault.map_or("", |fault| &fault.output))
}

fn layer(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let (host, trial) = (facts.host, improvement.trial);
    let mut layers = Vec::from_iter(&host.layers);
    layers.retain(|layer| {
        trial
            .suspect
            .as_ref()
            .is_none_or(|suspect| *suspect == layer.library)
    });
    let culprit = wording::list(layers.iter().map(|layer| &layer.library));
    let (summary, condition) = match &trial.suspect {
        Some(library) => (
            format!("The layer {} breaks OpenCL", file_name(library)),
            "Without that layer",
        ),
        None => ("The layers break OpenCL".to_owned(), "Without any layer"),
    };

    let mut draft = blame(
        facts,
        improvement,
        FindingCode::LayerFault,
        &culprit,
        summary,
        condition,
    )
    .all_evidence(proof::mended_failures(facts, improvement));
    let advice = "The drivers are not at fault. Do without the layer, or update it.";
    draft = draft.fix(environment::change(advice, &trial.environment, host));
    for layer in layers.into_iter().take(wording::LONGEST_LIST) {
        let source = layer.file.as_deref().unwrap_or(loader_rules::LAYERS);
        draft = draft.evidence(format!("{source} names {}.", layer.library));
        if let Some(file) = &layer.file {
            let step = FixStep::new("To switch it off for every program, rename its file.");
            draft = draft.fix(registration::rename_aside(step, file, host));
        }
    }
    draft
}

fn preload(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let (host, trial) = (facts.host, improvement.trial);
    let culprit = trial.suspect.as_deref().unwrap_or(linker::PRELOAD);
    let (summary, pronoun) = match &trial.suspect {
        Some(library) => (
            format!("The preloaded library {} breaks OpenCL", file_name(library)),
            "it",
        ),
        None => (
            format!("The libraries in {} break OpenCL", linker::PRELOAD),
            "them",
        ),
    };
    let advice = format!(
        "The drivers are not at fault. Take {pronoun} out of {}.",
        linker::PRELOAD
    );
    blame(
        facts,
        improvement,
        FindingCode::PreloadFault,
        culprit,
        summary,
        &format!("Without {pronoun}"),
    )
    .all_evidence(wording::setting_on(host, linker::PRELOAD))
    .all_evidence(proof::mended_failures(facts, improvement))
    .fix(environment::change(&advice, &trial.environment, host))
}

fn shadowing_library(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let host = facts.host;
    let file = improvement.trial.suspect.as_deref().unwrap_or_default();
    let summary = format!("{file} takes the place of the system's copy, and breaks OpenCL");
    let code = FindingCode::LibraryShadowed;
    let mut draft = blame(
        facts,
        improvement,
        code,
        file,
        summary,
        "With the system's copy",
    );

    let fix_by_preloading =
        |advice| environment::change(advice, &improvement.trial.environment, host);
    let preload_first =
        fix_by_preloading("The drivers are not at fault. Have the system's copy loaded first.");
    let mut folder_trials = facts.improvements(TrialKind::WithoutFolder);
    if is_programs_own(facts, file) {
        // Its folder has to stay on the search path, since the program needs its other libraries.
        let rename = FixStep::new("Rename the program's copy, so that it uses the system's.");
        draft = draft
            .evidence("The program brings this copy, and the drivers then have to use it too.")
            .fix(preload_first)
            .fix(registration::rename_aside(rename, file, host));
    } else if let Some(other) = folder_trials.find(|other| is_in_suspect_folder(facts, file, other))
    {
        draft = draft
            .all_evidence(wording::setting_on(host, linker::SEARCH_PATH))
            .fix(take_off_the_path(facts, other))
            .fix(fix_by_preloading(
                "If programs need that folder, have the system's copy loaded first.",
            ));
    } else {
        let advice = format!(
            "For a lasting fix, remove that copy, or take its folder out of {} or \
             /etc/ld.so.conf.d.",
            linker::SEARCH_PATH
        );
        draft = draft.fix(preload_first).fix(FixStep::new(advice));
    }
    draft.all_evidence(proof::mended_failures(facts, improvement))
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
fn is_in_suspect_folder(facts: &Facts, file: &str, improvement: &Improvement) -> bool {
    let holds_file = |folder: &str| Path::new(file).starts_with(folder);
    match &improvement.trial.suspect {
        Some(folder) => holds_file(folder),
        None => loader_rules::list_in(&facts.host.variables, linker::SEARCH_PATH).any(holds_file),
    }
}

fn take_off_the_path(facts: &Facts, improvement: &Improvement) -> FixStep {
    let trial = improvement.trial;
    let folder = trial.suspect.as_deref().unwrap_or("these folders");
    let advice = format!(
        "The drivers are not at fault. Take {folder} out of {}.",
        linker::SEARCH_PATH
    );
    environment::change(&advice, &trial.environment, facts.host)
}

fn search_folder(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let folder = improvement
        .trial
        .suspect
        .as_deref()
        .unwrap_or(linker::SEARCH_PATH);
    let mut files = suspect_files(facts);
    files.retain(|file| is_in_suspect_folder(facts, file, improvement));
    let culprit = wording::list_if_any(&files).unwrap_or(folder.to_owned());
    let summary =
        format!("A library from {folder} takes the place of the system's, and breaks OpenCL");
    let condition = wording::with_environment(&improvement.trial.environment);
    blame(
        facts,
        improvement,
        FindingCode::LibraryShadowed,
        &culprit,
        summary,
        &condition,
    )
    .all_evidence(wording::setting_on(facts.host, linker::SEARCH_PATH))
    .all_evidence(proof::mended_failures(facts, improvement))
    .fix(take_off_the_path(facts, improvement))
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
