//! The lines below the panes, which explain the selected row.

use super::canvas::Canvas;
use crate::document::rows::{AttributeRow, Cell, RowKey};
use crate::document::{Text, View, machine};
use crate::explorer::app::{App, Pane};
use crate::explorer::outline::{Entry, Role};
use crate::explorer::sheet::Sheet;
use crate::explorer::theme::Theme;
use crate::explorer::views::table::{Topic, cells};
use crate::report::notes;

/// A lower screen has no strip.
const LOWEST_SCREEN: usize = 14;
/// A lower screen needs the third line more for the table.
const THREE_LINES_FROM: usize = 28;
/// From this width on, an explanation fits on one line.
const ONE_LINE_FROM: usize = 130;
const LONGEST_MODEL: usize = 28;
const LONGEST_HOSTS: usize = 48;

pub fn height(screen_width: usize, screen_height: usize) -> usize {
    if screen_height < LOWEST_SCREEN {
        0
    } else if screen_width < ONE_LINE_FROM && screen_height >= THREE_LINES_FROM {
        3
    } else {
        2
    }
}

pub fn draw(canvas: &mut Canvas, app: &App) {
    if app.table.topic == Topic::Nothing && app.focus == Pane::Tree {
        let advice = match app.tree.current().folded {
            Some(true) => "Press → to unfold it.",
            _ if app.geometry.is_page_cut_off => {
                "Press → to go to the page, where you can scroll it."
            }
            _ => "",
        };
        canvas.write(1, 0, advice, Theme::FAINT);
    }
    let Some(entry) = app.table.selected() else {
        return;
    };
    let row = &app.table.sheet.rows[entry.row];
    let width = canvas.width().saturating_sub(2);
    let mut sentences = Vec::new();
    sentences.extend(broken_rule(entry, app));
    sentences.extend(remark_on_columns(row, app).map(|remark| format!("{remark}.")));
    if let Role::Digest(digest, _) = entry.role {
        sentences.push(digest.meaning.to_owned());
    } else if let Role::Chart | Role::Remarks = entry.role {
        sentences.push(cells::meaning(entry, &app.table.sheet).to_owned());
    } else {
        sentences.push(notes::explanation(row, app.view).to_string());
        // The name of a query is worth a line even if the explanation is then cut short.
        let whole_lines = Text::from(sentences.join(" ")).wrap(width).len();
        if row.key.query().is_some() || whole_lines < canvas.height() {
            let line = canvas.take_top(1);
            canvas
                .at(line)
                .write(1, 0, &identification(row, width, app), Theme::FAINT);
        }
    }

    let lines = Text::from(sentences.join(" ")).wrap_within(width, canvas.height());
    for (y, line) in lines.iter().enumerate() {
        canvas.write(1, y, line, Theme::PLAIN);
    }
    if let Role::Digest(..) = entry.role {
        let advice = "Enter shows the queries behind this row, and c those of all rows.";
        canvas.write(1, lines.len(), advice, Theme::FAINT);
    }
}

/// The row's other name, where it comes from, and its minimum. The minimum matters more than the origin.
fn identification(row: &AttributeRow, width: usize, app: &App) -> Text {
    let whole = notes::identification(row, app.view);
    let Some(minimum) = app.minimum_for(row) else {
        return whole.cut(width);
    };
    let longest = Text::from(format!("{whole} · {minimum}"));
    if longest.width() <= width {
        return longest;
    }
    let other_name = row.label(if app.view.api { View::PLAIN } else { View::API });
    Text::from(format!("{other_name} · {minimum}")).cut(width)
}

/// The gravest rule of the specification that a value of the row breaks.
fn broken_rule(entry: &Entry, app: &App) -> Option<String> {
    let sheet = &app.table.sheet;
    let mut violations = entry
        .rows()
        .flat_map(|row| sheet.violations_in(&sheet.rows[row]));
    let (column, violation) = violations.next()?;
    let device = if app.table.has_columns() {
        machine::shortened(&sheet.columns[*column].model, LONGEST_MODEL)
    } else {
        "This".into()
    };
    Some(notes::broken_rule(&device, violation))
}

/// What the table shows only in part, because columns are narrow or out of view.
fn remark_on_columns(row: &AttributeRow, app: &App) -> Option<String> {
    let sheet = &app.table.sheet;
    if !app.shows_table() {
        None
    } else if row.key == RowKey::Deviations {
        Some(unusual_columns(row, sheet))
    } else if app.geometry.columns.len() < sheet.columns.len() {
        lowest_column(row, sheet).map(|lowest| format!("Lowest: {lowest}"))
    } else {
        None
    }
}

/// Such as `gpu[139-140]: Driver version; gpu117: Global memory`.
fn unusual_columns(row: &AttributeRow, sheet: &Sheet) -> String {
    let mut parts = Vec::new();
    for (column, cell) in sheet.columns.iter().zip(&row.cells) {
        if column.usual_column.is_some() {
            let hosts = Text::from(column.whereabouts.as_str()).cut(LONGEST_HOSTS);
            parts.push(format!("{hosts}: {}", cell.span(View::PLAIN).text));
        }
    }
    parts.join("; ")
}

/// Names the column that sets the limit for all devices, since it may be out of view.
fn lowest_column(row: &AttributeRow, sheet: &Sheet) -> Option<String> {
    if sheet.common.is_none() || !row.differs {
        return None;
    }
    let lowest = row.cells.iter().filter_map(Cell::magnitude).min()?;
    let with_cells = sheet.columns.iter().zip(&row.cells);
    let mut limiting = with_cells.filter(|(_, cell)| cell.magnitude() == Some(lowest));
    let (column, _) = limiting.next()?;
    let model = machine::shortened(&column.model, LONGEST_MODEL);
    let hosts = Text::from(column.whereabouts.as_str()).cut(LONGEST_HOSTS);
    Some(match limiting.count() {
        0 => format!("{model} on {hosts}"),
        others => format!("{model} and {others} more"),
    })
}
