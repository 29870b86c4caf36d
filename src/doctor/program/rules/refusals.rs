//! The builds, contexts, buffers and launches that a watched program asked for in vain.

use crate::catalog::{QueryId, constants, query};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::Facts;
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::{applications, reach};
use crate::doctor::rules::draft::FindingDraft;
use crate::doctor::wording;
use crate::document::View;
use crate::snapshot::{Device, FailedCall, Program, Request, build_log};

/// One cause mostly makes many calls fail. The first few of each severity tell it.
const MOST_FINDINGS: usize = 3;
/// As many lines of a log as a finding shows.
const LOG_LINES: usize = 12;
/// NVIDIA gives a byte of local memory for a kernel that has none.
const LEAST_LOCAL_MEMORY: u64 = 2;

pub fn refused(facts: &Facts, program: &Program) -> Vec<FindingDraft> {
    let calls = program.usage.iter().flat_map(|usage| &usage.failed_calls);
    let mut drafts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let mut alike: Vec<_> = calls.clone().collect();
        alike.retain(|call| severity_of(call, program) == severity);
        let further = alike.len().saturating_sub(MOST_FINDINGS);
        for (position, call) in alike.iter().take(MOST_FINDINGS).enumerate() {
            let mut draft = match call.request {
                Request::Build => failed_build(call, severity),
                _ => failed_call(facts, call, severity),
            };
            if further > 0 && position + 1 == MOST_FINDINGS {
                let calls = wording::count(further, "other kind");
                draft = draft.evidence(format!("{calls} of call failed too, which --json lists."));
            }
            if !call.is_overcome {
                draft = draft.fixes(applications::how_to_choose_a_device(program));
            }
            drafts.push(draft);
        }
    }
    drafts
}

/// Programs try out options and cached binaries as a matter of course, and seldom a launch.
fn severity_of(call: &FailedCall, program: &Program) -> Severity {
    match call.request {
        _ if !call.is_overcome => Severity::Error,
        Request::Build | Request::Other => Severity::Note,
        _ if program.has_failed() => Severity::Error,
        _ => Severity::Warning,
    }
}

/// ` on 0:0 NVIDIA H200`, if the device is known.
fn place(call: &FailedCall) -> String {
    let label = call.device.as_ref().map(|device| device.label());
    label.map_or(String::new(), |label| format!(" on {label}"))
}

fn outcome(call: &FailedCall) -> String {
    let times = match call.count {
        1 => String::new(),
        count => format!(", {count} times"),
    };
    format!("{} gave {}{times}.", call.function, call.error)
}

fn failed_build(call: &FailedCall, severity: Severity) -> FindingDraft {
    let place = place(call);
    let summary = if call.is_overcome {
        format!("A build of the program's failed{place}, and a later one succeeded")
    } else {
        format!("The program's kernels do not build{place}")
    };
    let options = match call.options.as_str() {
        "" => "It had no options.".to_owned(),
        options => format!("Its options: {options}"),
    };
    let first_error = build_log::first_error_line(&call.log);
    let lines = call.log.lines().skip(first_error.unwrap_or(0));
    let excerpt: Vec<_> = lines.take(LOG_LINES).collect();
    let advice = "Give the options and the log to the program's authors; --json has the whole log. \
                  If the machine has another driver for the device, try that.";
    FindingDraft::new(
        FindingCode::ProgramBuildFailed,
        severity,
        &call.function,
        summary,
    )
    .evidence(outcome(call))
    .evidence(options)
    .log(&excerpt.join("\n"))
    .fix(FixStep::new(advice))
}

fn failed_call(facts: &Facts, call: &FailedCall, severity: Severity) -> FindingDraft {
    let what = match call.request {
        Request::Context => "a context".to_owned(),
        Request::Buffer => "memory".to_owned(),
        Request::Launch if call.kernel.is_empty() => "a launch".to_owned(),
        Request::Launch => format!("a launch of {}", call.kernel),
        _ if call.kernel.is_empty() => call.function.clone(),
        _ => format!("{} for {}", call.function, call.kernel),
    };
    let sequel = if call.is_overcome {
        ", and went on"
    } else {
        ""
    };
    let summary = format!("The program was refused {what}{}{sequel}", place(call));
    let device = call.device.as_ref();
    let device = device.and_then(|device| reach::device_of(facts.snapshot, device));
    let mut errors = constants::ERRORS.iter();
    let cause = errors.find(|error| error.name == call.error);
    let advice = match call.request {
        Request::Buffer => {
            "Give the program less to work on at once, or a device with more memory."
        }
        Request::Launch => {
            "Lower the work-group size if the program has a setting for it. Otherwise give these \
             lines to its authors."
        }
        _ => "Give these lines to the program's authors.",
    };
    FindingDraft::new(
        FindingCode::ProgramCallFailed,
        severity,
        &call.function,
        summary,
    )
    .evidence(outcome(call) + &cause.map_or(String::new(), |error| format!(" {}", error.cause)))
    .all_evidence(sizes(call, device))
    .fix(FixStep::new(advice))
}

/// What was asked for, beside what the kernel and the device allow.
fn sizes(call: &FailedCall, device: Option<&Device>) -> Vec<String> {
    let limit = |id: QueryId| Some(View::PLAIN.value(id, device?.value(id)?));
    let in_bytes = |bytes| humansize::format_size(bytes, humansize::BINARY);
    let shape = |sizes: &[u64]| Vec::from_iter(sizes.iter().map(u64::to_string)).join(" × ");
    let mut sentences = Vec::new();

    if let Some(bytes) = call.bytes {
        let most = limit(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"));
        let all = limit(query!("CL_DEVICE_GLOBAL_MEM_SIZE"));
        let limits = most.zip(all).map(|(most, all)| {
            format!(" The device allows {most} in one buffer, and has {all} in all.")
        });
        let (size, limits) = (in_bytes(bytes), limits.unwrap_or_default());
        sentences.push(format!("It asked for {size}.{limits}"));
    }
    if !call.global_size.is_empty() {
        let groups = match shape(&call.local_size).as_str() {
            "" => "in groups of the driver's choice".to_owned(),
            size => format!("in groups of {size}"),
        };
        let items = shape(&call.global_size);
        sentences.push(format!("It asked for {items} work-items, {groups}."));

        let on_device = limit(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"));
        let each_way = limit(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
        let limits = [
            on_device.map(|size| format!("{size} work-items on this device")),
            each_way.map(|sizes| format!("within {sizes}")),
            call.kernel_work_group
                .map(|size| format!("{size} for this kernel")),
        ];
        let limits = wording::list_if_any(limits.into_iter().flatten());
        sentences.extend(limits.map(|limits| format!("A group may have {limits}.")));
    }
    if let Some(bytes) = call
        .kernel_local_memory
        .filter(|bytes| *bytes >= LEAST_LOCAL_MEMORY)
    {
        let most = limit(query!("CL_DEVICE_LOCAL_MEM_SIZE"));
        let most = most.map_or(String::new(), |most| format!(", and the device has {most}"));
        let size = in_bytes(bytes);
        sentences.push(format!("The kernel needs {size} of local memory{most}."));
    }
    sentences
}
