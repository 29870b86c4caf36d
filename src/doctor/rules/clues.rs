//! What is known of a driver for whose trouble there is no sure cause, for whoever searches on.

use super::draft::FindingDraft;
use super::{access, dependencies, writable_folders};
use crate::doctor::facts::{Facts, Loss};
use crate::doctor::finding::FixStep;
use crate::doctor::wording;
use crate::snapshot::Driver;

/// As many as are looked at on a live machine.
pub const MOST_FILES: usize = 32;
const MOST_DRIVERS: usize = 4;
const LONGEST_QUOTE: usize = 120;

/// Puts a driver's own words into the summary, where they are read first.
pub fn lead_with(draft: FindingDraft, log: &str) -> FindingDraft {
    let lines = || log.lines().map(str::trim).filter(|line| !line.is_empty());
    let first_error = lines().find(|line| line.to_lowercase().contains("error"));
    match first_error.or(lines().next_back()) {
        Some(line) => {
            let quote = wording::shortened(line, LONGEST_QUOTE);
            draft
                .continuing(&format!("; the driver says \"{quote}\""))
                .log(log)
        }
        None => draft,
    }
}

/// Adds the clues, and the next step if there are more to be had. `log` is what the driver printed.
pub fn add(draft: FindingDraft, facts: &Facts, index: usize, log: &str) -> FindingDraft {
    let driver = &facts.snapshot.drivers[index];
    let calls = facts.refused_calls(driver);
    let draft = draft
        .all_evidence(named_files(facts, log, calls.unwrap_or_default()))
        .all_evidence(surroundings(facts, driver));
    match calls {
        Some([]) => {
            draft.evidence("Under strace, none of its system calls fails in an unusual way.")
        }
        Some(calls) => draft.refused_calls(calls),
        None if facts.host.is_linux() => draft.ask_for_trace(index).fix(trace(facts, driver)),
        None => draft,
    }
}

/// As [`add`], for each loaded driver that ought to list these GPUs.
pub fn add_for_loss(mut draft: FindingDraft, facts: &Facts, loss: &Loss) -> FindingDraft {
    for (index, driver) in facts
        .drivers_for(loss)
        .into_iter()
        .filter(|(_, driver)| !driver.failed())
        .take(MOST_DRIVERS)
    {
        draft = draft.evidence(format!(
            "{} loads, and offers no device for it.",
            driver.library
        ));
        draft = add(draft, facts, index, &driver.output);
    }
    draft
}

fn named_files(facts: &Facts, log: &str, calls: &[String]) -> Vec<String> {
    let host = facts.host;
    let mut sentences = Vec::new();
    for path in host.absent_files.iter().take(MOST_FILES) {
        // A compiler's messages name its temporary files, which are rightly gone.
        if log.contains(path) && !path.starts_with("/tmp/") && !path.contains("cache/") {
            sentences.push(format!("{path}, which the driver names, is not there."));
        }
    }
    for file in host.closed_files.iter().take(MOST_FILES) {
        if log.contains(&file.path) || calls.iter().any(|call| call.contains(&file.path)) {
            sentences.push(access::mode_and_group(file) + " This user may not open it.");
        }
    }
    sentences
}

fn surroundings(facts: &Facts, driver: &Driver) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(runtime) = driver.runtime() {
        let release = facts.releases(runtime).first().copied();
        sentences.extend(release.map(|release| format!("It is release {release}.")));
        let settings = runtime.tuning_variables().iter();
        sentences.extend(settings.filter_map(|name| wording::setting_on(facts.host, name)));
    }
    for platform in &facts.snapshot.platforms {
        let is_own = facts
            .snapshot
            .driver_of(platform)
            .is_some_and(|own| std::ptr::eq(own, driver));
        let failure = platform.devices_failure.as_ref().filter(|_| is_own);
        sentences.extend(failure.map(|failure| format!("clGetDeviceIDs: {}.", failure.detail)));
    }
    let failures = dependencies::failed_opens(facts, driver);
    if let Some(names) = wording::list_if_any(failures.iter().map(|failure| &failure.library)) {
        sentences.push(format!("It fails to open {names}, which it may not need."));
    }
    sentences.extend(writable_folders::obstacles(facts));
    sentences
}

fn trace(facts: &Facts, driver: &Driver) -> FixStep {
    let command = if facts.fails_late(driver) {
        "check --works"
    } else {
        "list"
    };
    let line = format!(
        "OCL_ICD_VENDORS={{}} OCL_ICD_FILENAMES={{}} strace -f -Z clexplore {command} 2>&1 | grep -v ENOENT"
    );
    let advice = "See what the kernel refuses the driver. Where strace is installed, doctor does \
                  this by itself.";
    FixStep::new(advice)
        .run(&line, &[&driver.library, &driver.library])
        .afterwards()
}
