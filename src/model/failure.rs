//! The ways in which a call into a driver goes wrong.

use std::time::Instant;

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

/// A call into a driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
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
        }
    }
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self {
            kind,
            detail: detail.into(),
        }
    }

    /// A call that returned this OpenCL error code.
    pub fn error(code: i32) -> Self {
        let detail = match constants::error_name(code) {
            Some(name) => format!("{name} ({code})"),
            None => format!("error {code}"),
        };
        Self::new(FailureKind::Error, detail)
    }

    /// The code that [`Self::error`] was given.
    pub fn code(&self) -> Option<i32> {
        let number = self
            .detail
            .trim_end_matches(')')
            .rsplit([' ', '('])
            .next()?;
        number
            .parse()
            .ok()
            .filter(|_| self.kind == FailureKind::Error)
    }
}
