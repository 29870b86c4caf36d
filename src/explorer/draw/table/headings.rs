//! Lays out and draws what stands above the first row under a heading.

use super::grid::Grid;
use super::image_grid::{self, ImageGrid};
use crate::document::Text;
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::draw::phrase::wrap;
use crate::explorer::outline::Entry;
use crate::explorer::theme::Theme;

const MOST_LINES: usize = 3;

pub struct HeadingLayout {
    lines: Vec<Text>,
    image_grid: Option<ImageGrid>,
}

impl HeadingLayout {
    pub fn new(entry: &Entry, grid: &Grid, app: &App) -> Self {
        let room = grid.width.saturating_sub(grid.label_x);
        Self {
            lines: match &*entry.heading {
                "" => Vec::new(),
                heading => wrap(&heading.into(), room, MOST_LINES),
            },
            image_grid: ImageGrid::for_entry(entry, grid, app).map(|(columns, _)| columns),
        }
    }

    pub fn height(&self) -> usize {
        self.lines.len() + self.image_grid.map_or(0, |_| image_grid::HEAD_LINES)
    }

    pub fn draw(&self, canvas: &mut Canvas, y: usize, grid: &Grid, app: &App) {
        for (number, line) in self.lines.iter().enumerate() {
            let end = canvas.write(1, y + number, line, app.theme.accent().bold());
            if number + 1 == self.lines.len() {
                let rule = "─".repeat(grid.width.saturating_sub(end + 1));
                canvas.write(end + 1, y + number, &rule, Theme::FAINT);
            }
        }
        if let Some(columns) = self.image_grid {
            columns.draw_heads(canvas, y + self.lines.len());
        }
    }
}
