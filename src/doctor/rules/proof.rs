//! Starts the findings that a trial has proved, and words the proof.

use super::draft::FindingDraft;
use crate::doctor::advice::environment;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Loss, Symptom};
use crate::doctor::finding::Severity;
use crate::doctor::wording;
use crate::snapshot::{DeviceSummary, Fault, Stage};

/// The finding weighs as much as what the trial brought back, and no less than `mildest`.
pub fn proved(
    facts: &Facts,
    improvement: &Improvement,
    code: FindingCode,
    mildest: Severity,
    culprit: &str,
    summary: impl Into<String>,
) -> FindingDraft {
    let draft = FindingDraft::new(code, mildest, culprit, summary).about(improvement.symptoms());
    back_up(draft, facts, improvement)
}

/// The wording of a finding whose fix is to keep the setting that a trial made.
pub struct HelpfulSetting<'a> {
    pub code: FindingCode,
    pub mildest: Severity,
    pub culprit: &'a str,
    pub summary: &'a str,
    pub advice: &'a str,
}

impl HelpfulSetting<'_> {
    pub fn proved_by(&self, facts: &Facts, improvement: &Improvement) -> FindingDraft {
        let changes = &improvement.trial.environment;
        proved(
            facts,
            improvement,
            self.code,
            self.mildest,
            self.culprit,
            self.summary,
        )
        .evidence(outcome(facts, improvement))
        .fix(environment::change(self.advice, changes, facts.host))
    }
}

/// Gives a finding the weight of what a trial brought back, and lets it explain all of that.
pub fn back_up(draft: FindingDraft, facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let mut draft = draft
        .at_least(weight(facts, improvement))
        .explains(improvement.symptoms())
        .explains(regained(facts, improvement).iter().map(|loss| loss.symptom));
    for (index, driver) in facts.drivers() {
        let gains_devices = improvement.trial.sole_library().is_none()
            && !facts.has_devices(driver)
            && facts
                .losses_of(driver)
                .iter()
                .any(|loss| is_regained(loss, improvement));
        if gains_devices || improvement.trial.sole_library() == Some(&driver.library) {
            draft = draft.explains([Symptom::Driver(index)]);
        }
    }
    for index in &improvement.mended_drivers {
        let faults = &facts.faults[*index];
        draft = draft.log(faults.first().map_or("", |fault| &fault.output));
    }
    draft
}

/// The missing GPUs that the trial lists.
pub fn regained<'a>(facts: &'a Facts, improvement: &Improvement) -> Vec<&'a Loss<'a>> {
    let losses = facts.losses.iter();
    losses
        .filter(|loss| is_regained(loss, improvement))
        .collect()
}

fn is_regained(loss: &Loss, improvement: &Improvement) -> bool {
    let mut devices = improvement.devices.iter();
    !loss.is_passed_through() && devices.any(|(device, _)| loss.gpus.could_be(device))
}

fn weight(facts: &Facts, improvement: &Improvement) -> Severity {
    let mut severities = vec![facts.error_unless_usable(Severity::Note)];
    for (device, _) in &improvement.devices {
        severities.push(weight_of_device(facts, device));
    }
    for index in &improvement.mended_drivers {
        severities.extend(
            facts.faults[*index]
                .iter()
                .map(|fault| weight_of_fault(fault)),
        );
    }
    if improvement.mends_joint_fault {
        severities.extend(facts.joint_fault.map(weight_of_fault));
    }
    if !improvement.mended_platforms.is_empty() {
        severities.push(Severity::Error);
    }
    severities.into_iter().min().unwrap_or(Severity::Note)
}

/// A device weighs something only if it is a GPU, and no other of its maker is listed.
fn weight_of_device(facts: &Facts, device: &DeviceSummary) -> Severity {
    let mut listed = facts.listed.iter();
    if !device.gpu || listed.any(|other| other.gpu && other.vendor_id == device.vendor_id) {
        return Severity::Note;
    }
    let losses = facts
        .losses
        .iter()
        .filter(|loss| loss.gpus.could_be(device));
    match losses.map(|loss| loss.severity).min() {
        Some(severity) => severity,
        None if facts.host.scheduler.is_some() => Severity::Warning,
        None => Severity::Error,
    }
}

/// By the time it exits, a program has done its work.
pub fn weight_of_fault(fault: &Fault) -> Severity {
    if fault.call.stage == Stage::Exit {
        Severity::Warning
    } else {
        Severity::Error
    }
}

/// `With A=1, 1 device appears: name.`
pub fn outcome(facts: &Facts, improvement: &Improvement) -> String {
    let condition = wording::with_environment(&improvement.trial.environment);
    outcome_when(facts, improvement, &condition)
}

/// As [`outcome`], with other words for what the trial changed.
pub fn outcome_when(facts: &Facts, improvement: &Improvement, condition: &str) -> String {
    let mut changes = Vec::new();
    let mended = improvement.mended_drivers.iter();
    let names = mended.map(|index| facts.snapshot.drivers[*index].name());
    if let Some(names) = wording::list_if_any(names) {
        let verb = if improvement.mended_drivers.len() == 1 {
            "works"
        } else {
            "work"
        };
        changes.push(format!("{names} {verb}"));
    } else if improvement.mends_joint_fault {
        changes.push("all drivers work together".to_owned());
    }
    if !improvement.mended_platforms.is_empty() {
        changes.push("the test kernel runs".to_owned());
    }
    let devices = &improvement.devices;
    if let Some(names) = wording::list_if_any(devices.iter().map(|(device, _)| &device.name)) {
        let verb = if devices.len() == 1 {
            "appears"
        } else {
            "appear"
        };
        changes.push(format!(
            "{} {verb}: {names}",
            wording::count(devices.len(), "device")
        ));
    }
    format!("{condition}, {}.", changes.join(", and "))
}

/// A sentence on each failure that the trial mended, as it was before.
pub fn mended_failures(facts: &Facts, improvement: &Improvement) -> Vec<String> {
    let mut sentences = Vec::new();
    for index in &improvement.mended_drivers {
        let driver = &facts.snapshot.drivers[*index];
        if let Some(fault) = facts.faults[*index].first() {
            sentences.push(format!(
                "{} {}.",
                driver.name(),
                wording::fault_in_full(fault)
            ));
        } else if let Some(error) = &driver.error {
            sentences.push(error.to_string());
        }
    }
    if let Some(fault) = facts.joint_fault
        && improvement.mends_joint_fault
        && sentences.is_empty()
    {
        sentences.push(format!(
            "An OpenCL program {}.",
            wording::fault_in_full(fault)
        ));
    }
    sentences
}
