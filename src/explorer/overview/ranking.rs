//! All devices in the order of one attribute, for the explorer's list.
//!
//! Thousands of devices have only a few distinct values. So the devices are first put into buckets
//! by their value, and then only the buckets are sorted.

use std::cmp::{Ordering, Reverse};
use std::collections::HashMap;
use std::hash::Hash;

use super::cohorts::Cohort;
use super::columns::{DistinctDevices, self_test_cell};
use super::fleet_record::FleetRecord;
use crate::catalog::{Combine, QueryId};
use crate::command::order::natural_order;
use crate::document::rows::{Cell, RowKey, capabilities, images};
use crate::document::values::View;
use crate::fleet::{Inventory, Observation};
use crate::snapshot::Value;

/// The highest values come first, and the devices without a value last.
pub struct Ranking {
    /// The distinct values.
    pub cells: Vec<Cell>,
    /// Each device's number in the inventory, and the position of its value in `cells`.
    pub devices: Vec<(usize, usize)>,
}

/// The numbers of the devices that have one value.
type Bucket<V> = (V, Vec<usize>);

impl Ranking {
    pub(super) fn new(
        key: &RowKey,
        record: &FleetRecord,
        distinct: &DistinctDevices,
    ) -> Option<Self> {
        let inventory = &record.inventory;
        let mut buckets = match key {
            RowKey::Query(id) => return Some(Self::of_query(*id, inventory)),
            RowKey::Capability(name) => by_device(inventory, |number| {
                capabilities::support_cell(inventory.supports(number, name))
            }),
            _ if key.is_self_test() => {
                by_device(inventory, |number| self_test_cell(&[number], inventory))
            }
            RowKey::Derived(derived) => {
                by_cohort(distinct, |cohort| cohort.derived_cell(derived).clone())
            }
            RowKey::ChannelOrder {
                order,
                image_types,
                access,
            } => by_cohort(distinct, |cohort| {
                let example = distinct.example(cohort.group, inventory);
                let lists = example.image_formats.as_deref();
                let lists = lists.filter(|_| cohort.has_image_formats);
                images::cell(lists, order, &image_types[0], &access[0])
            }),
            RowKey::Build(row) => {
                let builds = record.builds.as_ref()?;
                by_device(inventory, |number| {
                    let device = distinct.representative_of(number, inventory);
                    builds.cell(row, inventory.place(number), &device)
                })
            }
            RowKey::NoImageFormats | RowKey::Deviations | RowKey::OtherLine(_) => return None,
        };
        buckets.sort_by(|(first, _), (second, _)| order_of_cells(first, second));
        Some(Self::of_sorted(buckets))
    }

    fn of_query(id: QueryId, inventory: &Inventory) -> Self {
        // The inventory stores each distinct value once, so its address identifies it.
        let observation = |number| inventory.observation(number, id);
        let address = |number| std::ptr::from_ref(observation(number));
        let mut buckets: Vec<Bucket<&Observation>> = Vec::new();
        for numbers in group_numbers(inventory.len(), address) {
            buckets.push((observation(numbers[0]), numbers));
        }
        buckets.sort_by(|(first, _), (second, _)| order_of_observations(id, first, second));
        let with_cells = buckets
            .into_iter()
            .map(|(observation, numbers)| (Cell::of_observation(id, observation.clone()), numbers));
        Self::of_sorted(with_cells.collect())
    }

    fn of_sorted(buckets: Vec<Bucket<Cell>>) -> Self {
        let mut cells = Vec::new();
        let mut devices = Vec::new();
        for (cell, numbers) in buckets {
            devices.extend(numbers.into_iter().map(|number| (number, cells.len())));
            cells.push(cell);
        }
        Self { cells, devices }
    }
}

/// Groups the numbers below `count` by a key, in the order of the keys' first appearance.
fn group_numbers<K: Eq + Hash>(count: usize, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for number in 0..count {
        let position = *positions.entry(key(number)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(number);
    }
    groups
}

/// For questions with only a few possible answers.
fn by_device(inventory: &Inventory, cell_of: impl Fn(usize) -> Cell) -> Vec<Bucket<Cell>> {
    let mut buckets: Vec<Bucket<Cell>> = Vec::new();
    for number in 0..inventory.len() {
        let cell = cell_of(number);
        match buckets.iter_mut().find(|(other, _)| *other == cell) {
            Some((_, numbers)) => numbers.push(number),
            None => buckets.push((cell, vec![number])),
        }
    }
    buckets
}

/// For questions that identical devices answer alike.
fn by_cohort(distinct: &DistinctDevices, cell_of: impl Fn(&Cohort) -> Cell) -> Vec<Bucket<Cell>> {
    let cohorts = distinct.cohorts.iter();
    cohorts
        .map(|cohort| (cell_of(cohort), cohort.members.clone()))
        .collect()
}

/// Limits and versions go from high to low. Names and addresses go in alphabetical order.
fn order_of_observations(id: QueryId, first: &Observation, second: &Observation) -> Ordering {
    let ascending = Observation::order(id, first, second);
    let is_description = matches!(id.combine, Combine::Same | Combine::Never);
    if first.has_value() && second.has_value() && !is_description {
        ascending.reverse()
    } else {
        ascending
    }
}

/// Yes comes before no, and no before unknown.
fn order_of_cells(first: &Cell, second: &Cell) -> Ordering {
    let class = |cell: &Cell| {
        (
            *cell == Cell::NotRecorded,
            !cell.has_value(),
            Reverse(cell.yes_or_no()),
        )
    };
    let text = |cell: &Cell| cell.span(View::PLAIN).text;
    let by_class = class(first).cmp(&class(second));
    let by_amount = by_class.then_with(|| amount(second).cmp(&amount(first)));
    by_amount.then_with(|| natural_order(&text(second), &text(first)))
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
