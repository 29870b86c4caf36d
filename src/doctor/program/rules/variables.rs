//! A program that lacks a variable which the shell has, as services and desktop launchers do.

use std::cmp::Reverse;

use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::Severity;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::rules::proof::HelpfulSetting;
use crate::doctor::wording;
use crate::snapshot::{Program, TrialKind};

pub fn only_in_the_shell(facts: &Facts, _: &Program) -> Vec<FindingDraft> {
    let mut improvements: Vec<_> = facts.improvements(TrialKind::ShellVariable).collect();
    // The trial in which the fewest variables bring back the most leaves the others nothing to explain.
    improvements.sort_by_key(|improvement| {
        (
            Reverse(improvement.symptoms().len()),
            improvement.trial.environment.len(),
        )
    });

    let mut drafts = Vec::new();
    for improvement in improvements {
        let names = wording::list(improvement.trial.environment.keys());
        let setting = HelpfulSetting {
            code: FindingCode::ProgramLacksVariable,
            mildest: Severity::Warning,
            culprit: &names,
            summary: &format!("The program lacks this shell's value of {names}"),
            advice: "Give the program the same value.",
        };
        drafts.push(setting.proved_by(facts, improvement));
    }
    drafts
}
