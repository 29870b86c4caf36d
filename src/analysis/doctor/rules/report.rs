//! What drivers, the dynamic linker and the shell have printed into another program's report.

use std::collections::HashSet;

use super::registration::{broken, file_not_found};
use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::health::tells_of_crash;
use crate::analysis::doctor::wording;
use crate::model::{Extra, Subject, file_name};

/// As many as a snapshot can have drivers.
const MOST_LIBRARIES: usize = 256;

/// The lines that stand for no query, with the name of the device or platform among whose answers they stand.
fn stray_lines<'a>(
    case: &Case<'a>,
) -> impl Iterator<Item = (Option<&'a str>, &'a Extra)> + use<'a> {
    let snapshot = case.snapshot;
    let devices = snapshot
        .devices()
        .map(|at| (at.device.name(), &at.device.extras));
    let platforms = snapshot
        .platforms
        .iter()
        .map(|platform| (platform.name(), &platform.extras));
    let all = devices.chain(platforms).chain([(None, &snapshot.extras)]);
    all.flat_map(|(name, lines)| lines.iter().map(move |line| (name, line)))
}

fn quoted(line: &str) -> String {
    format!("The report has: {line}")
}

pub fn crash(case: &Case) -> Vec<Draft> {
    let lines: Vec<_> = stray_lines(case)
        .filter(|(_, line)| tells_of_crash(line))
        .collect();
    let Some((subject, _)) = lines.first() else {
        return Vec::new();
    };
    let place = subject
        .map(|name| format!(" while it described {name}"))
        .unwrap_or_default();
    let summary = format!("The program that wrote this report crashed{place}");
    let draft = Draft::new(Severity::Error, subject.unwrap_or("a driver"), summary)
        .evidences(lines.iter().map(|(_, line)| quoted(&wording::line(line))));
    vec![draft.fix(Step::ask_the_machine())]
}

pub fn library_missing(case: &Case) -> Vec<Draft> {
    let mut seen = HashSet::new();
    let draft = |(_, line)| {
        let line = wording::line(line);
        // A driver or a loader puts a word of its own first.
        let file = file_not_found(&line)?
            .rsplit(": ")
            .next()
            .filter(|file| seen.insert(file.to_string()))?;
        let advice = "Reinstall the driver that it belongs to or, if that was removed for good, delete its .icd file.";
        let fix = Step::new(advice).run("grep -rlF {} /etc/OpenCL/vendors", &[file]);
        let summary = format!("{} is asked for, and is not there", file_name(file));
        Some(
            broken(case, file, file, summary)
                .evidence(quoted(&line))
                .fix(fix),
        )
    };
    stray_lines(case)
        .filter_map(draft)
        .take(MOST_LIBRARIES)
        .collect()
}

pub fn not_loaded(case: &Case) -> Vec<Draft> {
    let lines = stray_lines(case).map(|(_, line)| wording::line(line));
    let refusals =
        lines.filter(|line| line.starts_with("dlerror") && file_not_found(line).is_none());
    let evidence: Vec<_> = refusals.map(|line| quoted(&line)).collect();
    if evidence.is_empty() {
        return Vec::new();
    }
    let draft = broken(
        case,
        "",
        "a driver",
        "The dynamic linker refuses a library".to_owned(),
    );
    vec![draft.evidences(evidence).fix(Step::ask_the_machine())]
}
