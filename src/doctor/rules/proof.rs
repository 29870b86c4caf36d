//! Starts the findings that a trial has proved, and words the proof.

use std::collections::HashSet;

use super::draft::FindingDraft;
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

/// Gives a finding the weight of what a trial brought back, and lets it explain all of that.
pub fn back_up(draft: FindingDraft, facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let regained = regained(facts, improvement);
    let is_regained = |loss: &&Loss| regained.iter().any(|own| own.symptom == loss.symptom);
    let mut draft = draft
        .at_least(weight(facts, improvement, &regained))
        .explains(improvement.symptoms())
        .explains(regained.iter().map(|loss| loss.symptom));
    for (index, driver) in facts.drivers() {
        let gains_devices = improvement.trial.sole_library().is_none()
            && !facts.has_devices(driver)
            && facts.losses_of(driver).iter().any(is_regained);
        let was_tried = improvement.trial.sole_library() == Some(&driver.library);
        // More devices are no cure for a crash.
        if (gains_devices || was_tried) && facts.faults[index].is_empty() {
            draft = draft.explains([Symptom::Driver(index)]);
        }
    }
    for index in &improvement.mended_drivers {
        let faults = &facts.faults[*index];
        draft = draft.log(faults.first().map_or("", |fault| &fault.output));
    }
    let joint_fault = facts.joint_fault.filter(|_| improvement.mends_joint_fault);
    draft.log(joint_fault.map_or("", |fault| &fault.output))
}

/// The missing GPUs that the trial lists.
pub fn regained<'a>(facts: &'a Facts, improvement: &Improvement) -> Vec<&'a Loss<'a>> {
    let losses = facts.losses.iter();
    losses
        .filter(|loss| is_regained(loss, improvement))
        .collect()
}

pub fn is_regained(loss: &Loss, improvement: &Improvement) -> bool {
    let mut devices = improvement.devices.iter();
    // The trial may merely list, through another driver, the twins that were never missing.
    let alike = improvement
        .trial
        .devices
        .iter()
        .filter(|device| loss.gpus.could_be(device));
    !loss.is_passed_through()
        && devices.any(|(device, _)| loss.gpus.could_be(device))
        && alike.count() > loss.gpus.listed_twins
}

fn weight(facts: &Facts, improvement: &Improvement, regained: &[&Loss]) -> Severity {
    let mut severities = vec![facts.error_unless_usable(Severity::Note)];
    severities.extend(regained.iter().map(|loss| loss.severity));
    severities.extend(weight_of_unknown_gpu(facts, improvement));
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

/// For a GPU that the host's facts did not show to be missing, and of whose maker none is listed.
fn weight_of_unknown_gpu(facts: &Facts, improvement: &Improvement) -> Option<Severity> {
    let listed = facts.listed.iter().filter(|device| device.gpu);
    let makers: HashSet<_> = listed.map(|gpu| gpu.vendor_id).collect();
    let is_unknown = |device: &DeviceSummary| {
        device.gpu
            && !makers.contains(&device.vendor_id)
            && !facts.losses.iter().any(|loss| loss.gpus.could_be(device))
    };
    let severity = match facts.host.scheduler {
        Some(_) => Severity::Warning,
        None => Severity::Error,
    };
    let mut devices = improvement.devices.iter();
    devices
        .any(|(device, _)| is_unknown(device))
        .then_some(severity)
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
