//! Finds the label with which a line begins, however the line is spaced.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::format::{LineMeaning, ReportLine};

pub type LabelRow = (&'static str, LineMeaning);

/// A format's labels, grouped by their first word. The longest label of a group comes first.
pub struct LabelTable(HashMap<&'static str, Vec<LabelRow>>);

impl LabelTable {
    pub fn new(rows: impl IntoIterator<Item = LabelRow>) -> Self {
        let mut groups: HashMap<_, Vec<LabelRow>> = HashMap::new();
        let mut rows = Vec::from_iter(rows);
        rows.extend(flag_rows(&rows));
        for (label, meaning) in rows {
            let group = groups.entry(first_word(label)).or_default();
            group.push((label, meaning));
        }
        for group in groups.values_mut() {
            group.sort_by_key(|(label, _)| Reverse(label.len()));
        }
        Self(groups)
    }

    /// The longest label with which the text begins, the text after it, and its meaning.
    pub fn find<'a>(&self, text: &'a str) -> Option<(&'static str, &'a str, LineMeaning)> {
        for &(label, meaning) in self.0.get(first_word(text))? {
            if let Some(rest) = after_label(text, label) {
                return Some((label, rest, meaning));
            }
        }
        None
    }

    /// Recognises a line of the form `label: value`. The heading of a bitfield may lack the colon.
    pub fn find_with_colon<'a>(&self, text: &'a str) -> Option<ReportLine<'a>> {
        let (label, rest, meaning) = self.find(text)?;
        let heads_flags = matches!(
            meaning,
            LineMeaning::Flags(..) | LineMeaning::PartialFlags(_)
        );
        if heads_flags && rest.is_empty() {
            return Some(ReportLine::new(label, rest, meaning));
        }
        let value = rest.trim_start().strip_prefix(':')?;
        Some(ReportLine::after_colon(label, value, meaning))
    }
}

/// The lines below the headings of bitfields. They mean nothing alone, but they are the format's.
fn flag_rows(rows: &[LabelRow]) -> Vec<LabelRow> {
    let mut flag_rows = Vec::new();
    for (_, meaning) in rows {
        if let LineMeaning::Flags(_, labels) | LineMeaning::PartialFlags(labels) = meaning {
            let names = labels.flags.iter();
            flag_rows.extend(names.map(|(label, _)| (*label, LineMeaning::Other)));
        }
    }
    flag_rows
}

/// What follows `label` at the start of `text`, however many spaces stand between its words.
pub fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let mut rest = text;
    for word in label.split(' ') {
        rest = rest.trim_start().strip_prefix(word)?;
    }
    let ends_here = rest.is_empty() || rest.starts_with([' ', '\t', ':']);
    ends_here.then_some(rest)
}

/// Recognises `label` followed by a number, with or without a colon between them.
pub fn count_line<'a>(
    text: &'a str,
    label: &'static str,
    meaning: fn(usize) -> LineMeaning,
) -> Option<ReportLine<'a>> {
    let rest = after_label(text, label)?;
    let rest = rest.trim_start().strip_prefix(':').unwrap_or(rest);
    let count = rest.split_whitespace().next()?;
    Some(ReportLine::new(label, rest, meaning(count.parse().ok()?)))
}

fn first_word(text: &str) -> &str {
    text.split([' ', '\t', ':']).next().unwrap_or(text)
}
