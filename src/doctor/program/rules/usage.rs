//! A program that was watched, and took no device or not the GPU.

use crate::catalog::{QueryId, query};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::{applications, reach};
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::document::View;
use crate::snapshot::{Device, DeviceUsage, Program, Usage};

/// A longer answer, such as a list of extensions, is not quoted.
const LONGEST_ANSWER: usize = 80;

pub fn no_device(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(usage) = &program.usage else {
        return Vec::new();
    };
    let has_worked = usage.devices.iter().any(DeviceUsage::has_had_work);
    let is_refused = usage.failed_calls.iter().any(|call| !call.is_overcome);
    // A context alone counts as use, unless the program has then given up.
    let is_content = !usage.devices.is_empty() && !program.has_failed();
    if has_worked || is_refused || is_content {
        return Vec::new();
    }
    let severity = if program.has_failed() {
        Severity::Error
    } else {
        Severity::Warning
    };
    let summary = if program.is_running() {
        "The program has used no OpenCL device so far"
    } else {
        "The program used no OpenCL device"
    };
    let code = FindingCode::ProgramUsesNoDevice;
    let draft = FindingDraft::new(code, severity, &program.name, summary)
        .all_evidence(what_it_asked(facts, usage))
        .fixes(ways_to_choose(program));
    // Where it was offered nothing, an error of the machine's is the better explanation.
    let is_offered_none = usage.passed_over.is_empty() && usage.devices.is_empty();
    if is_offered_none || program.crash_signal().is_some() {
        vec![draft.unless_error_found()]
    } else {
        vec![draft]
    }
}

pub fn passes_over_gpu(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let Some(usage) = &program.usage else {
        return Vec::new();
    };
    let used = usage.devices.iter().map(|own| own.device.label());
    let Some(used) = wording::list_if_any(used).filter(|_| facts.lists_gpu) else {
        return Vec::new();
    };
    let is_other_kind = |own: &DeviceUsage| !own.device.gpu && !own.device.name.is_empty();
    if !usage.devices.iter().all(is_other_kind) {
        return Vec::new();
    }
    let mut gpus = Vec::from_iter(&usage.passed_over);
    gpus.retain(|own| own.device.gpu);
    let mut evidence: Vec<_> = gpus.iter().map(|own| last_asked(facts, own)).collect();
    if gpus.is_empty() {
        let types = wording::list(&usage.asked_for);
        evidence.push(format!("It asked for {types}, and was offered no GPU."));
    }
    let summary = format!("The program used {used}, and no GPU");
    let code = FindingCode::ProgramPassesOverGpu;
    let draft = FindingDraft::new(code, Severity::Note, &program.name, summary);
    vec![draft.all_evidence(evidence).fixes(ways_to_choose(program))]
}

fn what_it_asked(facts: &Facts, usage: &Usage) -> Vec<String> {
    let offered = usage.devices.iter().chain(&usage.passed_over);
    let evidence: Vec<_> = offered.map(|own| last_asked(facts, own)).collect();
    if !evidence.is_empty() {
        return evidence;
    }
    let Some(types) = wording::list_if_any(&usage.asked_for) else {
        return vec![match wording::list_if_any(&usage.unfinished_calls) {
            Some(functions) => format!("It has not come back from {functions}."),
            None => "It asked for the platforms, and not for their devices.".to_owned(),
        }];
    };
    let mut evidence = vec![format!("It asked for {types}, and was offered no device.")];
    let on_machine = facts.snapshot.devices().map(|at| {
        let name = at.device.name().unwrap_or("unnamed");
        format!("{} {name}{}", at.address(), kind_of(Some(at.device)))
    });
    let on_machine = wording::list_if_any(on_machine);
    evidence.extend(on_machine.map(|devices| format!("The machine has {devices}.")));
    evidence
}

/// What a program asks last before it turns away is often its reason.
fn last_asked(facts: &Facts, usage: &DeviceUsage) -> String {
    let device = reach::device_of(facts.snapshot, &usage.device);
    let with_answer = |name: &String| {
        let answer = || {
            let id = QueryId::named(name)?;
            Some(View::PLAIN.value(id, device?.value(id)?))
        };
        match answer().filter(|answer| answer.len() <= LONGEST_ANSWER) {
            Some(answer) => format!("{name} ({answer})"),
            None => name.clone(),
        }
    };
    let label = usage.device.label() + &kind_of(device);
    let deed = match usage.contexts {
        0 => format!("It passed over {label}"),
        _ => format!("It made a context on {label}, and built nothing there"),
    };
    match wording::list_if_any(usage.last_asked.iter().map(with_answer)) {
        Some(queries) => format!("{deed}. It asked last for {queries}."),
        None => format!("{deed}. It asked nothing about it."),
    }
}

/// ` (CPU)`, if the type is known.
fn kind_of(device: Option<&Device>) -> String {
    let id = query!("CL_DEVICE_TYPE");
    let kind = device.and_then(|device| device.value(id));
    kind.map_or(String::new(), |kind| {
        format!(" ({})", View::PLAIN.value(id, kind))
    })
}

fn ways_to_choose(program: &Program) -> Vec<FixStep> {
    let steps = applications::how_to_choose_a_device(program);
    if !steps.is_empty() {
        return steps;
    }
    let advice = "Look in the program's settings and its documentation for how it chooses a \
                  device, and what it demands of one.";
    vec![FixStep::new(advice)]
}
