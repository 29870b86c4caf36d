//! Works out how to make a program see only some of this machine's devices.
//!
//! A vendors folder picks the drivers. Within a driver, only its own variable can pick devices.
//! Drivers read those variables in many ways, so this gives guesses, and the caller tries each.

use crate::catalog::query;
use crate::snapshot::loader_rules::Variables;
use crate::snapshot::{DeviceAt, Driver, Runtime, Snapshot};

const CUDA_DEVICES: &str = "CUDA_VISIBLE_DEVICES";
const ROCM_DEVICES: &str = "ROCR_VISIBLE_DEVICES";
const AMD_ORDINALS: &str = "GPU_DEVICE_ORDINAL";
const INTEL_DEVICES: &str = "ZE_AFFINITY_MASK";
const POCL_DEVICES: &str = "POCL_DEVICES";
const RUSTICL_DEVICES: &str = "RUSTICL_ENABLE";

/// A variable and its value.
pub type DeviceSetting = (&'static str, String);

/// A driver that has some of the chosen devices.
pub struct ChosenDriver {
    pub library: String,
    /// The settings that may hide its other devices, the likeliest first. Empty if it has none.
    pub guesses: Vec<DeviceSetting>,
}

/// What a probe sees, held against what was chosen.
pub struct SightCheck<'a> {
    /// In sight, and not chosen.
    pub unwanted: Vec<DeviceAt<'a>>,
    /// Chosen, and not in sight.
    pub missing: Vec<DeviceAt<'a>>,
}

/// `chosen` are devices of `machine`, and `variables` are those under which it was probed.
pub fn chosen_drivers(
    machine: &Snapshot,
    chosen: &[DeviceAt],
    variables: &Variables,
) -> Vec<ChosenDriver> {
    let mut drivers: Vec<ChosenDriver> = Vec::new();
    for (index, driver) in machine.drivers.iter().enumerate() {
        let is_own = |at: &DeviceAt| at.platform.driver == Some(index);
        let own_chosen: Vec<_> = chosen.iter().copied().filter(is_own).collect();
        // A library that is registered twice goes into the folder once.
        if own_chosen.is_empty() || drivers.iter().any(|known| known.library == driver.library) {
            continue;
        }
        let has_others = machine.devices().filter(is_own).count() > own_chosen.len();
        let guesses = if has_others {
            guess(driver, &own_chosen, variables)
        } else {
            Vec::new()
        };
        drivers.push(ChosenDriver {
            library: driver.library.clone(),
            guesses,
        });
    }
    drivers
}

fn guess(driver: &Driver, chosen: &[DeviceAt], variables: &Variables) -> Vec<DeviceSetting> {
    let by_position = |variable| by_position(variable, chosen, variables);
    let guesses = match driver.runtime() {
        Some(Runtime::Nvidia) => vec![by_uuid(chosen), by_position(CUDA_DEVICES)],
        Some(Runtime::Rocm) => vec![by_position(ROCM_DEVICES), by_position(AMD_ORDINALS)],
        Some(Runtime::IntelGpu) => vec![by_position(INTEL_DEVICES)],
        Some(Runtime::Pocl) => return for_pocl(chosen, variables),
        Some(Runtime::Rusticl) => return for_rusticl(chosen, variables),
        Some(_) => Vec::new(),
        // It may be one of those drivers under another name.
        None => [CUDA_DEVICES, ROCM_DEVICES, AMD_ORDINALS, INTEL_DEVICES]
            .map(by_position)
            .into(),
    };
    guesses.into_iter().flatten().collect()
}

/// A UUID names the same GPU however the driver orders them.
fn by_uuid(chosen: &[DeviceAt]) -> Option<DeviceSetting> {
    let mut names = Vec::new();
    for at in chosen {
        names.push(format!(
            "GPU-{}",
            at.device.text(query!("CL_DEVICE_UUID_KHR"))?
        ));
    }
    Some((CUDA_DEVICES, names.join(",")))
}

/// If the variable is set already, as in a batch job, the devices in sight are its entries. The
/// new value is then a part of the old, so that the program gets no device that the job lacks.
fn by_position(
    variable: &'static str,
    chosen: &[DeviceAt],
    variables: &Variables,
) -> Option<DeviceSetting> {
    let present = entries(variable, ',', variables);
    let mut kept = Vec::new();
    for at in chosen {
        let position = at.device.index;
        kept.push(if present.is_empty() {
            position.to_string()
        } else {
            present.get(position)?.to_string()
        });
    }
    Some((variable, kept.join(",")))
}

fn entries<'a>(variable: &str, separator: char, variables: &'a Variables) -> Vec<&'a str> {
    let value = variables.get(variable).map_or("", String::as_str);
    value
        .split(separator)
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
        .collect()
}

/// PoCL takes the names of its back ends, with which its CPU devices' names begin.
fn for_pocl(chosen: &[DeviceAt], variables: &Variables) -> Vec<DeviceSetting> {
    let back_end = |at: &DeviceAt| {
        let name = at.device.name().unwrap_or_default();
        let known = ["basic", "pthread", "cpu-minimal", "cpu-tbb", "cpu"];
        known
            .into_iter()
            .find(|back_end| name.starts_with(back_end))
            .unwrap_or("cuda")
    };
    let by_name: Vec<_> = chosen.iter().map(back_end).collect();
    let mut guesses = vec![(POCL_DEVICES, by_name.join(" "))];
    for entry in entries(POCL_DEVICES, ' ', variables) {
        guesses.push((POCL_DEVICES, vec![entry; chosen.len()].join(" ")));
    }
    guesses
}

/// rusticl takes the names of Mesa's drivers, each with an optional device number after a colon.
fn for_rusticl(chosen: &[DeviceAt], variables: &Variables) -> Vec<DeviceSetting> {
    let mut enabled = entries(RUSTICL_DEVICES, ',', variables);
    if enabled.is_empty() {
        // Distributions switch some of these on without the variable.
        enabled = vec![
            "radeonsi",
            "iris",
            "asahi",
            "freedreno",
            "panfrost",
            "nouveau",
            "zink",
            "llvmpipe",
        ];
    }
    let mut guesses = Vec::new();
    if variables.contains_key(RUSTICL_DEVICES) {
        guesses.extend(by_position(RUSTICL_DEVICES, chosen, variables));
    }
    for entry in &enabled {
        guesses.push((RUSTICL_DEVICES, entry.to_string()));
    }
    if let [only] = chosen {
        for entry in enabled.iter().filter(|entry| !entry.contains(':')) {
            for number in 0..=only.device.index {
                guesses.push((RUSTICL_DEVICES, format!("{entry}:{number}")));
            }
        }
    }
    guesses
}

pub fn check_sight<'a>(chosen: &[DeviceAt<'a>], seen: &'a Snapshot) -> SightCheck<'a> {
    let mut check = SightCheck {
        unwanted: Vec::new(),
        missing: chosen.to_vec(),
    };
    for at in seen.devices() {
        match check
            .missing
            .iter()
            .position(|wanted| is_same_device(*wanted, at))
        {
            Some(position) => drop(check.missing.remove(position)),
            None => check.unwanted.push(at),
        }
    }
    check
}

/// Indexes change when devices are hidden, so this goes by what a device says of itself.
fn is_same_device(one: DeviceAt, other: DeviceAt) -> bool {
    let identifying = [
        query!("CL_DEVICE_NAME"),
        query!("CL_DEVICE_UUID_KHR"),
        query!("CL_DEVICE_PCI_BUS_INFO_KHR"),
        query!("CL_DEVICE_TOPOLOGY_AMD"),
        query!("CL_DEVICE_PCI_BUS_ID_NV"),
    ];
    one.platform.name() == other.platform.name()
        && identifying
            .into_iter()
            .all(|id| one.device.value(id) == other.device.value(id))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::snapshot::{Device, Platform, Value};

    /// One driver with four GPUs of one model.
    fn machine(library: &str) -> Snapshot {
        let gpu = |index: usize| {
            let mut device = Device {
                index,
                ..Device::default()
            };
            device.attributes.insert(
                query!("CL_DEVICE_UUID_KHR"),
                Value::Text(format!("uuid{index}")),
            );
            Arc::new(device)
        };
        Snapshot {
            drivers: vec![Driver::registered("gpu.icd", library.to_owned())],
            platforms: vec![Platform {
                driver: Some(0),
                devices: (0..4).map(gpu).collect(),
                ..Platform::default()
            }],
            ..Snapshot::default()
        }
    }

    /// The guesses for keeping the second and the fourth GPU.
    fn guesses(library: &str, variables: &[(&str, &str)]) -> Vec<String> {
        let machine = machine(library);
        let chosen: Vec<_> = machine.devices().skip(1).step_by(2).collect();
        let variables = variables
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_string()))
            .collect();
        let drivers = chosen_drivers(&machine, &chosen, &variables);
        drivers[0]
            .guesses
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect()
    }

    #[test]
    fn each_vendor_has_its_own_variable() {
        assert_eq!(
            guesses("libnvidia-opencl.so.1", &[]),
            [
                "CUDA_VISIBLE_DEVICES=GPU-uuid1,GPU-uuid3",
                "CUDA_VISIBLE_DEVICES=1,3"
            ]
        );
        assert_eq!(guesses("libigdrcl.so", &[]), ["ZE_AFFINITY_MASK=1,3"]);
    }

    #[test]
    fn a_jobs_share_is_narrowed_and_never_left() {
        let job = [("ROCR_VISIBLE_DEVICES", "4,5,6,7")];
        assert_eq!(
            guesses("libamdocl64.so", &job),
            ["ROCR_VISIBLE_DEVICES=5,7", "GPU_DEVICE_ORDINAL=1,3"]
        );
    }

    #[test]
    fn a_twin_does_not_pass_for_the_chosen_device() {
        let machine = machine("libnvidia-opencl.so.1");
        let chosen: Vec<_> = machine.devices().skip(3).collect();
        let mut seen = machine.clone();
        seen.platforms[0].devices.truncate(1);
        let check = check_sight(&chosen, &seen);
        assert_eq!((check.unwanted.len(), check.missing.len()), (1, 1));
    }
}
