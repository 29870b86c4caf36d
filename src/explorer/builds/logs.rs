//! The logs of the user's programs, to read and to copy.

use super::BuildOutcome;
use crate::document::rows::RowKey;
use crate::document::{Block, count};
use crate::explorer::app::App;
use crate::explorer::copy::Clipping;
use crate::explorer::pages::faint;
use crate::explorer::sheet::SheetColumn;
use crate::explorer::views::page::Page;
use crate::explorer::views::table::titles::column_title;
use crate::kernels::view::{excess_warnings, log_lines, status_span};

/// What came of a program on each of the table's columns that has a result.
pub fn outcomes(app: &App, program: usize) -> impl Iterator<Item = (&SheetColumn, &BuildOutcome)> {
    app.table.sheet.columns.iter().filter_map(move |column| {
        let builds = &app.sources.builds.as_ref()?.programs[program];
        let device = app.sources.loaded_device(column.first)?;
        Some((column, builds.on(column.first, device)?))
    })
}

/// The program that the selected row is about.
pub fn selected_program(app: &App) -> Option<usize> {
    match app.table.selected_row()?.key {
        RowKey::Build(_, program) => Some(program),
        _ => None,
    }
}

pub fn popup(app: &App) -> Option<Page> {
    Some(Page::new(
        "Build log",
        document(app, selected_program(app)?),
    ))
}

/// Each distinct log of the table's devices, whole.
pub fn clipping(app: &App) -> Option<Clipping> {
    let mut logs = Vec::new();
    for (_, outcome) in outcomes(app, selected_program(app)?) {
        let log = log_lines(&outcome.build);
        if !logs.contains(&log) {
            logs.push(log);
        }
    }
    let lines = logs.concat();
    let text = lines.iter().map(|line| format!("{line}\n")).collect();
    Some(Clipping::new(
        text,
        format!("the log: {}.", count(lines.len(), "line")),
    ))
}

/// For each column, how its build ended, its first error, its log, and which limits its kernels are over.
pub fn document(app: &App, program: usize) -> Vec<Block> {
    let files = app
        .sources
        .builds
        .iter()
        .map(|builds| &builds.programs[program].file);
    let mut blocks: Vec<Block> = files.map(|file| Block::title(&**file)).collect();
    let mut shown: Vec<(&SheetColumn, &BuildOutcome)> = Vec::new();
    for (column, outcome) in outcomes(app, program) {
        let build = &outcome.build;
        blocks.push(Block::heading(column_title(column)));
        blocks.push(Block::Paragraph(status_span(build)));
        let log = log_lines(build);
        match shown
            .iter()
            .find(|(_, earlier)| earlier.build.log == build.log)
        {
            _ if log.is_empty() => blocks.push(faint("The log is empty.")),
            Some((earlier, _)) => blocks.push(faint(format!(
                "The log is the same as that of {}.",
                column_title(earlier)
            ))),
            None => {
                blocks.extend_from_slice(&outcome.first_error);
                blocks.extend([faint("The whole log:"), Block::Code(log)]);
            }
        }
        blocks.extend(excess_warnings(&build.kernels, &outcome.devices[0].1));
        shown.push((column, outcome));
    }
    if shown.is_empty() {
        blocks.push(faint("There is no build yet."));
    }
    blocks
}
