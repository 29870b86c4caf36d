//! Finds which platform or device of one machine stands for which of another.
//!
//! Indexes change when a driver is added or a card fails, so partners are found by their values.

use std::collections::{HashMap, VecDeque};

use crate::catalog::{QueryId, query};
use crate::snapshot::{DeviceAt, Platform, Value};

const PLATFORM: QueryId = query!("CL_PLATFORM_NAME");
const NAME: QueryId = query!("CL_DEVICE_NAME");
const TYPE: QueryId = query!("CL_DEVICE_TYPE");
const UUID: QueryId = query!("CL_DEVICE_UUID_KHR");
const PCI: QueryId = query!("CL_DEVICE_PCI_BUS_INFO_KHR");
const AMD_PCI: QueryId = query!("CL_DEVICE_TOPOLOGY_AMD");

/// The sets of values that two devices must share to be paired, the surest first. The last ones do
/// without the name, because a new driver may give a device a new name.
const DEVICE_KEYS: &[&[QueryId]] = &[
    &[PLATFORM, NAME, PCI],
    &[PLATFORM, NAME, AMD_PCI],
    &[PLATFORM, NAME, query!("CL_DEVICE_PCI_BUS_ID_NV")],
    &[PLATFORM, NAME, UUID],
    &[PLATFORM, NAME],
    &[NAME],
    &[PLATFORM, TYPE, PCI],
    &[PLATFORM, TYPE],
];
const PLATFORM_KEYS: &[&[QueryId]] = &[&[PLATFORM, query!("CL_PLATFORM_VERSION")], &[PLATFORM]];

/// For each of `old`, the position of its partner in `new`.
pub fn pair_devices(old: &[DeviceAt], new: &[DeviceAt]) -> Vec<Option<usize>> {
    let mut partners = pair(old, new, DEVICE_KEYS, device_value);
    // A report that was cut short may not say what a device is. Then its position has to do.
    for (position, (before, after)) in old.iter().zip(new).enumerate() {
        if (is_unnamed(*before) || is_unnamed(*after))
            && partners[position].is_none()
            && !partners.contains(&Some(position))
        {
            partners[position] = Some(position);
        }
    }
    partners
}

/// For each of `old`, the position of its partner in `new`.
pub fn pair_platforms(old: &[&Platform], new: &[&Platform]) -> Vec<Option<usize>> {
    pair(old, new, PLATFORM_KEYS, |platform, id| platform.value(id))
}

fn device_value(at: DeviceAt<'_>, id: QueryId) -> Option<&Value> {
    at.subject(id.scope()).value(id)
}

fn is_unnamed(at: DeviceAt) -> bool {
    at.platform.name().is_none() || at.device.name().is_none()
}

/// Tries each key in turn on the items that have no partner yet. Equal items pair up in order.
fn pair<'a, T: Copy>(
    old: &[T],
    new: &[T],
    keys: &[&[QueryId]],
    value_of: impl Fn(T, QueryId) -> Option<&'a Value>,
) -> Vec<Option<usize>> {
    let mut partners = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for ids in keys {
        let key_of =
            |item: T| -> Option<Vec<&Value>> { ids.iter().map(|id| value_of(item, *id)).collect() };
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (position, item) in new.iter().enumerate() {
            if !is_taken[position]
                && let Some(key) = key_of(*item)
            {
                free.entry(key).or_default().push_back(position);
            }
        }
        for (item, partner) in old.iter().zip(&mut partners) {
            if partner.is_none()
                && let Some(key) = key_of(*item)
                && let Some(position) = free.get_mut(&key).and_then(VecDeque::pop_front)
            {
                *partner = Some(position);
                is_taken[position] = true;
            }
        }
    }
    partners
}
