//! Finds the errors in a compiler's log.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

/// `error:` or `fatal error:`, at the start of a line or after a place. NVIDIA's assembler pads it.
static SEVERITY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)(?:^|: |^ptxas )(?:fatal error|error|fatal) *: ";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The position, counting from 0, of the line of the first error.
pub fn first_error_line(log: &str) -> Option<usize> {
    log.lines().position(is_error)
}

fn is_error(line: &str) -> bool {
    // A warning may quote the word, and so may a line of the source, which compilers indent or echo.
    let Some(found) = SEVERITY.find(line).filter(|_| !line.starts_with(' ')) else {
        return false;
    };
    let before = &line[..found.start()];
    !before.contains("warning") && !before.contains("note:")
}

fn is_warning(line: &str) -> bool {
    !line.starts_with(' ') && line.to_lowercase().contains("warning")
}

/// A log of about `limit` bytes at most. Errors, with the lines that belong to them, get room first.
pub fn shortened(log: &str, limit: usize) -> String {
    if log.len() <= limit {
        return log.to_owned();
    }
    let mut lines = Vec::new();
    let mut is_of_error = false;
    for line in log.lines() {
        is_of_error = is_error(line) || (is_of_error && !is_warning(line));
        lines.push((cut(line, limit / 2), is_of_error));
    }

    let mut is_kept = vec![false; lines.len()];
    let mut room = limit;
    for takes_errors in [true, false] {
        let candidates = lines.iter().zip(&mut is_kept);
        for ((line, _), is_kept) in candidates.filter(|(line, _)| line.1 == takes_errors) {
            let Some(rest) = room.checked_sub(line.len() + 1) else {
                break;
            };
            (room, *is_kept) = (rest, true);
        }
    }

    let marked: Vec<_> = lines.iter().zip(is_kept).collect();
    let mut kept = Vec::new();
    for run in marked.chunk_by(|one, next| !one.1 && !next.1) {
        kept.push(match run {
            [((line, _), true)] => line.to_string(),
            _ => format!("[{} lines of the log are left out]", run.len()),
        });
    }
    kept.join("\n")
}

fn cut(line: &str, limit: usize) -> Cow<'_, str> {
    if line.len() <= limit {
        return line.into();
    }
    let end = (0..=limit).rfind(|end| line.is_char_boundary(*end));
    let (kept, rest) = line.split_at(end.unwrap_or_default());
    format!("{kept} [{} more bytes of the log are left out]", rest.len()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_way_to_say_error_is_known() {
        for line in [
            "k.cl:3:5: error: use of undeclared identifier 'a'",
            "error: /tmp/k.cl:3:5: use of undeclared identifier 'a'",
            "<kernel>:1:10: fatal error: 'a.h' file not found",
            "ptxas error   : Entry function 'k' uses too much shared data",
            "Error: CL_BUILD_PROGRAM_FAILURE",
        ] {
            let log =
                format!("k.cl:1:1: warning: error: is a word\n  puts(\"a: error: \");\n{line}");
            assert_eq!(first_error_line(&log), Some(2), "{line}");
        }
        assert_eq!(first_error_line("1 error generated."), None);
    }

    #[test]
    fn errors_are_kept_before_warnings() {
        let warnings = "k.cl:1:1: warning: é\n".repeat(100);
        let log = format!("{warnings}k.cl:2:1: error: one\n  a = b;\n{warnings}error: two");
        let expected = "k.cl:1:1: warning: é\n[99 lines of the log are left out]\n\
                        k.cl:2:1: error: one\n  a = b;\n[100 lines of the log are left out]\nerror: two";
        assert_eq!(shortened(&log, 80), expected);
        assert_eq!(shortened(&log, log.len()), log);
    }
}
