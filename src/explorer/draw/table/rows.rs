//! Lays out and draws one row of the table, which is as tall as its values need, up to a limit.

use ratatui::style::Style;

use super::chart;
use super::grid::{self, GAP, Grid, Widths};
use super::image_grid::ImageGrid;
use crate::document::layout::{self, StyledLine};
use crate::document::rows::{BuildRow, Cell, RowKey};
use crate::document::{Text, Tone};
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::draw::phrase::{PhraseLayout, Room, wrap, write_found};
use crate::explorer::outline::{Entry, Role, speed};
use crate::explorer::theme::Theme;
use crate::explorer::views::table::cells;
use crate::explorer::{builds, row_kinds};
use crate::snapshot::BandwidthAtSize;

const MOST_LINES: usize = 4;
const MOST_LINES_OF_ERROR: usize = 7;
const MOST_LABEL_LINES: usize = 3;
const MOST_MEANING_LINES: usize = 2;

pub struct RowLayout<'a> {
    entry: &'a Entry,
    label_lines: Vec<Text>,
    /// The line on which the values start. It is 1 if the label needs a line of its own.
    values_y: usize,
    values: Values<'a>,
    meaning: Option<Meaning>,
    /// What stands below the row, across all columns, and the line on which it starts.
    below: Option<(usize, Below<'a>)>,
    pub height: usize,
}

enum Values<'a> {
    /// Each cell in view, with its horizontal position.
    Cells(Vec<(usize, PhraseLayout)>),
    DataTypes(ImageGrid, &'a [String]),
}

enum Below<'a> {
    Chart(&'a [BandwidthAtSize]),
    FirstError(Vec<StyledLine>),
}

struct Meaning {
    x: usize,
    y: usize,
    lines: Vec<Text>,
}

impl<'a> RowLayout<'a> {
    pub fn new(entry: &'a Entry, grid: &Grid, app: &'a App) -> Self {
        let widths = grid.widths_for(entry, app);
        let label = cells::label(entry, &app.table.sheet, app.view);
        // Words can be wrapped, but a name such as CL_DEVICE_NAME must stay in one piece.
        let (label_lines, values_y) = if grid.label_x + label.width() < widths.value_x {
            (vec![label], 0)
        } else if label.contains(' ') {
            (wrap(&label, widths.label, MOST_LABEL_LINES), 0)
        } else {
            (vec![label.cut(grid.width.saturating_sub(grid.label_x))], 1)
        };

        let values = Values::new(entry, grid, widths, app);
        let mut layout = Self {
            entry,
            height: label_lines.len().max(values_y + values.height()),
            label_lines,
            values_y,
            values,
            meaning: None,
            below: None,
        };
        layout.add_meaning(grid, widths, app);
        if let Some(below) = Below::of(entry, grid, app) {
            let top = layout.height;
            layout.height += below.height();
            layout.below = Some((top, below));
        }
        layout
    }

    /// A meaning takes the room that is there. An extension's name says so little without its
    /// meaning that room is made for it.
    fn add_meaning(&mut self, grid: &Grid, widths: Widths, app: &App) {
        let row = &app.table.sheet.rows[self.entry.row];
        let is_needed = grid::is_capability(self.entry, app)
            && row.hint().is_some()
            && !app.table.has_columns();
        let (x, y) = match widths.meaning_x {
            _ if matches!(self.values, Values::DataTypes(..)) => return,
            Some(x) => (x, self.values_y),
            None if is_needed => (grid.label_x + GAP, self.height),
            None => return,
        };
        let is_beside = y == self.values_y;
        let most_lines = if is_needed && is_beside {
            MOST_MEANING_LINES
        } else {
            (self.height - y).max(1)
        };
        let width = grid.width.saturating_sub(x);
        let meaning = first_clauses(
            cells::meaning(self.entry, &app.table.sheet),
            width * most_lines,
        );
        let lines = wrap(&meaning.into(), width, most_lines);
        self.height = self.height.max(y + lines.len());
        self.meaning = Some(Meaning { x, y, lines });
    }

    pub fn draw(&self, canvas: &mut Canvas, y: usize, grid: &Grid, app: &App) {
        let search = &app.filter.search;
        if let Some((sign, style)) = mark(self.entry, app) {
            // In a narrow gutter the cursor covers it, and then the strip says what it means.
            canvas.write(grid.label_x - 2, y, sign, style);
        }
        for (number, line) in self.label_lines.iter().enumerate() {
            write_found(
                canvas,
                (grid.label_x, y + number),
                line,
                Theme::PLAIN,
                search,
                app.theme,
            );
        }
        match &self.values {
            Values::Cells(cells) => {
                for (x, cell) in cells {
                    cell.draw(canvas, (*x, y + self.values_y), search, app.theme);
                }
            }
            Values::DataTypes(columns, types) => {
                columns.draw_row(canvas, y + self.values_y, types, app.theme)
            }
        }
        if let Some((top, below)) = &self.below {
            let width = grid.width.saturating_sub(grid.label_x);
            let area = canvas.rect(grid.label_x, y + top, width, below.height());
            below.draw(&mut canvas.at(area), app.theme);
        }
        if let Some(meaning) = &self.meaning {
            for (number, line) in meaning.lines.iter().enumerate() {
                let position = (meaning.x, y + meaning.y + number);
                write_found(canvas, position, line, Theme::FAINT, search, app.theme);
            }
        }
    }
}

impl<'a> Values<'a> {
    fn new(entry: &'a Entry, grid: &Grid, widths: Widths, app: &'a App) -> Self {
        if let Some((columns, types)) = ImageGrid::for_entry(entry, grid, app) {
            return Self::DataTypes(columns, types);
        }
        let room = Room {
            width: widths.value,
            most_lines: MOST_LINES,
            bar_width: widths.bar,
        };
        let has_bar = row_kinds::has_bars(&app.table.sheet.rows[entry.row].key);
        let for_words = widths.value - widths.bar.filter(|_| has_bar).map_or(0, |bar| bar + 1);
        let lay_out = |(column, x)| {
            let phrase = cells::phrase(entry, column, for_words, app);
            (x, PhraseLayout::new(phrase, room))
        };
        Self::Cells(grid.slots(widths).map(lay_out).collect())
    }

    fn height(&self) -> usize {
        match self {
            Self::Cells(cells) => cells
                .iter()
                .map(|(_, cell)| cell.height())
                .max()
                .unwrap_or(1),
            Self::DataTypes(columns, types) => columns.row_height(types),
        }
    }
}

impl<'a> Below<'a> {
    fn of(entry: &Entry, grid: &Grid, app: &'a App) -> Option<Self> {
        let sheet = &app.table.sheet;
        if let (Role::Chart, [only]) = (&entry.role, sheet.columns.as_slice()) {
            return Some(Self::Chart(speed::bandwidth_by_size(only)));
        }
        let RowKey::Build(BuildRow::Log, program) = sheet.rows[entry.row].key else {
            return None;
        };
        let mut outcomes = builds::logs::outcomes(app, program);
        let (_, failed) = outcomes.find(|(_, outcome)| !outcome.first_error.is_empty())?;
        let mut lines = layout::boxed(&failed.first_error, grid.width.saturating_sub(grid.label_x));
        lines.truncate(MOST_LINES_OF_ERROR);
        Some(Self::FirstError(lines))
    }

    fn height(&self) -> usize {
        match self {
            Self::Chart(_) => chart::LINES,
            Self::FirstError(lines) => lines.len(),
        }
    }

    fn draw(&self, canvas: &mut Canvas, theme: Theme) {
        match self {
            Self::Chart(points) => chart::draw(canvas, points, theme),
            Self::FirstError(lines) => {
                for (y, line) in lines.iter().enumerate() {
                    line.iter()
                        .fold(0, |x, span| canvas.write_span(x, y, span, theme));
                }
            }
        }
    }
}

/// As much of a text as is complete in itself and fits in about `room` cells, or else all of it.
fn first_clauses(text: &str, room: usize) -> String {
    let ends = ["; ", ". "]
        .iter()
        .flat_map(|stop| text.match_indices(stop));
    let last_end = ends.map(|(end, _)| end).filter(|end| *end < room).max();
    match last_end {
        Some(end) if text.len() > room => format!("{}.", &text[..end]),
        _ => text.to_owned(),
    }
}

/// The sign between the cursor and the label.
fn mark(entry: &Entry, app: &App) -> Option<(&'static str, Style)> {
    let sheet = &app.table.sheet;
    let rows = || entry.rows().map(|row| &sheet.rows[row]);
    let mut violations = rows().flat_map(|row| sheet.violations_in(row));
    let breaks_a_rule = violations.any(|(_, violation)| violation.is_error());
    let is_over_limit = |cell: &Cell| matches!(cell, Cell::Kernel(answer) if answer.is_over_limit);
    if breaks_a_rule || rows().flat_map(|row| &row.cells).any(is_over_limit) {
        Some(("!", app.theme.tone(Tone::Bad).bold()))
    } else if grid::marks_differences(app) && rows().any(|row| row.differs) {
        Some(("≠", app.theme.tone(Tone::Warning)))
    } else {
        None
    }
}
