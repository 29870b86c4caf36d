//! Drivers' libraries that are absent, that the dynamic linker refuses, or that nothing registers.

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::analysis::doctor::advice::place::is_distributions;
use crate::analysis::doctor::advice::{drivers, packages, registration};
use crate::analysis::doctor::code::FindingCode;
use crate::analysis::doctor::facts::{Facts, Improvement, Symptom};
use crate::analysis::doctor::finding::{FixStep, Severity};
use crate::analysis::doctor::wording;
use crate::model::{
    Driver, DriverStatus, LinkerError, Runtime, TrialKind, Vendor, file_name, is_icd_file, linker,
};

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

fn message(driver: &Driver) -> Option<String> {
    driver.error.as_ref().map(ToString::to_string)
}

fn is_absent(driver: &Driver) -> bool {
    let error = driver.linker_error().unwrap_or_default();
    error.missing_file() == Some(&driver.library)
}

pub fn missing(facts: &Facts) -> Vec<FindingDraft> {
    let absent = facts.drivers().filter(|(_, driver)| is_absent(driver));
    let draft = |(index, driver)| absent_library(facts, driver).about([Symptom::Driver(index)]);
    absent.map(draft).collect()
}

fn absent_library(facts: &Facts, driver: &Driver) -> FindingDraft {
    let (host, file) = (facts.host, &driver.registration);
    let source = if is_icd_file(file) {
        driver.name()
    } else {
        file
    };
    let summary = format!("{source} names {}, which is not there", driver.library);
    let is_leftover = driver
        .runtime()
        .is_some_and(|runtime| facts.loaded(runtime).is_some());
    let losses = if is_leftover {
        Vec::new()
    } else {
        facts.losses_of(driver)
    };
    let draft =
        FindingDraft::for_broken_driver(facts, &losses, FindingCode::LibraryMissing, file, summary)
            .all_evidence(message(driver));
    if is_leftover {
        let lead = "Another file registers the same driver, so";
        let draft = draft.fix(registration::disable(lead, driver, host));
        return draft.at_most(Severity::Warning);
    }
    let remove = registration::disable("If the driver was removed for good,", driver, host);
    let Some(runtime) = driver.runtime() else {
        return draft.fix(remove);
    };
    if let Some(vendor) = runtime
        .vendor()
        .filter(|vendor| has_no_gpu_of(facts, *vendor))
    {
        let draft = draft.evidence(format!(
            "The machine has no {} GPU that the driver could serve.",
            vendor.name()
        ));
        return draft
            .fix(registration::disable(
                "The file is left over, so",
                driver,
                host,
            ))
            .at_most(Severity::Warning);
    }
    match facts.installed(runtime) {
        Some(library) => {
            let path = &library.path;
            let step = FixStep::new(format!("Make it name {path}."));
            with_proof_of(facts, path, draft)
                .fix(registration::write_icd_file(step, file, path, host))
        }
        None => draft
            .fixes(drivers::install(runtime, "Install the driver", host))
            .fix(remove),
    }
}

/// Whether the PCI bus was seen, and is the only place where this maker's GPUs could be.
fn has_no_gpu_of(facts: &Facts, vendor: Vendor) -> bool {
    let host = facts.host;
    let is_lost = facts.losses.iter().any(|loss| loss.gpus.vendor == vendor);
    Vendor::ON_PCI.contains(&vendor)
        && host.gpus.is_some()
        && host.wsl.is_none()
        && host.gpus_of(vendor).next().is_none()
        && !is_lost
}

/// Drivers that are there and do not load. Those that stumble over the same file share a finding.
pub fn refused(facts: &Facts) -> Vec<FindingDraft> {
    let mut groups: Vec<RefusedDrivers> = Vec::new();
    for (index, driver) in facts.drivers() {
        if driver.status != DriverStatus::NotLoaded || is_absent(driver) {
            continue;
        }
        let error = driver.linker_error().unwrap_or_default();
        let is_same_cause = |group: &&mut RefusedDrivers| {
            error.file().is_some() && group.error.file() == error.file()
        };
        match groups.iter_mut().find(is_same_cause) {
            Some(group) => group.drivers.push((index, driver)),
            None => groups.push(RefusedDrivers {
                error,
                drivers: vec![(index, driver)],
            }),
        }
    }
    groups.iter().map(|group| group.draft(facts)).collect()
}

struct RefusedDrivers<'a> {
    error: LinkerError,
    drivers: Vec<(usize, &'a Driver)>,
}

impl RefusedDrivers<'_> {
    fn draft(&self, facts: &Facts) -> FindingDraft {
        let host = facts.host;
        let (_, first) = self.drivers[0];
        let names = wording::list(
            self.drivers
                .iter()
                .map(|(_, driver)| file_name(&driver.library)),
        );
        let is_one = self.drivers.len() == 1;
        let does_not_load = format!("{names} {} not load", if is_one { "does" } else { "do" });

        let draft = match &self.error {
            LinkerError::NotFound { file } => {
                let summary = format!(
                    "{names} {} {file}, which is not there",
                    if is_one { "needs" } else { "need" }
                );
                self.blame(facts, FindingCode::DependencyMissing, file, summary)
                    .fix(packages::search(file, host))
            }
            LinkerError::VersionMissing { file, .. } if !is_distributions(file) => {
                let summary = format!("{file} is too old for {names}");
                self.blame(facts, FindingCode::LibraryShadowed, file, summary)
                    .all_evidence(wording::setting_on(host, linker::SEARCH_PATH))
                    .fix(replace_old_copy())
            }
            LinkerError::VersionMissing { file, .. } => {
                let summary = format!(
                    "{does_not_load}, since the system's {} is too old",
                    file_name(file)
                );
                self.blame(facts, FindingCode::LibraryNotLoaded, file, summary)
                    .fix(FixStep::new(
                        "The driver was built for a newer system. Install a build of it for this \
                         distribution and release.",
                    ))
            }
            LinkerError::Denied { file } => {
                let fix =
                    FixStep::new("Let everyone read the file, and enter the folders above it.");
                self.blame(facts, FindingCode::LibraryNotLoaded, file, does_not_load)
                    .fix(fix.run_as_root(host, "sudo chmod a+r {}", &[file]))
            }
            _ if is_one => {
                let lead = "Install a build of it that fits this system, or";
                self.blame(
                    facts,
                    FindingCode::LibraryNotLoaded,
                    &first.library,
                    does_not_load,
                )
                .fix(registration::disable(lead, first, host))
            }
            other => {
                let file = other.file().unwrap_or_default();
                self.blame(facts, FindingCode::LibraryNotLoaded, file, does_not_load)
                    .fix(FixStep::new(format!(
                        "They all fail on {file}. Reinstall the package that it belongs to."
                    )))
            }
        };
        let registrations =
            wording::list(self.drivers.iter().map(|(_, driver)| &driver.registration));
        draft.evidence(format!(
            "The loader was told to load {names} by {registrations}."
        ))
    }

    fn blame(
        &self,
        facts: &Facts,
        code: FindingCode,
        culprit: &str,
        summary: String,
    ) -> FindingDraft {
        let drivers = self.drivers.iter();
        let losses: Vec<_> = drivers
            .clone()
            .flat_map(|(_, driver)| facts.losses_of(driver))
            .collect();
        let mut messages: Vec<_> = drivers
            .clone()
            .filter_map(|(_, driver)| message(driver))
            .collect();
        messages.dedup();
        FindingDraft::for_broken_driver(facts, &losses, code, culprit, summary)
            .all_evidence(messages)
            .about(drivers.map(|(index, _)| Symptom::Driver(*index)))
    }
}

/// For an old copy of a library, where no trial shows what would help.
pub fn replace_old_copy() -> FixStep {
    FixStep::new(format!(
        "Update that copy, or have a newer one found first: take its folder out of {}, or name \
         the newer one in {}.",
        linker::SEARCH_PATH,
        linker::PRELOAD
    ))
}

pub fn unregistered(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for runtime in Runtime::ALL {
        let mut files = facts
            .folder_in_force()
            .into_iter()
            .flat_map(|folder| &folder.files);
        let has_a_file = files.any(|file| file.runtime() == Some(runtime));
        if !facts.is_registered(runtime) && !has_a_file {
            drafts.extend(unregistered_runtime(facts, runtime));
        }
    }
    drafts
}

fn unregistered_runtime(facts: &Facts, runtime: Runtime) -> Option<FindingDraft> {
    let code = FindingCode::NotRegistered;
    let mut improvements = facts.improvements(TrialKind::UnusedLibrary);
    let improvement = improvements
        .find(|improvement| Runtime::of_library(improvement.library()) == Some(runtime));
    let path = match improvement {
        Some(improvement) => improvement.library(),
        None => &facts.installed(runtime)?.path,
    };
    let summary = format!(
        "{} is installed, and not registered with the loader",
        file_name(path)
    );
    let draft = match improvement {
        Some(improvement) => proved(facts, improvement, code, Severity::Note, path, summary)
            .evidence(when_loaded(facts, improvement)),
        None => {
            let mut losses = facts.losses_of_runtime(runtime).into_iter();
            let loss = losses.find(|loss| !loss.is_deliberate && !loss.gpus.others_are_listed)?;
            // Registering it is needed and is not enough, so a later rule may name what else is wrong.
            FindingDraft::for_loss(facts, loss, code, summary)
                .culprit(path)
                .alongside_others()
        }
    };
    let draft = draft.evidence(format!("No .icd file that the loader reads names {path}."));
    Some(draft.fix(registration::register(path, facts.loader, facts.host)))
}
