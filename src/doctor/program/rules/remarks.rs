//! What else is worth knowing about a program.

use std::collections::BTreeSet;

use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::reach::needed_among;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::snapshot::{Program, ProgramEvidence, ProgramState, file_name};

pub fn crashed(_: &Facts, program: &Program) -> Vec<FindingDraft> {
    let ProgramState::Killed { signal } = &program.state else {
        return Vec::new();
    };
    let summary = format!("The program was ended by {signal}");
    let loaded = wording::list_if_any(program.drivers.iter().map(|path| file_name(path)));
    let mut draft = FindingDraft::new(
        FindingCode::ProgramCrashed,
        Severity::Warning,
        &program.name,
        summary,
    )
    .evidence("Whether OpenCL has a part in that is not known.")
    .all_evidence(loaded.map(|names| format!("It had loaded {names}.")));
    if program.drivers.len() > 1 {
        let advice = "To see whether one driver is the cause, give the program one at a time.";
        draft = draft.fix(FixStep::new(advice).run("clexplore run -d SELECTOR -- PROGRAM", &[]));
    }
    vec![draft.unless_error_found()]
}

pub fn outdated(_: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(paths) = wording::list_if_any(&program.replaced_drivers) else {
        return Vec::new();
    };
    let summary = "The program still runs a driver that has since been replaced";
    let draft = FindingDraft::new(
        FindingCode::ProgramOutdated,
        Severity::Warning,
        paths,
        summary,
    );
    vec![draft.fix(FixStep::new("Restart the program."))]
}

/// A driver looks for its GPUs once, so a service that starts before their nodes exist never has them.
pub fn started_early(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let mut paths = BTreeSet::new();
    for at in facts.snapshot.devices() {
        let driver = facts.snapshot.driver_of(at.platform);
        let nodes = needed_among(&program.later_nodes, facts.host, at, driver);
        paths.extend(nodes.iter().map(|node| &node.path));
    }
    let has_asked = program.loader.is_some() || !program.drivers.is_empty();
    let Some(paths) = wording::list_if_any(paths).filter(|_| has_asked) else {
        return Vec::new();
    };
    let summary = "The program has probably started before the GPU was ready";
    let evidence = format!(
        "{paths} appeared after the program started, and the program does not have that open."
    );
    let advice = "Restart the program. If it starts at boot, have it wait for the GPU, for \
                  instance by running `clexplore list` as root just before it.";
    let draft = FindingDraft::new(
        FindingCode::ProgramStartedEarly,
        Severity::Warning,
        paths,
        summary,
    );
    vec![draft.evidence(evidence).fix(FixStep::new(advice))]
}

pub fn no_opencl(_: &Facts, program: &Program) -> Vec<FindingDraft> {
    let has_tried = !program.drivers.is_empty() || !program.failed_drivers.is_empty();
    let is_hidden = program.sandbox.is_some()
        || (program.seen_through == ProgramEvidence::Nothing && program.user.is_some());
    if has_tried || is_hidden {
        return Vec::new();
    }
    let (summary, evidence) = match (&program.loader, program.seen_through) {
        (Some(loader), _) => (
            "The program has an OpenCL loader, and has loaded no driver",
            format!(
                "It uses {loader}. Either it has not asked for platforms, or it sends the loader \
                 to a folder without drivers."
            ),
        ),
        (None, ProgramEvidence::Nothing) => (
            "The program could not be watched",
            "It wrote no trace. It may be linked statically or to another C library than glibc, \
             or run with raised rights."
                .to_owned(),
        ),
        (None, _) => (
            "The program was not seen to use OpenCL",
            "It has loaded no OpenCL loader. It may do so only later, have OpenCL switched off, \
             or hand the work to a process that cannot be traced, as Flatpak, Snap and `env -i` \
             do."
            .to_owned(),
        ),
    };
    let advice = "Start the part of the program that uses OpenCL. While that runs, give doctor \
                  the id of the process.";
    let draft = FindingDraft::new(
        FindingCode::ProgramNoOpencl,
        Severity::Warning,
        &program.name,
        summary,
    )
    .evidence(evidence)
    .fix(FixStep::new(advice).run("clexplore doctor --pid N", &[]));
    vec![draft.unless_error_found()]
}
