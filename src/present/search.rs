//! Finds the rows that hold every typed word, by label, `CL_` name or value, whichever view is on.

use std::ops::Range;

use super::table::{Key, Row, Standing};
use super::values::View;
use crate::catalog::extensions;

#[derive(Debug, Default)]
pub struct Search {
    words: Vec<String>,
}

/// What can be searched in each row of a table, in lower case.
#[derive(Debug)]
pub struct Index(Vec<String>);

/// The same for the rows that a device supports, a line each. It is small enough to keep for every device.
#[derive(Debug)]
pub struct Tally(Box<str>);

impl Index {
    pub fn new(rows_in: impl Fn(View) -> Vec<Row>) -> Self {
        Self(rows_in(View::PLAIN).iter().zip(&rows_in(View::API)).map(haystack).collect())
    }
}

impl Tally {
    pub fn new(rows_in: impl Fn(View) -> Vec<Row>) -> Self {
        let (plain, api) = (rows_in(View::PLAIN), rows_in(View::API));
        let supported =
            plain.iter().zip(&api).filter(|(row, _)| row.standing == Standing::Supported && !row.is_repeat());
        Self(supported.map(|pair| haystack(pair) + "\n").collect())
    }
}

/// Starts a haystack of keywords, in which only the start of a word counts: `int16` is not in `CL_SNORM_INT16`.
const KEYWORDS: char = '\t';

fn haystack((plain, api): (&Row, &Row)) -> String {
    if let (Some(words), Some(names)) = (&plain.keywords, &api.keywords) {
        return format!("{KEYWORDS} {words} {names} {}", names.replace("CL_", "")).to_lowercase();
    }
    let values = plain.cells.iter().zip(&api.cells).flat_map(|(plain, api)| [&plain.text, &api.text]);
    let mut parts: Vec<&str> = [&plain.label, &api.label].into_iter().chain(values).map(|text| &**text).collect();
    if let Key::Query(id) = plain.key {
        parts.extend(id.aliases);
    }
    parts.dedup();
    parts.join(" ").to_lowercase()
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { words: typed.split_whitespace().map(str::to_lowercase).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The positions of the matching rows: extensions first, and features that the device lacks last.
    pub fn find(&self, rows: &[Row], index: &Index) -> Vec<usize> {
        let mut found: Vec<_> =
            (0..rows.len()).filter(|at| !rows[*at].is_repeat() && self.matches(&index.0[*at])).collect();
        found.sort_by_key(|at| match (&rows[*at].key, rows[*at].standing) {
            (Key::Capability(name), standing) if !extensions::is_feature(name) => (0, standing),
            (Key::Capability(_), Standing::Supported) => (1, Standing::Supported),
            (Key::Capability(_), standing) => (3, standing),
            _ => (2, Standing::Supported),
        });
        found
    }

    pub fn count(&self, tally: &Tally) -> usize {
        tally.0.lines().filter(|line| self.matches(line)).count()
    }

    /// Where the words stand in a text, in order and not overlapping.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        // Only ASCII is folded here, which keeps every byte in its place.
        let folded = text.to_ascii_lowercase();
        let places = self.words.iter().flat_map(|word| folded.match_indices(word.as_str()));
        let mut ranges: Vec<_> = places.map(|(at, word)| at..at + word.len()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        ranges
    }

    fn matches(&self, haystack: &str) -> bool {
        let starts_word = |word: &str| haystack.match_indices(word).any(|(at, _)| haystack[..at].ends_with(' '));
        self.words.iter().all(|word| haystack.contains(word) && (!haystack.starts_with(KEYWORDS) || starts_word(word)))
    }
}
