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
mod search_paths;
pub mod settings;
mod unregistered;
mod vendors_folder;
mod windows;
mod writable_folders;
mod wsl;

use std::collections::HashSet;

use self::Rule::{Many, Once, PerDriver, PerLoss, PerPlatform};
use self::draft::FindingDraft;
use super::facts::{Facts, Loss, Symptom};
use super::finding::{Finding, Severity};
use super::program::rules as program;
use crate::snapshot::{Driver, Platform};

/// A rule, with what it is asked about.
#[derive(Clone, Copy)]
enum Rule {
    Once(fn(&Facts) -> Option<FindingDraft>),
    /// Each kind of missing GPU.
    PerLoss(fn(&Facts, &Loss) -> Option<FindingDraft>),
    /// Each driver, with its position in the snapshot.
    PerDriver(fn(&Facts, usize, &Driver) -> Option<FindingDraft>),
    PerPlatform(fn(&Facts, &Platform) -> Option<FindingDraft>),
    /// It goes through trials or files, or groups what it finds.
    Many(fn(&Facts) -> Vec<FindingDraft>),
}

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
    Many(icd_files::malformed),
    PerDriver(icd_files::not_a_driver),
    Many(loader::ignored_variable),
    Once(loader::missing),
    Once(vendors_folder::wrong),
];

/// A trial went better without something, which is therefore the culprit.
const PROVED_HARMFUL: Stage = &[
    Many(program::lacks_variable),
    Many(settings::harmful),
    Many(writable_folders::proved_by_trials),
];

/// A trial went better with something more, or with something else.
const PROVED_HELPFUL: Stage = &[
    Many(faults::conflict),
    Once(loader::shadowed),
    Many(settings::helpful),
    Many(unregistered::drivers),
];

/// The kernel, the dynamic linker or a driver shows what is broken.
const SEEN: Stage = &[
    PerLoss(access::missing_nodes),
    Once(access::permission),
    PerLoss(amd::skipped_by_the_kernel),
    PerLoss(boards::library_for_another_chip),
    PerLoss(boards::library_for_another_kernel),
    PerDriver(causes::of_idle_drivers),
    Many(faults::of_drivers),
    Once(faults::together),
    PerLoss(hardware::no_runtime),
    Many(icd_files::set_aside_for_a_gpu),
    PerLoss(kernel_drivers::not_bound),
    PerPlatform(kernels::failed),
    PerDriver(libraries::missing),
    Many(libraries::refused),
    PerLoss(nvidia::version_mismatch),
    Many(program::lost_devices),
    Once(report::crash),
    Many(report::linker_errors),
];

/// A table or experience suggests a cause.
const SUGGESTED: Stage = &[
    PerLoss(amd::never_supported),
    PerLoss(intel::on_the_wrong_kernel_driver),
    PerLoss(intel::small_bar),
    PerLoss(nvidia::uvm),
    PerLoss(nvidia::wrong_module),
    PerLoss(releases::misfit),
    PerLoss(releases::no_driver_at_all),
    Once(wsl::no_gpu),
];

/// No cause was found, so these give the clues and any way around.
const UNEXPLAINED: Stage = &[
    PerLoss(hardware::unexplained),
    Many(icd_files::set_aside),
    Many(platforms::nothing_usable),
    PerPlatform(platforms::refuses_devices),
];

/// What costs no device, and may explain a surprise.
const REMARKS: Stage = &[
    Once(hardware::display_only),
    Once(kernels::no_compiler),
    Once(loader::before_the_distributions),
    Once(loader::no_link),
    Once(loader::of_conda),
    PerDriver(platforms::driver_message),
    Many(platforms::empty),
    Many(platforms::listed_twice),
    Many(platforms::registered_twice),
    Many(program::remarks),
    Many(rusticl::as_extra),
    Once(vendors_folder::system_has_more),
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
        let mut drafts = Vec::from_iter(rules.iter().flat_map(|rule| rule.drafts(facts)));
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

impl Rule {
    fn drafts(self, facts: &Facts) -> Vec<FindingDraft> {
        let (losses, platforms) = (facts.losses.iter(), facts.snapshot.platforms.iter());
        match self {
            Once(rule) => Vec::from_iter(rule(facts)),
            PerLoss(rule) => losses.filter_map(|loss| rule(facts, loss)).collect(),
            PerDriver(rule) => {
                let draft = |(index, driver)| rule(facts, index, driver);
                facts.drivers().filter_map(draft).collect()
            }
            PerPlatform(rule) => platforms.filter_map(|own| rule(facts, own)).collect(),
            Many(rule) => rule(facts),
        }
    }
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
