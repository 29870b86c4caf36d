//! Holds the devices that a probe sees against those that were chosen.

use crate::catalog::query;
use crate::snapshot::DeviceAt;

pub struct Mismatch<'a> {
    /// In sight, and not chosen.
    pub unwanted: Vec<DeviceAt<'a>>,
    /// Chosen, and not in sight.
    pub missing: Vec<DeviceAt<'a>>,
}

impl<'a> Mismatch<'a> {
    pub fn between(chosen: &[DeviceAt<'a>], seen: impl Iterator<Item = DeviceAt<'a>>) -> Self {
        let mut unwanted = Vec::new();
        let mut missing = chosen.to_vec();
        for at in seen {
            match missing
                .iter()
                .position(|wanted| is_same_device(*wanted, at))
            {
                Some(position) => drop(missing.remove(position)),
                None => unwanted.push(at),
            }
        }
        Self { unwanted, missing }
    }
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
