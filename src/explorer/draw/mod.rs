//! Draws the state on the screen.
//!
//! Drawing also settles how far each pane is scrolled, since that depends on the room it gets, and
//! notes in the [`Geometry`] where it put what can be clicked.

mod canvas;
mod device_list;
mod footer;
mod header;
mod page;
mod phrase;
mod sections;
mod strip;
mod table;
mod tree;

use ratatui::Frame;

use self::canvas::Canvas;
use super::app::{App, Pane};
use super::geometry::Geometry;
use super::views::PaneContent;

/// A narrower screen shows only the pane with the focus.
const TWO_PANES_FROM: usize = 70;
const NARROWEST_LEFT_PANE: usize = 22;
const WIDEST_LEFT_PANE: usize = 36;
/// The tree keeps this many rows. If the sections do not fit below them, they become tabs.
const FEWEST_TREE_ROWS: usize = 6;

pub fn screen(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let mut screen = Canvas::new(frame.buffer_mut(), area);
    app.geometry = Geometry::default();

    let strip_height = strip::height(screen.width(), screen.height());
    let header = screen.take_top(1);
    let footer = screen.take_bottom(1);
    let middle = screen.area;
    let strip = screen.take_bottom(strip_height);
    let waits = screen.take_bottom(header::wait_lines(app));

    draw_panes(&mut screen, app);
    header::draw(&mut screen.at(header), app);
    header::draw_waits(&mut screen.at(waits), app);
    strip::draw(&mut screen.at(strip), app);
    page::draw_popup(&mut screen.at(middle), app);
    if let Some(cursor) = footer::draw(&mut screen.at(footer), app) {
        frame.set_cursor_position(cursor);
    }
}

fn draw_panes(canvas: &mut Canvas, app: &mut App) {
    let left_width = left_width(canvas.width(), app.focus);
    let left = canvas.rect(0, 0, left_width, canvas.height());
    let right = canvas.rect(left_width, 0, canvas.width(), canvas.height());
    if !left.is_empty() {
        draw_left_pane(&mut canvas.at(left), app);
    }
    let right = &mut canvas.at(right);
    match app.content {
        PaneContent::Table => table::draw(right, app),
        PaneContent::Page(_) => page::draw(right, app),
        PaneContent::DeviceList(_) => device_list::draw(right, app),
    }
}

/// It depends on nothing that the panes hold, so it stays the same while the user types or moves.
fn left_width(total: usize, focus: Pane) -> usize {
    match focus {
        _ if total >= TWO_PANES_FROM => (total / 4).clamp(NARROWEST_LEFT_PANE, WIDEST_LEFT_PANE),
        Pane::Tree => total,
        Pane::Detail => 0,
    }
}

fn draw_left_pane(canvas: &mut Canvas, app: &mut App) {
    let border = app.theme.border(app.focus == Pane::Tree);
    let remark = if app.filter.search.is_empty() {
        ""
    } else {
        "found"
    };
    canvas.frame(&"Devices".into(), remark, border);

    let has_devices = !app.sources.overview.record.inventory.is_empty();
    let room_for_tree = canvas
        .height()
        .saturating_sub(1 + sections::most_lines(app));
    if has_devices && room_for_tree >= FEWEST_TREE_ROWS.min(app.tree.rows.len()) {
        // A spare line lets a problem turn up late without moving the sections.
        let tree_height = room_for_tree.min(app.tree.rows.len() + 1);
        let area = canvas.take_bottom(canvas.height() - tree_height);
        canvas.divider(area, &"Sections".into(), "", border);
        let list = &mut canvas.at(area);
        list.take_top(1);
        sections::draw(list, app);
        app.geometry.lists_sections = true;
    }
    tree::draw(canvas, app);
}
