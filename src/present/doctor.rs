//! A diagnosis as a document: the chain, the findings, and the verdict.

use super::{Block, Text, Tone, count};
use crate::analysis::doctor::{Check, Diagnosis, Finding, Link, Severity, State};

/// A driver can print without end, and says why it died last.
const LOG_LINES: usize = 12;

pub fn document(diagnosis: &Diagnosis) -> Vec<Block> {
    let mut blocks =
        vec![Block::title(if diagnosis.sample { "Diagnosis of the built-in sample" } else { "Diagnosis" })];
    blocks.extend(diagnosis.system.as_deref().map(|system| Block::Paragraph(Tone::Faint.of(system))));
    blocks.extend(diagnosis.chain.iter().map(link));

    let (notes, problems): (Vec<_>, Vec<_>) = diagnosis.findings.iter().partition(|it| it.severity == Severity::Note);
    blocks.extend(problems.into_iter().flat_map(problem));
    if !notes.is_empty() {
        blocks.push(Block::title("Notes"));
        blocks.extend(notes.into_iter().flat_map(note));
    }
    if !diagnosis.unchecked.is_empty() {
        blocks.push(Block::title("Not checked"));
        blocks.extend(diagnosis.unchecked.iter().map(|gap| Block::item(Tone::Faint, "?", *gap)));
    }
    blocks.push(verdict(diagnosis));
    blocks
}

fn link(check: &Check) -> Block {
    let (tone, marker) = match check.state {
        State::Ok => (Tone::Good, '✓'),
        State::Warning => (Tone::Warning, '!'),
        State::Broken => (Tone::Bad, '✗'),
        State::Empty => (Tone::Faint, '·'),
        State::Unchecked => (Tone::Faint, '?'),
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

fn problem(finding: &Finding) -> Vec<Block> {
    let (tone, word) =
        if finding.severity == Severity::Error { (Tone::Bad, "error") } else { (Tone::Warning, "warning") };
    let mut blocks = vec![Block::Title(tone.of(format!("{word}[{}]: {}", finding.code, finding.summary)))];
    blocks.push(Block::item(Tone::Faint, "Culprit:", &*finding.culprit));
    blocks.extend(finding.evidence.iter().map(|sentence| Block::item(Tone::Faint, "Seen:   ", &**sentence)));
    if !finding.log.is_empty() {
        let lines: Vec<_> = finding.log.lines().map(Text::from).collect();
        let (start, advice) = (lines.len().saturating_sub(LOG_LINES), "The driver said:");
        blocks.push(Block::item(Tone::Faint, "Seen:   ", if start > 0 { "The driver said, last:" } else { advice }));
        blocks.push(Block::Code(lines[start..].to_vec()));
    }
    for step in &finding.fix {
        blocks.push(Block::item(Tone::Good, "Fix:    ", &*step.advice));
        blocks.extend(commands(&step.commands));
    }
    blocks
}

/// One paragraph, since a healthy machine has some.
fn note(finding: &Finding) -> Vec<Block> {
    let advice = finding.fix.iter().map(|step| &step.advice);
    let sentences: Vec<_> = finding.evidence.iter().chain(advice).map(String::as_str).collect();
    let text = format!("{} [{}]. {}", finding.summary, finding.code, sentences.join(" "));
    let lines: Vec<_> = finding.fix.iter().flat_map(|step| step.commands.clone()).collect();
    [Block::item(Tone::Faint, "·", text)].into_iter().chain(commands(&lines)).collect()
}

fn commands(lines: &[String]) -> Option<Block> {
    (!lines.is_empty()).then(|| Block::Code(lines.iter().map(|line| Text::from(&**line)).collect()))
}

fn verdict(diagnosis: &Diagnosis) -> Block {
    let devices = count(diagnosis.usable_devices, "usable device");
    let (errors, warnings) = (diagnosis.count(Severity::Error), diagnosis.count(Severity::Warning));
    Block::Title(match (errors, warnings) {
        (0, 0) if diagnosis.unchecked.is_empty() => Tone::Good.of(format!("All clear: {devices}.")),
        (0, 0) => Tone::Good.of(format!("All clear as far as checked: {devices}.")),
        (0, _) => Tone::Warning.of(format!("{}; {devices}.", count(warnings, "warning"))),
        (_, 0) => Tone::Bad.of(format!("{}; {devices}.", count(errors, "error"))),
        _ => Tone::Bad.of(format!("{} and {}; {devices}.", count(errors, "error"), count(warnings, "warning"))),
    })
}
