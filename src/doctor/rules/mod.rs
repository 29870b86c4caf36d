//! The rules, each a function from the facts to findings, and the order in which they have their say.
//!
//! What a trial proved comes first, then what is plainly broken, then what is likely, and last that no
//! cause was found. A rule's finding is dropped if earlier ones have explained all that it is about.

pub(super) mod access;
mod amd;
mod boards;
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
mod settings;
mod shared_causes;
mod vendors_folder;
mod windows;
mod writable_folders;
mod wsl;

use std::collections::HashSet;

use self::draft::FindingDraft;
use super::facts::{Facts, Symptom};
use super::finding::{Finding, Severity};
use super::program::rules as program;

type DoctorRule = fn(&Facts) -> Vec<FindingDraft>;

const RULES: &[DoctorRule] = &[
    // The loader and what it reads.
    loader::missing,
    icd_files::malformed,
    icd_files::not_a_driver,
    loader::ignored_variable,
    vendors_folder::closed,
    vendors_folder::misdirected,
    // Causes outside the drivers, which must be ruled out before a driver is blamed.
    loader::breaks_drivers,
    shared_causes::proved_by_trials,
    settings::breaking_variable,
    writable_folders::pocl_cache,
    writable_folders::proved_by_trial,
    amd::needs_override,
    program::lacks_variable,
    dependencies::off_the_search_path,
    dependencies::behind_a_fault,
    // Drivers that fail.
    faults::of_drivers,
    faults::together,
    faults::conflict,
    libraries::missing,
    libraries::refused,
    report::crash,
    report::linker_errors,
    // Devices that a trial brought out.
    libraries::unregistered,
    loader::shadowed,
    settings::hiding_variable,
    amd::pre_vega,
    intel::new_kernel,
    // The way from the GPU to its driver.
    releases::no_driver_at_all,
    amd::never_supported,
    releases::of_nvidias_driver,
    kernel_drivers::not_bound,
    nvidia::version_mismatch,
    access::missing_nodes,
    icd_files::set_aside_for_a_gpu,
    boards::library_for_another_kernel,
    hardware::no_runtime,
    access::permission,
    // What the program that was asked about lacks.
    program::lost_devices,
    // Drivers that load and list nothing.
    dependencies::behind_an_empty_list,
    boards::library_for_another_chip,
    intel::small_bar,
    intel::on_the_wrong_kernel_driver,
    nvidia::uvm,
    releases::of_other_drivers,
    amd::skipped_by_the_kernel,
    settings::rusticl_for_gpus,
    releases::of_rusticl,
    wsl::no_gpu,
    hardware::unexplained,
    // Kernels that do not run.
    kernels::no_nvvm,
    writable_folders::named_in_a_log,
    kernels::missing_piece,
    kernels::unknown_target,
    dependencies::behind_a_failed_kernel,
    kernels::failed,
    // Last resorts, if there is nothing to use.
    platforms::refuses_devices,
    icd_files::set_aside,
    settings::rusticl_as_last_resort,
    platforms::nothing_usable,
    // Remarks.
    program::remarks,
    vendors_folder::system_has_more,
    loader::of_conda,
    settings::rusticl_as_extra,
    platforms::registered_twice,
    platforms::listed_twice,
    kernels::no_compiler,
    platforms::empty,
    platforms::driver_message,
    hardware::display_only,
    loader::no_link,
];

/// The findings, the gravest first and among those the surest.
pub fn apply(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut explained = HashSet::new();
    let rules = if facts.host.is_windows() {
        windows::RULES
    } else {
        RULES
    };
    for rule in rules {
        for draft in rule(facts) {
            if !draft.is_news(&explained) {
                continue;
            }
            explained.extend(draft.explained());
            let finding = draft.finish(facts);
            if finding.severity == Severity::Error {
                explained.insert(Symptom::AnyFailure);
            }
            add_or_merge(&mut findings, finding);
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// Rules go through GPUs model by model, and one cause may strike several models.
fn add_or_merge(findings: &mut Vec<Finding>, new: Finding) {
    let is_same = |known: &&mut Finding| known.code == new.code && known.summary == new.summary;
    let Some(known) = findings.iter_mut().rev().take(MERGE_REACH).find(is_same) else {
        findings.push(new);
        return;
    };
    known.severity = known.severity.min(new.severity);
    if known.culprit != new.culprit {
        known.culprit += &format!(", {}", new.culprit);
    }
    add_new(&mut known.evidence, new.evidence);
    add_new(&mut known.fix, new.fix);
    add_new(&mut known.drivers, new.drivers);
    add_new(&mut known.platforms, new.platforms);
}

/// How many of the latest findings are searched for a twin. A twin comes from the same rule.
const MERGE_REACH: usize = 16;

fn add_new<T: PartialEq>(items: &mut Vec<T>, further: Vec<T>) {
    for item in further {
        if !items.contains(&item) {
            items.push(item);
        }
    }
}
