//! A diagnosis as a document: the chain, the findings, and the verdict.

use super::{Block, Text, Tone, count};
use crate::analysis::doctor::{Diagnosis, Finding, Link, LinkCheck, LinkState, Severity};

/// A driver can print without end, and says why it died last.
const LOG_LINES: usize = 12;
/// Longer evidence says the same of one query or device after another, and is cut to this many lines.
const EVIDENCE_LINES: usize = 5;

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
    blocks.extend(
        diagnosis
            .system
            .as_deref()
            .map(|system| Block::Paragraph(Tone::Faint.of(system))),
    );
    // Without a GPU, it goes without saying that there is no kernel driver and no node.
    let has_no_gpu = diagnosis
        .chain
        .iter()
        .any(|check| check.link == Link::Gpu && check.state == LinkState::Empty);
    let is_idle = |check: &LinkCheck| {
        matches!(check.link, Link::KernelDriver | Link::DeviceNode)
            && check.state == LinkState::Empty
    };
    blocks.extend(
        diagnosis
            .chain
            .iter()
            .filter(|check| !(has_no_gpu && is_idle(check)))
            .map(link),
    );

    let (brief, whole): (Vec<_>, Vec<_>) = diagnosis
        .findings
        .iter()
        .partition(|it| it.severity == Severity::Note && notes == Notes::Brief);
    blocks.extend(whole.into_iter().flat_map(finding));
    if !brief.is_empty() {
        blocks.push(Block::title("Notes (more with doctor --notes)"));
        blocks.extend(brief.iter().map(|note| {
            Block::item(
                Tone::Faint,
                "·",
                format!("{} [{}]", note.summary, note.code),
            )
        }));
    }
    if !diagnosis.unchecked.is_empty() {
        blocks.push(Block::title("Not checked"));
        blocks.extend(
            diagnosis
                .unchecked
                .iter()
                .map(|gap| Block::item(Tone::Faint, "?", *gap)),
        );
    }
    blocks.push(verdict(diagnosis));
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
    let seen = |sentence: &str| Block::item(Tone::Faint, "Seen:   ", sentence);
    let mut blocks = vec![Block::Title(
        tone.of(format!("{word}[{}]: {}", finding.code, finding.summary)),
    )];
    blocks.push(Block::item(Tone::Faint, "Culprit:", &*finding.culprit));
    let all = finding.evidence.len();
    let shown = if all > EVIDENCE_LINES {
        EVIDENCE_LINES - 1
    } else {
        all
    };
    blocks.extend(
        finding.evidence[..shown]
            .iter()
            .map(|sentence| seen(sentence)),
    );
    blocks.extend(
        (shown < all).then(|| seen(&format!("And {} more, which --json lists.", all - shown))),
    );
    if !finding.log.is_empty() {
        let lines: Vec<_> = finding.log.lines().collect();
        let start = lines.len().saturating_sub(LOG_LINES);
        blocks.push(seen(if start > 0 {
            "The driver said, last:"
        } else {
            "The driver said:"
        }));
        blocks.push(code(&lines[start..]));
    }
    for step in &finding.fix {
        blocks.push(Block::item(Tone::Good, "Fix:    ", &*step.advice));
        blocks.extend((!step.commands.is_empty()).then(|| code(&step.commands)));
    }
    blocks
}

fn code(lines: &[impl AsRef<str>]) -> Block {
    Block::Code(lines.iter().map(|line| Text::from(line.as_ref())).collect())
}

fn verdict(diagnosis: &Diagnosis) -> Block {
    let devices = count(diagnosis.usable_devices, "usable device");
    let (errors, warnings) = (
        diagnosis.count(Severity::Error),
        diagnosis.count(Severity::Warning),
    );
    let (tone, outcome) = match (errors, warnings) {
        (0, 0) if diagnosis.no_match.is_some() => (Tone::Bad, "No other fault;".to_owned()),
        (0, 0) if diagnosis.unchecked.is_empty() => (Tone::Good, "All clear:".to_owned()),
        (0, 0) => (Tone::Good, "All clear as far as checked:".to_owned()),
        (0, _) => (Tone::Warning, format!("{};", count(warnings, "warning"))),
        (_, 0) => (Tone::Bad, format!("{};", count(errors, "error"))),
        _ => (
            Tone::Bad,
            format!(
                "{} and {};",
                count(errors, "error"),
                count(warnings, "warning")
            ),
        ),
    };
    Block::Verdict(match &diagnosis.no_match {
        Some(no_match) => Tone::Bad.of(format!("{no_match} {outcome} {devices}.")),
        None => tone.of(format!("{outcome} {devices}.")),
    })
}
