//! All devices in the order of one attribute, for the explorer's list.
//!
//! Thousands of devices have only a few distinct values. So the devices are first put into buckets
//! by their value, and then only the buckets are sorted.

use std::cmp::{Ordering, Reverse};

use super::fleet_record::FleetRecord;
use super::kinds::DeviceKinds;
use crate::catalog::Combine;
use crate::document::rows::{BuildRow, Cell, RowKey};
use crate::fleet::{Inventory, answer_order};
use crate::snapshot::{Property, Value};

/// The highest values come first, and the devices without a value last.
pub struct Ranking {
    /// The distinct values.
    pub cells: Vec<Cell>,
    /// Each device's number in the inventory, and the position of its value in `cells`.
    pub devices: Vec<(usize, usize)>,
}

/// A value, and the numbers of the devices that have it.
type Bucket = (Cell, Vec<usize>);

impl Ranking {
    pub(super) fn new(key: &RowKey, record: &FleetRecord, kinds: &DeviceKinds) -> Option<Self> {
        let buckets = match key {
            RowKey::Build(row, program) => build_buckets(row, *program, record, kinds)?,
            _ => property_buckets(key.property()?, &record.inventory),
        };
        let mut cells = Vec::new();
        let mut devices = Vec::new();
        for (cell, numbers) in buckets {
            devices.extend(numbers.into_iter().map(|number| (number, cells.len())));
            cells.push(cell);
        }
        Some(Self { cells, devices })
    }
}

/// Limits and versions go from high to low. Names and addresses go in alphabetical order.
fn property_buckets(property: &Property, inventory: &Inventory) -> Vec<Bucket> {
    let descending = !matches!(property.combine(), Combine::Same | Combine::Never);
    let mut answers = inventory.answers(property);
    answers.sort_by(|(first, _), (second, _)| answer_order(property, first, second, descending));
    let with_cell = |(answer, numbers)| (Cell::of_answer(property, answer), numbers);
    answers.into_iter().map(with_cell).collect()
}

/// Only this machine's devices have a build, so there are few distinct cells.
fn build_buckets(
    row: &BuildRow,
    program: usize,
    record: &FleetRecord,
    kinds: &DeviceKinds,
) -> Option<Vec<Bucket>> {
    let builds = &record.builds.as_ref()?.programs[program];
    let inventory = &record.inventory;
    let mut buckets: Vec<Bucket> = Vec::new();
    for number in 0..inventory.len() {
        let device = kinds.representative_of(number, inventory);
        let cell = builds.cell(row, inventory.place(number), &device);
        match buckets.iter_mut().find(|(other, _)| *other == cell) {
            Some((_, numbers)) => numbers.push(number),
            None => buckets.push((cell, vec![number])),
        }
    }
    buckets.sort_by(|(first, _), (second, _)| order_of_cells(first, second));
    Some(buckets)
}

/// Yes comes before no, more before less, and a value before none.
fn order_of_cells(first: &Cell, second: &Cell) -> Ordering {
    let key = |cell: &Cell| {
        let is_unknown = *cell == Cell::NotRecorded;
        (
            is_unknown,
            !cell.has_value(),
            Reverse(cell.yes_or_no()),
            Reverse(amount(cell)),
        )
    };
    key(first).cmp(&key(second))
}

/// The number in a cell whose words have a unit, and so cannot be sorted.
fn amount(cell: &Cell) -> Option<u128> {
    match cell {
        Cell::Seconds(time) => Some(time.as_nanos()),
        Cell::Kernel(answer) => match answer.value {
            Some(Value::Number(number)) => Some(number.into()),
            _ => None,
        },
        _ => None,
    }
}
