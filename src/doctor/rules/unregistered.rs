//! Drivers that are installed, and that nothing registers.

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::advice::{packages, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Loss};
use crate::doctor::finding::Severity;
use crate::snapshot::{Driver, Runtime, TrialKind, file_name};

/// Adds what came of loading the library that a registration was meant to name, if that was tried.
pub fn with_proof_of(facts: &Facts, library: &str, draft: FindingDraft) -> FindingDraft {
    let mut improvements = facts.improvements(TrialKind::UnusedLibrary);
    match improvements.find(|improvement| improvement.library() == library) {
        Some(improvement) => {
            proof::back_up(draft, facts, improvement).evidence(when_loaded(facts, improvement))
        }
        None => draft,
    }
}

fn when_loaded(facts: &Facts, improvement: &Improvement) -> String {
    let condition = format!("With {} loaded", improvement.library());
    proof::outcome_when(facts, improvement, &condition)
}

pub fn drivers(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    let mut tried = Vec::new();
    for improvement in facts.improvements(TrialKind::UnusedLibrary) {
        let path = improvement.library();
        let runtime = Runtime::of_library(path);
        tried.extend(runtime);
        // A file that names the driver at its old place is to be mended, which another rule says.
        let has_moved = |driver: &Driver| driver.runtime() == runtime && facts.is_absent(driver);
        if runtime.is_none() || !facts.snapshot.drivers.iter().any(has_moved) {
            let code = FindingCode::NotRegistered;
            let draft = proved(
                facts,
                improvement,
                code,
                Severity::Note,
                path,
                summary(path),
            );
            drafts.push(with_fix(
                facts,
                draft.evidence(when_loaded(facts, improvement)),
                path,
            ));
        }
    }
    for runtime in Runtime::ALL {
        let mut files = facts
            .folder_in_force()
            .into_iter()
            .flat_map(|folder| &folder.files);
        let has_a_file = files.any(|file| file.runtime() == Some(runtime));
        if !facts.is_registered(runtime) && !has_a_file && !tried.contains(&runtime) {
            drafts.extend(without_a_device(facts, runtime));
        }
    }
    drafts
}

/// Registering it is needed and may not be enough, so a later rule may name what else is wrong.
fn without_a_device(facts: &Facts, runtime: Runtime) -> Option<FindingDraft> {
    let path = &facts.installed(runtime)?.path;
    let mut losses = facts.losses_of_runtime(runtime).into_iter();
    let loss = losses.find(|loss| !loss.is_deliberate && !loss.gpus.others_are_listed)?;
    let mut draft = FindingDraft::for_loss(facts, loss, FindingCode::NotRegistered, summary(path));
    let mut trials = facts.trials(TrialKind::UnusedLibrary);
    if trials.any(|trial| trial.sole_library() == Some(path)) {
        draft =
            draft.evidence("In a trial it lists no GPU either, so something else is wrong too.");
    }
    Some(with_fix(
        facts,
        draft.culprit(path).alongside_others(),
        path,
    ))
}

/// A copy that a search has found, and that lacks nothing but a library.
pub fn that_does_not_load(facts: &Facts, loss: &Loss, runtime: Runtime) -> Option<FindingDraft> {
    let (path, lacking) = facts.trials(TrialKind::UnusedLibrary).find_map(|trial| {
        let path = trial.sole_library()?;
        let lacking = trial.linker_error.as_ref()?.lacking_file()?;
        (Runtime::of_library(path) == Some(runtime) && lacking != path).then_some((path, lacking))
    })?;
    let summary = format!(
        "{} is installed, and needs {lacking}, which was not found",
        file_name(path)
    );
    let draft = FindingDraft::for_loss(facts, loss, FindingCode::DependencyMissing, summary)
        .culprit(lacking)
        .evidence(format!("{path} is not registered either."))
        .fix(packages::search(lacking, facts.host))
        .fix(registration::register(path, facts.loader, facts.host).afterwards());
    Some(draft)
}

fn summary(path: &str) -> String {
    format!(
        "{} is installed, and not registered with the loader",
        file_name(path)
    )
}

fn with_fix(facts: &Facts, draft: FindingDraft, path: &str) -> FindingDraft {
    draft
        .evidence(format!("No .icd file that the loader reads names {path}."))
        .fix(registration::register(path, facts.loader, facts.host))
}
