//! What a diagnosis reports about one cause.

use serde::Serialize;

use super::code::{FindingCode, Link};

/// The gravest comes first, so the least of two severities is the graver one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// A device is lost or does not work.
    Error,
    /// Something is broken, and the devices that matter work.
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub code: FindingCode,
    pub link: Link,
    pub severity: Severity,
    /// The file, library, variable or device at fault.
    pub culprit: String,
    pub summary: String,
    pub evidence: Vec<String>,
    /// A build log, or what a driver printed.
    pub log: String,
    /// The system calls that failed for the driver, as strace shows them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused_calls: Vec<String>,
    pub fix: Vec<FixStep>,
    /// The positions in the snapshot of the drivers whose failure this explains.
    #[serde(skip)]
    pub drivers: Vec<usize>,
    /// The indexes of the platforms whose lack of devices, or whose failed kernels, this explains.
    #[serde(skip)]
    pub platforms: Vec<usize>,
    /// The positions in the list of losses of the missing GPUs that this explains.
    #[serde(skip)]
    pub losses: Vec<usize>,
    /// The positions of the drivers of which a trace could tell more.
    #[serde(skip)]
    pub to_trace: Vec<usize>,
}

/// One way to fix a fault, or one step on such a way.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FixStep {
    pub advice: String,
    pub commands: Vec<String>,
    /// True if it is to be taken in place of the steps before it, and not after them.
    #[serde(rename = "alternative")]
    pub is_alternative: bool,
    /// Whether each command is the whole step on another distribution, so that only one is needed.
    #[serde(skip)]
    pub is_one_for_each_system: bool,
}

impl Finding {
    /// The shell lines of the first step of the fix that has any.
    pub fn commands(&self) -> &[String] {
        let step = self.fix.iter().find(|step| !step.commands.is_empty());
        step.map_or(&[], |step| &step.commands)
    }
}
