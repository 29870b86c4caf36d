//! The ways in which a call into a driver goes wrong.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::constants;

/// Why a call gave no value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    pub kind: FailureKind,
    /// The error's name, the signal, the exit status or the time waited.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
}

/// A failure of a driver as a whole, or one that cost a process.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub stage: Stage,
    /// The query that was being asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// The device's index within its platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<usize>,
    pub failure: Failure,
    /// The end of what the process printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

/// The calls that lead from a driver's file to a kernel that ran, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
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
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into() }
    }

    /// A call that returned this OpenCL error code.
    pub fn error(code: i32) -> Self {
        let detail = match constants::error_name(code) {
            Some(name) => format!("{name} ({code})"),
            None => format!("error {code}"),
        };
        Self::new(FailureKind::Error, detail)
    }
}
