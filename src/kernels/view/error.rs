//! The first error of a failed build, with the line that it is about.

use crate::document::{Block, Text, Tone};
use crate::kernels;
use crate::snapshot::{Build, BuildStatus};

/// Of a longer line, the part around the error is shown.
const MOST_BEFORE: usize = 60;
const MOST_AFTER: usize = 60;

pub fn first_error(build: &Build) -> Vec<Block> {
    let error = kernels::first_error(&build.log).filter(|_| build.status != BuildStatus::Ok);
    let Some(error) = error else {
        return Vec::new();
    };
    let message = Text::from(format!("error: {}", error.message));
    let mut blocks = vec![Block::Paragraph(Tone::Bad.of(message.cut(400)))];
    let Some(place) = error.place else {
        return blocks;
    };
    let column = place.column.map(|column| format!(":{column}"));
    let mut lines = vec![format!(
        "--> {}:{}{}",
        place.file,
        place.line,
        column.unwrap_or_default()
    )];
    if let Some(line) = &build.faulty_line {
        lines.extend(excerpt(line, place.line, place.column));
    }
    blocks.push(Block::Code(lines.into_iter().map(Text::from).collect()));
    blocks
}

/// The line under its number and, if the column is known, a mark below that.
fn excerpt(line: &str, number: usize, column: Option<usize>) -> Vec<String> {
    let parts = column.and_then(|column| line.split_at_checked(column.checked_sub(1)?));
    let (before, after) = parts.unwrap_or(("", line));
    let skipped = before.chars().count().saturating_sub(MOST_BEFORE);
    let before: String = before.chars().skip(skipped).collect();
    let lead = if skipped > 0 { "…" } else { "" };
    let before = Text::from(format!("{lead}{}", before.trim_start().replace('\t', " ")));
    let room = MOST_AFTER + MOST_BEFORE.saturating_sub(before.width());
    let after = Text::from(after.trim_end().replace('\t', " ")).cut(room);

    let mut lines = vec![format!("{number} | {before}{after}")];
    if parts.is_some() {
        let margin = " ".repeat(number.to_string().len());
        lines.push(format!("{margin} | {}^", " ".repeat(before.width())));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_stands_under_the_error_after_tabs_and_wide_characters() {
        let lines = excerpt("\t/* 幅 */\ta = b;", 12, Some(16));
        assert_eq!(lines, ["12 | /* 幅 */ a = b;", "   |              ^"]);
        assert_eq!(excerpt("a = b;", 1, Some(99)), ["1 | a = b;"]);
    }

    #[test]
    fn of_a_long_line_the_part_with_the_error_is_shown() {
        let line = format!("{0}here{0}", "x".repeat(5000));
        let lines = excerpt(&line, 1, Some(5001));
        assert!(lines[0].len() < 140);
        let column_of = |line: &str, part| line.split(part).next().unwrap().chars().count();
        assert_eq!(column_of(&lines[0], "here"), column_of(&lines[1], "^"));
    }
}
