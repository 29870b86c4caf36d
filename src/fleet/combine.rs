//! Combines the distinct values of one property in the way that the catalog gives for it.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::catalog::{Combine, Version};
use crate::snapshot::{NameVersion, Value};

/// What holds for all of some values.
pub struct Combination {
    pub value: Value,
    /// For each of the values, whether the result would be better without values like it.
    pub is_limiting: Vec<bool>,
}

/// Whether a value can be combined with others. A version text without a version cannot be.
pub fn is_usable(how: Combine, value: &Value) -> bool {
    match how {
        Combine::Oldest => version_of(value).is_some(),
        Combine::Weakest(order) => strength(order, value).is_some(),
        _ => true,
    }
}

/// Combines usable values. There is no result without values, or if descriptions differ.
pub fn combine(how: Combine, values: &[&Value]) -> Option<Combination> {
    let first = *values.first()?;
    let has_no_versions = |value: &&Value| matches!(value, Value::Names(_));
    match (how, first) {
        // A device before OpenCL 3.0 gives its lists without versions, so only the names can be shared.
        (Combine::Shared | Combine::SharedNames, _) if values.iter().any(has_no_versions) => {
            let lists: Vec<_> = values.iter().map(|value| without_versions(value)).collect();
            Some(shared(&Vec::from_iter(&lists), names_of, Value::Names))
        }
        (Combine::Highest, Value::Real(_)) => least_by(values, |value| match value {
            Value::Real(number) => Some(-*number),
            _ => None,
        }),
        (Combine::Never, _) => None,
        (Combine::Same, _) => the_same(values),
        (Combine::Lowest, Value::Numbers(_)) => Some(lowest_in_each_dimension(values)),
        (Combine::Lowest | Combine::Shared, Value::Number(_) | Value::Bool(_)) => {
            least_by(values, number_of)
        }
        (Combine::Highest | Combine::Any, Value::Number(_) | Value::Bool(_)) => {
            least_by(values, |value| std::cmp::Reverse(number_of(value)))
        }
        (Combine::Oldest, _) => oldest(values),
        (Combine::Weakest(order), _) => least_by(values, |value| strength(order, value)),
        (Combine::Shared, Value::Numbers(_)) => Some(shared(values, numbers_of, Value::Numbers)),
        (Combine::Shared, Value::NameVersions(_)) => {
            Some(shared(values, name_versions_of, Value::NameVersions))
        }
        (Combine::Shared, _) => Some(shared(values, names_of, Value::Names)),
        (Combine::SharedNames, _) => Some(shared_names_at_oldest_version(values)),
        (Combine::Any, _) => Some(all_names(values)),
        // A test of the catalog shows that only numbers are combined in these two ways.
        (Combine::Lowest | Combine::Highest, _) => None,
    }
}

/// The value with the least key. The values with that key are the limiting ones.
fn least_by<K: Ord>(values: &[&Value], key: impl Fn(&Value) -> K) -> Option<Combination> {
    let least = *values.iter().min_by_key(|value| key(value))?;
    Some(Combination {
        value: least.clone(),
        is_limiting: values
            .iter()
            .map(|value| key(value) == key(least))
            .collect(),
    })
}

fn the_same(values: &[&Value]) -> Option<Combination> {
    let all_agree = values.iter().all(|value| *value == values[0]);
    all_agree.then(|| Combination {
        value: values[0].clone(),
        is_limiting: vec![true; values.len()],
    })
}

/// A text loses what follows its version, since `CUDA` in `OpenCL 3.0 CUDA` is about one driver.
fn oldest(values: &[&Value]) -> Option<Combination> {
    let mut oldest = least_by(values, version_of)?;
    if let Value::Text(text) = &mut oldest.value {
        let digits = Version::digits_in(text)?;
        let end = text.find(digits)? + digits.len();
        text.truncate(end);
    }
    Some(oldest)
}

fn lowest_in_each_dimension(values: &[&Value]) -> Combination {
    let lists: Vec<_> = values.iter().map(|value| numbers_of(value)).collect();
    let dimensions = lists.iter().map(|list| list.len()).min().unwrap_or(0);
    let mut lowest = Vec::new();
    let mut is_limiting = vec![false; lists.len()];
    for dimension in 0..dimensions {
        let limits: Vec<u64> = lists.iter().map(|list| list[dimension]).collect();
        let least = limits.iter().copied().min().unwrap_or(0);
        lowest.push(least);
        if limits.iter().any(|limit| *limit > least) {
            for (flag, limit) in is_limiting.iter_mut().zip(limits) {
                *flag |= limit == least;
            }
        }
    }
    Combination {
        value: Value::Numbers(lowest),
        is_limiting,
    }
}

/// The items that every list has. A list is limiting if it lacks an item that another has.
fn shared<T: Clone + Eq + Hash>(
    values: &[&Value],
    items_of: fn(&Value) -> &[T],
    into_value: fn(Vec<T>) -> Value,
) -> Combination {
    let mut lists_with_item: HashMap<&T, usize> = HashMap::new();
    let mut lengths = Vec::new();
    for value in values {
        let distinct: HashSet<&T> = items_of(value).iter().collect();
        lengths.push(distinct.len());
        for item in distinct {
            *lists_with_item.entry(item).or_default() += 1;
        }
    }
    let is_limiting = lengths
        .iter()
        .map(|length| *length < lists_with_item.len())
        .collect();
    let mut in_all = Vec::new();
    for item in items_of(values[0]) {
        // Removing the item keeps it from standing twice where the first list repeats it.
        if lists_with_item.remove(item) == Some(values.len()) {
            in_all.push(item.clone());
        }
    }
    Combination {
        value: into_value(in_all),
        is_limiting,
    }
}

fn shared_names_at_oldest_version(values: &[&Value]) -> Combination {
    let mut oldest: HashMap<&str, Version> = HashMap::new();
    for item in values.iter().flat_map(|value| name_versions_of(value)) {
        let version = oldest.entry(&item.name).or_insert(item.version);
        *version = item.version.min(*version);
    }
    // With each name at its oldest version, the lists can be intersected like any others.
    let mut levelled = Vec::new();
    for value in values {
        let items = value.names().map(|name| NameVersion {
            name: name.to_owned(),
            version: oldest[name],
        });
        levelled.push(Value::NameVersions(items.collect()));
    }
    let levelled: Vec<_> = levelled.iter().collect();
    let mut combination = shared(&levelled, name_versions_of, Value::NameVersions);
    // Where all have the same names, those with only the oldest versions set the limit.
    if !combination.is_limiting.contains(&true) {
        for (flag, value) in combination.is_limiting.iter_mut().zip(values) {
            let mut items = name_versions_of(value).iter();
            *flag = items.all(|item| item.version == oldest[item.name.as_str()]);
        }
    }
    combination
}

/// The names that any list has. Each list that is not empty is limiting.
fn all_names(values: &[&Value]) -> Combination {
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for name in values.iter().flat_map(|value| names_of(value)) {
        if seen.insert(name) {
            names.push(name.clone());
        }
    }
    Combination {
        value: Value::Names(names),
        is_limiting: values
            .iter()
            .map(|value| !names_of(value).is_empty())
            .collect(),
    }
}

fn without_versions(list: &Value) -> Value {
    Value::Names(list.names().map(String::from).collect())
}

fn number_of(value: &Value) -> Option<u64> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Bool(set) => Some(u64::from(*set)),
        _ => None,
    }
}

fn version_of(value: &Value) -> Option<Version> {
    match value {
        Value::Version(version) => Some(*version),
        Value::Text(text) => Version::in_text(text),
        _ => None,
    }
}

fn strength(weakest_first: &[&str], value: &Value) -> Option<usize> {
    let Value::Text(text) = value else {
        return None;
    };
    weakest_first.iter().position(|name| name == text)
}

fn numbers_of(value: &Value) -> &[u64] {
    match value {
        Value::Numbers(numbers) => numbers,
        _ => &[],
    }
}

fn names_of(value: &Value) -> &[String] {
    match value {
        Value::Names(names) => names,
        _ => &[],
    }
}

fn name_versions_of(value: &Value) -> &[NameVersion] {
    match value {
        Value::NameVersions(items) => items,
        _ => &[],
    }
}
