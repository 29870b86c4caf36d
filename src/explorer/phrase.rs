//! What stands in one cell of the screen: words, a yes or a no, a bar, or a short history.
//!
//! A phrase knows nothing of the room that it will get. `draw` lays it out, and `Y` spells it out.

use crate::document::{Span, Text, Tone};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(Span),
    /// `✓` or `✗`, and what it says yes or no to.
    Check(bool, Span),
    /// A faint remark, which is left out where there is no room for it.
    Aside(Text),
    Bar(Bar),
    /// Shares between 0 and 1, which are drawn as small columns from left to right.
    Columns(Vec<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bar {
    /// How much of the track is filled.
    pub share: f64,
    pub is_alarming: bool,
}

impl Piece {
    pub fn plain(text: impl Into<Text>) -> Self {
        Self::Words(Tone::Plain.of(text))
    }

    pub fn faint(text: impl Into<Text>) -> Self {
        Self::Words(Tone::Faint.of(text))
    }

    /// A bar for `amount` on a track that ends at `whole`.
    pub fn bar(amount: f64, whole: f64) -> Self {
        Self::Bar(Bar {
            share: if whole > 0.0 {
                (amount / whole).min(1.0)
            } else {
                0.0
            },
            is_alarming: amount > whole,
        })
    }
}

impl From<Piece> for Phrase {
    fn from(piece: Piece) -> Self {
        Self(vec![piece])
    }
}

impl Phrase {
    pub fn push(&mut self, piece: Piece) {
        self.0.push(piece);
    }

    /// Bars come before their values, so that they line up.
    pub fn start_with(&mut self, piece: Piece) {
        self.0.insert(0, piece);
    }

    /// Colours it as the odd one out. A yes or a no shows its difference by its own sign, and any
    /// other value gets a star.
    pub fn make_odd(&mut self) {
        match self.0.first_mut() {
            Some(Piece::Check(_, span)) => span.tone = Tone::Warning,
            Some(Piece::Words(span)) if !span.text.is_empty() => {
                *span = Tone::Warning.of(format!("{}*", span.text));
            }
            _ => {}
        }
    }

    /// The phrase as one line of text, without what is only drawn.
    pub fn spelled(&self) -> Text {
        let mut parts = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Words(span) => parts.push(span.text.to_string()),
                Piece::Check(answer, span) => {
                    parts.push(format!("{} {}", sign(*answer), span.text))
                }
                Piece::Aside(text) => parts.push(text.to_string()),
                Piece::Bar(_) | Piece::Columns(_) => {}
            }
        }
        parts.join(" · ").into()
    }
}

pub fn sign(answer: bool) -> &'static str {
    if answer { "✓" } else { "✗" }
}
