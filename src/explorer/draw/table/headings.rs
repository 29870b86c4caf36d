//! Lays out and draws what stands above the first row under a heading.

use super::grid::Grid;
use super::image_grid::{self, ImageGrid};
use crate::document::Text;
use crate::explorer::app::App;
use crate::explorer::draw::canvas::Canvas;
use crate::explorer::draw::phrase::wrap;
use crate::explorer::outline::{Entry, Section, speed};
use crate::explorer::row_kinds;
use crate::explorer::theme::Theme;

const MOST_LINES: usize = 3;

pub struct HeadingLayout {
    lines: Vec<Text>,
    /// It stands at the end of the rule.
    remark: Option<String>,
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
            remark: remark(entry, app),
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
                if let Some(remark) = &self.remark {
                    let remark = Text::from(format!(" {remark}"));
                    let x = grid.width.saturating_sub(remark.width());
                    if x > end {
                        canvas.write(x, y + number, &remark, Theme::FAINT);
                    }
                }
            }
        }
        if let Some(columns) = self.image_grid {
            columns.draw_heads(canvas, y + self.lines.len());
        }
    }
}

/// Speeds say how to get them, and sensors have no row to spare for the link to the host.
fn remark(entry: &Entry, app: &App) -> Option<String> {
    let sheet = &app.table.sheet;
    let key = &sheet.rows[entry.row].key;
    if row_kinds::is_sensed(key) && !app.view.api {
        let link = sheet
            .columns
            .first()?
            .now
            .as_ref()?
            .sensors
            .as_ref()?
            .pcie_link?;
        return Some(format!("PCIe {link}"));
    }
    let is_about_speed = entry.section == Section::Speed || *entry.heading == *speed::SPEED;
    let column = sheet.columns.iter().find(|column| column.is_here)?;
    if !is_about_speed || app.live.awaits_measurements() {
        return None;
    }
    Some(match column.measurement {
        Some(_) => "m measures again".to_owned(),
        None => "m measures".to_owned(),
    })
}
