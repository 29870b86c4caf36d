//! A program that was not seen to call OpenCL, for which nothing can be called all clear.

use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::applications;
use crate::doctor::program::rules::loader::use_matching_drivers;
use crate::doctor::rules::draft::FindingDraft;
use crate::snapshot::{Program, ProgramEvidence, Unwatched, UnwatchedReason};

pub fn no_opencl(_: &Facts, program: &Program) -> Vec<FindingDraft> {
    let has_tried_drivers = !program.drivers.is_empty() || !program.failed_drivers.is_empty();
    // Only a program that `doctor` has started could have been seen to make calls.
    let is_launched = program.wait_end.is_some();
    let needs_no_word = !is_launched && (has_tried_drivers || program.sandbox.is_some());
    if program.usage.is_some() || needs_no_word {
        return Vec::new();
    }
    let (summary, evidence) = match (&program.loader, program.seen_through) {
        _ if has_tried_drivers => (
            "The program has loaded OpenCL drivers, and its calls could not be seen",
            "It may have a loader built in, or have replaced the variable LD_PRELOAD.".to_owned(),
        ),
        (_, ProgramEvidence::Nothing) if program.user.is_some() => (
            "The process could not be looked at",
            "Only root may read the libraries and variables of another user's process.".to_owned(),
        ),
        (_, ProgramEvidence::Nothing) => (
            "The program could not be watched",
            "Nothing was seen of it, so whether it uses OpenCL is not known.".to_owned(),
        ),
        (Some(loader), ProgramEvidence::Watcher) => (
            "The program has an OpenCL loader, and was not seen to call it",
            format!(
                "It has loaded {loader}. It may call that later, have OpenCL switched off, or \
                 send its calls to a library that its launcher preloads."
            ),
        ),
        (Some(loader), _) => (
            "The program has an OpenCL loader, and has loaded no driver",
            format!(
                "It uses {loader}. Either it has not asked for platforms, or it sends the loader \
                 to a folder without drivers."
            ),
        ),
        (None, _) => (
            "The program was not seen to use OpenCL",
            "No loader was seen in it. It may open one only later, have OpenCL switched off, or \
             hand the work to a process that cannot be watched, as Flatpak and Snap do."
                .to_owned(),
        ),
    };
    let code = FindingCode::ProgramNoOpencl;
    let draft = FindingDraft::new(code, Severity::Warning, &program.name, summary)
        .evidence(evidence)
        .all_evidence(program.unwatched.iter().map(why_unwatched))
        .fixes(applications::how_to_choose_a_device(program))
        .fixes(program.other_word_size.map(use_matching_drivers))
        .fix(way_to_see_more(program));
    vec![draft.unless_error_found()]
}

fn why_unwatched(Unwatched { path, reason }: &Unwatched) -> String {
    let reason = match reason {
        UnwatchedReason::Static => "it is linked statically",
        UnwatchedReason::OtherWordSize => "it is a 32-bit program",
        UnwatchedReason::RaisedRights => "it runs with its owner's rights",
        UnwatchedReason::VariablesReplaced => "it was started with other variables",
        UnwatchedReason::Unknown => "it may run in a sandbox, or with another C library than glibc",
    };
    format!("{path} could not be watched: {reason}.")
}

fn way_to_see_more(program: &Program) -> FixStep {
    if program.seen_through == ProgramEvidence::Nothing && program.user.is_some() {
        return FixStep::new("Run doctor as root, or as that user.");
    }
    let advice = "Start the part of the program that uses OpenCL. While that runs, give doctor \
                  the id of the process.";
    FixStep::new(advice).run("clexplore doctor --pid N", &[])
}
