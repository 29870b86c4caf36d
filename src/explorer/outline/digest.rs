//! A digest says in one row what several rows say, such as `132 at 1980 MHz`.
//!
//! It only words the cells of those rows, its parts. So it can never disagree with them, and it
//! works for a column of many devices as it does for one.

use crate::document::rows::Cell;
use crate::document::{Text, Tone, View};
use crate::explorer::phrase::{Phrase, Piece};
use crate::explorer::sheet::SheetColumn;
use crate::explorer::wording::{self, UNLIMITED};
use crate::snapshot::{Answer, Value};

#[derive(Debug)]
pub struct Digest {
    pub label: &'static str,
    pub meaning: &'static str,
    /// The properties that it words. `t` sorts by the first, and `c` shows the queries behind them all.
    pub parts: &'static [&'static str],
    /// A digest of the Summary is left out if this gives an empty phrase.
    pub word: fn(&Parts) -> Phrase,
}

/// One column's cells of a digest's parts.
pub struct Parts<'a> {
    pub cells: Vec<&'a Cell>,
    /// There is none for a platform, or for the column of all devices.
    pub column: Option<&'a SheetColumn>,
    pub view: View,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub cell: &'a Cell,
    view: View,
}

impl<'a> Parts<'a> {
    pub fn iter(&self) -> impl Iterator<Item = Part<'a>> {
        let view = self.view;
        self.cells.iter().map(move |cell| Part { cell, view })
    }

    /// All parts, in the order in which the digest names them.
    pub fn all<const N: usize>(&self) -> [Part<'a>; N] {
        let parts: Vec<Part> = self.iter().collect();
        let parts = parts.try_into().ok();
        parts.expect("a digest words as many parts as it names")
    }
}

impl Part<'_> {
    /// The value in words, if there is one that holds for the whole column.
    pub fn value(self) -> Option<Text> {
        let has_one_value =
            self.cell.has_value() && !matches!(self.cell, Cell::Varies | Cell::Tally(_));
        has_one_value.then(|| wording::words(self.cell, self.view, UNLIMITED).text)
    }

    /// The value, or else why there is none.
    pub fn phrase(self) -> Phrase {
        Piece::Words(wording::words(self.cell, self.view, UNLIMITED)).into()
    }

    /// The value followed by some more words, or else why there is no value.
    pub fn followed_by(self, more: &str) -> Phrase {
        match self.value() {
            Some(value) => Piece::plain(format!("{value}{more}")).into(),
            None => self.phrase(),
        }
    }

    /// The value between some words, or nothing if there is no value.
    pub fn between(self, before: &str, after: &str) -> String {
        let value = self.value();
        value.map_or_else(String::new, |value| format!("{before}{value}{after}"))
    }

    pub fn number(self) -> Option<u64> {
        match self.cell {
            Cell::Answer(_, answer, _) => answer.number(),
            _ => None,
        }
    }

    pub fn numbers(&self) -> &[u64] {
        match self.cell {
            Cell::Answer(_, Answer::Value(Value::Numbers(numbers)), _) => numbers,
            _ => &[],
        }
    }

    /// Whether it says yes, if that is known.
    pub fn is_yes(self) -> Option<bool> {
        match self.cell {
            Cell::Unsupported => Some(false),
            cell => cell.yes_or_no(),
        }
    }
}

/// Such as `✓ fp64`, `✗ fp16` or `int64 unknown`.
pub fn check(name: &str, answer: Option<bool>) -> Piece {
    match answer {
        Some(answer) => Piece::Check(answer, Tone::Plain.of(name)),
        None => Piece::faint(format!("{name} unknown")),
    }
}

/// Several checks, or a plain word if nothing is known of any.
pub fn checks(answers: &[(&str, Option<bool>)]) -> Phrase {
    if answers.iter().all(|(_, answer)| answer.is_none()) {
        return Piece::faint("not recorded").into();
    }
    let pieces = answers.iter().map(|(name, answer)| check(name, *answer));
    Phrase(pieces.collect())
}
