//! Replaces the folder names in paths that may be a person's or a machine's.
//!
//! A home can be anywhere, and a driver can lie in the home of someone who is not running the
//! program. So outside the system's own folders, every name that is not a usual one becomes `dir1`,
//! `dir2` and so on. Equal paths stay equal, which `doctor` relies on.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::names::PrivateNames;
use super::texts::TextPlace;
use super::vocabulary::{self, pattern};

const SEPARATORS: [char; 2] = ['/', '\\'];

/// Words joined by slashes. Capitalised words may have spaces between them, as in `Mary Jane Doe`.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r#"[^\s/\\:;,'"`‘’()<>\[\]|=]"#;
    let folder = format!("{letter}*(?: [A-Z]{letter}*){{0,3}}");
    pattern(&format!(r"{letter}*[/\\](?:{folder}[/\\])*{letter}*"))
});

#[derive(Default)]
pub struct FolderNames {
    numbers: HashMap<String, usize>,
}

/// One name in a path.
struct PathPart<'a> {
    name: &'a str,
    /// Where the name stands in the text.
    range: Range<usize>,
    /// The name before it, which is empty at the top of the tree.
    parent: &'a str,
    is_last: bool,
}

impl FolderNames {
    /// The unknown folder names in a text, each with its stand-in.
    pub fn unknown_in(&mut self, text: &str, place: TextPlace) -> Vec<(String, String)> {
        path_parts(text, place)
            .iter()
            .filter(|part| part.is_unknown())
            .map(|part| (part.name.to_owned(), self.stand_in(part.name)))
            .collect()
    }

    pub fn replace_in(&mut self, text: &str, place: TextPlace, names: &PrivateNames) -> String {
        let mut replaced = String::new();
        let mut copied = 0;
        for part in path_parts(text, place) {
            let stand_in = match names.stand_in_for(part.name) {
                Some(stand_in) if part.may_belong_to_someone() => stand_in.to_owned(),
                _ if part.is_unknown() => self.stand_in(part.name),
                _ => continue,
            };
            replaced.push_str(&text[copied..part.range.start]);
            replaced.push_str(&stand_in);
            copied = part.range.end;
        }
        replaced + &text[copied..]
    }

    fn stand_in(&mut self, name: &str) -> String {
        let next = self.numbers.len() + 1;
        let number = self.numbers.entry(name.to_owned()).or_insert(next);
        format!("{}{number}", vocabulary::FOLDER_STAND_IN)
    }
}

impl PathPart<'_> {
    fn is_unknown(&self) -> bool {
        let is_known_file = self.is_last && vocabulary::is_software_file(self.name);
        !is_known_file && !vocabulary::is_ordinary_folder(self.name)
    }

    /// `/opt/nvidia` is the vendor's folder even on a board whose user is called `nvidia`.
    fn may_belong_to_someone(&self) -> bool {
        !matches!(self.parent, "" | "opt" | "local")
    }
}

/// The names in all paths of a text that lead outside the system's own folders.
fn path_parts<'a>(text: &'a str, place: TextPlace) -> Vec<PathPart<'a>> {
    let mut parts = Vec::new();
    if !text.contains(SEPARATORS) {
        return parts;
    }
    for found in PATH.find_iter(text) {
        // A full stop after a path ends the sentence.
        let path = found.as_str().trim_end_matches('.');
        if !is_path(path, place) || vocabulary::is_system_path(without_option(path)) {
            continue;
        }
        let mut start = found.start();
        let mut parent = "";
        for name in path.split(SEPARATORS) {
            let end = start + name.len();
            parts.push(PathPart {
                name,
                range: start..end,
                parent,
                is_last: end == found.start() + path.len(),
            });
            parent = name;
            start = end + 1;
        }
    }
    parts
}

/// Removes a compiler's `-I` or `-L` from the start of a path, and a byte-order mark.
fn without_option(path: &str) -> &str {
    let path = path.trim_start_matches('\u{feff}');
    path.strip_prefix("-I")
        .or(path.strip_prefix("-L"))
        .unwrap_or(path)
}

/// Tells a path from such words as `read/write` and `GTX 260/PCIe/SSE2`.
fn is_path(text: &str, place: TextPlace) -> bool {
    if without_option(text).starts_with(['/', '\\', '~', '.']) {
        return true;
    }
    let is_likely_relative = text.contains('\\')
        || text.matches('/').count() > 1
        || text.ends_with('/')
        || vocabulary::is_software_file(text);
    is_likely_relative && !place.is_answer
}
