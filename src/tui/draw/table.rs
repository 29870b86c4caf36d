//! The table. A row is as tall as its values need, up to a limit, and its section's heading is always in view.

use std::collections::HashMap;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{bars, paint, pane, put, scrollbar};
use crate::present::layout::LABEL_WIDTH;
use crate::present::table::{Key, Row};
use crate::present::values::NOT_RECORDED;
use crate::present::{Text, Tone, machine};
use crate::tui::app::{App, Pane, Shown};
use crate::tui::tree::Node;
use crate::tui::{Theme, pages};

/// Room for the cursor's marker and the mark of a difference.
const GUTTER: usize = 3;
const GAP: usize = 2;
const NARROWEST_VALUE: usize = 14;
const NARROWEST_COLUMN: usize = 12;
const ROOMY_COLUMN: usize = 22;
const WIDEST_COLUMN: usize = 48;
const MOST_LINES: usize = 4;

/// Whether compared devices would be squeezed in a pane of this width.
pub fn is_cramped(app: &App, width: u16) -> bool {
    let columns = app.subjects().len();
    columns > 1 && usize::from(width) < GUTTER + LABEL_WIDTH + columns * (ROOMY_COLUMN + GAP)
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &mut App) {
    let focused = app.focus == Pane::Detail;
    let width = usize::from(area.width).saturating_sub(3);
    let columns = visible_columns(app, width);
    let mut inner = pane(
        buffer,
        area,
        &title(app, &columns),
        &bars::table_state(app),
        app.theme.border(focused),
    );
    if inner.is_empty() {
        return;
    }
    app.geometry.columns = columns.clone();
    let grid = Grid::new(app, width, columns);
    let heads = grid.column_heads(buffer, inner);
    super::take_top(&mut inner, heads);
    if app.table.len() == 0 {
        let why = if app.filter.search.is_empty() {
            "The devices agree on every row."
        } else {
            "Nothing matches."
        };
        put(buffer, inner, (GUTTER, 0), &Line::styled(why, Theme::FAINT));
    }

    let height = usize::from(inner.height);
    let last = app.table.len().saturating_sub(1);
    let top = app
        .table
        .top
        .min(grid.highest_top(last, height))
        .min(app.table.cursor)
        .max(grid.highest_top(app.table.cursor, height));
    let mut table_lines = Vec::new();
    let mut shown = 0;
    for (position, row) in app.table.listed().enumerate().skip(top) {
        if table_lines.len() >= height {
            break;
        }
        if position == top || app.table.starts_section(position) {
            for line in grid.heading(row) {
                put(
                    buffer,
                    inner,
                    (1, table_lines.len()),
                    &grid.highlighted(&line, app.theme.tone(Tone::Heading)),
                );
                table_lines.push(None);
            }
        }
        let first_line = table_lines.len();
        let pieces = grid.pieces(row);
        for piece in &pieces {
            put(
                buffer,
                inner,
                (piece.x, first_line + piece.y),
                &grid.highlighted(&piece.text, piece.style),
            );
        }
        table_lines.extend(std::iter::repeat_n(Some(position), height_of(&pieces)));
        if position == app.table.cursor {
            put(
                buffer,
                inner,
                (if row.differs { 0 } else { 1 }, first_line),
                &Line::from("▶"),
            );
            (first_line..table_lines.len())
                .for_each(|y| paint(buffer, inner, y, Theme::cursor(focused)));
        }
        shown += usize::from(table_lines.len() <= height);
    }
    scrollbar(buffer, inner, top, shown, app.table.len());
    table_lines.truncate(height);
    (app.table.top, app.geometry.detail, app.geometry.table_lines) = (top, inner, table_lines);
}

fn title(app: &App, columns: &Range<usize>) -> Text {
    match &app.shown {
        Shown::Platform(source, platform) => {
            machine::platform_line(&app.sources[*source].snapshot.platforms[*platform])
        }
        Shown::Devices(ids) if ids.len() > columns.len() => {
            format!(
                "← Devices {}–{} of {} →",
                columns.start + 1,
                columns.end,
                ids.len()
            )
        }
        Shown::Devices(ids) if ids.len() > 1 => format!("Comparing {} devices", ids.len()),
        Shown::Devices(ids) => ids
            .iter()
            .filter_map(|id| app.device(*id))
            .map(machine::device_title)
            .collect(),
        Shown::Nothing => String::new(),
    }
    .into()
}

/// As many columns as fit, among them that of the device under the tree's cursor.
fn visible_columns(app: &App, width: usize) -> Range<usize> {
    let Shown::Devices(ids) = &app.shown else {
        return 0..1;
    };
    let fitting = (width.saturating_sub(GUTTER + NARROWEST_VALUE) / (NARROWEST_COLUMN + GAP))
        .max(2)
        .min(ids.len());
    let current = ids
        .iter()
        .position(|id| app.tree.node() == Some(Node::Device(*id)))
        .unwrap_or(0);
    let start = app
        .first_column
        .unwrap_or((current + 1).saturating_sub(fitting))
        .min(ids.len() - fitting);
    start..start + fitting
}

/// Some text at an offset within a row.
struct Piece {
    x: usize,
    y: usize,
    text: Text,
    style: Style,
}

fn height_of(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.y + 1).max().unwrap_or(1)
}

/// Where the labels and values of this frame go.
struct Grid<'a> {
    app: &'a App,
    width: usize,
    columns: Range<usize>,
    /// By section. A comparison has one for all.
    label_widths: HashMap<&'a Text, usize>,
}

impl<'a> Grid<'a> {
    fn new(app: &'a App, width: usize, columns: Range<usize>) -> Self {
        let room = width.saturating_sub(GUTTER + GAP);
        let mut widest: HashMap<&Text, (usize, usize)> = HashMap::new();
        for row in app.table.listed().filter(|_| columns.len() == 1) {
            // Sections line up, but for those with short labels and long values where room is scarce.
            let needs_room = row.is_summary() || matches!(row.key, Key::ImageFormats(_));
            let least = if needs_room && room < 2 * LABEL_WIDTH + GAP {
                0
            } else {
                LABEL_WIDTH
            };
            let (label, value) = widest.entry(&row.section).or_insert((least, 0));
            *label = row.label.width().max(*label);
            *value = row.cells[0].text.len().max(*value);
        }
        let label_width = |(label, value): (usize, usize)| {
            label.min(room.saturating_sub(value.min(NARROWEST_VALUE)))
        };
        let label_widths = widest
            .into_iter()
            .map(|(section, widest)| (section, label_width(widest)))
            .collect();
        Self {
            app,
            width,
            columns,
            label_widths,
        }
    }

    /// The width of the label, and of each value.
    fn widths(&self, row: Option<&Row>) -> (usize, usize) {
        let count = self.columns.len().max(1);
        let room = self.width.saturating_sub(GUTTER + count * GAP);
        if let Some(label) = row.and_then(|row| self.label_widths.get(&*row.section)) {
            return (*label, room.saturating_sub(*label));
        }
        let label = room
            .saturating_sub(count * ROOMY_COLUMN)
            .clamp(LABEL_WIDTH, 44);
        let label = label.min(room.saturating_sub(count * NARROWEST_COLUMN));
        (label, ((room - label) / count).min(WIDEST_COLUMN))
    }

    fn column_x(&self, (label, value): (usize, usize), column: usize) -> usize {
        GUTTER + label + GAP + (column - self.columns.start) * (value + GAP)
    }

    /// Names the compared devices, and returns how many lines that took.
    fn column_heads(&self, buffer: &mut Buffer, area: Rect) -> u16 {
        let Shown::Devices(ids) = &self.app.shown else {
            return 0;
        };
        let widths = self.widths(None);
        let mut height = 0;
        for column in self.columns.clone().filter(|_| ids.len() > 1) {
            let parts = pages::column_title(self.app, ids[column]);
            let most = if parts.len() == 1 { 2 } else { 1 };
            let lines = parts
                .into_iter()
                .flat_map(|part| Text::from(part).wrap_within(widths.1, most));
            for (y, line) in lines.enumerate() {
                put(
                    buffer,
                    area,
                    (self.column_x(widths, column), y),
                    &Line::styled(&*line, Theme::STRONG),
                );
                height = height.max(y as u16 + 1);
            }
        }
        height
    }

    fn heading(&self, row: &Row) -> Vec<Text> {
        row.section.wrap_within(self.width.saturating_sub(1), 3)
    }

    fn pieces(&self, row: &Row) -> Vec<Piece> {
        let theme = self.app.theme;
        let widths @ (label_width, value_width) = self.widths(Some(row));
        let label = row.label.cut(self.width.saturating_sub(GUTTER));
        // A label that runs into the first column pushes a lone value along, or else has the line to itself.
        let overrun = label.width().saturating_sub(label_width + GAP - 1);
        let pushes = self.columns.len() == 1 && overrun + row.cells[0].text.width() <= value_width;
        let (shift, first_line) = if pushes {
            (overrun, 0)
        } else {
            (0, usize::from(overrun > 0))
        };
        let label_tone = if row.cells.iter().all(|cell| cell.tone == Tone::Faint) {
            Tone::Faint
        } else {
            Tone::Plain
        };
        let mut pieces = vec![Piece {
            x: GUTTER,
            y: 0,
            text: label,
            style: theme.tone(label_tone),
        }];
        if row.differs {
            pieces.push(Piece {
                x: 1,
                y: 0,
                text: "≠".into(),
                style: theme.different(),
            });
        }

        let is_probing = !self.app.is_settled();
        for column in self.columns.clone() {
            let cell = &row.cells[column];
            let text = if is_probing && &*cell.text == NOT_RECORDED {
                &"waiting…".into()
            } else {
                &cell.text
            };
            let style = if row.differs && cell.tone == Tone::Plain {
                theme.different()
            } else {
                theme.tone(cell.tone)
            };
            let x = self.column_x(widths, column) + shift;
            let lines = text
                .wrap_within(value_width, MOST_LINES)
                .into_iter()
                .zip(first_line..);
            pieces.extend(lines.map(|(text, y)| Piece { x, y, text, style }));
        }
        if let Some(hint) = row.hint().filter(|_| self.columns.len() == 1) {
            let x = self.column_x(widths, self.columns.start) + shift + NARROWEST_VALUE + 1;
            if let Some(room) = self.width.checked_sub(x).filter(|room| *room >= 30) {
                pieces.push(Piece {
                    x,
                    y: first_line,
                    text: Text::from(hint).cut(room),
                    style: Theme::FAINT,
                });
            }
        }
        pieces
    }

    /// The first row from which the row at `position` is still wholly in view.
    fn highest_top(&self, position: usize, height: usize) -> usize {
        let table = &self.app.table;
        let mut used = 0;
        for top in (0..=position).rev() {
            let Some(row) = table.row(top) else { return 0 };
            let heading = self.heading(row).len();
            used += height_of(&self.pieces(row));
            if used + heading > height {
                return (top + 1).min(position);
            }
            used += if table.starts_section(top) {
                heading
            } else {
                0
            };
        }
        0
    }

    fn highlighted<'t>(&self, text: &'t str, style: Style) -> Line<'t> {
        let mut spans = Vec::new();
        let mut done = 0;
        for found in self.app.filter.search.highlights(text) {
            spans.push(Span::styled(&text[done..found.start], style));
            done = found.end;
            spans.push(Span::styled(
                &text[found],
                style.patch(self.app.theme.found()),
            ));
        }
        spans.push(Span::styled(&text[done..], style));
        spans.into()
    }
}
