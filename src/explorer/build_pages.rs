//! The logs of the user's program, to read and to copy.

use super::app::App;
use super::copy::Clipping;
use super::pages::faint;
use super::sheet::SheetColumn;
use super::views::page::Page;
use super::views::table::titles::column_title;
use crate::document::{Block, count};
use crate::kernels::view::{excess_warnings, log_lines, status_span};
use crate::snapshot::Build;

pub fn popup(app: &App) -> Page {
    Page::new("Build log", logs(app))
}

/// Each distinct log of the table's devices, whole.
pub fn whole_logs(app: &App) -> Option<Clipping> {
    let builds = app.sources.builds.as_ref()?;
    let mut logs = Vec::new();
    for column in &app.table.sheet.columns {
        if let Some(device) = app.sources.device(column.first)
            && let Some(build) = builds.on(column.first, &device)
            && !logs.contains(&log_lines(build))
        {
            logs.push(log_lines(build));
        }
    }
    let lines = logs.concat();
    let text = lines.iter().map(|line| format!("{line}\n")).collect();
    Some(Clipping::new(
        text,
        format!("the log: {}.", count(lines.len(), "line")),
    ))
}

/// For each column, how its build ended, its log, and which limits its kernels are over.
pub fn logs(app: &App) -> Vec<Block> {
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
