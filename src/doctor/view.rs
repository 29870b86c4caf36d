//! A diagnosis as a document: the chain, the findings, and the verdict.

use super::{Diagnosis, Finding, Link, LinkCheck, LinkState, Severity};
use crate::document::{Block, Text, Tone, count};

/// A driver can print without end, and says why it died last.
const LOG_LINES: usize = 12;
/// Longer evidence says the same of one query or device after another, and is cut to this many lines.
const EVIDENCE_LINES: usize = 5;

/// How much of a note is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Notes {
    /// A line each, since a healthy machine has some.
    Brief,
    Whole,
}

pub fn document(diagnosis: &Diagnosis, notes: Notes) -> Vec<Block> {
    let mut blocks = vec![Block::title(if diagnosis.sample {
        "Diagnosis of the built-in sample"
    } else {
        "Diagnosis"
    })];
    if let Some(system) = &diagnosis.system {
        blocks.push(Block::Paragraph(Tone::Faint.of(system.as_str())));
    }
    blocks.extend(chain(&diagnosis.chain));
    blocks.extend(diagnosis.usage.iter().flat_map(super::program::view::usage));

    let mut brief_notes = Vec::new();
    for one in &diagnosis.findings {
        if one.severity == Severity::Note && notes == Notes::Brief {
            let line = format!("{} [{}]", one.summary, one.code);
            brief_notes.push(Block::item(Tone::Faint, "·", line));
        } else {
            blocks.extend(finding(one));
        }
    }
    if !brief_notes.is_empty() {
        blocks.push(Block::title("Notes (more with doctor --notes)"));
        blocks.extend(brief_notes);
    }
    if !diagnosis.unchecked.is_empty() {
        blocks.push(Block::title("Not checked"));
        for gap in &diagnosis.unchecked {
            blocks.push(Block::item(Tone::Faint, "?", *gap));
        }
    }
    blocks.push(verdict(diagnosis));
    blocks
}

fn chain(checks: &[LinkCheck]) -> Vec<Block> {
    let is_empty = |check: &LinkCheck| check.state == LinkState::Empty;
    let has_no_gpu = checks
        .iter()
        .any(|check| check.link == Link::Gpu && is_empty(check));
    let mut blocks = Vec::new();
    for check in checks {
        // Without a GPU, it goes without saying that there is no kernel driver and no node.
        let serves_gpu = matches!(check.link, Link::KernelDriver | Link::DeviceNode);
        if !(has_no_gpu && serves_gpu && is_empty(check)) {
            blocks.push(link(check));
        }
    }
    blocks
}

fn link(check: &LinkCheck) -> Block {
    let (tone, marker) = match check.state {
        LinkState::Ok => (Tone::Good, '✓'),
        LinkState::Warning => (Tone::Warning, '!'),
        LinkState::Broken => (Tone::Bad, '✗'),
        LinkState::Empty => (Tone::Faint, '·'),
        LinkState::Unchecked => (Tone::Faint, '?'),
    };
    let label = match check.link {
        Link::Gpu => "GPU on the bus:",
        Link::KernelDriver => "Kernel driver:",
        Link::DeviceNode => "Device nodes:",
        Link::Loader => "Loader:",
        Link::Registration => "Registrations:",
        Link::DriverLibrary => "Drivers:",
        Link::Platform => "Platforms:",
        Link::Device => "Devices:",
        Link::SelfTest => "Test kernel:",
        Link::Program => "Program:",
    };
    Block::item(tone, &format!("{marker} {label:15}"), &*check.detail)
}

/// One finding in full: what was seen, and the fix.
pub fn finding(finding: &Finding) -> Vec<Block> {
    let (tone, word) = match finding.severity {
        Severity::Error => (Tone::Bad, "error"),
        Severity::Warning => (Tone::Warning, "warning"),
        Severity::Note => (Tone::Title, "note"),
    };
    let title = format!("{word}[{}]: {}", finding.code, finding.summary);
    let mut blocks = vec![
        Block::Title(tone.of(title)),
        Block::item(Tone::Faint, "Culprit:", &*finding.culprit),
    ];
    blocks.extend(log(&finding.log));
    blocks.extend(evidence(&finding.evidence));
    if !finding.refused_calls.is_empty() {
        blocks.push(seen("The kernel refused these calls of the driver:"));
        blocks.push(code(&finding.refused_calls));
    }
    for (position, step) in finding.fix.iter().enumerate() {
        let label = match position {
            0 => "Fix:    ",
            _ if step.is_alternative => "Or:     ",
            _ => "Then:   ",
        };
        blocks.push(Block::item(Tone::Good, label, &*step.advice));
        if !step.commands.is_empty() {
            blocks.push(code(&step.commands));
        }
    }
    blocks
}

fn seen(sentence: &str) -> Block {
    Block::item(Tone::Faint, "Seen:   ", sentence)
}

fn evidence(sentences: &[String]) -> Vec<Block> {
    if sentences.len() <= EVIDENCE_LINES {
        return sentences.iter().map(|sentence| seen(sentence)).collect();
    }
    let (shown, rest) = sentences.split_at(EVIDENCE_LINES - 1);
    let mut blocks = evidence(shown);
    blocks.push(seen(&format!(
        "And {} more, which --json lists.",
        rest.len()
    )));
    blocks
}

fn log(log: &str) -> Vec<Block> {
    let lines: Vec<_> = log.lines().collect();
    if lines.is_empty() {
        return Vec::new();
    }
    let start = lines.len().saturating_sub(LOG_LINES);
    let lead = if start > 0 {
        "The driver said, last:"
    } else {
        "The driver said:"
    };
    vec![seen(lead), code(&lines[start..])]
}

fn code(lines: &[impl AsRef<str>]) -> Block {
    Block::Code(lines.iter().map(|line| Text::from(line.as_ref())).collect())
}

fn verdict(diagnosis: &Diagnosis) -> Block {
    let errors = diagnosis.count(Severity::Error);
    let warnings = diagnosis.count(Severity::Warning);
    let (in_errors, in_warnings) = (count(errors, "error"), count(warnings, "warning"));
    let (tone, outcome) = match (errors, warnings) {
        (0, 0) if diagnosis.no_match.is_some() => (Tone::Bad, "No other fault;".to_owned()),
        (0, 0) if diagnosis.reservation.is_some() => {
            let reservation = diagnosis.reservation.unwrap_or_default();
            (Tone::Warning, format!("No fault found, but {reservation};"))
        }
        (0, 0) if diagnosis.unchecked.is_empty() => (Tone::Good, "All clear:".to_owned()),
        (0, 0) => (Tone::Good, "All clear as far as checked:".to_owned()),
        (0, _) => (Tone::Warning, format!("{in_warnings};")),
        (_, 0) => (Tone::Bad, format!("{in_errors};")),
        _ => (Tone::Bad, format!("{in_errors} and {in_warnings};")),
    };
    let devices = count(diagnosis.usable_devices, "usable device");
    Block::Verdict(match &diagnosis.no_match {
        Some(no_match) => Tone::Bad.of(format!("{no_match} {outcome} {devices}.")),
        None => tone.of(format!("{outcome} {devices}.")),
    })
}
