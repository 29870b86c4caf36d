//! How one cell looks: a sign for yes or no, its words, and a bar for a size or a count.

use std::borrow::Cow;

use ratatui::style::Style;

use super::canvas::Canvas;
use crate::catalog::query;
use crate::document::rows::{Cell, RowKey, is_capability_flag};
use crate::document::{Text, Tone, View};
use crate::explorer::search::Search;
use crate::explorer::theme::Theme;
use crate::snapshot::Value;

const NARROWEST_BAR: usize = 2;

pub struct CellLook {
    /// ✓, ✗ or `*`, which stands before the text.
    sign: Option<(&'static str, Style)>,
    text: Text,
    /// It goes on a line of its own below the text.
    second_line: Option<Text>,
    style: Style,
    /// The text's lines, once it has been wrapped.
    lines: Vec<Text>,
    pub bar: Option<Bar>,
}

#[derive(Clone, Copy)]
pub struct Bar {
    /// Where it starts within the cell, so that the bars of a row can be compared.
    pub offset: usize,
    pub width: usize,
    /// The value as a share of the highest.
    pub share: f64,
    pub is_lowest: bool,
}

impl CellLook {
    /// Words that would not fit in `width` cells give way to shorter ones.
    pub fn new(cell: &Cell, key: &RowKey, view: View, theme: Theme, width: usize) -> Self {
        let span = without_default_type(cell, view).span(view);
        // That only some devices answer a query, such as one vendor's own, is no fault.
        if let (Cell::Tally(_), RowKey::Query(id)) = (cell, key)
            && !is_capability_flag(*id)
        {
            return Self::plain(span.text, Theme::FAINT);
        }
        let answer = match (cell, key) {
            (Cell::Unsupported, RowKey::Capability(_)) => Some(false),
            _ => cell.yes_or_no(),
        };
        let sign = match answer {
            Some(true) => Some(("✓", theme.tone(Tone::Good).bold())),
            Some(false) => Some(("✗", theme.tone(Tone::Bad))),
            None => None,
        };
        let mut look = Self {
            sign,
            ..Self::plain(span.text, theme.tone(span.tone))
        };
        if look.width() > width {
            look.abbreviate(cell);
            // Wrapping by words could part a size from its unit.
            if let Cell::Kernel(answer) = cell {
                look.text = answer.value_span(view).text;
                look.second_line = answer.limit_text(view).map(Text::from);
            }
        }
        look
    }

    /// Says in fewer letters that there is no value.
    pub fn abbreviate(&mut self, cell: &Cell) {
        match cell {
            Cell::Unsupported if self.sign.is_some() => self.text = "no".into(),
            Cell::Unsupported => self.text = "–".into(),
            Cell::NotRecorded => self.text = "unknown".into(),
            _ => {}
        }
    }

    pub fn plain(text: impl Into<Text>, style: Style) -> Self {
        Self {
            sign: None,
            text: text.into(),
            second_line: None,
            style,
            lines: Vec::new(),
            bar: None,
        }
    }

    /// Adds how many devices the value does not speak for.
    pub fn add_unknown(&mut self, devices: usize) {
        self.text = format!("{} ({devices}?)", self.text).into();
    }

    /// A yes or a no shows its difference by its own sign, and any other cell gets a star.
    pub fn make_odd(&mut self, theme: Theme) {
        self.style = theme.odd_one_out();
        if self.sign.is_none() && !self.text.is_empty() {
            self.text = format!("{}*", self.text).into();
        }
    }

    pub fn width(&self) -> usize {
        self.sign_width() + self.text.width()
    }

    fn sign_width(&self) -> usize {
        if self.sign.is_some() { 2 } else { 0 }
    }

    /// Breaks the text into lines, and returns how many there are.
    pub fn wrap(&mut self, width: usize, most_lines: usize) -> usize {
        let room = width.saturating_sub(self.sign_width());
        self.lines = self.text.wrap_within(room, most_lines);
        if let Some(line) = &self.second_line
            && self.lines.len() < most_lines
        {
            self.lines.push(line.cut(room));
        }
        self.lines.len()
    }

    /// Call [`Self::wrap`] first.
    pub fn draw(&self, canvas: &mut Canvas, x: usize, y: usize, search: &Search, theme: Theme) {
        if let Some((sign, style)) = self.sign {
            canvas.write(x, y, sign, style);
        }
        for (line_number, line) in self.lines.iter().enumerate() {
            let position = (x + self.sign_width(), y + line_number);
            write_found(canvas, position, line, self.style, search, theme);
        }
        let Some(bar) = self.bar else {
            return;
        };
        if bar.is_lowest && self.width() < bar.offset {
            canvas.write(x + self.width(), y, "↓", theme.lowest().bold());
        }
        if bar.width >= NARROWEST_BAR {
            let style = if bar.is_lowest {
                theme.lowest()
            } else {
                theme.accent()
            };
            canvas.bar(x + bar.offset, y, bar.width, bar.share, style);
        }
    }
}

/// In plain words, "default" is no kind of device, and it would only crowd the real kinds.
fn without_default_type(cell: &Cell, view: View) -> Cow<'_, Cell> {
    match cell {
        Cell::Exact(id, Value::Names(types))
            if *id == query!("CL_DEVICE_TYPE") && !view.api && types.len() > 1 =>
        {
            let mut types = types.clone();
            types.retain(|name| name != "CL_DEVICE_TYPE_DEFAULT");
            Cow::Owned(Cell::Exact(*id, Value::Names(types)))
        }
        _ => Cow::Borrowed(cell),
    }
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
