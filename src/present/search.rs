//! Finds the rows that hold every typed word, by label, `CL_` name or value, whichever view is on.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use super::table::{Key, Row, Standing};
use super::values::View;
use crate::catalog::extensions;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    words: Vec<String>,
}

/// What can be searched in each row of a table, in lower case.
#[derive(Debug)]
pub struct Index(Vec<String>);

/// Counts the matches among the rows that each device supports.
///
/// Devices mostly have the same rows, so each distinct row is kept once, and looked at once for each search.
#[derive(Debug)]
pub struct Counter<Device> {
    numbers: HashMap<Rc<str>, usize>,
    /// Each distinct row, and whether it matches `search`, once that is known.
    haystacks: Vec<(Rc<str>, Option<bool>)>,
    search: Search,
    devices: HashMap<Device, Vec<usize>>,
}

impl Index {
    pub fn new(rows_in: impl Fn(View) -> Vec<Row>) -> Self {
        Self(
            rows_in(View::PLAIN)
                .iter()
                .zip(&rows_in(View::API))
                .map(haystack)
                .collect(),
        )
    }
}

impl<Device: Eq + Hash> Counter<Device> {
    pub fn new() -> Self {
        Self {
            numbers: HashMap::new(),
            haystacks: Vec::new(),
            search: Search::default(),
            devices: HashMap::new(),
        }
    }

    pub fn count(
        &mut self,
        search: &Search,
        device: Device,
        rows_in: impl Fn(View) -> Vec<Row>,
    ) -> usize {
        if self.search != *search {
            self.search = search.clone();
            self.haystacks
                .iter_mut()
                .for_each(|(_, verdict)| *verdict = None);
        }
        let numbers = self.devices.entry(device).or_insert_with(|| {
            let (plain, api) = (rows_in(View::PLAIN), rows_in(View::API));
            let supported = plain
                .iter()
                .zip(&api)
                .filter(|(row, _)| row.standing == Standing::Supported && !row.is_repeat());
            let number = |pair| {
                *self
                    .numbers
                    .entry(haystack(pair).into())
                    .or_insert_with_key(|haystack| {
                        self.haystacks.push((Rc::clone(haystack), None));
                        self.haystacks.len() - 1
                    })
            };
            supported.map(number).collect()
        });
        let matches = |number: &&usize| {
            let (haystack, verdict) = &mut self.haystacks[**number];
            *verdict.get_or_insert_with(|| search.matches(haystack))
        };
        numbers.iter().filter(matches).count()
    }
}

/// Starts a haystack of keywords, in which only the start of a word counts: `int16` is not in `CL_SNORM_INT16`.
const KEYWORDS: char = '\t';

fn haystack((plain, api): (&Row, &Row)) -> String {
    if let (Some(words), Some(names)) = (&plain.keywords, &api.keywords) {
        return format!("{KEYWORDS} {words} {names} {}", names.replace("CL_", "")).to_lowercase();
    }
    let values = plain
        .cells
        .iter()
        .zip(&api.cells)
        .flat_map(|(plain, api)| [&plain.text, &api.text]);
    let mut parts: Vec<&str> = [&plain.label, &api.label]
        .into_iter()
        .chain(values)
        .map(|text| &**text)
        .collect();
    if let Key::Query(id) = plain.key {
        parts.extend(id.aliases);
    }
    parts.dedup();
    parts.join(" ").to_lowercase()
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

    /// The positions of the matching rows: extensions first, and features that the device lacks last.
    pub fn find(&self, rows: &[Row], index: &Index) -> Vec<usize> {
        let mut found: Vec<_> = (0..rows.len())
            .filter(|at| !rows[*at].is_repeat() && self.matches(&index.0[*at]))
            .collect();
        found.sort_by_key(|at| match (&rows[*at].key, rows[*at].standing) {
            (Key::Capability(name), standing) if !extensions::is_feature(name) => (0, standing),
            (Key::Capability(_), Standing::Supported) => (1, Standing::Supported),
            (Key::Capability(_), standing) => (3, standing),
            _ => (2, Standing::Supported),
        });
        found
    }

    /// Where the words stand in a text, in order and not overlapping.
    pub fn highlights(&self, text: &str) -> Vec<Range<usize>> {
        // Only ASCII is folded here, which keeps every byte in its place.
        let folded = text.to_ascii_lowercase();
        let places = self
            .words
            .iter()
            .flat_map(|word| folded.match_indices(word.as_str()));
        let mut ranges: Vec<_> = places.map(|(at, word)| at..at + word.len()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps {
                kept.end.max(next.end)
            } else {
                kept.end
            };
            overlaps
        });
        ranges
    }

    fn matches(&self, haystack: &str) -> bool {
        let starts_word = |word: &str| {
            haystack
                .match_indices(word)
                .any(|(at, _)| haystack[..at].ends_with(' '))
        };
        self.words.iter().all(|word| {
            haystack.contains(word) && (!haystack.starts_with(KEYWORDS) || starts_word(word))
        })
    }
}
