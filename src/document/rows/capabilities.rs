//! A row for each extension and each OpenCL C feature.

use std::collections::{BTreeSet, HashMap};

use super::cell::{Cell, Remark};
use super::row::AttributeRow;
use super::section::RowSection;
use crate::catalog::extensions::{EXTENSIONS, Extension, FEATURES};
use crate::catalog::{QueryId, Scope, Version, query};
use crate::snapshot::{Answer, Owner, Property, Value};

pub const FEATURE_LIST: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");

/// The rows for the extensions of platforms or devices. Devices also get a row for each extension
/// of the registry that none of them has.
pub fn extension_rows(owners: &[Owner]) -> Vec<AttributeRow> {
    let Some(first) = owners.first().and_then(|owner| owner.innermost()) else {
        return Vec::new();
    };
    let identity = first.identity();
    let known = match first.scope {
        Scope::Device => EXTENSIONS,
        Scope::Platform => &[],
    };
    rows_of_lists(
        &[identity.extensions, identity.versioned_extensions],
        known,
        owners,
    )
}

pub fn feature_rows(owners: &[Owner]) -> Vec<AttributeRow> {
    rows_of_lists(&[FEATURE_LIST], FEATURES, owners)
}

/// `lists` are the queries that name the items.
fn rows_of_lists(lists: &[QueryId], known: &[Extension], owners: &[Owner]) -> Vec<AttributeRow> {
    let mut rows = Vec::new();
    let mut answers = Vec::new();
    for list in lists {
        let property = Property::Query(*list);
        let of_owners: Vec<_> = owners.iter().map(|owner| property.answer(*owner)).collect();
        if needs_own_row(&property, owners, &of_owners) {
            rows.push(row_of_list_itself(*list, owners));
        }
        answers.extend(of_owners);
    }

    let seen = answers.iter().filter_map(Answer::seen);
    let mut names: BTreeSet<&str> = seen.flat_map(Value::names).collect();
    if !names.is_empty() || answers.iter().any(Answer::has_value) {
        names.extend(known.iter().map(|extension| extension.name));
    }
    let versions: Vec<_> = owners
        .iter()
        .map(|owner| listed_versions(lists, *owner))
        .collect();
    for name in names {
        let property = Property::capability(name);
        let mut cells = Vec::new();
        for (owner, listed) in owners.iter().zip(&versions) {
            // Asking for each name would search a long list again and again.
            cells.push(match listed.get(name) {
                Some(version) => {
                    let remark = version.map(Remark::Version);
                    Cell::Answer(property.clone(), Some(true).into(), remark)
                }
                None => Cell::of(&property, *owner),
            });
        }
        rows.push(AttributeRow::with_cells(
            property,
            RowSection::of(lists[0]),
            owners,
            cells,
        ));
    }
    rows
}

/// The names in the driver's own lists, each with its version if that was recorded.
fn listed_versions<'a>(lists: &[QueryId], owner: Owner<'a>) -> HashMap<&'a str, Option<Version>> {
    let mut versions = HashMap::new();
    for list in lists.iter().filter_map(|id| owner.innermost()?.seen(*id)) {
        if let Value::NameVersions(items) = list {
            versions.extend(items.iter().map(|item| (&*item.name, Some(item.version))));
        }
        for name in list.names() {
            versions.entry(name).or_default();
        }
    }
    versions
}

/// A list has a row of its own where its items do not say it all: it is empty, missing or cut short.
fn needs_own_row(list: &Property, owners: &[Owner], answers: &[Answer]) -> bool {
    let has_items = |answer: &Answer| answer.seen().is_some_and(|items| !items.is_blank());
    let is_cut_short = |(answer, owner): (&Answer, &Owner)| {
        matches!(answer, Answer::Partial(_)) && !list.is_implied(*owner)
    };
    !answers.iter().any(has_items) || answers.iter().zip(owners).any(is_cut_short)
}

fn row_of_list_itself(list: QueryId, owners: &[Owner]) -> AttributeRow {
    let mut row = AttributeRow::of(list, RowSection::of(list), owners);
    for cell in &mut row.cells {
        // The items have rows of their own below this one.
        match cell {
            Cell::Answer(_, Answer::Partial(seen), _) => *seen = Value::Names(Vec::new()),
            Cell::Answer(_, Answer::Value(whole), _) if !whole.is_blank() => {
                *cell = Cell::Words("complete".to_owned());
            }
            _ => {}
        }
    }
    row
}
