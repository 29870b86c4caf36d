//! A labelled line together with the lines below that belong to it.

use super::super::format::{Field, Line, after_label};
use super::super::record::Fact;
use super::super::values::{self, Words};
use crate::catalog::{Kind, QueryId, query};

/// No list of constants takes more lines, and trying each further one means reading all of them again.
const MOST_LINES: usize = 8;
/// What a line of 72 columns has no room for after a label.
const LONG_WORD: usize = 23;

pub struct Entry<'a> {
    pub line: Line<'a>,
    /// The value, with all its lines.
    pub text: String,
    lines: usize,
    /// Each flag that was met: its label, its constant and whether it is set.
    flags: Vec<(&'static str, &'static str, bool)>,
}

impl<'a> Entry<'a> {
    pub fn new(line: Line<'a>) -> Self {
        Self {
            line,
            text: line.value.to_owned(),
            lines: 1,
            flags: Vec::new(),
        }
    }

    /// Whether lines below may add to it even after a driver's message.
    pub fn has_rows(&self) -> bool {
        match self.line.field {
            // Under its `CL_` name, a list takes one line.
            Field::Query(id) => {
                matches!(id.kind, Kind::NameVersions) && !self.line.label.starts_with("CL_")
            }
            field => matches!(
                field,
                Field::Flags(..) | Field::SomeFlags(_) | Field::Element(_)
            ),
        }
    }

    /// Whether it is a list of names and versions with only the row beside its label.
    pub fn is_single_row(&self) -> bool {
        self.has_rows() && self.lines == 1 && self.text.contains(" 0x")
    }

    /// Takes in the next line, if it is part of this entry.
    pub fn take(&mut self, text: &str, known: Option<&Line>, words: Words) -> bool {
        let more = match (self.line.field, known) {
            (Field::Flags(_, flags) | Field::SomeFlags(flags), _) => {
                return self.take_flag(flags, text);
            }
            (Field::Element(_), Some(next)) if matches!(next.field, Field::Element(_)) => {
                next.value
            }
            (Field::Query(id), None)
                if self.begins_with(id, text, words) || self.goes_on_with(id.kind, text, words) =>
            {
                text
            }
            _ => return false,
        };
        self.text
            .extend([if self.text.is_empty() { "" } else { " " }, more]);
        self.lines += 1;
        true
    }

    fn take_flag(&mut self, flags: Words, text: &str) -> bool {
        let found = flags.iter().find_map(|(label, constant)| {
            let answer = after_label(text, label)?.trim_start_matches([' ', '\t', ':']);
            Some((*label, *constant, values::boolean(answer)?))
        });
        let found = found.filter(|_| self.flags.len() < flags.len());
        self.flags.extend(found);
        found.is_some()
    }

    /// Wrapping moves a value that begins with a long word to a line of its own.
    fn begins_with(&self, id: QueryId, text: &str, words: Words) -> bool {
        let word = text.split(' ').next().unwrap_or(text);
        let may_be_message = matches!(id.kind, Kind::Text | Kind::Items(_))
            && (word.len() < LONG_WORD || word.contains([':', '/']));
        self.text.is_empty() && !may_be_message && Fact::read(id, text, words).is_some()
    }

    fn goes_on_with(&self, kind: Kind, text: &str, words: Words) -> bool {
        let are_names = || {
            text.split_whitespace()
                .all(|word| values::is_list_item(word) && word.contains('_'))
        };
        match kind {
            Kind::Items(_) | Kind::NameVersions if are_names() => true,
            // A wrapped row has its name and its version on separate lines.
            Kind::NameVersions if text.starts_with("0x") || self.text.starts_with(text) => true,
            Kind::NameVersions => values::parse(kind, text, words).is_some(),
            Kind::Bits(..) | Kind::Enums(..) if self.lines < MOST_LINES => {
                let joined = format!("{} {text}", self.text);
                values::parse(kind, joined.trim_end_matches(['|', ',', ';']), words).is_some()
            }
            _ => false,
        }
    }

    /// What the entry says, if it is understood.
    pub fn facts(&self, words: Words) -> Option<Vec<Fact>> {
        match self.line.field {
            Field::Flags(id, all) if self.has_every_flag(id, all) => {
                let set: Vec<_> = self
                    .flags
                    .iter()
                    .filter(|(.., set)| *set)
                    .map(|(_, constant, _)| *constant)
                    .collect();
                Some(vec![Fact::read(id, &set.join("|"), words)?])
            }
            // clinfo did not ask, because the device lacks the extension.
            Field::Flags(..) if self.flags.is_empty() && self.text == values::EMPTY => {
                Some(Vec::new())
            }
            _ => self.line.facts(&self.text, words),
        }
    }

    fn has_every_flag(&self, id: QueryId, all: Words) -> bool {
        // The specification defines this bit for single precision alone, and later versions of clinfo follow it.
        let is_optional = |name| {
            name == "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
                && id != query!("CL_DEVICE_SINGLE_FP_CONFIG")
        };
        all.iter()
            .all(|(_, name)| is_optional(*name) || self.flags.iter().any(|(_, met, _)| met == name))
    }

    /// The value as it is kept when it is not understood.
    pub fn as_written(&self) -> String {
        let flags = self
            .flags
            .iter()
            .map(|(label, _, set)| format!("{label}: {}", if *set { "Yes" } else { "No" }));
        let text = Some(self.text.split_whitespace().collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty());
        text.into_iter().chain(flags).collect::<Vec<_>>().join(", ")
    }
}
