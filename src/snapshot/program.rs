//! What was seen of the one application that `doctor` was asked about.

use serde::{Deserialize, Serialize};

use super::linker::{FailedOpen, LinkerError, ShadowingLibrary};
use super::sandbox::Sandbox;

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
    /// A trace of the dynamic linker, which shows failed attempts too.
    Trace,
    /// The list of the files that the running process has mapped.
    Mappings,
    /// They could not be found out.
    #[default]
    #[serde(other)]
    Nothing,
}
