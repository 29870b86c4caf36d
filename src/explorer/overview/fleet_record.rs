//! What is kept of each source once its snapshot has been read.

use std::sync::Arc;

use crate::command::hosts::host_ranges;
use crate::document::rows::ProgramBuilds;
use crate::explorer::health::MachineHealth;
use crate::fleet::{DevicePlace, Inventory};
use crate::snapshot::Snapshot;

/// `hosts` and `healths` have an entry for each source, in the order in which they were added.
#[derive(Clone, Default)]
pub struct FleetRecord {
    pub inventory: Inventory,
    pub hosts: Vec<String>,
    pub healths: Vec<Arc<MachineHealth>>,
    /// Only `--kernel` gives any.
    pub builds: Option<Arc<ProgramBuilds>>,
}

impl FleetRecord {
    /// A source without a snapshot, such as an unreadable file, still takes a number.
    pub fn add(&mut self, host: &str, snapshot: Option<&Snapshot>, health: Arc<MachineHealth>) {
        self.inventory.add(snapshot.unwrap_or(&Snapshot::default()));
        self.hosts.push(host.to_owned());
        self.healths.push(health);
    }

    /// The inventory's number for the device at this place.
    pub fn number_of(&self, place: DevicePlace) -> Option<usize> {
        (0..self.inventory.len()).find(|number| self.inventory.place(*number) == place)
    }

    /// The hosts of these sources as ranges, such as `gpu[101-130]`.
    pub fn name_hosts(&self, sources: impl IntoIterator<Item = usize>) -> String {
        host_ranges(sources.into_iter().map(|source| &*self.hosts[source]))
    }
}
