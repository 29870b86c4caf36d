//! A report as one rectangular table, with exact values.

use crate::model::Subject;
use crate::present::show::Part;
use crate::present::table::{Key, Row};
use crate::present::values::{bare, unit_name};
use crate::present::{Text, Tone, machine};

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

pub fn records(part: &Part) -> csv::Result<Vec<u8>> {
    encode(
        part.rows
            .iter()
            .filter(|row| !matches!(row.key, Key::Derived(_)))
            .map(|row| record(part, row)),
    )
}

fn record(
    &Part {
        platform, device, ..
    }: &Part,
    row: &Row,
) -> Vec<String> {
    let cell = &row.cells[0];
    let (mut value, remark) = if cell.tone == Tone::Plain {
        (cell.text.to_string(), "")
    } else {
        (String::new(), &*cell.text)
    };
    let (mut name, mut label, mut unit) = (&*row.label, "", "");
    if let Key::Query(id) = row.key {
        let subject: &dyn Subject = device.map_or(platform, |at| at.subject(id.scope()));
        value = subject
            .value(id)
            .map_or(value, |value| bare(id, value, true));
        (name, label, unit) = (id.name, id.label, unit_name(id.unit));
    }
    // `0:1` would be read as a time of day, so each index has its own column.
    let indexes = [
        platform.index.to_string(),
        device
            .map(|at| at.device.index.to_string())
            .unwrap_or_default(),
    ];
    let device_name = device.map_or("", |at| machine::name(at.device));
    let texts = [
        machine::name(platform),
        device_name,
        &row.section,
        name,
        label,
        &value,
        unit,
        remark,
    ];
    indexes.into_iter().chain(texts.map(inert)).collect()
}

pub fn encode(records: impl IntoIterator<Item = Vec<String>>) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    records
        .into_iter()
        .try_for_each(|record| table.write_record(record))?;
    table
        .into_inner()
        .map_err(|error| error.into_error().into())
}

/// An apostrophe keeps a spreadsheet from taking the cell for a formula.
pub fn inert(raw: &str) -> String {
    let text = Text::from(raw);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_string()
    }
}
