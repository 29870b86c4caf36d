//! Rejoins lines that a terminal or a mail program has broken at some width.
//!
//! The lists of extensions give the width away, because they are the longest lines and their pieces
//! are easy to tell from anything else.

use std::ops::RangeInclusive;

use super::line::{LineEnd, TextLine};
use super::signs::is_cut_mark;
use crate::catalog::extensions;
use crate::import::format::{LineFormat, ReportLine, Separator, find_column_break};

pub const WRAP_WIDTHS: RangeInclusive<usize> = 60..=400;
/// Mail programs wrap below this width.
const NARROWEST_TERMINAL: usize = 80;
const LONGEST_WORD: usize = 56;
/// No format begins its values further to the right.
const LAST_VALUE_COLUMN: usize = 66;
const WORD_STARTS: [&str; 6] = ["cl_", "cles_", "__opencl", "\"", "{", "}"];

struct Wrapping {
    width: usize,
    /// True as in a mail, and false where a terminal has broken words at the last column.
    keeps_words: bool,
}

pub fn rejoin_wrapped(lines: Vec<TextLine>, formats: &[&LineFormat]) -> Vec<TextLine> {
    let wrapping =
        Wrapping::from_lists(&lines, formats).or_else(|| Wrapping::from_texts(&lines, formats));
    let Some(wrapping) = wrapping else {
        return lines;
    };
    let mut joined: Vec<TextLine> = Vec::new();
    let mut previous: Option<&TextLine> = None;
    for line in &lines {
        let joint = previous.and_then(|previous| wrapping.joint(previous, line, formats));
        match (joined.last_mut(), joint) {
            // The rest of a full line may be among the lines that were cut out.
            (Some(whole), Some(_)) if is_cut_mark(line.trimmed()) && !in_list(line) => {
                whole.end = LineEnd::Cut;
                joined.push(line.clone());
            }
            (Some(whole), Some(joint)) => {
                whole.text.push_str(joint);
                whole.text.push_str(&line.text);
                whole.width.columns += line.width.columns;
                whole.width.characters += line.width.characters;
                whole.end = line.end;
            }
            _ => joined.push(line.clone()),
        }
        previous = Some(line);
    }
    joined
}

/// Whether `next` looks like the rest of `line`, rather than like a message or a sentence.
pub fn could_continue(line: &TextLine, next: &TextLine, width: usize) -> bool {
    let is_right_below = next.number == line.number + 1;
    let has_several_words = next.trimmed().contains(' ');
    let ends_sentence = has_several_words && next.trimmed().ends_with(['.', ':', '?', '!']);
    let is_message = next.text.contains(": ");
    let is_broken_at_space =
        line.width.columns == width && find_column_break(&next.text) != Some(0);
    is_right_below
        && !ends_sentence
        && !is_message
        && (is_broken_at_space || is_full(line, next, width))
}

/// Whether the first word of `next` would not have fitted on `line`.
fn is_full(line: &TextLine, next: &TextLine, width: usize) -> bool {
    let word = first_word(next);
    let used = line.width.columns;
    !word.is_empty() && used <= width && used + 1 + word.len() >= width
}

/// It is empty for an indented line, which wrapping between words never produces.
fn first_word(line: &TextLine) -> &str {
    line.text.split([' ', '\t']).next().unwrap_or_default()
}

/// Whether the line is an entry of its own, rather than the rest of the line above.
pub fn begins_entry(line: &TextLine, formats: &[&LineFormat]) -> bool {
    let text = line.trimmed();
    let is_json = text.contains("\" :") || text.contains("\":");
    if is_json {
        // JSON that is laid out over many lines has each key on an indented line of its own.
        return line.text.starts_with("  ") && text.starts_with('"');
    }
    let has_columns = text.contains("   ") || text.contains('\t');
    let is_labelled =
        |entry: ReportLine| !entry.has_common_label() || entry.separator != Separator::Space;
    // An error that names its query may be broken just before that name.
    let ends_error = text.contains(" : ") && text.contains('>') && !text.contains('<');
    let mut entries = formats.iter().filter_map(|format| (format.recognize)(text));
    has_columns && text.starts_with(char::is_uppercase) || !ends_error && entries.any(is_labelled)
}

impl Wrapping {
    fn from_lists(lines: &[TextLine], formats: &[&LineFormat]) -> Option<Self> {
        let breaks: Vec<(&TextLine, &TextLine)> = lines
            .iter()
            .zip(lines.iter().skip(1))
            .filter(|(line, next)| is_break_in_list(line, next) && !begins_entry(next, formats))
            .collect();
        let widest_break = breaks.iter().map(|(line, _)| line.width.columns).max()?;
        let keeps_words = breaks_keep_words(&breaks, widest_break);

        // When words are kept, no list need have filled its line to the last column.
        let slack = if keeps_words { LONGEST_WORD } else { 0 };
        let width = lines
            .iter()
            .filter(|line| !keeps_words || line.trimmed().contains(' '))
            .map(|line| line.width.columns)
            .filter(|columns| *columns <= widest_break + slack)
            .max()?;
        let nothing_is_wider = lines.iter().all(|line| line.width.columns <= width);
        let is_certain = breaks.len() > 1 || nothing_is_wider;
        (is_certain && WRAP_WIDTHS.contains(&width)).then_some(Self { width, keeps_words })
    }

    /// Without lists, it takes two full entries with stray words below them to show the width.
    fn from_texts(lines: &[TextLine], formats: &[&LineFormat]) -> Option<Self> {
        let width = lines.iter().map(|line| line.width.columns).max()?;
        if !WRAP_WIDTHS.contains(&width) {
            return None;
        }
        let mut break_widths = Vec::new();
        for (line, next) in lines.iter().zip(&lines[1..]) {
            let is_break = could_continue(line, next, width) && !is_cut_mark(next.trimmed());
            if is_break && begins_entry(line, formats) && !begins_entry(next, formats) {
                break_widths.push(line.width.columns);
            }
        }
        let is_ragged = break_widths.iter().any(|columns| columns + 1 < width);
        let keeps_words = is_ragged || width < NARROWEST_TERMINAL;
        (break_widths.len() > 1).then_some(Self { width, keeps_words })
    }

    /// What the break between two lines has replaced, if they were one line.
    fn joint(
        &self,
        line: &TextLine,
        next: &TextLine,
        formats: &[&LineFormat],
    ) -> Option<&'static str> {
        let space = if line.text.ends_with(' ') { "" } else { " " };
        let room = self.width.checked_sub(line.width.columns)?;
        let joint = if self.lost_its_value(line, next, formats) {
            "  "
        } else if self.keeps_words {
            is_full(line, next, self.width).then_some(space)?
        } else if room == 0 {
            ""
        } else if room == 1 && !space.is_empty() && !next.text.starts_with(' ') {
            // A space in the last column is often trimmed.
            space
        } else {
            return None;
        };
        (!begins_entry(next, formats)).then_some(joint)
    }

    /// Whether a label stands alone because even the first word of its value did not fit.
    fn lost_its_value(&self, line: &TextLine, next: &TextLine, formats: &[&LineFormat]) -> bool {
        let text = line.trimmed();
        let word = first_word(next);
        let margin = line
            .width
            .characters
            .saturating_sub(line.text.chars().count());
        let does_not_fit = margin + LAST_VALUE_COLUMN + word.len() > self.width;
        let may_be_message = word.ends_with(':') && !word.starts_with('<');
        let mut entries = formats.iter().filter_map(|format| (format.recognize)(text));
        self.keeps_words
            && !word.is_empty()
            && does_not_fit
            && !may_be_message
            && entries.any(|entry| entry.value.is_empty() && entry.meaning.query().is_some())
    }
}

fn breaks_keep_words(breaks: &[(&TextLine, &TextLine)], widest: usize) -> bool {
    let is_ragged = |line: &TextLine| line.width.columns + 1 < widest;
    let starts_word =
        |line: &TextLine| WORD_STARTS.iter().any(|start| line.text.starts_with(start));
    let ragged_count = breaks.iter().filter(|(line, _)| is_ragged(line)).count();
    ragged_count * 2 > breaks.len() || breaks.iter().all(|(_, next)| starts_word(next))
}

fn is_break_in_list(line: &TextLine, next: &TextLine) -> bool {
    let is_indented = find_column_break(&next.text) == Some(0);
    line.width.columns <= *WRAP_WIDTHS.end()
        && in_list(line)
        && (in_list(next) || completes_name(line, next))
        && !is_indented
}

/// A row in a table of versions names an extension too, but it is a line of its own.
fn in_list(line: &TextLine) -> bool {
    line.text.contains("cl_") && !line.text.contains(" 0x")
}

/// Whether `next` is only the last few letters of an extension's name.
fn completes_name(line: &TextLine, next: &TextLine) -> bool {
    let start = line.text.rsplit(' ').next().unwrap_or_default();
    let rest = next.text.trim_end();
    let is_name_character = |c: char| c.is_ascii_alphanumeric() || c == '_';
    start.starts_with('c')
        && extensions::find(start).is_none()
        && rest.chars().all(is_name_character)
}
