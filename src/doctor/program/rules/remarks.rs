//! What else is worth knowing about a program.

use std::collections::BTreeSet;

use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::reach::{DriverInProgram, needed_among, needed_nodes};
use crate::doctor::program::view;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::snapshot::{Driver, Program, ProgramState, file_name};

pub fn crashed(_: &Facts, program: &Program) -> Vec<FindingDraft> {
    // These come from a person or from a service manager, and tell of no fault.
    const FROM_OUTSIDE: [&str; 4] = ["SIGHUP", "SIGINT", "SIGPIPE", "SIGTERM"];
    let Some(signal) = program.crash_signal() else {
        return Vec::new();
    };
    let severity = if FROM_OUTSIDE.contains(&signal) {
        Severity::Warning
    } else {
        Severity::Error
    };
    let unfinished = program.usage.iter().flat_map(|own| &own.unfinished_calls);
    let evidence = match wording::list_if_any(unfinished) {
        Some(functions) => format!("It was inside {functions} then."),
        None => "Whether OpenCL has a part in that is not known.".to_owned(),
    };
    let summary = match program.state {
        ProgramState::Exited { status } => {
            format!(
                "The program exited with status {status}, which is how a shell reports {signal}"
            )
        }
        _ => format!("The program was ended by {signal}"),
    };
    let loaded = wording::list_if_any(program.drivers.iter().map(|path| file_name(path)));
    let mut draft = FindingDraft::new(
        FindingCode::ProgramCrashed,
        severity,
        &program.name,
        summary,
    )
    .evidence(evidence)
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

/// A driver keeps its GPU's nodes open from the moment that it lists the GPU.
pub fn holds_no_gpu(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(open_nodes) = &program.open_nodes else {
        return Vec::new();
    };
    let explained = [
        &program.closed_nodes,
        &program.absent_nodes,
        &program.later_nodes,
    ];
    let mut drafts = Vec::new();
    for (_, driver) in facts.drivers() {
        let mut paths = BTreeSet::new();
        let mut is_explained = false;
        for at in facts.snapshot.devices_from(&driver.library) {
            let nodes = needed_nodes(facts.host, at, Some(driver)).concat();
            paths.extend(nodes.iter().map(|node| &node.path));
            let lost = |paths| needed_among(paths, facts.host, at, Some(driver));
            is_explained |= explained.iter().any(|paths| !lost(paths).is_empty());
        }
        let is_loaded = DriverInProgram::of(program, driver) == DriverInProgram::Loaded;
        let holds_any = paths.iter().any(|path| open_nodes.contains(path));
        if is_loaded && !holds_any && !is_explained && !paths.is_empty() {
            drafts.push(without_nodes(program, driver, &wording::list(paths)));
        }
    }
    drafts
}

fn without_nodes(program: &Program, driver: &Driver, paths: &str) -> FindingDraft {
    let summary = format!(
        "The process has loaded {}, and has no node of its GPU open",
        driver.name()
    );
    let code = FindingCode::ProgramHoldsNoGpu;
    let mut draft = FindingDraft::new(code, Severity::Warning, &program.name, summary).evidence(
        format!("It does not hold {paths}. It was refused, has not asked, or has let go."),
    );
    if let Some(list) = wording::list_if_any(view::confinements(program)) {
        let advice = "Look for a denial in the system's log, and allow the access in that policy.";
        draft = draft
            .evidence(format!("It is confined by {list}."))
            .fix(FixStep::new(advice).run("journalctl -b -g 'denied|DENIED|SECCOMP'", &[]));
    }
    let advice = "To see what it asks and is told, start it through doctor.";
    draft.fix(FixStep::new(advice).run("clexplore doctor -- PROGRAM", &[]))
}
