//! Lines that a terminal or a mail program broke at some width.
//!
//! The lists of extensions give the width away: they are the longest lines, and their pieces are
//! easy to tell from anything else.

use std::borrow::Cow;
use std::ops::RangeInclusive;

const WIDTHS: RangeInclusive<usize> = 60..=400;
const LONGEST_WORD: usize = 48;

struct Wrap {
    width: usize,
    between_words: bool,
}

/// Joins each full line with the next one, unless that `begins_entry`.
pub fn rejoin(text: &str, begins_entry: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let Some(wrap) = Wrap::find(text, &begins_entry) else { return text.into() };
    let mut joined = String::with_capacity(text.len());
    let mut previous = "";
    for line in text.split_inclusive('\n') {
        if wrap.broke(previous, line) && !begins_entry(line.trim()) {
            joined.pop();
            if wrap.between_words && !previous.ends_with(' ') {
                let is_bare_label = !previous.trim().contains("  ") && !previous.contains(": ");
                joined.push_str(if is_bare_label && begins_entry(previous.trim()) { "  " } else { " " });
            }
        }
        joined.push_str(line);
        previous = line.trim_end_matches('\n');
    }
    joined.into()
}

impl Wrap {
    fn find(text: &str, begins_entry: impl Fn(&str) -> bool) -> Option<Self> {
        let breaks = text.lines().zip(text.lines().skip(1)).filter(|(line, next)| {
            line.len() <= *WIDTHS.end()
                && in_list(line)
                && in_list(next)
                && !next.starts_with("  ")
                && !begins_entry(next.trim())
        });
        let (mut count, mut width, mut between_words) = (0, 0, true);
        for (line, next) in breaks {
            count += 1;
            width = width.max(columns(line));
            between_words &= ["cl_", "cles_", "__opencl", "\"", "{", "}"].iter().any(|start| next.starts_with(start));
        }
        if between_words {
            // No list need have filled its line to the last column.
            width = text.lines().map(columns).filter(|other| *other <= width + LONGEST_WORD).max()?;
        }
        (count > 1 && WIDTHS.contains(&width)).then_some(Self { width, between_words })
    }

    fn broke(&self, line: &str, next: &str) -> bool {
        let used = columns(line);
        if self.between_words {
            let word = next.split([' ', '\n']).next().unwrap_or_default();
            !word.is_empty() && used <= self.width && used + 1 + word.len() >= self.width
        } else {
            used == self.width
        }
    }
}

/// A row of clinfo's table of versions names an extension too, and is whole.
fn in_list(line: &str) -> bool {
    line.contains("cl_") && !line.contains(" 0x")
}

fn columns(line: &str) -> usize {
    line.chars().fold(0, |column, c| if c == '\t' { (column / 8 + 1) * 8 } else { column + 1 })
}
