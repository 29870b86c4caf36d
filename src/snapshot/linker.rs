//! What the dynamic linker says when it cannot load a library, and what a trace of it shows.
//!
//! Its words are read here, once. All other code decides by [`LinkerError`].

use std::fmt;

use serde::{Deserialize, Serialize};

/// The folders in which the dynamic linker looks before the system's.
pub const SEARCH_PATH: &str = "LD_LIBRARY_PATH";
/// The libraries that the dynamic linker loads into a program before all others.
pub const PRELOAD: &str = "LD_PRELOAD";

/// Why the dynamic linker could not load a library.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LinkerError {
    /// The library, or one that it needs, is not there.
    NotFound { file: String },
    /// `file` is older than the copy that `needed_by` was built with.
    VersionMissing {
        file: String,
        version: String,
        needed_by: String,
    },
    /// `file` uses a function that no loaded library has.
    SymbolMissing { file: String, symbol: String },
    /// A 32-bit library in a 64-bit program, or the other way round.
    WrongWordSize { file: String },
    /// The user may not read the file.
    Denied { file: String },
    /// The file is there, and is damaged or unfit in some other way.
    Unusable { file: String },
    #[default]
    #[serde(other)]
    Other,
}

/// What a trace of the dynamic linker showed in one process.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct LinkerTrace {
    /// The libraries that other libraries asked for while running, and did not get.
    pub failed_opens: Vec<FailedOpen>,
    /// The libraries that were loaded in place of the system's own.
    pub shadows: Vec<ShadowingLibrary>,
    /// The folders in `LD_LIBRARY_PATH` from which a library was loaded.
    pub search_folders: Vec<String>,
    /// The library whose start-up code was running when the process ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub died_in: Option<String>,
}

/// A call of `dlopen` that failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FailedOpen {
    /// The name that was asked for.
    pub library: String,
    pub opened_by: String,
    pub error: LinkerError,
}

/// A library that was loaded although the system has another of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ShadowingLibrary {
    pub path: String,
    pub system_copy: String,
}

impl LinkerError {
    /// Reads a message of `dlerror`, in glibc's words or in musl's.
    pub fn parse(message: &str) -> Self {
        Self::in_glibc(message)
            .or_else(|| Self::in_musl(message))
            .unwrap_or_default()
    }

    fn in_glibc(message: &str) -> Option<Self> {
        if let Some((file, reason)) = split_at(message, ": cannot open shared object file: ") {
            return Some(if reason.starts_with("No such file") {
                Self::NotFound { file }
            } else if reason.starts_with("Permission denied") {
                Self::Denied { file }
            } else {
                Self::Unusable { file }
            });
        }
        if let Some((file, rest)) = split_at(message, ": version `") {
            let (version, rest) = rest.split_once("' not found (required by ")?;
            return Some(Self::VersionMissing {
                file,
                version: version.to_owned(),
                needed_by: rest.rsplit_once(')')?.0.to_owned(),
            });
        }
        if let Some((file, rest)) = split_at(message, ": undefined symbol: ") {
            let symbol = rest.split([',', ' ']).next()?.to_owned();
            return Some(Self::SymbolMissing { file, symbol });
        }
        if let Some((file, _)) = split_at(message, ": wrong ELF class") {
            return Some(Self::WrongWordSize { file });
        }
        let (file, _) = split_at(message, ": file too short")
            .or_else(|| split_at(message, ": invalid ELF header"))?;
        Some(Self::Unusable { file })
    }

    fn in_musl(message: &str) -> Option<Self> {
        if let Some(rest) = message.strip_prefix("Error relocating ") {
            let (file, symbol) = rest.strip_suffix(": symbol not found")?.split_once(": ")?;
            return Some(Self::SymbolMissing {
                file: file.to_owned(),
                symbol: symbol.to_owned(),
            });
        }
        let rest = message.strip_prefix("Error loading shared library ")?;
        let (file, _) = split_at(rest, ": No such file")?;
        Some(Self::NotFound { file })
    }

    /// The file that the error is about.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::NotFound { file }
            | Self::VersionMissing { file, .. }
            | Self::SymbolMissing { file, .. }
            | Self::WrongWordSize { file }
            | Self::Denied { file }
            | Self::Unusable { file } => Some(file),
            Self::Other => None,
        }
    }

    /// Whether it says that the OpenCL loader lacks a version or a function of the API.
    pub fn is_lack_in_loader(&self) -> bool {
        match self {
            Self::VersionMissing { version, .. } => version.starts_with("OPENCL_"),
            Self::SymbolMissing { symbol, .. } => symbol
                .strip_prefix("cl")
                .is_some_and(|rest| rest.starts_with(char::is_uppercase)),
            _ => false,
        }
    }

    /// The file of which there is no copy that this program could load, if that is the error.
    pub fn lacking_file(&self) -> Option<&str> {
        match self {
            Self::NotFound { file } | Self::WrongWordSize { file } => Some(file),
            _ => None,
        }
    }

    /// The file that is not there, if that is the error.
    pub fn missing_file(&self) -> Option<&str> {
        match self {
            Self::NotFound { file } => Some(file),
            _ => None,
        }
    }
}

/// What all versions of a library have in common: `libLLVM` for `libLLVM-15.so.1` and `libLLVM.so.19`.
pub fn library_stem(path: &str) -> Option<&str> {
    let (name, _) = super::file_name(path).split_once(".so")?;
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c)))
}

/// The file that stands before `words`, and what follows them. Whoever printed the message may have
/// put words of their own first.
fn split_at<'a>(message: &'a str, words: &str) -> Option<(String, &'a str)> {
    let (before, after) = message.split_once(words)?;
    Some((before.rsplit(": ").next()?.to_owned(), after))
}

impl fmt::Display for LinkerError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound { file } => write!(f, "{file} is not there"),
            Self::VersionMissing {
                file,
                version,
                needed_by,
            } => write!(f, "{file} lacks version {version}, which {needed_by} needs"),
            Self::SymbolMissing { file, symbol } => {
                write!(f, "{file} needs {symbol}, which no library has")
            }
            Self::WrongWordSize { file } => write!(f, "{file} is built for another word size"),
            Self::Denied { file } => write!(f, "this user may not read {file}"),
            Self::Unusable { file } => write!(f, "{file} cannot be loaded"),
            Self::Other => f.write_str("the dynamic linker refuses it"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_is_read_from_either_c_library_and_behind_a_prefix() {
        for message in [
            "liba.so: cannot open shared object file: No such file or directory",
            "dlerror: liba.so: cannot open shared object file: No such file or directory",
            "Error loading shared library liba.so: No such file or directory (needed by /libb.so)",
        ] {
            assert_eq!(LinkerError::parse(message).missing_file(), Some("liba.so"));
        }
    }

    #[test]
    fn a_version_error_names_the_old_library_and_the_one_that_needs_more() {
        let message = "/opt/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by /a.so)";
        let expected = LinkerError::VersionMissing {
            file: "/opt/libstdc++.so.6".to_owned(),
            version: "GLIBCXX_3.4.29".to_owned(),
            needed_by: "/a.so".to_owned(),
        };
        assert_eq!(LinkerError::parse(message), expected);
    }

    #[test]
    fn other_words_name_no_file() {
        assert_eq!(LinkerError::parse("out of memory").file(), None);
    }
}
