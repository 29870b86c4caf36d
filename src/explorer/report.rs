//! What `Y` copies: the right pane as Markdown for a bug report, without private names.

use super::app::App;
use crate::document::{Block, Field, Span, Text, Tone, machine, markdown};
use crate::redact::Redactor;

/// Stands for a value that identifies a machine.
pub const WITHHELD: &str = "redacted";

impl App {
    /// The redactor knows the names of the user and the host that the explorer runs on.
    pub fn report(&mut self, mut redactor: Redactor) -> String {
        let mut blocks = self.view_as_document(&mut redactor);
        let mut credit = format!("From clexplore {}.", env!("CARGO_PKG_VERSION"));
        if self.sources.others().any(|(_, source)| source.is_sample())
            || self
                .current_source()
                .is_some_and(|source| self.sources.list[source].is_sample())
        {
            credit += &format!(" {}.", machine::SAMPLE);
        }
        blocks.push(Block::paragraph(credit));
        for block in &mut blocks {
            for text in texts_of(block) {
                *text = redactor.redact_text(text).into();
            }
        }
        self.say(
            Tone::Good.of("Copied as Markdown, without private names. Paste it into a report."),
        );
        markdown::render(&blocks)
    }
}

fn texts_of(block: &mut Block) -> Vec<&mut Text> {
    fn text_of(span: &mut Span) -> &mut Text {
        &mut span.text
    }
    match block {
        Block::Title(span)
        | Block::Verdict(span)
        | Block::Heading(span)
        | Block::Paragraph(span)
        | Block::Item(_, span) => vec![&mut span.text],
        Block::Fields(fields) => {
            let pairs = fields
                .iter_mut()
                .map(|Field { label, value, .. }| [label, &mut value.text]);
            pairs.flatten().collect()
        }
        Block::Table(heads, rows) => {
            let cells = rows.iter_mut().flatten().map(text_of);
            heads.iter_mut().chain(cells).collect()
        }
        Block::Code(lines) => lines.iter_mut().collect(),
    }
}
