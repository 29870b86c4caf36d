//! A rectangle of the screen to draw on.
//!
//! Positions are relative to the rectangle, and whatever falls outside it is dropped. So no drawing
//! code has to guard against a window that is too small.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::{self, Widget};

use crate::document::{Span, Text, Tone};
use crate::explorer::theme::Theme;

const EIGHTHS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    pub area: Rect,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, area: Rect) -> Self {
        let area = area.intersection(buffer.area);
        Self { buffer, area }
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    /// A part of this canvas, in the screen's coordinates.
    pub fn rect(&self, x: usize, y: usize, width: usize, height: usize) -> Rect {
        let x = x.min(self.width());
        let y = y.min(self.height());
        Rect::new(
            self.area.x + x as u16,
            self.area.y + y as u16,
            width.min(self.width() - x) as u16,
            height.min(self.height() - y) as u16,
        )
    }

    /// Some whole lines of this canvas, in the screen's coordinates.
    pub fn lines(&self, y: usize, height: usize) -> Rect {
        self.rect(0, y, self.width(), height)
    }

    /// A canvas for another rectangle of the screen.
    pub fn at(&mut self, area: Rect) -> Canvas<'_> {
        Canvas::new(self.buffer, area)
    }

    /// Gives up the first lines, and returns them.
    pub fn take_top(&mut self, lines: usize) -> Rect {
        let taken = self.lines(0, lines);
        self.area = self.lines(lines, self.height());
        taken
    }

    /// Gives up the last lines, and returns them.
    pub fn take_bottom(&mut self, lines: usize) -> Rect {
        let kept = self.height().saturating_sub(lines);
        let taken = self.lines(kept, lines);
        self.area = self.lines(0, kept);
        taken
    }

    /// Writes one line of text, and returns the position after it.
    pub fn write(&mut self, x: usize, y: usize, text: &str, style: Style) -> usize {
        let room = self.rect(x, y, self.width(), 1);
        if room.is_empty() {
            return x;
        }
        let width = room.width.into();
        let (end, _) = self.buffer.set_stringn(room.x, room.y, text, width, style);
        usize::from(end - self.area.x)
    }

    /// Returns the position after the span. Green words are hard to read on a light background, so
    /// only a tick is green.
    pub fn write_span(&mut self, x: usize, y: usize, span: &Span, theme: Theme) -> usize {
        if span.tone != Tone::Good {
            return self.write(x, y, &span.text, theme.tone(span.tone));
        }
        let words = span.text.trim_start_matches('✓');
        let tick = &span.text[..span.text.len() - words.len()];
        let x = self.write(x, y, tick, theme.tone(Tone::Good));
        self.write(x, y, words, Theme::STRONG)
    }

    /// Draws a bar that fills this share of a faint track of `width` cells. Any share above zero is
    /// visible. Bars are lines, because solid blocks in neighbouring rows would run together.
    pub fn bar(&mut self, x: usize, y: usize, width: usize, share: f64, style: Style) {
        let halves = (share * (width * 2) as f64).round() as usize;
        let halves = halves.max(usize::from(share > 0.0));
        let bar = "━".repeat(halves / 2) + &"╸".repeat(halves % 2);
        let end = self.write(x, y, &bar, style);
        let track = "┄".repeat(width.saturating_sub(halves.div_ceil(2)));
        self.write(end, y, &track, Theme::FAINT);
    }

    /// Draws the last shares as columns of one cell, at the right end of a track of `width` cells.
    /// Even the lowest leaves a line.
    pub fn small_columns(
        &mut self,
        x: usize,
        y: usize,
        width: usize,
        shares: &[f64],
        style: Style,
    ) {
        let shares = &shares[shares.len().saturating_sub(width)..];
        let column = |share: &f64| EIGHTHS[(share.clamp(0.0, 1.0) * 7.0).round() as usize];
        let x = self.write(x, y, &"▁".repeat(width - shares.len()), Theme::FAINT);
        self.write(x, y, &shares.iter().map(column).collect::<String>(), style);
    }

    /// Fills the canvas from the bottom, up to this share of `lines` lines.
    pub fn column(&mut self, share: f64, lines: usize, style: Style) {
        let eighths = ((share * (lines * 8) as f64).round() as usize).max(1);
        for line in 0..eighths.div_ceil(8).min(lines) {
            let block = EIGHTHS[(eighths - line * 8).min(8) - 1];
            self.write(
                0,
                lines - 1 - line,
                &block.to_string().repeat(self.width()),
                style,
            );
        }
    }

    /// Shows that the cursor is on these lines. Only the pane with the focus shows it as a bar.
    pub fn highlight(&mut self, y: usize, height: usize, has_focus: bool) {
        let lines = self.lines(y, height);
        if has_focus {
            // Colours would show as patches of background in the bar.
            let bar = Style::new().fg(Color::Reset).not_dim().reversed();
            self.buffer.set_style(lines, bar);
        } else {
            self.buffer.set_style(lines, Theme::STRONG);
        }
    }

    pub fn clear(&mut self) {
        widgets::Clear.render(self.area, self.buffer);
    }

    /// Draws a border with a title and a remark in its top line, and shrinks to the inside.
    pub fn frame(&mut self, title: &Text, remark: &str, border: Style) {
        let frame = widgets::Block::bordered().border_style(border);
        let inside = frame.inner(self.area);
        frame.render(self.area, self.buffer);
        self.label_line(0, title, remark);
        self.area = inside;
    }

    /// Draws a line from border to border across the top of `inside`, which lies within a frame.
    pub fn divider(&mut self, inside: Rect, title: &Text, remark: &str, border: Style) {
        let with_borders = Rect {
            x: inside.x.saturating_sub(1),
            width: inside.width + 2,
            ..inside
        };
        let mut line = self.at(with_borders);
        let rule = format!("├{}┤", "─".repeat(inside.width.into()));
        line.write(0, 0, &rule, border);
        line.label_line(0, title, remark);
    }

    /// Writes a title at the left of a border's line, and a remark at its right.
    fn label_line(&mut self, y: usize, title: &Text, remark: &str) {
        let room = self.width().saturating_sub(4);
        let remark = Text::from(remark).cut(room * 2 / 3);
        let unstyled = Style::new().fg(Color::Reset).not_dim();
        let mut title_room = room;
        if !remark.is_empty() {
            let x = self.width() - remark.width() - 3;
            self.write(x, y, &format!(" {remark} "), unstyled);
            title_room = room.saturating_sub(remark.width() + 3);
        }
        let title = title.cut(title_room);
        if !title.is_empty() {
            self.write(1, y, &format!(" {title} "), unstyled.bold());
        }
    }

    /// Marks on the border to the right of this canvas which `shown` of `total` items are in view.
    pub fn scrollbar(&mut self, first: usize, shown: usize, total: usize) {
        if shown >= total || self.area.is_empty() {
            return;
        }
        let mut track = self.at(Rect {
            x: self.area.right(),
            width: 1,
            ..self.area
        });
        let length = (track.height() * shown / total).max(1);
        let start = (track.height().saturating_sub(length) * first).div_ceil(total - shown);
        let start = start.min(track.height() - length);
        for y in start..start + length {
            track.write(0, y, "┃", Theme::PLAIN.not_dim());
        }
    }
}

/// The first row to show of a list whose rows take one line each, so that the cursor is in view.
pub fn scroll_to_cursor(top: usize, cursor: usize, rows: usize, height: usize) -> usize {
    let lowest_top = (cursor + 1).saturating_sub(height.max(1));
    top.min(rows.saturating_sub(height))
        .clamp(lowest_top, cursor)
}
