//! One device's image formats as a grid: a row for each channel order, a column for each data type.

use super::grid::{GAP, Grid};
use crate::catalog::constants::CHANNEL_TYPES;
use crate::document::{Text, View};
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::outline::Entry;
use crate::explorer::phrase::sign;
use crate::explorer::theme::Theme;
use crate::snapshot::{Property, Value};

pub const HEAD_LINES: usize = 2;

/// The types that give each channel a whole number of bytes: each with the name of its family, if
/// it is the first of that, and with its bits. The packed types are few, and are named in words.
const COLUMNS: [(&str, &str, &str); 12] = [
    ("CL_SNORM_INT8", "snorm", "8"),
    ("CL_SNORM_INT16", "", "16"),
    ("CL_UNORM_INT8", "unorm", "8"),
    ("CL_UNORM_INT16", "", "16"),
    ("CL_SIGNED_INT8", "int", "8"),
    ("CL_SIGNED_INT16", "", "16"),
    ("CL_SIGNED_INT32", "", "32"),
    ("CL_UNSIGNED_INT8", "uint", "8"),
    ("CL_UNSIGNED_INT16", "", "16"),
    ("CL_UNSIGNED_INT32", "", "32"),
    ("CL_HALF_FLOAT", "float", "16"),
    ("CL_FLOAT", "", "32"),
];
const NARROWEST_COLUMN: usize = 3;
const WIDEST_COLUMN: usize = 4;

#[derive(Clone, Copy)]
pub struct ImageGrid {
    x: usize,
    column_width: usize,
    /// Where the table ends.
    end: usize,
}

impl ImageGrid {
    /// The grid and the entry's data types, if it is a row of the grid and the grid fits.
    pub fn for_entry<'a>(entry: &Entry, grid: &Grid, app: &'a App) -> Option<(Self, &'a [String])> {
        let [only] = app.table.sheet.rows[entry.row].cells.as_slice() else {
            return None;
        };
        let Some((Property::ChannelOrder(_), Value::Names(types))) = only.exact() else {
            return None;
        };
        let x = grid.widths_for(entry, app).value_x;
        let column_width = (grid.width.saturating_sub(x) / COLUMNS.len()).min(WIDEST_COLUMN);
        let columns = Self {
            x,
            column_width,
            end: grid.width,
        };
        (column_width >= NARROWEST_COLUMN && !app.view.api).then_some((columns, types))
    }

    fn column_x(self, column: usize) -> usize {
        self.x + column * self.column_width
    }

    pub fn draw_heads(self, canvas: &mut Canvas, y: usize) {
        for (column, (_, family, bits)) in COLUMNS.iter().enumerate() {
            canvas.write(self.column_x(column), y, family, Theme::PLAIN);
            canvas.write(self.column_x(column), y + 1, bits, Theme::FAINT);
        }
    }

    pub fn row_height(self, types: &[String]) -> usize {
        self.other_types(types).map_or(1, |(_, y, _)| y + 1)
    }

    pub fn draw_row(self, canvas: &mut Canvas, y: usize, types: &[String], theme: Theme) {
        for (column, (name, ..)) in COLUMNS.iter().enumerate() {
            let (mark, style) = match types.iter().any(|own| own == name) {
                true => (sign(true), theme.answer(true)),
                false => ("·", Theme::FAINT),
            };
            canvas.write(self.column_x(column), y, mark, style);
        }
        if let Some((x, line, words)) = self.other_types(types) {
            canvas.write(x, y + line, &words.cut(self.end - x), Theme::PLAIN);
        }
    }

    /// The types without a column, and where in the row they go: after the grid, or else below it.
    fn other_types(self, types: &[String]) -> Option<(usize, usize, Text)> {
        let has_column = |name: &String| COLUMNS.iter().any(|(known, ..)| known == name);
        let others = types.iter().filter(|name| !has_column(name));
        let words: Vec<&str> = others
            .map(|name| View::PLAIN.member(&CHANNEL_TYPES, name))
            .collect();
        if words.is_empty() {
            return None;
        }
        let words = Text::from(format!("+ {}", words.join(", ")));
        let after_grid = self.column_x(COLUMNS.len() - 1) + 1 + GAP;
        Some(match after_grid + words.width() <= self.end {
            true => (after_grid, 0, words),
            false => (self.x, 1, words),
        })
    }
}
