//! Merges the workers' records into the platforms and drivers of a snapshot.
//!
//! For each owner, one record gives the list of platforms and devices. The others only fill its
//! gaps: they never replace an answer, and never add or remove a device. Only a platform whose
//! devices were never listed in that record takes its list from another.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::gaps::Gaps;
use super::identity;
use super::record::{FaultRecord, PlatformRecord, WorkerRecord};
use crate::probe::step::{Owner, Place};
use crate::snapshot::{
    Attributes, Device, Driver, DriverStatus, FailureKind, Failures, Fault, LoaderFamily, Platform,
    Snapshot, Subject, Unadvertised,
};

/// How far the first worker's list of platforms and devices can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstListing {
    /// It is what an application sees.
    Undisturbed,
    /// Other workers were running meanwhile, and may have held a driver that admits one process.
    Contested,
}

/// Adds the records to a snapshot that has the loader and the registered drivers.
/// The first record is that of the first worker.
pub fn merge(
    snapshot: &mut Snapshot,
    records: &[&WorkerRecord],
    first_listing: FirstListing,
    gaps: &Gaps,
) {
    let mut platforms = Vec::new();
    for owner in all_owners(snapshot, records) {
        let ranked = rank(records, owner, first_listing);
        let merged = merge_platforms(&ranked, owner);
        if let Some(driver) = owner
            .driver()
            .and_then(|index| snapshot.drivers.get_mut(index))
        {
            describe_driver(driver, &ranked, owner);
            add_faults(driver, records, owner, &merged);
        }
        platforms.extend(merged);
    }
    for record in &mut platforms {
        gaps.mark(record);
    }

    let loaders_order = records
        .first()
        .and_then(|record| record.platforms.as_deref());
    match loaders_order {
        Some(order) if has_same_owners(order, &platforms) => {
            snapshot.platforms = in_loaders_order(order, platforms);
        }
        _ => {
            snapshot.indexes_inferred = records.len() > 1;
            snapshot.platforms = platforms
                .into_iter()
                .map(|record| record.platform)
                .collect();
            sort_as_the_loader_would(snapshot);
        }
    }
    for (index, platform) in snapshot.platforms.iter_mut().enumerate() {
        platform.index = index;
    }
}

fn all_owners(snapshot: &Snapshot, records: &[&WorkerRecord]) -> BTreeSet<Owner> {
    let mut owners: BTreeSet<_> = (0..snapshot.drivers.len()).map(Owner::Driver).collect();
    for record in records {
        owners.extend(
            record
                .platforms
                .iter()
                .flatten()
                .map(|platform| platform.owner),
        );
    }
    owners
}

/// The records of one owner, the most trusted first: that of the first worker if nothing disturbed
/// it, and then those that saw the most, in the order in which they began.
fn rank<'a>(
    records: &[&'a WorkerRecord],
    owner: Owner,
    first_listing: FirstListing,
) -> Vec<&'a WorkerRecord> {
    let mut ranked: Vec<_> = records
        .iter()
        .copied()
        .filter(|record| record.covers(owner))
        .collect();
    // The first worker loads all drivers of the probe, so it covers every owner.
    let first_stays_first = first_listing == FirstListing::Undisturbed && !ranked.is_empty();
    let start = usize::from(first_stays_first);
    ranked[start..].sort_by_cached_key(|record| Reverse(record.listing(owner)));
    ranked
}

fn merge_platforms(ranked: &[&WorkerRecord], owner: Owner) -> Vec<PlatformRecord> {
    let mut lists = ranked
        .iter()
        .filter_map(|record| record.platforms_of(owner));
    let mut merged: Vec<_> = lists
        .next()
        .unwrap_or_default()
        .into_iter()
        .cloned()
        .collect();
    for seen in lists {
        let partners = pair_platforms(&merged, &seen);
        for (record, partner) in seen.into_iter().zip(partners) {
            if let Some(position) = partner {
                fill_platform(&mut merged[position], record);
            }
        }
    }
    merged
}

fn pair_platforms(known: &[PlatformRecord], seen: &[&PlatformRecord]) -> Vec<Option<usize>> {
    let known: Vec<&Subject> = known.iter().map(|record| &record.platform as _).collect();
    let seen: Vec<&Subject> = seen.iter().map(|record| &record.platform as _).collect();
    identity::pair(&known, &seen)
}

fn pair_devices(known: &Platform, seen: &Platform) -> Vec<Option<usize>> {
    let known: Vec<&Subject> = known.devices.iter().map(|device| &device.subject).collect();
    let seen: Vec<&Subject> = seen.devices.iter().map(|device| &device.subject).collect();
    identity::pair(&known, &seen)
}

fn fill_platform(known_record: &mut PlatformRecord, seen_record: &PlatformRecord) {
    let known = &mut known_record.platform;
    let seen = &seen_record.platform;
    fill_subject(known, seen);

    if known_record.has_device_list {
        let partners = pair_devices(known, seen);
        for (device, partner) in seen.devices.iter().zip(partners) {
            if let Some(position) = partner {
                fill_device(Arc::make_mut(&mut known.devices[position]), device);
            }
        }
    } else if known.devices_failure.is_none() {
        known_record.has_device_list = seen_record.has_device_list;
        known.devices = seen.devices.clone();
        known.devices_failure = seen.devices_failure.clone();
    }
}

fn fill_subject(known: &mut Subject, seen: &Subject) {
    fill_answers(
        &mut known.attributes,
        &mut known.failures,
        &seen.attributes,
        &seen.failures,
    );
    fill_unadvertised(&mut known.unadvertised, &seen.unadvertised);
}

fn fill_device(known: &mut Device, seen: &Device) {
    fill_subject(known, seen);
    if known.image_formats.is_none() && known.image_formats_failure.is_none() {
        known.image_formats = seen.image_formats.clone();
        known.image_formats_failure = seen.image_formats_failure.clone();
    }
    if known.build.is_none() {
        known.build = seen.build.clone();
    }
    if known.measurement.is_none() {
        known.measurement = seen.measurement.clone();
    }
    if known.self_test.is_none() {
        known.self_test = seen.self_test.clone();
    }
}

fn fill_unadvertised(known: &mut Unadvertised, seen: &Unadvertised) {
    fill_answers(
        &mut known.attributes,
        &mut known.failures,
        &seen.attributes,
        &seen.failures,
    );
}

/// Adds the answers to those queries that have none yet. A skipped query has none.
fn fill_answers(
    attributes: &mut Attributes,
    failures: &mut Failures,
    seen_attributes: &Attributes,
    seen_failures: &Failures,
) {
    let is_open = |attributes: &Attributes, failures: &Failures, id| {
        let failure = failures.get(id);
        attributes.get(id).is_none() && failure.is_none_or(|own| own.kind == FailureKind::Skipped)
    };
    for (id, value) in seen_attributes.iter() {
        if is_open(attributes, failures, id) {
            failures.remove(id);
            attributes.insert(id, value.clone());
        }
    }
    for (id, failure) in seen_failures.iter() {
        if is_open(attributes, failures, id) {
            failures.insert(id, failure.clone());
        }
    }
}

/// Takes the status from the most trusted worker that looked at the driver.
fn describe_driver(driver: &mut Driver, ranked: &[&WorkerRecord], owner: Owner) {
    let inspected = ranked
        .iter()
        .filter_map(|record| record.drivers.get(&owner.driver()?));
    let mut inspected = inspected.filter(|seen| seen.status != DriverStatus::Unknown);
    if let Some(seen) = inspected.next() {
        *driver = seen.clone();
    }
    let has_devices = ranked
        .iter()
        .any(|record| record.listing(owner).devices > 0);
    // Only a worker that loaded this driver alone shows what this driver prints. Any of them serves.
    let own_worker = ranked.iter().rfind(|record| record.is_for_one_owner());
    if let Some(record) = own_worker.filter(|_| !has_devices) {
        driver.output = record.output();
    }
}

fn add_faults(
    driver: &mut Driver,
    records: &[&WorkerRecord],
    owner: Owner,
    merged: &[PlatformRecord],
) {
    for record in records {
        for fault in record.faults.iter().filter(|fault| fault.owner == owner) {
            let mut call = fault.step.call();
            call.device = device_of_fault(fault, record, merged);
            // Faults that cannot be told apart, as on two devices that were not paired, are said once.
            if driver.faults.iter().all(|known| known.call != call) {
                let failure = fault.failure.clone();
                driver.add_fault(Fault {
                    call,
                    failure,
                    output: fault.output.clone(),
                });
            }
        }
    }
}

/// The index, in the merged platform, of the device on which a worker had a fault.
fn device_of_fault(
    fault: &FaultRecord,
    record: &WorkerRecord,
    merged: &[PlatformRecord],
) -> Option<usize> {
    let Place::Device(platform, device) = fault.step.place else {
        return None;
    };
    let seen = record.platforms_of(platform.owner)?;
    let partner = (*pair_platforms(merged, &seen).get(platform.position)?)?;
    let devices = pair_devices(&merged[partner].platform, &seen[platform.position].platform);
    *devices.get(device)?
}

/// `merged` is sorted by owner.
fn has_same_owners(listed: &[PlatformRecord], merged: &[PlatformRecord]) -> bool {
    let mut owners: Vec<_> = listed.iter().map(|record| record.owner).collect();
    owners.sort();
    owners
        .into_iter()
        .eq(merged.iter().map(|record| record.owner))
}

fn in_loaders_order(listed: &[PlatformRecord], mut merged: Vec<PlatformRecord>) -> Vec<Platform> {
    let mut ordered = Vec::new();
    for slot in listed {
        if let Some(position) = merged.iter().position(|record| record.owner == slot.owner) {
            ordered.push(merged.remove(position).platform);
        }
    }
    ordered
}

/// By default, ocl-icd sorts platforms by their numbers of GPUs, then of CPUs, then of all devices.
/// Other loaders keep the order of the registrations, which the platforms have already.
fn sort_as_the_loader_would(snapshot: &mut Snapshot) {
    let family = snapshot.loader.as_ref().and_then(|loader| loader.family);
    if family != Some(LoaderFamily::OclIcd) {
        return;
    }
    snapshot.platforms.sort_by_cached_key(|platform| {
        let gpus = count_of_type(platform, "CL_DEVICE_TYPE_GPU");
        let cpus = count_of_type(platform, "CL_DEVICE_TYPE_CPU");
        Reverse((gpus, cpus, platform.devices.len()))
    });
}

fn count_of_type(platform: &Platform, constant: &str) -> usize {
    let devices = platform.devices.iter();
    devices
        .filter(|device| device.has_type(constant) == Some(true))
        .count()
}
