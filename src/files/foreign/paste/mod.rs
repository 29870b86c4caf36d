//! Undoes what terminals, bug trackers, mail and logs do to a report.

mod prefix;
pub mod wrap;

use std::borrow::Cow;

use super::Limit;

const HTML_TAGS: [&str; 11] = [
    "pre",
    "code",
    "tt",
    "span",
    "font",
    "b",
    "p",
    "div",
    "br",
    "details",
    "blockquote",
];
const FORUM_TAGS: [&str; 6] = [
    "[code]",
    "[/code]",
    "[CODE]",
    "[/CODE]",
    "{code}",
    "{noformat}",
];

/// In this order, so that nothing is decoded twice.
#[rustfmt::skip]
const REPLACEMENTS: [(&str, &str); 16] = [
    ("\r", "\n"), ("\0", ""), ("\u{a0}", " "), ("\u{feff}", ""), ("\u{200b}", ""), ("\\_", "_"),
    ("&nbsp;", " "), ("&#160;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#34;", "\""),
    ("&apos;", "'"), ("&#39;", "'"), ("&#x27;", "'"), ("&amp;", "&"),
];

/// The text without colours, markup, quoting, blank lines or a prefix that all its lines share.
pub fn unpaste(text: &str) -> Cow<'_, str> {
    if line_count(text) > Limit::LINES.most {
        return text.into();
    }
    let mut text = without_html_tags(text);
    for (from, to) in REPLACEMENTS
        .into_iter()
        .chain(FORUM_TAGS.map(|tag| (tag, "\n")))
    {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    let mut plain = String::with_capacity(text.len());
    for line in text
        .split_inclusive('\n')
        .filter(|line| !line.trim().is_empty())
    {
        let line = without_colours(line);
        let bare = without_markdown(line.trim_end_matches('\n'));
        if !bare.trim().is_empty() {
            plain.push_str(bare);
            // A closing backtick shows as well as a line break does that the line is whole.
            plain.extend(line.ends_with(['\n', '`']).then_some('\n'));
        }
    }
    prefix::remove(&plain).unwrap_or(plain).into()
}

/// How many lines are not blank.
pub fn line_count(text: &str) -> usize {
    text.as_bytes()
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.trim_ascii().is_empty())
        .count()
}

/// Whether the line is a shell's prompt, or the command that printed the report.
pub fn is_prompt(line: &str) -> bool {
    let line = line.trim();
    let is_program = |word: &str| {
        ["clinfo", "oclinfo"].contains(&word.trim_end_matches(".exe").trim_start_matches("./"))
    };
    let mut words = line.split_whitespace();
    let is_command = words.find(|word| *word != "sudo").is_some_and(is_program)
        && words.all(|word| word.starts_with('-'));
    let has_sign = line.find(['$', '#', '%', '>', '❯']).is_some_and(|sign| {
        let (place, command) = line.split_at(sign);
        let is_place = place.contains(['@', '~']) || place.contains(":\\") || place.contains(":/");
        let stands_alone = command.chars().nth(1).is_none_or(char::is_whitespace);
        stands_alone && (is_place || place.is_empty()) || command.contains("clinfo")
    });
    is_command || has_sign
}

fn without_colours(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line).to_string().into()
    } else {
        line.into()
    }
}

fn without_markdown(mut line: &str) -> &str {
    while let Some(quoted) = line.trim_start().strip_prefix('>') {
        line = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    let trimmed = line.trim();
    let unfenced = trimmed.trim_matches(['`', '~']);
    let is_fence = trimmed.starts_with("```") || trimmed.starts_with("~~~");
    if is_fence
        && unfenced
            .trim()
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-')
    {
        ""
    } else if trimmed.starts_with('`') || trimmed.ends_with('`') {
        trimmed.trim_matches('`')
    } else {
        line
    }
}

/// Only tags of known names go, since clinfo puts its errors in angle brackets too.
fn without_html_tags(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split('<');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let tag = piece
            .split_once('>')
            .filter(|(tag, _)| !tag.contains('\n'))
            .and_then(|(tag, after)| {
                let name = tag.trim_matches('/').split(' ').next()?;
                Some((
                    HTML_TAGS
                        .into_iter()
                        .find(|known| known.eq_ignore_ascii_case(name))?,
                    after,
                ))
            });
        match tag {
            Some(("pre" | "p" | "div" | "br", after)) => plain.extend(["\n", after]),
            Some((_, after)) => plain.push_str(after),
            None => plain.extend(["<", piece]),
        }
    }
    plain.into()
}
