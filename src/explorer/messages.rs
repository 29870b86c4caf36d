//! What the explorer asks of the world outside, and what it hears back.
//!
//! Sources are named by their position in [`Sources`](super::sources::Sources).

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::overview::Overview;
use crate::document::Span;
use crate::explorer::builds::BuildOutcome;
use crate::snapshot::{DevicePlace, Measurement, Sensors, Snapshot, Wait};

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
    /// Copy what [`App::report`](super::App::report) gives.
    CopyReport,
    Reload {
        reads_files: bool,
        /// Whether this machine is to be probed again.
        probes: bool,
    },
    /// Read the files of `--kernel` again, and build them.
    Rebuild,
    OpenSample,
}

pub enum Update {
    /// What the probe of this machine has found so far, and which calls it is waiting for.
    Probing(Snapshot, Vec<Wait>),
    /// The probe has ended. The examination follows, which runs a kernel and makes trials.
    Probed(Snapshot),
    /// What the examination is doing now.
    Examining(String),
    Examined(Snapshot),
    /// The probe or the examination could not be carried out.
    ProbeFailed(Span),
    /// The file of the user's program at this position was read again, and is to be built.
    ProgramChanged(usize),
    Built(usize, BuildOutcome),
    /// That program has been built on every device.
    BuildsEnded(usize),
    /// A further figure of a device has arrived, or its measurement has ended.
    Measured {
        place: DevicePlace,
        measurement: Measurement,
        /// What the device was doing before, which the remarks on its figures rest on.
        sensors: Option<Sensors>,
    },
    MeasuringEnded,
    /// A reading of a device's sensors, which is empty if there are none.
    Sensed {
        place: DevicePlace,
        sensors: Sensors,
        is_first: bool,
    },
    /// This many files have been read. When they are read again, only this comes until all are in.
    FileProgress(usize),
    FilesRead(FilesRead),
}

/// What is known of the files that have been read so far.
#[derive(Default)]
pub struct FilesRead {
    pub overview: Arc<Overview>,
    /// The snapshots that stay in memory, by the positions of their files.
    pub kept: HashMap<usize, Arc<Snapshot>>,
    /// The first device among them that `-d` selects.
    pub selected: Option<DevicePlace>,
    /// What the footer should say of it.
    pub message: Option<Span>,
}
