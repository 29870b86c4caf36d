//! Draws the state on the screen.
//!
//! Drawing also settles how far each pane is scrolled, since that depends on the room it gets, and
//! notes in the [`Geometry`] where it put what can be clicked.

mod canvas;
mod cell;
mod column_heads;
mod device_list;
mod footer;
mod grid;
mod header;
mod notices;
mod page;
mod rows;
mod strip;
mod table;
mod tabs;
mod tree;

use ratatui::Frame;

use self::canvas::Canvas;
use super::app::{App, Pane, PaneContent};
use super::geometry::Geometry;

/// A narrower screen shows only the pane with the focus.
const TWO_PANES_FROM: usize = 70;
/// The lines of the screen that never hold a row of the table.
const LINES_AROUND_TABLE: usize = 6;

pub fn screen(frame: &mut Frame, app: &mut App) {
    let area = frame.area();
    let mut screen = Canvas::new(frame.buffer_mut(), area);
    app.geometry = Geometry::default();
    let table_lines = screen.height().saturating_sub(LINES_AROUND_TABLE);
    if app.filter.first_screen_lines != table_lines {
        app.filter.first_screen_lines = table_lines;
        app.refilter();
    }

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
    let tree_width = tree_width(app, canvas.width());
    let left = canvas.rect(0, 0, tree_width, canvas.height());
    let right = canvas.rect(tree_width, 0, canvas.width(), canvas.height());
    if !left.is_empty() {
        tree::draw(&mut canvas.at(left), app);
    }
    let detail = &mut canvas.at(right);
    if app.device_list.is_some() {
        device_list::draw(detail, app);
    } else if app.content == PaneContent::Page {
        page::draw(detail, app);
    } else {
        table::draw(detail, app);
    }
}

/// When the right pane has the focus and is short of room, it takes the tree's room too.
fn tree_width(app: &mut App, total: usize) -> usize {
    if total < TWO_PANES_FROM {
        return if app.focus == Pane::Tree { total } else { 0 };
    }
    let width = tree::wanted_width(app).min(total * 3 / 10);
    let needed = if app.device_list.is_some() {
        device_list::COMFORTABLE_WIDTH
    } else if app.content == PaneContent::Page {
        page::COMFORTABLE_WIDTH
    } else {
        grid::comfortable_width(app)
    };
    if app.focus == Pane::Detail && total - width < needed {
        0
    } else {
        width
    }
}
