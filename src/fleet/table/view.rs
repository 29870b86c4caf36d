//! The rows of `table` in words for people, and as exact records for a spreadsheet.

use super::DeviceRow;
use crate::command::inputs::Absentee;
use crate::document::values::{NOT_SUPPORTED, bare};
use crate::document::{Block, Span, Text, Tone, View};
use crate::snapshot::{Answer, Property};

pub struct DeviceTable<'a> {
    pub columns: &'a [Property],
    /// A row may have more cells than there are columns, such as the one that it was sorted by.
    pub rows: &'a [DeviceRow],
    /// Each gets a row after the devices, with its reason in a last column.
    pub absentees: Vec<Absentee<'a>>,
}

impl DeviceTable<'_> {
    /// `hosts` names each source. With only one, the column of hosts is left out.
    pub fn document(&self, hosts: &[String], view: View) -> Vec<Block> {
        let names_hosts = hosts.len() > 1 || !self.absentees.is_empty();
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
                row.push(view.answer(column, cell));
            }
            rows.push(row);
        }
        if !self.absentees.is_empty() {
            heads.push("Problem".into());
            for row in &mut rows {
                row.push(Span::default());
            }
        }
        for absentee in &self.absentees {
            let mut row = vec![Tone::Plain.of(absentee.host)];
            row.resize(heads.len() - 1, Tone::Faint.of("–"));
            row.push(Tone::Bad.of(absentee.reason.as_str()));
            rows.push(row);
        }
        vec![Block::Table(heads, rows)]
    }

    /// The header, and then a record for each row. `sources` names each source.
    ///
    /// A rounded size stays a number, so that a spreadsheet can work with it. If there is any, a
    /// further column names the cells of each row that were rounded.
    pub fn records(&self, sources: &[String]) -> Vec<Vec<String>> {
        let has_rounded = self
            .rows
            .iter()
            .any(|row| !self.rounded_keys(row).is_empty());
        let mut header = ["source", "platform", "device"].map(String::from).to_vec();
        header.extend(self.columns.iter().map(|column| column.key().into_owned()));
        if has_rounded {
            header.push("rounded".to_owned());
        }

        if !self.absentees.is_empty() {
            header.push("problem".to_owned());
        }

        let width = header.len();
        let mut records = vec![header];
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
            record.resize(width, String::new());
            records.push(record);
        }
        for absentee in &self.absentees {
            let mut record = vec![absentee.file.to_owned()];
            record.resize(width - 1, String::new());
            record.push(absentee.reason.clone());
            records.push(record);
        }
        records
    }

    fn rounded_keys(&self, row: &DeviceRow) -> Vec<String> {
        let cells = self.columns.iter().zip(&row.cells);
        let rounded = cells.filter(|(_, cell)| cell.margin().is_some());
        rounded
            .map(|(column, _)| column.key().into_owned())
            .collect()
    }
}

fn head(column: &Property, view: View) -> Text {
    // A platform and a device both have a name, a vendor and a version.
    if column.is_of_platform() && !view.api {
        format!("Platform: {}", column.label()).into()
    } else {
        view.label(column).into()
    }
}

/// An unknown value is an empty cell.
fn exact_cell(column: &Property, cell: &Answer) -> String {
    match cell.value() {
        // An empty list is known to be empty, which an empty cell would not say.
        Some(list) if list.is_list_of_names() && list.is_blank() => "none".to_owned(),
        Some(value) => bare(column, &value, false),
        None if *cell == Answer::NotSupported => NOT_SUPPORTED.to_owned(),
        None => String::new(),
    }
}
