//! A file of requirements, with one on each line and comments that start with `#`.

use super::parse::{OPERATOR_CHARACTERS, RequirementError};
use super::requirement::Requirement;
use super::words::inside_quotes;

#[derive(Debug, thiserror::Error)]
pub enum RequirementFileError {
    // A file that was emptied by accident must not let every device pass.
    #[error("it holds no requirement")]
    Empty,
    #[error("line {0}: {1}")]
    Malformed(usize, RequirementError),
    #[error(
        "line {0} seems to hold more than one requirement; give each a line of its own, or put the value in quotes"
    )]
    SeveralOnOneLine(usize),
    #[error("line {0} holds characters that are not text; save the file as UTF-8")]
    NotText(usize),
}

pub fn parse_file(text: &str) -> Result<Vec<Requirement>, RequirementFileError> {
    let text = plain_characters(text);
    let mut requirements = Vec::new();
    for (line, line_number) in text.lines().zip(1..) {
        if line.contains('\0') {
            return Err(RequirementFileError::NotText(line_number));
        }
        let line = without_comment(line).trim();
        // Spreadsheets end lines with separators, and people who copy from a shell keep its quotes.
        let line = line.trim_end_matches([',', ';']).trim_end();
        let line = inside_quotes(line).unwrap_or(line);
        if line.is_empty() {
            continue;
        }
        // This stands for bytes that were not UTF-8. It would never match a device's text.
        if line.contains(char::REPLACEMENT_CHARACTER) {
            return Err(RequirementFileError::NotText(line_number));
        }
        if has_second_operator(line) {
            return Err(RequirementFileError::SeveralOnOneLine(line_number));
        }
        match line.parse() {
            Ok(requirement) => requirements.push(requirement),
            Err(error) => return Err(RequirementFileError::Malformed(line_number, error)),
        }
    }
    if requirements.is_empty() {
        return Err(RequirementFileError::Empty);
    }
    Ok(requirements)
}

/// Undoes what word processors, web pages and other systems' editors do to typed text.
fn plain_characters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\r' => plain.push('\n'),
            '“' | '”' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '≥' => plain.push_str(">="),
            '≤' => plain.push_str("<="),
            '≠' => plain.push_str("!="),
            // A zero-width space, the byte-order mark of a joined file, and the end mark of DOS.
            '\u{200b}' | '\u{feff}' | '\u{1a}' => {}
            _ => plain.push(character),
        }
    }
    plain
}

/// A `#` between quotation marks is part of a value.
fn without_comment(line: &str) -> &str {
    let mut open_quote = None;
    for (position, character) in line.char_indices() {
        match (open_quote, character) {
            (None, '#') => return &line[..position],
            (None, '"' | '\'') if line[position + 1..].contains(character) => {
                open_quote = Some(character);
            }
            (Some(quote), _) if character == quote => open_quote = None,
            _ => {}
        }
    }
    line
}

/// In `name!~a100 version>=2.0`, all after the first operator would be taken for a name.
fn has_second_operator(line: &str) -> bool {
    let line = line.trim_start_matches('!');
    let Some(start) = line.find(OPERATOR_CHARACTERS) else {
        return false;
    };
    let value = line[start..].trim_start_matches(|character: char| {
        OPERATOR_CHARACTERS.contains(&character) || character.is_whitespace()
    });
    inside_quotes(value).is_none() && value.contains(OPERATOR_CHARACTERS)
}
