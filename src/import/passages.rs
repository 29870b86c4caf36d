//! Divides a file into passages, each of which is in one format or is plain text.
//!
//! A thread or a terminal session can hold the output of several programs. Prompts, code fences and
//! counts of platforms show where one ends, and so does a change of format.

use std::ops::Range;

use super::format::{Arrangement, LineFormat, LineMeaning};
use super::paste::line::TextLine;
use super::paste::signs;
use super::survey::{FormatSurvey, survey};

/// The lines between two prompts or code fences, which at most one command has printed.
#[derive(Default)]
pub struct PastedBlock {
    pub lines: Vec<TextLine>,
    /// True when the prompt above it ran a program that prints reports.
    pub follows_command: bool,
}

pub struct Passage {
    pub range: Range<usize>,
    /// It is absent for plain text.
    pub report: Option<(&'static LineFormat, FormatSurvey)>,
}

/// Splits the lines at prompts, at code fences and between hosts. The prompts are dropped.
pub fn split_into_blocks(
    lines: Vec<TextLine>,
    formats: &[&LineFormat],
    programs: &[&str],
) -> Vec<PastedBlock> {
    let mut blocks = Vec::new();
    let mut block = PastedBlock::default();
    for line in lines {
        let is_prompt = signs::is_prompt(line.trimmed(), programs)
            && !signs::is_cut_mark(line.trimmed())
            && !is_part_of_report(&line, formats);
        let ends_block = is_prompt || line.starts_stream || ends_at_fence(&block, &line, formats);
        if ends_block && !block.lines.is_empty() {
            blocks.push(std::mem::take(&mut block));
        }
        if is_prompt {
            block.follows_command = signs::names_program(line.trimmed(), programs);
        } else {
            block.lines.push(line);
        }
    }
    blocks.push(block);
    blocks
}

/// A value such as `CPU @ 2.30GHz>` can look like a prompt.
fn is_part_of_report(line: &TextLine, formats: &[&LineFormat]) -> bool {
    line.trimmed().starts_with(['{', '"']) || line.entries(formats).next().is_some()
}

fn ends_at_fence(block: &PastedBlock, line: &TextLine, formats: &[&LineFormat]) -> bool {
    let Some(previous) = block.lines.last() else {
        return false;
    };
    match line.fences_before {
        0 => false,
        // People sometimes open the fence a line or two after the report has begun.
        1 => !previous.begins_entry(formats) || !line.begins_entry(formats),
        _ => true,
    }
}

/// Splits the lines before each count of platforms, with which a program begins its output.
pub fn split_at_counts(lines: &[TextLine], formats: &[&LineFormat]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for (position, line) in lines.iter().enumerate().skip(1) {
        let mut entries = line.entries(formats);
        if entries.any(|entry| matches!(entry.meaning, LineMeaning::PlatformCount(_))) {
            ranges.push(start..position);
            start = position;
        }
    }
    ranges.push(start..lines.len());
    ranges
}

/// The passages that together cover the lines, in order.
///
/// The format with the most evidence takes its lines first. The other formats then compete for what
/// is left above and below. Of two formats with equal evidence, the earlier one in `formats` wins.
pub fn find_passages(
    lines: &[TextLine],
    formats: &[&'static LineFormat],
    follows_command: bool,
) -> Vec<Passage> {
    let best = formats
        .iter()
        .rev()
        .filter_map(|format| Some((*format, survey(format, lines, follows_command)?)))
        .max_by_key(|(_, survey)| survey.score);
    let Some((format, survey)) = best else {
        let range = 0..lines.len();
        return vec![Passage {
            range,
            report: None,
        }];
    };
    let mut other_formats = formats.to_vec();
    other_formats.retain(|other| !std::ptr::eq(*other, format));

    let mut range = survey.span.clone();
    let mut passages = find_passages(&lines[..range.start], &other_formats, follows_command);
    let mut below = find_passages(&lines[range.end..], &other_formats, false);
    for passage in &mut below {
        passage.range = range.end + passage.range.start..range.end + passage.range.end;
    }
    // The report's last entry may go on in the lines that follow it.
    if format.arrangement != Arrangement::NamesOnly && below[0].report.is_none() {
        range.end = below.remove(0).range.end;
    }
    let report = Some((format, survey));
    passages.push(Passage { range, report });
    passages.extend(below);
    passages
}
