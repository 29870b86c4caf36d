//! A document → lines of a given width.

use super::{Block, Field, Span, Text, Tone};

pub type Line = Vec<Span>;

/// The width of the catalog's longest label, so that the sections of a report line up.
pub const LABEL_WIDTH: usize = 26;
/// A longer label does not widen its column for the others.
const WIDEST_LABEL_COLUMN: usize = 62;
/// The same for a cell of a table that is not wrapped.
const WIDEST_UNWRAPPED_COLUMN: usize = 44;
const NARROWEST_VALUE: usize = 14;
const GAP: usize = 2;
const INDENT: usize = 2;

/// Without a width nothing is wrapped, so each value stays on the line of its label.
pub fn lines(blocks: &[Block], width: Option<usize>) -> Vec<Line> {
    lay_out(blocks, width, false)
}

/// For a box that cuts off what is too long, so that even code is wrapped.
pub fn boxed(blocks: &[Block], width: usize) -> Vec<Line> {
    lay_out(blocks, Some(width), true)
}

fn lay_out(blocks: &[Block], width: Option<usize>, wraps_code: bool) -> Vec<Line> {
    let mut page = Page {
        lines: Vec::new(),
        width,
        indent: 0,
    };
    let mut part_indent = 0;
    let mut previous = None;
    for block in blocks {
        if previous.is_some_and(|previous| needs_gap(previous, block)) {
            page.lines.push(Line::new());
        }
        previous = Some(block);
        match block {
            Block::Title(span) | Block::Verdict(span) => {
                page.indent = 0;
                page.hang(Line::new(), span);
                (page.indent, part_indent) = (INDENT, INDENT);
            }
            Block::Heading(span) => {
                page.indent = part_indent;
                page.hang(Line::new(), span);
                page.indent += INDENT;
            }
            Block::Paragraph(span) => page.hang(Line::new(), span),
            Block::Item(marker, span) => page.hang(vec![marker.clone(), spaces(1)], span),
            Block::Fields(fields) => page.fields(fields),
            Block::Table(heads, rows) => page.table(heads, rows),
            Block::Code(lines) => {
                for line in lines.iter().map(|line| Tone::Plain.of(line.clone())) {
                    if wraps_code {
                        page.hang(vec![spaces(INDENT)], &line)
                    } else {
                        page.push(vec![spaces(INDENT), line])
                    }
                }
            }
        }
    }
    page.lines
}

fn needs_gap(previous: &Block, next: &Block) -> bool {
    match (previous, next) {
        (_, Block::Title(_) | Block::Verdict(_)) => true,
        (Block::Title(_), _) => false,
        (_, Block::Heading(_)) => true,
        (Block::Heading(_), _) | (Block::Item(..), Block::Item(..)) | (_, Block::Code(_)) => false,
        _ => true,
    }
}

pub fn spaces(count: usize) -> Span {
    Tone::Plain.of(" ".repeat(count))
}

fn width_of(line: &[Span]) -> usize {
    line.iter().map(|span| span.text.width()).sum()
}

struct Page {
    lines: Vec<Line>,
    width: Option<usize>,
    indent: usize,
}

impl Page {
    fn room(&self) -> Option<usize> {
        self.width.map(|width| width.saturating_sub(self.indent))
    }

    fn push(&mut self, mut line: Line) {
        line.insert(0, spaces(self.indent));
        while line.pop_if(|span| span.text.trim().is_empty()).is_some() {}
        self.lines.push(line);
    }

    /// Wraps `span` to the right of `lead`.
    fn hang(&mut self, mut lead: Line, span: &Span) {
        let lead_width = width_of(&lead);
        let parts = match self.room() {
            Some(room) => span.text.wrap(room.saturating_sub(lead_width)),
            None => vec![span.text.clone()],
        };
        for part in parts {
            lead.push(span.tone.of(part));
            self.push(std::mem::replace(&mut lead, vec![spaces(lead_width)]));
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        let longest = fields
            .iter()
            .map(|field| field.label.width())
            .max()
            .unwrap_or(0)
            .min(WIDEST_LABEL_COLUMN);
        let column = match self.room() {
            Some(room) => longest
                .max(LABEL_WIDTH.min(room / 3))
                .min(room.saturating_sub(NARROWEST_VALUE + GAP)),
            None => longest.max(LABEL_WIDTH),
        };
        for Field { label, value, hint } in fields {
            let label = Tone::Plain.of(label.clone());
            let lead = if self.width.is_some() && label.text.width() > column {
                self.hang(Line::new(), &label);
                vec![spaces(column + GAP)]
            } else {
                let padding = spaces(column.saturating_sub(label.text.width()) + GAP);
                vec![label, padding]
            };
            self.hang(lead, value);
            if let (Some(hint), Some(width), Some(line)) = (hint, self.width, self.lines.last_mut())
                && width_of(line) + GAP + hint.len() <= width
            {
                line.extend([spaces(GAP), Tone::Faint.of(*hint)]);
            }
        }
    }

    fn table(&mut self, heads: &[Text], rows: &[Vec<Span>]) {
        let heads: Vec<_> = heads
            .iter()
            .map(|head| Tone::Faint.of(head.clone()))
            .collect();
        let rows = || std::iter::once(&heads).chain(rows);
        let widest = |column| {
            rows()
                .filter_map(|row| row.get(column))
                .map(|cell: &Span| cell.text.width())
                .max()
        };
        let mut widths: Vec<usize> = (0..heads.len())
            .map(|column| widest(column).unwrap_or(0))
            .collect();
        match self.room() {
            Some(room) => narrow(
                &mut widths,
                room.saturating_sub(GAP * heads.len().saturating_sub(1)),
            ),
            None => widths
                .iter_mut()
                .for_each(|width| *width = WIDEST_UNWRAPPED_COLUMN.min(*width)),
        }
        for row in rows() {
            let wrap = |(cell, width): (&Span, &usize)| match self.width {
                Some(_) => cell.text.wrap(*width),
                None => vec![cell.text.clone()],
            };
            let cells: Vec<_> = row.iter().zip(&widths).map(wrap).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let spans =
                    cells
                        .iter()
                        .zip(row)
                        .zip(&widths)
                        .flat_map(|((parts, cell), width)| {
                            let part = parts.get(line).cloned().unwrap_or_default();
                            let padding = spaces(width.saturating_sub(part.width()) + GAP);
                            [cell.tone.of(part), padding]
                        });
                self.push(spans.collect());
            }
        }
    }
}

/// Caps the widest columns until all fit in `room`.
fn narrow(widths: &mut [usize], room: usize) {
    let fits = |cap: &usize| widths.iter().map(|width| width.min(cap)).sum::<usize>() <= room;
    let cap = (1..=room).rev().find(fits).unwrap_or(1);
    widths.iter_mut().for_each(|width| *width = cap.min(*width));
}
