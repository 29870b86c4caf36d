//! Tells which of the platforms or devices that two workers saw are the same.
//!
//! A position proves little, since the second worker may be refused a device that the first one
//! holds. When the evidence does not single out a partner, there is none: a lost value is better
//! than a value on the wrong device.
//!
//! One thing has to be assumed: that a driver keeps the order of identical devices which tell
//! neither a UUID nor a bus address.

use std::collections::HashSet;

use crate::catalog::{QueryId, query};
use crate::snapshot::{Subject, Value};

/// Queries whose answer tells one unit from its twin in the same machine.
const LOCATIONS: [QueryId; 4] = [
    query!("CL_DEVICE_UUID_KHR"),
    query!("CL_DEVICE_PCI_BUS_INFO_KHR"),
    query!("CL_DEVICE_TOPOLOGY_AMD"),
    query!("CL_DEVICE_PCI_BUS_ID_NV"),
];

/// Further queries that one platform or device answers alike in every process.
const CONSTANTS: [QueryId; 8] = [
    query!("CL_PLATFORM_NAME"),
    query!("CL_PLATFORM_VERSION"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_VERSION"),
    query!("CL_DEVICE_VENDOR_ID"),
    query!("CL_DEVICE_BOARD_NAME_AMD"),
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
];

/// The queries that [`pair`] goes by. A worker asks them before any other.
pub fn identifying_queries() -> impl Iterator<Item = QueryId> {
    LOCATIONS.into_iter().chain(CONSTANTS)
}

/// For each of `seen`, the position of the same platform or device in `known`, if it is there.
pub fn pair(known: &[&Subject], seen: &[&Subject]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        known,
        seen,
        partners: vec![None; seen.len()],
    };
    if pairing.is_same_list() {
        return (0..seen.len()).map(Some).collect();
    }
    pairing.pair_where_unique(is_at_same_location);
    pairing.pair_rest_in_order();
    pairing.pair_where_unique(may_be_same);
    pairing.partners
}

struct Pairing<'a> {
    known: &'a [&'a Subject],
    seen: &'a [&'a Subject],
    /// For each of `seen`, its position in `known`.
    partners: Vec<Option<usize>>,
}

impl Pairing<'_> {
    /// The usual case, which needs no search: the lists are equally long, and nothing contradicts
    /// their being in the same order.
    fn is_same_list(&self) -> bool {
        let known_locations: HashSet<_> = self
            .known
            .iter()
            .filter_map(|known| location(known))
            .collect();
        let stays_in_place = |(known, seen): (&&Subject, &&Subject)| {
            let is_known_elsewhere = location(known).is_none()
                && location(seen).is_some_and(|place| known_locations.contains(place));
            may_pair_by_position(known, seen) && !is_known_elsewhere
        };
        self.known.len() == self.seen.len() && self.known.iter().zip(self.seen).all(stays_in_place)
    }

    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let mut is_taken = vec![false; self.known.len()];
        for &position in self.partners.iter().flatten() {
            is_taken[position] = true;
        }
        let known = (0..self.known.len()).filter(|&position| !is_taken[position]);
        let seen = (0..self.seen.len()).filter(|&position| self.partners[position].is_none());
        (known.collect(), seen.collect())
    }

    /// Pairs two named ones that fit each other, if neither fits anything else.
    fn pair_where_unique(&mut self, fits: fn(&Subject, &Subject) -> bool) {
        let (known, seen) = self.unpaired();
        for &own in &seen {
            let candidates = known
                .iter()
                .filter(|&&other| fits(self.known[other], self.seen[own]));
            let Some(&other) = only(candidates) else {
                continue;
            };
            let rivals = seen
                .iter()
                .filter(|&&rival| fits(self.known[other], self.seen[rival]));
            let are_named = self.known[other].name().is_some() && self.seen[own].name().is_some();
            if are_named && only(rivals).is_some() {
                self.partners[own] = Some(other);
            }
        }
    }

    /// When equally many are left and nothing contradicts, they are in the same order.
    fn pair_rest_in_order(&mut self) {
        let (known, seen) = self.unpaired();
        let fits = |(&other, &own): (&usize, &usize)| {
            may_pair_by_position(self.known[other], self.seen[own])
        };
        if known.len() == seen.len() && known.iter().zip(&seen).all(fits) {
            for (other, own) in known.into_iter().zip(seen) {
                self.partners[own] = Some(other);
            }
        }
    }
}

/// The item, if there is exactly one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

/// Whether nothing that both have answered tells them apart.
pub fn may_be_same(one: &Subject, other: &Subject) -> bool {
    let differs = |id| values(one, other, id).is_some_and(|(own, others)| own != others);
    !identifying_queries().any(differs) && !memory_differs(one, other)
}

/// A driver that tells where its devices are may also list them in any order. So one that is known
/// by its location is paired by position only with one that has told nothing of its own yet.
fn may_pair_by_position(one: &Subject, other: &Subject) -> bool {
    let has_enough_evidence = match (location(one), location(other)) {
        (Some(_), None) => is_blank(other),
        (None, Some(_)) => is_blank(one),
        _ => true,
    };
    has_enough_evidence && may_be_same(one, other)
}

fn location(subject: &Subject) -> Option<&Value> {
    LOCATIONS.into_iter().find_map(|id| subject.value(id))
}

/// Whether it has answered only what a worker asks before the location.
fn is_blank(subject: &Subject) -> bool {
    let identity = subject.identity();
    let lists = [identity.extensions, identity.versioned_extensions];
    let mut answered = subject.attributes.iter().map(|(id, _)| id);
    answered.all(|id| CONSTANTS.contains(&id) || lists.contains(&id))
}

fn is_at_same_location(one: &Subject, other: &Subject) -> bool {
    let is_shared = |id| values(one, other, id).is_some();
    LOCATIONS.into_iter().any(is_shared) && may_be_same(one, other)
}

/// Some drivers derive the size from what is free, so only a large difference counts.
fn memory_differs(one: &Subject, other: &Subject) -> bool {
    let id = query!("CL_DEVICE_GLOBAL_MEM_SIZE");
    match (one.number(id), other.number(id)) {
        (Some(own), Some(others)) => own.abs_diff(others) > own.max(others) / 5,
        _ => false,
    }
}

fn values<'a>(one: &'a Subject, other: &'a Subject, id: QueryId) -> Option<(&'a Value, &'a Value)> {
    Some((one.value(id)?, other.value(id)?))
}
