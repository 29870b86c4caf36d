//! Lines that come from the person who pasted a report: shell prompts, and marks for a cut.

use std::path::Path;

const PROMPT_SIGNS: [char; 5] = ['$', '#', '%', '>', '❯'];
const ELLIPSES: [&str; 3] = ["...", "…", "⋮"];
#[rustfmt::skip]
const WORDS_FOR_A_CUT: [&str; 12] = [
    "snip", "snipped", "cut", "omitted", "truncated", "skip", "skipped", "removed", "elided", "trimmed",
    "deleted", "shortened",
];
/// A longer line is a sentence that happens to hold such a word.
const MOST_WORDS_IN_A_MARK: usize = 8;

/// Whether the line is a shell's prompt, or a command that runs one of the `programs`.
pub fn is_prompt(line: &str, programs: &[&str]) -> bool {
    if is_command(line, programs) {
        return true;
    }
    let Some(sign_position) = line.find(PROMPT_SIGNS) else {
        return false;
    };
    let (place, from_sign) = line.split_at(sign_position);
    let command = from_sign.strip_prefix(PROMPT_SIGNS).unwrap_or(from_sign);
    let sign_stands_alone = command.is_empty() || command.starts_with(char::is_whitespace);
    let names_place = place.contains(['@', '~']) || place.contains(":\\") || place.contains(":/");
    let mut words = command.split_whitespace();
    let names_program = words.any(|word| is_program(word, programs));
    names_program || sign_stands_alone && (place.is_empty() || names_place)
}

/// Whether the line is one of the `programs` with nothing but options after it.
fn is_command(line: &str, programs: &[&str]) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| *word == "sudo");
    let starts_with_program = words.next().is_some_and(|word| is_program(word, programs));
    starts_with_program && words.all(|word| word.starts_with('-'))
}

/// Whether one of the line's words is one of the `programs`.
pub fn names_program(line: &str, programs: &[&str]) -> bool {
    line.split(|c: char| c.is_whitespace() || PROMPT_SIGNS.contains(&c))
        .any(|word| is_program(word, programs))
}

fn is_program(word: &str, programs: &[&str]) -> bool {
    let path = Path::new(word.trim_end_matches(".exe"));
    programs.iter().any(|program| path.ends_with(program))
}

/// Whether the line says that lines were left out here, as `[...]` and `-- snip --` do.
pub fn is_cut_mark(line: &str) -> bool {
    let words: Vec<&str> = line
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MOST_WORDS_IN_A_MARK + 1)
        .collect();
    if words.is_empty() {
        return line.contains("..") || line.contains(". .") || find_ellipsis(line).is_some();
    }
    if words.len() > MOST_WORDS_IN_A_MARK {
        return false;
    }
    let starts_with_ellipsis = find_ellipsis(line).is_some_and(|position| position <= 2);
    let is_set_off = !line.starts_with(char::is_alphabetic) || words.len() <= 3;
    let names_cut = is_set_off && words.iter().any(|word| is_word_for_a_cut(word));
    starts_with_ellipsis || names_cut || line.contains("-8<") || words == ["etc"]
}

fn is_word_for_a_cut(word: &str) -> bool {
    let mut known_words = WORDS_FOR_A_CUT.iter();
    known_words.any(|known| known.eq_ignore_ascii_case(word))
}

/// Where the first ellipsis begins.
pub fn find_ellipsis(text: &str) -> Option<usize> {
    ELLIPSES.iter().filter_map(|dots| text.find(dots)).min()
}
