//! Variables that hide devices or break a driver, and drivers that need one to show theirs.

use std::cmp::Reverse;

use super::draft::FindingDraft;
use super::proof::{self, HelpfulSetting, proved};
use crate::doctor::advice::{drivers, environment};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::wording;
use crate::snapshot::{Host, TrialKind, file_name};

/// For each driver, the trial of this kind in which the fewest variables bring back the most.
fn best_for_each_driver<'a>(facts: &'a Facts, kind: TrialKind) -> Vec<&'a Improvement<'a>> {
    let mut improvements: Vec<_> = facts.improvements(kind).collect();
    improvements.sort_by_key(|improvement| {
        let trial = improvement.trial;
        (
            &trial.library,
            Reverse(improvement.symptoms().len()),
            trial.environment.len(),
        )
    });
    improvements.dedup_by_key(|improvement| &improvement.trial.library);
    improvements
}

/// The present values of the variables that a trial changed.
fn settings(host: &Host, improvement: &Improvement) -> Vec<String> {
    let names = improvement.trial.environment.keys();
    names
        .filter_map(|name| wording::setting_on(host, name))
        .collect()
}

pub fn hiding_variable(facts: &Facts) -> Vec<FindingDraft> {
    let improvements = best_for_each_driver(facts, TrialKind::Unhidden);
    improvements
        .into_iter()
        .map(|improvement| hidden(facts, improvement))
        .collect()
}

fn hidden(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let (host, changes) = (facts.host, &improvement.trial.environment);
    let culprit = wording::list(changes.keys());
    let summary = format!(
        "{culprit} hides {}",
        wording::count(improvement.devices.len(), "device")
    );
    let fix = match &host.scheduler {
        Some(scheduler) => FixStep::new(format!(
            "{scheduler} sets this for the job. Leave it, and ask {scheduler} for the GPUs that \
             you need."
        )),
        None => environment::change(
            "Unless you or a scheduler meant it, unset it.",
            changes,
            host,
        ),
    };
    // To pick some of a driver's devices is what these variables are for.
    let leaves_some = facts
        .snapshot
        .devices_from(improvement.library())
        .next()
        .is_some();
    let mildest = if leaves_some {
        Severity::Note
    } else {
        Severity::Warning
    };
    proved(
        facts,
        improvement,
        FindingCode::HiddenByVariable,
        mildest,
        &culprit,
        summary,
    )
    .all_evidence(settings(host, improvement))
    .evidence(proof::outcome(facts, improvement))
    .fix(fix)
}

pub fn breaking_variable(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for improvement in best_for_each_driver(facts, TrialKind::Untuned) {
        let changes = &improvement.trial.environment;
        let culprit = wording::list(changes.keys());
        let summary = format!("{culprit} breaks {}", file_name(improvement.library()));
        let advice = "Unset it, and take it out of the shell profile or the script that sets it.";
        let draft = proved(
            facts,
            improvement,
            FindingCode::BrokenByVariable,
            Severity::Warning,
            &culprit,
            summary,
        )
        .all_evidence(settings(facts.host, improvement))
        .evidence(proof::outcome(facts, improvement))
        .all_evidence(proof::mended_failures(facts, improvement))
        .fix(environment::change(advice, changes, facts.host));
        drafts.push(draft);
    }
    drafts
}

/// rusticl is the answer for a missing GPU only where nothing else explains the loss.
pub fn rusticl_for_gpus(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for improvement in facts.improvements(TrialKind::RusticlEnabled) {
        if improvement.brings_out_gpu() {
            let losses = proof::regained(facts, improvement);
            let draft =
                rusticl_off(facts, improvement).about(losses.iter().map(|loss| loss.symptom));
            drafts.push(draft.at_most(facts.error_unless_gpu(Severity::Note)));
        }
    }
    drafts
}

/// Its CPU device is missed only when there is no other, and no other reason for that.
pub fn rusticl_as_last_resort(facts: &Facts) -> Vec<FindingDraft> {
    if facts.usable_devices > 0 {
        return Vec::new();
    }
    let improvements = facts.improvements(TrialKind::RusticlEnabled);
    improvements
        .map(|improvement| rusticl_off(facts, improvement).unless_error_found())
        .collect()
}

pub fn rusticl_as_extra(facts: &Facts) -> Vec<FindingDraft> {
    let improvements = facts.improvements(TrialKind::RusticlEnabled);
    improvements
        .map(|improvement| rusticl_off(facts, improvement).at_most(Severity::Note))
        .collect()
}

fn rusticl_off(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    const VARIABLE: &str = "RUSTICL_ENABLE";
    let summary = match facts.host.variable(VARIABLE) {
        None | Some("") => format!("rusticl is off until {VARIABLE} asks for it"),
        Some(value) => format!("{VARIABLE} is \"{value}\", which leaves a driver of rusticl off"),
    };
    let setting = HelpfulSetting {
        code: FindingCode::RusticlOff,
        mildest: Severity::Note,
        culprit: VARIABLE,
        summary: &summary,
        advice: "To use it, set the variable.",
    };
    setting.proved_by(facts, improvement)
}

/// The way to Mesa's rusticl, with the very setting that a trial found to work, if one did.
pub fn use_rusticl(facts: &Facts, loss: &Loss) -> Option<FixStep> {
    let mut improvements = facts.improvements(TrialKind::RusticlEnabled);
    match improvements.find(|improvement| improvement.brings_out_gpu()) {
        Some(improvement) => {
            let advice = "Use Mesa's rusticl, which lists the GPU once it is switched on.";
            Some(environment::change(
                advice,
                &improvement.trial.environment,
                facts.host,
            ))
        }
        None => drivers::use_rusticl(&loss.gpus, facts.host),
    }
}
