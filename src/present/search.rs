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
            plain.iter().zip(&api).filter(|(row, _)| row.standing == Standing::Supported && is_searched(row));
        Self(supported.map(|pair| haystack(pair) + "\n").collect())
    }
}

fn haystack((plain, api): (&Row, &Row)) -> String {
    let values = plain.cells.iter().zip(&api.cells).flat_map(|(plain, api)| [&plain.text, &api.text]);
    let section = matches!(plain.key, Key::ImageFormats(_)).then_some(&*plain.section);
    let mut parts: Vec<&str> =
        [&plain.label, &api.label].into_iter().chain(values).chain(section).map(|text| &**text).collect();
    if let Key::Query(id) = plain.key {
        parts.extend(id.aliases);
    }
    parts.dedup();
    parts.join(" ").to_lowercase()
}

/// The summary repeats other rows, but for its derived one.
fn is_searched(row: &Row) -> bool {
    !row.is_summary() || matches!(row.key, Key::Derived(_))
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
            (0..rows.len()).filter(|at| is_searched(&rows[*at]) && self.matches(&index.0[*at])).collect();
        found.sort_by_key(|at| match (&rows[*at].key, rows[*at].standing == Standing::Supported) {
            (Key::Capability(name), is_supported) if extensions::is_feature(name) => {
                if is_supported {
                    2
                } else {
                    4
                }
            }
            (Key::Capability(_), is_supported) => u8::from(!is_supported),
            _ => 3,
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
        self.words.iter().all(|word| haystack.contains(word.as_str()))
    }
}
