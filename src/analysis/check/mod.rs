//! Requirements such as `global_mem_size>=8GiB`, and whether a device meets them.

mod operand;
mod parse;

use std::cmp::Ordering;

pub use parse::parse_all;

use crate::catalog::{QueryId, Version, extensions, query};
use crate::model::{Answer, DeviceAt, Subject, Value};

#[derive(Debug)]
pub struct Requirement {
    /// As it was typed.
    pub text: String,
    pub target: Target,
    test: Test,
    negated: bool,
}

#[derive(Debug)]
pub enum Target {
    Query(QueryId),
    /// An extension or an OpenCL C feature, in lower case.
    Capability(String),
}

#[derive(Debug)]
enum Test {
    /// True, not zero or not empty.
    Holds,
    /// One bound for every number, or one for each.
    Numbers(Comparison, Vec<u128>),
    Version(Comparison, Vec<u64>),
    /// The text is this, or the list has all of these.
    Is(Vec<String>),
    Contains(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    More,
}

impl Comparison {
    fn admits(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::AtLeast => ordering.is_ge(),
            Self::More => ordering.is_gt(),
        }
    }

    /// Only as many parts count as are wanted, so 3.1 is equal to 3 and not more.
    fn admits_version(self, has: &[u64], wanted: &[u64]) -> bool {
        self.admits(
            has.iter()
                .chain(std::iter::repeat(&0))
                .take(wanted.len())
                .cmp(wanted),
        )
    }
}

/// A device's standing on an extension or an OpenCL C feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Yes(Option<Version>),
    No,
    NotRecorded,
}

pub fn support(at: DeviceAt, capability: &str) -> Support {
    let identity = at.device.identity();
    let lists = if extensions::is_feature(capability) {
        vec![query!("CL_DEVICE_OPENCL_C_FEATURES")]
    } else {
        vec![identity.versioned_extensions, identity.extensions]
    };
    let is_it = |name: &str| name.eq_ignore_ascii_case(capability);
    let found = lists.iter().find_map(|id| match at.device.value(*id)? {
        Value::NameVersions(items) => items
            .iter()
            .find(|item| is_it(&item.name))
            .map(|item| Some(item.version)),
        list => list.names().any(is_it).then_some(None),
    });
    let is_known = |id: &QueryId| {
        matches!(
            at.device.answer(*id),
            Answer::Value(_) | Answer::DoesNotApply(_)
        )
    };
    match found {
        Some(version) => Support::Yes(version),
        None if lists.last().is_some_and(is_known) => Support::No,
        None => Support::NotRecorded,
    }
}

impl Requirement {
    /// What was not recorded, or could not be read, meets neither a requirement nor its negation.
    pub fn is_met_by(&self, at: DeviceAt) -> bool {
        let holds = match &self.target {
            Target::Query(id) => match at.subject(id.scope()).answer(*id) {
                Answer::Value(value) => self.test.holds_for(*id, value),
                Answer::DoesNotApply(_) => Some(false),
                Answer::Failed(_) | Answer::NotRecorded => None,
            },
            Target::Capability(name) => match (support(at, name), &self.test) {
                (Support::Yes(version), Test::Version(comparison, wanted)) => {
                    version.map(|version| comparison.admits_version(&parts(version), wanted))
                }
                (Support::Yes(_), _) => Some(true),
                (Support::No, _) => Some(false),
                (Support::NotRecorded, _) => None,
            },
        };
        holds == Some(!self.negated)
    }
}

impl Test {
    /// `None` if the value cannot be compared, as a text without a version cannot.
    fn holds_for(&self, id: QueryId, value: &Value) -> Option<bool> {
        Some(match (self, value) {
            (Self::Holds, Value::Bool(set)) => *set,
            (Self::Holds, Value::Number(number)) => *number != 0,
            (Self::Holds, Value::Numbers(numbers)) => !numbers.is_empty(),
            (Self::Holds, Value::Text(text)) if text == "CL_NONE" => false,
            (Self::Holds, _) => items(id, value).iter().any(|item| !item.is_empty()),
            (Self::Numbers(comparison, bounds), Value::Number(number)) => {
                within(*comparison, &[*number], bounds)
            }
            (Self::Numbers(Comparison::Equal, wanted), Value::Numbers(numbers))
                if wanted.len() == 1 =>
            {
                numbers
                    .iter()
                    .any(|number| u128::from(*number) == wanted[0])
            }
            (Self::Numbers(comparison, bounds), Value::Numbers(numbers)) => {
                within(*comparison, numbers, bounds)
            }
            (Self::Version(comparison, wanted), _) => versions(value)?
                .iter()
                .any(|has| comparison.admits_version(has, wanted)),
            (Self::Is(wanted), _) => wanted
                .iter()
                .all(|wanted| items(id, value).contains(wanted)),
            (Self::Contains(part), _) => items(id, value).iter().any(|item| item.contains(part)),
            (Self::Numbers(..), _) => return None,
        })
    }
}

fn within(comparison: Comparison, numbers: &[u64], bounds: &[u128]) -> bool {
    let count = if bounds.len() == 1 {
        numbers.len().max(1)
    } else {
        bounds.len()
    };
    let pairs = numbers.iter().zip(bounds.iter().cycle()).take(count);
    pairs
        .filter(|(number, bound)| comparison.admits(u128::from(**number).cmp(bound)))
        .count()
        == count
}

fn parts(version: Version) -> Vec<u64> {
    [version.major, version.minor, version.patch]
        .map(u64::from)
        .to_vec()
}

fn versions(value: &Value) -> Option<Vec<Vec<u64>>> {
    match value {
        Value::Version(version) => Some(vec![parts(*version)]),
        Value::Text(text) => Some(vec![operand::version_in(text)?]),
        Value::NameVersions(items) => Some(items.iter().map(|item| parts(item.version)).collect()),
        _ => Some(value.names().filter_map(operand::version_in).collect()),
    }
}

/// The texts that a value goes by, in the form in which texts are compared. A constant also goes by its words.
fn items(id: QueryId, value: &Value) -> Vec<String> {
    let version;
    let names: Vec<&str> = match value {
        Value::Text(text) => vec![text],
        Value::Version(number) => {
            version = number.to_string();
            vec![&version]
        }
        Value::NameSets(sets) => sets.iter().flatten().map(String::as_str).collect(),
        Value::QueueFamilies(families) => {
            families.iter().map(|family| family.name.as_str()).collect()
        }
        _ => value.names().collect(),
    };
    let words = names
        .iter()
        .filter_map(|name| id.constant(name))
        .map(|constant| constant.words);
    names
        .iter()
        .copied()
        .chain(words)
        .map(operand::squeeze)
        .collect()
}
