//! Why a loader or a driver could not be loaded.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a loader or a driver could not be loaded. Code decides by the kind, and shows the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "StoredLoadError")]
pub struct LoadError {
    #[serde(rename = "error")]
    pub message: String,
    #[serde(rename = "error_kind")]
    pub kind: LoadErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LoadErrorKind {
    /// The dynamic linker refused the library. The message is the linker's own.
    Linker,
    /// On Windows: the library's file is not there.
    LibraryMissing,
    /// On Windows: the library is there, and a DLL that it needs is not.
    DependencyMissing,
    /// On Windows: the library, or a DLL that it needs, is damaged or built for another processor.
    WrongFormat,
    /// The library that stands in the loader's place lacks OpenCL's functions.
    NotALoader,
    /// The `.icd` file may not be read by this user.
    FileDenied,
    /// The `.icd` file cannot be read for another reason.
    FileUnreadable,
    /// The `.icd` file names no library.
    FileEmpty,
    /// The library lacks the function through which a driver lists its platforms.
    NoEntryPoint,
    /// The library offers a platform, and the loader does not list it.
    PassedOver,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredLoadError {
    /// Why it did not load, in the dynamic linker's words where it gave any.
    error: String,
    error_kind: Option<LoadErrorKind>,
}

impl LoadError {
    pub fn new(kind: LoadErrorKind, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            kind,
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<StoredLoadError> for LoadError {
    fn from(stored: StoredLoadError) -> Self {
        let kind = stored
            .error_kind
            .unwrap_or_else(|| kind_in_first_release(&stored.error));
        Self::new(kind, stored.error)
    }
}

/// The first release stored the message alone. These are the messages that it wrote.
fn kind_in_first_release(message: &str) -> LoadErrorKind {
    match message {
        "the file's first line names no library" => LoadErrorKind::FileEmpty,
        "the library has no clIcdGetPlatformIDsKHR" => LoadErrorKind::NoEntryPoint,
        "the library offers a platform, and the loader passed it over" => LoadErrorKind::PassedOver,
        _ if message.starts_with("cannot read the file: Permission") => LoadErrorKind::FileDenied,
        _ if message.starts_with("cannot read the file: ") => LoadErrorKind::FileUnreadable,
        _ if message.ends_with(" is no OpenCL loader") => LoadErrorKind::NotALoader,
        _ => LoadErrorKind::Linker,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn kind(stored: serde_json::Value) -> LoadErrorKind {
        serde_json::from_value::<LoadError>(stored).unwrap().kind
    }

    #[test]
    fn an_error_of_the_first_release_gets_its_kind() {
        let denied = json!({ "error": "cannot read the file: Permission denied (os error 13)" });
        assert_eq!(kind(denied), LoadErrorKind::FileDenied);
        let missing = json!({ "error": "libgone.so: cannot open shared object file" });
        assert_eq!(kind(missing), LoadErrorKind::Linker);
    }

    #[test]
    fn a_stored_kind_counts_whatever_the_message_says() {
        let reworded = json!({ "error": "there is nothing in it", "error_kind": "file_empty" });
        assert_eq!(kind(reworded), LoadErrorKind::FileEmpty);
    }
}
