//! Builds the user's program on several devices, each in a probe of its own.
//!
//! The builds run side by side in separate processes, so a compiler that crashes or hangs costs
//! one result and delays no other.

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::cancellation::Cancellation;
use super::one_device::OneDevice;
use super::protocol::{BuildTask, Task};
use super::runner;
use crate::snapshot::{Build, BuildRequest, BuildStatus, DeviceAt, Snapshot};

/// This many builds run at once even on fewer cores, so that one that hangs holds up no other.
const FEWEST_AT_ONCE: usize = 4;

/// These switch the drivers' caches off. A cached build has lost its warnings and takes no time,
/// and some caches miss a change in a header.
const WITHOUT_CACHES: [(&str, &str); 5] = [
    ("AMD_COMGR_CACHE", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("POCL_KERNEL_CACHE", "0"),
];

/// One build to be made, on a device of a snapshot of this machine.
pub struct BuildOrder<'a> {
    pub device: DeviceAt<'a>,
    pub request: BuildRequest,
}

/// What ends a build that does not end by itself.
pub struct BuildLimits {
    pub timeout: Duration,
    pub cancellation: Cancellation,
}

/// Makes the builds, and tells `on_built` of each as it ends, with its position in `orders`.
pub fn build_on_devices(
    snapshot: &Snapshot,
    orders: &[BuildOrder],
    limits: &BuildLimits,
    mut on_built: impl FnMut(usize, Build),
) {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let queue = Mutex::new(orders.iter().enumerate());
    let next_order = || queue.lock().ok()?.next();
    let (sender, results) = mpsc::channel();
    let mut not_offered = Vec::new();

    thread::scope(|scope| {
        for _ in 0..orders.len().min(cores.max(FEWEST_AT_ONCE)) {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some((position, order)) = next_order() {
                    let _ = sender.send((position, build(snapshot, order, limits)));
                }
            });
        }
        drop(sender);
        for (position, result) in results {
            match result {
                Some(build) => on_built(position, build),
                None => not_offered.push(position),
            }
        }
    });

    // A driver that admits one process at a time may have been busy with another of our builds.
    for position in not_offered {
        let detail = OneDevice::NOT_OFFERED;
        let result = build(snapshot, &orders[position], limits);
        on_built(
            position,
            result.unwrap_or_else(|| Build::without_result(BuildStatus::Failed, detail)),
        );
    }
}

/// Gives `None` if the worker was not offered the device.
fn build(snapshot: &Snapshot, order: &BuildOrder, limits: &BuildLimits) -> Option<Build> {
    let mut probe = OneDevice::new(snapshot, order.device, limits.timeout);
    probe.options.cancellation = limits.cancellation.clone();
    for (name, value) in WITHOUT_CACHES {
        let variable = (name.to_owned(), Some(value.to_owned()));
        probe.options.environment.push(variable);
    }
    if let Some(folder) = &order.request.cache_folder {
        let variable = ("POCL_CACHE_DIR".to_owned(), Some(folder.clone()));
        probe.options.environment.push(variable);
    }
    probe.options.device_task = Some(Task::Build(BuildTask {
        device: probe.place,
        request: order.request.clone(),
    }));

    let seen = match runner::run(&probe.options, |_| {}) {
        Ok(seen) => seen,
        Err(error) => {
            return Some(Build::without_result(
                BuildStatus::Failed,
                error.to_string(),
            ));
        }
    };
    if let Some(build) = probe.result_in(&seen, |device| device.build.clone()) {
        return Some(build);
    }
    // The worker itself failed, as when the system kills a compiler that takes too much memory.
    let own_failure = seen.warnings.first()?;
    Some(Build::without_result(BuildStatus::Crashed, own_failure))
}
