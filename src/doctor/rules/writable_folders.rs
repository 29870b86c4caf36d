//! Caches and temporary folders that a driver has to write to, and cannot.

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Driver, Runtime, TrialKind, UnwritableFolder};

const POCL_CACHE: &str = "POCL_CACHE_DIR";
const TEMPORARY: &str = "TMPDIR";
/// What the C library says of a write that fails for the folder's sake.
const WRITE_ERRORS: [&str; 3] = [
    "Read-only file system",
    "No space left on device",
    "Disk quota exceeded",
];

pub fn proved_by_trials(facts: &Facts) -> Vec<FindingDraft> {
    let for_pocl = facts.improvements(TrialKind::PoclCache).next();
    let mut drafts = Vec::from_iter(for_pocl.map(|improvement| pocl_cache(facts, improvement)));
    if let Some(improvement) = facts.improvements(TrialKind::WritableFolders).next() {
        let outcome = proof::outcome_when(facts, improvement, "With a new folder to write to");
        let draft = proof::back_up(blame_folders(facts, &[]), facts, improvement);
        drafts.push(
            draft
                .evidence(outcome)
                .fix(new_folders(facts))
                .about(improvement.symptoms()),
        );
    }
    drafts
}

fn pocl_cache(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let host = facts.host;
    let cache = folders(facts).find(|folder| folder.variable != TEMPORARY);
    let culprit = host
        .variable(POCL_CACHE)
        .or(cache.map(|folder| folder.path.as_str()));
    let culprit = culprit.unwrap_or(POCL_CACHE);
    let summary = "PoCL cannot write to its cache, so it has no device";
    let code = FindingCode::PoclCache;
    proved(
        facts,
        improvement,
        code,
        Severity::Warning,
        culprit,
        summary,
    )
    .all_evidence(wording::setting_on(host, POCL_CACHE))
    .all_evidence(cache.map(why_unwritable))
    .evidence(proof::outcome_when(
        facts,
        improvement,
        "With a new folder for the cache",
    ))
    .fix(give_new_folders(&[POCL_CACHE]))
}

/// A driver may ignore the variables, or there may be no other folder to try. Then what it printed,
/// or what the kernel refused it, must do.
pub fn behind(facts: &Facts, driver: Option<&Driver>, log: &str) -> Option<FindingDraft> {
    let names_folder = |text: &str| folders(facts).any(|folder| text.contains(&folder.path));
    let tells_of_writing = |text: &str| WRITE_ERRORS.iter().any(|error| text.contains(error));
    let is_denied = |text: &str| names_folder(text) && text.contains("Permission denied");

    let calls = driver
        .and_then(|driver| facts.refused_calls(driver))
        .unwrap_or_default();
    let is_refused =
        |call: &String| is_denied(call) || (tells_of_writing(call) && names_folder(call));
    let was_tried = facts.trials(TrialKind::WritableFolders).next().is_some();
    // Many a driver gets on without its cache, so a refused call counts only if it was the last.
    let gave_up = calls.last().is_some_and(is_refused);
    let lacks_cache = driver.is_some_and(|driver| {
        driver.runtime() == Some(Runtime::Pocl) && facts.is_oddly_idle(driver)
    }) && folders(facts).next().is_some()
        && !was_tried;
    if !(tells_of_writing(log) || is_denied(log) || gave_up || lacks_cache) {
        return None;
    }
    let losses = driver.map_or(Vec::new(), |driver| facts.losses_of(driver));
    let draft = blame_folders(facts, &losses).refused_calls(calls);
    if !was_tried {
        return Some(draft.fix(new_folders(facts)));
    }
    let advice = "Make the folder writable. In a container, mount a tmpfs there.";
    let draft = draft.evidence("Naming other folders in the variables did not help.");
    Some(draft.fix(FixStep::new(advice)))
}

fn new_folders(facts: &Facts) -> FixStep {
    let variables = Vec::from_iter(folders(facts).map(|folder| folder.variable.as_str()));
    let step = give_new_folders(&variables);
    match facts.host.sandbox {
        Some(_) => step.adding("If the whole container is read-only, mount a tmpfs there."),
        None => step,
    }
}

fn blame_folders(facts: &Facts, losses: &[&Loss]) -> FindingDraft {
    let paths = wording::list_if_any(folders(facts).map(|folder| &folder.path));
    let paths = paths.unwrap_or("a folder".to_owned());
    let summary = format!("A driver has to write to {paths}, and cannot");
    FindingDraft::for_broken_driver(facts, losses, FindingCode::FolderReadOnly, paths, summary)
        .all_evidence(obstacles(facts))
}

/// There is one at most for each of three variables.
fn folders<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a UnwritableFolder> + use<'a> {
    facts.host.unwritable_folders.iter().take(3)
}

/// A sentence on each folder that drivers cannot write to.
pub fn obstacles(facts: &Facts) -> Vec<String> {
    folders(facts).map(why_unwritable).collect()
}

fn why_unwritable(folder: &UnwritableFolder) -> String {
    format!("{} {}.", folder.path, wording::obstacle(folder.obstacle))
}

fn give_new_folders(variables: &[&str]) -> FixStep {
    let mut step = FixStep::new("Make the folder writable, or give the driver another.");
    // This comes first, since the other lines make their folders where it says.
    if variables.contains(&TEMPORARY) {
        step = step.run(
            r#"export TMPDIR="$(mktemp -d -p /var/tmp || mktemp -d -p /dev/shm)""#,
            &[],
        );
    }
    for variable in [POCL_CACHE, "XDG_CACHE_HOME"] {
        if variables.contains(&variable) {
            step = step.run(r#"export {}="$(mktemp -d)""#, &[variable]);
        }
    }
    step
}
