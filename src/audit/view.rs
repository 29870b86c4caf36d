//! What `audit` found, as a document.

use super::{Exemption, SubjectAudit, Violation, ViolationSeverity};
use crate::document::{Block, Tone, View, count, machine};
use crate::snapshot::DeviceAt;

/// A part for each device, and for each platform that breaks a rule. It ends with the totals.
pub fn document(audits: &[SubjectAudit], view: View) -> Vec<Block> {
    let mut blocks = Vec::new();
    for audit in audits {
        if audit.device.is_none() && audit.violations.is_empty() {
            continue;
        }
        blocks.push(Block::title(title(audit)));
        for violation in &audit.violations {
            blocks.extend(violation_blocks(violation, view));
        }
        blocks.extend(remark(audit));
    }
    blocks.push(totals(audits));
    blocks
}

fn title(audit: &SubjectAudit) -> String {
    let platform = audit.platform;
    let Some(device) = audit.device else {
        return format!("Platform {} {}", platform.index, machine::name(platform));
    };
    let title = format!(
        "Device {}",
        machine::device_title(DeviceAt { platform, device })
    );
    match device.version() {
        Some(version) => format!("{title} (OpenCL {})", version.short()),
        None => title,
    }
}

fn violation_blocks(violation: &Violation, view: View) -> [Block; 2] {
    let (tone, marker) = match violation.severity {
        ViolationSeverity::Error => (Tone::Bad, "error"),
        ViolationSeverity::Note => (Tone::Warning, "note "),
    };
    let label = view.label(violation.queries[0]);
    let reference = format!("{}: {}", violation.rule, violation.source);
    [
        Block::item(tone, marker, format!("{label}: {}.", violation.summary())),
        Block::Item(
            Tone::Plain.of(" ".repeat(marker.len())),
            Tone::Faint.of(reference),
        ),
    ]
}

fn remark(audit: &SubjectAudit) -> Option<Block> {
    let sentence = match audit.exemption {
        Some(Exemption::CustomDevice) => {
            "Not audited: the specification's rules do not bind a custom device."
        }
        Some(Exemption::UnknownVersion) => "Not audited: its version of OpenCL is unknown.",
        Some(Exemption::UnknownProfile) => "Minimums were not audited: its profile is unknown.",
        None if audit.violations.is_empty() => {
            return Some(Block::item(
                Tone::Good,
                "✓",
                "No recorded value breaks a rule.",
            ));
        }
        None => return None,
    };
    Some(Block::Paragraph(Tone::Faint.of(sentence)))
}

fn totals(audits: &[SubjectAudit]) -> Block {
    let violations = audits.iter().flat_map(|audit| &audit.violations);
    let (errors, notes): (Vec<&Violation>, Vec<_>) =
        violations.partition(|violation| violation.is_error());
    let tone = if errors.is_empty() {
        Tone::Plain
    } else {
        Tone::Bad
    };
    Block::Verdict(tone.of(format!(
        "{} and {}. Only reported values were checked; this is not a conformance test.",
        count(errors.len(), "error"),
        count(notes.len(), "note"),
    )))
}
