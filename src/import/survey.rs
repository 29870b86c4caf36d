//! Judges how much some lines look like a report in one format.
//!
//! Labels alone do not decide, because unrelated programs print `Name:` and `Max compute units:` too.
//! A report also has its values in the format's spelling, in its order, and with few other labels
//! between them.

use std::ops::Range;

use super::format::{Arrangement, LineFormat, LineMeaning, ReportLine, Separator};
use super::paste::line::TextLine;
use crate::catalog::Kind;

/// So many lines make a report, however much other text there is.
const LINES_FOR_A_REPORT: usize = 3;
/// A longer value is a list, and reading it only to judge the format would waste time.
const LONGEST_TYPED_VALUE: usize = 1024;

pub struct FormatSurvey {
    /// How many lines speak for the format.
    pub score: usize,
    /// From the first line of the report to the last one that is surely part of it.
    pub span: Range<usize>,
    /// True when runs of spaces have become single ones, as they do in HTML.
    pub is_collapsed: bool,
}

/// How much one line speaks for a format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LineEvidence {
    Nothing,
    /// It counts only beside stronger lines.
    Weak,
    Strong,
    /// It makes a report all by itself.
    Decisive,
}

/// Surveys the lines, and gives nothing if they hold no report in this format.
///
/// `follows_command` says that the line above ran a program that prints reports.
pub fn survey(
    format: &LineFormat,
    lines: &[TextLine],
    follows_command: bool,
) -> Option<FormatSurvey> {
    let entries: Vec<Option<ReportLine>> = lines
        .iter()
        .map(|line| (format.recognize)(line.trimmed()))
        .collect();
    let evidence: Vec<LineEvidence> = (0..lines.len())
        .map(|position| weigh(format, &entries, position))
        .collect();
    let counts = |evidence: &LineEvidence| *evidence >= LineEvidence::Weak;
    let score = evidence.iter().filter(|line| counts(line)).count();
    let is_expected = follows_command && evidence.first().is_some_and(counts);
    let is_report = match evidence.iter().max()? {
        LineEvidence::Decisive => true,
        LineEvidence::Strong => {
            is_expected || score >= LINES_FOR_A_REPORT || score * 2 >= lines.len()
        }
        LineEvidence::Weak => is_expected && format.arrangement == Arrangement::NamesOnly,
        LineEvidence::Nothing => false,
    };
    if !is_report {
        return None;
    }

    // A numbered list elsewhere in the text must not become part of a list of names.
    let anchor = match format.arrangement {
        Arrangement::NamesOnly => LineEvidence::Strong.min(*evidence.iter().max()?),
        _ => LineEvidence::Weak,
    };
    let first = evidence.iter().position(|line| *line >= anchor)?;
    let last = evidence.iter().rposition(|line| *line >= anchor)?;
    let span = widen(first..last + 1, |position| {
        entries.get(position).is_some_and(Option::is_some)
    });
    if format.arrangement != Arrangement::AnyOrder
        && is_other_program(format, lines, &entries, &span, score)
    {
        return None;
    }

    let mut spaced_count = 0;
    for (entry, evidence) in entries.iter().zip(&evidence) {
        let is_spaced = entry.is_some_and(|entry| entry.separator == Separator::Space);
        spaced_count += usize::from(is_spaced && counts(evidence));
    }
    let is_collapsed = spaced_count * 5 > score;
    Some(FormatSurvey {
        score,
        span,
        is_collapsed,
    })
}

fn weigh(format: &LineFormat, entries: &[Option<ReportLine>], position: usize) -> LineEvidence {
    let Some(entry) = &entries[position] else {
        return LineEvidence::Nothing;
    };
    let previous = position.checked_sub(1).and_then(|above| entries[above]);
    let follows_platform =
        previous.is_some_and(|previous| matches!(previous.meaning, LineMeaning::Platform(_)));
    let evidence = match entry.meaning {
        LineMeaning::Device(0) if follows_platform && !entry.value.is_empty() => {
            return LineEvidence::Decisive;
        }
        _ if entry.has_common_label() => LineEvidence::Nothing,
        LineMeaning::Decoration | LineMeaning::Other | LineMeaning::NextDevice => {
            LineEvidence::Nothing
        }
        LineMeaning::PlatformCount(_) => LineEvidence::Decisive,
        _ if entry.tag.is_some() && !entry.value.is_empty() => LineEvidence::Decisive,
        LineMeaning::DeviceCount(_) | LineMeaning::Platform(_) | LineMeaning::Device(_) => {
            LineEvidence::Strong
        }
        _ => weigh_value(format, entry),
    };
    if entry.is_ambiguous {
        evidence.min(LineEvidence::Weak)
    } else {
        evidence
    }
}

fn weigh_value(format: &LineFormat, entry: &ReportLine) -> LineEvidence {
    if entry.value.is_empty() {
        return LineEvidence::Nothing;
    }
    match entry.meaning {
        LineMeaning::Query(id) if !matches!(id.kind, Kind::Text | Kind::Items(_)) => {
            let is_short = entry.value.len() < LONGEST_TYPED_VALUE;
            if is_short && (format.read_value)(id, entry.value).is_some() {
                LineEvidence::Strong
            } else {
                LineEvidence::Nothing
            }
        }
        // Any text would pass for this value, so the line's layout has to decide.
        _ => match entry.separator {
            Separator::Column => LineEvidence::Strong,
            Separator::Colon if has_opencl_spelling(entry.value) => LineEvidence::Strong,
            Separator::Colon => LineEvidence::Weak,
            Separator::Space => LineEvidence::Nothing,
        },
    }
}

/// Whether the text is a version, a profile or a list of extensions as the specification spells them.
fn has_opencl_spelling(text: &str) -> bool {
    text.starts_with("OpenCL ") || text.starts_with("cl_") || text.ends_with("_PROFILE")
}

/// Extends the range in both directions for as long as the next position belongs to it.
fn widen(mut range: Range<usize>, belongs: impl Fn(usize) -> bool) -> Range<usize> {
    while range.start > 0 && belongs(range.start - 1) {
        range.start -= 1;
    }
    while belongs(range.end) {
        range.end += 1;
    }
    range
}

/// Whether the lines come from another program that happens to share some labels with this format.
fn is_other_program(
    format: &LineFormat,
    lines: &[TextLine],
    entries: &[Option<ReportLine>],
    span: &Range<usize>,
    score: usize,
) -> bool {
    let is_unknown = |position: usize| {
        matches!(entries.get(position), Some(None)) && looks_labelled(lines[position].trimmed())
    };
    if let Some(first) = entries[span.start]
        && matches!(first.meaning, LineMeaning::PlatformCount(1..))
        && score == 1
    {
        // Only a count speaks for the format. The platforms that follow it do not.
        let is_labelled = |position: &usize| entries[*position].is_some() || is_unknown(*position);
        let following = span.start + 1..lines.len();
        return match first.separator {
            Separator::Column => following.take_while(is_labelled).count() >= LINES_FOR_A_REPORT,
            _ => !following.is_empty(),
        };
    }

    let span = &with_nearby_entries(span, entries, is_unknown);
    // Unknown lines in a row count once, because a driver's message may be long.
    let starts_unknown_stretch =
        |position: &usize| is_unknown(*position) && !is_unknown(position - 1);
    let unknown_count = span.clone().filter(starts_unknown_stretch).count();
    let has_heading_above = span.start > 0 && is_heading(lines[span.start - 1].trimmed());
    let misfit_count = unknown_count
        + usize::from(has_heading_above)
        + count_out_of_order(format, &entries[span.clone()]);
    misfit_count >= 2 && misfit_count * 4 > score
}

/// The span with the entries that only labelled lines keep apart from it.
fn with_nearby_entries(
    span: &Range<usize>,
    entries: &[Option<ReportLine>],
    is_unknown: impl Fn(usize) -> bool,
) -> Range<usize> {
    let is_entry = |position: usize| matches!(entries.get(position), Some(Some(_)));
    let labelled = widen(span.clone(), |position| {
        is_entry(position) || is_unknown(position)
    });
    let first = labelled.clone().find(|position| is_entry(*position));
    let last = labelled.rev().find(|position| is_entry(*position));
    first.unwrap_or(span.start)..last.map_or(span.end, |last| last + 1)
}

fn is_heading(text: &str) -> bool {
    text.starts_with("Platform #") || text.starts_with("Device #")
}

/// Whether the line has the form `Some label: value`, or is a heading such as `Device #0`.
fn looks_labelled(text: &str) -> bool {
    const LONGEST_LABEL: usize = 60;

    let has_label = text.split_once(':').is_some_and(|(label, value)| {
        label.len() <= LONGEST_LABEL && value.starts_with([' ', '\t'])
    });
    is_heading(text) || has_label && text.starts_with(char::is_uppercase)
}

/// How often a device's lines step backwards in the format's order, other than to begin again.
fn count_out_of_order(format: &LineFormat, entries: &[Option<ReportLine>]) -> usize {
    let mut ranks = Vec::new();
    for entry in entries.iter().flatten().filter(|entry| entry.tag.is_none()) {
        let mut order = format.device_order.iter();
        ranks.extend(order.position(|id| Some(*id) == entry.meaning.query()));
    }
    let lowest = ranks.iter().min();
    let steps_back = |pair: &&[usize]| pair[1] < pair[0] && Some(&pair[1]) != lowest;
    ranks.windows(2).filter(steps_back).count()
}
