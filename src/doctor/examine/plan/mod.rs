//! Which trials are worth a process on this machine.
//!
//! A trial is planned only when something is wrong or a device may be hidden. Each process that
//! loads a GPU's driver takes a tenth of a second or more.

mod drivers;
mod loader;
mod misplaced;
mod suspects;
mod symptoms;

use self::symptoms::Symptoms;
use crate::probe::os::CAN_RESTRICT_LOADER;
use crate::snapshot::{Host, Snapshot, Trial};

/// The trials that follow from the first probe.
pub fn first_round(snapshot: &Snapshot, host: &Host) -> Vec<Trial> {
    let Some(symptoms) = Symptoms::of(snapshot, host) else {
        return Vec::new();
    };
    if symptoms.loader.error.is_some() {
        return loader::in_place_of_a_broken_one(&symptoms);
    }
    let mut trials = loader::trials(&symptoms);
    trials.extend(drivers::trials(&symptoms));
    trials
}

/// The trials that look for a cause outside the drivers, going by what the first round traced.
pub fn second_round(snapshot: &Snapshot, host: &Host) -> Vec<Trial> {
    let Some(symptoms) = Symptoms::of(snapshot, host) else {
        return Vec::new();
    };
    if !CAN_RESTRICT_LOADER || symptoms.loader.error.is_some() || !symptoms.anything_is_wrong() {
        return Vec::new();
    }
    let mut trials = suspects::trials(&symptoms);
    trials.extend(misplaced::trials(&symptoms));
    trials
}
