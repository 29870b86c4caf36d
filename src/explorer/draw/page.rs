//! Draws documents: in the table's place, or in a popup.

use super::canvas::Canvas;
use crate::document::layout::StyledLine;
use crate::document::{Span, Tone, layout};
use crate::explorer::app::{App, InputMode, Pane};
use crate::explorer::pages;
use crate::explorer::theme::Theme;

/// In a narrower pane, the commands of a diagnosis would be wrapped.
pub const COMFORTABLE_WIDTH: usize = 80;
/// Longer lines are hard to read.
const WIDEST_PAGE: usize = 120;
const WIDEST_POPUP: usize = 96;

pub fn draw(canvas: &mut Canvas, app: &mut App) {
    let page = pages::page(app);
    canvas.frame(&page.title, "", app.theme.border(app.focus == Pane::Detail));
    app.geometry.detail = canvas.area;
    let width = canvas.width().saturating_sub(2).min(WIDEST_PAGE);
    let lines = layout::boxed(&page.blocks, width);
    app.geometry.is_page_cut_off = lines.len() > canvas.height();
    draw_scrolled(canvas, &lines, &mut app.page_top, app.theme);
}

/// Draws the popup, if there is one, in the middle of the canvas.
pub fn draw_popup(canvas: &mut Canvas, app: &mut App) {
    let InputMode::Popup { title, blocks, top } = &mut app.mode else {
        return;
    };
    let width = canvas.width().min(WIDEST_POPUP);
    let lines = layout::boxed(blocks, width.saturating_sub(4));
    let height = canvas.height().min(lines.len() + 2);
    let x = (canvas.width() - width) / 2;
    let y = (canvas.height() - height) / 2;
    let area = canvas.rect(x, y, width, height);
    let popup = &mut canvas.at(area);
    popup.clear();
    popup.frame(&(*title).into(), "", app.theme.border(true));
    draw_scrolled(popup, &lines, top, app.theme);
}

/// Returns the position after the span. Green words are hard to read on a light background, so
/// only a tick is green.
fn draw_span(canvas: &mut Canvas, x: usize, y: usize, span: &Span, theme: Theme) -> usize {
    if span.tone != Tone::Good {
        return canvas.write(x, y, &span.text, theme.tone(span.tone));
    }
    let words = span.text.trim_start_matches('✓');
    let tick = &span.text[..span.text.len() - words.len()];
    let x = canvas.write(x, y, tick, theme.tone(Tone::Good));
    canvas.write(x, y, words, Theme::STRONG)
}

fn draw_scrolled(canvas: &mut Canvas, lines: &[StyledLine], top: &mut usize, theme: Theme) {
    let height = canvas.height();
    *top = lines.len().saturating_sub(height).min(*top);
    for (y, line) in lines[*top..].iter().take(height).enumerate() {
        let mut x = 1;
        for span in line {
            x = draw_span(canvas, x, y, span, theme);
        }
    }
    canvas.scrollbar(*top, height, lines.len());
}
