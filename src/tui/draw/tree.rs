use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{paint, pane, put, scrollbar};
use crate::present::Tone;
use crate::tui::Theme;
use crate::tui::app::{App, Pane};
use crate::tui::tree::Node;

/// What a row needs beside its label: borders, a marker, and room for the number of matches.
pub const MARGIN: u16 = 9;

pub fn draw(buffer: &mut Buffer, area: Rect, app: &mut App) {
    let focused = app.focus == Pane::Tree;
    let corner = if app.filter.search.is_empty() {
        ""
    } else {
        "matches"
    };
    let inner = pane(
        buffer,
        area,
        &"Platforms".into(),
        corner,
        app.theme.border(focused),
    );
    app.geometry.tree = inner;
    let (height, total) = (usize::from(inner.height), app.tree.rows.len());
    let lowest_top = (app.tree.cursor + 1).saturating_sub(height.max(1));
    app.tree.top = app
        .tree
        .top
        .min(total.saturating_sub(height))
        .clamp(lowest_top, app.tree.cursor);

    for position in (app.tree.top..total).take(height) {
        let y = position - app.tree.top;
        let matches = match app.tree.rows[position].node {
            Node::Device(id) if !app.filter.search.is_empty() => Some(app.count_matches(id)),
            _ => None,
        };
        let count = matches
            .map(|matches| format!(" {matches} "))
            .unwrap_or_default();
        let row = &app.tree.rows[position];
        let marker = match (row.node, row.folded) {
            (_, Some(true)) => Tone::Faint.of("▸"),
            (_, Some(false)) => Tone::Faint.of("▾"),
            (Node::Device(id), _) if app.marks.contains(&id) => Tone::Warning.of("●"),
            (Node::Problem(..), _) => Tone::Bad.of("✗"),
            (Node::About(source), _) if !app.sources[source].snapshot.warnings.is_empty() => {
                Tone::Warning.of("!")
            }
            _ => Tone::Plain.of(" "),
        };
        let indent = 1 + row.depth;
        let label = row
            .label
            .text
            .cut(usize::from(inner.width).saturating_sub(indent + 2 + count.len()));
        let tone = if matches == Some(0) {
            Tone::Faint
        } else {
            row.label.tone
        };
        let spans = [
            Span::styled(format!("{} ", marker.text), app.theme.tone(marker.tone)),
            Span::styled(&*label, app.theme.tone(tone)),
        ];
        put(buffer, inner, (indent, y), &Line::from_iter(spans));
        let count_style = if matches == Some(0) {
            Theme::FAINT
        } else {
            app.theme.tone(Tone::Good).bold()
        };
        put(
            buffer,
            inner,
            (usize::from(inner.width).saturating_sub(count.len()), y),
            &Line::styled(count, count_style),
        );
        if position == app.tree.cursor {
            put(
                buffer,
                inner,
                (0, y),
                &Line::from(if focused { " " } else { "▶" }),
            );
            paint(buffer, inner, y, Theme::cursor(focused));
        }
    }
    scrollbar(buffer, inner, app.tree.top, height, total);
}
