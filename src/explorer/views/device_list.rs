//! The list that `t` shows: a row for each device, sorted by one attribute.

use std::sync::Arc;

use super::Reaction;
use super::table::TableState;
use crate::document::rows::{Cell, RowKey};
use crate::document::{Block, Text, Tone, View, machine};
use crate::explorer::copy::{self, Clipping};
use crate::explorer::keymap::Action;
use crate::explorer::overview::{Overview, Ranking};
use crate::explorer::tree::TreeNode;
use crate::explorer::wording::{self, UNLIMITED};
use crate::explorer::{report, row_kinds};
use crate::snapshot::DevicePlace;

/// Terminals drop a longer text instead of copying it.
const MOST_DEVICES_COPIED: usize = 500;

/// It always has a row.
pub struct DeviceList {
    /// The overview whose inventory numbers the ranking uses.
    pub overview: Arc<Overview>,
    /// The attribute by which it is sorted, and its label in plain words and in `CL_` names.
    pub key: RowKey,
    labels: [Text; 2],
    pub ranking: Ranking,
    pub cursor: usize,
    /// The first row on the screen.
    pub top: usize,
}

impl DeviceList {
    /// Sorts the devices by the row at this position of the table, if they can be sorted by it.
    pub fn new(overview: &Arc<Overview>, table: &TableState, position: usize) -> Option<Self> {
        // Sensors are read for one device at a time.
        let row = table
            .row(position)
            .filter(|row| !row_kinds::is_sensed(&row.key))?;
        let ranking = overview.rank_by(&row.key)?;
        (!ranking.devices.is_empty()).then(|| Self {
            overview: Arc::clone(overview),
            key: row.key.clone(),
            labels: [View::PLAIN, View::API].map(|view| row.label(view)),
            ranking,
            cursor: 0,
            top: 0,
        })
    }

    pub fn sorted_again(self, overview: &Arc<Overview>, table: &TableState) -> Option<Self> {
        let list = Self::new(overview, table, table.cursor)?;
        Some(Self {
            cursor: self.cursor.min(list.len() - 1),
            top: self.top,
            ..list
        })
    }

    pub fn len(&self) -> usize {
        self.ranking.devices.len()
    }

    pub fn label(&self, view: View) -> &Text {
        &self.labels[usize::from(view.api)]
    }

    /// The inventory's number for the device at this position.
    pub fn number(&self, position: usize) -> usize {
        self.ranking.devices[position].0
    }

    pub fn place(&self, position: usize) -> DevicePlace {
        self.overview.record.inventory.place(self.number(position))
    }

    pub fn model(&self, position: usize) -> String {
        let inventory = &self.overview.record.inventory;
        let kinds = &self.overview.kinds;
        machine::model_name(&kinds.representative_of(self.number(position), inventory))
    }

    pub fn cell(&self, position: usize) -> &Cell {
        &self.ranking.cells[self.ranking.devices[position].1]
    }

    pub fn act(&mut self, action: Action, page_size: usize, table: &mut TableState) -> Reaction {
        let last = self.len() - 1;
        let selected = self.place(self.cursor);
        match action {
            Action::Move(motion) => self.cursor = motion.apply(self.cursor, last, page_size),
            Action::Scroll(lines) => {
                self.top = self.top.saturating_add_signed(lines);
                self.cursor = self.cursor.saturating_add_signed(lines).min(last);
            }
            // A second click goes to the device.
            Action::Choose(position) if position != self.cursor => self.cursor = position.min(last),
            Action::Choose(_) | Action::Open => return Reaction::GoTo(TreeNode::Device(selected)),
            Action::PreviousSection => self.sort_by_neighbour(-1, table),
            Action::NextSection => self.sort_by_neighbour(1, table),
            Action::Mark => return Reaction::Mark(selected),
            Action::Back | Action::ToggleList => return Reaction::Close,
            _ => return Reaction::Unhandled,
        }
        Reaction::Done
    }

    /// Sorts by the table's previous or next row that devices can be sorted by.
    fn sort_by_neighbour(&mut self, step: isize, table: &mut TableState) {
        let mut position = table.cursor;
        while let Some(next) = position.checked_add_signed(step)
            && next < table.len()
        {
            if let Some(list) = Self::new(&self.overview, table, next) {
                *self = list;
                return table.select(next);
            }
            position = next;
        }
    }

    pub fn selection(&self, view: View) -> Clipping {
        let value = copy::exact_text(self.cell(self.cursor), view);
        Clipping::new(value.clone(), value)
    }

    pub fn document(&self, view: View) -> Vec<Block> {
        let mut rows = Vec::new();
        for position in (0..self.len()).take(MOST_DEVICES_COPIED) {
            let value = if row_kinds::is_private(&self.key) {
                report::WITHHELD.into()
            } else {
                wording::of_cell(self.cell(position), &self.key, view, UNLIMITED).spelled()
            };
            rows.push(vec![
                Tone::Plain.of(self.model(position)),
                Tone::Plain.of(value),
            ]);
        }
        let left_out = self.len() - rows.len();
        let mut blocks = vec![
            Block::title(format!("Devices by {}", self.label(view))),
            Block::Table(vec!["Device".into(), self.label(view).clone()], rows),
        ];
        if left_out > 0 {
            blocks.push(Block::paragraph(format!("And {left_out} more.")));
        }
        blocks
    }
}
