//! A small document, which becomes terminal text, Markdown or a page of the explorer.

use super::safe_text::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// Starts a part. What follows is indented under it.
    Title(Span),
    /// Ends the document, and belongs to no part.
    Verdict(Span),
    /// Starts a section within a part. What follows is indented under it.
    Heading(Span),
    Paragraph(Span),
    /// A paragraph that hangs from a marker such as `✓`.
    Item(Span, Span),
    /// Labels and values, aligned.
    Fields(Vec<Field>),
    /// Rows of cells under column heads.
    Table(Vec<Text>, Vec<Vec<Span>>),
    /// Lines to copy or to read exactly, which are never reflowed.
    Code(Vec<Text>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub label: Text,
    pub value: Span,
    /// A remark that is shown after the value if the terminal has room for it.
    pub hint: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span {
    pub text: Text,
    pub tone: Tone,
}

/// What a piece of text is for, which decides its style. Colour must never be the only sign of a
/// meaning: the words or a marker say it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Title,
    Heading,
    Faint,
    Good,
    Warning,
    Bad,
}

impl Tone {
    pub fn of(self, text: impl Into<Text>) -> Span {
        Span {
            text: text.into(),
            tone: self,
        }
    }
}

impl Block {
    pub fn title(text: impl Into<Text>) -> Self {
        Self::Title(Tone::Title.of(text))
    }

    pub fn heading(text: impl Into<Text>) -> Self {
        Self::Heading(Tone::Heading.of(text))
    }

    pub fn paragraph(text: impl Into<Text>) -> Self {
        Self::Paragraph(Tone::Plain.of(text))
    }

    pub fn item(tone: Tone, marker: &str, text: impl Into<Text>) -> Self {
        Self::Item(tone.of(marker), Tone::Plain.of(text))
    }

    pub fn code(lines: &str) -> Self {
        Self::Code(lines.lines().map(Text::from).collect())
    }
}

impl Field {
    pub fn new(label: impl Into<Text>, value: impl Into<Text>) -> Self {
        Self::toned(label, Tone::Plain.of(value))
    }

    pub fn toned(label: impl Into<Text>, value: Span) -> Self {
        Self {
            label: label.into(),
            value,
            hint: None,
        }
    }
}
