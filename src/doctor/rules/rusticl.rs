//! Mesa's rusticl, which is off until it is asked for.
//!
//! It is a way around for a GPU that its maker's driver does not list, and hardly ever the cause. So
//! it is offered only where no cause was found.

use super::draft::FindingDraft;
use super::proof;
use super::settings::Setting;
use crate::doctor::advice::{drivers, environment};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Improvement, Loss};
use crate::doctor::finding::{FixStep, Severity};
use crate::snapshot::TrialKind;

const OFF: Setting = Setting {
    trial: TrialKind::RusticlEnabled,
    tried_for: None,
    code: FindingCode::RusticlOff,
    mildest: Severity::Note,
    culprit: "{variables}",
    summary: "rusticl is off until {variables} asks for it",
    advice: "To use it, set the variable.",
    more: None,
};

/// The trial in which rusticl lists these GPUs.
pub fn lists<'a>(facts: &'a Facts, loss: &Loss) -> Option<&'a Improvement<'a>> {
    let mut improvements = facts.improvements(OFF.trial);
    improvements.find(|improvement| proof::is_regained(loss, improvement))
}

pub fn for_gpus(facts: &Facts, loss: &Loss) -> Option<FindingDraft> {
    let gravest = loss.gravest_if_chosen(facts.error_unless_gpu(Severity::Note));
    let draft = off(facts, lists(facts, loss)?);
    Some(draft.about([loss.symptom]).at_most(gravest))
}

/// Its other devices are missed only when there is none, and no other reason for that.
pub fn as_last_resort(facts: &Facts) -> Option<FindingDraft> {
    let improvement = facts.improvements(OFF.trial).next()?;
    Some(off(facts, improvement).unless_error_found())
}

pub fn as_extra(facts: &Facts) -> Vec<FindingDraft> {
    let draft = |improvement| off(facts, improvement).at_most(Severity::Note);
    facts.improvements(OFF.trial).take(1).map(draft).collect()
}

fn off(facts: &Facts, improvement: &Improvement) -> FindingDraft {
    let draft = OFF.proved_by(facts, improvement);
    match facts.host.variable("RUSTICL_ENABLE") {
        None | Some("") => draft,
        Some(value) => draft.continuing(&format!(": it is \"{value}\", which is not enough")),
    }
}

/// The way to rusticl, with the very setting that a trial found to work, if one did.
pub fn use_rusticl(facts: &Facts, loss: &Loss) -> Option<FixStep> {
    let Some(improvement) = lists(facts, loss) else {
        return drivers::use_rusticl(&loss.gpus, facts.host);
    };
    let advice = "Use Mesa's rusticl, which lists the GPU once it is switched on.";
    Some(environment::change(
        advice,
        &improvement.trial.environment,
        facts.host,
    ))
}
