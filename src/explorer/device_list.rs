//! The state of the list that `t` shows: a row for each device, sorted by one attribute.

use std::sync::Arc;

use super::keymap::Motion;
use super::overview::{Overview, Ranking};
use crate::document::rows::{Cell, RowKey};
use crate::fleet::DevicePlace;

/// It always has a row.
pub struct DeviceList {
    /// The overview whose inventory numbers the ranking uses.
    pub overview: Arc<Overview>,
    pub ranking: Ranking,
    pub cursor: usize,
    /// The first row on the screen.
    pub top: usize,
}

impl DeviceList {
    /// There is no list if there are no devices, or if they cannot be sorted by this row.
    pub fn new(overview: &Arc<Overview>, key: &RowKey) -> Option<Self> {
        let ranking = overview.rank_by(key)?;
        (!ranking.devices.is_empty()).then(|| Self {
            overview: Arc::clone(overview),
            ranking,
            cursor: 0,
            top: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.ranking.devices.len()
    }

    /// The inventory's number for the device at this position.
    pub fn number(&self, position: usize) -> usize {
        self.ranking.devices[position].0
    }

    pub fn place(&self, position: usize) -> DevicePlace {
        self.overview.record.inventory.place(self.number(position))
    }

    pub fn cell(&self, position: usize) -> &Cell {
        &self.ranking.cells[self.ranking.devices[position].1]
    }

    pub fn apply(&mut self, motion: Motion, page: usize) {
        self.cursor = motion.apply(self.cursor, self.len() - 1, page);
    }
}
