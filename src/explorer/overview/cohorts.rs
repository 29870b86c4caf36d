//! Splits each group of identical devices by what was recorded of them.
//!
//! A report that was cut off agrees with a whole one as far as it goes, so both share a column. The
//! column's values come from the whole one, and must not be claimed for the other.

use std::collections::HashMap;

use crate::document::rows::RowKey;
use crate::fleet::{DeviceGroup, Inventory};
use crate::snapshot::Answer;

/// Devices that agree, and of which the same things were recorded.
pub struct Cohort {
    /// The position of their group.
    pub group: usize,
    pub members: Vec<usize>,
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
                cohorts.push(Cohort {
                    group: position,
                    members: Vec::new(),
                });
            }
            cohorts[cohort].members.push(member);
        }
    }
    cohorts
}

impl Cohort {
    /// Whether too little was recorded of these devices to fill this row.
    pub fn is_unknown(&self, key: &RowKey, inventory: &Inventory) -> bool {
        // That row counts its unknown devices by itself.
        let Some(property) = key.property().filter(|_| !key.is_self_test()) else {
            return false;
        };
        let answer = inventory.answer(self.members[0], property);
        matches!(*answer, Answer::Unknown | Answer::Partial(_))
    }
}
