//! Draws what the table's columns stand for: the model, how many there are, and where.

use super::canvas::Canvas;
use super::grid::Grid;
use crate::document::{Text, count, machine};
use crate::explorer::app::{App, PaneContent};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::sheet::SheetColumn;
use crate::explorer::theme::Theme;
use crate::explorer::tree::TreeNode;

/// In a pane of this height, a long list of hosts may take a second line.
const TWO_LINES_OF_HOSTS_FROM: u16 = 24;

/// Returns how many lines that took.
pub fn draw(canvas: &mut Canvas, grid: &Grid, app: &mut App) -> usize {
    if !app.has_columns() && app.content != PaneContent::Overview {
        return 0;
    }
    let sheet = &app.table.sheet;
    if let Some(common) = &sheet.common {
        let devices = Text::from(count(common.devices, "device"));
        canvas.write(grid.common_x(), 0, "All", app.theme.accent().bold());
        canvas.write(
            grid.common_x(),
            1,
            &devices.cut(grid.value_width),
            Theme::FAINT,
        );
    }

    // The height does not depend on the columns in view, so that scrolling them moves no row.
    let is_long = |column: &SheetColumn| column.whereabouts.len() > grid.value_width;
    let has_long_hosts = app.sources.list.len() > 1 && sheet.columns.iter().any(is_long);
    let is_tall = app.geometry.detail.height >= TWO_LINES_OF_HOSTS_FROM;
    let place_lines = if has_long_hosts && is_tall { 2 } else { 1 };
    for position in grid.columns.clone() {
        let column = &sheet.columns[position];
        let x = grid.column_x(position);
        canvas.write(x, 0, &title(column, grid.value_width), Theme::STRONG);
        let lines = wrap_hosts(&column.whereabouts, grid.value_width, place_lines);
        for (y, line) in lines.iter().enumerate() {
            canvas.write(x, 1 + y, line, Theme::FAINT);
        }
        let area = canvas.rect(x, 0, grid.value_width, 1 + place_lines);
        let device = ClickTarget::Node(TreeNode::Device(column.first));
        app.geometry.on_click(area, device);
    }
    draw_scroll_signs(canvas, grid, app);
    1 + place_lines
}

/// Breaks after a comma if it can, so that no number of `gpu[101-116,118-130]` is split.
fn wrap_hosts(hosts: &str, width: usize, most_lines: usize) -> Vec<Text> {
    let whole = Text::from(hosts);

    let first_line = whole.cut(width + 1);
    let last_comma = first_line.rfind(',').filter(|_| whole.width() > width);
    match last_comma {
        Some(comma) if most_lines > 1 && comma < width => {
            let (first, rest) = whole.split_at(comma + 1);
            vec![first.into(), Text::from(rest.trim_start()).cut(width)]
        }
        _ => whole.wrap_within(width, most_lines),
    }
}

/// Such as `2 × RTX 3050`, or `2×RTX 3050` if that saves the model from being cut.
fn title(column: &SheetColumn, width: usize) -> String {
    if column.devices == 1 {
        return machine::shortened(&column.model, width).to_string();
    }
    let with_prefix = |prefix: String| {
        let room = width.saturating_sub(prefix.chars().count());
        let model = machine::shortened(&column.model, room);
        Text::from(format!("{prefix}{model}")).cut(width)
    };
    let spaced = format!("{} × ", column.devices);
    let shortest = machine::shortest(&column.model).width();
    if spaced.chars().count() + shortest <= width {
        with_prefix(spaced).to_string()
    } else {
        with_prefix(format!("{}×", column.devices)).to_string()
    }
}

/// Says how many columns are out of view on each side, in the empty corner above the labels.
fn draw_scroll_signs(canvas: &mut Canvas, grid: &Grid, app: &mut App) {
    let first = grid.columns.start;
    let hidden_right = app.table.sheet.columns.len() - grid.columns.end;
    let mut x = grid.label_x;
    if first > 0 {
        let end = canvas.write(x, 0, &format!("‹ {first} more"), app.theme.accent());
        let area = canvas.rect(x, 0, end - x, 1);
        app.geometry
            .on_click(area, ClickTarget::FirstColumn(first - 1));
        x = end + 1;
    }
    if hidden_right > 0 {
        let end = canvas.write(x, 0, &format!("{hidden_right} more ›"), app.theme.accent());
        let area = canvas.rect(x, 0, end - x, 1);
        app.geometry
            .on_click(area, ClickTarget::FirstColumn(first + 1));
    }
}
