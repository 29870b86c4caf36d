//! The user's options for the compilers.
//!
//! OpenCL takes all options as one string, and drivers differ in how they split it. So the macros
//! of `-D` go into the source, and the folders of `-I` are passed under paths that need no quotes.
//! The text of `--options` is passed as it is, so that it fails where an application's would.

use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerOptions {
    pub include_folders: Vec<PathBuf>,
    pub definitions: Vec<MacroDefinition>,
    /// What goes to the compiler as it is.
    pub text: String,
}

/// What `-D NAME[=VALUE]` defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MacroDefinition {
    /// With its parameters, if it has any.
    name: String,
    value: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("'{0}' is not a macro's name: expected NAME or NAME=VALUE")]
    BadMacroName(String),
    #[error("the value of {0} must be on one line")]
    SeveralLines(String),
}

impl FromStr for MacroDefinition {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let (identifier, parameters) = name.split_once('(').unwrap_or((name, ")"));
        if !is_identifier(identifier) || !parameters.ends_with(')') {
            return Err(OptionError::BadMacroName(name.to_owned()));
        }
        if text.contains(['\n', '\r']) || text.trim_end().ends_with('\\') {
            return Err(OptionError::SeveralLines(identifier.to_owned()));
        }
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl MacroDefinition {
    pub(super) fn directive(&self) -> String {
        format!("#define {} {}\n", self.name, self.value)
    }
}

pub(super) fn is_identifier(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_allowed)
}

impl CompilerOptions {
    /// The string for `clBuildProgram`, with these paths in place of the include folders.
    pub fn to_text(&self, include_paths: &[String]) -> String {
        let includes = include_paths.iter().map(|path| quoted_if_needed(path));
        let mut parts: Vec<_> = includes.map(|path| format!("-I {path}")).collect();
        parts.extend((!self.text.is_empty()).then(|| self.text.clone()));
        parts.join(" ")
    }

    pub fn chooses_language_version(&self) -> bool {
        self.words().any(|word| word.starts_with("-cl-std="))
    }

    /// The folders that `-I` names in the text, with or without quotes.
    pub fn folders_in_text(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let mut words = self.words();
        while let Some(word) = words.next() {
            folders.extend(match word.strip_prefix("-I") {
                Some("") => words.next(),
                joined => joined,
            });
        }
        let unquoted = folders.iter().map(|folder| folder.trim_matches('"'));
        unquoted.map(PathBuf::from).collect()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let mut is_quoted = false;
        let words = self.text.split(move |character: char| {
            is_quoted ^= character == '"';
            character.is_whitespace() && !is_quoted
        });
        words.filter(|word| !word.is_empty())
    }
}

fn quoted_if_needed(word: &str) -> String {
    if word.contains(char::is_whitespace) {
        format!("\"{word}\"")
    } else {
        word.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_passed_as_it_is_and_its_folders_are_known() {
        let text = r#"-cl-std=CL3.0  -I "my headers" -Iinc -DN="4 -Ino" -w"#;
        let options = CompilerOptions {
            text: text.to_owned(),
            ..CompilerOptions::default()
        };
        assert_eq!(options.to_text(&["/a".to_owned()]), format!("-I /a {text}"));
        assert_eq!(
            options.folders_in_text(),
            ["my headers", "inc"].map(PathBuf::from)
        );
        assert!(options.chooses_language_version());
    }

    #[test]
    fn a_macro_becomes_a_directive_or_a_named_mistake() {
        let directive = |text: &str| text.parse().map(|own| MacroDefinition::directive(&own));
        assert_eq!(directive("SQ(x)=x * x").unwrap(), "#define SQ(x) x * x\n");
        assert_eq!(directive("FAST").unwrap(), "#define FAST 1\n");
        for (text, error) in [
            ("4x=1", OptionError::BadMacroName("4x".into())),
            ("=1", OptionError::BadMacroName("".into())),
            ("A=1\n#include <x>", OptionError::SeveralLines("A".into())),
        ] {
            assert_eq!(directive(text), Err(error), "{text}");
        }
    }
}
