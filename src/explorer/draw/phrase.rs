//! Lays a phrase out in the room that its cell has, and draws it.

use ratatui::style::Style;

use super::canvas::Canvas;
use crate::document::{Span, Text, Tone};
use crate::explorer::phrase::{Bar, Phrase, Piece, sign};
use crate::explorer::search::Search;
use crate::explorer::theme::Theme;

/// Between two pieces on one line.
const GAP: usize = 2;
/// A sign and a space.
const SIGN_WIDTH: usize = 2;

#[derive(Clone, Copy)]
pub struct Room {
    pub width: usize,
    pub most_lines: usize,
    /// The width of a bar before its value. Without one, a bar gets a line below the value.
    pub bar_width: Option<usize>,
}

enum Shape {
    Words(Span),
    Sign(bool),
    Bar(Bar, usize),
    Columns(Vec<f64>, usize),
}

/// Shapes, each with its position within the cell.
#[derive(Default)]
pub struct PhraseLayout {
    shapes: Vec<(usize, usize, Shape)>,
    /// Where the last shape ends, and on which line.
    x: usize,
    y: usize,
}

impl PhraseLayout {
    pub fn new(phrase: Phrase, room: Room) -> Self {
        let mut layout = Self::default();
        let mut below = None;
        let mut has_room_for_asides = true;
        for piece in phrase.0 {
            match (piece, room.bar_width) {
                (Piece::Words(span), _) => layout.add_words(None, span, room),
                (Piece::Check(answer, span), _) => layout.add_words(Some(answer), span, room),
                (Piece::Aside(text), _)
                    if has_room_for_asides && layout.x + GAP + text.width() <= room.width =>
                {
                    layout.add_words(None, Tone::Faint.of(text), room);
                }
                // A later remark may rest on this one.
                (Piece::Aside(_), _) => has_room_for_asides = false,
                (Piece::Bar(bar), Some(width)) => layout.add_graphic(Shape::Bar(bar, width), width),
                (Piece::Bar(bar), None) => below = Some(Shape::Bar(bar, room.width)),
                (Piece::Columns(shares), Some(width)) => {
                    layout.add_graphic(Shape::Columns(shares, width), width);
                }
                (Piece::Columns(shares), None) => below = Some(Shape::Columns(shares, room.width)),
            }
        }
        if let Some(shape) = below.filter(|_| layout.height() < room.most_lines) {
            layout.y += usize::from(!layout.shapes.is_empty());
            layout.shapes.push((0, layout.y, shape));
        }
        layout
    }

    pub fn height(&self) -> usize {
        self.y + 1
    }

    /// Words after a graphic stand closer to it than to other words.
    fn add_graphic(&mut self, shape: Shape, width: usize) {
        self.shapes.push((self.x, self.y, shape));
        self.x += width + 1 - GAP;
    }

    /// Words that do not fit beside the pieces before them start a new line.
    fn add_words(&mut self, answer: Option<bool>, span: Span, room: Room) {
        let indent = if answer.is_some() { SIGN_WIDTH } else { 0 };
        let follows_words = matches!(self.shapes.last(), Some((.., Shape::Words(_))));
        let mut x = if self.shapes.is_empty() {
            0
        } else {
            self.x + GAP
        };
        if follows_words && x + indent + span.text.width() > room.width {
            if self.height() == room.most_lines {
                return;
            }
            (x, self.y) = (0, self.y + 1);
        }
        self.shapes
            .extend(answer.map(|answer| (x, self.y, Shape::Sign(answer))));
        x += indent;
        let first_line = self.y;
        let lines = wrap(
            &span.text,
            room.width.saturating_sub(x),
            room.most_lines - first_line,
        );
        for (number, line) in lines.into_iter().enumerate() {
            (self.x, self.y) = (x + line.width(), first_line + number);
            self.shapes
                .push((x, self.y, Shape::Words(span.tone.of(line))));
        }
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        (left, top): (usize, usize),
        search: &Search,
        theme: Theme,
    ) {
        for (x, y, shape) in &self.shapes {
            let (x, y) = (left + x, top + y);
            match shape {
                Shape::Words(span) => {
                    write_found(
                        canvas,
                        (x, y),
                        &span.text,
                        theme.tone(span.tone),
                        search,
                        theme,
                    );
                }
                Shape::Sign(answer) => {
                    canvas.write(x, y, sign(*answer), theme.answer(*answer));
                }
                Shape::Bar(bar, width) => {
                    let style = if bar.is_alarming {
                        theme.tone(Tone::Bad)
                    } else {
                        theme.accent()
                    };
                    canvas.bar(x, y, *width, bar.share, style);
                }
                Shape::Columns(shares, width) => {
                    canvas.small_columns(x, y, *width, shares, theme.accent())
                }
            }
        }
    }
}

/// At least one line. Lines break at spaces and after hyphens. A word that is too long for any
/// line is cut, since its halves would read as two words.
pub fn wrap(text: &Text, width: usize, most_lines: usize) -> Vec<Text> {
    let mut lines = Vec::new();
    let mut rest: &str = text;
    loop {
        let cut = Text::from(start_of(rest, width + 1)).cut(width);
        let is_last = *cut == *rest || lines.len() + 1 >= most_lines;
        let end = match last_break(rest, width) {
            _ if is_last => rest.len(),
            Some(end) => end,
            None => rest.find(' ').unwrap_or(rest.len()),
        };
        if end == rest.len() {
            lines.push(cut);
            return lines;
        }
        lines.push(Text::from(start_of(&rest[..end], width + 1)).cut(width));
        rest = rest[end..].trim_start();
    }
}

/// A value can be very long, so only its start is looked at.
fn start_of(text: &str, characters: usize) -> &str {
    let end = text.char_indices().nth(characters);
    &text[..end.map_or(text.len(), |(end, _)| end)]
}

/// The last position within `width` cells at which a line may end.
fn last_break(text: &str, width: usize) -> Option<usize> {
    let mut used = 0;
    let mut found = None;
    for (position, character) in text.char_indices() {
        if character == ' ' && position > 0 {
            found = Some(position);
        }
        used += unicode_width::UnicodeWidthChar::width(character).unwrap_or(0);
        if used > width {
            break;
        }
        if character == '-' && position > 0 {
            found = Some(position + 1);
        }
    }
    found
}

/// Writes a line of text in which the words of the search stand out.
pub fn write_found(
    canvas: &mut Canvas,
    (mut x, y): (usize, usize),
    text: &str,
    style: Style,
    search: &Search,
    theme: Theme,
) {
    let mut written = 0;
    for found in search.highlights(text) {
        x = canvas.write(x, y, &text[written..found.start], style);
        written = found.end;
        x = canvas.write(x, y, &text[found], style.patch(theme.found()));
    }
    canvas.write(x, y, &text[written..], style);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_broken_across_lines() {
        for (text, expected) in [
            ("Max work-group size", &["Max work-", "group size"][..]),
            ("gfx908:sramecc+ with more", &["gfx908:sr…", "with more"]),
            ("one two three four five six", &["one two", "three fou…"]),
            ("显卡显卡 显卡显卡显卡", &["显卡显卡", "显卡显卡…"]),
            ("", &[""]),
        ] {
            let lines = wrap(&text.into(), 10, 2);
            assert_eq!(
                lines.iter().map(|line| &**line).collect::<Vec<_>>(),
                expected
            );
        }
    }
}
