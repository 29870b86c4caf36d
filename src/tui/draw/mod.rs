//! State → screen. Drawing also settles how far each pane is scrolled, which depends on the room it gets.

mod bars;
mod page;
mod table;
mod tree;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, Widget};

use super::Theme;
use super::app::{App, Geometry, Pane, Shown};
use crate::present::Text;

const TWO_PANES_FROM: u16 = 70;
const STRIP_FROM_HEIGHT: u16 = 14;
/// From this width on, an explanation fits on one line.
const WIDE: u16 = 130;

pub fn screen(frame: &mut Frame, app: &mut App) {
    let mut rest = frame.area();
    let header = take_top(&mut rest, 1);
    let footer = take_bottom(&mut rest, 1);
    let waits: usize = app
        .sources
        .iter()
        .map(|source| source.waits.len().min(3))
        .sum();
    let strip_height = match frame.area() {
        area if area.height < STRIP_FROM_HEIGHT => 0,
        area if area.width < WIDE => 3,
        _ => 2,
    };
    let strip = take_bottom(&mut rest, strip_height);
    let waiting = take_bottom(&mut rest, waits as u16);

    let buffer = frame.buffer_mut();
    app.geometry = Geometry::default();
    let tree_width = tree_width(app, rest.width);
    if tree_width > 0 {
        tree::draw(
            buffer,
            Rect {
                width: tree_width,
                ..rest
            },
            app,
        );
    }
    let detail = Rect {
        x: rest.x + tree_width,
        width: rest.width - tree_width,
        ..rest
    };
    if app.shown == Shown::Nothing {
        page::draw(buffer, detail, app);
    } else {
        table::draw(buffer, detail, app);
    }
    bars::strip(buffer, strip, app);
    bars::header(buffer, header, app);
    bars::waits(buffer, waiting, app);
    page::popup(
        buffer,
        Rect {
            height: rest.height + waiting.height + strip.height,
            ..rest
        },
        app,
    );
    if let Some(cursor) = bars::footer(buffer, footer, app) {
        frame.set_cursor_position(cursor);
    }
}

/// A narrow screen shows only the pane with the focus. A comparison or a page takes the tree's room if it needs it.
fn tree_width(app: &App, total: u16) -> u16 {
    let beside = (app.tree.width.min(usize::from(total)) as u16)
        .saturating_add(tree::MARGIN)
        .clamp(24, 50)
        .min(total * 7 / 20);
    match app.focus {
        Pane::Tree if total < TWO_PANES_FROM => total,
        Pane::Detail if total < TWO_PANES_FROM || table::is_cramped(app, total - beside) => 0,
        Pane::Detail if app.shown == Shown::Nothing && total - beside < page::ROOMY => 0,
        _ => beside,
    }
}

fn take_top(area: &mut Rect, lines: u16) -> Rect {
    let taken = Rect {
        height: lines.min(area.height),
        ..*area
    };
    (area.y, area.height) = (area.y + taken.height, area.height - taken.height);
    taken
}

fn take_bottom(area: &mut Rect, lines: u16) -> Rect {
    let height = lines.min(area.height);
    area.height -= height;
    Rect {
        y: area.bottom(),
        height,
        ..*area
    }
}

/// Writes a line at an offset within an area, and nothing outside it.
fn put(buffer: &mut Buffer, area: Rect, (x, y): (usize, usize), line: &Line) {
    if x < area.width.into() && y < area.height.into() {
        buffer.set_line(
            area.x + x as u16,
            area.y + y as u16,
            line,
            area.width - x as u16,
        );
    }
}

/// Styles a whole line of an area. A selection has no colours of its own, which would show as patches.
fn paint(buffer: &mut Buffer, area: Rect, y: usize, style: Style) {
    let line = Rect {
        y: area.y + y as u16,
        height: 1,
        ..area
    }
    .intersection(area);
    if style == Theme::SELECTED {
        buffer.set_style(
            line,
            Style::new().fg(ratatui::style::Color::Reset).not_dim(),
        );
    }
    buffer.set_style(line, style);
}

/// Draws a pane's border, and returns the area inside it.
fn pane(buffer: &mut Buffer, area: Rect, title: &Text, corner: &str, border: Style) -> Rect {
    let room = usize::from(area.width).saturating_sub(4);
    let corner = Text::from(corner).cut(room * 2 / 3);
    let title = title.cut(room.saturating_sub(if corner.is_empty() {
        0
    } else {
        corner.width() + 3
    }));
    let padded = |text: &Text| {
        if text.is_empty() {
            String::new()
        } else {
            format!(" {text} ")
        }
    };
    let block = Block::bordered()
        .border_style(border)
        .title(Line::styled(padded(&title), Theme::STRONG.not_dim()))
        .title(Line::from(padded(&corner)).right_aligned());
    let inner = block.inner(area);
    block.render(area, buffer);
    inner
}

/// Marks on a pane's right border which `shown` of `total` items are in view.
fn scrollbar(buffer: &mut Buffer, inner: Rect, first: usize, shown: usize, total: usize) {
    let track = Rect {
        x: inner.right(),
        width: 1,
        ..inner
    }
    .intersection(buffer.area);
    let height = usize::from(track.height);
    if shown >= total || inner.is_empty() {
        return;
    }
    let length = (height * shown / total).max(1);
    let start = (height.saturating_sub(length) * first).div_ceil(total - shown);
    for y in start..start + length {
        put(buffer, track, (0, y), &Line::from("█"));
    }
}
