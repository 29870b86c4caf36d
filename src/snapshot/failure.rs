//! The ways in which a call into a driver goes wrong.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::ErrorCode;

/// Why a call gave no value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "StoredFailure")]
pub struct Failure {
    pub kind: FailureKind,
    /// The error's name, the signal, the exit status or the time waited.
    pub detail: String,
    /// The code that the call returned, when the kind is `Error`.
    #[serde(skip)]
    pub code: Option<ErrorCode>,
}

// In a file, an error's code is stored as part of its detail.
/// Why a call gave no value.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Failure"))]
struct StoredFailure {
    kind: FailureKind,
    /// The error's name, the signal, the exit status or the time waited.
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The call returned an OpenCL error.
    Error,
    /// The reply had size 0.
    NoValue,
    /// The reply did not fit the query's type.
    BadReply,
    Crashed,
    TimedOut,
    /// The driver ended the process.
    Exited,
    /// Not asked, because the driver kept crashing or hanging.
    Skipped,
    /// The driver was still answering, call by slow call, when the timeout ran out.
    TooSlow,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

/// A call into a driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Call {
    pub stage: Stage,
    /// The query that was being asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// The device's index within its platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<usize>,
}

/// A call that is taking long, in a probe that is still running.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// The driver's name, unless the loader is calling all of them.
    pub driver: Option<String>,
    pub call: Call,
    pub since: Instant,
}

/// A crash, a hang or an exit: a failure that cost a process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Fault {
    #[serde(flatten)]
    pub call: Call,
    #[serde(flatten)]
    pub failure: Failure,
    /// The end of what the process printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

/// The calls that lead from a driver's file to a kernel that ran, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Load,
    ListPlatforms,
    ListDevices,
    Query,
    CreateContext,
    ListImageFormats,
    BuildKernel,
    RunKernel,
    VerifyResult,
    Exit,
    /// No call was being made, so a fault came from a thread of the driver's own.
    Idle,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

impl Stage {
    pub fn activity(self) -> &'static str {
        match self {
            Self::Load => "loading",
            Self::ListPlatforms => "listing platforms",
            Self::ListDevices => "listing devices",
            Self::Query => "answering a query",
            Self::CreateContext => "creating a context",
            Self::ListImageFormats => "listing image formats",
            Self::BuildKernel => "building a kernel",
            Self::RunKernel => "running a kernel",
            Self::VerifyResult => "verifying a kernel's result",
            Self::Exit => "exiting",
            Self::Idle => "idle",
            Self::Unknown => "at an unknown stage",
        }
    }
}

impl Failure {
    /// A failure that has no OpenCL error code.
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self {
            kind,
            detail: detail.into(),
            code: None,
        }
    }

    /// A call that returned this OpenCL error code.
    pub fn error(code: ErrorCode) -> Self {
        Self {
            kind: FailureKind::Error,
            detail: code.to_string(),
            code: Some(code),
        }
    }
}

impl From<StoredFailure> for Failure {
    fn from(StoredFailure { kind, detail }: StoredFailure) -> Self {
        let code = match kind {
            FailureKind::Error => ErrorCode::from_stored(&detail),
            _ => None,
        };
        Self { kind, detail, code }
    }
}
