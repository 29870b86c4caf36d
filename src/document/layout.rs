//! Breaks a document into lines of a given width, for the terminal and for the explorer's pages.

use super::block::{Block, Field, Span, Tone};
use super::safe_text::Text;

pub type StyledLine = Vec<Span>;

/// The width of the catalog's longest label, so that the sections of a report line up.
pub const LABEL_WIDTH: usize = 26;
/// A longer label does not widen the column for the other labels.
const WIDEST_LABEL_COLUMN: usize = 62;
/// A longer cell does not widen its column either, since every row would be padded to it.
const WIDEST_TABLE_COLUMN: usize = 400;
const NARROWEST_VALUE: usize = 14;
const GAP: usize = 2;
const INDENT: usize = 2;

/// Without a width nothing is wrapped, so each value stays on the line of its label.
pub fn lines(blocks: &[Block], width: Option<usize>) -> Vec<StyledLine> {
    Typesetter::new(width, false).set(blocks)
}

/// For a box that would cut off long lines. Here even code is wrapped.
pub fn boxed(blocks: &[Block], width: usize) -> Vec<StyledLine> {
    Typesetter::new(Some(width), true).set(blocks)
}

pub fn spaces(count: usize) -> Span {
    Tone::Plain.of(" ".repeat(count))
}

fn width_of(line: &[Span]) -> usize {
    line.iter().map(|span| span.text.width()).sum()
}

/// Whether a blank line belongs between two blocks.
fn needs_gap(previous: &Block, next: &Block) -> bool {
    match (previous, next) {
        (_, Block::Title(_) | Block::Verdict(_)) => true,
        (Block::Title(_), _) => false,
        (_, Block::Heading(_)) => true,
        (Block::Heading(_), _) | (Block::Item(..), Block::Item(..)) | (_, Block::Code(_)) => false,
        _ => true,
    }
}

/// Collects the lines of one document.
struct Typesetter {
    lines: Vec<StyledLine>,
    width: Option<usize>,
    wraps_code: bool,
    indent: usize,
    /// The indent of headings, which is deeper once there has been a title.
    heading_indent: usize,
}

impl Typesetter {
    fn new(width: Option<usize>, wraps_code: bool) -> Self {
        Self {
            lines: Vec::new(),
            width,
            wraps_code,
            indent: 0,
            heading_indent: 0,
        }
    }

    fn set(mut self, blocks: &[Block]) -> Vec<StyledLine> {
        let mut previous = None;
        for block in blocks {
            if previous.is_some_and(|previous| needs_gap(previous, block)) {
                self.lines.push(StyledLine::new());
            }
            self.add_block(block);
            previous = Some(block);
        }
        self.lines
    }

    fn add_block(&mut self, block: &Block) {
        match block {
            Block::Title(span) | Block::Verdict(span) => {
                self.indent = 0;
                self.add_wrapped(Vec::new(), span);
                self.indent = INDENT;
                self.heading_indent = INDENT;
            }
            Block::Heading(span) => {
                self.indent = self.heading_indent;
                self.add_wrapped(Vec::new(), span);
                self.indent += INDENT;
            }
            Block::Paragraph(span) => self.add_wrapped(Vec::new(), span),
            Block::Item(marker, span) => self.add_wrapped(vec![marker.clone(), spaces(1)], span),
            Block::Fields(fields) => self.add_fields(fields),
            Block::Table(heads, rows) => self.add_table(heads, rows),
            Block::Code(lines) => self.add_code(lines),
        }
    }

    /// The width that is left beside the indent.
    fn room(&self) -> Option<usize> {
        self.width.map(|width| width.saturating_sub(self.indent))
    }

    /// Adds one line, indented and without trailing spaces.
    fn add_line(&mut self, mut line: StyledLine) {
        line.insert(0, spaces(self.indent));
        while line.last().is_some_and(|span| span.text.trim().is_empty()) {
            line.pop();
        }
        self.lines.push(line);
    }

    /// Wraps `span` in the room to the right of `prefix`, which starts the first line.
    fn add_wrapped(&mut self, prefix: StyledLine, span: &Span) {
        let prefix_width = width_of(&prefix);
        let parts = match self.room() {
            Some(room) => span.text.wrap(room.saturating_sub(prefix_width)),
            None => vec![span.text.clone()],
        };
        let mut line = prefix;
        for part in parts {
            line.push(span.tone.of(part));
            self.add_line(line);
            line = vec![spaces(prefix_width)];
        }
    }

    fn add_code(&mut self, lines: &[Text]) {
        for line in lines {
            let span = Tone::Plain.of(line.clone());
            if self.wraps_code {
                self.add_wrapped(vec![spaces(INDENT)], &span);
            } else {
                self.add_line(vec![spaces(INDENT), span]);
            }
        }
    }

    fn label_column(&self, fields: &[Field]) -> usize {
        let widths = fields.iter().map(|field| field.label.width());
        let longest = widths.max().unwrap_or(0).min(WIDEST_LABEL_COLUMN);
        match self.room() {
            Some(room) => longest
                .max(LABEL_WIDTH.min(room / 3))
                .min(room.saturating_sub(NARROWEST_VALUE + GAP)),
            None => longest.max(LABEL_WIDTH),
        }
    }

    fn add_fields(&mut self, fields: &[Field]) {
        let column = self.label_column(fields);
        for field in fields {
            let label = Tone::Plain.of(field.label.clone());
            let needs_own_line = self.width.is_some() && label.text.width() > column;
            let prefix = if needs_own_line {
                self.add_wrapped(Vec::new(), &label);
                vec![spaces(column + GAP)]
            } else {
                let padding = spaces(column.saturating_sub(label.text.width()) + GAP);
                vec![label, padding]
            };
            self.add_wrapped(prefix, &field.value);
            if let Some(hint) = field.hint {
                self.append_if_it_fits(hint);
            }
        }
    }

    fn append_if_it_fits(&mut self, hint: &str) {
        if let (Some(width), Some(line)) = (self.width, self.lines.last_mut())
            && width_of(line) + GAP + hint.len() <= width
        {
            line.extend([spaces(GAP), Tone::Faint.of(hint)]);
        }
    }

    fn add_table(&mut self, heads: &[Text], rows: &[Vec<Span>]) {
        let mut widths: Vec<usize> = heads.iter().map(Text::width).collect();
        for row in rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.text.width().max(*width).min(WIDEST_TABLE_COLUMN);
            }
        }
        if let Some(room) = self.room() {
            let gaps = GAP * heads.len().saturating_sub(1);
            shrink_to_fit(&mut widths, room.saturating_sub(gaps));
        }
        let heads: Vec<_> = heads
            .iter()
            .map(|head| Tone::Faint.of(head.clone()))
            .collect();
        self.add_table_row(&heads, &widths);
        for row in rows {
            self.add_table_row(row, &widths);
        }
    }

    fn add_table_row(&mut self, row: &[Span], widths: &[usize]) {
        let mut wrapped_cells = Vec::new();
        for (cell, width) in row.iter().zip(widths) {
            wrapped_cells.push(match self.width {
                Some(_) => cell.text.wrap(*width),
                None => vec![cell.text.clone()],
            });
        }
        let height = wrapped_cells.iter().map(Vec::len).max().unwrap_or(0);
        for line_number in 0..height {
            let mut line = StyledLine::new();
            for (column, parts) in wrapped_cells.iter().enumerate() {
                let part = parts.get(line_number).cloned().unwrap_or_default();
                let padding = widths[column].saturating_sub(part.width()) + GAP;
                line.extend([row[column].tone.of(part), spaces(padding)]);
            }
            self.add_line(line);
        }
    }
}

/// Narrows the widest columns until all of them fit in `room`.
fn shrink_to_fit(widths: &mut [usize], room: usize) {
    let fits = |limit: &usize| widths.iter().map(|width| width.min(limit)).sum::<usize>() <= room;
    let limit = (1..=room).rev().find(fits).unwrap_or(1);
    for width in widths {
        *width = limit.min(*width);
    }
}
