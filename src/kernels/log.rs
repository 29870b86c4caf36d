//! Makes a compiler's log one that an editor can jump from.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::source::{COMMAND_LINE, STAND_IN_NAME};

/// A line of the whole source, as the compilers that ignore `#line` name it.
static LINE_OF_WHOLE_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)(^|\s)(?:input\.cl|<kernel>|<source>|<program source>):(\d{1,9})";
    Regex::new(pattern).expect("the pattern is valid")
});

/// PoCL puts the severity before the place, where no editor looks for one.
static SEVERITY_FIRST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(error|warning|note): (.+?:\d+:\d+)(?: <Spelling=[^>\n]*>)?: ";
    Regex::new(pattern).expect("the pattern is valid")
});

/// How the files that a compiler saw differ from those that the user knows.
#[derive(Clone, Default)]
pub struct LogNames {
    /// The source's name, as the user typed it.
    pub file: String,
    /// How many lines were put before the source.
    pub preamble_length: usize,
    /// Each path that the compiler was given, with the user's own. They are replaced in order.
    pub folders: Vec<(String, String)>,
}

impl LogNames {
    pub fn apply_to(&self, log: &str) -> String {
        let log = log.replace("\r\n", "\n");
        let mut log = LINE_OF_WHOLE_SOURCE
            .replace_all(&log, |found: &Captures| self.own_line(found))
            .into_owned();
        for (given, known) in &self.folders {
            log = log.replace(given, known);
        }
        let log = log.replace(STAND_IN_NAME, &self.file);
        SEVERITY_FIRST.replace_all(&log, "$2: $1: ").into_owned()
    }

    fn own_line(&self, found: &Captures) -> String {
        let space = &found[1];
        let line: usize = found[2].parse().unwrap_or_default();
        if line > self.preamble_length {
            format!("{space}{STAND_IN_NAME}:{}", line - self.preamble_length)
        } else {
            format!("{space}{COMMAND_LINE}:{}", line.saturating_sub(1))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(log: &str) -> String {
        let names = LogNames {
            file: "input.cl".to_owned(),
            preamble_length: 3,
            folders: vec![("/tmp/x/0/".to_owned(), "my headers/".to_owned())],
        };
        names.apply_to(log)
    }

    #[test]
    fn the_place_comes_first_under_the_users_own_name() {
        assert_eq!(
            rewritten("error: /tmp/x/0/a.h:3:14: no such type\r\nerror: no place: here"),
            "my headers/a.h:3:14: error: no such type\nerror: no place: here"
        );
    }

    #[test]
    fn a_line_is_the_users_whether_or_not_the_compiler_heeds_our_directive() {
        assert_eq!(
            rewritten("clexplore-source.cl:5:1: error: x"),
            "input.cl:5:1: error: x"
        );
        assert_eq!(
            rewritten("included from input.cl:8:"),
            "included from input.cl:5:"
        );
        assert_eq!(
            rewritten("input.cl:2:9: note: x"),
            "<command line>:1:9: note: x"
        );
    }
}
