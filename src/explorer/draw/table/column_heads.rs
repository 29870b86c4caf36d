//! Draws what the table's columns stand for: the model, where it is, and what kind of device.

use super::grid::Grid;
use crate::document::{Text, count, machine};
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::geometry::ClickTarget;
use crate::explorer::sheet::SheetColumn;
use crate::explorer::theme::Theme;
use crate::explorer::tree::TreeNode;
use crate::explorer::views::table::Topic;
use crate::explorer::views::table::cells::Column;
use crate::explorer::wording::{fitting, shortened_hosts};

const LINES: usize = 3;

/// Returns how many lines that took.
pub fn draw(canvas: &mut Canvas, grid: &Grid, app: &mut App) -> usize {
    if !app.table.has_columns() && app.table.topic != Topic::Overview {
        return 0;
    }
    let sheet = &app.table.sheet;
    let width = grid.usual.value;
    let has_hosts = app.sources.list.len() > 1;
    for (column, x) in grid.slots(grid.usual) {
        let Column::At(position) = column else {
            let devices = sheet.common.as_ref().map_or(0, |common| common.devices);
            canvas.write(x, 0, "All", Theme::STRONG);
            canvas.write(
                x,
                1,
                &Text::from(count(devices, "device")).cut(width),
                Theme::FAINT,
            );
            continue;
        };
        let column = &sheet.columns[position];
        canvas.write(x, 0, &title(column, width), Theme::STRONG);
        for (y, line) in details(column, width, has_hosts).iter().enumerate() {
            canvas.write(x, 1 + y, &line.cut(width), Theme::FAINT);
        }
        let device = ClickTarget::Node(TreeNode::Device(column.first));
        app.geometry
            .on_click(canvas.rect(x, 0, width, LINES), device);
    }
    draw_scroll_signs(canvas, grid, app);
    LINES
}

/// Such as `2 × RTX 3050`, or `2×RTX 3050` if that saves the model from being cut.
fn title(column: &SheetColumn, width: usize) -> Text {
    let spaced = format!("{} × ", column.devices);
    let prefix = if column.devices == 1 {
        String::new()
    } else if spaced.chars().count() + machine::shortest(&column.model).width() <= width {
        spaced
    } else {
        format!("{}×", column.devices)
    };
    let model = machine::shortened(&column.model, width.saturating_sub(prefix.chars().count()));
    Text::from(format!("{prefix}{model}")).cut(width)
}

/// The platform goes beside an address, and beside the kind of device if hosts need the line.
fn details(column: &SheetColumn, width: usize, has_hosts: bool) -> [Text; 2] {
    let with_platform = |words: &str, separator: &str| {
        let room = width.saturating_sub(words.chars().count() + separator.chars().count());
        let platform = machine::short_platform_name(&column.platform, room);
        let is_whole = !platform.is_empty() && !platform.ends_with('…');
        Text::from(match is_whole {
            true => format!("{words}{separator}{platform}"),
            false => words.to_owned(),
        })
    };
    let kind = match column.same_card_as {
        Some(other) if !has_hosts => {
            let whole = format!("the same GPU as {}:{}", other.platform, other.device);
            fitting([&whole, "the same GPU", "same GPU"], width)
        }
        Some(_) => fitting(["the same GPU", "same GPU"], width),
        None => column.kind.as_str().into(),
    };
    if has_hosts {
        [
            shortened_hosts(&column.whereabouts, width),
            with_platform(&kind, " · "),
        ]
    } else {
        [with_platform(&column.whereabouts, " "), kind]
    }
}

/// Says how many columns are out of view on each side, in the empty corner above the labels.
fn draw_scroll_signs(canvas: &mut Canvas, grid: &Grid, app: &mut App) {
    let first = grid.columns.start;
    let hidden_right = app.table.sheet.columns.len() - grid.columns.end;
    let mut signs = Vec::new();
    if first > 0 {
        signs.push((0, format!("‹ {first} more"), first - 1));
    }
    if hidden_right > 0 {
        signs.push((1, format!("{hidden_right} more ›"), first + 1));
    }
    for (y, words, column) in signs {
        let end = canvas.write(grid.label_x, y, &words, app.theme.accent());
        let area = canvas.rect(grid.label_x, y, end - grid.label_x, 1);
        app.geometry
            .on_click(area, ClickTarget::FirstColumn(column));
    }
}
