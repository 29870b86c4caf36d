//! All that the explorer's table can show of a platform, a device or several devices: a row for
//! each property, with a cell for each column.

mod column;
mod deviations;
mod shared_cells;

use std::collections::HashMap;
use std::sync::OnceLock;

pub use self::column::{ColumnDevices, SheetColumn};
use self::shared_cells::Records;
pub use self::shared_cells::SharedCell;
use super::outline::{self, Entry};
use super::overview::FleetRecord;
use super::search::SearchText;
use crate::audit::{Violation, audit_values};
use crate::document::View;
use crate::document::rows::{self, AttributeRow, Cell, Relevance, RowKey, RowSection};
use crate::snapshot::property::{Basis, Derived};
use crate::snapshot::{Device, Platform};

#[derive(Default)]
pub struct Sheet {
    pub rows: Vec<AttributeRow>,
    /// The rows as the table lists them.
    pub outline: Vec<Entry>,
    /// One for each cell of a row. A platform's sheet has none.
    pub columns: Vec<SheetColumn>,
    /// What holds on all devices. Only the Overview has it.
    pub common: Option<CommonColumn>,
    /// By row and column, for how many of the column's devices a cell's value is unknown, if for any.
    pub partly_unknown: HashMap<(usize, usize), usize>,
    /// The rules of the specification that the devices break, each with its device's column.
    violations: Vec<(usize, Violation)>,
    /// Made when first needed.
    search_texts: OnceLock<Vec<SearchText>>,
}

pub struct CommonColumn {
    pub devices: usize,
    /// One for each row.
    pub cells: Vec<SharedCell>,
}

impl Sheet {
    pub fn of_platform(platform: &Platform) -> Self {
        let rows = rows::of_platform(platform);
        Self {
            outline: outline::of(&rows, 0),
            rows,
            ..Self::default()
        }
    }

    pub fn of_devices(columns: &[ColumnDevices], record: &FleetRecord) -> Self {
        if columns.is_empty() {
            return Self::default();
        }
        let examples: Vec<&Device> = columns.iter().map(|column| column.example).collect();
        let mut sheet = Self {
            columns: column::all(columns, record),
            violations: violations_by_column(&examples),
            ..Self::default()
        };
        if let Some(builds) = &record.builds {
            let places: Vec<_> = sheet.columns.iter().map(|column| column.first).collect();
            sheet.rows = builds.rows(&places, &examples);
        }
        for derived in outline::needed_beside_sections() {
            sheet.rows.push(derived_row(derived, columns, record));
        }
        sheet.rows.extend(rows::of_devices(&examples));
        sheet.speak_for_all_devices(columns, record);
        sheet
            .rows
            .extend(deviations::row(&sheet.rows, &sheet.columns));
        sheet.outline = outline::of(&sheet.rows, columns.len());
        sheet
    }

    /// Replaces what is true only of a column's example by what is true of all of its devices.
    fn speak_for_all_devices(&mut self, columns: &[ColumnDevices], record: &FleetRecord) {
        let inventory = &record.inventory;
        for (position, column) in columns.iter().enumerate() {
            if column.numbers.len() == 1 {
                continue;
            }
            let records = Records::of(column.numbers, inventory);
            for (index, row) in self.rows.iter_mut().enumerate() {
                let Some(property) = row.key.property() else {
                    continue;
                };
                let unknown = if shared_cells::differs_by_card(property) {
                    let shared = shared_cells::of_each_card(property, column.numbers, inventory);
                    replace_cell(row, position, shared.cell);
                    shared.unknown
                } else {
                    records.count_unknown(property, inventory)
                };
                if unknown > 0 && !row.cells[position].is_unknown() {
                    self.partly_unknown.insert((index, position), unknown);
                }
            }
        }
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

    pub fn is_odd(&self, row: &AttributeRow, column: usize) -> bool {
        deviations::is_odd(row, column, &self.columns)
    }
}

/// The inventory has the answers, which may need a device's platform too. Only sensors are newer.
fn derived_row(
    derived: &'static Derived,
    columns: &[ColumnDevices],
    record: &FleetRecord,
) -> AttributeRow {
    let cell = |column: &ColumnDevices| match (derived.basis, &column.now) {
        (Basis::Sensors, Some(now)) => now.cell(derived),
        (Basis::Sensors, None) => Cell::NotRecorded,
        _ => {
            let answer = record.inventory.answer(column.example_number, derived);
            Cell::of_answer(derived, answer.into_owned())
        }
    };
    let cells = columns.iter().map(cell).collect();
    AttributeRow::new(RowKey::of(derived), RowSection::Summary, cells)
}

fn replace_cell(row: &mut AttributeRow, column: usize, cell: Cell) {
    if row.cells[column] == cell {
        return;
    }
    if cell.has_value() {
        row.relevance = Relevance::HasValue;
    }
    row.differs |= row
        .cells
        .iter()
        .enumerate()
        .any(|(other, own)| other != column && row.key.cells_differ(own, &cell));
    row.cells[column] = cell;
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
