//! What an entry of the table says: its label, its meaning, and a phrase for each column.

use crate::document::rows::{Cell, RowKey};
use crate::document::{Text, Tone, View};
use crate::explorer::app::App;
use crate::explorer::outline::{Entry, Parts, Role};
use crate::explorer::phrase::{Phrase, Piece};
use crate::explorer::sheet::{self, Sheet};
use crate::explorer::{row_kinds, wording};
use crate::report::notes;

/// A column of values.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// What holds on all devices.
    All,
    /// The sheet's column at this position.
    At(usize),
}

pub fn label(entry: &Entry, sheet: &Sheet, view: View) -> Text {
    match entry.role {
        Role::Digest(digest, _) => digest.label.into(),
        Role::Repeated(label) if !view.api => label.into(),
        _ => sheet.rows[entry.row].label(view),
    }
}

pub fn meaning(entry: &Entry, sheet: &Sheet) -> &'static str {
    match entry.role {
        Role::Digest(digest, _) => digest.meaning,
        _ => notes::meaning(&sheet.rows[entry.row].key),
    }
}

/// `room` is the width of the column.
pub fn phrase(entry: &Entry, column: Column, room: usize, app: &App) -> Phrase {
    let sheet = &app.table.sheet;
    let row = &sheet.rows[entry.row];
    if let Column::At(position) = column
        && let Some(words) = words_while_waiting(entry, position, app)
    {
        return Piece::faint(words).into();
    }
    let own_cell = cell(sheet, entry.row, column);
    let mut phrase = match &entry.role {
        Role::Digest(digest, parts) => {
            let of_part = |part: &Option<usize>| match part {
                Some(row) => cell(sheet, *row, column),
                None => &Cell::NotRecorded,
            };
            (digest.word)(&Parts {
                cells: parts.iter().map(of_part).collect(),
                view: app.view,
            })
        }
        _ if row.key == RowKey::Deviations => {
            return Piece::Words(Tone::Warning.of(own_cell.span(app.view).text)).into();
        }
        _ => wording::of_cell(own_cell, &row.key, sheet::view_for_row(row, app.view), room),
    };

    if let Column::At(position) = column
        && entry
            .rows()
            .any(|row| sheet.is_odd(&sheet.rows[row], position))
    {
        phrase.make_odd();
    }
    let unknown = entry
        .rows()
        .map(|row| unknown_devices(sheet, row, column))
        .max();
    if let Some(devices @ 1..) = unknown {
        phrase.push(wording::unknown_for(devices));
    }
    if let Some(bar) = bar(entry, column, sheet) {
        phrase.start_with(bar);
    }
    phrase
}

fn cell(sheet: &Sheet, row: usize, column: Column) -> &Cell {
    match (column, &sheet.common) {
        (Column::At(position), _) => &sheet.rows[row].cells[position],
        (Column::All, Some(common)) => &common.cells[row].cell,
        (Column::All, None) => &Cell::NotRecorded,
    }
}

/// For how many of the column's devices the cell's value does not speak.
fn unknown_devices(sheet: &Sheet, row: usize, column: Column) -> usize {
    match (column, &sheet.common) {
        _ if *cell(sheet, row, column) == Cell::NotRecorded => 0,
        (Column::At(position), _) => sheet
            .partly_unknown
            .get(&(row, position))
            .map_or(0, |count| *count),
        (Column::All, Some(common)) => common.cells[row].unknown,
        (Column::All, None) => 0,
    }
}

/// The bars of a row share one scale with all of its columns, in view or not.
fn bar(entry: &Entry, column: Column, sheet: &Sheet) -> Option<Piece> {
    let row = &sheet.rows[entry.row];
    if row.cells.len() < 2 || column == Column::All || !row_kinds::has_bars(&row.key) {
        return None;
    }
    let highest = row.cells.iter().filter_map(Cell::magnitude).max()?;
    let own = cell(sheet, entry.row, column).magnitude()?;
    Some(Piece::bar(own as f64, highest as f64))
}

/// What stands in the place of a value that this machine has yet to give.
fn words_while_waiting(entry: &Entry, position: usize, app: &App) -> Option<&'static str> {
    let sheet = &app.table.sheet;
    let row = &sheet.rows[entry.row];
    if row.cells[position] != Cell::NotRecorded {
        return None;
    }
    let source = match sheet.columns.get(position) {
        Some(column) => column.last.source,
        None => app.current_source()?,
    };
    if row.is_about_build() {
        return app.sources.awaits_builds(source).then_some("building…");
    }
    let source = &app.sources.list[source];
    if row.key.is_self_test() && source.awaits_self_test() {
        Some("testing…")
    } else if source.is_probing() {
        Some("waiting…")
    } else {
        None
    }
}
