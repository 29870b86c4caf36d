//! `check` on many machines, each of which gets a verdict of its own.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::bail;
use serde::Serialize;

use super::command::{Check, CheckFormat};
use crate::command::batch::BatchFile;
use crate::command::inputs::{UnreadableFile, collect_batch};
use crate::command::options::Common;
use crate::command::output;
use crate::command::verdict::Outcome;
use crate::document::{Span, Text, Tone, count, text};
use crate::snapshot::Snapshot;

/// What is kept of one machine's check.
struct MachineVerdict {
    passed: bool,
    /// The words of the chosen format.
    reasons: Text,
    json: Option<serde_json::Value>,
    warnings: Vec<String>,
}

#[derive(Default, Serialize)]
struct FleetJson {
    passed: bool,
    machines: Vec<serde_json::Value>,
    unreadable: Vec<UnreadableFile>,
}

/// The answer is yes only if every machine passes. `format` is `None` for `--quiet`.
pub fn run(
    check: &Check,
    paths: &[PathBuf],
    format: Option<CheckFormat>,
    common: &Common,
) -> Outcome {
    let batch = collect_batch(paths, common)?;
    let mut lines = Vec::new();
    let mut json = FleetJson::default();
    let mut passing = 0;
    let judge = |snapshot| verdict_on(&snapshot, check, format, common);
    batch.read(common.run, judge, |position, result| {
        let file = &batch.files[position];
        match result {
            Ok(verdict) => {
                for warning in verdict.warnings.iter().filter(|_| format.is_some()) {
                    output::warn(format_args!("{}: {warning}", file.name));
                }
                passing += usize::from(verdict.passed);
                lines.push(line(file, verdict.passed, &verdict.reasons, format));
                if let Some(mut machine) = verdict.json {
                    machine["source"] = file.name.as_str().into();
                    json.machines.push(machine);
                }
            }
            Err(error) => {
                let reason = format!("unreadable: {}", error.root_cause());
                lines.push(line(file, false, &reason, format));
                json.unreadable.push(UnreadableFile::new(file, &error));
            }
        }
        ControlFlow::Continue(())
    });

    let machines = batch.files.len();
    json.passed = passing == machines;
    if format == Some(CheckFormat::Text) {
        let tone = if json.passed { Tone::Good } else { Tone::Bad };
        let tally = format!("{passing} of {} passed.", count(machines, "machine"));
        lines.push(vec![tone.of(tally)]);
    }
    match format {
        Some(CheckFormat::Json) => output::print_json(&json)?,
        Some(_) => output::print_styled(&text::render_lines(&lines))?,
        None => {}
    }
    // If all that were read pass, the answer is neither yes nor no.
    let unreadable = json.unreadable.len();
    if unreadable > 0 && passing + unreadable == machines {
        bail!(
            "{unreadable} of {} could not be read",
            count(machines, "file")
        );
    }
    Ok(json.passed.into())
}

fn verdict_on(
    whole: &Snapshot,
    check: &Check,
    format: Option<CheckFormat>,
    common: &Common,
) -> MachineVerdict {
    let selected = Check::select(whole, common);
    let report = check.report(whole, &selected, common);
    MachineVerdict {
        passed: report.passed,
        reasons: match format {
            Some(CheckFormat::Line) => report.one_line(whole),
            _ => report.reasons(whole).into(),
        },
        json: (format == Some(CheckFormat::Json)).then(|| serde_json::json!(report)),
        warnings: whole.warnings.clone(),
    }
}

fn line(file: &BatchFile, passed: bool, reasons: &str, format: Option<CheckFormat>) -> Vec<Span> {
    let words = Tone::Plain.of(format!("{}: {reasons}", file.host));
    match (format, passed) {
        (Some(CheckFormat::Line), _) => vec![words],
        (_, true) => vec![Tone::Good.of("✓ "), words],
        (_, false) => vec![Tone::Bad.of("✗ "), words],
    }
}
