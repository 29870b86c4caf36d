//! The rows of `table`: one for each device, with only the chosen columns.

pub mod command;
pub mod view;

use std::cmp::Ordering;
use std::str::FromStr;

use super::capabilities::Capabilities;
use super::inventory::DevicePlace;
use super::observation::Observation;
use crate::catalog::{Kind, QueryId, extensions, names};
use crate::check::Requirement;
use crate::snapshot::{DeviceAt, Snapshot, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TableColumn {
    Query(QueryId),
    /// An extension or an OpenCL C feature.
    Capability(String),
    /// When the snapshot was taken.
    TakenAt,
}

/// One device, with a cell for each column.
#[derive(Debug)]
pub struct DeviceRow {
    pub place: DevicePlace,
    pub cells: Vec<Observation>,
}

/// Which devices get a row, and what it holds.
pub struct TableRequest {
    pub columns: Vec<TableColumn>,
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

impl FromStr for TableColumn {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if names::normalize(typed) == "TAKEN_AT" {
            return Ok(Self::TakenAt);
        }
        if let Some(id) = names::find_query(typed) {
            if matches!(id.kind, Kind::Handle) {
                return Err(format!("{} has no value to show", id.name));
            }
            return Ok(Self::Query(id));
        }
        if let Some(name) = extensions::full_name(typed) {
            // Some extensions have capitals in their names, such as `cl_APPLE_gl_sharing`.
            let known = extensions::find(&name).map(|extension| extension.name.to_owned());
            return Ok(Self::Capability(known.unwrap_or(name)));
        }
        let capabilities = extensions::all().map(|extension| extension.name);
        let known = QueryId::all_names().chain(capabilities).chain(["taken-at"]);
        Err(names::unknown("column", typed, known))
    }
}

impl TableColumn {
    /// The column's name in JSON and CSV.
    pub fn key(&self) -> &str {
        match self {
            Self::Query(id) => id.row().name,
            Self::Capability(name) => name,
            Self::TakenAt => "taken_at",
        }
    }

    fn cell(&self, snapshot: &Snapshot, at: DeviceAt) -> Observation {
        let value = match self {
            Self::Query(id) => return Observation::of(at.subject(id.scope()), *id),
            Self::Capability(name) => Capabilities::of(at.device)
                .has_in_any_case(name)
                .map(Value::Bool),
            Self::TakenAt => snapshot.taken_at.clone().map(Value::Text),
        };
        value.map_or(Observation::NotRecorded, Observation::Exact)
    }

    fn order(&self, first: &Observation, second: &Observation) -> Ordering {
        match self {
            Self::Query(id) => Observation::order(*id, first, second),
            Self::Capability(_) | Self::TakenAt => Observation::plain_order(first, second),
        }
    }
}

impl TableRequest {
    pub fn rows_of(&self, snapshot: &Snapshot) -> SnapshotRows {
        let mut found = SnapshotRows::default();
        for at in snapshot.devices() {
            match self.passes_filters(at) {
                Some(true) => found.rows.push(self.row(snapshot, at)),
                Some(false) => {}
                None => found.undecided += 1,
            }
        }
        found
    }

    fn passes_filters(&self, at: DeviceAt) -> Option<bool> {
        let mut passes = Some(true);
        for filter in &self.filters {
            match filter.judge(at) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => passes = None,
            }
        }
        passes
    }

    fn row(&self, snapshot: &Snapshot, at: DeviceAt) -> DeviceRow {
        DeviceRow {
            place: DevicePlace {
                source: 0,
                platform: at.platform.index,
                device: at.device.index,
            },
            cells: self
                .columns
                .iter()
                .map(|column| column.cell(snapshot, at))
                .collect(),
        }
    }

    /// Sorts by the column at `position`. Rows without a value there come last in either direction.
    pub fn sort(&self, rows: &mut [DeviceRow], position: usize, descending: bool) {
        rows.sort_by(|first, second| {
            let first = &first.cells[position];
            let second = &second.cells[position];
            let ascending = self.columns[position].order(first, second);
            if descending && first.has_value() && second.has_value() {
                ascending.reverse()
            } else {
                ascending
            }
        });
    }
}
