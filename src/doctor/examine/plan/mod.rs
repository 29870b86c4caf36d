//! Which trials are worth a process on this machine.
//!
//! A trial is planned only when something is wrong or a device may be hidden. Each process that
//! loads a GPU's driver takes a tenth of a second or more.

mod drivers;
mod loader;
mod suspects;

use crate::doctor::facts::Facts;
use crate::doctor::rules;
use crate::probe::os::CAN_RESTRICT_LOADER;
use crate::snapshot::Trial;

/// The trials that follow from the first probe.
pub fn first_round(facts: &Facts) -> Vec<Trial> {
    if facts.loader.error.is_some() {
        return loader::in_place_of_a_broken_one(facts);
    }
    [loader::trials(facts), drivers::trials(facts)].concat()
}

/// The trials that look for a cause outside the drivers, going by what the first round traced.
pub fn second_round(facts: &Facts) -> Vec<Trial> {
    if !CAN_RESTRICT_LOADER || facts.loader.error.is_some() || !facts.anything_is_wrong() {
        return Vec::new();
    }
    suspects::trials(facts)
}

/// A trace of the system calls of each driver for whose trouble the rules still have no sure cause.
pub fn last_round(facts: &Facts) -> Vec<Trial> {
    let findings = rules::apply(facts);
    let mut drivers = Vec::from_iter(findings.iter().flat_map(|finding| &finding.to_trace));
    drivers.sort();
    drivers.dedup();
    let trial = |index: &usize| drivers::traced(facts, &facts.snapshot.drivers[*index]);
    drivers.into_iter().filter_map(trial).collect()
}
