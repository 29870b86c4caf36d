//! Compares two machines: which platforms, devices and failed drivers came, went or changed.

use std::collections::{BTreeSet, HashMap};

use super::change::{AttributeChange, only_in};
use super::entry::{DiffEntry, EntryKind, EntryStatus, EntrySubject};
use super::image_formats::compare_image_formats;
use super::pairing::{pair_devices, pair_platforms};
use super::properties::compare;
use super::rules::{DiffRules, observed, queries};
use crate::catalog::Scope;
use crate::snapshot::property::Basis;
use crate::snapshot::{Device, DeviceAt, Origin, Platform, Property, Snapshot, Subject};

/// A device that reports several types goes by the first of these.
const DEVICE_TYPES: [&str; 3] = [
    "CL_DEVICE_TYPE_GPU",
    "CL_DEVICE_TYPE_CPU",
    "CL_DEVICE_TYPE_ACCELERATOR",
];

pub fn compare_machines(old: &Snapshot, new: &Snapshot, rules: &DiffRules) -> Vec<DiffEntry> {
    let mut entries = Vec::new();
    for (kind, statuses) in [
        (EntryKind::Machine, machine_statuses(old, new, rules)),
        (EntryKind::FailedDriver, failed_driver_statuses(old, new)),
        (EntryKind::Platform, platform_statuses(old, new, rules)),
        (EntryKind::Device, device_statuses(old, new, rules)),
    ] {
        entries.extend(
            statuses
                .into_iter()
                .map(|status| DiffEntry { kind, status }),
        );
    }
    entries
}

fn compare_devices(old: &Device, new: &Device, rules: &DiffRules) -> Vec<AttributeChange> {
    let properties = observed(Basis::SelfTest)
        .chain(queries(Scope::Device))
        .chain(observed(Basis::Measurement));
    let mut changes = compare(properties, old.into(), new.into(), rules);
    if rules.counts(&Property::ImageFormats) {
        changes.extend(compare_image_formats(old, new, rules));
    }
    changes
}

fn machine_statuses(old: &Snapshot, new: &Snapshot, rules: &DiffRules) -> Vec<EntryStatus> {
    let machine = [EntrySubject::default()];
    statuses(&machine, &machine, &[Some(0)], |_, _| {
        compare(observed(Basis::Machine), old.into(), new.into(), rules)
    })
}

/// How two devices differ, if they do.
pub fn device_entry(old: DeviceAt, new: DeviceAt, rules: &DiffRules) -> Option<DiffEntry> {
    let changes = compare_devices(old.device, new.device, rules);
    if changes.is_empty() {
        return None;
    }
    Some(DiffEntry {
        kind: EntryKind::Device,
        status: EntryStatus::Changed {
            old: describe(old.address(), old.device),
            new: describe(new.address(), new.device),
            changes,
        },
    })
}

/// The drivers that failed, if the snapshot can tell. Other tools' reports do not record them.
pub fn failed_driver_names(snapshot: &Snapshot) -> Option<BTreeSet<String>> {
    if snapshot.origin != Origin::Clexplore {
        return None;
    }
    let failed = snapshot.drivers.iter().filter(|driver| driver.failed());
    Some(failed.map(|driver| driver.name().to_owned()).collect())
}

fn failed_driver_statuses(old: &Snapshot, new: &Snapshot) -> Vec<EntryStatus> {
    let (Some(old), Some(new)) = (failed_driver_names(old), failed_driver_names(new)) else {
        return Vec::new();
    };
    let driver = |name| EntrySubject {
        name: Some(name),
        ..EntrySubject::default()
    };
    let mut statuses = Vec::new();
    for name in only_in(&old, &new) {
        statuses.push(EntryStatus::Removed(driver(name)));
    }
    for name in only_in(&new, &old) {
        statuses.push(EntryStatus::Added(driver(name)));
    }
    statuses
}

fn platform_statuses(old: &Snapshot, new: &Snapshot, rules: &DiffRules) -> Vec<EntryStatus> {
    let before = named_platforms(old);
    let after = named_platforms(new);
    let mut statuses = statuses(
        &describe_platforms(&before),
        &describe_platforms(&after),
        &pair_platforms(&before, &after),
        |old, new| {
            compare(
                queries(Scope::Platform),
                before[old].into(),
                after[new].into(),
                rules,
            )
        },
    );
    // A platform whose name was not recorded may be any of the other machine's, so none is known
    // to have come or gone.
    if before.len() < old.platforms.len() || after.len() < new.platforms.len() {
        statuses.retain(|status| matches!(status, EntryStatus::Changed { .. }));
    }
    statuses
}

fn device_statuses(old: &Snapshot, new: &Snapshot, rules: &DiffRules) -> Vec<EntryStatus> {
    let before: Vec<_> = old.devices().collect();
    let after: Vec<_> = new.devices().collect();
    statuses(
        &describe_devices(&before),
        &describe_devices(&after),
        &pair_devices(&before, &after),
        |old, new| compare_devices(before[old].device, after[new].device, rules),
    )
}

/// What went, then what came, then what changed.
///
/// `partners` gives for each of `old` the position of its partner in `new`, and `compare_pair` takes
/// the positions of two partners.
fn statuses(
    old: &[EntrySubject],
    new: &[EntrySubject],
    partners: &[Option<usize>],
    compare_pair: impl Fn(usize, usize) -> Vec<AttributeChange>,
) -> Vec<EntryStatus> {
    let mut statuses = Vec::new();
    for (subject, partner) in old.iter().zip(partners) {
        if partner.is_none() {
            statuses.push(EntryStatus::Removed(subject.clone()));
        }
    }
    let paired: BTreeSet<_> = partners.iter().flatten().collect();
    for (position, subject) in new.iter().enumerate() {
        if !paired.contains(&position) {
            statuses.push(EntryStatus::Added(subject.clone()));
        }
    }
    for (position, partner) in partners.iter().enumerate() {
        let Some(partner) = *partner else { continue };
        let changes = compare_pair(position, partner);
        if !changes.is_empty() {
            statuses.push(EntryStatus::Changed {
                old: old[position].clone(),
                new: new[partner].clone(),
                changes,
            });
        }
    }
    statuses
}

fn named_platforms(snapshot: &Snapshot) -> Vec<&Platform> {
    let platforms = snapshot.platforms.iter();
    platforms
        .filter(|platform| platform.name().is_some())
        .collect()
}

fn describe(index: String, subject: &Subject) -> EntrySubject {
    EntrySubject {
        index: Some(index),
        name: subject.name().map(String::from),
        pci_address: subject.pci_address().map(String::from),
        ..EntrySubject::default()
    }
}

fn describe_platforms(platforms: &[&Platform]) -> Vec<EntrySubject> {
    platforms
        .iter()
        .map(|platform| describe(platform.index.to_string(), platform))
        .collect()
}

fn describe_devices(devices: &[DeviceAt]) -> Vec<EntrySubject> {
    let mut count_by_type = HashMap::new();
    for at in devices {
        *count_by_type.entry(main_type(at.device)).or_insert(0) += 1;
    }
    let mut subjects = Vec::new();
    for at in devices {
        let device_type = main_type(at.device);
        subjects.push(EntrySubject {
            device_type,
            devices_of_type: count_by_type[&device_type],
            ..describe(at.address(), at.device)
        });
    }
    subjects
}

fn main_type(device: &Device) -> Option<&'static str> {
    DEVICE_TYPES
        .into_iter()
        .find(|name| device.has_type(name) == Some(true))
}
