//! The popup that Enter opens on a row of the table.

use super::app::App;
use super::pages::faint;
use super::sheet::SheetColumn;
use crate::audit::Violation;
use crate::document::rows::{AttributeRow, Cell};
use crate::document::{Block, Text, Tone, View, values};
use crate::kernels::view::{excess_warnings, log_lines, status_span};
use crate::report::notes;
use crate::snapshot::{Build, Value};

/// The selected row with nothing cut off, and with a line for each item of a list.
pub fn whole_row(app: &App) -> Option<Vec<Block>> {
    let row = app.table.selected()?;
    let sheet = &app.table.sheet;
    let index = app.table.sheet_index(app.table.cursor);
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
        if let Some(column) = column.filter(|column| app.has_columns() || column.devices > 1) {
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
            blocks.extend(self_test_failure(app, row, column));
        }
    }
    Some(blocks)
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

fn column_title(column: &SheetColumn) -> String {
    let title = format!("{} · {}", column.model, column.whereabouts);
    match column.devices {
        1 => title,
        devices => format!("{devices} × {title}"),
    }
}

fn whole_cell(cell: &Cell, view: View) -> Vec<Block> {
    let items: Vec<Text> = match cell {
        Cell::Exact(id, Value::Names(names)) => {
            let names = names.iter();
            names.map(|name| notes::item(*id, name, view)).collect()
        }
        Cell::Exact(_, Value::NameVersions(items)) => {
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

/// For each column, how its build ended, its log, and which limits its kernels are over.
pub fn build_logs(app: &App) -> Vec<Block> {
    let Some(builds) = &app.sources.builds else {
        return Vec::new();
    };
    let mut blocks = vec![Block::title(&*builds.file)];
    let mut shown: Vec<(&SheetColumn, &Build)> = Vec::new();
    for column in &app.table.sheet.columns {
        let Some(device) = app.sources.device(column.first) else {
            continue;
        };
        blocks.push(Block::heading(column_title(column)));
        let Some(build) = builds.on(column.first, &device) else {
            blocks.push(faint("There is no build yet."));
            continue;
        };
        blocks.push(Block::Paragraph(status_span(build)));

        let log = log_lines(build);
        let same_log = shown.iter().find(|(_, earlier)| earlier.log == build.log);
        blocks.push(match same_log {
            _ if log.is_empty() => faint("The log is empty."),
            Some((earlier, _)) => faint(format!(
                "The log is the same as that of {}.",
                column_title(earlier)
            )),
            None => Block::Code(log),
        });
        blocks.extend(excess_warnings(&build.kernels, &device));
        shown.push((column, build));
    }
    blocks
}
