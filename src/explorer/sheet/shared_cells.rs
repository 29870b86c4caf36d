//! Makes a cell true of all devices that share its column.
//!
//! A column's rows are first made from one example. Its other devices can differ from that in two
//! ways: in what differs from card to card, such as an address or a measured speed, and in what was
//! recorded of them at all.

use std::collections::HashMap;

use crate::catalog::Variation;
use crate::document::rows::Cell;
use crate::fleet::Inventory;
use crate::snapshot::property::{Basis, Strictness, Tally};
use crate::snapshot::{Answer, Property, Shape};

/// A cell, and for how many of the column's devices its value is unknown.
pub struct SharedCell {
    pub cell: Cell,
    pub unknown: usize,
}

/// Whether two cards of one model with one driver can answer differently.
pub fn differs_by_card(property: &Property) -> bool {
    match property.query() {
        Some(id) => id.variation != Variation::None,
        None => matches!(property.basis(), Basis::SelfTest | Basis::Measurement),
    }
}

/// Asks each of the devices with these numbers.
pub fn of_each_card(property: &Property, numbers: &[usize], inventory: &Inventory) -> SharedCell {
    let answers = numbers
        .iter()
        .map(|number| inventory.answer(*number, property));
    let answers: Vec<_> = answers
        .filter(|answer| **answer != Answer::Unknown)
        .collect();
    let known: Vec<&Answer> = answers.iter().map(AsRef::as_ref).collect();
    let unknown = numbers.len() - known.len();
    let cell = match known.as_slice() {
        [] => Cell::NotRecorded,
        [first, others @ ..] if others.iter().all(|other| other == first) => {
            Cell::of_answer(property, (*first).clone())
        }
        _ if property.shape() == Shape::Bool => {
            let mut tally = Tally::default();
            tally.add(None, unknown);
            known
                .iter()
                .for_each(|answer| tally.add(answer.yes_or_no(), 1));
            return SharedCell {
                cell: Cell::Tally(tally),
                unknown: 0,
            };
        }
        _ => range_of(property, &known).unwrap_or(Cell::Varies),
    };
    SharedCell { cell, unknown }
}

/// Only sizes and speeds have a range. That of two bus numbers would mean nothing.
fn range_of(property: &Property, answers: &[&Answer]) -> Option<Cell> {
    property.tolerance(Strictness::Model)?;
    let numbers: Option<Vec<u64>> = answers.iter().map(|answer| answer.number()).collect();
    let numbers = numbers?;
    Some(Cell::Spread {
        property: property.clone(),
        lowest: *numbers.iter().min()?,
        highest: *numbers.iter().max()?,
    })
}

/// A column's devices, counted by what was recorded of them.
///
/// A report that was cut off agrees with a whole one as far as it goes, so both share a column.
/// Thousands of devices have only a few such records, so one device is asked for each.
pub struct Records {
    /// The number of one device, and how many devices have a record like its own.
    counted: Vec<(usize, usize)>,
}

impl Records {
    pub fn of(numbers: &[usize], inventory: &Inventory) -> Self {
        let mut by_coverage = HashMap::new();
        for &number in numbers {
            let (_, devices) = by_coverage
                .entry(inventory.coverage(number))
                .or_insert((number, 0));
            *devices += 1;
        }
        Self {
            counted: by_coverage.into_values().collect(),
        }
    }

    /// For how many of the devices the example's answer was not recorded.
    pub fn count_unknown(&self, property: &Property, inventory: &Inventory) -> usize {
        if self.counted.len() == 1 {
            return 0;
        }
        let mut unknown = 0;
        for &(number, devices) in &self.counted {
            if matches!(
                *inventory.answer(number, property),
                Answer::Unknown | Answer::Partial(_)
            ) {
                unknown += devices;
            }
        }
        unknown
    }
}
