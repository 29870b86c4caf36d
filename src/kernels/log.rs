//! Makes a compiler's log one that an editor can jump from.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::source::{COMMAND_LINE, STAND_IN_NAME};
use crate::snapshot::build_log;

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

/// A header that a compiler has found in the folder that it works in.
static IN_WORKING_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)(^|: |from )(?:\./)+([^:\n]+:\d)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// `FILE:LINE:COLUMN: error: MESSAGE`, where the column may be absent.
static ERROR_WITH_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(.+?):(\d{1,9})(?::(\d{1,9}))?: (?:fatal )?error: (.*)$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The first error of a log whose names are the user's.
#[derive(Debug, PartialEq)]
pub struct CompilerError<'a> {
    pub message: &'a str,
    pub place: Option<SourcePlace<'a>>,
}

/// Lines and columns count from 1, and columns count bytes.
#[derive(Debug, PartialEq)]
pub struct SourcePlace<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: Option<usize>,
}

pub fn first_error(log: &str) -> Option<CompilerError<'_>> {
    let line = log.lines().nth(build_log::first_error_line(log)?)?;
    let Some(found) = ERROR_WITH_PLACE.captures(line) else {
        return Some(CompilerError {
            message: line.trim_start_matches("error: "),
            place: None,
        });
    };
    let part = |number| found.get(number).map(|part| part.as_str());
    Some(CompilerError {
        message: part(4)?,
        place: Some(SourcePlace {
            file: part(1)?,
            line: part(2)?.parse().ok()?,
            column: part(3).and_then(|column| column.parse().ok()),
        }),
    })
}

/// How the files that a compiler saw differ from those that the user knows.
#[derive(Clone, Default)]
pub struct LogNames {
    /// The source's name, as the user typed it.
    pub file: String,
    /// The start of the paths of the headers beside it.
    pub own_folder: String,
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
        let beside_file =
            |found: &Captures| format!("{}{}{}", &found[1], self.own_folder, &found[2]);
        log = IN_WORKING_FOLDER
            .replace_all(&log, beside_file)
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
            own_folder: "sub/".to_owned(),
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
    fn the_first_error_has_its_place_if_the_compiler_gives_one() {
        let log = rewritten("warning: input.cl:4:1: a\nerror: ././a b.h:3:14: no such type");
        let place = SourcePlace {
            file: "sub/a b.h",
            line: 3,
            column: Some(14),
        };
        let error = first_error(&log).unwrap();
        assert_eq!((error.message, error.place), ("no such type", Some(place)));

        let error = first_error("error: unknown option").unwrap();
        assert_eq!((error.message, error.place), ("unknown option", None));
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
