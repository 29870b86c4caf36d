//! Text that is safe to show.
//!
//! Drivers and files can hold escape sequences. Everything that reaches a terminal is a [`Text`], so
//! none of them can get through.

use std::fmt;
use std::ops::Deref;

use textwrap::WordSplitter;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::snapshot::is_unsafe;

/// One line in which no character can act on a terminal. The only way to make one is to escape a string.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(String);

impl From<String> for Text {
    fn from(raw: String) -> Self {
        if !raw.contains(is_unsafe) {
            return Self(raw);
        }
        let mut escaped = String::with_capacity(raw.len() + 8);
        for c in raw.chars() {
            if is_unsafe(c) {
                escaped.extend(c.escape_default())
            } else {
                escaped.push(c)
            }
        }
        Self(escaped)
    }
}

impl From<&str> for Text {
    fn from(raw: &str) -> Self {
        raw.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Text {
    /// In terminal cells.
    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// At most `width` cells, ending in `…` if anything is cut.
    pub fn cut(&self, width: usize) -> Self {
        if self.start(width).len() == self.len() {
            return self.clone();
        }
        match width.checked_sub(1) {
            Some(room) => Self(format!("{}…", self.start(room).trim_end())),
            None => Self::default(),
        }
    }

    /// The same, but a word is cut in two only if it is the first.
    pub fn cut_after_word(&self, width: usize) -> Self {
        let cut = self.cut(width);
        let kept = cut.strip_suffix('…').filter(|_| cut != *self);
        let splits_a_word = |kept: &&str| self[kept.len()..].starts_with(char::is_alphanumeric);
        match kept
            .filter(splits_a_word)
            .and_then(|kept| kept.rsplit_once([' ', '-']))
        {
            Some((words, _)) => Self(format!("{}…", words.trim_end_matches([',', ';', ':']))),
            None => cut,
        }
    }

    /// At least one line, each of at most `width` cells. Words stay whole if they can, so that an
    /// option or a path can still be copied.
    pub fn wrap(&self, width: usize) -> Vec<Self> {
        wrap(self, width, WordSplitter::NoHyphenation)
    }

    /// For a narrow cell: at most `most_lines`, of which the last ends in `…` if there is more.
    /// Lines also break after hyphens.
    pub fn wrap_within(&self, width: usize, most_lines: usize) -> Vec<Self> {
        // A value can be very long, so only a little more than can be shown is wrapped.
        let enough = self.start(width.max(1) * (most_lines + 1) + 1);
        let mut lines = wrap(enough, width, WordSplitter::HyphenSplitter);
        if lines.len() > most_lines {
            lines.truncate(most_lines.saturating_sub(1));
            let mut rest = enough;
            for line in &lines {
                rest = rest.strip_prefix(&**line).unwrap_or(rest).trim_start();
            }
            lines.push(Self(format!("{rest}…")).cut(width));
        }
        lines
    }

    /// The longest start that fits in `width` cells.
    fn start(&self, width: usize) -> &str {
        let mut used = 0;
        for (position, character) in self.char_indices() {
            used += character.width().unwrap_or(0);
            if used > width {
                return &self[..position];
            }
        }
        self
    }
}

fn wrap(safe: &str, width: usize, splitter: WordSplitter) -> Vec<Text> {
    if safe.width() <= width {
        return vec![Text(safe.to_owned())];
    }
    let options = textwrap::Options::new(width.max(1)).word_splitter(splitter);
    textwrap::wrap(safe, options)
        .into_iter()
        .map(|line| Text(line.into_owned()))
        .collect()
}

/// `1 device`, `2 devices`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_acts_on_a_terminal_is_left() {
        assert_eq!(
            &*Text::from("a\x1b[2J\n\u{9b}\u{202e}é"),
            r"a\u{1b}[2J\n\u{9b}\u{202e}é"
        );
    }

    #[test]
    fn cuts_count_cells() {
        assert_eq!(&*Text::from("显卡显卡").cut(6), "显卡…");
        assert_eq!(&*Text::from("four").cut(4), "four");
        assert_eq!(&*Text::from("four").cut(0), "");
        assert_eq!(
            Text::from("one two three four").wrap_within(8, 2),
            ["one two".into(), "three f…".into()]
        );
    }
}
