//! Draws the right pane's table: its frame, the tabs, the column heads, the rows and the notices.
//!
//! The heading of the first row's section is always in view.

use super::canvas::Canvas;
use super::grid::Grid;
use super::rows::RowLayout;
use super::{column_heads, notices, tabs};
use crate::document::rows::AttributeRow;
use crate::document::{Text, machine};
use crate::explorer::app::{App, Pane, PaneContent};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::theme::Theme;

/// A lower pane has no room for the tabs.
const TABS_FROM_HEIGHT: usize = 8;
const MARGIN_FROM_WIDTH: usize = 66;
const MOST_HEADING_LINES: usize = 3;

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let border = app.theme.border(app.focus == Pane::Detail);
    let remark = filters_and_position(app);
    let title_room = canvas.width().saturating_sub(remark.len() + 8);
    canvas.frame(&title(app, title_room), &remark, border);
    app.geometry.detail = canvas.area;
    if canvas.area.is_empty() {
        return;
    }
    notices::draw(canvas, app, border);
    if canvas.height() >= TABS_FROM_HEIGHT {
        let line = canvas.take_top(1);
        tabs::draw(&mut canvas.at(line), app);
    }
    // A narrow pane cannot spare the margin before the right border.
    let margin = usize::from(canvas.width() >= MARGIN_FROM_WIDTH);
    let grid = Grid::new(app, canvas.width() - margin);
    app.geometry.columns = grid.columns.clone();
    let head_lines = column_heads::draw(canvas, &grid, app);
    canvas.take_top(head_lines);

    if app.table.len() > 0 {
        draw_rows(canvas, &grid, app);
    } else if app.filter.search.is_empty() {
        let reason = "The devices agree on every row.";
        canvas.write(grid.label_x, 0, reason, Theme::FAINT);
    } else if let Some(source) = app.machine_searched_for() {
        let name = &app.sources.list[source].name;
        let offer = format!("Enter goes to the machine {name}.");
        canvas.write(grid.label_x, 0, &Text::from(offer), Theme::FAINT);
    } else {
        canvas.write(grid.label_x, 0, "Nothing matches.", Theme::FAINT);
    }
}

fn title(app: &App, room: usize) -> Text {
    let columns = &app.table.sheet.columns;
    match (&app.content, columns.as_slice()) {
        (PaneContent::Platform { source, index }, _) => {
            let platform = app.sources.platform(*source, *index);
            platform.map(machine::platform_line).unwrap_or_default()
        }
        (PaneContent::Devices(_), [only]) => {
            let address = format!("{}:{}", only.first.platform, only.first.device);
            let model = machine::shortened(&only.model, room.saturating_sub(address.len() + 1));
            format!("{address} {model}")
        }
        (PaneContent::Devices(_), _) => format!("Comparing {} devices", columns.len()),
        _ => match app.sources.overview.distinct.groups.len() {
            kinds if kinds > columns.len() => {
                format!(
                    "Overview of {} of {kinds} kinds; t lists all",
                    columns.len()
                )
            }
            _ => "Overview".to_owned(),
        },
    }
    .into()
}

/// Such as `/fp16 · differences · 2/7`.
fn filters_and_position(app: &App) -> String {
    let mut parts = Vec::new();
    if !app.filter.search.is_empty() {
        parts.push(format!("/{}", app.typed_search.value().trim()));
    }
    if app.filter.lists_unsupported {
        parts.push("all".to_owned());
    }
    if app.filter.differences_only && app.has_columns() {
        parts.push("differences".to_owned());
    }
    parts.push(match app.table.len() {
        0 => "0 rows".to_owned(),
        rows => format!("{}/{rows}", app.table.cursor + 1),
    });
    parts.join(" · ")
}

fn draw_rows(canvas: &mut Canvas, grid: &Grid, app: &mut App) {
    let height = canvas.height();
    let top = scroll_position(height, grid, app);
    let mut y = 0;
    let mut whole_rows = 0;
    for (position, row) in app.table.listed().enumerate().skip(top) {
        if y >= height {
            break;
        }
        if position == top || app.table.starts_section(position) {
            y += draw_heading(canvas, y, row, grid, app);
        }
        let layout = RowLayout::new(position, grid, app);
        layout.draw(canvas, y, row, grid, app);
        if position == app.table.cursor {
            canvas.write(0, y, "▶", app.theme.accent());
            canvas.highlight(y, layout.height, app.focus == Pane::Detail);
        }
        app.geometry
            .on_click(canvas.lines(y, layout.height), ClickTarget::Row(position));
        y += layout.height;
        whole_rows += usize::from(y <= height);
    }
    canvas.scrollbar(top, whole_rows, app.table.len());
    app.table.top = top;
    app.geometry.rows = top..top + whole_rows;
}

/// As the first section, the summary needs no heading, since its tab names it.
fn heading_lines(row: &AttributeRow, grid: &Grid, app: &App) -> Vec<Text> {
    if row.is_summary() && !app.shows_builds() {
        return Vec::new();
    }
    let room = grid.width.saturating_sub(grid.label_x);
    Text::from(row.section.title()).wrap_within(room, MOST_HEADING_LINES)
}

/// Returns how many lines that took.
fn draw_heading(
    canvas: &mut Canvas,
    y: usize,
    row: &AttributeRow,
    grid: &Grid,
    app: &App,
) -> usize {
    let lines = heading_lines(row, grid, app);
    for (line_number, line) in lines.iter().enumerate() {
        let end = canvas.write(1, y + line_number, line, Theme::STRONG);
        if line_number + 1 == lines.len() {
            let rule = "─".repeat(grid.width.saturating_sub(end + 1));
            canvas.write(end + 1, y + line_number, &rule, Theme::FAINT);
        }
    }
    lines.len()
}

/// The first row to show: the same as before, as long as the cursor is in view and the pane is full.
fn scroll_position(height: usize, grid: &Grid, app: &App) -> usize {
    let table = &app.table;
    let mut top = table.top.min(table.cursor);
    // Each row takes a line at least, so only near the end can the pane be left partly empty.
    if top + height > table.len() {
        top = top.min(earliest_top(table.len() - 1, height, grid, app));
    }
    top.max(earliest_top(table.cursor, height, grid, app))
}

/// The earliest first row with which the row at `position` is still wholly in view.
fn earliest_top(position: usize, height: usize, grid: &Grid, app: &App) -> usize {
    let mut used = 0;
    for top in (0..=position).rev() {
        let row = &app.table.sheet.rows[app.table.sheet_index(top)];
        let heading = heading_lines(row, grid, app).len();
        used += RowLayout::new(top, grid, app).height;
        if used + heading > height {
            return (top + 1).min(position);
        }
        if app.table.starts_section(top) {
            used += heading;
        }
    }
    0
}
