//! All that the explorer's table can show of a platform, a device or several devices: a summary,
//! the rows of every section, and what the columns stand for.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::search::SearchText;
use crate::audit::{Violation, audit_values};
use crate::catalog::{QueryId, Variation, query};
use crate::document::rows;
use crate::document::rows::derived::Derived;
use crate::document::rows::{
    AttributeRow, BuildRow, Cell, ProgramBuilds, Relevance, RowKey, RowSection, derived,
};
use crate::document::values::View;
use crate::fleet::DevicePlace;
use crate::snapshot::{Device, Platform};

enum SummaryItem {
    Query(QueryId),
    Derived(&'static Derived),
}

static SUMMARY_OF_ONE: [SummaryItem; 16] = [
    SummaryItem::Query(query!("CL_DEVICE_NAME")),
    SummaryItem::Query(query!("CL_DEVICE_BOARD_NAME_AMD")),
    SummaryItem::Query(query!("CL_DEVICE_TYPE")),
    SummaryItem::Query(query!("CL_DEVICE_VENDOR")),
    SummaryItem::Query(query!("CL_DEVICE_VERSION")),
    SummaryItem::Derived(&derived::OPENCL_C),
    SummaryItem::Query(query!("CL_DRIVER_VERSION")),
    SummaryItem::Derived(&derived::RUNS_A_KERNEL),
    SummaryItem::Query(query!("CL_DEVICE_MAX_COMPUTE_UNITS")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
    SummaryItem::Query(query!("CL_DEVICE_GLOBAL_MEM_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_LOCAL_MEM_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES")),
    SummaryItem::Derived(&derived::PRECISION),
];

/// The names are in the heads of the columns, and narrow columns need short values.
static SUMMARY_OF_SEVERAL: [SummaryItem; 14] = [
    SummaryItem::Query(query!("CL_DEVICE_TYPE")),
    SummaryItem::Derived(&derived::OPENCL),
    SummaryItem::Derived(&derived::OPENCL_C),
    SummaryItem::Derived(&derived::RUNS_A_KERNEL),
    SummaryItem::Query(query!("CL_DEVICE_MAX_COMPUTE_UNITS")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
    SummaryItem::Query(query!("CL_DEVICE_GLOBAL_MEM_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_LOCAL_MEM_SIZE")),
    SummaryItem::Query(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")),
    SummaryItem::Derived(&derived::HALF),
    SummaryItem::Derived(&derived::DOUBLE),
    SummaryItem::Query(query!("CL_DEVICE_IMAGE_SUPPORT")),
    SummaryItem::Query(query!("CL_DRIVER_VERSION")),
];

#[derive(Default)]
pub struct Sheet {
    pub rows: Vec<AttributeRow>,
    /// One for each cell of a row. A platform's sheet has none.
    pub columns: Vec<SheetColumn>,
    /// What holds on all devices, with a cell for each row. Only an overview of several files has it.
    pub common: Option<CommonColumn>,
    /// By row and column, for how many of the column's devices a cell's value is unknown, if for any.
    pub partly_unknown: HashMap<(usize, usize), usize>,
    /// The rules of the specification that the devices break, each with its device's column.
    violations: Vec<(usize, Violation)>,
    /// For each row, whether the summary has it too.
    repeats_summary: Vec<bool>,
    /// Made when first needed.
    search_texts: OnceLock<Vec<SearchText>>,
}

/// One device, or several identical ones.
#[derive(Clone, Debug)]
pub struct SheetColumn {
    pub model: String,
    /// Their addresses on one machine, or their hosts.
    pub whereabouts: String,
    pub devices: usize,
    pub first: DevicePlace,
    pub last: DevicePlace,
    /// The column with the most devices of the same model, unless it is this one.
    pub usual_column: Option<usize>,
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
    pub fn new(rows: Vec<AttributeRow>, columns: Vec<SheetColumn>, devices: &[&Device]) -> Self {
        let summary: Vec<_> = rows.iter().filter(|row| row.is_summary()).collect();
        let repeats_summary = rows
            .iter()
            .map(|row| !row.is_summary() && summary.iter().any(|other| other.key == row.key))
            .collect();
        Self {
            rows,
            columns,
            violations: violations_by_column(devices),
            repeats_summary,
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
        rows.extend(match devices {
            [_] => rows_after(&SUMMARY_OF_ONE, devices),
            _ => rows_side_by_side(devices),
        });
        Self::new(rows, columns, devices)
    }

    pub fn repeats_summary(&self, row: usize) -> bool {
        self.repeats_summary[row]
    }

    /// The rules that the values of a row break, each with the column of its value.
    pub fn violations_in(&self, row: &AttributeRow) -> impl Iterator<Item = &(usize, Violation)> {
        let violations = self.violations.iter();
        violations.filter(|(_, violation)| row.key == RowKey::Query(violation.queries[0]))
    }

    /// One for each row.
    pub fn search_texts(&self) -> &[SearchText] {
        self.search_texts
            .get_or_init(|| self.rows.iter().map(SearchText::of).collect())
    }

    pub fn is_ready_for_search(&self) -> bool {
        self.search_texts.get().is_some()
    }

    /// Whether a cell is the odd one out: unlike most devices of its model, or the only yes or no.
    pub fn is_odd(&self, row: &AttributeRow, column: usize) -> bool {
        if !row.differs || self.columns.len() < 2 {
            return false;
        }
        let cell = &row.cells[column];
        if let Some(usual) = self.columns[column].usual_column {
            return disagree(&row.key, cell, &row.cells[usual]);
        }
        let peers = self.peer_cells(row, column);
        let [first, _, ..] = peers.as_slice() else {
            return false;
        };
        let peers_agree = peers.iter().all(|peer| !disagree(&row.key, first, peer));
        peers_agree && disagree(&row.key, cell, first)
    }

    /// The known cells that a column's cell is held against. Different models are expected to have
    /// different values, so between them only a yes or a no can be odd.
    fn peer_cells<'a>(&self, row: &'a AttributeRow, column: usize) -> Vec<&'a Cell> {
        let is_yes_or_no =
            matches!(row.key, RowKey::Capability(_)) || row.cells[column].yes_or_no().is_some();
        let mut peers = Vec::new();
        for (position, (other, cell)) in self.columns.iter().zip(&row.cells).enumerate() {
            // Not every device answers a vendor's own query, and that makes no answer odd.
            let answers_too = cell.has_value() || matches!(row.key, RowKey::Capability(_));
            let is_comparable =
                (is_yes_or_no && answers_too) || other.model == self.columns[column].model;
            let is_usual = other.usual_column.is_none();
            if position != column && is_comparable && is_usual && !cell.is_unknown() {
                peers.push(cell);
            }
        }
        peers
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
    rows_after(&SUMMARY_OF_SEVERAL, devices)
}

/// The summary, and after it every other section.
fn rows_after(summary: &[SummaryItem], devices: &[&Device]) -> Vec<AttributeRow> {
    let subjects = rows::as_subjects(devices);
    let mut rows = Vec::new();
    for item in summary {
        let mut row = match item {
            SummaryItem::Query(id) => AttributeRow::of_query(*id, RowSection::Summary, &subjects),
            SummaryItem::Derived(derived) => {
                AttributeRow::of_derived(derived, RowSection::Summary, devices)
            }
        };
        // Few files hold the result of a test kernel, so its absence is not worth a row.
        if row.key.is_self_test() && row.relevance != Relevance::HasValue {
            row.relevance = Relevance::Absent;
        }
        rows.push(row);
    }
    rows.extend(rows::of_devices(devices));
    rows
}

/// Whether two cells are known to differ by more than two cards of one model do.
pub fn disagree(key: &RowKey, first: &Cell, second: &Cell) -> bool {
    if let RowKey::Query(id) = key
        && matches!(id.variation, Variation::PerUnit | Variation::Unique)
    {
        return false;
    }
    // No two builds take the same time.
    if *key == RowKey::Build(BuildRow::Time) || first.is_unknown() || second.is_unknown() {
        return false;
    }
    if let (Some(a), Some(b)) = (first.magnitude(), second.magnitude()) {
        let may_be_off = |cell: &Cell| match cell {
            Cell::Exact(id, _) => id.variation == Variation::Slight,
            _ => true,
        };
        let tolerance = if may_be_off(first) || may_be_off(second) {
            a.max(b) / 100
        } else {
            0
        };
        return a.abs_diff(b) > tolerance;
    }
    match (first, second) {
        (Cell::Supported(Some(a)), Cell::Supported(Some(b))) => a != b,
        _ => match (first.yes_or_no(), second.yes_or_no()) {
            (Some(a), Some(b)) => a != b,
            _ => first != second,
        },
    }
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
