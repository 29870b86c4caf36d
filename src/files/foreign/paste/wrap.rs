//! Lines that a terminal or a mail program broke at some width.
//!
//! The lists of extensions give the width away: they are the longest lines, and their pieces are
//! easy to tell from anything else.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::catalog::extensions;

pub const WIDTHS: RangeInclusive<usize> = 60..=400;
const LONGEST_WORD: usize = 48;
const WORD_STARTS: [&str; 6] = ["cl_", "cles_", "__opencl", "\"", "{", "}"];

struct Wrap {
    width: usize,
    between_words: bool,
}

/// Joins each full line with the next one, unless that `begins_entry`.
pub fn rejoin(text: &str, begins_entry: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let Some(wrap) = Wrap::find(text, &begins_entry) else {
        return text.into();
    };
    let mut joined = String::with_capacity(text.len());
    let mut previous = "";
    for line in text.split_inclusive('\n') {
        if let Some(joint) = wrap
            .joint(previous, line)
            .filter(|_| !begins_entry(line.trim()))
        {
            joined.pop();
            joined.push_str(joint);
        }
        joined.push_str(line);
        previous = line.trim_end_matches('\n');
    }
    joined.into()
}

/// Whether the first word of `next` would not have fitted on `line`.
pub fn is_full(line: &str, next: &str, width: usize) -> bool {
    let word = next.split([' ', '\n']).next().unwrap_or_default();
    !word.is_empty() && columns(line) <= width && columns(line) + 1 + word.len() >= width
}

impl Wrap {
    fn find(text: &str, begins_entry: impl Fn(&str) -> bool) -> Option<Self> {
        let is_break = |(line, next): &(&str, &str)| {
            line.len() <= *WIDTHS.end()
                && in_list(line)
                && (in_list(next) || ends_name(line, next))
                && !next.starts_with("  ")
                && !begins_entry(next.trim())
        };
        let breaks: Vec<_> = text
            .lines()
            .zip(text.lines().skip(1))
            .filter(is_break)
            .collect();
        let widest = breaks.iter().map(|(line, _)| columns(line)).max()?;
        let ragged = breaks
            .iter()
            .filter(|(line, _)| columns(line) + 1 < widest)
            .count();
        let starts_word =
            |(_, next): &(&str, &str)| WORD_STARTS.iter().any(|start| next.starts_with(start));
        let between_words = ragged * 2 > breaks.len() || breaks.iter().all(starts_word);
        // Between words, no list need have filled its line to the last column.
        let slack = if between_words { LONGEST_WORD } else { 0 };
        let breakable = text
            .lines()
            .filter(|line| !between_words || line.trim().contains(' '))
            .map(columns);
        let width = breakable.filter(|other| *other <= widest + slack).max()?;
        let is_sure =
            breaks.len() > 1 || !between_words && text.lines().all(|line| columns(line) <= width);
        (is_sure && WIDTHS.contains(&width)).then_some(Self {
            width,
            between_words,
        })
    }

    /// What the break between two lines has replaced, if they were one.
    fn joint(&self, line: &str, next: &str) -> Option<&'static str> {
        let space = if line.ends_with(' ') { "" } else { " " };
        match self.width.checked_sub(columns(line))? {
            _ if self.between_words => is_full(line, next, self.width).then_some(space),
            0 => Some(""),
            // A space in the last column is often trimmed.
            1 if !space.is_empty() && !next.starts_with(' ') => Some(space),
            _ => None,
        }
    }
}

/// A row of clinfo's table of versions names an extension too, and is whole.
fn in_list(line: &str) -> bool {
    line.contains("cl_") && !line.contains(" 0x")
}

/// Whether `next` is only the last few letters of an extension's name.
fn ends_name(line: &str, next: &str) -> bool {
    let start = line.rsplit(' ').next().unwrap_or(line);
    let is_piece = next
        .trim_end()
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_piece
        && start.starts_with('c')
        && extensions::find(start).is_none()
        && !next.starts_with("clinfo")
}

pub fn columns(line: &str) -> usize {
    line.chars().fold(0, |column, c| {
        if c == '\t' {
            (column / 8 + 1) * 8
        } else {
            column + 1
        }
    })
}
