//! The state of the right pane's table: its rows, which of them are listed, and the cursor.

use std::sync::Arc;

use super::keymap::Motion;
use super::search::Search;
use super::sheet::Sheet;
use crate::document::rows::{AttributeRow, Relevance, RowKey, RowSection};

/// What decides which rows are listed.
#[derive(Default)]
pub struct RowFilter {
    pub search: Search,
    pub lists_unsupported: bool,
    pub differences_only: bool,
    /// Keeps a row for the test kernel, so that nothing moves when its result arrives.
    pub awaits_self_test: bool,
    /// How many lines of the table fit on the screen. No row is listed twice within that many.
    pub first_screen_lines: usize,
}

/// A row, in a form that can be looked for in another table.
#[derive(Clone)]
struct RowIdentity {
    key: RowKey,
    section: RowSection,
}

/// The chosen row and the scroll position, to come back to later.
#[derive(Clone)]
pub struct TablePosition {
    row: Option<RowIdentity>,
    top: usize,
}

#[derive(Default)]
pub struct TableState {
    pub sheet: Arc<Sheet>,
    /// Indexes into the sheet's rows.
    listed: Vec<usize>,
    /// A position in `listed`, as is `top`.
    pub cursor: usize,
    pub top: usize,
    /// The row that the user chose last. It is remembered even while the table lacks it.
    chosen: Option<RowIdentity>,
    /// The last position at which a row was left out because the summary has it on the same screen.
    last_omitted_repeat: usize,
}

impl TableState {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    /// The index in the sheet of the row at this position.
    pub fn sheet_index(&self, position: usize) -> usize {
        self.listed[position]
    }

    pub fn row(&self, position: usize) -> Option<&AttributeRow> {
        self.sheet.rows.get(*self.listed.get(position)?)
    }

    pub fn listed(&self) -> impl Iterator<Item = &AttributeRow> {
        self.listed.iter().map(|index| &self.sheet.rows[*index])
    }

    pub fn selected(&self) -> Option<&AttributeRow> {
        self.row(self.cursor)
    }

    /// Lists the rows anew. The selected row stays where it is on the screen.
    pub fn apply_filter(&mut self, filter: &RowFilter) {
        let is_search = !filter.search.is_empty();
        let mut listed = if is_search {
            self.matching_rows(&filter.search)
        } else {
            (0..self.sheet.rows.len()).collect()
        };
        listed.retain(|index| passes(&self.sheet.rows[*index], filter));
        let is_narrowed = is_search || (filter.differences_only && self.sheet.columns.len() > 1);
        if is_narrowed {
            listed.retain(|index| !self.sheet.repeats_summary(*index));
        }
        self.list_without_early_repeats(listed, filter.first_screen_lines);

        let line_on_screen = self.cursor.saturating_sub(self.top);
        self.cursor = self.find_chosen(is_search).unwrap_or(0);
        self.top = self.cursor.saturating_sub(line_on_screen);
    }

    /// The best matches come first.
    fn matching_rows(&self, search: &Search) -> Vec<usize> {
        let mut ranked = Vec::new();
        let texts = self.sheet.search_texts();
        for (index, (row, text)) in self.sheet.rows.iter().zip(texts).enumerate() {
            if let Some(rank) = search.rank(row, text) {
                ranked.push((rank, index));
            }
        }
        ranked.sort();
        ranked.into_iter().map(|(_, index)| index).collect()
    }

    /// A row of the summary stands again in its own section, unless both would be on the first screen.
    fn list_without_early_repeats(&mut self, candidates: Vec<usize>, first_screen_lines: usize) {
        self.listed.clear();
        self.last_omitted_repeat = 0;
        let mut lines = 0;
        for index in candidates {
            if lines < first_screen_lines && self.sheet.repeats_summary(index) {
                self.last_omitted_repeat = self.listed.len();
                continue;
            }
            self.listed.push(index);
            lines += 1 + usize::from(self.starts_section(self.listed.len() - 1));
        }
    }

    /// The chosen row, or the same attribute in another section, or the next row if it is hidden.
    fn find_chosen(&self, is_search: bool) -> Option<usize> {
        let chosen = self.chosen.as_ref()?;
        let has_key = |row: &AttributeRow| row.key == chosen.key;
        let is_exact = |row: &AttributeRow| has_key(row) && row.section == chosen.section;
        let listed = self.listed().position(is_exact);
        let listed = listed.or_else(|| self.listed().position(has_key));
        if listed.is_some() || is_search {
            return listed;
        }
        let in_own_section = |row: &AttributeRow| has_key(row) && !row.is_summary();
        let rows = &self.sheet.rows;
        let hidden = rows.iter().position(is_exact);
        let hidden = hidden.or_else(|| rows.iter().position(in_own_section))?;
        let next = self.listed.partition_point(|index| *index < hidden);
        Some(next.min(self.len().saturating_sub(1)))
    }

    pub fn select(&mut self, position: usize) {
        self.cursor = position.min(self.len().saturating_sub(1));
        if let Some(row) = self.selected() {
            self.chosen = Some(RowIdentity::of(row));
        }
    }

    pub fn position(&self) -> TablePosition {
        TablePosition {
            row: self.chosen.clone(),
            top: self.top,
        }
    }

    pub fn return_to(&mut self, position: &TablePosition) {
        self.chosen = position.row.clone();
        self.cursor = self.find_chosen(false).unwrap_or(0);
        self.top = position.top;
    }

    pub fn apply(&mut self, motion: Motion, page: usize) {
        let target = motion.apply(self.cursor, self.len().saturating_sub(1), page);
        if let Motion::Pages(_) = motion {
            self.top = (self.top + target).saturating_sub(self.cursor);
        }
        self.select(target);
    }

    pub fn starts_section(&self, position: usize) -> bool {
        let section = |position| self.row(position).map(|row| &row.section);
        position == 0 || section(position) != section(position - 1)
    }

    pub fn next_section(&mut self) {
        let mut below = self.cursor + 1..self.len();
        if let Some(start) = below.find(|position| self.starts_section(*position)) {
            self.jump_to(start);
        }
    }

    pub fn previous_section(&mut self) {
        let mut above = 0..self.cursor;
        if let Some(start) = above.rfind(|position| self.starts_section(*position)) {
            self.jump_to(start);
        }
    }

    /// Selects a row and scrolls it to the top, unless that would hide the summary's rows of its section.
    pub fn jump_to(&mut self, position: usize) {
        self.select(position);
        let needs_summary = position <= self.last_omitted_repeat;
        self.top = if needs_summary { 0 } else { position };
    }
}

impl RowIdentity {
    fn of(row: &AttributeRow) -> Self {
        Self {
            key: row.key.clone(),
            section: row.section.clone(),
        }
    }
}

fn passes(row: &AttributeRow, filter: &RowFilter) -> bool {
    if filter.differences_only && row.cells.len() > 1 && !row.differs {
        return false;
    }
    if row.relevance != Relevance::Absent || filter.lists_unsupported {
        return true;
    }
    match &row.key {
        // That a device lacks an extension is an answer to a search for it.
        RowKey::Capability(_) => !filter.search.is_empty(),
        key => key.is_self_test() && filter.awaits_self_test,
    }
}
