//! A document as terminal text.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{Block, Tone, layout};

/// Always styled. The stream that it is written to strips the styles where they are unwanted.
pub fn render(blocks: &[Block], width: Option<usize>) -> String {
    render_lines(&layout::lines(blocks, width))
}

pub fn render_lines(lines: &[layout::StyledLine]) -> String {
    let mut output = String::new();
    for line in lines {
        for span in line {
            let style = style(span.tone);
            let _ = write!(output, "{style}{}{style:#}", span.text);
        }
        output.push('\n');
    }
    output
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Title => Style::new().bold(),
        // Blue cannot be read on a dark terminal, nor yellow on a light one.
        Tone::Heading => Style::new().bold().underline(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Warning => AnsiColor::Magenta.on_default(),
        Tone::Bad => AnsiColor::Red.on_default(),
    }
}
