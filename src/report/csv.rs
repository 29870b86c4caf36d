//! A report as one rectangular table with exact values, for spreadsheets and scripts.

use super::show::view::ReportPart;
use crate::document::csv::{encode, inert};
use crate::document::rows::{AttributeRow, RowKey};
use crate::document::values::unit_name;
use crate::document::{View, machine};
use crate::snapshot::Property;

const COLUMNS: [&str; 10] = [
    "platform",
    "device",
    "platform_name",
    "device_name",
    "section",
    "name",
    "label",
    "value",
    "unit",
    "remark",
];

pub fn header() -> csv::Result<Vec<u8>> {
    encode([COLUMNS.map(String::from).to_vec()])
}

pub fn records(part: &ReportPart) -> csv::Result<Vec<u8>> {
    // Derived rows only say again what other rows hold.
    let is_original =
        |row: &&AttributeRow| !matches!(row.key, RowKey::Property(Property::Derived(_)));
    let rows = part.rows.iter().filter(is_original);
    encode(rows.map(|row| record(part, row)))
}

fn record(part: &ReportPart, row: &AttributeRow) -> Vec<String> {
    // `0:1` would be read as a time of day, so each index has its own column.
    let device_index = part.device.map(|at| at.device.index.to_string());
    let mut record = vec![
        part.platform.index.to_string(),
        device_index.unwrap_or_default(),
    ];
    let (label, unit) = match row.key.query() {
        Some(id) => (id.row().label, unit_name(id.unit)),
        None => ("", ""),
    };
    let cell = &row.cells[0];
    let texts = [
        machine::name(part.platform),
        part.device.map_or("", |at| machine::name(at.device)),
        row.section.title(),
        &row.label(View::API),
        label,
        &cell.bare(true).unwrap_or_default(),
        unit,
        &cell.caveat().unwrap_or_default(),
    ];
    record.extend(texts.map(inert));
    record
}
