//! What a report says about one platform or one device, and where lines may be missing from it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::catalog::{QueryId, Variation, query};
use crate::import::fact::{Fact, ReportedAnswer};
use crate::snapshot::{Extra, Value};

/// The entries of one platform or device.
///
/// Each entry has a position, which counts the entries before it. Line numbers would not serve,
/// because JSON and joined lines have many entries in one line.
#[derive(Default)]
pub struct Record {
    /// The index that the report gives, if it gives one.
    pub index: Option<usize>,
    pub start: RecordStart,
    pub first_line: usize,
    pub last_line: usize,
    pub gaps: Vec<Gap>,
    /// How many entries directly followed their predecessor in the format's order.
    pub steps_in_order: usize,
    pub first_query: Option<QueryId>,
    pub last_query: Option<QueryId>,
    answers: BTreeMap<QueryId, RecordedAnswer>,
    extras: Vec<(usize, Extra)>,
    entry_count: usize,
    landmark: Option<Landmark>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum RecordStart {
    /// It begins with a heading, or with the query that its format prints first.
    #[default]
    Seen,
    /// It begins in the middle, right after another record or at the start of the run.
    Missing,
    /// It begins in the middle, after text that is no part of the report.
    AfterOtherText,
}

struct RecordedAnswer {
    answer: ReportedAnswer,
    position: usize,
    has_rows: bool,
}

/// The latest entry that is in the format's fixed order. All entries up to it were read in sequence.
#[derive(Clone, Copy)]
struct Landmark {
    rank: usize,
    /// The first position and line after it that a cut could have affected.
    next_position: usize,
    next_line: usize,
}

/// A place where lines are missing, so that the entries after it may be another device's.
#[derive(Clone)]
pub struct Gap {
    pub kind: GapKind,
    /// The first line that may come from beyond the cut.
    pub line: usize,
    /// The cut lies somewhere among these entries.
    pub positions: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum GapKind {
    /// A line such as `[...]` says so.
    Marked,
    /// The entry with the rank `found` stands where the format's order has the rank `expected`.
    Skipped { expected: usize, found: usize },
}

/// Where an entry stands in the file, and what it is about.
#[derive(Clone, Copy)]
pub struct EntryPlace {
    pub id: QueryId,
    pub line: usize,
    /// True when the value takes several lines, so that a cut can fall within it.
    pub has_rows: bool,
}

impl Gap {
    pub fn is_mark(&self) -> bool {
        self.kind == GapKind::Marked
    }

    /// Whether the missing lines are those with which the format begins a platform or a device.
    pub fn is_at_start(&self) -> bool {
        matches!(self.kind, GapKind::Skipped { expected: 0, .. })
    }
}

impl Record {
    pub fn new(index: Option<usize>, line: usize) -> Self {
        Self {
            index,
            first_line: line,
            last_line: line,
            ..Self::default()
        }
    }

    /// Adds an entry with the facts that were understood in it. `order` is the format's fixed order.
    pub fn add_entry(&mut self, place: EntryPlace, facts: Vec<Fact>, order: &[QueryId]) {
        if let Some(rank) = order.iter().position(|id| *id == place.id) {
            self.pass_landmark(rank, place);
        }
        for fact in facts {
            let has_value = self.value(fact.id).is_some();
            if !(has_value && fact.answer.is_failure()) {
                let recorded = RecordedAnswer {
                    answer: fact.answer,
                    position: self.entry_count,
                    has_rows: place.has_rows,
                };
                self.answers.insert(fact.id, recorded);
            }
        }
        self.first_query.get_or_insert(place.id);
        self.last_query = Some(place.id);
        self.last_line = place.line;
        self.entry_count += 1;
    }

    fn pass_landmark(&mut self, rank: usize, place: EntryPlace) {
        if rank == self.next_rank() {
            self.steps_in_order += 1;
        } else if self.last_query != Some(place.id) {
            self.note_skip_to(rank);
        }
        let step = usize::from(!place.has_rows);
        self.landmark = Some(Landmark {
            rank,
            next_position: self.entry_count + step,
            next_line: place.line + step,
        });
    }

    /// The rank in the format's order that the next landmark should have.
    pub fn next_rank(&self) -> usize {
        self.landmark.map_or(0, |landmark| landmark.rank + 1)
    }

    /// Notes that the record stops before the end of the format's order.
    pub fn note_early_end(&mut self) {
        self.note_skip_to(usize::MAX);
    }

    /// Notes that the format's order goes on at `found` instead of at the next rank.
    fn note_skip_to(&mut self, found: usize) {
        let (position, line) = match self.landmark {
            Some(landmark) => (landmark.next_position, landmark.next_line),
            None => (0, self.first_line),
        };
        self.gaps.push(Gap {
            kind: GapKind::Skipped {
                expected: self.next_rank(),
                found,
            },
            line,
            positions: position..self.entry_count,
        });
    }

    /// Notes the line, if there is one, that marks a cut before the next entry.
    pub fn note_cut_mark(&mut self, line: Option<usize>) {
        self.gaps.extend(line.map(|line| Gap {
            kind: GapKind::Marked,
            line,
            positions: self.entry_count..self.entry_count,
        }));
    }

    pub fn marks(&self) -> impl Iterator<Item = &Gap> {
        self.gaps.iter().filter(|gap| gap.is_mark())
    }

    pub fn ends_with(&self, gap: &Gap) -> bool {
        gap.positions.end == self.entry_count
    }

    /// Whether the two agree in all but what tells one card of a model from another.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        let agrees =
            |id: &QueryId| id.variation != Variation::None || self.answer(*id) == other.answer(*id);
        self.answers.len() == other.answers.len() && self.answers.keys().all(agrees)
    }

    pub fn add_extra(&mut self, extra: Extra) {
        self.extras.push((self.entry_count, extra));
    }

    pub fn answer(&self, id: QueryId) -> Option<&ReportedAnswer> {
        Some(&self.answers.get(&id)?.answer)
    }

    pub fn value(&self, id: QueryId) -> Option<&Value> {
        self.answer(id)?.exact_value()
    }

    pub fn has(&self, id: QueryId) -> bool {
        self.answers.contains_key(&id)
    }

    /// Whether the answer took several lines.
    pub fn has_rows(&self, id: QueryId) -> bool {
        self.answers.get(&id).is_some_and(|answer| answer.has_rows)
    }

    pub fn entry_count(&self) -> usize {
        self.entry_count
    }

    pub fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn platform_name(&self) -> Option<&Value> {
        self.value(query!("CL_PLATFORM_NAME"))
    }

    pub fn is_only_a_name(&self) -> bool {
        self.index.is_none()
            && self.entry_count == 1
            && self.first_query == Some(query!("CL_PLATFORM_NAME"))
    }

    /// Whether so many entries are missing that the report was filtered or shortened all through,
    /// rather than cut in one or two places.
    pub fn is_abridged(&self) -> bool {
        const STEPS_FOR_EACH_SKIP: usize = 3;
        let skips = self.gaps.iter().filter(|gap| !gap.is_mark());
        self.steps_in_order < skips.count() * STEPS_FOR_EACH_SKIP
    }

    pub fn remove(&mut self, id: QueryId) -> Option<ReportedAnswer> {
        Some(self.answers.remove(&id)?.answer)
    }

    pub fn keep_only(&mut self, id: QueryId) {
        self.answers.retain(|other, _| *other == id);
        self.extras.clear();
    }

    pub fn replace(&mut self, id: QueryId, answer: ReportedAnswer) {
        self.answers
            .entry(id)
            .and_modify(|recorded| recorded.answer = answer);
    }

    /// Removes the entries from this position on. Says whether there were any.
    pub fn keep_entries_before(&mut self, end: usize) -> bool {
        self.answers.retain(|_, answer| answer.position < end);
        self.extras.retain(|(position, _)| *position < end);
        end < self.entry_count
    }

    /// Removes the values with several lines that the cut may have fallen within.
    pub fn remove_rows_in(&mut self, gap: &Gap) {
        self.answers
            .retain(|_, answer| !(answer.has_rows && gap.positions.contains(&answer.position)));
    }

    /// Takes over what `other` says and this record does not.
    pub fn absorb(&mut self, other: Self) {
        self.index = self.index.or(other.index);
        for (id, answer) in other.answers {
            self.answers.entry(id).or_insert(answer);
        }
        self.extras.extend(other.extras);
    }

    pub fn into_contents(self) -> (Vec<Fact>, Vec<Extra>) {
        let mut facts = Vec::new();
        for (id, RecordedAnswer { answer, .. }) in self.answers {
            facts.push(Fact { id, answer });
        }
        let extras = self.extras.into_iter().map(|(_, extra)| extra).collect();
        (facts, extras)
    }
}
