//! Phrases that several rules need.

use crate::model::{Extra, Failure, FailureKind, Fault, Stage, Trial};

/// `1 device`, `no device`, `2 devices`.
pub fn some(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

/// `a, 8 × b`: the items in order, with runs of equal ones counted, and of very many only the first.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const MOST_RUNS: usize = 32;
    let items: Vec<_> = items.into_iter().collect();
    let runs: Vec<_> = items
        .chunk_by(|a, b| a.as_ref() == b.as_ref())
        .take(MOST_RUNS)
        .collect();
    let rest = items.len() - runs.iter().map(|run| run.len()).sum::<usize>();
    let parts = runs.iter().map(|run| match run.len() {
        1 => run[0].as_ref().to_owned(),
        length => format!("{length} × {}", run[0].as_ref()),
    });
    parts
        .chain((rest > 0).then(|| format!("and {rest} more")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// As [`list`], if there is anything to list.
pub fn any<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Option<String> {
    Some(list(items)).filter(|text| !text.is_empty())
}

/// The line of a report that this was read from.
pub fn line(Extra { label, value }: &Extra) -> String {
    format!("{label} {value}").trim_end().to_owned()
}

/// `With A=1 and B unset`.
pub fn with_environment(trial: &Trial) -> String {
    let changes = trial.environment.iter().map(|(name, value)| match value {
        Some(value) => format!("{name}={value}"),
        None => format!("{name} unset"),
    });
    format!("With {}", changes.collect::<Vec<_>>().join(" and "))
}

/// `A is "1".`
pub fn setting(name: &str, value: &str) -> String {
    if value.is_empty() {
        format!("{name} is set and empty.")
    } else {
        format!("{name} is \"{value}\".")
    }
}

pub fn during(stage: Stage) -> String {
    if stage == Stage::Exit {
        "at exit".to_owned()
    } else {
        format!("while {}", stage.activity())
    }
}

pub fn does(failure: &Failure) -> &'static str {
    match failure.kind {
        FailureKind::Crashed => "crashes",
        FailureKind::TimedOut => "hangs",
        FailureKind::Exited => "ends the program",
        FailureKind::TooSlow => "is too slow",
        FailureKind::Error
        | FailureKind::Unknown
        | FailureKind::NoValue
        | FailureKind::BadReply
        | FailureKind::Skipped => "fails",
    }
}

/// `hangs at exit`.
pub fn gist(fault: &Fault) -> String {
    format!("{} {}", does(&fault.failure), during(fault.call.stage))
}

/// `crashes in CL_DEVICE_NAME on device 0 (SIGSEGV)`.
pub fn fault(Fault { call, failure, .. }: &Fault) -> String {
    let place = call
        .query
        .as_ref()
        .map_or_else(|| during(call.stage), |query| format!("in {query}"));
    let device = call
        .device
        .map(|index| format!(" on device {index}"))
        .unwrap_or_default();
    format!("{} {place}{device} ({})", does(failure), failure.detail)
}
