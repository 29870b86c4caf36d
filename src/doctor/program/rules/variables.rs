//! A program that lacks a variable which the shell has, as services and desktop launchers do.

use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::Severity;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::rules::settings::{self, Setting};
use crate::snapshot::{Program, TrialKind};

const FROM_THE_SHELL: Setting = Setting {
    trial: TrialKind::ShellVariable,
    tried_for: None,
    code: FindingCode::ProgramLacksVariable,
    mildest: Severity::Warning,
    culprit: "{variables}",
    summary: "The program lacks this shell's value of {variables}",
    advice: "Give the program the same value.",
    more: None,
};

pub fn only_in_the_shell(facts: &Facts, _: &Program) -> Vec<FindingDraft> {
    settings::drafts(facts, &[FROM_THE_SHELL])
}
