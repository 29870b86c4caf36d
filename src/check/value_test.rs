//! The tests that a property's value can be put to, and how each kind of value passes them.

use super::numbers::{Comparison, NANOSECONDS, NumberBound, whole_number};
use super::versions::{self, VersionBound, VersionParts};
use super::words::squeeze;
use crate::catalog::Version;
use crate::snapshot::{Property, Value};

/// What a requirement demands of one property's value. Its texts are squeezed, which means that they
/// are in lower case and have no spaces.
#[derive(Debug)]
pub enum ValueTest {
    /// The value is true, not zero or not empty.
    IsSet,
    /// The nth number is compared with the nth bound, and numbers beyond the last bound are free. A
    /// single bound applies to every number.
    Numbers(Comparison, Vec<NumberBound>),
    /// A list of choices, such as the sizes of sub-groups, has all of these numbers.
    HasNumbers(Vec<NumberBound>),
    Version(VersionBound),
    /// A list with versions has an item for each of these.
    HasVersionedItems(Vec<WantedItem>),
    /// The value is this constant, or has all of these constants or bits.
    HasConstants(Vec<WantedConstant>),
    /// The text is this, or the list has all of these.
    HasTexts(Vec<String>),
    /// The text, or an item of the list, contains this.
    Contains(String),
}

/// An item that a list with versions must have.
#[derive(Debug)]
pub struct WantedItem {
    /// If it is empty, an item of any name will do.
    pub name: String,
    /// Whether it is enough that the item's name contains this name.
    pub is_part_of_name: bool,
    pub version: Option<VersionBound>,
}

#[derive(Debug)]
pub struct WantedConstant {
    /// There is no name if the constant, or a set of bits, was given as a number.
    pub name: Option<&'static str>,
    pub value: u64,
}

impl ValueTest {
    /// `margin` is by how much a report may have rounded the value. The answer is unknown if the
    /// value cannot be compared, as a text without a version cannot. The parser makes only tests
    /// that fit the type of their property.
    pub fn is_passed_by(&self, property: &Property, value: &Value, margin: u64) -> Option<bool> {
        match self {
            Self::IsSet => is_set(property, value, margin),
            Self::Numbers(comparison, bounds) => {
                compare_numbers(&numbers(value)?, *comparison, bounds, margin)
            }
            Self::HasNumbers(wanted) => {
                let numbers = numbers(value)?;
                Some(wanted.iter().all(|bound| has_number(&numbers, *bound)))
            }
            Self::Version(bound) => Some(bound.admits(&version(property, value)?)),
            Self::HasVersionedItems(wanted) => has_versioned_items(value, wanted),
            Self::HasConstants(wanted) => {
                let held = item_names(value);
                Some(
                    wanted
                        .iter()
                        .all(|constant| constant.is_among(&held, property)),
                )
            }
            Self::HasTexts(wanted) => {
                let texts = texts(property, value);
                Some(wanted.iter().all(|text| texts.contains(text)))
            }
            Self::Contains(part) => Some(
                texts(property, value)
                    .iter()
                    .any(|text| text.contains(part)),
            ),
        }
    }

    /// Whether a list that passes the test still passes it with more items.
    pub fn holds_with_more_items(&self) -> bool {
        match self {
            Self::Numbers(..) | Self::Version(_) => false,
            // A zero demands that no bit is set, which one more item would break.
            Self::HasConstants(wanted) => wanted.iter().all(|constant| constant.value != 0),
            _ => true,
        }
    }
}

fn is_set(property: &Property, value: &Value, margin: u64) -> Option<bool> {
    match value {
        Value::Bool(set) => Some(*set),
        Value::Number(number) if margin > 0 && *number <= margin => None,
        Value::Number(number) => Some(*number != 0),
        Value::Signed(number) => Some(*number != 0),
        Value::Real(number) => Some(number.0 != 0.0),
        Value::Numbers(numbers) => Some(!numbers.is_empty()),
        Value::Text(text) if text == "CL_NONE" => Some(false),
        _ => Some(texts(property, value).iter().any(|text| !text.is_empty())),
    }
}

fn numbers(value: &Value) -> Option<Vec<i128>> {
    match value {
        Value::Number(number) => Some(vec![i128::from(*number)]),
        Value::Signed(number) => Some(vec![i128::from(*number)]),
        Value::Real(seconds) => Some(vec![(seconds.0 * NANOSECONDS).round() as i128]),
        Value::Numbers(numbers) => Some(numbers.iter().copied().map(i128::from).collect()),
        _ => None,
    }
}

fn has_number(numbers: &[i128], wanted: NumberBound) -> bool {
    numbers
        .iter()
        .any(|number| wanted.order_of(*number).is_eq())
}

fn compare_numbers(
    numbers: &[i128],
    comparison: Comparison,
    bounds: &[NumberBound],
    margin: u64,
) -> Option<bool> {
    if numbers.len() < bounds.len() {
        return Some(false);
    }
    let bounds = match bounds {
        [single] => &vec![*single; numbers.len()],
        several => several,
    };
    let pairs = numbers.iter().zip(bounds);
    all_hold(pairs.map(|(number, bound)| bound.admits(comparison, *number, margin)))
}

/// One "no" settles the answer. Otherwise, one that is unknown makes it unknown.
pub fn all_hold(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(true);
    for answer in answers {
        match answer {
            Some(true) => {}
            Some(false) => return Some(false),
            None => so_far = None,
        }
    }
    so_far
}

fn version(property: &Property, value: &Value) -> Option<VersionParts> {
    match value {
        Value::Version(version) => Some(versions::parts_of(meant_version(property, *version))),
        Value::Text(text) => versions::first_in(text),
        _ => None,
    }
}

fn meant_version(property: &Property, stored: Version) -> Version {
    property
        .query()
        .map_or(stored, |id| id.meant_version(stored))
}

fn has_versioned_items(list: &Value, wanted: &[WantedItem]) -> Option<bool> {
    let items: Vec<_> = match list {
        Value::NameVersions(items) => items
            .iter()
            .map(|item| (squeeze(&item.name), Some(versions::parts_of(item.version))))
            .collect(),
        Value::Names(names) => names
            .iter()
            .map(|item| versions::split_name(item))
            .collect(),
        _ => return None,
    };
    all_hold(wanted.iter().map(|item| item.is_among(&items)))
}

impl WantedItem {
    /// The answer is unknown if a version is wanted of an item that has none.
    fn is_among(&self, items: &[(String, Option<VersionParts>)]) -> Option<bool> {
        let mut answer = Some(false);
        for (_, version) in items.iter().filter(|(name, _)| self.matches_name(name)) {
            match (&self.version, version) {
                (None, _) => return Some(true),
                (Some(bound), Some(version)) if bound.admits(version) => return Some(true),
                (Some(_), Some(_)) => {}
                (Some(_), None) => answer = None,
            }
        }
        answer
    }

    fn matches_name(&self, name: &str) -> bool {
        if self.is_part_of_name || self.name.is_empty() {
            name.contains(&self.name)
        } else {
            name == self.name
        }
    }
}

impl WantedConstant {
    /// Values are compared as well as names, since a constant may have two names or none.
    fn is_among(&self, held: &[&str], property: &Property) -> bool {
        if self.name.is_some_and(|name| held.contains(&name)) {
            return true;
        }
        let Some(group) = property.group() else {
            return false;
        };
        let mut values = held.iter().filter_map(|name| match group.named(name) {
            Some(constant) => Some(constant.value),
            None => whole_number(name),
        });
        if !group.is_bitfield {
            return values.any(|value| value == self.value);
        }
        let bits = values.fold(0, |bits, value| bits | value);
        // Every bitfield has all the bits of zero, so a zero can only mean that none is set.
        if self.value == 0 {
            bits == 0
        } else {
            bits & self.value == self.value
        }
    }
}

/// The text itself, or the name of each item of a list.
fn item_names(value: &Value) -> Vec<&str> {
    match value {
        Value::Text(text) => vec![text],
        Value::NameSets(sets) => sets.iter().flatten().map(String::as_str).collect(),
        Value::QueueFamilies(families) => families.iter().map(|family| &*family.name).collect(),
        _ => value.names().collect(),
    }
}

/// The squeezed texts that a value goes by. A constant goes by its name and by its words.
fn texts(property: &Property, value: &Value) -> Vec<String> {
    if let Value::Version(version) = value {
        return vec![meant_version(property, *version).to_string()];
    }
    let mut texts = Vec::new();
    for name in item_names(value) {
        texts.push(squeeze(name));
        if let Some(constant) = property.constant(name) {
            texts.push(squeeze(constant.words));
        }
    }
    texts
}
