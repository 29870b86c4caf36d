//! Drivers' libraries that are absent, or that the dynamic linker refuses.

use super::dependencies;
use super::draft::FindingDraft;
use super::unregistered::with_proof_of;
use crate::doctor::advice::place::is_distributions;
use crate::doctor::advice::{access, drivers, packages, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Loss, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Driver, DriverStatus, LinkerError, Vendor, file_name, is_icd_file, linker};

fn message(driver: &Driver) -> Option<String> {
    driver.error.as_ref().map(ToString::to_string)
}

pub fn missing(facts: &Facts, index: usize, driver: &Driver) -> Option<FindingDraft> {
    let draft = if facts.is_for_other_programs(driver) {
        for_other_programs(facts, driver)
    } else if facts.is_absent(driver) {
        absent_library(facts, driver).all_evidence(dependencies::namesakes(facts, &driver.library))
    } else {
        return None;
    };
    Some(draft.about([Symptom::Driver(index)]))
}

/// All programs read one vendors folder, and each passes over the libraries of the other word size.
/// So the file must stay.
fn for_other_programs(facts: &Facts, driver: &Driver) -> FindingDraft {
    let is_for_others = |(_, driver): (_, &Driver)| facts.is_for_other_programs(driver);
    let mut losses = facts.losses_of(driver);
    losses.retain(|loss| facts.drivers_for(loss).into_iter().all(is_for_others));
    let (name, file) = (driver.name(), &driver.registration);
    if losses.is_empty() && !facts.drivers().all(is_for_others) {
        let summary = format!("{name} is for programs of another word size");
        return FindingDraft::new(FindingCode::OtherWordSize, Severity::Note, file, summary)
            .evidence("Those programs need it, and it does no harm to the others.");
    }
    let summary = format!(
        "{} is installed only for programs of another word size",
        driver.library
    );
    let advice = "Leave the file as it is, and install the driver for this word size too";
    let known = driver
        .runtime()
        .and_then(|runtime| drivers::install(runtime, advice, facts.host));
    FindingDraft::for_broken_driver(facts, &losses, FindingCode::LibraryMissing, file, summary)
        .all_evidence(dependencies::namesakes(facts, &driver.library))
        .fix(known.unwrap_or_else(|| FixStep::new(format!("{advice}."))))
}

fn blame_registration(facts: &Facts, driver: &Driver, losses: &[&Loss]) -> FindingDraft {
    let file = &driver.registration;
    let source = if is_icd_file(file) {
        driver.name()
    } else {
        file
    };
    let summary = format!("{source} names {}, which is not there", driver.library);
    FindingDraft::for_broken_driver(facts, losses, FindingCode::LibraryMissing, file, summary)
        .all_evidence(message(driver))
}

fn absent_library(facts: &Facts, driver: &Driver) -> FindingDraft {
    let host = facts.host;
    let disable = |lead| registration::disable(lead, driver, host);
    let remove = disable("If the driver was removed for good,");
    let draft = blame_registration(facts, driver, &facts.losses_of(driver));
    let Some(runtime) = driver.runtime() else {
        return draft.fix(remove);
    };

    if facts.loaded(runtime).is_some() {
        // No GPU is missing for the sake of this file.
        blame_registration(facts, driver, &[])
            .fix(disable("Another file registers the same driver, so"))
            .at_most(Severity::Warning)
    } else if let Some(vendor) = runtime.vendor()
        && has_no_gpu_of(facts, vendor)
    {
        let maker = vendor.name();
        let evidence = format!("The machine has no {maker} GPU that the driver could serve.");
        draft
            .evidence(evidence)
            .fix(disable("The file is left over, so"))
            .at_most(Severity::Warning)
    } else if let Some(library) = facts.installed(runtime) {
        let path = &library.path;
        let step = FixStep::new(format!("Make it name {path}."));
        let fix = registration::write_icd_file(step, &driver.registration, path, host);
        with_proof_of(facts, path, draft).fix(fix)
    } else {
        draft
            .fixes(drivers::install(runtime, "Install the driver", host))
            .fix(remove)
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
        if driver.status != DriverStatus::NotLoaded
            || facts.is_absent(driver)
            || facts.is_for_other_programs(driver)
        {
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
        let draft = match &self.error {
            LinkerError::NotFound { file } | LinkerError::WrongWordSize { file } => {
                self.lack(facts, file)
            }
            LinkerError::VersionMissing { file, .. } => self.need_a_newer(facts, file),
            LinkerError::Denied { file } => self.may_not_read(facts, file),
            _ => self.fail_otherwise(facts),
        };
        let files = wording::list(self.drivers.iter().map(|(_, driver)| &driver.registration));
        draft.evidence(format!("The registration is in {files}."))
    }

    fn names(&self) -> String {
        let libraries = self.drivers.iter().map(|(_, driver)| &driver.library);
        wording::list(libraries.map(|library| file_name(library)))
    }

    /// The drivers' names, and then the form of a verb that agrees with their number.
    fn names_with(&self, singular: &str, plural: &str) -> String {
        let verb = if self.drivers.len() == 1 {
            singular
        } else {
            plural
        };
        format!("{} {verb}", self.names())
    }

    fn do_not_load(&self) -> String {
        self.names_with("does not load", "do not load")
    }

    fn lack(&self, facts: &Facts, file: &str) -> FindingDraft {
        let they_need = self.names_with("needs", "need");
        let summary = format!("{they_need} {file}, which is not there");
        self.blame(facts, FindingCode::DependencyMissing, file, summary)
            .all_evidence(dependencies::namesakes(facts, file))
            .fix(packages::search(file, facts.host))
    }

    fn need_a_newer(&self, facts: &Facts, file: &str) -> FindingDraft {
        if !is_distributions(file) {
            let summary = format!("{file} is too old for {}", self.names());
            return self
                .blame(facts, FindingCode::LibraryShadowed, file, summary)
                .all_evidence(wording::setting_on(facts.host, linker::SEARCH_PATH))
                .fix(replace_old_copy());
        }
        let (lead, name) = (self.do_not_load(), file_name(file));
        let summary = format!("{lead}, since the system's {name} is too old");
        let advice = "The driver was built for a newer system. Install a build of it for this \
                      distribution and release.";
        self.blame(facts, FindingCode::LibraryNotLoaded, file, summary)
            .fix(FixStep::new(advice))
    }

    fn may_not_read(&self, facts: &Facts, file: &str) -> FindingDraft {
        let code = FindingCode::LibraryNotLoaded;
        self.blame(facts, code, file, self.do_not_load())
            .fix(access::let_read(file, facts.host))
    }

    fn fail_otherwise(&self, facts: &Facts) -> FindingDraft {
        let code = FindingCode::LibraryNotLoaded;
        if let [(_, driver)] = self.drivers[..] {
            let lead = "Install a build of it that fits this system, or";
            return self
                .blame(facts, code, &driver.library, self.do_not_load())
                .fix(registration::disable(lead, driver, facts.host));
        }
        let file = self.error.file().unwrap_or_default();
        let advice = format!("They all fail on {file}. Reinstall the package that it belongs to.");
        self.blame(facts, code, file, self.do_not_load())
            .fix(FixStep::new(advice))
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
