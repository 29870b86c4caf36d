//! The rows of `table` in words for people, and as exact records for a spreadsheet.

use crate::catalog::Scope;
use crate::document::rows::Cell;
use crate::document::values::{NOT_SUPPORTED, bare};
use crate::document::{Block, Span, Text, Tone, View};
use crate::fleet::{DeviceRow, Observation, TableColumn};
use crate::snapshot::Value;

pub struct DeviceTable<'a> {
    pub columns: &'a [TableColumn],
    /// A row may have more cells than there are columns, such as the one that it was sorted by.
    pub rows: &'a [DeviceRow],
}

impl DeviceTable<'_> {
    /// `hosts` names each source. With only one, the column of hosts is left out.
    pub fn document(&self, hosts: &[String], view: View) -> Vec<Block> {
        let names_hosts = hosts.len() > 1;
        let mut heads: Vec<Text> = Vec::new();
        if names_hosts {
            heads.push("Machine".into());
        }
        heads.push("Device".into());
        heads.extend(self.columns.iter().map(|column| head(column, view)));

        let mut rows = Vec::new();
        for DeviceRow { place, cells } in self.rows {
            let mut row = Vec::new();
            if names_hosts {
                row.push(Tone::Plain.of(hosts[place.source].as_str()));
            }
            row.push(Tone::Plain.of(format!("{}:{}", place.platform, place.device)));
            for (column, cell) in self.columns.iter().zip(cells) {
                row.push(cell_in_words(column, cell, view));
            }
            rows.push(row);
        }
        vec![Block::Table(heads, rows)]
    }

    /// The header, and then a record for each row. `sources` names each source.
    ///
    /// A rounded size stays a number, so that a spreadsheet can work with it. If there is any, a
    /// last column names the cells of each row that were rounded.
    pub fn records(&self, sources: &[String]) -> Vec<Vec<String>> {
        let has_rounded = self
            .rows
            .iter()
            .any(|row| !self.rounded_keys(row).is_empty());
        let mut header = vec!["source", "platform", "device"];
        header.extend(self.columns.iter().map(TableColumn::key));
        if has_rounded {
            header.push("rounded");
        }

        let mut records = vec![header.into_iter().map(String::from).collect()];
        for row in self.rows {
            // A spreadsheet would read `0:1` as a time of day, so each index has its own column.
            let mut record = vec![
                sources[row.place.source].clone(),
                row.place.platform.to_string(),
                row.place.device.to_string(),
            ];
            for (column, cell) in self.columns.iter().zip(&row.cells) {
                record.push(exact_cell(column, cell));
            }
            if has_rounded {
                record.push(self.rounded_keys(row).join(" "));
            }
            records.push(record);
        }
        records
    }

    fn rounded_keys(&self, row: &DeviceRow) -> Vec<&str> {
        let cells = self.columns.iter().zip(&row.cells);
        let rounded = cells.filter(|(_, cell)| matches!(cell, Observation::Rounded { .. }));
        rounded.map(|(column, _)| column.key()).collect()
    }
}

fn head(column: &TableColumn, view: View) -> Text {
    match column {
        // A platform and a device both have a name, a vendor and a version.
        TableColumn::Query(id) if id.scope() == Scope::Platform && !view.api => {
            format!("Platform: {}", id.label).into()
        }
        TableColumn::Query(id) => view.label(*id).into(),
        TableColumn::Capability(name) => name.as_str().into(),
        TableColumn::TakenAt => "Taken at".into(),
    }
}

fn cell_in_words(column: &TableColumn, observation: &Observation, view: View) -> Span {
    let cell = match (column, observation) {
        (TableColumn::Query(id), _) => Cell::of_observation(*id, observation.clone()),
        (_, Observation::Exact(Value::Bool(answer))) => Cell::YesOrNo(*answer),
        (_, Observation::Exact(Value::Text(time))) => Cell::Words(time.clone()),
        _ => Cell::NotRecorded,
    };
    cell.span(view)
}

/// An unknown value is an empty cell.
fn exact_cell(column: &TableColumn, cell: &Observation) -> String {
    match cell {
        Observation::Exact(value) => exact_value(column, value),
        Observation::Rounded { number, .. } => number.to_string(),
        Observation::DoesNotApply => NOT_SUPPORTED.to_owned(),
        Observation::CutShort(_) | Observation::Failed(_) | Observation::NotRecorded => {
            String::new()
        }
    }
}

fn exact_value(column: &TableColumn, value: &Value) -> String {
    match (column, value) {
        // An empty list is known to be empty, which an empty cell would not say.
        (_, Value::Names(items)) if items.is_empty() => "none".to_owned(),
        (_, Value::NameVersions(items)) if items.is_empty() => "none".to_owned(),
        (TableColumn::Query(id), _) => bare(*id, value, false),
        (_, Value::Bool(set)) => set.to_string(),
        (_, Value::Text(text)) => text.clone(),
        _ => String::new(),
    }
}
