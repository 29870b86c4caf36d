//! Keeps the answers about extensions and OpenCL C features, of which a driver can list any number.

use std::collections::{BTreeMap, BTreeSet};

use super::pool::Pool;
use crate::catalog::{QueryId, extensions, query};
use crate::snapshot::property::Tally;
use crate::snapshot::{Device, Property};

const EXTENSION_LISTS: &[QueryId] = &[
    query!("CL_DEVICE_EXTENSIONS"),
    query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
];
const FEATURE_LISTS: &[QueryId] = &[query!("CL_DEVICE_OPENCL_C_FEATURES")];

/// One device's answer for every extension and feature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capabilities {
    pub(super) extensions: KnownNames,
    pub(super) features: KnownNames,
}

/// One device's answer for every extension, or for every feature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct KnownNames {
    /// The names whose answer is not the usual one.
    exceptions: BTreeMap<String, Option<bool>>,
    /// The answer for a name that neither the device nor the catalog has.
    usual: Option<bool>,
}

impl Capabilities {
    pub fn of(device: &Device) -> Self {
        let mut features = KnownNames::listed(device, FEATURE_LISTS, "__");
        // Older queries tell about the features that the catalog knows, even without a list.
        for feature in extensions::FEATURES {
            let answer = ask(feature.name, device);
            if answer != features.usual {
                features.exceptions.insert(feature.name.to_owned(), answer);
            }
        }
        Self {
            extensions: KnownNames::listed(device, EXTENSION_LISTS, "cl_"),
            features,
        }
    }

    /// Whether the device has an extension or a feature, if that is known.
    pub fn has(&self, name: &str) -> Option<bool> {
        let known = if extensions::is_feature(name) {
            &self.features
        } else {
            &self.extensions
        };
        known.exceptions.get(name).copied().unwrap_or(known.usual)
    }
}

fn ask(name: &str, device: &Device) -> Option<bool> {
    Property::capability(name).answer(device).yes_or_no()
}

impl KnownNames {
    /// `absent_name` is of the kind that the lists hold, and is in none of them.
    fn listed(device: &Device, lists: &[QueryId], absent_name: &str) -> Self {
        let seen = lists.iter().filter_map(|id| device.seen(*id));
        let names = seen.flat_map(|list| list.names());
        Self {
            exceptions: names.map(|name| (name.to_owned(), Some(true))).collect(),
            usual: ask(absent_name, device),
        }
    }
}

/// Counts the answers for each name that at least one device has.
///
/// `part` chooses between the extensions and the features. The work is linear in the length of the
/// distinct lists, because the usual answers are counted once and not for each name.
pub(super) fn count_holders(
    pool: &Pool<Capabilities>,
    part: fn(&Capabilities) -> &KnownNames,
) -> BTreeMap<String, Tally> {
    let mut usual = Tally::default();
    let mut held = BTreeSet::new();
    for (capabilities, devices) in pool.counted() {
        let known = part(capabilities);
        usual.add(known.usual, devices);
        let present = known
            .exceptions
            .iter()
            .filter(|(_, has)| **has == Some(true));
        held.extend(present.map(|(name, _)| name));
    }

    let mut by_name: BTreeMap<_, _> = held.into_iter().map(|name| (name.clone(), usual)).collect();
    for (capabilities, devices) in pool.counted() {
        let known = part(capabilities);
        for (name, answer) in &known.exceptions {
            if let Some(tally) = by_name.get_mut(name) {
                *tally.count_of(known.usual) -= devices;
                tally.add(*answer, devices);
            }
        }
    }
    by_name
}
