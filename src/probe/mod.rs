//! Asks this machine's OpenCL drivers, and gives a [`Snapshot`](crate::snapshot::Snapshot).
//!
//! Drivers crash, hang and print, so this process never loads one. It starts itself again as a
//! [`worker`], which announces each call before making it. The [`supervisor`] decides which workers
//! are needed, the [`runner`] carries that out, and [`results`] merges what the workers saw.

mod build;
mod cancellation;
mod error;
mod event;
pub mod host;
mod limits;
mod log;
mod measure;
mod one_device;
mod options;
pub mod os;
mod process;
mod protocol;
pub mod registrations;
mod results;
mod runner;
mod sensors;
mod skip_list;
mod step;
mod supervisor;
pub mod worker;

pub use build::{BuildLimits, BuildOrder, build_on_devices};
pub use cancellation::Cancellation;
pub use error::ProbeError;
pub use measure::measure;
pub use options::{Extent, Options};
pub use registrations::own_variables;
pub use runner::Progress;
pub use sensors::SensorReader;

use crate::snapshot::Snapshot;

/// Probes this machine, and tells `watch` of results and slow calls on the way.
pub fn run(options: &Options, mut watch: impl FnMut(Progress)) -> Result<Snapshot, ProbeError> {
    let mut snapshot = runner::run(options, &mut watch)?;
    if options.extent.measure {
        measure::measure_each(
            &mut snapshot,
            &options.devices,
            options.timeout,
            |so_far, _| {
                watch(Progress {
                    snapshot: so_far.clone(),
                    waits: Vec::new(),
                });
            },
        );
    } else if options.extent.sensors {
        measure::read_sensors(&mut snapshot, &options.devices);
    }
    Ok(snapshot)
}
