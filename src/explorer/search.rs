//! Finds the rows that hold every typed word, and ranks them.
//!
//! A word may be in a row's label, its `CL_` name, one of its synonyms or its values, whichever view
//! is on. Rows that match only by their description come last.

use std::ops::Range;

use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::{Group, extensions};
use crate::document::rows::{AttributeRow, Cell, IMAGE_FORMATS, Relevance, RowKey};
use crate::document::values::View;
use crate::report::notes;
use crate::snapshot::{Property, Value};

/// Fewer letters than this would match most descriptions.
const SHORTEST_SEARCH_OF_DESCRIPTIONS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    /// In lower case.
    words: Vec<String>,
}

/// All that a search looks at in one row, except for its description.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SearchText {
    /// In lower case.
    text: String,
    /// Set for image formats, where `int16` must not be found in `CL_SNORM_INT16`.
    matches_word_starts_only: bool,
}

/// How well a row matches, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchRank {
    /// A row that is worked out to answer just what was typed, such as `svm`.
    PlainAnswer,
    WholeLabel,
    LabelStart,
    Synonym,
    Extension,
    Feature,
    Attribute,
    MissingExtension,
    MissingFeature,
    MissingFormats,
    Description,
}

impl SearchText {
    pub fn of(row: &AttributeRow) -> Self {
        let label = row.label(View::PLAIN);
        let mut parts = vec![label.to_string(), row.label(View::API).to_string()];
        parts.extend(synonyms(&row.key).iter().map(ToString::to_string));
        match &row.key {
            RowKey::ChannelOrder {
                image_types,
                access,
                ..
            } => {
                parts.push(IMAGE_FORMATS.to_owned());
                add_constants(&mut parts, &IMAGE_TYPES, image_types);
                add_constants(&mut parts, &IMAGE_ACCESS, access);
            }
            // Any format may be among those that were not recorded.
            RowKey::Property(Property::ImageFormats)
                if row.cells.iter().any(|cell| !cell.has_value()) =>
            {
                for group in [&CHANNEL_ORDERS, &CHANNEL_TYPES, &IMAGE_TYPES, &IMAGE_ACCESS] {
                    let names = group
                        .constants
                        .iter()
                        .map(|constant| constant.name.to_owned());
                    add_constants(&mut parts, group, &names.collect::<Vec<_>>());
                }
            }
            RowKey::Property(Property::Query(id)) => {
                parts.extend(id.aliases.iter().map(ToString::to_string));
                parts.push(label.replace('-', ""));
            }
            RowKey::Build(..) => parts.push(row.section.title().to_owned()),
            _ => {}
        }
        for (column, cell) in row.cells.iter().enumerate() {
            if !row.cells[..column].contains(cell) {
                add_cell(&mut parts, cell);
            }
        }
        parts.dedup();
        Self {
            text: parts.join(" ").to_lowercase(),
            matches_word_starts_only: row.is_image_format(),
        }
    }
}

fn add_cell(parts: &mut Vec<String>, cell: &Cell) {
    if let Some((Property::ChannelOrder(_), Value::Names(types))) = cell.exact() {
        // The cell abbreviates them, and a search should find each by its whole name.
        add_constants(parts, &CHANNEL_TYPES, types);
    } else {
        parts.push(cell.span(View::PLAIN).text.to_string());
        parts.push(cell.span(View::API).text.to_string());
    }
}

fn add_constants(parts: &mut Vec<String>, group: &Group, names: &[String]) {
    for name in names {
        let words = View::PLAIN.member(group, name);
        let without_prefix = name.trim_start_matches("CL_");
        parts.push(format!("{words} {name} {without_prefix}"));
    }
}

fn synonyms(key: &RowKey) -> &'static [&'static str] {
    key.property().map_or(&[], Property::synonyms)
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self {
            words: typed.split_whitespace().map(str::to_lowercase).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn matches(&self, searched: &SearchText) -> bool {
        self.words.iter().all(|word| {
            if searched.matches_word_starts_only {
                starts_a_word(&searched.text, word)
            } else {
                searched.text.contains(word)
            }
        })
    }

    /// How well the row matches, if it does. `searched` is the row's own [`SearchText`].
    pub fn rank(&self, row: &AttributeRow, searched: &SearchText) -> Option<MatchRank> {
        if !self.matches(searched) {
            return self.describes(row).then_some(MatchRank::Description);
        }
        let has_value = row.relevance == Relevance::HasValue;
        if let Some(name) = row.key.capability() {
            return Some(match (extensions::is_feature(name), has_value) {
                (false, true) => MatchRank::Extension,
                (true, true) => MatchRank::Feature,
                (false, false) => MatchRank::MissingExtension,
                (true, false) => MatchRank::MissingFeature,
            });
        }
        let phrase = self.words.join(" ");
        let label = row.label(View::PLAIN).to_lowercase();
        let is_synonym = synonyms(&row.key).contains(&phrase.as_str());
        Some(
            if row.key == RowKey::of(Property::ImageFormats) && !label.starts_with(&phrase) {
                MatchRank::MissingFormats
            } else if row.is_image_format() {
                MatchRank::Attribute
            } else if row.is_summary() && (is_synonym || label == phrase) {
                MatchRank::PlainAnswer
            } else if label == phrase {
                MatchRank::WholeLabel
            } else if label.starts_with(&phrase) {
                MatchRank::LabelStart
            } else if is_synonym {
                MatchRank::Synonym
            } else {
                MatchRank::Attribute
            },
        )
    }

    /// Whether every word starts a word of the row's description.
    fn describes(&self, row: &AttributeRow) -> bool {
        let letters: usize = self.words.iter().map(String::len).sum();
        let has_own_description = matches!(
            row.key,
            RowKey::Property(Property::Query(_) | Property::Derived(_))
        ) || row.hint().is_some();
        if letters < SHORTEST_SEARCH_OF_DESCRIPTIONS || !has_own_description {
            return false;
        }
        let description = notes::meaning(&row.key).to_ascii_lowercase();
        self.words
            .iter()
            .all(|word| starts_a_word(&description, word))
    }

    /// Where the words stand in a text, in order and not overlapping.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        // Only ASCII letters are folded here, which keeps every byte in its place.
        let folded = text.to_ascii_lowercase();
        let mut found = Vec::new();
        for word in &self.words {
            let starts = folded.match_indices(word.as_str());
            found.extend(starts.map(|(start, _)| start..start + word.len()));
        }
        found.sort_by_key(|range| range.start);
        let mut merged: Vec<Range<usize>> = Vec::new();
        for range in found {
            match merged.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => merged.push(range),
            }
        }
        merged
    }
}

fn starts_a_word(text: &str, word: &str) -> bool {
    text.match_indices(word)
        .any(|(start, _)| start == 0 || text[..start].ends_with([' ', '(']))
}
