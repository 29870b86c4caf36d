//! Finds the headers that a program includes, so that a change in one can be noticed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::source::read_text;

const MOST_HEADERS: usize = 1024;

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The headers that a source names, those that they name, and so on. `folders` starts with the
/// source's own, and a header that is nowhere yet is expected there.
///
/// Conditions are not followed, so there may be more than a compiler reads. A name that a macro
/// makes is missed.
pub fn headers_of(source: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let own_folder = folders.first().cloned().unwrap_or_default();
    let mut unread = vec![(source.to_owned(), own_folder.clone())];
    let mut seen = HashSet::new();
    let mut headers = Vec::new();
    while let Some((text, beside)) = unread.pop() {
        for found in INCLUDE.captures_iter(&text) {
            let searched = [&beside].into_iter().chain(folders);
            let mut candidates = searched.map(|folder| folder.join(&found[1]));
            let header = candidates.find(|file| file.exists());
            let header = header.unwrap_or_else(|| own_folder.join(&found[1]));
            let identity = header.canonicalize().unwrap_or_else(|_| header.clone());
            if headers.len() < MOST_HEADERS && seen.insert(identity) {
                let folder = header.parent().map(Path::to_owned);
                unread.extend(read_text(&header).zip(folder));
                headers.push(header);
            }
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn headers_are_followed_through_folders_and_cycles() {
        let root = tempfile::tempdir().unwrap();
        let path = |name| root.path().join(name);
        for folder in ["own", "more"] {
            fs::create_dir(path(folder)).unwrap();
        }
        fs::write(path("more/a.h"), "#include \"b.h\"").unwrap();
        fs::write(path("more/b.h"), "#include \"../more/a.h\"").unwrap();
        fs::write(path("own/b.h"), "").unwrap();

        let source = " # include <a.h>\n// #include \"no.h\"\n#include \"later.h\"";
        assert_eq!(
            headers_of(source, &["own", "more"].map(path)),
            ["more/a.h", "own/later.h", "more/b.h"].map(path)
        );
    }
}
