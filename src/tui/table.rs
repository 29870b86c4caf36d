//! The right pane's table: its rows, which of them are listed, and the cursor among them.

use super::keymap::Motion;
use crate::present::View;
use crate::present::search::{Index, Search};
use crate::present::table::{Key, Row, Standing};

/// What decides which rows are listed.
#[derive(Default)]
pub struct Filter {
    pub search: Search,
    pub unsupported: bool,
    pub differences_only: bool,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    /// Built when first needed.
    index: Option<Index>,
    /// Positions in `rows`.
    listed: Vec<usize>,
    /// A position in `listed`, as is `top`.
    pub cursor: usize,
    pub top: usize,
    /// The row that was last chosen. It outlives a visit to a table that lacks it.
    wanted: Option<Row>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    pub fn row(&self, position: usize) -> Option<&Row> {
        self.rows.get(*self.listed.get(position)?)
    }

    pub fn listed(&self) -> impl Iterator<Item = &Row> {
        self.listed.iter().map(|at| &self.rows[*at])
    }

    pub fn selected(&self) -> Option<&Row> {
        self.row(self.cursor)
    }

    /// Takes other rows. Call [`Self::filter`] next.
    pub fn replace(&mut self, rows: Vec<Row>) {
        (self.rows, self.index) = (rows, None);
    }

    pub fn filter(&mut self, filter: &Filter, rows_in: impl Fn(View) -> Vec<Row>) {
        let is_search = !filter.search.is_empty();
        self.listed = match is_search {
            true => filter.search.find(
                &self.rows,
                self.index.get_or_insert_with(|| Index::new(rows_in)),
            ),
            false => (0..self.rows.len()).collect(),
        };
        self.listed.retain(|at| {
            let row = &self.rows[*at];
            let is_sought = is_search && matches!(row.key, Key::Capability(_));
            (row.standing != Standing::Absent || filter.unsupported || is_sought)
                && (!filter.differences_only
                    || row.cells.len() < 2
                    || row.differs && !row.is_repeat())
        });
        // The selected row stays where it is on the screen.
        let offset = self.cursor.saturating_sub(self.top);
        self.cursor = self.find_wanted(is_search).unwrap_or(0);
        self.top = self.cursor.saturating_sub(offset);
    }

    pub fn select(&mut self, position: usize) {
        self.cursor = position.min(self.len().saturating_sub(1));
        if let Some(row) = self.selected() {
            self.wanted = Some(row.clone());
        }
    }

    /// The first row that the device supports, with as much as fits of what stands above it.
    pub fn select_best_match(&mut self) {
        let supported = self
            .listed()
            .position(|row| row.standing == Standing::Supported);
        self.select(supported.unwrap_or(0));
        self.top = 0;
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
        self.jump((self.cursor + 1..self.len()).find(|position| self.starts_section(*position)));
    }

    pub fn previous_section(&mut self) {
        self.jump((0..self.cursor).rfind(|position| self.starts_section(*position)));
    }

    fn jump(&mut self, position: Option<usize>) {
        if let Some(position) = position {
            self.select(position);
            self.top = position;
        }
    }

    /// The wanted row, or its twin in another section, or the next listed row if it is hidden.
    fn find_wanted(&self, is_search: bool) -> Option<usize> {
        let wanted = self.wanted.as_ref()?;
        let is_twin = |row: &Row| row.key == wanted.key;
        let exact = self
            .listed()
            .position(|row| is_twin(row) && row.section == wanted.section);
        exact
            .or_else(|| self.listed().position(is_twin))
            .or_else(|| {
                let hidden = self.rows.iter().position(is_twin).filter(|_| !is_search)?;
                Some(
                    self.listed
                        .partition_point(|at| *at < hidden)
                        .min(self.len().saturating_sub(1)),
                )
            })
    }
}
