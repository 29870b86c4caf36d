//! All that the explorer's table can show of a platform, a device or several devices: a summary,
//! the rows of every section, and what the columns stand for.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::builds::ProgramBuilds;
use super::outline::{self, Entry, Summary};
use super::overview::FleetRecord;
use super::search::SearchText;
use crate::audit::{Violation, audit_values};
use crate::catalog::query;
use crate::document::rows::{self, AttributeRow, Cell, RowSection};
use crate::document::{View, machine};
use crate::snapshot::property::{Derived, derived};
use crate::snapshot::{Device, DevicePlace, Platform};

/// What the Summaries need beside the rows of the sections.
static WORKED_OUT: [&Derived; 5] = [
    &derived::FP16,
    &derived::FP64,
    &derived::OPENCL,
    &derived::OPENCL_C,
    &derived::RUNS_A_KERNEL,
];

#[derive(Default)]
pub struct Sheet {
    pub rows: Vec<AttributeRow>,
    /// The rows as the table lists them.
    pub outline: Vec<Entry>,
    /// One for each cell of a row. A platform's sheet has none.
    pub columns: Vec<SheetColumn>,
    /// What holds on all devices, with a cell for each row. Only the Overview has it.
    pub common: Option<CommonColumn>,
    /// By row and column, for how many of the column's devices a cell's value is unknown, if for any.
    pub partly_unknown: HashMap<(usize, usize), usize>,
    /// The rules of the specification that the devices break, each with its device's column.
    violations: Vec<(usize, Violation)>,
    /// Made when first needed.
    search_texts: OnceLock<Vec<SearchText>>,
}

/// One device, or several identical ones.
#[derive(Clone, Debug)]
pub struct SheetColumn {
    pub model: String,
    /// Such as `GPU`.
    pub kind: String,
    pub platform: String,
    /// Their addresses on one machine, or their hosts.
    pub whereabouts: String,
    pub devices: usize,
    pub first: DevicePlace,
    pub last: DevicePlace,
    /// The column with the most devices of the same model, unless it is this one.
    pub usual_column: Option<usize>,
    /// The device of an earlier column that is this one's first device under another driver.
    pub same_card_as: Option<DevicePlace>,
    /// The source and the PCI address of each of its devices, if all are known.
    pub cards: Option<Vec<(usize, String)>>,
}

impl SheetColumn {
    /// For the devices with these numbers in the inventory, of which `example` is typical.
    pub fn of_devices(numbers: &[usize], example: &Device, record: &FleetRecord) -> Self {
        let platform = record
            .inventory
            .text(numbers[0], query!("CL_PLATFORM_NAME"));
        Self {
            model: machine::model_name(example),
            kind: machine::device_type(example),
            platform: platform.unwrap_or_default().to_owned(),
            whereabouts: record.whereabouts(numbers),
            devices: numbers.len(),
            first: record.inventory.place(numbers[0]),
            last: record.inventory.place(numbers[numbers.len() - 1]),
            usual_column: None,
            same_card_as: None,
            cards: numbers.iter().map(|number| record.card(*number)).collect(),
        }
    }
}

pub struct CommonColumn {
    pub devices: usize,
    pub cells: Vec<CommonCell>,
}

pub struct CommonCell {
    pub cell: Cell,
    /// How many devices the cell does not speak for, because their answers are unknown.
    pub unknown: usize,
}

impl Sheet {
    /// `devices` has a device for each column.
    pub fn new(
        rows: Vec<AttributeRow>,
        mut columns: Vec<SheetColumn>,
        devices: &[&Device],
    ) -> Self {
        note_same_cards(&mut columns);
        let summary = match devices.len() {
            0 => Summary::None,
            1 => Summary::OfOne,
            _ => Summary::OfSeveral,
        };
        Self {
            outline: outline::of(&rows, summary),
            rows,
            columns,
            violations: violations_by_column(devices),
            ..Self::default()
        }
    }

    pub fn of_platform(platform: &Platform) -> Self {
        Self::new(rows::of_platform(platform), Vec::new(), &[])
    }

    pub fn of_devices(
        devices: &[&Device],
        columns: Vec<SheetColumn>,
        builds: Option<&ProgramBuilds>,
    ) -> Self {
        let mut rows = build_rows(builds, &columns, devices);
        rows.extend(rows_side_by_side(devices));
        Self::new(rows, columns, devices)
    }

    /// The rules that the values of a row break, each with the column of its value.
    pub fn violations_in(&self, row: &AttributeRow) -> impl Iterator<Item = &(usize, Violation)> {
        let violations = self.violations.iter();
        violations.filter(|(_, violation)| row.key.query() == Some(violation.queries[0]))
    }

    /// One for each row.
    pub fn search_texts(&self) -> &[SearchText] {
        self.search_texts
            .get_or_init(|| self.rows.iter().map(SearchText::of).collect())
    }

    pub fn is_ready_for_search(&self) -> bool {
        self.search_texts.get().is_some()
    }

    /// Whether a cell is unlike that of most devices of its model. Different models are expected to
    /// have different values.
    pub fn is_odd(&self, row: &AttributeRow, column: usize) -> bool {
        if !row.differs || self.columns.len() < 2 {
            return false;
        }
        let cell = &row.cells[column];
        if let Some(usual) = self.columns[column].usual_column {
            return row.key.cells_differ(cell, &row.cells[usual]);
        }
        let mut peers = Vec::new();
        for (position, (other, cell)) in self.columns.iter().zip(&row.cells).enumerate() {
            let is_peer = position != column && other.model == self.columns[column].model;
            if is_peer && other.usual_column.is_none() && !cell.is_unknown() {
                peers.push(cell);
            }
        }
        let [first, _, ..] = peers.as_slice() else {
            return false;
        };
        let peers_agree = peers.iter().all(|peer| !row.key.cells_differ(first, peer));
        peers_agree && row.key.cells_differ(cell, first)
    }
}

/// Notes which columns are a card that an earlier column has under another driver.
fn note_same_cards(columns: &mut [SheetColumn]) {
    for position in 0..columns.len() {
        let own = &columns[position];
        let mut earlier = columns[..position].iter();
        let same = earlier.find(|other| {
            let has_other_driver = other.first.platform != own.first.platform;
            own.cards.is_some() && other.cards == own.cards && has_other_driver
        });
        columns[position].same_card_as = same.map(|other| other.first);
    }
}

fn violations_by_column(devices: &[&Device]) -> Vec<(usize, Violation)> {
    let mut violations = Vec::new();
    for (column, device) in devices.iter().enumerate() {
        for violation in audit_values(device) {
            violations.push((column, violation));
        }
    }
    violations.sort_by_key(|(_, violation)| violation.severity);
    violations
}

/// They go before all other rows, since whoever names a program wants to see them first.
pub fn build_rows(
    builds: Option<&ProgramBuilds>,
    columns: &[SheetColumn],
    devices: &[&Device],
) -> Vec<AttributeRow> {
    let Some(builds) = builds else {
        return Vec::new();
    };
    let places: Vec<_> = columns.iter().map(|column| column.first).collect();
    builds.rows(&places, devices)
}

pub fn rows_side_by_side(devices: &[&Device]) -> Vec<AttributeRow> {
    let owners = rows::as_owners(devices);
    let worked_out = |derived| AttributeRow::of(derived, RowSection::Summary, &owners);
    let mut rows = WORKED_OUT.map(worked_out).to_vec();
    rows.extend(rows::of_devices(devices));
    rows
}

/// The view in which to show a row. Rounding must not make sizes that differ look the same.
pub fn view_for_row(row: &AttributeRow, view: View) -> View {
    let has_sizes = row.cells.iter().all(|cell| cell.magnitude().is_some());
    if !row.differs || !has_sizes {
        return view;
    }
    let first = row.cells[0].span(view);
    let look_alike = row.cells.iter().all(|cell| cell.span(view) == first);
    View {
        exact_sizes: view.exact_sizes || look_alike,
        ..view
    }
}
