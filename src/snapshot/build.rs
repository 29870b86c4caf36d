//! A build of the user's program on one device: what is asked for, and what comes of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Failure, FailureKind, Value};
use crate::catalog::KernelQuery;

/// What a worker hands to a device's compiler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildRequest {
    pub code: ProgramCode,
    /// The options of `clBuildProgram`.
    pub options: String,
    /// The folder to build in. Some compilers look there for headers before anywhere else.
    pub folder: Option<String>,
    /// Where a compiler that cannot do without a cache is to keep it.
    pub cache_folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramCode {
    OpenClC(String),
    SpirV(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub status: BuildStatus,
    /// Why it is not `Ok`, in a few words.
    pub detail: String,
    /// How long the compiler took, if it came to an end.
    pub time: Option<Duration>,
    /// What the compiler said, or what it printed before it crashed.
    pub log: String,
    pub kernels: Vec<BuiltKernel>,
    /// The line of the source or of a header that the log's first error is about.
    pub faulty_line: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BuildStatus {
    Ok,
    Failed,
    Crashed,
    TimedOut,
    /// The device has no compiler, or takes no SPIR-V.
    Unsupported,
}

/// A kernel's answers on one device. `None` means that the driver gave no answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuiltKernel {
    pub name: String,
    pub largest_work_group: Option<u64>,
    /// Three zeroes if the kernel demands no size.
    pub required_work_group: Option<Vec<u64>>,
    pub preferred_multiple: Option<u64>,
    pub local_memory: Option<u64>,
    pub private_memory: Option<u64>,
}

impl Build {
    /// A build that gave no kernel and no log.
    pub fn without_result(status: BuildStatus, detail: impl Into<String>) -> Self {
        Self {
            status,
            detail: detail.into(),
            time: None,
            log: String::new(),
            kernels: Vec::new(),
            faulty_line: None,
        }
    }

    pub fn from_failure(failure: &Failure, log: &str) -> Self {
        let status = match failure.kind {
            FailureKind::Crashed | FailureKind::Exited => BuildStatus::Crashed,
            FailureKind::TimedOut | FailureKind::TooSlow => BuildStatus::TimedOut,
            _ => BuildStatus::Failed,
        };
        Self {
            log: log.to_owned(),
            ..Self::without_result(status, &failure.detail)
        }
    }
}

impl BuiltKernel {
    pub fn value(&self, query: KernelQuery) -> Option<Value> {
        match query {
            KernelQuery::WorkGroupSize => self.largest_work_group.map(Value::Number),
            KernelQuery::CompileWorkGroupSize => {
                self.required_work_group.clone().map(Value::Numbers)
            }
            KernelQuery::PreferredWorkGroupSizeMultiple => {
                self.preferred_multiple.map(Value::Number)
            }
            KernelQuery::LocalMemSize => self.local_memory.map(Value::Number),
            KernelQuery::PrivateMemSize => self.private_memory.map(Value::Number),
        }
    }

    /// The size that the kernel demands with `reqd_work_group_size`, if it does.
    pub fn demanded_work_group(&self) -> Option<&[u64]> {
        let sizes = self.required_work_group.as_deref()?;
        sizes.iter().any(|size| *size != 0).then_some(sizes)
    }
}
