//! What a program may rely on across all devices of an inventory.
//!
//! A device whose answer is unknown is counted as unknown. It never lowers a limit, and it never
//! counts as lacking something.

pub mod command;
pub mod requirements;
pub mod requirements_file;
pub mod view;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::capabilities::count_holders;
use super::combine::{combine, is_usable};
use super::image_formats::CommonFormats;
use super::inventory::{AnswerColumn, Inventory};
use crate::catalog::Combine;
use crate::snapshot::property::Tally;
use crate::snapshot::{Answer, Property, Value};

/// All drivers together have a few hundred extensions and features.
const MOST_EXPLAINED: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommonGround {
    pub devices: usize,
    /// The queries and derived properties that at least one device supports, or may support.
    pub attributes: BTreeMap<Property, CommonAttribute>,
    /// The extensions that at least one device has.
    pub extensions: BTreeMap<String, Tally>,
    /// The OpenCL C features that at least one device has.
    pub features: BTreeMap<String, Tally>,
    pub image_formats: CommonFormats,
}

/// What the devices have in common for one property.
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
    /// Whether no device knows the query, so that the value only says again what older ones do.
    pub is_all_implied: bool,
}

impl CommonGround {
    pub fn of(inventory: &Inventory) -> Self {
        let mut attributes = BTreeMap::new();
        for property in Property::all_but_lists() {
            let how = property.combine();
            if how == Combine::Never || property.is_of_platform() {
                continue;
            }
            let attribute = CommonAttribute::of(how, inventory.column(&property));
            if attribute.lack < inventory.len() {
                attributes.insert(property, attribute);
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

    /// The extensions and features whose lack is worth naming devices for: those that most have.
    ///
    /// Naming the devices for every name would take quadratic time where each has names of its own.
    pub fn most_held(&self) -> BTreeSet<&str> {
        let mut names: Vec<_> = self.extensions.iter().chain(&self.features).collect();
        names.sort_by_key(|(_, tally)| Reverse(tally.have));
        let most_held = names.into_iter().take(MOST_EXPLAINED);
        most_held.map(|(name, _)| name.as_str()).collect()
    }
}

impl CommonAttribute {
    /// The value, as rounded if reports rounded the sizes behind it.
    pub fn answer(&self) -> Option<Answer> {
        Some(match (self.value.clone()?, self.margin) {
            (Value::Number(number), margin @ 1..) => Answer::Rounded { number, margin },
            (value, _) => Answer::Value(value),
        })
    }

    fn of(how: Combine, column: &AnswerColumn) -> Self {
        let mut attribute = Self {
            is_all_implied: column.implied == column.by_device.len(),
            ..Self::default()
        };
        // These two have an entry for each distinct answer.
        let mut values = Vec::new();
        let mut is_lacking = Vec::new();
        for (answer, count) in column.distinct.counted() {
            let value = usable_value(how, answer);
            match (&value, answer) {
                (Some(_), _) => attribute.answered += count,
                (None, Answer::NotSupported) => attribute.lack += count,
                (None, _) => attribute.unknown += count,
            }
            values.push(value);
            is_lacking.push(*answer == Answer::NotSupported);
        }

        let answers: Vec<&Value> = values.iter().flatten().collect();
        if let Some(combination) = combine(how, &answers) {
            attribute.margin = margin(how, &combination.value, column);
            attribute.value = Some(combination.value);
            attribute.set_by = devices_where(column, &spread(&combination.is_limiting, &values));
        }
        if attribute.lack > 0 && !how.is_restriction() {
            attribute.value_where_supported = attribute.value.take();
            attribute.set_by = devices_where(column, &is_lacking);
        }
        attribute
    }
}

fn usable_value(how: Combine, answer: &Answer) -> Option<Value> {
    match answer {
        Answer::Value(value) if is_usable(how, value) => Some(value.clone()),
        Answer::Rounded { number, .. } => Some(Value::Number(*number)),
        _ => None,
    }
}

/// Turns a flag for each value that is present into a flag for each answer. If no value is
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

/// The devices whose answer has its flag set.
fn devices_where(column: &AnswerColumn, flags: &[bool]) -> Vec<usize> {
    let devices = 0..column.by_device.len();
    devices
        .filter(|number| flags[column.by_device[*number] as usize])
        .collect()
}

/// How far beyond the common value the true value of any rounded size could lie.
fn margin(how: Combine, common: &Value, column: &AnswerColumn) -> u64 {
    let &Value::Number(common) = common else {
        return 0;
    };
    let mut widest = 0;
    for (answer, _) in column.distinct.counted() {
        if let Answer::Rounded { number, margin } = *answer {
            let overshoot = if how == Combine::Highest {
                number.saturating_add(margin).saturating_sub(common)
            } else {
                common.saturating_sub(number.saturating_sub(margin))
            };
            widest = widest.max(overshoot);
        }
    }
    widest
}
