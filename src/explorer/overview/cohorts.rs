//! Splits each group of identical devices by what was recorded of them.
//!
//! A report that was cut off agrees with a whole one as far as it goes, so both share a column. The
//! column's values come from the whole one, and must not be claimed for the other.

use std::collections::HashMap;

use crate::document::rows::derived::Derived;
use crate::document::rows::{Cell, RowKey, derived};
use crate::fleet::{DeviceGroup, Inventory, Observation};

/// Devices that agree, and of which the same things were recorded.
pub struct Cohort {
    /// The position of their group.
    pub group: usize,
    pub members: Vec<usize>,
    pub has_image_formats: bool,
    derived_cells: Vec<(&'static Derived, Cell)>,
}

/// The cohorts of all groups, in the order of the groups.
pub fn split(groups: &[DeviceGroup], inventory: &Inventory) -> Vec<Cohort> {
    let mut cohorts: Vec<Cohort> = Vec::new();
    for (position, group) in groups.iter().enumerate() {
        let mut by_coverage = HashMap::new();
        for &member in &group.members {
            let coverage = inventory.coverage(member);
            let cohort = *by_coverage.entry(coverage).or_insert(cohorts.len());
            if cohort == cohorts.len() {
                cohorts.push(Cohort::like(member, position, inventory));
            }
            cohorts[cohort].members.push(member);
        }
    }
    cohorts
}

impl Cohort {
    /// A cohort without members, for devices like the one with this number.
    fn like(number: usize, group: usize, inventory: &Inventory) -> Self {
        let device = inventory.device(number);
        let derived_cells = derived::ALL.map(|derived| (derived, derived.cell(&device)));
        Self {
            group,
            members: Vec::new(),
            has_image_formats: device.image_formats.is_some(),
            derived_cells: derived_cells.to_vec(),
        }
    }

    pub fn derived_cell(&self, wanted: &Derived) -> &Cell {
        let mut cells = self.derived_cells.iter();
        let found = cells.find(|(derived, _)| *derived == wanted);
        found.map_or(&Cell::NotRecorded, |(_, cell)| cell)
    }

    /// Whether too little was recorded of these devices to fill this row.
    pub fn is_unknown(&self, key: &RowKey, inventory: &Inventory) -> bool {
        let member = self.members[0];
        match key {
            RowKey::Query(id) => matches!(
                inventory.observation(member, *id),
                Observation::NotRecorded | Observation::CutShort(_)
            ),
            RowKey::Capability(name) => inventory.supports(member, name).is_none(),
            // That row counts its unknown devices by itself.
            _ if key.is_self_test() => false,
            RowKey::Derived(derived) => *self.derived_cell(derived) == Cell::NotRecorded,
            RowKey::ChannelOrder { .. } => !self.has_image_formats,
            RowKey::NoImageFormats
            | RowKey::Deviations
            | RowKey::OtherLine(_)
            | RowKey::Build(_) => false,
        }
    }
}
