//! The catalog's minimums in words, so that a developer sees what every conformant device offers.

use super::device::AuditedDevice;
use super::minimums::demand_on;
use super::words::{alternatives, amount};
use crate::catalog::minimums::minimum_of;
use crate::catalog::{Demand, DemandStep, Prerequisite, QueryId, query};
use crate::snapshot::Device;

/// What the specification demands of a query in every version and profile, if it demands anything.
///
/// Such as `at least 16 KiB from OpenCL 1.0, at least 32 KiB from 1.1; embedded profile: at least 1 KiB`.
pub fn guarantee(id: QueryId) -> Option<String> {
    let minimum = minimum_of(id)?;
    let mut words = describe_steps(id, minimum.full_profile);
    if let Some(prerequisite) = describe_prerequisite(minimum.prerequisite) {
        words = format!("with {prerequisite}, {words}");
    }
    if minimum.embedded_profile != minimum.full_profile {
        words += &format!(
            "; embedded profile: {}",
            describe_steps(id, minimum.embedded_profile)
        );
    }
    Some(words)
}

/// What it demands of this device, such as `OpenCL 3.0 requires at least 32 KiB`.
pub fn guarantee_for(id: QueryId, device: &Device) -> Option<String> {
    let audited = AuditedDevice::of(device)?;
    match demand_on(audited, minimum_of(id)?)? {
        Demand::Nothing => None,
        demand => Some(audited.requires(describe_demand(id, demand))),
    }
}

fn describe_steps(id: QueryId, steps: &[DemandStep]) -> String {
    if let [only] = steps
        && id.since.is_none_or(|since| only.since <= since)
    {
        return describe_demand(id, only.demand);
    }
    let mut parts = Vec::new();
    for step in steps {
        let opencl = if parts.is_empty() { "OpenCL " } else { "" };
        parts.push(format!(
            "{} from {opencl}{}",
            describe_demand(id, step.demand),
            step.since.short()
        ));
    }
    parts.join(", ")
}

fn describe_demand(id: QueryId, demand: Demand) -> String {
    let size = |bytes| amount(query!("CL_DEVICE_GLOBAL_MEM_SIZE"), bytes);
    match demand {
        Demand::Nothing => "optional".to_owned(),
        Demand::AtLeast(least) => format!("at least {}", amount(id, least)),
        Demand::QuarterOfMemory { floor, cap: None } => {
            format!("a quarter of global memory and at least {}", size(floor))
        }
        Demand::QuarterOfMemory {
            floor,
            cap: Some(cap),
        } => {
            format!(
                "a quarter of global memory (up to {}) and at least {}",
                size(cap),
                size(floor)
            )
        }
        Demand::LargestType(least) => {
            format!(
                "at least {} (half of that without 64-bit integers)",
                amount(id, least)
            )
        }
        Demand::Bits(sets) => alternatives(sets),
    }
}

fn describe_prerequisite(prerequisite: Prerequisite) -> Option<&'static str> {
    match prerequisite {
        Prerequisite::None => None,
        Prerequisite::Images => Some("image support"),
        Prerequisite::ReadWriteImages => Some("read-write images"),
        Prerequisite::GlobalVariables => Some("program-scope variables"),
        Prerequisite::Pipes => Some("pipes"),
        Prerequisite::DeviceQueues => Some("device-side enqueue"),
        Prerequisite::Doubles => Some("double precision"),
        Prerequisite::Extension(name) => Some(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::Value;

    #[test]
    fn a_guarantee_names_the_versions_and_profiles_in_which_it_differs() {
        let words = |id| guarantee(id).unwrap();
        assert_eq!(
            words(query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS")),
            "at least 3"
        );
        assert_eq!(
            words(query!("CL_DEVICE_LOCAL_MEM_SIZE")),
            "at least 16 KiB from OpenCL 1.0, at least 32 KiB from 1.1; embedded profile: at least 1 KiB"
        );
        assert_eq!(
            words(query!("CL_DEVICE_MAX_PIPE_ARGS")),
            "with pipes, at least 16"
        );
        assert_eq!(guarantee(query!("CL_DEVICE_NAME")), None);
    }

    #[test]
    fn a_device_gets_the_guarantee_of_its_own_version_and_profile() {
        let id = query!("CL_DEVICE_LOCAL_MEM_SIZE");
        let mut device = Device::default();
        assert_eq!(guarantee_for(id, &device), None);
        let text = |text: &str| Value::Text(text.to_owned());
        device
            .attributes
            .insert(query!("CL_DEVICE_VERSION"), text("OpenCL 1.2 x"));
        device
            .attributes
            .insert(query!("CL_DEVICE_PROFILE"), text("EMBEDDED_PROFILE"));
        assert_eq!(
            guarantee_for(id, &device).unwrap(),
            "OpenCL 1.2 requires at least 1 KiB"
        );
    }
}
