//! What is kept of each source once its snapshot has been read.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::command::hosts::host_ranges;
use crate::explorer::builds::Builds;
use crate::explorer::health::MachineHealth;
use crate::fleet::Inventory;
use crate::measure::remarks::remarks;
use crate::snapshot::{DeviceAt, DevicePlace, Snapshot};

/// `hosts` and `healths` have an entry for each source, in the order in which they were added.
#[derive(Clone, Default)]
pub struct FleetRecord {
    pub inventory: Inventory,
    /// For each device of the inventory, what else the explorer shows of it.
    notes: Vec<DeviceNotes>,
    /// The inventory's number for each device.
    numbers: BTreeMap<DevicePlace, usize>,
    pub hosts: Vec<String>,
    /// The length of the longest of the hosts.
    pub longest_host: usize,
    pub healths: Vec<Arc<MachineHealth>>,
    /// The position of this machine among the sources, if it is one.
    pub this_machine: Option<usize>,
    /// Only `--kernel` gives any.
    pub builds: Option<Arc<Builds>>,
}

#[derive(Clone)]
struct DeviceNotes {
    identity_of_gpu: Option<String>,
    /// What to know before trusting its measured figures.
    remarks: Vec<String>,
}

impl DeviceNotes {
    fn of(at: DeviceAt) -> Self {
        let remarks = remarks(at).into_iter();
        Self {
            identity_of_gpu: at.device.identity_of_gpu().map(String::from),
            remarks: remarks.map(|remark| remark.text).collect(),
        }
    }
}

impl FleetRecord {
    /// A source without a snapshot, such as an unreadable file, still takes a number.
    pub fn add(&mut self, host: &str, snapshot: Option<&Snapshot>, health: Arc<MachineHealth>) {
        let first_number = self.inventory.len();
        self.inventory.add(snapshot.unwrap_or(&Snapshot::default()));
        for number in first_number..self.inventory.len() {
            self.numbers.insert(self.inventory.place(number), number);
        }
        let devices = snapshot.iter().flat_map(|snapshot| snapshot.devices());
        self.notes.extend(devices.map(DeviceNotes::of));
        self.hosts.push(host.to_owned());
        self.longest_host = self.longest_host.max(host.len());
        self.healths.push(health);
    }

    /// The inventory's number for the device at this place.
    pub fn number_of(&self, place: DevicePlace) -> Option<usize> {
        self.numbers.get(&place).copied()
    }

    /// What tells the card of the GPU with this number: its source, and its identity there.
    pub fn card(&self, number: usize) -> Option<(usize, &str)> {
        Some((
            self.inventory.place(number).source,
            self.notes[number].identity_of_gpu.as_deref()?,
        ))
    }

    pub fn remarks(&self, number: usize) -> &[String] {
        &self.notes[number].remarks
    }

    pub fn first_device_of(&self, source: usize) -> Option<DevicePlace> {
        let start = DevicePlace {
            source,
            platform: 0,
            device: 0,
        };
        let (place, _) = self.numbers.range(start..).next()?;
        (place.source == source).then_some(*place)
    }

    /// Where the devices with these numbers are: `0:0–0:7` on one machine, `gpu[101-130]` on several.
    pub fn whereabouts(&self, numbers: &[usize]) -> String {
        let places: Vec<_> = numbers
            .iter()
            .map(|number| self.inventory.place(*number))
            .collect();
        if self.hosts.len() > 1 {
            return self.name_hosts(places.iter().map(|place| place.source));
        }
        let mut ranges = Vec::new();
        for run in places.chunk_by(|a, b| a.platform == b.platform && a.device + 1 == b.device) {
            let mut range = format!("{}:{}", run[0].platform, run[0].device);
            if let [_, .., last] = run {
                range += &format!("–{}:{}", last.platform, last.device);
            }
            ranges.push(range);
        }
        ranges.join(", ")
    }

    /// The hosts of these sources as ranges, such as `gpu[101-130]`.
    pub fn name_hosts(&self, sources: impl IntoIterator<Item = usize>) -> String {
        host_ranges(sources.into_iter().map(|source| &*self.hosts[source]))
    }
}
