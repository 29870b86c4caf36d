//! Which extensions and OpenCL C features a device has, lacks, or may or may not have.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::pool::Pool;
use crate::catalog::{QueryId, extensions, query};
use crate::snapshot::Device;

const EXTENSIONS: QueryId = query!("CL_DEVICE_EXTENSIONS");
const VERSIONED_EXTENSIONS: QueryId = query!("CL_DEVICE_EXTENSIONS_WITH_VERSION");
const FEATURES: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");

/// What is known of one device's extensions and features.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capabilities {
    pub(super) extensions: KnownNames,
    pub(super) features: KnownNames,
}

/// What is known of one device's extensions, or of its features.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct KnownNames {
    present: BTreeSet<String>,
    /// Whether every name that is not `present` is known to be absent.
    is_complete: bool,
    /// The names that are known to be absent although the list is not complete.
    absent: BTreeSet<&'static str>,
}

/// How many devices have an extension or a feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Holders {
    pub have: usize,
    pub lack: usize,
    pub unknown: usize,
}

impl Capabilities {
    pub fn of(device: &Device) -> Self {
        Self {
            extensions: known_extensions(device),
            features: known_features(device),
        }
    }

    /// Whether the device has an extension or a feature, if that is known.
    pub fn has(&self, name: &str) -> Option<bool> {
        let known = if extensions::is_feature(name) {
            &self.features
        } else {
            &self.extensions
        };
        if known.present.contains(name) {
            Some(true)
        } else if known.is_complete || known.absent.contains(name) {
            Some(false)
        } else {
            None
        }
    }

    /// The same for a name that a person typed, whose letter case may be wrong.
    pub fn has_in_any_case(&self, name: &str) -> Option<bool> {
        let mut present = self.extensions.present.iter().chain(&self.features.present);
        if present.any(|listed| listed.eq_ignore_ascii_case(name)) {
            return Some(true);
        }
        self.has(name)
    }
}

fn known_extensions(device: &Device) -> KnownNames {
    let mut known = KnownNames::default();
    for id in [EXTENSIONS, VERSIONED_EXTENSIONS] {
        known.read_list(device, id);
        if known.is_complete {
            break;
        }
    }
    known
}

fn known_features(device: &Device) -> KnownNames {
    let mut known = KnownNames::default();
    known.read_list(device, FEATURES);
    if known.is_complete {
        return known;
    }
    // Before OpenCL 3.0 there is no list, and older queries tell about some of the features.
    for feature in extensions::FEATURES {
        match device.has_feature(feature.name) {
            Some(true) => known.present.insert(feature.name.to_owned()),
            Some(false) => known.absent.insert(feature.name),
            None => continue,
        };
    }
    known
}

impl KnownNames {
    fn read_list(&mut self, device: &Device, id: QueryId) {
        self.is_complete = device.value(id).is_some();
        if let Some(list) = device.value(id).or(device.cut_short.get(id)) {
            self.present.extend(list.names().map(String::from));
        }
    }
}

/// Counts the holders of each name that at least one device has.
///
/// `part` chooses between the extensions and the features. The work is linear in the length of the
/// distinct lists, because the devices with complete lists are counted once and not for each name.
pub(super) fn count_holders(
    pool: &Pool<Capabilities>,
    part: fn(&Capabilities) -> &KnownNames,
) -> BTreeMap<String, Holders> {
    let mut devices = 0;
    let mut with_complete_list = 0;
    for (capabilities, count) in pool.counted() {
        devices += count;
        if part(capabilities).is_complete {
            with_complete_list += count;
        }
    }

    let mut by_name = BTreeMap::new();
    let until_seen = Holders {
        have: 0,
        lack: with_complete_list,
        unknown: devices - with_complete_list,
    };
    for (capabilities, count) in pool.counted() {
        let known = part(capabilities);
        for name in &known.present {
            let holders = by_name.entry(name.clone()).or_insert(until_seen);
            holders.have += count;
            if known.is_complete {
                holders.lack -= count;
            } else {
                holders.unknown -= count;
            }
        }
    }
    for (capabilities, count) in pool.counted() {
        for name in &part(capabilities).absent {
            if let Some(holders) = by_name.get_mut(*name) {
                holders.lack += count;
                holders.unknown -= count;
            }
        }
    }
    by_name
}
