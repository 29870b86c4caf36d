//! Decides which entries of a sheet the table lists, and in which order a search lists them.

use std::collections::HashMap;

use super::cells::{self, Column};
use crate::document::View;
use crate::document::rows::{AttributeRow, Cell, Relevance, RowKey};
use crate::explorer::outline::{Entry, Role, Section, speed};
use crate::explorer::row_kinds;
use crate::explorer::search::{MatchRank, Search};
use crate::explorer::sheet::Sheet;
use crate::snapshot::property::derived;
use crate::snapshot::{Answer, Property, Shape};

#[derive(Default)]
pub struct RowFilter {
    pub search: Search,
    /// `a`: also what is empty, folded or not supported.
    pub lists_all: bool,
    /// `c`: the queries themselves, in place of any digest.
    pub lists_queries: bool,
    pub differences_only: bool,
    /// Keeps a row for the test kernel, so that nothing moves when its result arrives.
    pub awaits_self_test: bool,
}

impl RowFilter {
    /// Indexes into the sheet's outline.
    pub fn list(&self, sheet: &Sheet) -> Vec<usize> {
        if !self.search.is_empty() {
            return self.list_matches(sheet);
        }
        let entries = sheet.outline.iter().enumerate();
        let listed = entries.filter(|(_, entry)| self.lists(entry, sheet));
        listed.map(|(index, _)| index).collect()
    }

    fn lists(&self, entry: &Entry, sheet: &Sheet) -> bool {
        if !self.passes_differences(entry, sheet) {
            return false;
        }
        let row = &sheet.rows[entry.row];
        let is_summary = entry.section == Section::Summary;
        let unfolds = self.lists_queries || self.lists_all;
        match entry.role {
            Role::Digest(..) if is_summary => {
                !self.lists_queries
                    && !cells::of_digest(entry, Column::At(0), sheet, View::PLAIN)
                        .0
                        .is_empty()
            }
            Role::Digest(..) => !unfolds && !is_empty(row),
            // That a device lacks an extension is what a digest may come from.
            Role::Source => {
                self.lists_queries
                    && (row.key.capability().is_some() || self.is_worth_a_source(row))
            }
            Role::Remarks => sheet
                .columns
                .iter()
                .any(|column| !column.remarks.is_empty()),
            Role::Chart => sheet
                .columns
                .iter()
                .any(|column| !speed::bandwidth_by_size(column).is_empty()),
            Role::Plain | Role::Repeated if row_kinds::is_measured(&row.key) => {
                // A figure has its row before it arrives, so that no other row moves then. Until a
                // measurement is asked for, the Speed section needs only one row to say so.
                let is_offered = is_summary || row.key == RowKey::of(&derived::FP32_SPEED);
                let mut of_this_machine = sheet.columns.iter().filter(|column| column.is_here);
                !is_empty(row)
                    || of_this_machine.any(|column| is_offered || column.measurement.is_some())
            }
            Role::Plain if entry.section == Section::Speed => !is_empty(row),
            Role::Repeated if row.key == RowKey::of(&derived::FP32_PEAK) => {
                let mut with_columns = row.cells.iter().zip(&sheet.columns);
                with_columns.any(|(peak, column)| peak.has_value() && column.measurement.is_none())
            }
            // Where only differences are listed, each is listed once.
            Role::Repeated if self.differences_only && !row.is_summary() => false,
            Role::Repeated if row.key.is_self_test() => self.awaits_self_test || !is_empty(row),
            Role::Repeated => !row.cells.iter().all(Cell::is_unknown),
            Role::Folded => unfolds && !is_summary && self.is_worth_a_row(row),
            Role::Plain => self.is_worth_a_row(row),
        }
    }

    fn is_worth_a_source(&self, row: &AttributeRow) -> bool {
        if row.is_summary() {
            !is_empty(row)
        } else {
            self.is_worth_a_row(row)
        }
    }

    fn is_worth_a_row(&self, row: &AttributeRow) -> bool {
        if self.lists_all || row.is_about_build() {
            true
        } else if self.lists_queries {
            row.relevance != Relevance::Absent
        } else {
            !is_empty(row)
        }
    }

    fn passes_differences(&self, entry: &Entry, sheet: &Sheet) -> bool {
        let applies = self.differences_only && sheet.columns.len() > 1;
        !applies || entry.rows().any(|row| sheet.rows[row].differs)
    }

    /// The rows stay under their own headings. The heading with the best match comes first.
    fn list_matches(&self, sheet: &Sheet) -> Vec<usize> {
        let texts = sheet.search_texts();
        let mut matches = Vec::new();
        let mut best_of_section: HashMap<Section, MatchRank> = HashMap::new();
        let mut best_of_heading: HashMap<&str, (MatchRank, usize)> = HashMap::new();
        for (index, entry) in sheet.outline.iter().enumerate() {
            let row = &sheet.rows[entry.row];
            if matches!(entry.role, Role::Plain | Role::Folded)
                && self.can_be_found(row)
                && self.passes_differences(entry, sheet)
                && let Some(rank) = self.search.rank(row, &texts[entry.row])
            {
                let best = best_of_section.entry(entry.section).or_insert(rank);
                *best = rank.min(*best);
                let (best, _) = best_of_heading
                    .entry(&entry.heading)
                    .or_insert((rank, index));
                *best = rank.min(*best);
                matches.push((index, rank));
            }
        }
        matches.sort_by_key(|(index, rank)| {
            let Entry {
                section, heading, ..
            } = &sheet.outline[*index];
            (
                best_of_section[section],
                *section,
                best_of_heading[&**heading],
                *rank,
            )
        });
        matches.into_iter().map(|(index, _)| index).collect()
    }

    /// That a device lacks an extension, or a report the image formats, is an answer to a search.
    fn can_be_found(&self, row: &AttributeRow) -> bool {
        if row.is_summary() {
            let is_yes_or_no = row.key.property().map(Property::shape) == Some(Shape::Bool);
            return is_yes_or_no || row_kinds::is_measured(&row.key) || !is_empty(row);
        }
        self.lists_all
            || row.relevance != Relevance::Absent
            || row.key == RowKey::of(Property::ImageFormats)
            || row.key.capability().is_some()
    }
}

/// Whether no column has anything to say. A failure is something.
fn is_empty(row: &AttributeRow) -> bool {
    row.cells.iter().all(|cell| match cell {
        Cell::Unsupported | Cell::NotRecorded => true,
        Cell::Answer(_, Answer::Value(value), _) => value.is_blank(),
        _ => false,
    })
}
