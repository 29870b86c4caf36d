//! The table of attributes: which of a sheet's entries are listed, and the cursor.

pub mod cells;
pub mod copy;
mod filter;
pub mod titles;

use std::sync::Arc;

pub use self::filter::RowFilter;
use super::Reaction;
use crate::document::rows::{AttributeRow, RowKey};
use crate::explorer::keymap::{Action, Motion};
use crate::explorer::outline::{Entry, Section};
use crate::explorer::sheet::Sheet;
use crate::snapshot::DevicePlace;

/// What a table is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Topic {
    #[default]
    Nothing,
    Overview,
    Platform {
        source: usize,
        index: usize,
    },
    /// One device, or several side by side.
    Devices(Vec<DevicePlace>),
}

/// An entry, in a form that can be looked for in another table.
#[derive(Clone)]
struct EntryIdentity {
    section: Section,
    heading: Arc<str>,
    /// The rows that it speaks for, with its own first.
    keys: Vec<RowKey>,
}

/// The chosen row and the scroll position, to come back to later.
#[derive(Clone)]
pub struct TablePosition {
    chosen: Option<EntryIdentity>,
    top: usize,
}

/// A section of which some rows are listed.
#[derive(Clone, Copy)]
pub struct ListedSection {
    pub section: Section,
    /// The position of its first row.
    pub start: usize,
    pub rows: usize,
}

#[derive(Default)]
pub struct TableState {
    pub topic: Topic,
    pub sheet: Arc<Sheet>,
    /// Indexes into the sheet's outline.
    listed: Vec<usize>,
    pub sections: Vec<ListedSection>,
    /// A position in `listed`, as is `top`.
    pub cursor: usize,
    pub top: usize,
    /// The first column in view. Without it, the view follows the tree's cursor.
    pub first_column: Option<usize>,
    /// The row that the user chose last. It is remembered even while the table lacks it.
    chosen: Option<EntryIdentity>,
}

impl TableState {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    pub fn entry(&self, position: usize) -> Option<&Entry> {
        self.sheet.outline.get(*self.listed.get(position)?)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.listed.iter().map(|index| &self.sheet.outline[*index])
    }

    /// The attribute at this position, or the one that leads the digest there.
    pub fn row(&self, position: usize) -> Option<&AttributeRow> {
        Some(&self.sheet.rows[self.entry(position)?.row])
    }

    pub fn selected(&self) -> Option<&Entry> {
        self.entry(self.cursor)
    }

    pub fn selected_row(&self) -> Option<&AttributeRow> {
        self.row(self.cursor)
    }

    /// Whether there is a column for each of several devices.
    pub fn has_columns(&self) -> bool {
        self.sheet.columns.len() > 1
    }

    pub fn act(&mut self, action: Action, page_size: usize) -> Reaction {
        match action {
            Action::Move(motion) => self.apply(motion, page_size),
            Action::Scroll(lines) => {
                self.top = self.top.saturating_add_signed(lines);
                self.apply(Motion::Lines(lines), page_size);
            }
            Action::Choose(position) => self.select(position),
            Action::PreviousSection => {
                let mut starts = self.sections.iter().map(|listed| listed.start);
                let start = starts.rfind(|start| *start < self.cursor);
                self.jump_to(start.unwrap_or(0));
            }
            Action::NextSection => {
                let mut starts = self.sections.iter().map(|listed| listed.start);
                if let Some(start) = starts.find(|start| *start > self.cursor) {
                    self.jump_to(start);
                }
            }
            _ => return Reaction::Unhandled,
        }
        Reaction::Done
    }

    /// Lists the rows anew. The selected row stays where it is on the screen.
    pub fn apply_filter(&mut self, filter: &RowFilter) {
        self.listed = filter.list(&self.sheet);
        let mut sections: Vec<ListedSection> = Vec::new();
        for (start, entry) in self.entries().enumerate() {
            match sections.last_mut() {
                Some(last) if last.section == entry.section => last.rows += 1,
                _ => sections.push(ListedSection {
                    section: entry.section,
                    start,
                    rows: 1,
                }),
            }
        }
        self.sections = sections;

        let line_on_screen = self.cursor.saturating_sub(self.top);
        self.cursor = self.find_chosen(!filter.search.is_empty()).unwrap_or(0);
        self.top = self.cursor.saturating_sub(line_on_screen);
        // The Summary is made to be seen whole.
        if self
            .selected()
            .is_some_and(|entry| entry.section == Section::Summary)
        {
            self.top = self.start_of(Section::Summary).unwrap_or(0).min(self.top);
        }
    }

    /// The chosen entry, or one that speaks for the same attribute, or the next if it is hidden.
    fn find_chosen(&self, is_search: bool) -> Option<usize> {
        let chosen = self.chosen.as_ref()?;
        let key = |row: usize| &self.sheet.rows[row].key;
        let has_own_key = |entry: &Entry| *key(entry.row) == chosen.keys[0];
        let overlaps = |entry: &Entry| entry.rows().any(|row| chosen.keys.contains(key(row)));
        let is_in_section = |entry: &Entry| entry.section == chosen.section;
        let likenesses: [&dyn Fn(&Entry) -> bool; 4] = [
            &|entry| entry.heading == chosen.heading && has_own_key(entry),
            &|entry| is_in_section(entry) && has_own_key(entry),
            &|entry| is_in_section(entry) && overlaps(entry),
            &|entry| is_search && has_own_key(entry),
        ];
        let mut found = likenesses
            .iter()
            .map(|is_like| self.entries().position(is_like));
        let listed = found.find(Option::is_some).flatten();
        if listed.is_some() || is_search {
            return listed;
        }
        let mut outline = self.sheet.outline.iter();
        let hidden = outline.position(|entry| is_in_section(entry) && has_own_key(entry));
        match hidden {
            Some(hidden) => {
                let next = self.listed.partition_point(|index| *index < hidden);
                Some(next.min(self.len().saturating_sub(1)))
            }
            None => self.start_of(chosen.section),
        }
    }

    pub fn select(&mut self, position: usize) {
        self.cursor = position.min(self.len().saturating_sub(1));
        if let Some(entry) = self.selected() {
            let keys = entry.rows().map(|row| self.sheet.rows[row].key.clone());
            self.chosen = Some(EntryIdentity {
                section: entry.section,
                heading: Arc::clone(&entry.heading),
                keys: keys.collect(),
            });
        }
    }

    /// Selects a row and scrolls it to the top.
    pub fn jump_to(&mut self, position: usize) {
        self.select(position);
        self.top = self.cursor;
    }

    pub fn start_of(&self, section: Section) -> Option<usize> {
        let mut sections = self.sections.iter();
        Some(sections.find(|listed| listed.section == section)?.start)
    }

    pub fn position(&self) -> TablePosition {
        TablePosition {
            chosen: self.chosen.clone(),
            top: self.top,
        }
    }

    pub fn return_to(&mut self, position: &TablePosition) {
        self.chosen = position.chosen.clone();
        self.cursor = self.find_chosen(false).unwrap_or(0);
        self.top = position.top;
    }

    fn apply(&mut self, motion: Motion, page_size: usize) {
        let target = motion.apply(self.cursor, self.len().saturating_sub(1), page_size);
        if let Motion::Pages(_) = motion {
            self.top = (self.top + target).saturating_sub(self.cursor);
        }
        self.select(target);
    }

    /// Whether the row at this position is the first under its heading.
    pub fn starts_group(&self, position: usize) -> bool {
        let group = |position| {
            self.entry(position)
                .map(|entry| (entry.section, &entry.heading))
        };
        position == 0 || group(position) != group(position - 1)
    }
}
