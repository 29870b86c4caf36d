//! The rows of `table`: one for each device, with only the chosen columns.

pub mod command;
pub mod view;

use super::answer_order;
use crate::check::Requirement;
use crate::snapshot::{Answer, DeviceAt, DevicePlace, Owner, Property, Snapshot};

/// One device, with a cell for each column.
#[derive(Debug)]
pub struct DeviceRow {
    pub place: DevicePlace,
    pub cells: Vec<Answer>,
}

/// Which devices get a row, and what it holds.
pub struct TableRequest {
    pub columns: Vec<Property>,
    /// A device must be known to meet all of these.
    pub filters: Vec<Requirement>,
}

/// The part of the table that one snapshot gives.
#[derive(Debug, Default)]
pub struct SnapshotRows {
    /// The number of their source is 0 until the caller sets it.
    pub rows: Vec<DeviceRow>,
    /// How many devices fail no filter, and were left out because a value is unknown.
    pub undecided: usize,
}

impl TableRequest {
    /// All that must be known of a device.
    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        let filtered = self.filters.iter().map(Requirement::property);
        self.columns.iter().chain(filtered)
    }

    pub fn rows_of(&self, snapshot: &Snapshot) -> SnapshotRows {
        let mut found = SnapshotRows::default();
        for at in snapshot.devices() {
            match self.passes_filters(Owner::new(snapshot, at)) {
                Some(true) => found.rows.push(self.row(snapshot, at)),
                Some(false) => {}
                None => found.undecided += 1,
            }
        }
        found
    }

    fn passes_filters(&self, owner: Owner) -> Option<bool> {
        let mut passes = Some(true);
        for filter in &self.filters {
            match filter.judge(owner) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => passes = None,
            }
        }
        passes
    }

    fn row(&self, snapshot: &Snapshot, at: DeviceAt) -> DeviceRow {
        DeviceRow {
            place: DevicePlace::of(0, at),
            cells: self
                .columns
                .iter()
                .map(|column| column.answer(Owner::new(snapshot, at)))
                .collect(),
        }
    }

    /// Sorts by the column at `position`. Rows without a value there come last in either direction.
    pub fn sort(&self, rows: &mut [DeviceRow], position: usize, descending: bool) {
        rows.sort_by(|first, second| {
            let (first, second) = (&first.cells[position], &second.cells[position]);
            answer_order(&self.columns[position], first, second, descending)
        });
    }
}
