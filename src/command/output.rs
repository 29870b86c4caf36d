//! Prints results to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::Context;
use clap::ColorChoice;
use serde::Serialize;

use super::options::OutputFormat;
use super::redaction;
use crate::document::{Block, Text, Tone, markdown, text};
use crate::import::json;

pub fn choose_colors(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

pub fn uses_colors() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// The width in columns, if the stream is a terminal.
fn width_of(stream: &impl IsTerminal) -> Option<usize> {
    if !stream.is_terminal() {
        return None;
    }
    let (columns, _) = crossterm::terminal::size().ok()?;
    (columns > 0).then_some(usize::from(columns))
}

/// Prints text without styles. It is not an error if the reader has gone away, as `head` does.
pub fn print(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    ignore_closed_pipe(
        stdout
            .write_all(bytes.as_ref())
            .and_then(|()| stdout.flush()),
    )
}

pub fn print_styled(styled: &str) -> anyhow::Result<()> {
    if uses_colors() {
        ignore_closed_pipe(anstream::stdout().write_all(styled.as_bytes()))
    } else {
        // The stream could strip the styles too, but it would make a write for each piece between them.
        print(anstream::adapter::strip_str(styled).to_string())
    }
}

fn ignore_closed_pipe(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(json::pretty(value))
}

/// Prints Markdown if that is the format, and otherwise text.
pub fn print_document(blocks: &[Block], format: OutputFormat) -> anyhow::Result<()> {
    match format {
        OutputFormat::Markdown => print(markdown::render(blocks)),
        _ => print_styled(&text::render(blocks, width_of(&io::stdout()))),
    }
}

/// Prints each document as it comes, with a blank line between them.
pub fn print_documents(
    documents: impl Iterator<Item = anyhow::Result<Vec<Block>>>,
    format: OutputFormat,
) -> anyhow::Result<()> {
    for (position, document) in documents.enumerate() {
        if position > 0 {
            print("\n")?;
        }
        print_document(&document?, format)?;
    }
    Ok(())
}

/// Prints a remark for the person, which is not part of the result.
pub fn tell(blocks: &[Block]) {
    let remark = if redaction::has_begun() {
        // A line break or a style in the middle of a name would hide it from the redactor.
        let styled = text::render(blocks, None);
        redaction::scrub(&anstream::adapter::strip_str(&styled).to_string())
    } else {
        text::render(blocks, width_of(&io::stderr()))
    };
    // There is nowhere left to report a failure to write to standard error.
    let _ = anstream::stderr().write_all(remark.as_bytes());
}

pub fn note(message: impl Display) {
    tell(&[Block::paragraph(message.to_string())]);
}

pub fn warn(message: impl Display) {
    tell(&[Block::item(Tone::Warning, "warning:", message.to_string())]);
}

pub fn error(error: &anyhow::Error) {
    tell(&[Block::item(Tone::Bad, "error:", format!("{error:#}"))]);
}

/// A line on a terminal that says what is going on, and is gone when dropped.
#[derive(Default)]
pub struct Status {
    shown: bool,
}

impl Status {
    pub fn show(&mut self, message: impl Into<Text>) {
        if let Some(width) = width_of(&io::stderr()) {
            self.clear();
            let line = Text::from(redaction::scrub(&message.into()));
            let _ = write!(io::stderr(), "{}", line.cut(width - 1));
            self.shown = true;
        }
    }

    /// Prints a closing line if a person is watching. A script is told nothing when all went well.
    pub fn leave(message: impl Display) {
        if io::stderr().is_terminal() {
            note(message);
        }
    }

    pub fn clear(&mut self) {
        use crossterm::terminal::{Clear, ClearType};
        if std::mem::take(&mut self.shown) {
            let _ = crossterm::execute!(
                io::stderr(),
                crossterm::cursor::MoveToColumn(0),
                Clear(ClearType::CurrentLine)
            );
        }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        self.clear();
    }
}
