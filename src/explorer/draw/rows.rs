//! Lays out and draws one row of the table, which is as tall as its values need, up to a limit.

use ratatui::style::Style;

use super::canvas::Canvas;
use super::cell::{Bar, CellLook, write_found};
use super::grid::{self, GAP, Grid};
use crate::document::rows::{AttributeRow, Cell, RowKey};
use crate::document::{Text, Tone, View};
use crate::explorer::app::App;
use crate::explorer::sheet;
use crate::explorer::theme::Theme;
use crate::report::notes;

const MOST_LINES: usize = 4;
/// In a wide column all bars start here, after the longest usual size, so that they line up.
const USUAL_BAR_OFFSET: usize = 11;
const SHORTEST_ALIGNED_BAR: usize = 3;
/// Where an extension's meaning starts after its short value, and how much room it needs.
const HINT_OFFSET: usize = 17;
const NARROWEST_HINT: usize = 20;

pub struct RowLayout {
    label_lines: Vec<Text>,
    /// The line on which the values start. It is 1 if the label needs a line of its own.
    values_y: usize,
    /// Each cell in view, with its horizontal position.
    cells: Vec<(usize, CellLook)>,
    pub height: usize,
}

impl RowLayout {
    /// For the row at this position of the table.
    pub fn new(position: usize, grid: &Grid, app: &App) -> Self {
        let index = app.table.sheet_index(position);
        let row = &app.table.sheet.rows[index];
        let label = row.label(app.view);
        // Words can be wrapped, but a name such as CL_DEVICE_NAME must stay in one piece.
        let (label_lines, values_y) = if label.width() < grid.label_width + GAP {
            (vec![label], 0)
        } else if label.contains(' ') {
            (label.wrap_within(grid.label_width, 2), 0)
        } else {
            (vec![label.cut(grid.width.saturating_sub(grid.label_x))], 1)
        };

        let mut cells = cells_in_view(index, grid, app);

        let mut height = label_lines.len();
        for (_, cell) in &mut cells {
            height = height.max(values_y + cell.wrap(grid.value_width, MOST_LINES));
        }
        Self {
            label_lines,
            values_y,
            cells,
            height,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, y: usize, row: &AttributeRow, grid: &Grid, app: &App) {
        let search = &app.filter.search;
        if let Some((sign, style)) = mark(row, app) {
            // In a narrow gutter the cursor covers it, and then the strip says what it means.
            canvas.write(grid.label_x - 2, y, sign, style);
        }
        let style = if row.key.is_self_test() || row.cells.iter().any(Cell::has_value) {
            Theme::PLAIN
        } else {
            Theme::FAINT
        };
        for (line_number, line) in self.label_lines.iter().enumerate() {
            let position = (grid.label_x, y + line_number);
            write_found(canvas, position, line, style, search, app.theme);
        }
        for (x, cell) in &self.cells {
            cell.draw(canvas, *x, y + self.values_y, search, app.theme);
        }
        if let Some(x) = meaning_x(row, grid, app) {
            let meaning = Text::from(notes::meaning(&row.key));
            let room = grid.width.saturating_sub(x);
            let lines = meaning.wrap_within(room, self.height - self.values_y);
            for (line_number, line) in lines.iter().enumerate() {
                let position = (x, y + self.values_y + line_number);
                write_found(canvas, position, line, Theme::FAINT, search, app.theme);
            }
        }
    }
}

/// The sign between the cursor and the label.
fn mark(row: &AttributeRow, app: &App) -> Option<(&'static str, Style)> {
    let mut violations = app.table.sheet.violations_in(row);
    let breaks_a_rule = violations.any(|(_, violation)| violation.is_error());
    let is_over_limit = |cell: &Cell| matches!(cell, Cell::Kernel(answer) if answer.is_over_limit);
    if breaks_a_rule || row.cells.iter().any(is_over_limit) {
        Some(("!", app.theme.tone(Tone::Bad).bold()))
    } else if row.differs && grid::marks_differences(app) {
        Some(("≠", app.theme.odd_one_out()))
    } else {
        None
    }
}

/// Where the row's meaning starts, if there is room for it.
fn meaning_x(row: &AttributeRow, grid: &Grid, app: &App) -> Option<usize> {
    if grid.meaning_x.is_some() {
        return grid.meaning_x;
    }
    // A single device's extensions have short values, which leave room in their own column.
    let is_single = !app.has_columns() && !grid.has_common;
    let has_room = grid.value_width >= HINT_OFFSET + NARROWEST_HINT;
    (is_single && has_room && row.hint().is_some()).then(|| grid.column_x(0) + HINT_OFFSET)
}

fn cells_in_view(index: usize, grid: &Grid, app: &App) -> Vec<(usize, CellLook)> {
    let sheet = &app.table.sheet;
    let row = &sheet.rows[index];
    let view = sheet::view_for_row(row, app.view);
    let mut cells = Vec::new();
    for column in grid.columns.clone() {
        let mut look = look(row, column, view, grid, app);
        if let Some(devices) = sheet.partly_unknown.get(&(index, column)) {
            look.add_unknown(*devices);
        }
        cells.push((grid.column_x(column), look));
    }
    add_bars(&mut cells, row, grid);

    if let Some(common) = &sheet.common {
        let shared = &common.cells[index];
        let mut look = CellLook::new(&shared.cell, &row.key, view, app.theme, grid.value_width);
        if shared.unknown > 0 && shared.cell != Cell::NotRecorded {
            look.add_unknown(shared.unknown);
        }
        cells.push((grid.common_x(), look));
    }
    cells
}

fn look(row: &AttributeRow, column: usize, view: View, grid: &Grid, app: &App) -> CellLook {
    if let Some(words) = words_while_waiting(row, column, app) {
        return CellLook::plain(words, Theme::FAINT);
    }
    let cell = &row.cells[column];
    let mut look = CellLook::new(cell, &row.key, view, app.theme, grid.value_width);
    // Many columns that all say "not supported" would drown the values between them.
    if row.cells.len() > 2 && *cell == Cell::Unsupported {
        look.abbreviate(cell);
    }
    if row.key == RowKey::Deviations {
        look = CellLook::plain(cell.span(view).text, app.theme.odd_one_out());
    } else if app.table.sheet.is_odd(row, column) {
        look.make_odd(app.theme);
    }
    look
}

/// What stands in the place of a value that this machine has yet to give.
fn words_while_waiting(row: &AttributeRow, column: usize, app: &App) -> Option<&'static str> {
    if row.cells[column] != Cell::NotRecorded {
        return None;
    }
    let source = match app.table.sheet.columns.get(column) {
        Some(column) => column.last.source,
        None => app.current_source()?,
    };
    if row.is_about_build() {
        return app.sources.awaits_builds(source).then_some("building…");
    }
    let source = &app.sources.list[source];
    if row.key.is_self_test() && source.awaits_self_test() {
        Some("testing…")
    } else if source.is_probing() {
        Some("waiting…")
    } else {
        None
    }
}

/// Gives each size or count a bar, on a scale that all columns share, in view or not.
fn add_bars(cells: &mut [(usize, CellLook)], row: &AttributeRow, grid: &Grid) {
    let magnitudes: Vec<u64> = row.cells.iter().filter_map(Cell::magnitude).collect();
    let (Some(lowest), Some(highest)) = (magnitudes.iter().min(), magnitudes.iter().max()) else {
        return;
    };
    // A value that most columns share does not stand out.
    let as_low = magnitudes.iter().filter(|magnitude| *magnitude == lowest);
    let lowest_stands_out = as_low.count() * 2 <= magnitudes.len();
    if !row.differs || lowest == highest {
        return;
    }
    let mut with_numbers = Vec::new();
    for ((_, look), cell) in cells.iter_mut().zip(&row.cells[grid.columns.clone()]) {
        if let Some(magnitude) = cell.magnitude() {
            with_numbers.push((look, magnitude));
        }
    }
    let widest_text = with_numbers.iter().map(|(look, _)| look.width()).max();
    let mut offset = widest_text.unwrap_or(0) + 1;
    if grid.value_width >= USUAL_BAR_OFFSET + SHORTEST_ALIGNED_BAR {
        offset = offset.max(USUAL_BAR_OFFSET);
    }
    for (look, magnitude) in with_numbers {
        look.bar = Some(Bar {
            offset: offset.min(grid.value_width),
            width: grid.value_width.saturating_sub(offset),
            share: magnitude as f64 / *highest as f64,
            is_lowest: lowest_stands_out && magnitude == *lowest,
        });
    }
}
