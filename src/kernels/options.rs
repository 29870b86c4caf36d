//! Sorts the user's compiler options into folders, macros and the rest.
//!
//! OpenCL takes all options as one string, and drivers differ in how they split it. So macros go
//! into the source, and folders are passed under paths that need no quotes.

use std::path::PathBuf;
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CompilerOptions {
    pub include_folders: Vec<PathBuf>,
    pub definitions: Vec<MacroDefinition>,
    /// Options that go to the compiler as they are.
    pub others: Vec<String>,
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
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("{0} needs a value after it")]
    MissingValue(&'static str),
    #[error("'{0}' is not a macro's name: expected NAME or NAME=VALUE")]
    BadMacroName(String),
    #[error("the value of {0} must be on one line")]
    SeveralLines(String),
    #[error("'{0}' is not an option; a compiler's options begin with a dash")]
    NotAnOption(String),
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

/// Reads options as an application would give them to `clBuildProgram`.
impl FromStr for CompilerOptions {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        let mut options = Self::default();
        let mut words = split_words(text)?.into_iter();
        while let Some(word) = words.next() {
            if let Some(folder) = value_of("-I", &word, &mut words)? {
                options.include_folders.push(folder.into());
            } else if let Some(definition) = value_of("-D", &word, &mut words)? {
                options.definitions.push(definition.parse()?);
            } else if word.starts_with('-') || !options.others.is_empty() {
                options.others.push(word);
            } else {
                return Err(OptionError::NotAnOption(word));
            }
        }
        Ok(options)
    }
}

fn split_words(text: &str) -> Result<Vec<String>, OptionError> {
    // On Windows a backslash separates folders, and escapes nothing.
    let text = if cfg!(windows) {
        text.replace('\\', "/")
    } else {
        text.to_owned()
    };
    shlex::split(&text).ok_or(OptionError::OpenQuote)
}

/// The value of an option such as `-I`, which is either joined to it or the next word.
fn value_of(
    option: &'static str,
    word: &str,
    rest: &mut impl Iterator<Item = String>,
) -> Result<Option<String>, OptionError> {
    match word.strip_prefix(option) {
        None => Ok(None),
        Some("") => rest
            .next()
            .map(Some)
            .ok_or(OptionError::MissingValue(option)),
        Some(joined) => Ok(Some(joined.to_owned())),
    }
}

impl CompilerOptions {
    /// The string for `clBuildProgram`, with these paths in place of the include folders.
    pub fn to_text(&self, include_paths: &[String]) -> String {
        let includes = include_paths
            .iter()
            .map(|path| format!("-I {}", quoted_if_needed(path)));
        let others = self.others.iter().map(|word| quoted_if_needed(word));
        includes.chain(others).collect::<Vec<_>>().join(" ")
    }

    pub fn chooses_language_version(&self) -> bool {
        self.others.iter().any(|word| word.starts_with("-cl-std="))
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
    fn folders_and_macros_are_taken_out_of_the_options() {
        let options: CompilerOptions =
            r#"-cl-std=CL3.0 -I "my headers" -Iinc -DN=4 -D 'SQ(x)=x * x' -D FAST -w"#
                .parse()
                .unwrap();
        assert_eq!(
            options.include_folders,
            ["my headers", "inc"].map(PathBuf::from)
        );
        let directives: String = options
            .definitions
            .iter()
            .map(MacroDefinition::directive)
            .collect();
        assert_eq!(
            directives,
            "#define N 4\n#define SQ(x) x * x\n#define FAST 1\n"
        );
        assert_eq!(
            options.to_text(&["/a".to_owned()]),
            "-I /a -cl-std=CL3.0 -w"
        );
    }

    #[test]
    fn each_mistake_is_named() {
        for (text, error) in [
            ("-I 'open", OptionError::OpenQuote),
            ("-w -D", OptionError::MissingValue("-D")),
            ("-D 4x=1", OptionError::BadMacroName("4x".into())),
            ("-D =1", OptionError::BadMacroName("".into())),
            (
                "-D 'A=1\n#include <x>'",
                OptionError::SeveralLines("A".into()),
            ),
            ("fast", OptionError::NotAnOption("fast".into())),
        ] {
            assert_eq!(text.parse::<CompilerOptions>(), Err(error), "{text}");
        }
    }
}
