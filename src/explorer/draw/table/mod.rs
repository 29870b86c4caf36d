//! Draws the right pane's table: its frame, the column heads, the rows and the notices.
//!
//! The heading of the first row is always in view.

mod chart;
mod column_heads;
mod grid;
mod headings;
mod image_grid;
mod notices;
mod rows;
mod tabs;

use self::grid::Grid;
use self::headings::HeadingLayout;
use self::rows::RowLayout;
use super::canvas::Canvas;
use crate::document::Text;
use crate::explorer::app::{App, Pane};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::row_kinds;
use crate::explorer::theme::Theme;
use crate::explorer::views::table::titles;
use crate::explorer::wording::UNLIMITED;

/// A lower pane has no room for the tabs.
const TABS_FROM_HEIGHT: usize = 8;
/// From this height on, an empty line stands before each heading.
const AIRY_FROM_HEIGHT: usize = 25;
const MARGIN_FROM_WIDTH: usize = 66;
/// The corners of the frame, and the spaces around its title.
const AROUND_TITLE: usize = 4;

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let border = app.theme.border(app.focus == Pane::Detail);
    let (title, remark) = title_and_remark(app, canvas.width());
    canvas.frame(&title, &remark, border);
    app.geometry.detail = canvas.area;
    if canvas.area.is_empty() {
        return;
    }
    notices::draw(canvas, app, border);
    if !app.geometry.lists_sections && canvas.height() >= TABS_FROM_HEIGHT {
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
        return draw_rows(canvas, &grid, app);
    }
    let reason = match app.machine_searched_for() {
        Some(source) => format!(
            "Enter goes to the machine {}.",
            app.sources.list[source].name
        ),
        None if !app.filter.search.is_empty() => "Nothing matches.".to_owned(),
        None if app.filter.differences_only && app.table.has_columns() => {
            "The devices agree on every row.".to_owned()
        }
        None => "Nothing was recorded.".to_owned(),
    };
    canvas.write(grid.label_x, 0, &Text::from(reason), Theme::FAINT);
}

/// The remark is such as `/fp16 · differences · 2/7`. The position gives way to a long title.
fn title_and_remark(app: &App, width: usize) -> (Text, String) {
    let mut parts = Vec::new();
    if !app.filter.search.is_empty() {
        parts.push(format!("/{}", app.typed_search.value().trim()));
    }
    if app.filter.lists_all {
        parts.push("all".to_owned());
    }
    if app.filter.differences_only && app.table.has_columns() {
        parts.push("differences".to_owned());
    }
    let is_filtered = !parts.is_empty();
    parts.push(match app.table.len() {
        0 => "0 rows".to_owned(),
        rows => format!("{}/{rows}", app.table.cursor + 1),
    });
    let remark = parts.join(" · ");
    let room = width.saturating_sub(AROUND_TITLE);
    let beside_remark = room.saturating_sub(remark.chars().count() + AROUND_TITLE);
    // Room for the widest position is kept, so that the title does not change while the cursor moves.
    let widest_position = "999/999".len() + AROUND_TITLE;
    if is_filtered || titles::title(app, UNLIMITED).width() + widest_position <= room {
        (titles::title(app, beside_remark), remark)
    } else {
        (titles::title(app, room), String::new())
    }
}

fn draw_rows(canvas: &mut Canvas, grid: &Grid, app: &mut App) {
    let height = canvas.height();
    let top = scroll_position(height, grid, app);
    let mut y = 0;
    let mut whole_rows = 0;
    let mut shows_sensors = false;
    let mut row_areas = Vec::new();
    for (position, entry) in app.table.entries().enumerate().skip(top) {
        if y >= height {
            break;
        }
        if position == top || app.table.starts_group(position) {
            let heading = HeadingLayout::new(entry, grid, app);
            y += if position == top {
                0
            } else {
                gap_before_heading(height)
            };
            // A heading on the last line would head nothing.
            if position != top && y + heading.height() >= height {
                break;
            }
            heading.draw(canvas, y, grid, app);
            y += heading.height();
        }
        let layout = RowLayout::new(entry, grid, app);
        layout.draw(canvas, y, grid, app);
        if position == app.table.cursor {
            canvas.write(0, y, "▶", app.theme.accent());
            canvas.highlight(y, 1, app.focus == Pane::Detail);
        }
        shows_sensors |= row_kinds::is_sensed(&app.table.sheet.rows[entry.row].key);
        row_areas.push((canvas.lines(y, layout.height), position));
        y += layout.height;
        whole_rows += usize::from(y <= height);
    }
    for (area, position) in row_areas {
        app.geometry.on_click(area, ClickTarget::Row(position));
    }
    canvas.scrollbar(top, whole_rows, app.table.len());
    app.table.top = top;
    app.geometry.shows_sensors = shows_sensors;
    app.geometry.rows = top..top + whole_rows;
    app.geometry.page_size = whole_rows.saturating_sub(1);
}

fn gap_before_heading(height: usize) -> usize {
    usize::from(height >= AIRY_FROM_HEIGHT)
}

/// The first row to show: the same as before, as long as the cursor is in view. The pane is left
/// partly empty only so that the last section can stand at its top.
fn scroll_position(height: usize, grid: &Grid, app: &App) -> usize {
    let table = &app.table;
    let mut top = table.top.min(table.cursor);
    let starts_section = table.sections.iter().any(|listed| listed.start == top);
    // Each row takes a line at least, so only near the end can the pane be left partly empty.
    if top + height > table.len() && !(starts_section && app.filter.search.is_empty()) {
        top = top.min(earliest_top(table.len() - 1, height, grid, app));
    }
    top.max(earliest_top(table.cursor, height, grid, app))
}

/// The earliest first row with which the row at `position` is still wholly in view.
fn earliest_top(position: usize, height: usize, grid: &Grid, app: &App) -> usize {
    let mut used = 0;
    for top in (0..=position).rev() {
        let Some(entry) = app.table.entry(top) else {
            break;
        };
        let heading = HeadingLayout::new(entry, grid, app).height();
        used += RowLayout::new(entry, grid, app).height;
        if used + heading > height {
            return (top + 1).min(position);
        }
        if app.table.starts_group(top) {
            used += heading + gap_before_heading(height);
        }
    }
    0
}
