//! What an entry of the table says: its label, its meaning, and a phrase for each column.

use crate::document::rows::{AttributeRow, Cell, RowKey};
use crate::document::{Text, Tone, View};
use crate::explorer::app::App;
use crate::explorer::outline::{Entry, Parts, Role, Section, speed};
use crate::explorer::phrase::{Phrase, Piece};
use crate::explorer::sheet::{self, Sheet, SheetColumn};
use crate::explorer::{row_kinds, wording};
use crate::report::notes;
use crate::snapshot::property::derived;

/// A column of values.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// What holds on all devices.
    All,
    /// The sheet's column at this position.
    At(usize),
}

impl Column {
    fn of(self, sheet: &Sheet) -> Option<&SheetColumn> {
        match self {
            Self::All => None,
            Self::At(position) => sheet.columns.get(position),
        }
    }
}

pub fn label(entry: &Entry, sheet: &Sheet, view: View) -> Text {
    match (&entry.role, entry.short_label) {
        (Role::Digest(digest, _), _) => digest.label.into(),
        (_, Some(label)) if !view.api => label.into(),
        _ => sheet.rows[entry.row].label(view),
    }
}

pub fn meaning(entry: &Entry, sheet: &Sheet) -> &'static str {
    match entry.role {
        Role::Digest(digest, _) => digest.meaning,
        Role::Remarks => {
            "Why these figures may be lower than they should be. Enter shows all of it."
        }
        Role::Chart => {
            "How fast ever larger amounts of data were read. Each cache shows as a step."
        }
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
        Role::Digest(..) => of_digest(entry, column, sheet, app.view),
        Role::Remarks => return of_remarks(column, sheet),
        Role::Chart => return of_chart(column, sheet),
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
    let measurement = column
        .of(sheet)
        .and_then(|column| column.measurement.as_ref());
    let was_busy = measurement.is_some_and(|measurement| measurement.busy == Some(true));
    if was_busy
        && matches!(entry.role, Role::Repeated)
        && row.key == RowKey::of(&derived::FP32_SPEED)
    {
        phrase.push(Piece::Words(Tone::Warning.of("! while busy")));
    }
    if let Some(bar) = bar(entry, column, sheet) {
        phrase.start_with(bar);
    }
    phrase
}

/// It is empty for an entry that is no digest.
pub fn of_digest(entry: &Entry, column: Column, sheet: &Sheet, view: View) -> Phrase {
    let Role::Digest(digest, parts) = &entry.role else {
        return Phrase::default();
    };
    let of_part = |part: &Option<usize>| match part {
        Some(row) => cell(sheet, *row, column),
        None => &Cell::NotRecorded,
    };
    (digest.word)(&Parts {
        cells: parts.iter().map(of_part).collect(),
        column: column.of(sheet),
        view,
    })
}

fn of_remarks(column: Column, sheet: &Sheet) -> Phrase {
    let remarks = column.of(sheet).map_or(&[][..], |column| &column.remarks);
    Piece::Words(Tone::Warning.of(remarks.join(" "))).into()
}

/// The two ends of the curve. Beside other devices there is room only for its shape.
fn of_chart(column: Column, sheet: &Sheet) -> Phrase {
    let points = column.of(sheet).map_or(&[][..], speed::bandwidth_by_size);
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        return Phrase::default();
    };
    let mut phrase = Phrase::default();
    if sheet.columns.len() > 1 {
        let rates = points.iter().map(|point| point.bytes_per_second);
        let highest = rates.clone().fold(0.0, f64::max);
        phrase.push(Piece::Columns(rates.map(|rate| rate / highest).collect()));
    }
    let [highest, lowest] =
        [first, last].map(|point| speed::spell_bandwidth(point.bytes_per_second));
    phrase.push(Piece::Aside(format!("from {highest} to {lowest}").into()));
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

/// The bars of a row share one scale with all of its columns, in view or not. One device's speeds
/// share one with those under the same heading.
fn bar(entry: &Entry, column: Column, sheet: &Sheet) -> Option<Piece> {
    let row = &sheet.rows[entry.row];
    if column == Column::All || !row_kinds::has_bars(&row.key) {
        return None;
    }
    let peers: Vec<&AttributeRow> = match (&entry.role, entry.section) {
        (Role::Digest(..), _) => return None,
        (_, Section::Speed) if sheet.columns.len() == 1 => {
            let neighbours = sheet
                .outline
                .iter()
                .filter(|other| other.heading == entry.heading);
            neighbours.map(|other| &sheet.rows[other.row]).collect()
        }
        _ => vec![row],
    };
    let cells = peers.iter().flat_map(|row| &row.cells);
    let amounts: Vec<u64> = cells.filter_map(Cell::magnitude).collect();
    // A bar by itself would compare nothing.
    let highest = amounts.iter().max().filter(|_| amounts.len() > 1)?;
    let own = cell(sheet, entry.row, column).magnitude()?;
    Some(Piece::bar(own as f64, *highest as f64))
}

/// What stands in the place of a value that this machine has yet to give.
fn words_while_waiting(entry: &Entry, position: usize, app: &App) -> Option<&'static str> {
    let sheet = &app.table.sheet;
    let row = &sheet.rows[entry.row];
    if row.cells[position] != Cell::NotRecorded {
        return None;
    }
    // The digests of speeds and sensors have their own words, and so has a chart.
    let is_observed = row_kinds::is_measured(&row.key) || row_kinds::is_sensed(&row.key);
    if is_observed {
        let measurement = sheet.columns.get(position)?.measurement.as_ref();
        let is_figure = matches!(entry.role, Role::Plain | Role::Repeated);
        return is_figure.then(|| wording::without_figure(measurement));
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
