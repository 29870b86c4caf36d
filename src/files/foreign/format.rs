//! What a format of one entry to a line consists of, and how much a text looks like it.

use std::collections::HashMap;

use super::record::Fact;
use super::values::{self, Words};
use crate::catalog::{Kind, QueryId};
use crate::model::{Loader, Origin, Value};

/// So many certain lines make a report, however much else the file holds.
const ENOUGH: usize = 3;

pub struct Format {
    pub origin: Origin,
    /// Takes a line without its indentation.
    pub recognize: fn(&str) -> Option<Line<'_>>,
    pub words: Words,
    /// The query with which a device begins, where no heading does.
    pub first: Option<QueryId>,
    /// The query without which a device is unfinished.
    pub last: Option<QueryId>,
}

/// What a label stands for.
#[derive(Clone, Copy)]
pub enum Field {
    Query(QueryId),
    /// A platform's query until the first device, and then a device's.
    Either(QueryId, QueryId),
    /// Several queries, with this character between their values.
    Parts(char, &'static [QueryId]),
    /// Queries whose values take some working out. An error is that of the one given.
    Derived(QueryId, fn(&str) -> Option<Vec<Fact>>),
    /// One number of a list that has a line for each.
    Element(QueryId),
    /// A bitfield, with a yes or a no for each of these bits on the lines below.
    Flags(QueryId, Words),
    /// The same with bits left out, so that the value stays unknown.
    SomeFlags(Words),
    PlatformCount,
    DeviceCount,
    /// Devices that AMD's compiler can build for, which the machine does not have.
    OfflineCount,
    /// The heading of the platform with this index. Its value, if any, is the name.
    Platform(usize),
    Device(usize),
    /// The part of a report that tries calls without a platform, and names devices again.
    NullPlatform,
    Loader(fn(&mut Loader) -> &mut Option<String>),
    /// A line that only arranges others.
    Heading,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub label: &'a str,
    pub value: &'a str,
    pub field: Field,
    pub tag: Option<Tag<'a>>,
    /// Whether more than a space sets the value apart, as in a table and not in a sentence.
    pub is_aligned: bool,
}

/// The `[SUFFIX/n]` that says where a line belongs.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub suffix: &'a str,
    pub device: Option<usize>,
}

/// What a first pass over a text found.
pub struct Survey {
    /// How many lines could hardly be anything but this format's.
    pub evidence: usize,
    /// How many lines come before the report, though they may look like part of it.
    pub preamble: usize,
    /// Whether runs of spaces have become single ones, as HTML makes them.
    pub is_collapsed: bool,
}

impl Format {
    pub fn survey(&self, text: &str) -> Option<Survey> {
        let (mut evidence, mut preamble, mut lines, mut aligned, mut narrow) = (0, 0, 0, 0, 0);
        for text in text.lines() {
            if let Some(line) = (self.recognize)(text.trim()).filter(|line| self.is_certain(line)) {
                if matches!(line.field, Field::PlatformCount) && evidence < ENOUGH {
                    preamble = lines;
                    evidence += ENOUGH;
                }
                evidence += 1;
                *if line.is_aligned {
                    &mut aligned
                } else {
                    &mut narrow
                } += 1;
            }
            lines += 1;
        }
        let is_report = evidence >= ENOUGH || evidence > 0 && evidence * 2 >= lines;
        is_report.then_some(Survey {
            evidence,
            preamble,
            is_collapsed: narrow * 4 > aligned,
        })
    }

    fn is_certain(&self, line: &Line) -> bool {
        match line.field {
            _ if line.is_common_word() => false,
            Field::Query(id) if !matches!(id.kind, Kind::Text | Kind::Items(_)) => {
                !line.value.is_empty()
                    && line.value.len() < 1024
                    && Fact::read(id, line.value, self.words).is_some()
            }
            Field::PlatformCount | Field::DeviceCount => line.count().is_some(),
            Field::Platform(_) | Field::Device(_) | Field::NullPlatform => line.is_aligned,
            Field::Heading | Field::Unknown => false,
            _ => line.is_aligned && !line.value.is_empty(),
        }
    }

    /// Whether the line is one of its own, and not the rest of the line above.
    pub fn begins_entry(&self, text: &str) -> bool {
        let has_column =
            text.starts_with(char::is_uppercase) && (text.contains("   ") || text.contains('\t'));
        let is_label = |line: Line| {
            !line.is_common_word() || line.is_aligned || text[line.label.len()..].starts_with(':')
        };
        has_column || (self.recognize)(text).is_some_and(is_label)
    }
}

impl<'a> Line<'a> {
    /// `rest` is all that follows the label.
    pub fn new(label: &'a str, rest: &'a str, field: Field) -> Self {
        let is_aligned = rest.is_empty() || gap(rest) == Some(0);
        Self {
            label,
            value: rest.trim(),
            field,
            tag: None,
            is_aligned,
        }
    }

    /// A line that no format knows, split where its value seems to begin.
    pub fn unknown(text: &'a str) -> Self {
        let (label, rest) = text.split_at(gap(text).unwrap_or(text.len()));
        Self::new(label.trim_end_matches([':', ' ']), rest, Field::Unknown)
    }

    /// A label such as `Name`, which any other program may print too.
    pub fn is_common_word(&self) -> bool {
        !self.label.is_empty() && self.label.bytes().all(|byte| byte.is_ascii_alphabetic())
    }

    pub fn is_text(&self) -> bool {
        matches!(self.field, Field::Query(id) if matches!(id.kind, Kind::Text))
    }

    pub fn count(&self) -> Option<usize> {
        self.value.parse().ok()
    }

    /// What the line says, given its whole value.
    pub fn facts(&self, text: &str, words: Words) -> Option<Vec<Fact>> {
        let failed = |id| {
            values::failure(text).map(|failure| {
                vec![Fact {
                    id,
                    answer: Err(failure),
                }]
            })
        };
        match self.field {
            Field::Query(id) | Field::Element(id) => Some(vec![Fact::read(id, text, words)?]),
            Field::Flags(id, _) => failed(id),
            Field::Derived(id, derive) => failed(id).or_else(|| derive(text)),
            Field::Parts(separator, ids) => {
                let parts = text.splitn(ids.len(), separator);
                let read = || {
                    ids.iter()
                        .zip(parts.clone())
                        .map(|(id, part)| Fact::read(*id, part, words))
                        .collect()
                };
                let culprit = ids
                    .iter()
                    .find(|id| text.contains(id.name))
                    .unwrap_or(&ids[0]);
                failed(*culprit).or_else(|| (parts.clone().count() == ids.len()).then(read)?)
            }
            _ => None,
        }
    }
}

/// The facts that are these numbers.
pub fn numbers<const N: usize>(pairs: [(QueryId, u64); N]) -> Vec<Fact> {
    pairs
        .into_iter()
        .map(|(id, number)| Fact::new(id, Value::Number(number)))
        .collect()
}

/// Where the first run of spaces begins that is wider than one between words.
pub fn gap(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).find(|at| matches!(bytes[*at..], [b'\t', ..] | [b' ', b' ' | b'\t', ..]))
}

/// What follows `label` at the start of `text`, however its words are spaced.
pub fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let rest = label.chars().try_fold(text, |rest, c| {
        if c == ' ' {
            Some(rest.trim_start())
        } else {
            rest.strip_prefix(c)
        }
    })?;
    (rest.is_empty() || rest.starts_with([' ', '\t', ':'])).then_some(rest)
}

/// A format's labels, by their first word and with the longest first.
pub struct Labels(HashMap<&'static str, Vec<(&'static str, Field)>>);

impl Labels {
    pub fn new(rows: impl IntoIterator<Item = (&'static str, Field)>) -> Self {
        let mut by_word: HashMap<_, Vec<_>> = HashMap::new();
        for (label, field) in rows {
            by_word
                .entry(first_word(label))
                .or_default()
                .push((label, field));
        }
        by_word
            .values_mut()
            .for_each(|rows| rows.sort_by_key(|(label, _)| std::cmp::Reverse(label.len())));
        Self(by_word)
    }

    /// The longest label with which the text begins, what follows it, and its meaning.
    pub fn find<'a>(&self, text: &'a str) -> Option<(&'static str, &'a str, Field)> {
        let rows = self.0.get(first_word(text))?;
        rows.iter()
            .find_map(|(label, field)| Some((*label, after_label(text, label)?, *field)))
    }

    /// A line of the form `label: value`. Headings may lack the colon.
    pub fn before_colon<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        let (label, rest, field) = self.find(text)?;
        let is_heading = rest.is_empty() && matches!(field, Field::Flags(..) | Field::SomeFlags(_));
        Some(Line::new(
            label,
            if is_heading {
                rest
            } else {
                rest.trim_start().strip_prefix(':')?
            },
            field,
        ))
    }
}

fn first_word(text: &str) -> &str {
    text.split([' ', '\t', ':']).next().unwrap_or(text)
}
