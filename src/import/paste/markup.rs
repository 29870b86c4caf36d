//! Splits a file into lines, and removes colours, HTML, Markdown and quoting from them.

use std::borrow::Cow;

use super::line::{LineEnd, LineWidth, TextLine};
use crate::import::limit::Limit;

/// Reports put errors in angle brackets too, so a tag without attributes needs a known name.
#[rustfmt::skip]
const INLINE_TAGS: [&str; 13] = [
    "code", "tt", "samp", "span", "font", "a", "b", "i", "u", "em", "strong", "details", "blockquote",
];
const LINE_BREAKING_TAGS: [&str; 7] = ["pre", "p", "div", "br", "li", "tr", "td"];

#[rustfmt::skip]
const REPLACEMENTS: [(&str, &str); 12] = [
    ("\r", "\n"), ("\0", ""), ("\u{a0}", " "), ("\u{feff}", ""), ("\u{200b}", ""), ("\\_", "_"),
    ("[code]", "\n"), ("[/code]", "\n"), ("[CODE]", "\n"), ("[/CODE]", "\n"), ("{code}", "\n"), ("{noformat}", "\n"),
];

/// The lines that are not blank, without markup.
pub fn plain_lines(text: &str) -> Result<Vec<TextLine>, Limit> {
    let mut splitter = LineSplitter::default();
    // Old Macs end a line with a carriage return alone.
    let line_break = if text.contains('\n') { '\n' } else { '\r' };
    for (index, source) in text.split_inclusive(line_break).enumerate() {
        if source.trim_ascii().is_empty() {
            continue;
        }
        // Markup can hide line breaks, so one line of the file may become several.
        for piece in decode(source).split_inclusive('\n') {
            splitter.push(index + 1, piece);
            Limit::LINES.check(splitter.lines.len())?;
        }
    }
    Ok(splitter.lines)
}

#[derive(Default)]
struct LineSplitter {
    lines: Vec<TextLine>,
    fences_since_last_line: usize,
}

impl LineSplitter {
    fn push(&mut self, number: usize, piece: &str) {
        let coloured = piece.trim_end_matches('\n');
        let source = without_colours(coloured);
        let unquoted = without_quoting(&source);
        if is_fence(unquoted) {
            self.fences_since_last_line += 1;
            return;
        }
        let text = without_backticks(unquoted);
        if text.trim().is_empty() {
            return;
        }
        // A closing backtick shows that the line is whole, just as a line break does.
        let is_whole = piece.ends_with(['\n', '`']);
        self.lines.push(TextLine {
            number,
            text: text.to_owned(),
            width: LineWidth::of(&source),
            fences_before: std::mem::take(&mut self.fences_since_last_line),
            starts_stream: false,
            end: if is_whole {
                LineEnd::Whole
            } else {
                LineEnd::EndOfFile
            },
        });
    }
}

fn decode(source: &str) -> Cow<'_, str> {
    let mut text = without_html_tags(source);
    if text.contains('&') {
        text = html_escape::decode_html_entities(&text).into_owned().into();
    }
    let is_plain = |byte: u8| byte.is_ascii() && !b"\r\0\\[{".contains(&byte);
    if text.bytes().all(is_plain) {
        return text;
    }
    for (from, to) in REPLACEMENTS {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    text
}

fn without_html_tags(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('<') else {
        return text.into();
    };
    let mut plain = start.to_owned();
    for piece in rest.split('<') {
        match piece.split_once('>') {
            Some((tag, after)) if is_one_of(tag, &LINE_BREAKING_TAGS) => {
                plain.push('\n');
                plain.push_str(after);
            }
            Some((tag, after)) if is_inline(tag) => plain.push_str(after),
            _ => {
                plain.push('<');
                plain.push_str(piece);
            }
        }
    }
    plain.into()
}

fn is_inline(tag: &str) -> bool {
    tag.starts_with('/') || tag.contains("=\"") || is_one_of(tag, &INLINE_TAGS)
}

fn is_one_of(tag: &str, names: &[&str]) -> bool {
    let name = tag.trim_matches('/').split(' ').next().unwrap_or_default();
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn without_colours(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}

fn without_quoting(mut line: &str) -> &str {
    while let Some(quoted) = line.trim_start().strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    line
}

/// Whether the line opens or closes a block of code, perhaps naming a language.
fn is_fence(line: &str) -> bool {
    let line = line.trim();
    let language = line.trim_matches(['`', '~']).trim();
    let is_language = |c: char| c.is_ascii_alphanumeric() || c == '-';
    (line.starts_with("```") || line.starts_with("~~~")) && language.chars().all(is_language)
}

fn without_backticks(line: &str) -> &str {
    let trimmed = line.trim();
    if trimmed.starts_with('`') || trimmed.ends_with('`') {
        trimmed.trim_matches('`')
    } else {
        line
    }
}

/// Whether the text is a mail's source, in which `=` ends broken lines and `=20` stands for a last space.
pub fn is_quoted_printable(text: &str) -> bool {
    let is_encoded = |line: &&str| {
        let is_broken =
            (73..=76).contains(&line.len()) && line.ends_with('=') && !line.ends_with("==");
        is_broken || line.ends_with("=20") && !line.contains("CL_")
    };
    let has_header = text.contains("Encoding: quoted-printable");
    text.lines().filter(is_encoded).count() >= if has_header { 1 } else { 3 }
}
