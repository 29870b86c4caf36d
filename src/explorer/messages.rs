//! What the explorer asks of the world outside, and what it hears back.
//!
//! Sources are named by their position in [`Sources`](super::sources::Sources).

use std::path::PathBuf;
use std::sync::Arc;

use super::overview::Overview;
use crate::document::Span;
use crate::document::rows::ProgramBuilds;
use crate::fleet::DevicePlace;
use crate::snapshot::{Snapshot, Wait};

#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
    Save {
        source: usize,
        path: PathBuf,
        overwrite: bool,
    },
    /// Probe this machine again, or read these files again.
    Reload(Vec<usize>),
    /// Read the file of `--kernel` again, and build it.
    Rebuild,
    OpenSample,
}

pub enum Update {
    /// What the probe of this machine has found so far, and which calls it is waiting for.
    Probing(Snapshot, Vec<Wait>),
    /// The probe has ended, and the examination begins, which runs a kernel and makes trials.
    Probed(Snapshot),
    /// What the examination is doing now.
    Examining(String),
    Examined(Snapshot),
    /// The probe or the examination could not be carried out.
    ProbeFailed(Span),
    /// The builds of the user's program have begun, or more of them have ended.
    Built(ProgramBuilds),
    /// One of a few files was read again.
    FileRead {
        source: usize,
        snapshot: Snapshot,
    },
    /// More files of a large batch have been read.
    BatchRead {
        /// It covers all files that have been read so far.
        overview: Arc<Overview>,
        /// The first device among them that `-d` selects.
        selected: Option<DevicePlace>,
    },
}
