//! A program that has a loader, and gets fewer devices than the machine has.

use super::loader::use_matching_drivers;
use crate::doctor::advice::{access, environment, registration};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::reach::{DriverInProgram, barred_nodes};
use crate::doctor::rules::access::mode_and_group;
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::rules::proof;
use crate::doctor::rules::proof::proved;
use crate::doctor::wording;
use crate::snapshot::{
    DeviceSummary, Driver, FailedOpen, Program, ProgramEvidence, TrialKind, file_name, linker,
};

pub fn no_access(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let host = facts.host;
    let mut nodes = Vec::new();
    let mut vendor = None;
    for at in facts.snapshot.devices() {
        for node in barred_nodes(host, program, at, facts.snapshot.driver_of(at.platform)) {
            vendor = vendor.or(DeviceSummary::from(at).gpu_vendor());
            if !nodes.contains(&node) {
                nodes.push(node);
            }
        }
    }
    let Some(paths) = wording::list_if_any(nodes.iter().map(|node| &node.path)) else {
        return Vec::new();
    };
    let summary = format!("The program cannot open {paths}");
    let mut draft = FindingDraft::new(
        FindingCode::ProgramNoAccess,
        Severity::Error,
        paths,
        summary,
    );
    for node in nodes {
        if program.closed_nodes.contains(&node.path) {
            draft = draft
                .evidence(mode_and_group(node) + " The process is not in that group.")
                .fix(access::open_up(node, host));
            continue;
        }
        let fix = match (program.sandbox, vendor, &program.service) {
            (Some(sandbox), Some(vendor), _) => access::pass_in(sandbox, vendor, &[&node.path]),
            (None, _, Some(service)) => FixStep::new(
                "Set PrivateDevices=no for the service, and restart it.",
            )
            .run_as_root(host, "sudo systemctl edit {}", &[service]),
            _ => FixStep::new(
                "Have whatever starts the program pass the node in. In a systemd service, set \
                 PrivateDevices=no.",
            ),
        };
        draft = draft
            .evidence(format!(
                "The process has a /dev of its own, which lacks {}.",
                node.path
            ))
            .fix(fix);
    }
    vec![draft]
}

pub fn sandboxed(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(sandbox) = program.sandbox else {
        return Vec::new();
    };
    let lacking = working_drivers(facts)
        .into_iter()
        .filter(|(_, driver)| DriverInProgram::of(program, driver) != DriverInProgram::Loaded);
    let lacking = wording::list_if_any(lacking.map(|(_, driver)| driver.name()));
    let severity = if lacking.is_some() {
        Severity::Warning
    } else {
        Severity::Note
    };
    let summary = format!(
        "The program runs in {}, which has its own files and drivers",
        sandbox.name()
    );
    let draft = FindingDraft::new(
        FindingCode::ProgramSandboxed,
        severity,
        sandbox.name(),
        summary,
    )
    .evidence("The drivers that are installed out here are of no use to it.")
    .all_evidence(
        lacking.map(|names| format!("It was not seen to have loaded the drivers of {names}.")),
    )
    .fix(FixStep::new("Run `clexplore doctor` inside it."));
    vec![draft]
}

/// The drivers that have devices for clexplore.
fn working_drivers<'a>(facts: &Facts<'a>) -> Vec<(usize, &'a Driver)> {
    facts
        .drivers()
        .filter(|(_, driver)| facts.has_devices(driver))
        .collect()
}

pub fn lacks_drivers(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    if program.sandbox.is_some() {
        return Vec::new();
    }
    let mut drafts = Vec::new();
    for (index, driver) in working_drivers(facts) {
        let draft = match DriverInProgram::of(program, driver) {
            DriverInProgram::Refused(failure) => refused(facts, program, driver, failure),
            DriverInProgram::LeftOut => left_out(facts, program, driver),
            DriverInProgram::Loaded | DriverInProgram::NotTried => continue,
        };
        let mut devices = facts.snapshot.devices_from(&driver.library);
        let costs_gpu = devices.any(|at| DeviceSummary::from(at).gpu);
        let gravest = if costs_gpu {
            Severity::Error
        } else {
            facts.error_unless_usable(Severity::Warning)
        };
        drafts.push(draft.at_most(gravest).about([Symptom::Driver(index)]));
    }
    drafts
}

fn refused(
    facts: &Facts,
    program: &Program,
    driver: &Driver,
    failure: &FailedOpen,
) -> FindingDraft {
    let library = &driver.library;
    if let Some(bits) = program.other_word_size {
        let summary = format!("The program is {bits}-bit, and the drivers are not");
        let evidence = format!("Its loader cannot open {library}, which works for clexplore.");
        let code = FindingCode::ProgramWordSize;
        return FindingDraft::new(code, Severity::Error, &program.name, summary)
            .evidence(evidence)
            .fix(use_matching_drivers(bits));
    }
    let error = &failure.error;
    let file = error.file().unwrap_or(library);
    let mut own_libraries = program.own_libraries.iter();
    let draft = match own_libraries.find(|own| file_name(&own.path) == file_name(file)) {
        Some(own) => for_its_own_library(facts, file, &own.system_copy),
        None => for_no_known_reason(driver, file),
    };
    draft.evidence(format!("Its loader cannot open {library}, since {error}."))
}

fn for_its_own_library(facts: &Facts, file: &str, system_copy: &str) -> FindingDraft {
    let summary = format!("The program's own {file} keeps drivers from loading");
    let advice = "Have the system's copy loaded first.";
    let fix = environment::set(advice, linker::PRELOAD, system_copy, facts.host);
    FindingDraft::new(FindingCode::LibraryShadowed, Severity::Error, file, summary).fix(fix)
}

fn for_no_known_reason(driver: &Driver, file: &str) -> FindingDraft {
    let name = driver.name();
    let summary = format!("{name} works for clexplore, and does not load in the program");
    let advice = "Look at the libraries that the program brings, and at the search path that is \
                  built into it.";
    let code = FindingCode::ProgramLacksDriver;
    FindingDraft::new(code, Severity::Error, file, summary).fix(FixStep::new(advice))
}

fn left_out(facts: &Facts, program: &Program, driver: &Driver) -> FindingDraft {
    let summary = format!(
        "The program has not loaded {}, which works for clexplore",
        driver.name()
    );
    let loaded = wording::list_if_any(program.drivers.iter().map(|path| file_name(path)));
    let draft = FindingDraft::new(
        FindingCode::ProgramLacksDriver,
        Severity::Error,
        &driver.library,
        summary,
    )
    .all_evidence(loaded.map(|names| format!("It has loaded {names}.")));
    if program.seen_through == ProgramEvidence::Mappings {
        let advice = "Restart it, in case the driver was installed later. If that does not help, \
                      start it through doctor.";
        return draft
            .evidence("A running process does not show why a driver failed to load.")
            .fix(FixStep::new(advice).run("clexplore doctor -- PROGRAM", &[]));
    }
    let advice = "Look in its settings. If it leaves the variables alone, these choose the driver.";
    draft
        .evidence(
            "Its loader never tried that one. The program may set a variable of the loader itself.",
        )
        .fix(registration::load_alone(
            advice,
            &driver.library,
            facts.loader,
            facts.host,
        ))
}

/// Devices are gone under the program's conditions, and no rule has said why.
pub fn sees_less(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for improvement in facts.improvements(TrialKind::WithoutProgram) {
        let summary =
            "The program sees fewer devices than the machine has, and the cause is not known";
        let code = FindingCode::ProgramSeesLess;
        let mut draft = proved(
            facts,
            improvement,
            code,
            Severity::Warning,
            &program.name,
            summary,
        )
        .evidence(proof::outcome_when(
            facts,
            improvement,
            "Without its libraries, variables and user",
        ));
        if let Some(paths) =
            wording::list_if_any(program.own_libraries.iter().map(|library| &library.path))
        {
            draft = draft.evidence(format!("Its own libraries: {paths}."));
        }
        if let Some(names) = wording::list_if_any(&program.own_variables) {
            draft = draft.evidence(format!("It has other values than this shell for {names}."));
        }
        let losses = proof::regained(facts, improvement);
        if !losses.is_empty() {
            draft = draft.about(losses.iter().map(|loss| loss.symptom));
        }
        let advice =
            "Compare the way in which it is started with this shell, one difference at a time.";
        drafts.push(draft.fix(FixStep::new(advice)).unless_error_found());
    }
    drafts
}
