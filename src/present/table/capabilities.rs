//! A row for each extension and each OpenCL C feature.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::{Key, Row, Standing, query_row};
use crate::catalog::extensions::{EXTENSIONS, FEATURES};
use crate::catalog::{QueryId, Scope, Version, query};
use crate::model::{Answer, Subject, Value};
use crate::present::values::{NOT_RECORDED, NOT_SUPPORTED, View};
use crate::present::{Text, Tone};

const FEATURE_LIST: QueryId = query!("CL_DEVICE_OPENCL_C_FEATURES");

pub fn is_list(id: QueryId, subject: &dyn Subject) -> bool {
    let identity = subject.identity();
    [
        FEATURE_LIST,
        identity.extensions,
        identity.versioned_extensions,
    ]
    .contains(&id)
}

pub fn rows(
    id: QueryId,
    section: &Rc<Text>,
    subjects: &[&dyn Subject],
    view: View,
    rows: &mut Vec<Row>,
) {
    // The list has a row of its own only where it has no items to show.
    let own = query_row(id, section, subjects, view);
    let has_items = subjects.iter().any(|subject| {
        subject
            .value(id)
            .is_some_and(|list| list.names().next().is_some())
    });
    if !has_items {
        rows.push(own);
    }
    if subjects
        .iter()
        .any(|subject| id == subject.identity().versioned_extensions)
    {
        return;
    }

    let held: Vec<_> = subjects.iter().map(|subject| held(id, *subject)).collect();
    let mut names: BTreeSet<&str> = held
        .iter()
        .flatten()
        .flat_map(HashMap::keys)
        .copied()
        .collect();
    if id.scope() == Scope::Device && held.iter().any(Option::is_some) {
        names.extend(
            if id == FEATURE_LIST {
                FEATURES
            } else {
                EXTENSIONS
            }
            .iter()
            .map(|known| known.name),
        );
    }
    for name in names {
        let supports = || {
            held.iter()
                .map(|held| held.as_ref().map(|held| held.get(name).copied()))
        };
        let cell = |support: Option<Option<Option<Version>>>| match support {
            Some(Some(Some(version))) => Tone::Plain.of(version.to_string()),
            Some(Some(None)) => Tone::Plain.of("yes"),
            Some(None) => Tone::Faint.of(NOT_SUPPORTED),
            None => Tone::Faint.of(NOT_RECORDED),
        };
        let mut row = Row::new(
            Key::Capability(name.to_owned()),
            section,
            name,
            supports().map(cell).collect(),
        );
        let versions: BTreeSet<_> = supports().flatten().flatten().flatten().collect();
        let is_supported = row.standing == Standing::Supported;
        row.differs =
            versions.len() > 1 || (is_supported && supports().any(|support| support == Some(None)));
        row.standing = if is_supported {
            Standing::Supported
        } else {
            Standing::Absent
        };
        rows.push(row);
    }
}

/// The items of a list with their versions, if the list was recorded.
fn held(id: QueryId, subject: &dyn Subject) -> Option<HashMap<&str, Option<Version>>> {
    let versioned = if id == FEATURE_LIST {
        id
    } else {
        subject.identity().versioned_extensions
    };
    let mut items: HashMap<_, _> = match subject.answer(id) {
        Answer::Value(list) => list.names().map(|name| (name, None)).collect(),
        _ if subject.value(versioned).is_some() => HashMap::new(),
        // Before OpenCL 3.0 there is no list of features, which does not mean that there are none.
        _ => return None,
    };
    if let Some(Value::NameVersions(list)) = subject.value(versioned) {
        items.extend(
            list.iter()
                .map(|item| (item.name.as_str(), Some(item.version))),
        );
    }
    Some(items)
}
