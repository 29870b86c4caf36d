//! The popup that Enter opens on a row of the table.

use super::app::App;
use super::outline::Role;
use super::pages::faint;
use super::row_kinds;
use super::sheet::SheetColumn;
use super::views::page::Page;
use super::views::table::titles::column_title;
use crate::audit::Violation;
use crate::document::rows::{AttributeRow, Cell};
use crate::document::{Block, Text, Tone, View, values};
use crate::report::notes;
use crate::snapshot::{Answer, Value};

/// The selected row, or for a digest each of its parts that has something to say.
pub fn of_selected_row(app: &App) -> Option<Page> {
    let entry = app.table.selected()?;
    let Role::Digest(digest, _) = entry.role else {
        return Some(Page::new("Value", whole_row(entry.row, app)));
    };
    let mut blocks = vec![Block::paragraph(digest.meaning)];
    for index in entry.rows() {
        if index == entry.row
            || app.table.sheet.rows[index]
                .cells
                .iter()
                .any(Cell::has_value)
        {
            blocks.extend(whole_row(index, app));
        }
    }
    Some(Page::new(digest.label, blocks))
}

/// A row of the sheet with nothing cut off, and with a line for each item of a list.
fn whole_row(index: usize, app: &App) -> Vec<Block> {
    let sheet = &app.table.sheet;
    let row = &sheet.rows[index];
    let mut blocks = vec![
        Block::title(row.label(app.view)),
        faint(notes::identification(row, app.view)),
        Block::paragraph(notes::explanation(row, app.view)),
    ];
    if let Some(minimum) = app.minimum_for(row) {
        blocks.push(Block::paragraph(format!("{minimum}.")));
    }
    if let Some(common) = &sheet.common {
        let shared = &common.cells[index];
        blocks.push(Block::heading(format!("All {} devices", common.devices)));
        blocks.extend(whole_cell(&shared.cell, app.view));
        if shared.unknown > 0 {
            blocks.push(unknown_for(shared.unknown));
        }
    }
    for (position, cell) in row.cells.iter().enumerate() {
        let column = sheet.columns.get(position);
        if let Some(column) = column.filter(|column| app.table.has_columns() || column.devices > 1)
        {
            blocks.push(Block::heading(column_title(column)));
        }
        blocks.extend(whole_cell(cell, app.view));
        if let Some(devices) = sheet.partly_unknown.get(&(index, position)) {
            blocks.push(unknown_for(*devices));
        }
        for (_, violation) in sheet.violations_in(row).filter(|(at, _)| *at == position) {
            blocks.push(broken_rule(violation));
        }
        if let Some(column) = column {
            let remarks = column
                .remarks
                .iter()
                .filter(|_| row_kinds::is_measured(&row.key));
            blocks.extend(remarks.map(|remark| Block::item(Tone::Warning, "!", remark.as_str())));
            blocks.extend(self_test_failure(app, row, column));
        }
    }
    blocks
}

fn broken_rule(violation: &Violation) -> Block {
    let (tone, marker) = if violation.is_error() {
        (Tone::Bad, "!")
    } else {
        (Tone::Faint, "·")
    };
    let sentence = notes::broken_rule("This", violation);
    let text = format!("{sentence} Source: {}.", violation.source);
    Block::item(tone, marker, text)
}

fn unknown_for(devices: usize) -> Block {
    faint(format!("It is unknown for {devices} of them."))
}

fn whole_cell(cell: &Cell, view: View) -> Vec<Block> {
    let items: Vec<Text> = match cell {
        Cell::Answer(property, Answer::Value(Value::Names(names)), _) => {
            let names = names.iter();
            names
                .map(|name| notes::item(property, name, view))
                .collect()
        }
        Cell::Answer(_, Answer::Value(Value::NameVersions(items)), _) => {
            let spelled = items.iter().map(values::name_and_version);
            spelled.map(Text::from).collect()
        }
        _ => Vec::new(),
    };
    if items.is_empty() {
        return vec![Block::Paragraph(cell.span(view))];
    }
    let bullet = |item| Block::item(Tone::Faint, "•", item);
    items.into_iter().map(bullet).collect()
}

/// In the row of the test kernel, where and how it failed on a column's device.
fn self_test_failure(app: &App, row: &AttributeRow, column: &SheetColumn) -> Vec<Block> {
    let mut blocks = Vec::new();
    if row.key.is_self_test()
        && let Some(device) = app.sources.device(column.last)
        && let Some(test) = &device.self_test
        && let Some(failure) = &test.failure
    {
        let failed = values::failed(failure).text;
        let sentence = format!("While {}: {failed}", test.stage.activity());
        blocks.push(Block::Paragraph(Tone::Bad.of(sentence)));
        blocks.push(Block::code(&test.log));
    }
    blocks
}
