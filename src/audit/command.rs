//! The `audit` command: checks what each device reports against the OpenCL specification.

use std::path::PathBuf;

use serde::Serialize;

use super::view::document;
use super::{Exemption, SubjectAudit, Violation, audit_snapshot};
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::Outcome;
use crate::probe::Extent;

const ABOUT_THE_RESULT: &str = "\
Each device is held against the specification for its own version and profile. Only reported values
are checked, so this is not a conformance test. The exit status is 1 if there is an error. A note is
a rule that many good drivers break, and does not change the exit status.";

#[derive(clap::Args)]
#[command(after_help = ABOUT_THE_RESULT)]
pub struct AuditArgs {
    /// Audit this snapshot or report, or - for standard input, instead of this machine
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// The output format
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

#[derive(Default, Serialize)]
struct AuditJson<'a> {
    violations: Vec<ViolationJson<'a>>,
    not_audited: Vec<ExemptionJson>,
}

#[derive(Serialize)]
struct ViolationJson<'a> {
    platform: usize,
    /// It is `null` for a violation by the platform itself.
    device: Option<usize>,
    #[serde(flatten)]
    violation: &'a Violation,
    summary: String,
}

#[derive(Serialize)]
struct ExemptionJson {
    platform: usize,
    device: Option<usize>,
    reason: Exemption,
}

pub fn run(args: &AuditArgs, common: &Common) -> Outcome {
    let source = Source::open(args.file.as_deref(), Extent::default(), common)?;
    let snapshot = source.warn_and_select(&common.devices);
    let audits = audit_snapshot(&snapshot);
    match common.format(args.format) {
        OutputFormat::Json => output::print_json(&json(&audits))?,
        _ if audits.is_empty() => {}
        format => output::print_document(&document(&audits, common.view()), format)?,
    }
    let has_error = audits
        .iter()
        .flat_map(|audit| &audit.violations)
        .any(Violation::is_error);
    // If no device was audited, that must not pass for a clean result.
    let was_audited = |audit: &SubjectAudit| {
        audit.device.is_some() && audit.exemption != Some(Exemption::UnknownVersion)
    };
    Ok((audits.iter().any(was_audited) && !has_error).into())
}

fn json<'a>(audits: &'a [SubjectAudit]) -> AuditJson<'a> {
    let mut json = AuditJson::default();
    for audit in audits {
        let platform = audit.platform.index;
        let device = audit.device.map(|device| device.index);
        for violation in &audit.violations {
            let summary = violation.summary();
            json.violations.push(ViolationJson {
                platform,
                device,
                violation,
                summary,
            });
        }
        if let Some(reason) = audit.exemption {
            json.not_audited.push(ExemptionJson {
                platform,
                device,
                reason,
            });
        }
    }
    json
}
