//! The rules, each a function from the facts to findings, and the stages in which they have their say.
//!
//! A finding is dropped if all that it is about has been explained, so that one cause gives one
//! finding. An earlier stage has surer grounds, and comes first. Within a stage the earliest link of
//! the chain comes first, since what breaks there causes all that follows. The order in which a stage
//! names its rules means nothing.

pub(super) mod access;
mod amd;
mod boards;
mod causes;
mod clues;
mod dependencies;
pub(super) mod draft;
mod faults;
mod hardware;
mod icd_files;
mod intel;
mod kernel_drivers;
mod kernels;
pub(super) mod libraries;
mod loader;
mod nvidia;
mod platforms;
pub(super) mod proof;
mod releases;
mod report;
mod rusticl;
pub mod settings;
mod shared_causes;
mod unregistered;
mod vendors_folder;
mod windows;
mod writable_folders;
mod wsl;

use std::collections::HashSet;

use self::draft::FindingDraft;
use super::facts::{Facts, Symptom};
use super::finding::{Finding, Severity};
use super::program::rules as program;

type Rule = fn(&Facts) -> Vec<FindingDraft>;
type Stage = &'static [Rule];

const STAGES: &[Stage] = &[
    SETUP,
    PROVED_HARMFUL,
    PROVED_HELPFUL,
    SEEN,
    SUGGESTED,
    UNEXPLAINED,
    REMARKS,
];

/// The loader, or what it reads, is plainly wrong. A trial that helps has only got around that.
const SETUP: Stage = &[
    icd_files::malformed,
    icd_files::not_a_driver,
    loader::ignored_variable,
    loader::missing,
    vendors_folder::wrong,
];

/// A trial went better without something, which is therefore the culprit.
const PROVED_HARMFUL: Stage = &[
    program::lacks_variable,
    settings::harmful,
    shared_causes::proved_by_trials,
    writable_folders::proved_by_trials,
];

/// A trial went better with something more, or with something else.
const PROVED_HELPFUL: Stage = &[
    dependencies::off_the_search_path,
    faults::conflict,
    loader::shadowed,
    settings::helpful,
    unregistered::drivers,
];

/// The kernel, the dynamic linker or a driver shows what is broken.
const SEEN: Stage = &[
    access::missing_nodes,
    access::permission,
    amd::skipped_by_the_kernel,
    boards::library_for_another_chip,
    boards::library_for_another_kernel,
    causes::of_idle_drivers,
    faults::of_drivers,
    faults::together,
    hardware::no_runtime,
    icd_files::set_aside_for_a_gpu,
    kernel_drivers::not_bound,
    kernels::failed,
    libraries::missing,
    libraries::refused,
    nvidia::version_mismatch,
    program::lost_devices,
    report::crash,
    report::linker_errors,
];

/// A table or experience suggests a cause.
const SUGGESTED: Stage = &[
    amd::never_supported,
    intel::on_the_wrong_kernel_driver,
    intel::small_bar,
    nvidia::uvm,
    nvidia::wrong_module,
    releases::misfit,
    releases::no_driver_at_all,
    wsl::no_gpu,
];

/// No cause was found, so these give the clues and any way around.
const UNEXPLAINED: Stage = &[
    hardware::unexplained,
    icd_files::set_aside,
    platforms::nothing_usable,
    platforms::refuses_devices,
];

/// What costs no device, and may explain a surprise.
const REMARKS: Stage = &[
    hardware::display_only,
    kernels::no_compiler,
    loader::before_the_distributions,
    loader::no_link,
    loader::of_conda,
    platforms::driver_message,
    platforms::empty,
    platforms::listed_twice,
    platforms::registered_twice,
    program::remarks,
    rusticl::as_extra,
    vendors_folder::system_has_more,
];

/// The findings, the gravest first. Among those, a card comes before an integrated GPU.
pub fn apply(facts: &Facts) -> Vec<Finding> {
    apply_in_order(facts, |stage| stage.to_vec())
}

/// For the test that the order within a stage means nothing.
#[cfg(all(test, target_os = "linux"))]
pub fn apply_backwards(facts: &Facts) -> Vec<Finding> {
    apply_in_order(facts, |stage| stage.iter().rev().copied().collect())
}

fn apply_in_order(facts: &Facts, rules_of: fn(Stage) -> Vec<Rule>) -> Vec<Finding> {
    let stages = if facts.host.is_windows() {
        windows::STAGES
    } else {
        STAGES
    };
    let mut accepted = Vec::new();
    let mut explained = HashSet::new();
    for stage in stages {
        let rules = rules_of(stage);
        let mut drafts = Vec::from_iter(rules.iter().flat_map(|rule| rule(facts)));
        drafts.sort_by_key(FindingDraft::rank);
        for draft in drafts {
            if draft.is_news(&explained) {
                explained.extend(draft.explained());
                if draft.severity() == Severity::Error {
                    explained.insert(Symptom::AnyFailure);
                }
                accepted.push(draft);
            }
        }
    }
    let mut findings = draft::finish_all(facts, accepted);
    findings.sort_by_key(|finding| (finding.severity, place_by_gpu(facts, finding)));
    findings
}

/// People come for their card, and often do not know that the processor has a GPU too.
fn place_by_gpu(facts: &Facts, finding: &Finding) -> u8 {
    let mut gpus = finding
        .losses
        .iter()
        .map(|index| &facts.losses[*index].gpus);
    if finding.losses.is_empty() {
        1
    } else if gpus.all(|gpus| gpus.card().is_some_and(|card| card.is_integrated())) {
        2
    } else {
        0
    }
}
