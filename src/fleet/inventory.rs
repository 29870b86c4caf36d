//! The devices of any number of snapshots, in about 2 kB each.
//!
//! Each distinct value is stored once, and a device is a row of indexes to its values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::convert::Infallible;

use super::capabilities::Capabilities;
use super::diff::{DiffRules, Digest, clusters};
use super::pool::{Pool, PoolIndex};
use crate::catalog::{QueryId, Scope, query};
use crate::snapshot::property::{ImageSupport, Tally, are_identical};
use crate::snapshot::{
    Answer, Device, DeviceAt, DevicePlace, Failure, ImageFormats, Measurement, Owner, Property,
    SelfTest, Snapshot,
};

/// Snapshots and devices are numbered from 0, in the order in which they were added.
#[derive(Clone, Debug)]
pub struct Inventory {
    sources: usize,
    devices: Vec<StoredDevice>,
    columns: HashMap<Property, AnswerColumn>,
    /// For each device, the queries whose answers are implied and were never its own replies.
    implied: Pool<Vec<QueryId>>,
    pub(super) capabilities: Pool<Capabilities>,
    image_formats: Pool<Option<Vec<ImageFormats>>>,
}

/// Devices that `diff` would call the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceGroup {
    /// The numbers of the devices, in ascending order.
    pub members: Vec<usize>,
    /// A member with the fullest record and typical memory sizes.
    pub example: usize,
}

/// What all devices answered for one property.
#[derive(Clone, Debug, Default)]
pub(super) struct AnswerColumn {
    pub distinct: Pool<Answer>,
    pub by_device: Vec<PoolIndex>,
    /// How many of the answers are implied.
    pub implied: usize,
}

/// What is kept of a device beside its answers.
#[derive(Clone, Debug)]
struct StoredDevice {
    place: DevicePlace,
    digest: Digest,
    implied: PoolIndex,
    capabilities: PoolIndex,
    image_formats: PoolIndex,
    image_formats_failure: Option<Failure>,
    self_test: Option<SelfTest>,
    measurement: Option<Box<Measurement>>,
}

impl AnswerColumn {
    fn answer_of(&self, number: usize) -> &Answer {
        self.distinct.get(self.by_device[number])
    }
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            sources: 0,
            devices: Vec::new(),
            columns: Property::all_but_lists()
                .map(|property| (property, AnswerColumn::default()))
                .collect(),
            implied: Pool::default(),
            capabilities: Pool::default(),
            image_formats: Pool::default(),
        }
    }
}

impl Inventory {
    /// Adds a snapshot's devices. A snapshot without any still gets a number.
    pub fn add(&mut self, snapshot: &Snapshot) {
        for at in snapshot.devices() {
            self.add_device(snapshot, at);
        }
        self.sources += 1;
    }

    fn add_device(&mut self, snapshot: &Snapshot, at: DeviceAt) {
        let owner = Owner::new(snapshot, at);
        let mut implied = Vec::new();
        for (property, column) in &mut self.columns {
            column
                .by_device
                .push(column.distinct.add(&property.answer(owner)));
            if property.is_implied(owner) {
                column.implied += 1;
                implied.extend(property.query());
            }
        }
        self.devices.push(StoredDevice {
            place: DevicePlace::of(self.sources, at),
            digest: Digest::of_device(at.device, &DiffRules::default()),
            implied: self.implied.add(&implied),
            capabilities: self.capabilities.add(&Capabilities::of(at.device)),
            image_formats: self.image_formats.add(&at.device.image_formats),
            image_formats_failure: at.device.image_formats_failure.clone(),
            self_test: at.device.self_test.clone(),
            measurement: at.device.measurement.clone().map(Box::new),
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

    /// What [`Property::answer`] gave for the device, with its platform and its machine.
    pub fn answer(&self, number: usize, property: impl Into<Property>) -> Cow<'_, Answer> {
        let answer = match property.into() {
            Property::Capability(name) => {
                let known = self.capabilities.get(self.devices[number].capabilities);
                known.has(&name).into()
            }
            Property::ImageFormats => self.images(number).plain_formats(),
            Property::ChannelOrder(channels) => self.images(number).data_types(&channels),
            property => return Cow::Borrowed(self.column(&property).answer_of(number)),
        };
        Cow::Owned(answer)
    }

    /// The text that a device gave, such as its name.
    pub fn text(&self, number: usize, id: QueryId) -> Option<&str> {
        self.column(&id.into()).answer_of(number).text()
    }

    /// Each answer to the property with the devices that give it. An answer can stand several
    /// times, but the work follows the number of distinct records and not that of the devices.
    pub fn answers(&self, property: &Property) -> Vec<(Answer, Vec<usize>)> {
        let column = self.columns.get(property);
        let mut positions = HashMap::new();
        let mut groups: Vec<(Answer, Vec<usize>)> = Vec::new();
        for (number, stored) in self.devices.iter().enumerate() {
            let record = match (column, property) {
                (Some(column), _) => (column.by_device[number], None, None),
                (None, Property::Capability(_)) => (stored.capabilities, None, None),
                (None, _) => {
                    let images = self.images(number);
                    (stored.image_formats, images.has_images, images.failure)
                }
            };
            let position = *positions.entry(record).or_insert(groups.len());
            if position == groups.len() {
                groups.push((self.answer(number, property).into_owned(), Vec::new()));
            }
            groups[position].1.push(number);
        }
        groups
    }

    /// How many devices answer yes, answer no or lack the property, and are unknown.
    pub fn tally(&self, property: &Property) -> Tally {
        let mut tally = Tally::default();
        if let Property::Capability(name) = property {
            for (known, devices) in self.capabilities.counted() {
                tally.add(known.has(name), devices);
            }
        } else if let Some(column) = self.columns.get(property) {
            for (answer, devices) in column.distinct.counted() {
                let is_lacking = *answer == Answer::NotSupported;
                tally.add(answer.yes_or_no().or(is_lacking.then_some(false)), devices);
            }
        }
        tally
    }

    /// The devices that are known to lack an extension or a feature.
    pub fn devices_lacking(&self, name: &str) -> impl Iterator<Item = usize> {
        let distinct = self.capabilities.counted();
        let lacks: Vec<_> = distinct
            .map(|(known, _)| known.has(name) == Some(false))
            .collect();
        (0..self.len()).filter(move |number| lacks[self.devices[*number].capabilities as usize])
    }

    /// A key that is equal for devices of which the same things were not recorded.
    pub fn coverage(&self, number: usize) -> u64 {
        self.devices[number].digest.coverage
    }

    /// Only queries and derived properties have one.
    pub(super) fn column(&self, property: &Property) -> &AnswerColumn {
        &self.columns[property]
    }

    pub(super) fn images(&self, number: usize) -> ImageSupport<'_> {
        let stored = &self.devices[number];
        ImageSupport {
            has_images: self
                .answer(number, query!("CL_DEVICE_IMAGE_SUPPORT"))
                .yes_or_no(),
            lists: self.image_formats.get(stored.image_formats).as_deref(),
            failure: stored.image_formats_failure.as_ref(),
        }
    }

    /// Builds a device again. It lacks the unadvertised answers, a report's extra lines and the sensors.
    pub fn device(&self, number: usize) -> Device {
        let stored = &self.devices[number];
        let mut device = Device {
            index: stored.place.device,
            image_formats: self.image_formats.get(stored.image_formats).clone(),
            image_formats_failure: stored.image_formats_failure.clone(),
            self_test: stored.self_test.clone(),
            measurement: stored.measurement.as_deref().cloned(),
            ..Device::default()
        };
        let implied = self.implied.get(stored.implied);
        for id in QueryId::in_scope(Scope::Device).filter(|id| !implied.contains(id)) {
            device.record(id, self.answer(number, id).into_owned());
        }
        device
    }

    /// Groups the devices that `diff` would call the same, in the order of their first members.
    pub fn groups(&self) -> Vec<DeviceGroup> {
        // Devices with different names never agree, so each name is worked on by itself.
        let mut by_name: HashMap<PoolIndex, Vec<usize>> = HashMap::new();
        for (number, name) in self
            .column(&query!("CL_DEVICE_NAME").into())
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
        let Ok(clusters) = clusters::join_agreeing(
            clusters::by_digest(digests),
            |number| Ok::<_, Infallible>(self.device(number)),
            are_identical,
        );
        let groups = clusters.into_iter().map(|cluster| DeviceGroup {
            example: cluster.examples[0],
            members: cluster.members,
        });
        groups.collect()
    }
}
