//! A labelled line together with the lines below that belong to it.

use crate::catalog::{Kind, QueryId};
use crate::import::fact::Fact;
use crate::import::format::{FlagLabels, LineFormat, LineMeaning, ReportLine};
use crate::import::labels::after_label;
use crate::import::paste::line::{LineEnd, TextLine};
use crate::import::{partial, values};
use crate::snapshot::{Extra, Value};

/// No list of constants takes more lines, and each further one means reading all of them again.
const MOST_LINES_OF_CONSTANTS: usize = 10;
/// A line of 72 columns has no room for a word of this length after a label.
const LONG_WORD: usize = 23;

pub struct ReportEntry<'a> {
    pub head: ReportLine<'a>,
    pub first_line: &'a TextLine,
    pub last_line: &'a TextLine,
    /// The value, with all its lines.
    pub text: String,
    pub completeness: Completeness,
    format: &'a LineFormat,
    line_count: usize,
    /// The position in its `FlagLabels` of each flag that was met, and whether it is set.
    flags: Vec<(usize, bool)>,
}

/// How much of a value the file is known to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    Whole,
    /// Its lines are whole, but there may have been more of them.
    MayLackLines,
    /// It may stop in the middle of a word.
    MayLackEnd,
}

impl<'a> ReportEntry<'a> {
    pub fn new(head: ReportLine<'a>, line: &'a TextLine, format: &'a LineFormat) -> Self {
        let mut entry = Self {
            head,
            first_line: line,
            last_line: line,
            text: head.value.to_owned(),
            completeness: Completeness::Whole,
            format,
            line_count: 1,
            flags: Vec::new(),
        };
        entry.note_end_of(line);
        entry
    }

    /// Whether the format gives each item or bit of this value a line of its own.
    pub fn has_rows(&self) -> bool {
        match self.head.meaning {
            // Under its `CL_` name, a list with versions takes one line.
            LineMeaning::Query(id) => {
                matches!(id.kind, Kind::NameVersions) && !self.head.label.starts_with("CL_")
            }
            LineMeaning::Flags(..) | LineMeaning::PartialFlags(_) | LineMeaning::Element(_) => true,
            _ => false,
        }
    }

    pub fn has_several_lines(&self) -> bool {
        self.line_count > 1
    }

    /// Whether it is a list with versions that has only the row beside its label.
    pub fn is_single_row(&self) -> bool {
        self.has_rows() && !self.has_several_lines() && self.text.contains(" 0x")
    }

    /// Takes in the next line if it is part of this entry, and says whether it was.
    pub fn take(&mut self, line: &'a TextLine, recognized: Option<&ReportLine>) -> bool {
        let text = line.trimmed();
        let more = match (self.head.meaning, recognized) {
            (LineMeaning::Flags(_, labels) | LineMeaning::PartialFlags(labels), _) => {
                return self.take_flag(labels, text);
            }
            (LineMeaning::Element(_), Some(next)) if self.is_next_element(next) => next.value,
            (LineMeaning::Query(id), None) if self.goes_on_with(id, text) => text,
            _ => return false,
        };
        // After a cut line, more text would only hide where the cut is.
        if self.completeness == Completeness::Whole {
            if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push_str(more);
            self.note_end_of(line);
        }
        self.last_line = line;
        self.line_count += 1;
        true
    }

    fn note_end_of(&mut self, line: &TextLine) {
        let is_whole_row = self.has_rows() && line.trimmed().ends_with(')');
        if line.end == LineEnd::Cut && !is_whole_row {
            self.completeness = Completeness::MayLackEnd;
        }
    }

    /// The labels of the elements end with their index, as in `Max work items[1]`.
    fn is_next_element(&self, next: &ReportLine) -> bool {
        matches!(next.meaning, LineMeaning::Element(_))
            && next.label.ends_with(&format!("[{}]", self.line_count))
    }

    fn take_flag(&mut self, labels: &FlagLabels, text: &str) -> bool {
        let next_position = self.flags.last().map_or(0, |(position, _)| position + 1);
        for (position, (label, _)) in labels.flags.iter().enumerate().skip(next_position) {
            let answer =
                after_label(text, label).map(|rest| rest.trim_start_matches([' ', '\t', ':']));
            if let Some(is_set) = answer.and_then(values::boolean) {
                self.flags.push((position, is_set));
                return true;
            }
        }
        false
    }

    fn goes_on_with(&self, id: QueryId, text: &str) -> bool {
        if self.text.is_empty() && self.could_begin_with(id, text) {
            return true;
        }
        let is_name = |word: &str| values::is_list_item(word) && word.contains('_');
        match id.kind {
            Kind::Items(_) | Kind::NameVersions if text.split_whitespace().all(is_name) => true,
            // A wrapped row has its name and its version on separate lines.
            Kind::NameVersions if text.starts_with("0x") || self.text.starts_with(text) => true,
            // A row that lost its end still begins with a name, or like the first row.
            Kind::NameVersions if self.has_rows() && starts_like_row(text, &self.text) => true,
            Kind::NameVersions => self.read(id, text).is_some(),
            Kind::Bits(..) | Kind::Enums(..) if self.line_count < MOST_LINES_OF_CONSTANTS => {
                let joined = format!("{} {text}", self.text);
                self.read(id, joined.trim_end_matches(['|', ',', ';']))
                    .is_some()
            }
            _ => false,
        }
    }

    /// Wrapping moves a value that begins with a long word to a line of its own.
    fn could_begin_with(&self, id: QueryId, text: &str) -> bool {
        let word = text.split(' ').next().unwrap_or(text);
        let accepts_any_text = matches!(id.kind, Kind::Text | Kind::Items(_));
        let may_be_message = word.len() < LONG_WORD || word.contains([':', '/']);
        !(accepts_any_text && may_be_message) && self.read(id, text).is_some()
    }

    fn read(&self, id: QueryId, text: &str) -> Option<Fact> {
        (self.format.read_value)(id, text)
    }

    /// Whether the value shows by itself that it is cut, or shows by itself that it is whole.
    pub fn review_completeness(&mut self) {
        let Some(id) = self.head.meaning.query() else {
            return;
        };
        if partial::is_visibly_cut(id, &self.text) {
            self.completeness = Completeness::MayLackEnd;
        } else if self.completeness != Completeness::Whole && self.is_visibly_whole() {
            self.completeness = Completeness::Whole;
        }
    }

    pub fn is_visibly_whole(&self) -> bool {
        let facts = self.facts_if_whole();
        match self.head.meaning {
            // A bitfield is understood only when it has all its flags.
            LineMeaning::Flags(..) => facts.is_some(),
            _ => facts
                .as_deref()
                .and_then(<[Fact]>::last)
                .is_some_and(|fact| partial::is_visibly_whole(fact, &self.text)),
        }
    }

    /// What the entry certainly says. It gives nothing if that is not understood.
    pub fn facts(&self) -> Option<Vec<Fact>> {
        let fact = match (self.completeness, self.head.meaning) {
            (Completeness::Whole, _) => return self.facts_if_whole(),
            (Completeness::MayLackLines, LineMeaning::Query(id)) => {
                partial::as_cut_short(self.read(id, &self.text)?)?
            }
            (Completeness::MayLackEnd, LineMeaning::Query(id)) => {
                partial::read_start(id, &self.text, self.format.read_value)?
            }
            _ => return None,
        };
        Some(vec![fact])
    }

    pub fn facts_if_whole(&self) -> Option<Vec<Fact>> {
        match self.head.meaning {
            LineMeaning::Query(id) => Some(vec![self.read(id, &self.text)?]),
            LineMeaning::Element(id) => self.read_elements(id),
            LineMeaning::Flags(id, labels) => self.read_flags(id, labels),
            LineMeaning::Parts(separator, ids) => self.read_parts(separator, ids),
            LineMeaning::Derived(id, derive) => {
                self.read_failure(id).or_else(|| derive(&self.text))
            }
            _ => None,
        }
    }

    fn read_failure(&self, id: QueryId) -> Option<Vec<Fact>> {
        let fact = self.read(id, &self.text)?;
        fact.answer.is_failure().then(|| vec![fact])
    }

    /// Every device has at least three dimensions, and the programs print no more than three.
    fn read_elements(&self, id: QueryId) -> Option<Vec<Fact>> {
        let is_whole = self.head.label.ends_with("[0]") && self.line_count >= 3;
        let fact = self.read(id, &self.text).filter(|_| is_whole)?;
        Some(vec![fact])
    }

    fn read_flags(&self, id: QueryId, labels: &FlagLabels) -> Option<Vec<Fact>> {
        if self.flags.is_empty() {
            // An empty reply here means that the program did not ask, for lack of the extension.
            let fact = self
                .read(id, &self.text)
                .filter(|_| !self.text.is_empty())?;
            let was_not_asked = fact.answer.exact_value() == Some(&Value::Names(Vec::new()));
            return if was_not_asked {
                Some(Vec::new())
            } else {
                self.read_failure(id)
            };
        }
        let required = self
            .flags
            .iter()
            .filter(|(position, _)| *position < labels.required);
        if required.count() < labels.required {
            return None;
        }
        let mut constants = Vec::new();
        for &(position, is_set) in &self.flags {
            if is_set {
                constants.push(labels.flags[position].1);
            }
        }
        Some(vec![self.read(id, &constants.join("|"))?])
    }

    fn read_parts(&self, separator: char, ids: &[QueryId]) -> Option<Vec<Fact>> {
        // An error names the query that failed.
        let named = ids.iter().find(|id| self.text.contains(id.name));
        if let Some(failure) = self.read_failure(*named.unwrap_or(&ids[0])) {
            return Some(failure);
        }
        let mut parts = self.text.splitn(ids.len(), separator);
        ids.iter().map(|id| self.read(*id, parts.next()?)).collect()
    }

    /// The entry as it is kept when it is not understood.
    pub fn to_extra(&self) -> Extra {
        let mut parts = Vec::new();
        if !self.text.is_empty() {
            parts.push(self.text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        if let LineMeaning::Flags(_, labels) | LineMeaning::PartialFlags(labels) = self.head.meaning
        {
            for &(position, is_set) in &self.flags {
                let answer = if is_set { "Yes" } else { "No" };
                parts.push(format!("{}: {answer}", labels.flags[position].0));
            }
        }
        Extra {
            label: self.head.label.to_owned(),
            value: parts.join(", "),
        }
    }
}

/// Whether the text is one word, or two like the first row's, followed at most by part of a version.
fn starts_like_row(text: &str, first_rows: &str) -> bool {
    let name = text.split(" 0").next().unwrap_or(text).trim_end();
    let is_one_name =
        !name.contains([' ', ':']) && name.contains(['_', '.']) && !name.contains("..");
    is_one_name || first_rows.starts_with(name)
}
