//! Caches and temporary folders that a driver has to write to, and cannot.

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom, kernel_failure, kernel_log};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Runtime, TrialKind, UnwritableFolder};

const POCL_CACHE: &str = "POCL_CACHE_DIR";
const TEMPORARY: &str = "TMPDIR";
/// What the C library says of a write that fails for the folder's sake.
const WRITE_ERRORS: [&str; 3] = [
    "Read-only file system",
    "No space left on device",
    "Disk quota exceeded",
];

pub fn pocl_cache(facts: &Facts) -> Vec<FindingDraft> {
    let host = facts.host;
    let cache = host
        .unwritable_folders
        .iter()
        .find(|folder| folder.variable != TEMPORARY);
    let culprit = host
        .variable(POCL_CACHE)
        .or(cache.map(|folder| folder.path.as_str()));
    let summary = "PoCL cannot write to its cache, so it has no device";
    let mut drafts = Vec::new();
    for improvement in facts.improvements(TrialKind::PoclCache) {
        let code = FindingCode::PoclCache;
        let draft = proved(
            facts,
            improvement,
            code,
            Severity::Warning,
            culprit.unwrap_or(POCL_CACHE),
            summary,
        )
        .all_evidence(wording::setting_on(host, POCL_CACHE))
        .all_evidence(cache.map(why_unwritable))
        .evidence(proof::outcome_when(
            facts,
            improvement,
            "With a new folder for the cache",
        ))
        .fix(give_new_folders(&[POCL_CACHE]));
        drafts.push(draft);
    }
    drafts
}

pub fn proved_by_trial(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for improvement in facts.improvements(TrialKind::WritableFolders) {
        let draft = proof::back_up(blame_folders(facts), facts, improvement).evidence(
            proof::outcome_when(facts, improvement, "With a new folder to write to"),
        );
        drafts.push(draft.about(improvement.symptoms()));
    }
    drafts
}

/// Where there is no folder at all to write to, no trial can be made. What a driver says must do.
pub fn named_in_a_log(facts: &Facts) -> Vec<FindingDraft> {
    let folders = &facts.host.unwritable_folders;
    let tells_of_writing = |log: &str| {
        WRITE_ERRORS.iter().any(|error| log.contains(error))
            || folders
                .iter()
                .any(|folder| log.contains(&folder.path) && log.contains("Permission denied"))
    };
    let mut drafts = Vec::new();
    for at in facts.snapshot.devices().filter(|at| facts.is_selected(*at)) {
        let log = kernel_log(at.device);
        if kernel_failure(at.device).is_some() && tells_of_writing(&log) {
            let draft = blame_folders(facts).log(&log).at_least(Severity::Error);
            drafts.push(draft.about([Symptom::Kernels(at.platform.index)]));
        }
    }
    let was_tried = facts.trials(TrialKind::WritableFolders).next().is_some();
    for (index, driver) in facts.drivers() {
        let needs_cache =
            driver.runtime() == Some(Runtime::Pocl) && !folders.is_empty() && !was_tried;
        if !driver.failed()
            && !facts.has_devices(driver)
            && (needs_cache || tells_of_writing(&driver.output))
        {
            let draft =
                blame_folders(facts).evidence(format!("{} lists no device.", driver.name()));
            drafts.push(draft.log(&driver.output).about([Symptom::Driver(index)]));
        }
    }
    drafts
}

fn blame_folders(facts: &Facts) -> FindingDraft {
    let folders = &facts.host.unwritable_folders;
    let paths = wording::list_if_any(folders.iter().map(|folder| &folder.path));
    let paths = paths.unwrap_or("a folder".to_owned());
    let summary = format!("A driver has to write to {paths}, and cannot");
    let variables: Vec<_> = folders
        .iter()
        .map(|folder| folder.variable.as_str())
        .collect();
    let severity = facts.error_unless_usable(Severity::Warning);
    let mut fix = give_new_folders(&variables);
    if facts.host.sandbox.is_some() {
        fix = fix.adding("If the whole container is read-only, mount a tmpfs there.");
    }
    FindingDraft::new(FindingCode::FolderReadOnly, severity, paths, summary)
        .all_evidence(folders.iter().map(why_unwritable))
        .fix(fix)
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
