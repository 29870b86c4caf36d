//! Finds which platform or device of one machine stands for which of another.

use std::collections::{HashMap, VecDeque};

use crate::catalog::{QueryId, query};
use crate::model::{DeviceAt, Platform, Subject, Value};

const PLATFORM: QueryId = query!("CL_PLATFORM_NAME");
const NAME: QueryId = query!("CL_DEVICE_NAME");
const TYPE: QueryId = query!("CL_DEVICE_TYPE");
const UUID: QueryId = query!("CL_DEVICE_UUID_KHR");
const PCI: QueryId = query!("CL_DEVICE_PCI_BUS_INFO_KHR");
const AMD_PCI: QueryId = query!("CL_DEVICE_TOPOLOGY_AMD");

/// What two devices must share to be paired, the surest first. Names change with drivers, so type comes last.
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
    let mut partners = pair(old, new, DEVICE_KEYS, |at, id| {
        at.subject(id.scope()).value(id)
    });
    // A report that was cut short may not say what a device is. Its place in the list is then all there is to go by.
    let is_vague = |at: &DeviceAt| {
        [PLATFORM, NAME]
            .iter()
            .any(|id| at.subject(id.scope()).value(*id).is_none())
    };
    for (position, at) in old.iter().enumerate() {
        if let Some(other) = new.get(position)
            && (is_vague(at) || is_vague(other))
            && partners[position].is_none()
            && !partners.contains(&Some(position))
        {
            partners[position] = Some(position);
        }
    }
    partners
}

pub fn pair_platforms(old: &[&Platform], new: &[&Platform]) -> Vec<Option<usize>> {
    pair(old, new, PLATFORM_KEYS, |platform, id| platform.value(id))
}

fn pair<'a, T: Copy>(
    old: &[T],
    new: &[T],
    keys: &[&[QueryId]],
    value: impl Fn(T, QueryId) -> Option<&'a Value>,
) -> Vec<Option<usize>> {
    let mut partners = vec![None; old.len()];
    let mut taken = vec![false; new.len()];
    for ids in keys {
        let key = |item: T| {
            ids.iter()
                .map(|id| value(item, *id))
                .collect::<Option<Vec<_>>>()
        };
        let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (position, item) in new
            .iter()
            .enumerate()
            .filter(|(position, _)| !taken[*position])
        {
            if let Some(key) = key(*item) {
                free.entry(key).or_default().push_back(position);
            }
        }
        for (item, partner) in old
            .iter()
            .zip(&mut partners)
            .filter(|(_, partner)| partner.is_none())
        {
            *partner = key(*item).and_then(|key| free.get_mut(&key)?.pop_front());
            if let Some(position) = partner {
                taken[*position] = true;
            }
        }
    }
    partners
}
