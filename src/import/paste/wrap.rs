//! Rejoins lines that a terminal or a mail program has broken at some width.
//!
//! First, some breaks that cannot be mistaken show how the text was wrapped. Those in the lists of
//! extensions are best, because these are the longest lines and their pieces are easy to tell. Then
//! each line that was full at that width gets the next one back, unless that is an entry of its own.

use std::ops::RangeInclusive;

use super::line::{LineEnd, TextLine};
use super::signs::is_cut_mark;
use crate::catalog::extensions;
use crate::import::format::{LineFormat, find_column_break};

pub const WRAP_WIDTHS: RangeInclusive<usize> = 60..=400;
pub const NARROWEST_MAIL: usize = 70;
/// Mail programs wrap below this width.
const NARROWEST_TERMINAL: usize = 80;
const LONGEST_WORD: usize = 56;
/// No format begins its values further to the right.
const LAST_VALUE_COLUMN: usize = 66;
/// How the words of a list begin, also in JSON.
const WORD_STARTS: [&str; 6] = ["cl_", "cles_", "__opencl", "\"", "{", "}"];

/// Where lines were broken, and at what width.
#[derive(Clone, Copy)]
enum Wrapping {
    /// As a terminal does, even within a word.
    AtLastColumn(usize),
    /// As a mail program does, which drops the space there.
    BetweenWords(usize),
}

/// A line and the one below it.
#[derive(Clone, Copy)]
pub struct LinePair<'a> {
    pub line: &'a TextLine,
    pub next: &'a TextLine,
}

pub fn rejoin_wrapped(lines: Vec<TextLine>, formats: &[&LineFormat]) -> Vec<TextLine> {
    let Some(wrapping) =
        shown_by_lists(&lines, formats).or_else(|| shown_by_texts(&lines, formats))
    else {
        return lines;
    };
    let mut joined = Vec::new();
    let mut whole = lines[0].clone();
    for pair in pairs(&lines) {
        if let Some(joint) = pair.joint(wrapping, formats) {
            if !is_cut_mark(pair.next.trimmed()) || in_list(pair.next) {
                whole.append(joint, pair.next);
                continue;
            }
            // The rest of this full line may be among the lines that were cut out.
            whole.end = LineEnd::Cut;
        }
        joined.push(std::mem::replace(&mut whole, pair.next.clone()));
    }
    joined.push(whole);
    joined
}

fn pairs(lines: &[TextLine]) -> impl Iterator<Item = LinePair<'_>> {
    let pairs = lines.iter().zip(lines.iter().skip(1));
    pairs.map(|(line, next)| LinePair { line, next })
}

fn shown_by_lists(lines: &[TextLine], formats: &[&LineFormat]) -> Option<Wrapping> {
    let breaks: Vec<LinePair> = pairs(lines)
        .filter(|pair| pair.is_within_list() && !pair.next.begins_entry(formats))
        .collect();
    let widest_break = breaks.iter().map(|pair| pair.line.width.columns).max()?;
    let ragged = breaks.iter().filter(|pair| pair.is_short_of(widest_break));
    let keeps_words =
        ragged.count() * 2 > breaks.len() || breaks.iter().all(|pair| pair.is_before_word());

    let (width, wrapping) = if keeps_words {
        // No list need have filled its line. A word that is alone on its line may stick out.
        let with_spaces = lines.iter().filter(|line| line.trimmed().contains(' '));
        let widths = with_spaces.map(|line| line.width.columns);
        let width = widths
            .filter(|width| *width <= widest_break + LONGEST_WORD)
            .max()?;
        (width, Wrapping::BetweenWords(width))
    } else {
        (widest_break, Wrapping::AtLastColumn(widest_break))
    };
    let is_certain = breaks.len() > 1 || lines.iter().all(|line| line.width.columns <= width);
    (is_certain && WRAP_WIDTHS.contains(&width)).then_some(wrapping)
}

/// Without lists, it takes two full entries with stray words below them to show the width.
fn shown_by_texts(lines: &[TextLine], formats: &[&LineFormat]) -> Option<Wrapping> {
    let widest = lines.iter().map(|line| line.width.columns).max();
    let width = widest.filter(|width| WRAP_WIDTHS.contains(width))?;
    let breaks: Vec<LinePair> = pairs(lines)
        .filter(|pair| pair.could_be_wrapped_at(width) && !is_cut_mark(pair.next.trimmed()))
        .filter(|pair| pair.line.begins_entry(formats) && !pair.next.begins_entry(formats))
        .collect();
    if breaks.len() < 2 {
        None
    } else if width < NARROWEST_TERMINAL || breaks.iter().any(|pair| pair.is_short_of(width)) {
        Some(Wrapping::BetweenWords(width))
    } else {
        Some(Wrapping::AtLastColumn(width))
    }
}

impl LinePair<'_> {
    /// What the break between the two has replaced, if they were one line.
    fn joint(self, wrapping: Wrapping, formats: &[&LineFormat]) -> Option<&'static str> {
        let used = self.line.width.columns;
        let ends_with_space = self.line.text.ends_with(' ');
        let has_space = ends_with_space || self.next.text.starts_with(' ');
        let joint = match wrapping {
            Wrapping::AtLastColumn(width) if used == width => "",
            // A space in the last column is often trimmed.
            Wrapping::AtLastColumn(width) if used + 1 == width && !has_space => " ",
            Wrapping::AtLastColumn(_) => return None,
            Wrapping::BetweenWords(width) if used > width => return None,
            Wrapping::BetweenWords(width) if self.is_label_and_value(width, formats) => "  ",
            Wrapping::BetweenWords(width) if !self.is_full_at(width) => return None,
            Wrapping::BetweenWords(_) if ends_with_space => "",
            Wrapping::BetweenWords(_) => " ",
        };
        (!self.next.begins_entry(formats)).then_some(joint)
    }

    /// Whether the second line looks like the rest of the first, rather than like a message or a sentence.
    pub fn could_be_wrapped_at(self, width: usize) -> bool {
        let text = self.next.trimmed();
        let is_right_below = self.next.number == self.line.number + 1;
        let is_sentence = text.contains(' ') && text.ends_with(['.', ':', '?', '!']);
        let is_message = self.next.text.contains(": ");
        let is_full =
            self.is_full_at(width) || self.line.width.columns == width && !self.is_indented();
        is_right_below && is_full && !is_sentence && !is_message
    }

    /// Whether the next word would not have fitted on the first line.
    fn is_full_at(self, width: usize) -> bool {
        let word = self.next_word();
        !word.is_empty() && self.line.width.columns + 1 + word.len() >= width
    }

    /// Whether a terminal of this width would not have broken the first line where it ends.
    fn is_short_of(self, width: usize) -> bool {
        self.line.width.columns + 1 < width
    }

    /// Whether a label stands alone because even the first word of its value did not fit.
    fn is_label_and_value(self, width: usize, formats: &[&LineFormat]) -> bool {
        let word = self.next_word();
        let length = self.line.text.chars().count();
        let prefix_width = self.line.width.characters.saturating_sub(length);
        let fits = prefix_width + LAST_VALUE_COLUMN + word.len() <= width;
        let may_be_message = word.ends_with(':') && !word.starts_with('<');
        let mut entries = self.line.entries(formats);
        !word.is_empty()
            && !fits
            && !may_be_message
            && entries.any(|entry| entry.value.is_empty() && entry.meaning.query().is_some())
    }

    fn is_within_list(self) -> bool {
        self.line.width.columns <= *WRAP_WIDTHS.end()
            && in_list(self.line)
            && (in_list(self.next) || self.splits_last_name())
            && !self.is_indented()
    }

    /// Whether the second line is only the last few letters of an extension's name.
    fn splits_last_name(self) -> bool {
        let start = self.line.text.rsplit(' ').next().unwrap_or_default();
        let mut rest = self.next.text.trim_end().chars();
        start.starts_with('c')
            && extensions::find(start).is_none()
            && rest.all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    }

    fn is_before_word(self) -> bool {
        WORD_STARTS
            .iter()
            .any(|start| self.next.text.starts_with(start))
    }

    fn is_indented(self) -> bool {
        find_column_break(&self.next.text) == Some(0)
    }

    /// It is empty for an indented line, which wrapping between words never produces.
    fn next_word(&self) -> &str {
        self.next.text.split([' ', '\t']).next().unwrap_or_default()
    }
}

/// A row in a table of versions names an extension too, but it is a line of its own.
pub fn in_list(line: &TextLine) -> bool {
    line.text.contains("cl_") && !line.text.contains(" 0x")
}
