//! What drivers, the dynamic linker and the shell have printed into another program's report.

use std::collections::HashSet;

use super::draft::FindingDraft;
use super::libraries::replace_old_copy;
use crate::doctor::advice::place::is_distributions;
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, tells_of_crash};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::{advice, wording};
use crate::snapshot::{Extra, LinkerError, Snapshot, file_name, loader_rules};

/// As many as a snapshot can have drivers.
const MOST_LIBRARIES: usize = 256;

/// A line that stands for no query.
struct StrayLine<'a> {
    /// The name of the device or the platform among whose answers it stands.
    subject: Option<&'a str>,
    extra: &'a Extra,
}

fn stray_lines(snapshot: &Snapshot) -> Vec<StrayLine<'_>> {
    let mut sources = Vec::new();
    for at in snapshot.devices() {
        sources.push((at.device.name(), &at.device.extras));
    }
    for platform in &snapshot.platforms {
        sources.push((platform.name(), &platform.extras));
    }
    sources.push((None, &snapshot.extras));

    let mut lines = Vec::new();
    for (subject, extras) in sources {
        lines.extend(extras.iter().map(|extra| StrayLine { subject, extra }));
    }
    lines
}

fn quote(line: &StrayLine) -> String {
    format!("The report has: {}", wording::report_line(line.extra))
}

pub fn crash(facts: &Facts) -> Option<FindingDraft> {
    let mut lines = stray_lines(facts.snapshot);
    lines.retain(|line| tells_of_crash(line.extra));
    let first = lines.first()?;
    let mut summary = "The program that wrote this report crashed".to_owned();
    if let Some(name) = first.subject {
        summary += &format!(" while it described {name}");
    }
    let culprit = first.subject.unwrap_or("a driver");
    let draft = FindingDraft::new(FindingCode::DriverFault, Severity::Error, culprit, summary)
        .all_evidence(lines.iter().map(quote))
        .fix(advice::ask_the_machine());
    Some(draft)
}

/// A finding for each library that the dynamic linker complains of.
pub fn linker_errors(facts: &Facts) -> Vec<FindingDraft> {
    let mut seen = HashSet::new();
    let mut drafts = Vec::new();
    for line in stray_lines(facts.snapshot) {
        let text = wording::report_line(line.extra);
        let error = LinkerError::parse(&text);
        let is_linkers = error != LinkerError::Other || text.starts_with("dlerror");
        if is_linkers
            && drafts.len() < MOST_LIBRARIES
            && seen.insert(error.file().map(String::from))
        {
            drafts.push(of_linker_error(facts, &error).evidence(quote(&line)));
        }
    }
    drafts
}

fn of_linker_error(facts: &Facts, error: &LinkerError) -> FindingDraft {
    let blame = |code, culprit: &str, summary: String| {
        FindingDraft::for_broken_driver(facts, &[], code, culprit, summary)
    };
    match error {
        LinkerError::NotFound { file } => {
            let summary = format!("{} is asked for, and is not there", file_name(file));
            let advice = "Reinstall the driver that it belongs to or, if that was removed for \
                          good, delete its .icd file.";
            let fix =
                FixStep::new(advice).run("grep -rlF {} {}", &[file, loader_rules::DEFAULT_FOLDER]);
            blame(FindingCode::LibraryMissing, file, summary).fix(fix)
        }
        LinkerError::VersionMissing {
            file, needed_by, ..
        } if !is_distributions(file) => {
            let summary = format!("{file} is too old for {}", file_name(needed_by));
            blame(FindingCode::LibraryShadowed, file, summary).fix(replace_old_copy())
        }
        _ => {
            let summary = "The dynamic linker refuses a library".to_owned();
            let culprit = error.file().unwrap_or("a driver");
            blame(FindingCode::LibraryNotLoaded, culprit, summary).fix(advice::ask_the_machine())
        }
    }
}
