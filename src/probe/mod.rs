//! This machine → [`Snapshot`].
//!
//! Drivers crash, hang and print, so this process never loads one. It starts itself as a [`worker`], which
//! announces each call before making it. The rest of this module supervises such workers.

mod assembly;
mod examine;
pub mod host;
mod process;
mod protocol;
mod registrations;
mod relay;
mod supervisor;
pub mod worker;

use std::io;
use std::time::Duration;

pub use examine::examine;
#[cfg(all(test, target_os = "linux"))]
pub use examine::plan::trials as planned_trials;
pub use protocol::Extent;

use crate::model::{Driver, Snapshot, Wait};

#[derive(Clone, Debug)]
pub struct Options {
    /// How long one call into a driver may take.
    pub timeout: Duration,
    pub extent: Extent,
    /// Variables to set, or to unset, in the workers.
    pub environment: Vec<(String, Option<String>)>,
    /// Load this driver and no other.
    pub alone: Option<Driver>,
}

/// What a probe that is still running has found.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub snapshot: Snapshot,
    pub waits: Vec<Wait>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot start the process that asks the drivers")]
pub struct ProbeError(#[from] io::Error);

impl Options {
    pub fn new(timeout: Duration, extent: Extent) -> Self {
        Self {
            timeout,
            extent,
            environment: Vec::new(),
            alone: None,
        }
    }
}

/// Probes this machine, and tells `watch` of results and slow calls on the way.
pub fn run(options: &Options, watch: impl FnMut(Progress)) -> Result<Snapshot, ProbeError> {
    Ok(supervisor::run(options, watch)?)
}
