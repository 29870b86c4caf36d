//! Drivers that are registered on Windows, and that its loader does not try.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct IgnoredDriver {
    /// The variable or registry key that names the library.
    pub registration: String,
    /// The library exactly as it is named there.
    pub library: String,
    pub reason: IgnoreReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum IgnoreReason {
    /// The entry's value is a number other than 0.
    Disabled,
    /// The entry's value is of another type than DWORD.
    NotADword,
    /// The entry's value is longer than a DWORD, so the loader reads no further in the key.
    OversizedValue,
    /// The entry comes after one with an oversized value.
    AfterOversizedValue,
    /// A variable names it, and the loader of an elevated process reads no variable.
    Elevated,
    /// Its display adapter waits for Windows to be restarted.
    AwaitsRestart,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}
