//! One broken rule: what was reported, what is required, and where the specification says so.

use serde::Serialize;

use crate::catalog::{QueryId, Scope};

pub const DEVICE_QUERIES: &str =
    "OpenCL API specification, Querying Devices, table of device queries";
pub const PLATFORM_QUERIES: &str = "OpenCL API specification, Querying Platform Info";
pub const EMBEDDED_PROFILE: &str = "OpenCL API specification, OpenCL Embedded Profile";
pub const REQUIRED_EXTENSIONS: &str = "OpenCL API specification, Required OpenCL Extensions";
pub const OPTIONAL_FEATURES: &str =
    "OpenCL API specification, appendix OpenCL 3.0 Backwards Compatibility";
pub const LANGUAGE_FEATURES: &str = "OpenCL C specification, Optional functionality, Features";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Violation {
    /// A name that stays the same from release to release.
    pub rule: &'static str,
    pub severity: ViolationSeverity,
    /// The queries whose values break the rule together, the main one first.
    pub queries: Vec<QueryId>,
    /// Such as `1 KiB`.
    pub reported: String,
    /// A clause such as `OpenCL 3.0 requires 32 KiB`.
    pub required: String,
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ViolationSeverity {
    Error,
    /// True by the letter, and common among good drivers.
    Note,
}

impl Violation {
    /// An error against the table that defines the first of the queries.
    pub(super) fn new(
        rule: &'static str,
        queries: &[QueryId],
        reported: impl Into<String>,
        required: impl Into<String>,
    ) -> Self {
        let source = match queries[0].scope() {
            Scope::Platform => PLATFORM_QUERIES,
            Scope::Device => DEVICE_QUERIES,
        };
        Self {
            rule,
            severity: ViolationSeverity::Error,
            queries: queries.to_vec(),
            reported: reported.into(),
            required: required.into(),
            source: source.to_owned(),
        }
    }

    pub(super) fn stated_in(mut self, source: impl Into<String>) -> Self {
        self.source = source.into();
        self
    }

    pub(super) fn into_note(mut self) -> Self {
        self.severity = ViolationSeverity::Note;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == ViolationSeverity::Error
    }

    /// Such as `1 KiB, and OpenCL 3.0 requires 32 KiB`.
    pub fn summary(&self) -> String {
        format!("{}, and {}", self.reported, self.required)
    }
}
