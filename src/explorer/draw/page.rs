//! Draws documents: in the table's place, or in a popup.

use super::canvas::Canvas;
use crate::document::layout::{self, StyledLine};
use crate::explorer::app::{App, InputMode, Pane};
use crate::explorer::theme::Theme;
use crate::explorer::views::PaneContent;

/// Longer lines are hard to read.
const WIDEST_PAGE: usize = 120;
const WIDEST_POPUP: usize = 96;

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let PaneContent::Page(page) = &mut app.content else {
        return;
    };
    canvas.frame(&page.title, "", app.theme.border(app.focus == Pane::Detail));
    app.geometry.detail = canvas.area;
    let width = canvas.width().saturating_sub(2).min(WIDEST_PAGE);
    let lines = layout::boxed(&page.blocks, width);
    app.geometry.is_page_cut_off = lines.len() > canvas.height();
    app.geometry.page_size = canvas.height();
    draw_scrolled(canvas, &lines, &mut page.top, app.theme);
}

/// Draws the popup, if there is one, in the middle of the canvas.
pub fn draw_popup(canvas: &mut Canvas, app: &mut App) {
    let InputMode::Popup(page) = &mut app.mode else {
        return;
    };
    app.geometry.shows_sensors = false;
    let width = canvas.width().min(WIDEST_POPUP);
    let lines = layout::boxed(&page.blocks, width.saturating_sub(4));
    let height = canvas.height().min(lines.len() + 2);
    let x = (canvas.width() - width) / 2;
    let y = (canvas.height() - height) / 2;
    let area = canvas.rect(x, y, width, height);
    let popup = &mut canvas.at(area);
    popup.clear();
    popup.frame(&page.title, "", app.theme.border(true));
    draw_scrolled(popup, &lines, &mut page.top, app.theme);
}

fn draw_scrolled(canvas: &mut Canvas, lines: &[StyledLine], top: &mut usize, theme: Theme) {
    let height = canvas.height();
    *top = lines.len().saturating_sub(height).min(*top);
    for (y, line) in lines[*top..].iter().take(height).enumerate() {
        let mut x = 1;
        for span in line {
            x = canvas.write_span(x, y, span, theme);
        }
    }
    canvas.scrollbar(*top, height, lines.len());
}
