//! The devices of any number of snapshots, in about 2 kB each.
//!
//! Each distinct value is stored once, and a device is a row of indexes to its values.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;

use super::capabilities::Capabilities;
use super::diff::{DiffRules, Digest, clusters, compare_devices};
use super::observation::Observation;
use super::pool::{Pool, PoolIndex};
use crate::catalog::{QueryId, Scope, query};
use crate::snapshot::{Device, DeviceAt, Failure, ImageFormats, SelfTest, Snapshot};

/// Snapshots and devices are numbered from 0, in the order in which they were added.
#[derive(Clone, Debug)]
pub struct Inventory {
    sources: usize,
    devices: Vec<StoredDevice>,
    columns: BTreeMap<QueryId, QueryColumn>,
    pub(super) capabilities: Pool<Capabilities>,
    image_formats: Pool<Option<Vec<ImageFormats>>>,
}

/// Where a device came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DevicePlace {
    /// The number of the snapshot.
    pub source: usize,
    pub platform: usize,
    pub device: usize,
}

impl DevicePlace {
    pub fn of(source: usize, at: DeviceAt) -> Self {
        Self {
            source,
            platform: at.platform.index,
            device: at.device.index,
        }
    }
}

/// Devices that `diff` would call the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceGroup {
    /// The numbers of the devices, in ascending order.
    pub members: Vec<usize>,
    /// A member with the fullest record and typical memory sizes.
    pub example: usize,
}

/// What all devices answered to one query.
#[derive(Clone, Debug, Default)]
pub(super) struct QueryColumn {
    pub distinct: Pool<Observation>,
    pub by_device: Vec<PoolIndex>,
}

/// What is kept of a device beside its answers.
#[derive(Clone, Debug)]
struct StoredDevice {
    place: DevicePlace,
    digest: Digest,
    capabilities: PoolIndex,
    image_formats: PoolIndex,
    image_formats_failure: Option<Failure>,
    self_test: Option<SelfTest>,
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            sources: 0,
            devices: Vec::new(),
            columns: QueryId::all()
                .map(|id| (id, QueryColumn::default()))
                .collect(),
            capabilities: Pool::default(),
            image_formats: Pool::default(),
        }
    }
}

impl Inventory {
    /// Adds a snapshot's devices. A snapshot without any still gets a number.
    pub fn add(&mut self, snapshot: &Snapshot) {
        for at in snapshot.devices() {
            self.add_device(at);
        }
        self.sources += 1;
    }

    fn add_device(&mut self, at: DeviceAt) {
        for (id, column) in &mut self.columns {
            let observation = Observation::of(at.subject(id.scope()), *id);
            column.by_device.push(column.distinct.add(&observation));
        }
        self.devices.push(StoredDevice {
            place: DevicePlace::of(self.sources, at),
            digest: Digest::of_device(at.device, &DiffRules::default()),
            capabilities: self.capabilities.add(&Capabilities::of(at.device)),
            image_formats: self.image_formats.add(&at.device.image_formats),
            image_formats_failure: at.device.image_formats_failure.clone(),
            self_test: at.device.self_test.clone(),
        });
    }

    /// The number of devices.
    pub fn len(&self) -> usize {
        self.devices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.devices.is_empty()
    }

    pub fn place(&self, number: usize) -> DevicePlace {
        self.devices[number].place
    }

    /// A device's answer to a query. A query of a platform is answered by the device's platform.
    pub fn observation(&self, number: usize, id: QueryId) -> &Observation {
        let column = self.column(id);
        column.distinct.get(column.by_device[number])
    }

    /// Whether a device has an extension or a feature, if that is known.
    pub fn supports(&self, number: usize, name: &str) -> Option<bool> {
        self.capabilities
            .get(self.devices[number].capabilities)
            .has(name)
    }

    /// The devices for which [`Self::supports`] gives this answer.
    pub fn devices_with(&self, name: &str, support: Option<bool>) -> impl Iterator<Item = usize> {
        let distinct = self.capabilities.counted();
        let matches: Vec<_> = distinct
            .map(|(known, _)| known.has(name) == support)
            .collect();
        (0..self.len()).filter(move |number| matches[self.devices[*number].capabilities as usize])
    }

    /// A key that is equal for devices of which the same things were not recorded.
    pub fn coverage(&self, number: usize) -> u64 {
        self.devices[number].digest.coverage
    }

    pub fn self_test(&self, number: usize) -> Option<&SelfTest> {
        self.devices[number].self_test.as_ref()
    }

    pub(super) fn column(&self, id: QueryId) -> &QueryColumn {
        &self.columns[&id]
    }

    /// A device's image formats if they were listed, and a key that devices with equal lists share.
    pub(super) fn image_formats(&self, number: usize) -> Option<(PoolIndex, &[ImageFormats])> {
        let index = self.devices[number].image_formats;
        Some((index, self.image_formats.get(index).as_ref()?))
    }

    /// Builds a device again. It lacks only the unadvertised answers and a report's extra lines.
    pub fn device(&self, number: usize) -> Device {
        let stored = &self.devices[number];
        let mut device = Device {
            index: stored.place.device,
            image_formats: self.image_formats.get(stored.image_formats).clone(),
            image_formats_failure: stored.image_formats_failure.clone(),
            self_test: stored.self_test.clone(),
            ..Device::default()
        };
        for id in QueryId::in_scope(Scope::Device) {
            self.observation(number, id).clone().store(id, &mut device);
        }
        device
    }

    /// Groups the devices that `diff` would call the same, in the order of their first members.
    pub fn groups(&self) -> Vec<DeviceGroup> {
        // Devices with different names never agree, so each name is worked on by itself.
        let mut by_name: HashMap<PoolIndex, Vec<usize>> = HashMap::new();
        for (number, name) in self
            .column(query!("CL_DEVICE_NAME"))
            .by_device
            .iter()
            .enumerate()
        {
            by_name.entry(*name).or_default().push(number);
        }
        let mut groups = Vec::new();
        for namesakes in by_name.values() {
            groups.extend(self.groups_among(namesakes));
        }
        groups.sort_by_key(|group| group.members[0]);
        groups
    }

    fn groups_among(&self, numbers: &[usize]) -> Vec<DeviceGroup> {
        let digests = numbers
            .iter()
            .map(|&number| (number, &self.devices[number].digest));
        let rules = DiffRules::default();
        let Ok(clusters) = clusters::join_agreeing(
            clusters::by_digest(digests),
            |number| Ok::<_, Infallible>(self.device(number)),
            |first, second| compare_devices(first, second, &rules).is_empty(),
        );
        let groups = clusters.into_iter().map(|cluster| DeviceGroup {
            example: cluster.examples[0],
            members: cluster.members,
        });
        groups.collect()
    }
}
