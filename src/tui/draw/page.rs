//! Documents: in the table's place, or in a popup.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use super::{pane, put, scrollbar};
use crate::present::layout;
use crate::tui::app::{App, Mode, Pane};
use crate::tui::{Theme, pages};

/// In a narrower pane, the commands of a diagnosis would be wrapped.
pub const ROOMY: u16 = 80;
const WIDEST_POPUP: u16 = 96;

pub fn draw(buffer: &mut Buffer, area: Rect, app: &mut App) {
    let (title, blocks) = pages::page(app);
    let inner = pane(
        buffer,
        area,
        &title.into(),
        "",
        app.theme.border(app.focus == Pane::Detail),
    );
    app.geometry.detail = inner;
    let lines = layout::boxed(&blocks, inner.width.saturating_sub(2).into());
    scrolled(buffer, inner, &lines, &mut app.page_top, app.theme);
}

pub fn popup(buffer: &mut Buffer, area: Rect, app: &mut App) {
    let Mode::Popup { title, blocks, top } = &mut app.mode else {
        return;
    };
    let width = area.width.min(WIDEST_POPUP);
    let lines = layout::boxed(blocks, width.saturating_sub(4).into());
    let height = (lines.len() + 2).min(area.height.into()) as u16;
    let area = Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (area.height - height) / 2,
        width,
        height,
    );
    Clear.render(area, buffer);
    let inner = pane(buffer, area, &(*title).into(), "", app.theme.border(true));
    scrolled(buffer, inner, &lines, top, app.theme);
}

fn scrolled(
    buffer: &mut Buffer,
    inner: Rect,
    lines: &[layout::StyledLine],
    top: &mut usize,
    theme: Theme,
) {
    let height = usize::from(inner.height);
    *top = lines.len().saturating_sub(height).min(*top);
    for (y, line) in lines[*top..].iter().take(height).enumerate() {
        let spans = line
            .iter()
            .map(|span| Span::styled(&*span.text, theme.tone(span.tone)));
        put(
            buffer,
            inner.inner(Margin::new(1, 0)),
            (0, y),
            &Line::from_iter(spans),
        );
    }
    scrollbar(buffer, inner, *top, height, lines.len());
}
