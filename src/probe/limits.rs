//! Keeps drivers from being blamed for what a resource limit did to them.
//!
//! Under a low `ulimit -v`, for example, a healthy driver cannot be mapped or aborts. Nothing that
//! happens under such a limit shows that a driver is broken.

use super::error::ProbeError;
use crate::snapshot::{Driver, DriverStatus, LoadError, LoadErrorKind, Snapshot};

/// What the dynamic linker says when it runs out of memory or of file descriptors.
const OUT_OF_RESOURCES: [&str; 6] = [
    "failed to map segment",
    "cannot map zero-fill pages",
    "cannot allocate",
    "Cannot allocate memory",
    "Out of memory",
    "Too many open files",
];

/// Replaces the blame on drivers with a warning that names the limits.
pub fn excuse_drivers(snapshot: &mut Snapshot, tight_limits: &[String]) -> Result<(), ProbeError> {
    if tight_limits.is_empty() {
        return Ok(());
    }
    let limits = tight_limits.join(" and ");
    let loader_error = snapshot
        .loader
        .as_ref()
        .and_then(|loader| loader.error.as_ref());
    let loader_failed = loader_error.is_some_and(is_out_of_resources);
    let some_driver_gave_nothing = snapshot.drivers.iter().any(may_be_starved);
    if !snapshot.has_devices() && (loader_failed || some_driver_gave_nothing) {
        return Err(ProbeError::Limits(limits));
    }

    let mut failed = Vec::new();
    for driver in &mut snapshot.drivers {
        if driver.failed() && may_be_starved(driver) {
            failed.push(driver.name().to_owned());
            driver.status = DriverStatus::Unknown;
            driver.faults.clear();
            driver.error = None;
        }
    }
    if snapshot.joint_fault.take().is_some() && failed.is_empty() {
        failed.push("some drivers".to_owned());
    }
    if !failed.is_empty() {
        snapshot.warnings.push(format!(
            "{} could not be probed in full, and this process may use only {limits}. \
             Healthy drivers can fail under such a limit",
            failed.join(" and ")
        ));
    }
    Ok(())
}

/// Whether a lack of resources could be the reason for the driver's status.
fn may_be_starved(driver: &Driver) -> bool {
    match driver.status {
        DriverStatus::NotADriver => false,
        DriverStatus::NotLoaded => driver.error.as_ref().is_some_and(is_out_of_resources),
        _ => true,
    }
}

fn is_out_of_resources(error: &LoadError) -> bool {
    match error.kind {
        LoadErrorKind::Linker => OUT_OF_RESOURCES
            .iter()
            .any(|words| error.message.contains(words)),
        LoadErrorKind::FileUnreadable | LoadErrorKind::PassedOver => true,
        _ => false,
    }
}
