//! Splits lines that lost the break between them.
//!
//! Copying from a terminal can pad a line with spaces in place of its break, and Markdown runs lines
//! together. A label in the middle of a value shows where the next line began.

use super::line::{LineEnd, LineWidth, TextLine};
use crate::import::format::{
    Arrangement, LineFormat, LineMeaning, ReportLine, Separator, find_column_break,
};
use crate::import::limit::Limit;

/// Enough of a line to recognise its label. Looking no further keeps long lines quick.
const LOOKAHEAD: usize = 100;
/// No name holds as many spaces in a row, so they must be the padding at the end of a line.
const PADDING: &str = "                        ";

pub fn split_joined(lines: Vec<TextLine>, formats: &[&LineFormat]) -> Result<Vec<TextLine>, Limit> {
    let mut split = Vec::with_capacity(lines.len());
    for line in lines {
        if line.trimmed().starts_with(['{', '"']) {
            // JSON may rightly have any number of entries in a line.
            split.push(line);
            continue;
        }
        let mut rest = line.trimmed();
        let mut fences_before = line.fences_before;
        while let Some(position) = find_next_entry(rest, formats) {
            let piece = rest[..position].trim_end().trim_end_matches(',');
            split.push(TextLine {
                number: line.number,
                text: piece.to_owned(),
                width: LineWidth::default(),
                fences_before: std::mem::take(&mut fences_before),
                starts_stream: false,
                end: LineEnd::Whole,
            });
            Limit::LINES.check(split.len())?;
            rest = rest[position..].trim_start();
        }
        let text = if rest.len() == line.trimmed().len() {
            line.text
        } else {
            rest.to_owned()
        };
        split.push(TextLine {
            text,
            fences_before,
            ..line
        });
    }
    Ok(split)
}

/// Where a second entry begins in the text.
fn find_next_entry(text: &str, formats: &[&LineFormat]) -> Option<usize> {
    let head = start_of(text);
    let mut own_formats = Vec::new();
    let mut value_start = 0;
    let mut is_free_text = false;
    for format in formats {
        if let Some(entry) = (format.recognize)(head) {
            own_formats.push(*format);
            value_start = value_start.max(head.len() - entry.value.len());
            is_free_text |= entry.is_free_text();
        }
    }
    // Several formats word their counts alike, so a count does not show which one follows.
    if starts_with_count(head, formats) {
        own_formats = formats.to_vec();
    }
    if own_formats.is_empty() {
        return find_entry_after_other_text(text, formats);
    }

    for position in outside_brackets(text, value_start) {
        let (before, after) = text.split_at(position);
        let is_in_value = position > value_start;
        if is_in_value && is_free_text && after.starts_with(PADDING) {
            return Some(position);
        }
        let mut own_formats = own_formats.iter();
        if own_formats.any(|format| begins_at(before, after, is_in_value, format))
            || starts_with_count(after, formats)
        {
            return Some(position);
        }
    }
    None
}

fn starts_with_count(text: &str, formats: &[&LineFormat]) -> bool {
    let is_count = |entry: ReportLine| {
        matches!(
            entry.meaning,
            LineMeaning::PlatformCount(_) | LineMeaning::DeviceCount(_)
        )
    };
    text.starts_with(char::is_uppercase)
        && formats.iter().any(|format| {
            has_line_start(text, format) && recognize_start(text, format).is_some_and(is_count)
        })
}

fn has_line_start(text: &str, format: &LineFormat) -> bool {
    format
        .line_starts
        .iter()
        .any(|start| text.starts_with(start))
}

/// Whether an entry of this format begins between `before` and `after`.
fn begins_at(before: &str, after: &str, is_in_value: bool, format: &LineFormat) -> bool {
    if after.starts_with([' ', '\t']) || after.starts_with("cl_") {
        return false;
    }
    let starts_word = before.ends_with([' ', '\t']);
    if !starts_word && (before.ends_with('_') || !has_line_start(after, format)) {
        return false;
    }
    let Some(entry) = recognize_start(after, format) else {
        return false;
    };
    match entry.meaning {
        LineMeaning::NextDevice => false,
        LineMeaning::Other if format.arrangement == Arrangement::AnyOrder => {
            is_in_value && entry.separator != Separator::Space
        }
        _ if !entry.has_common_label() => true,
        // A value such as `Global` is a label too, but no number or answer follows it.
        _ if entry.separator == Separator::Space => false,
        _ if !is_in_value => starts_with_number_or_answer(entry.value),
        _ => !entry.value.is_empty(),
    }
}

fn starts_with_number_or_answer(value: &str) -> bool {
    let word = value.split_whitespace().next().unwrap_or_default();
    word.parse::<u64>().is_ok() || ["Yes", "No"].contains(&word)
}

/// After text that no format knows, only a label between two columns is sure to begin an entry.
fn find_entry_after_other_text(text: &str, formats: &[&LineFormat]) -> Option<usize> {
    let mut position = 0;
    loop {
        position += find_column_break(&text[position..])?;
        let after = text[position..].trim_start();
        position = text.len() - after.len();
        for format in formats {
            let is_entry = recognize_start(after, format).is_some_and(|entry| {
                entry.separator == Separator::Column
                    && !entry.has_common_label()
                    && !entry.value.is_empty()
            });
            if is_entry && format.arrangement == Arrangement::Fixed {
                return Some(position);
            }
        }
    }
}

fn recognize_start<'a>(text: &'a str, format: &LineFormat) -> Option<ReportLine<'a>> {
    (format.recognize)(start_of(text))
}

fn start_of(text: &str) -> &str {
    match text.char_indices().nth(LOOKAHEAD) {
        Some((end, _)) => text[..end].trim_end(),
        None => text,
    }
}

/// The positions from `start` on that are not within an error or a remark, which may name a query.
fn outside_brackets(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    text[start..].char_indices().filter_map(move |(offset, c)| {
        match c {
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => return Some(start + offset),
            _ => {}
        }
        None
    })
}
