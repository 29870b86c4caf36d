//! Draws the list that `t` shows: a row for each device, with one attribute and its bar.

use super::canvas::{Canvas, scroll_to_cursor};
use super::phrase::{PhraseLayout, Room};
use crate::catalog::query;
use crate::document::rows::{Cell, RowKey};
use crate::document::{Tone, View, machine};
use crate::explorer::app::{App, Pane};
use crate::explorer::geometry::ClickTarget;
use crate::explorer::phrase::Piece;
use crate::explorer::search::Search;
use crate::explorer::theme::Theme;
use crate::explorer::views::PaneContent;
use crate::explorer::views::device_list::DeviceList;
use crate::explorer::{row_kinds, wording};

const GAP: usize = 2;
/// The columns before the first text, for the cursor and a mark.
const GUTTER: usize = 3;
const WIDEST_PLACE: usize = 40;
const WIDEST_MODEL: usize = 36;
const WIDEST_VALUE: usize = 48;
const NARROWEST_DRIVER: usize = 14;
/// What a bar leaves to the value after it, which may be a size in bytes.
const FIGURE: usize = 12;
const EXACT_FIGURE: usize = 19;

/// Where each column starts, and how wide it is.
struct ListColumns {
    place: (usize, usize),
    model: (usize, usize),
    value: (usize, usize),
    /// The driver's version is shown if there is room to spare.
    driver: Option<(usize, usize)>,
}

impl ListColumns {
    fn new(width: usize, app: &App, key: &RowKey) -> Self {
        let room = width.saturating_sub(GUTTER + 2 * GAP + 1);
        let place_width = app.sources.longest_place().min(WIDEST_PLACE).min(room / 3);
        let model_width = ((room - place_width) * 2 / 5).min(WIDEST_MODEL);
        let rest = room - place_width - model_width;
        let has_driver = rest >= 2 * NARROWEST_DRIVER + FIGURE
            && key.query() != Some(query!("CL_DRIVER_VERSION"));
        let value_width = if has_driver {
            (rest - NARROWEST_DRIVER - GAP).min(WIDEST_VALUE)
        } else {
            rest
        };
        let model_x = GUTTER + place_width + GAP;
        let value_x = model_x + model_width + GAP;
        let driver_x = value_x + value_width + GAP;
        Self {
            place: (GUTTER, place_width),
            model: (model_x, model_width),
            value: (value_x, value_width),
            driver: has_driver.then(|| (driver_x, width - driver_x)),
        }
    }
}

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let PaneContent::DeviceList(list) = &app.content else {
        return;
    };
    let has_focus = app.focus == Pane::Detail;
    let title = format!("Devices by {}", list.label(app.view));
    let position = format!("{}/{}", list.cursor + 1, list.len());
    canvas.frame(&title.into(), &position, app.theme.border(has_focus));
    app.geometry.detail = canvas.area;

    let columns = ListColumns::new(canvas.width(), app, &list.key);
    draw_heads(canvas, &columns, list, app);
    canvas.take_top(1);
    let top = scroll_to_cursor(list.top, list.cursor, list.len(), canvas.height());
    let in_view = top..list.len().min(top + canvas.height());
    for (y, position) in in_view.clone().enumerate() {
        draw_device(canvas, y, list, position, &columns, app);
        draw_value(canvas, y, list, position, columns.value, app);
        if position == list.cursor {
            canvas.write(0, y, "▶", app.theme.accent());
            canvas.highlight(y, 1, has_focus);
        }
        app.geometry
            .on_click(canvas.lines(y, 1), ClickTarget::Row(position));
    }
    canvas.scrollbar(top, canvas.height(), list.len());
    app.geometry.page_size = in_view.len().saturating_sub(1);
    app.geometry.rows = in_view;
    if let PaneContent::DeviceList(list) = &mut app.content {
        list.top = top;
    }
}

fn draw_heads(canvas: &mut Canvas, columns: &ListColumns, list: &DeviceList, app: &App) {
    if app.sources.list.len() > 1 {
        canvas.write(columns.place.0, 0, "Host", Theme::STRONG);
    }
    canvas.write(columns.model.0, 0, "Device", Theme::STRONG);
    let (x, width) = columns.value;
    let label = list.label(app.view).cut(width);
    canvas.write(x, 0, &label, app.theme.accent().bold());
    if let Some((x, _)) = columns.driver {
        canvas.write(x, 0, "Driver version", Theme::STRONG);
    }
}

/// Draws all of a device's line but its value.
fn draw_device(
    canvas: &mut Canvas,
    y: usize,
    list: &DeviceList,
    position: usize,
    columns: &ListColumns,
    app: &App,
) {
    let place = list.place(position);
    if app.marks.contains(&place) {
        canvas.write(1, y, "●", app.theme.tone(Tone::Title));
    }
    let (x, width) = columns.place;
    let whereabouts = wording::shortened_hosts(&app.sources.describe_place(place), width);
    canvas.write(x, y, &whereabouts, Theme::PLAIN);

    let inventory = &list.overview.record.inventory;
    let number = list.number(position);
    let (x, width) = columns.model;
    let model = machine::shortened(&list.model(position), width);
    canvas.write(x, y, &model, Theme::PLAIN);

    if let Some((x, width)) = columns.driver {
        let id = query!("CL_DRIVER_VERSION");
        let version = Cell::of_answer(id, inventory.answer(number, id).into_owned());
        canvas.write(
            x,
            y,
            &version.span(View::PLAIN).text.cut(width),
            Theme::FAINT,
        );
    }
}

fn draw_value(
    canvas: &mut Canvas,
    y: usize,
    list: &DeviceList,
    position: usize,
    (x, width): (usize, usize),
    app: &App,
) {
    let cell = list.cell(position);
    let mut phrase = wording::of_cell(cell, &list.key, app.view, width);
    // The values are sorted, so the first number is the highest.
    if row_kinds::has_bars(&list.key)
        && let Some(magnitude) = cell.magnitude()
        && let Some(highest) = list.ranking.cells.iter().find_map(Cell::magnitude)
    {
        phrase.start_with(Piece::bar(magnitude as f64, highest as f64));
    }
    let figure = if app.view.exact_sizes {
        EXACT_FIGURE
    } else {
        FIGURE
    };
    let room = Room {
        width,
        most_lines: 1,
        bar_width: width.checked_sub(figure).filter(|width| *width > 1),
    };
    PhraseLayout::new(phrase, room).draw(canvas, (x, y), &Search::default(), app.theme);
}
