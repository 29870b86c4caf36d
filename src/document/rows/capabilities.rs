//! A row for each extension and each OpenCL C feature.

use std::collections::{BTreeSet, HashMap};

use super::cell::Cell;
use super::row::{AttributeRow, Relevance, RowKey};
use super::section::RowSection;
use crate::catalog::extensions::{EXTENSIONS, FEATURES};
use crate::catalog::{QueryId, Version, query};
use crate::snapshot::{Device, Subject, Value};

pub const FEATURE_LIST: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");

/// The names that were seen in a subject's list, each with its version if that was recorded.
type SeenItems<'a> = HashMap<&'a str, Option<Version>>;

/// The rows for the extensions of platforms or devices.
///
/// With `with_registry`, there are also rows for the registry's extensions that no subject has.
pub fn extension_rows(subjects: &[&Subject], with_registry: bool) -> Vec<AttributeRow> {
    let Some(first) = subjects.first() else {
        return Vec::new();
    };
    let identity = first.identity();
    let lists = [identity.extensions, identity.versioned_extensions];
    let registry = if with_registry { EXTENSIONS } else { &[] };
    let known_names = registry.iter().map(|extension| extension.name);
    rows_of_lists(&lists, subjects, known_names, |column, name| {
        subjects[column].has_extension(name)
    })
}

pub fn feature_rows(devices: &[&Device], subjects: &[&Subject]) -> Vec<AttributeRow> {
    let known_names = FEATURES.iter().map(|feature| feature.name);
    rows_of_lists(&[FEATURE_LIST], subjects, known_names, |column, name| {
        devices[column].has_feature(name)
    })
}

/// `lists` are the queries that name the items, and `supports` answers for a name that is in none.
fn rows_of_lists(
    lists: &[QueryId],
    subjects: &[&Subject],
    known_names: impl Iterator<Item = &'static str>,
    supports: impl Fn(usize, &str) -> Option<bool>,
) -> Vec<AttributeRow> {
    let section = RowSection::of(lists[0]);
    let seen: Vec<SeenItems> = subjects
        .iter()
        .map(|subject| seen_items(lists, subject))
        .collect();
    let mut names: BTreeSet<&str> = seen.iter().flat_map(HashMap::keys).copied().collect();
    let has_list = |subject: &&Subject| lists.iter().any(|id| subject.value(*id).is_some());
    if !names.is_empty() || subjects.iter().any(has_list) {
        for name in known_names {
            names.insert(name);
        }
    }

    let mut rows: Vec<_> = lists
        .iter()
        .filter_map(|list| row_of_list_itself(*list, subjects))
        .collect();
    for name in names {
        let cell = |(column, items): (usize, &SeenItems)| match items.get(name) {
            Some(version) => Cell::Supported(*version),
            None => support_cell(supports(column, name)),
        };
        let cells: Vec<Cell> = seen.iter().enumerate().map(cell).collect();
        rows.push(item_row(name, section.clone(), cells));
    }
    rows
}

/// `None` stands for an answer that is not known.
pub fn support_cell(is_supported: Option<bool>) -> Cell {
    match is_supported {
        Some(true) => Cell::Supported(None),
        Some(false) => Cell::Unsupported,
        None => Cell::NotRecorded,
    }
}

fn seen_items<'a>(lists: &[QueryId], subject: &'a Subject) -> SeenItems<'a> {
    let mut items = SeenItems::new();
    for id in lists {
        match subject.value(*id).or(subject.cut_short.get(*id)) {
            Some(Value::NameVersions(list)) => {
                for item in list {
                    items.insert(&item.name, Some(item.version));
                }
            }
            Some(list) => {
                for name in list.names() {
                    items.entry(name).or_default();
                }
            }
            None => {}
        }
    }
    items
}

/// A list has a row of its own where its items do not say it all: it is empty, missing or cut short.
fn row_of_list_itself(list: QueryId, subjects: &[&Subject]) -> Option<AttributeRow> {
    let has_items = |subject: &&Subject| {
        let value = subject.value(list);
        value.is_some_and(|value| value.names().next().is_some())
    };
    let is_cut_short = |subject: &&Subject| subject.cut_short.get(list).is_some();
    if subjects.iter().any(has_items) && !subjects.iter().any(is_cut_short) {
        return None;
    }
    let mut row = AttributeRow::of_query(list, RowSection::of(list), subjects);
    for cell in &mut row.cells {
        // The items have rows of their own below this one.
        match cell {
            Cell::CutShort(_, seen) => *seen = Value::Names(Vec::new()),
            Cell::Exact(_, whole) if whole.names().next().is_some() => {
                *cell = Cell::Words("complete".to_owned());
            }
            _ => {}
        }
    }
    Some(row)
}

fn item_row(name: &str, section: RowSection, cells: Vec<Cell>) -> AttributeRow {
    let is_supported = cells.iter().any(Cell::has_value);
    let mut versions = BTreeSet::new();
    for cell in &cells {
        if let Cell::Supported(Some(version)) = cell {
            versions.insert(*version);
        }
    }
    AttributeRow {
        key: RowKey::Capability(name.to_owned()),
        section,
        differs: versions.len() > 1 || (is_supported && cells.contains(&Cell::Unsupported)),
        relevance: if is_supported {
            Relevance::HasValue
        } else {
            Relevance::Absent
        },
        cells,
    }
}
