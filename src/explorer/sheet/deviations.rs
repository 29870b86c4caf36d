//! Finds what sets a few devices apart from most devices of their model.

use super::SheetColumn;
use crate::document::View;
use crate::document::rows::{AttributeRow, Cell, RowKey, RowSection};
use crate::snapshot::Property;

/// Says of each unusual column in which rows it differs, since those may be far down the table.
pub fn row(rows: &[AttributeRow], columns: &[SheetColumn]) -> Option<AttributeRow> {
    if columns.iter().all(|column| column.usual_column.is_none()) {
        return None;
    }
    let mut cells = Vec::new();
    for (position, column) in columns.iter().enumerate() {
        cells.push(Cell::Words(match column.usual_column {
            Some(usual) => name_differences(rows, position, usual),
            None => String::new(),
        }));
    }
    Some(AttributeRow::new(
        RowKey::Deviations,
        RowSection::Summary,
        cells,
    ))
}

fn name_differences(rows: &[AttributeRow], column: usize, usual: usize) -> String {
    let mut labels = Vec::new();
    for row in rows.iter().filter(|row| row.differs) {
        let label = match row.key {
            // As in `diff`, what is worked out from other rows is no further difference.
            RowKey::Property(Property::Derived(_)) if !row.key.is_self_test() => continue,
            RowKey::Build(..) => continue,
            RowKey::ChannelOrder { .. } => "image formats".to_owned(),
            _ => row.label(View::PLAIN).to_string(),
        };
        let differs = row.key.cells_differ(&row.cells[column], &row.cells[usual]);
        if differs && labels.last() != Some(&label) {
            labels.push(label);
        }
    }
    match labels.as_slice() {
        [first, _, _, ..] => format!("{first} and {} more", labels.len() - 1),
        few => few.join(", "),
    }
}

/// Whether a cell is unlike that of most devices of its model. Different models are expected to
/// have different values.
pub fn is_odd(row: &AttributeRow, column: usize, columns: &[SheetColumn]) -> bool {
    if !row.differs || columns.len() < 2 {
        return false;
    }
    let cell = &row.cells[column];
    if let Some(usual) = columns[column].usual_column {
        return row.key.cells_differ(cell, &row.cells[usual]);
    }
    // Marked devices have a column each, so there the usual value is that of two or more peers.
    let mut peers = Vec::new();
    for (position, (other, cell)) in columns.iter().zip(&row.cells).enumerate() {
        let is_peer = position != column && other.model == columns[column].model;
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
