//! Two machines: what came, what went and what changed.

use std::collections::BTreeSet;

use serde::Serialize;

use super::pairing::{pair_devices, pair_platforms};
use super::subjects::{added_and_removed, compare, compare_image_formats};
use super::{Change, Rules};
use crate::model::{DeviceAt, Origin, Platform, Snapshot, Subject};

/// One platform, device or failed driver in which two machines differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub kind: &'static str,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Outcome {
    Added(Party),
    Removed(Party),
    Changed {
        old: Party,
        new: Party,
        changes: Vec<Change>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Party {
    /// `P` or `P:D`. A driver has none.
    pub index: Option<String>,
    pub name: Option<String>,
    /// It tells which of several equal cards is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pci_address: Option<String>,
}

pub fn compare_machines(old: &Snapshot, new: &Snapshot, rules: &Rules) -> Vec<Entry> {
    let mut entries = failed_drivers(old, new);

    let [old_platforms, new_platforms] = [old, new].map(named_platforms);
    let partners = pair_platforms(&old_platforms, &new_platforms);
    let all_named =
        old_platforms.len() == old.platforms.len() && new_platforms.len() == new.platforms.len();
    let party = |platform: &Platform| Party::of(platform.index.to_string(), platform);
    let platforms = outcomes(
        &old_platforms,
        &new_platforms,
        &partners,
        party,
        |old, new| compare(old, new, rules),
    );
    // A platform whose name was not recorded may be any of the other side's.
    let platforms =
        platforms.filter(|outcome| all_named || matches!(outcome, Outcome::Changed { .. }));
    entries.extend(platforms.map(|outcome| Entry {
        kind: "platform",
        outcome,
    }));

    let [old_devices, new_devices] =
        [old, new].map(|snapshot| snapshot.devices().collect::<Vec<_>>());
    let partners = pair_devices(&old_devices, &new_devices);
    let devices = outcomes(
        &old_devices,
        &new_devices,
        &partners,
        Party::device,
        |old, new| device_changes(old, new, rules),
    );
    entries.extend(devices.map(|outcome| Entry {
        kind: "device",
        outcome,
    }));
    entries
}

/// How two devices differ, if they do.
pub fn device_entry(old: DeviceAt, new: DeviceAt, rules: &Rules) -> Option<Entry> {
    let outcome = changed(
        Party::device(old),
        Party::device(new),
        device_changes(old, new, rules),
    )?;
    Some(Entry {
        kind: "device",
        outcome,
    })
}

impl Party {
    fn of(index: String, subject: &dyn Subject) -> Self {
        let pci_address = subject.pci_address().map(String::from);
        Self {
            index: Some(index),
            name: subject.name().map(String::from),
            pci_address,
        }
    }

    fn device(at: DeviceAt) -> Self {
        Self::of(at.address(), at.device)
    }
}

fn named_platforms(snapshot: &Snapshot) -> Vec<&Platform> {
    snapshot
        .platforms
        .iter()
        .filter(|platform| platform.name().is_some())
        .collect()
}

fn device_changes(old: DeviceAt, new: DeviceAt, rules: &Rules) -> Vec<Change> {
    let mut changes = compare(old.device, new.device, rules);
    if !rules.ignores_image_formats {
        changes.extend(compare_image_formats(old.device, new.device));
    }
    changes
}

fn changed(old: Party, new: Party, changes: Vec<Change>) -> Option<Outcome> {
    (!changes.is_empty()).then_some(Outcome::Changed { old, new, changes })
}

/// What went and what came, and then what changed.
fn outcomes<T: Copy>(
    old: &[T],
    new: &[T],
    partners: &[Option<usize>],
    party: impl Fn(T) -> Party,
    changes: impl Fn(T, T) -> Vec<Change>,
) -> impl Iterator<Item = Outcome> {
    let paired: BTreeSet<_> = partners.iter().flatten().collect();
    let pairs = || old.iter().zip(partners);
    let removed = pairs()
        .filter(|(_, partner)| partner.is_none())
        .map(|(item, _)| Outcome::Removed(party(*item)));
    let added = (0..new.len())
        .filter(|at| !paired.contains(at))
        .map(|at| Outcome::Added(party(new[at])));
    let pairs = pairs().filter_map(|(item, partner)| Some((*item, new[(*partner)?])));
    let changed = pairs.filter_map(|(old, new)| changed(party(old), party(new), changes(old, new)));
    removed
        .chain(added)
        .chain(changed)
        .collect::<Vec<_>>()
        .into_iter()
}

/// The drivers that failed, if the snapshot can tell: other tools' reports do not record them.
pub fn failed_driver_names(snapshot: &Snapshot) -> Option<BTreeSet<String>> {
    let failed = snapshot.drivers.iter().filter(|driver| driver.failed());
    (snapshot.origin == Origin::Clexplore)
        .then(|| failed.map(|driver| driver.name().to_owned()).collect())
}

fn failed_drivers(old: &Snapshot, new: &Snapshot) -> Vec<Entry> {
    let (Some(old), Some(new)) = (failed_driver_names(old), failed_driver_names(new)) else {
        return Vec::new();
    };
    let (added, removed) = added_and_removed(&old, &new);
    let party = |name| Party {
        index: None,
        name: Some(name),
        pci_address: None,
    };
    let outcomes = removed
        .into_iter()
        .map(party)
        .map(Outcome::Removed)
        .chain(added.into_iter().map(party).map(Outcome::Added));
    outcomes
        .map(|outcome| Entry {
            kind: "failed driver",
            outcome,
        })
        .collect()
}
