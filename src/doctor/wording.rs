//! Phrases that several rules need.

use crate::doctor::gpus::{GpuHardware, MissingGpus};
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::{Extra, Failure, FailureKind, Fault, Gpu, Host, Stage, WriteObstacle};

/// The most different items that a list names.
pub const LONGEST_LIST: usize = 32;
/// The most characters of a variable's value that are quoted.
const LONGEST_VALUE: usize = 400;

/// `1 device`, `no device`, `2 devices`.
pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// `a, 8 × b`: the items in order, with runs of equal ones counted, and of very many only the first.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let mut parts = Vec::new();
    let mut unnamed = items.len();
    for run in items
        .chunk_by(|a, b| a.as_ref() == b.as_ref())
        .take(LONGEST_LIST)
    {
        let item = run[0].as_ref();
        parts.push(match run.len() {
            1 => item.to_owned(),
            length => format!("{length} × {item}"),
        });
        unnamed -= run.len();
    }
    if unnamed > 0 {
        parts.push(format!("and {unnamed} more"));
    }
    parts.join(", ")
}

/// As [`list`], if there is anything to list.
pub fn list_if_any<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Option<String> {
    Some(list(items)).filter(|text| !text.is_empty())
}

/// The start of a text, with a sign if there is more.
pub fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The line of a report that this was read from.
pub fn report_line(Extra { label, value }: &Extra) -> String {
    format!("{label} {value}").trim_end().to_owned()
}

/// `With A=1 and B unset`.
pub fn with_environment(changes: &EnvironmentChanges) -> String {
    let mut parts = Vec::new();
    for (name, value) in changes {
        parts.push(match value {
            Some(value) => format!("{name}={}", shortened(value, LONGEST_VALUE)),
            None => format!("{name} unset"),
        });
    }
    format!("With {}", parts.join(" and "))
}

/// `A is "1".`
pub fn setting(name: &str, value: &str) -> String {
    if value.is_empty() {
        format!("{name} is set and empty.")
    } else {
        format!("{name} is \"{}\".", shortened(value, LONGEST_VALUE))
    }
}

/// As [`setting`], if the host has the variable.
pub fn setting_on(host: &Host, name: &str) -> Option<String> {
    Some(setting(name, host.variable(name)?))
}

/// `NVIDIA 10de:2335 at 0000:c3:00.0`.
pub fn gpu(gpu: &Gpu) -> String {
    let ids = format!(
        "{:04x}:{:04x} at {}",
        gpu.vendor_id, gpu.device_id, gpu.address
    );
    match gpu.vendor() {
        Some(vendor) => format!("{} {ids}", vendor.name()),
        None => ids,
    }
}

pub fn missing_gpus(gpus: &MissingGpus) -> String {
    match &gpus.hardware {
        GpuHardware::Cards(cards) => list(cards.iter().copied().map(gpu)),
        GpuHardware::Board(board) => format!("the {} GPU at {}", gpus.vendor.name(), board.node),
        GpuHardware::NodesOnly => format!("the {} GPU", gpus.vendor.name()),
    }
}

/// What follows a folder's name in a sentence on why it cannot be used.
pub fn obstacle(obstacle: WriteObstacle) -> &'static str {
    match obstacle {
        WriteObstacle::ReadOnly => "is on a read-only file system",
        WriteObstacle::Denied => "is read-only for this user",
        WriteObstacle::Full => "is on a file system that is full",
        WriteObstacle::Absent => "does not exist",
        WriteObstacle::NoExec => "is mounted with noexec, so that no code can run from it",
        WriteObstacle::Other => "cannot be written to",
    }
}

pub fn during(stage: Stage) -> String {
    if stage == Stage::Exit {
        "at exit".to_owned()
    } else {
        format!("while {}", stage.activity())
    }
}

/// The verb for a failure: `crashes`, `hangs` and so on.
pub fn verb(failure: &Failure) -> &'static str {
    match failure.kind {
        FailureKind::Crashed => "crashes",
        FailureKind::TimedOut => "hangs",
        FailureKind::Exited => "ends the program",
        FailureKind::TooSlow => "is too slow",
        _ => "fails",
    }
}

/// `hangs at exit`.
pub fn fault_in_brief(fault: &Fault) -> String {
    format!("{} {}", verb(&fault.failure), during(fault.call.stage))
}

/// `crashes in CL_DEVICE_NAME on device 0 (SIGSEGV)`.
pub fn fault_in_full(Fault { call, failure, .. }: &Fault) -> String {
    let mut place = match &call.query {
        Some(query) => format!("in {query}"),
        None => during(call.stage),
    };
    if let Some(index) = call.device {
        place += &format!(" on device {index}");
    }
    format!("{} {place} ({})", verb(failure), failure.detail)
}
