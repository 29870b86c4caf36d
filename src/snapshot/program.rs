//! What was seen of the one application that `doctor` was asked about.

use serde::{Deserialize, Serialize};

use super::linker::{FailedOpen, LinkerError, ShadowingLibrary};
use super::sandbox::Sandbox;
use super::usage::Usage;

/// An application, as it was started or found running. Its arguments are not kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Program {
    pub name: String,
    pub state: ProgramState,
    pub seen_through: ProgramEvidence,
    /// True if the rest of the snapshot was probed with this program's loader and libraries.
    pub is_reproduced: bool,
    /// Its word size in bits, if that is not the word size of clexplore.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_word_size: Option<u8>,
    /// Why the dynamic linker could not start it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_error: Option<LinkerError>,
    /// The file of the OpenCL loader that it loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loader: Option<String>,
    /// Its attempts to open a loader, or a library that needs one, that failed for the loader's sake.
    pub failed_loaders: Vec<FailedOpen>,
    /// The files of the drivers that it loaded, with links resolved.
    pub drivers: Vec<String>,
    /// Its loader's attempts to open a driver that failed.
    pub failed_drivers: Vec<FailedOpen>,
    /// Its own copies of libraries that the drivers use too.
    pub own_libraries: Vec<ShadowingLibrary>,
    /// The drivers that it has loaded and that have since been replaced or removed.
    pub replaced_drivers: Vec<String>,
    /// Whether its variables could be read.
    pub variables_are_known: bool,
    /// The names of the recorded variables in which it differs from the shell that ran `doctor`.
    pub own_variables: Vec<String>,
    /// The user that it runs as, if that is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The systemd service that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// The sandbox that it runs in, if that has files of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Sandbox>,
    /// The device nodes that its user and groups may not open.
    pub closed_nodes: Vec<String>,
    /// The device nodes that its own `/dev` lacks.
    pub absent_nodes: Vec<String>,
    /// The device nodes that were made after it started, and that it does not have open.
    pub later_nodes: Vec<String>,
    /// The device nodes that it has open, if that could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_nodes: Option<Vec<String>>,
    /// Its SELinux label or AppArmor profile, if that confines it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security_label: Option<String>,
    /// Whether it has a filter on system calls that the shell which ran `doctor` has not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_own_call_filter: bool,
    /// Why `doctor` stopped waiting, if it started the program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_end: Option<WaitEnd>,
    /// What it did with OpenCL, if it was seen to make any call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// If it was not, the last of its executables that could not be watched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unwatched: Vec<Unwatched>,
    /// The well-known applications that it is or uses, such as `darktable` or `OpenCV`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applications: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WaitEnd {
    Timeout,
    /// The user pressed Ctrl-C.
    Interrupt,
    /// The program ended.
    #[serde(other)]
    End,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Unwatched {
    pub path: String,
    pub reason: UnwatchedReason,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum UnwatchedReason {
    Static,
    OtherWordSize,
    /// It is set-user-id or set-group-id.
    RaisedRights,
    /// Its variables did not ask for the watcher, as after `env -i`.
    VariablesReplaced,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProgramState {
    Running {
        pid: u32,
    },
    Exited {
        status: i32,
    },
    Killed {
        signal: String,
    },
    #[default]
    #[serde(other)]
    Unknown,
}

/// How a program's libraries were found out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProgramEvidence {
    /// The watcher inside the program, which shows failed attempts too.
    Watcher,
    /// A trace of the dynamic linker, in a snapshot from an earlier release.
    Trace,
    /// The list of the files that the running process has mapped.
    Mappings,
    /// They could not be found out.
    #[default]
    #[serde(other)]
    Nothing,
}

impl Program {
    pub fn is_running(&self) -> bool {
        matches!(self.state, ProgramState::Running { .. })
    }

    /// Whether it ended badly. How it ends after Ctrl-C says nothing.
    pub fn has_failed(&self) -> bool {
        let has_bad_end = match self.state {
            ProgramState::Exited { status } => status != 0,
            ProgramState::Killed { .. } => true,
            ProgramState::Running { .. } | ProgramState::Unknown => false,
        };
        has_bad_end && self.wait_end != Some(WaitEnd::Interrupt)
    }

    /// The signal that ended it, unless the user sent that with Ctrl-C.
    pub fn crash_signal(&self) -> Option<&str> {
        match &self.state {
            ProgramState::Killed { signal } => {
                let is_key = self.wait_end == Some(WaitEnd::Interrupt)
                    && ["SIGINT", "SIGQUIT"].contains(&signal.as_str());
                (!is_key).then_some(signal)
            }
            // A launcher script whose program has crashed exits with 128 more than the signal's number.
            ProgramState::Exited { status: 132 } => Some("SIGILL"),
            ProgramState::Exited { status: 134 } => Some("SIGABRT"),
            ProgramState::Exited { status: 135 } => Some("SIGBUS"),
            ProgramState::Exited { status: 136 } => Some("SIGFPE"),
            ProgramState::Exited { status: 139 } => Some("SIGSEGV"),
            _ => None,
        }
    }
}
