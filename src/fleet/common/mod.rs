//! What a program may rely on across all devices of an inventory.
//!
//! A device whose answer is unknown is counted as unknown. It never lowers a limit, and it never
//! counts as lacking something.

pub mod command;
pub mod requirements;
pub mod requirements_file;
pub mod view;

use std::collections::BTreeMap;

use super::capabilities::{Holders, count_holders};
use super::combine::{combine, is_usable};
use super::image_formats::CommonFormats;
use super::inventory::{Inventory, QueryColumn};
use super::observation::Observation;
use crate::catalog::{Combine, QueryId, Scope};
use crate::snapshot::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommonGround {
    pub devices: usize,
    /// The queries of a device that apply, or may apply, to at least one device.
    pub attributes: BTreeMap<QueryId, CommonAttribute>,
    /// The extensions that at least one device has.
    pub extensions: BTreeMap<String, Holders>,
    /// The OpenCL C features that at least one device has.
    pub features: BTreeMap<String, Holders>,
    pub image_formats: CommonFormats,
}

/// What the devices have in common for one query.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommonAttribute {
    /// What holds on every device that is not unknown. It is absent if no device answered, if
    /// descriptions such as names differ, or if some device does not support the query.
    pub value: Option<Value>,
    /// What holds on the devices that answered, if others do not support the query.
    pub value_where_supported: Option<Value>,
    /// By how much the true limit may be stricter than the value, because reports rounded sizes.
    pub margin: u64,
    /// The numbers of the devices that set the limit. If all that answered agree, it is all of them.
    pub set_by: Vec<usize>,
    /// How many devices gave a value.
    pub answered: usize,
    /// How many devices do not support the query.
    pub lack: usize,
    pub unknown: usize,
}

impl CommonGround {
    pub fn of(inventory: &Inventory) -> Self {
        let mut attributes = BTreeMap::new();
        for id in QueryId::in_scope(Scope::Device).filter(|id| id.combine != Combine::Never) {
            let attribute = CommonAttribute::of(id, inventory.column(id));
            if attribute.lack < inventory.len() {
                attributes.insert(id, attribute);
            }
        }
        Self {
            devices: inventory.len(),
            attributes,
            extensions: count_holders(&inventory.capabilities, |known| &known.extensions),
            features: count_holders(&inventory.capabilities, |known| &known.features),
            image_formats: CommonFormats::of(inventory),
        }
    }
}

impl CommonAttribute {
    fn of(id: QueryId, column: &QueryColumn) -> Self {
        let mut attribute = Self::default();
        // These two have an entry for each distinct observation.
        let mut values = Vec::new();
        let mut is_lacking = Vec::new();
        for (observation, count) in column.distinct.counted() {
            let value = usable_value(id, observation);
            match (&value, observation) {
                (Some(_), _) => attribute.answered += count,
                (None, Observation::DoesNotApply) => attribute.lack += count,
                (None, _) => attribute.unknown += count,
            }
            values.push(value);
            is_lacking.push(*observation == Observation::DoesNotApply);
        }

        let answers: Vec<&Value> = values.iter().flatten().collect();
        if let Some(combination) = combine(id, &answers) {
            attribute.margin = margin(id, &combination.value, column);
            attribute.value = Some(combination.value);
            attribute.set_by = devices_where(column, &spread(&combination.is_limiting, &values));
        }
        if attribute.lack > 0 && !id.combine.is_restriction() {
            attribute.value_where_supported = attribute.value.take();
            attribute.set_by = devices_where(column, &is_lacking);
        }
        attribute
    }
}

fn usable_value(id: QueryId, observation: &Observation) -> Option<Value> {
    match observation {
        Observation::Exact(value) if is_usable(id, value) => Some(value.clone()),
        Observation::Rounded { number, .. } => Some(Value::Number(*number)),
        _ => None,
    }
}

/// Turns a flag for each value that is present into a flag for each observation. If no value is
/// limiting, they are all alike, and each of them sets the limit.
fn spread(is_limiting: &[bool], values: &[Option<Value>]) -> Vec<bool> {
    let all_alike = !is_limiting.contains(&true);
    let mut flags = is_limiting.iter();
    let mut spread = Vec::new();
    for value in values {
        spread.push(value.is_some() && (all_alike || flags.next() == Some(&true)));
    }
    spread
}

/// The devices whose observation has its flag set.
fn devices_where(column: &QueryColumn, flags: &[bool]) -> Vec<usize> {
    let devices = 0..column.by_device.len();
    devices
        .filter(|number| flags[column.by_device[*number] as usize])
        .collect()
}

/// How far beyond the common value the true value of any rounded size could lie.
fn margin(id: QueryId, common: &Value, column: &QueryColumn) -> u64 {
    let &Value::Number(common) = common else {
        return 0;
    };
    let mut widest = 0;
    for (observation, _) in column.distinct.counted() {
        if let Observation::Rounded { number, margin } = *observation {
            let overshoot = if id.combine == Combine::Highest {
                number.saturating_add(margin).saturating_sub(common)
            } else {
                common.saturating_sub(number.saturating_sub(margin))
            };
            widest = widest.max(overshoot);
        }
    }
    widest
}
