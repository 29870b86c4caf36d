//! The folder in which the loader looks for `.icd` files.

use super::draft::FindingDraft;
use super::proof::{self, proved};
use crate::doctor::advice::{access, environment, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::TrialKind;
use crate::snapshot::loader_rules::{VENDOR_PATH, VENDORS};

pub fn wrong(facts: &Facts) -> Option<FindingDraft> {
    closed(facts).or_else(|| misdirected(facts))
}

fn closed(facts: &Facts) -> Option<FindingDraft> {
    let folder = facts.folder_in_force()?;
    let (path, error) = (&folder.path, folder.error.as_ref()?);
    let severity = facts.error_unless_usable(Severity::Warning);
    let summary = format!("The loader cannot list {path}");
    let draft = FindingDraft::new(FindingCode::VendorsFolder, severity, path, summary)
        .evidence(error)
        .fix(access::let_read(path, facts.host))
        .about([Symptom::WrongFolder]);
    Some(draft.explains_all_losses(facts))
}

/// The folder that the loader was sent to.
struct ChosenFolder<'a> {
    path: &'a str,
    /// The variable that names it, unless it is built into the loader.
    variable: Option<&'a str>,
    /// ocl-icd takes a folder that does not exist for a library. This is the position of that "driver".
    mistaken_driver: Option<usize>,
}

impl<'a> ChosenFolder<'a> {
    fn of(facts: &Facts<'a>) -> Option<Self> {
        if let Some(path) = &facts.loader.vendors_folder {
            // The first release did not record the variable with the loader.
            let mut names = [VENDORS, VENDOR_PATH].into_iter();
            let on_host = names.find(|name| facts.host.variable(name) == Some(path));
            return Some(Self {
                path,
                variable: facts.loader.vendors_variable.as_deref().or(on_host),
                mistaken_driver: None,
            });
        }
        let (index, driver) = facts.drivers().find(|(_, driver)| {
            driver.registration == VENDORS
                && driver.path.is_none()
                && !driver.library.contains(".so")
        })?;
        Some(Self {
            path: &driver.library,
            variable: Some(VENDORS),
            mistaken_driver: Some(index),
        })
    }

    /// Whether it is known not to exist.
    fn is_absent(&self, facts: &Facts) -> bool {
        self.mistaken_driver.is_some()
            || (facts.host.is_linux() && facts.folder_in_force().is_none())
    }

    /// The start of a finding's summary.
    fn lead(&self) -> String {
        let path = self.path;
        match self.variable {
            Some(variable) => format!("{variable} sends the loader to {path}"),
            None => format!("The loader looks for drivers in {path}"),
        }
    }

    fn summary(&self, facts: &Facts) -> String {
        let lead = self.lead();
        if self.is_absent(facts) {
            format!("{lead}, and there is no such folder")
        } else if facts.snapshot.drivers.is_empty() {
            format!("{lead}, where no driver is registered")
        } else {
            format!("{lead}, which is not the system's folder")
        }
    }

    fn origin(&self, facts: &Facts) -> String {
        match self.variable {
            Some(variable) => wording::setting(variable, self.path),
            None => {
                let loader = facts.loader.path.as_deref().unwrap_or("the loader");
                format!("That folder is built into {loader}.")
            }
        }
    }
}

fn misdirected(facts: &Facts) -> Option<FindingDraft> {
    let folder = ChosenFolder::of(facts)?;
    // Someone who has filled a folder of their own does not miss the system's CPU drivers.
    let is_filled = facts
        .folder_in_force()
        .is_some_and(|folder| !folder.files.is_empty());
    let mut set_by_program = facts
        .host
        .program
        .iter()
        .flat_map(|program| &program.own_variables);
    let is_users = folder
        .variable
        .is_some_and(|variable| set_by_program.all(|name| name != variable));
    let is_meant = is_users && is_filled;
    let mut improvements = facts.improvements(TrialKind::SystemFolder);
    let draft = match improvements.find(|improvement| !is_meant || improvement.brings_out_gpu()) {
        Some(improvement) => away_from_the_system(facts, &folder, improvement),
        None => to_nowhere(facts, &folder)?,
    };
    let mistaken = folder.mistaken_driver.map(Symptom::Driver);
    Some(draft.about([Symptom::WrongFolder]).explains(mistaken))
}

/// A folder that the user has filled is no fault. But if it gives no usable device, and the system's
/// folder does, that is worth knowing beside whatever is wrong with the drivers in it.
pub fn system_has_more(facts: &Facts) -> Option<FindingDraft> {
    let folder = ChosenFolder::of(facts).filter(|_| facts.usable_devices == 0)?;
    let improvement = facts.improvements(TrialKind::SystemFolder).next()?;
    let summary = format!("{}, and the system's folder has a device", folder.lead());
    let draft = FindingDraft::new(
        FindingCode::VendorsFolder,
        Severity::Note,
        folder.path,
        summary,
    )
    .evidence(folder.origin(facts))
    .evidence(proof::outcome(facts, improvement))
    .fix(use_system_folder(facts, improvement))
    .about([Symptom::WrongFolder]);
    Some(draft)
}

pub fn use_system_folder(facts: &Facts, improvement: &Improvement) -> FixStep {
    let changes = &improvement.trial.environment;
    environment::change("Use the system's folder.", changes, facts.host)
}

fn away_from_the_system(
    facts: &Facts,
    folder: &ChosenFolder,
    improvement: &Improvement,
) -> FindingDraft {
    let code = FindingCode::VendorsFolder;
    let draft = proved(
        facts,
        improvement,
        code,
        Severity::Note,
        folder.path,
        folder.summary(facts),
    )
    .evidence(folder.origin(facts))
    .evidence(proof::outcome(facts, improvement))
    .fix(use_system_folder(facts, improvement));
    match &facts.host.conda {
        Some(conda) if folder.variable.is_none() && folder.path.starts_with(&conda.prefix) => {
            draft.fix(registration::link_conda_to_system(&conda.prefix))
        }
        _ => draft,
    }
}

/// For a variable that leads to no driver, where no trial shows what the system's folder would give.
fn to_nowhere(facts: &Facts, folder: &ChosenFolder) -> Option<FindingDraft> {
    let variable = folder.variable?;
    let may_be_absent = facts.snapshot.host.is_none() && facts.snapshot.drivers.is_empty();
    if !folder.is_absent(facts) && !may_be_absent {
        return None;
    }
    let severity = facts.error_unless_usable(Severity::Note);
    let draft = FindingDraft::new(
        FindingCode::VendorsFolder,
        severity,
        folder.path,
        folder.summary(facts),
    )
    .evidence(folder.origin(facts))
    .fix(environment::unset(
        "Correct the variable, or unset it.",
        variable,
        facts.host,
    ));
    Some(draft)
}
