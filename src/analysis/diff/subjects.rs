//! Two platforms or two devices, query by query.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::{Rules, is_near};
use crate::catalog::{QueryId, query};
use crate::model::{Answer, Device, Failure, FailureKind, ImageFormats, Subject, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Change {
    Query {
        name: QueryId,
        #[serde(flatten)]
        difference: Difference,
    },
    /// Formats as `ORDER/TYPE`, with the image types and kinds of access that gained or lost exactly these.
    ImageFormats {
        #[serde(rename = "image_formats")]
        uses: Vec<(String, String)>,
        added: Vec<String>,
        removed: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Difference {
    Value {
        old: Side,
        new: Side,
    },
    Set {
        added: Vec<String>,
        removed: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Side {
    Value(Value),
    Failed(Failure),
    DoesNotApply,
}

pub fn compare(old: &dyn Subject, new: &dyn Subject, rules: &Rules) -> Vec<Change> {
    let ids = QueryId::in_scope(old.scope()).filter(|id| rules.counts(*id));
    ids.filter_map(|id| {
        Some(Change::Query {
            name: id,
            difference: difference(id, old, new, rules)?,
        })
    })
    .collect()
}

/// Whether two subjects are known to differ in a query, by however little.
pub fn differs(id: QueryId, a: &dyn Subject, b: &dyn Subject) -> bool {
    difference(
        id,
        a,
        b,
        &Rules {
            all: true,
            ..Rules::default()
        },
    )
    .is_some()
}

fn difference(
    id: QueryId,
    old: &dyn Subject,
    new: &dyn Subject,
    rules: &Rules,
) -> Option<Difference> {
    if let (Some(a), Some(b)) = (old.value(id), new.value(id)) {
        // The plain list already tells which extensions came and went.
        let shared_only = id == old.identity().versioned_extensions;
        return if a == b {
            None
        } else {
            between_values(id, a, b, shared_only, rules)
        };
    }
    let (value, other) = old
        .value(id)
        .map(|value| (value, new))
        .or_else(|| Some((new.value(id)?, old)))?;
    let is_known = match other.answer(id) {
        // Other tools ask some queries regardless.
        Answer::DoesNotApply(_) => {
            old.advertises(id) != Some(false) || new.advertises(id) != Some(false)
        }
        // An empty reply is an empty value to one tool and an error to another.
        Answer::Failed(failure) => failure.kind != FailureKind::Skipped && !is_blank(value),
        Answer::Value(_) | Answer::NotRecorded => false,
    };
    // Versions for the extensions come with OpenCL 3.0, and that difference is reported in its own right.
    let is_implied = id == old.identity().versioned_extensions;
    (is_known && !is_implied).then(|| Difference::Value {
        old: side(old.answer(id)),
        new: side(new.answer(id)),
    })
}

fn side(answer: Answer) -> Side {
    match answer {
        Answer::Value(value) => Side::Value(value.clone()),
        Answer::Failed(failure) => Side::Failed(failure.clone()),
        Answer::DoesNotApply(_) | Answer::NotRecorded => Side::DoesNotApply,
    }
}

pub fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.is_empty())
        || matches!(value, Value::Names(names) if names.is_empty())
}

fn between_values(
    id: QueryId,
    old: &Value,
    new: &Value,
    shared_only: bool,
    rules: &Rules,
) -> Option<Difference> {
    match (old, new) {
        (Value::Number(a), Value::Number(b)) if rules.tolerates(id) && is_near(*a, *b) => None,
        (Value::Names(_) | Value::NameVersions(_), _) => {
            let items = |own: &Value, other: &Value| {
                let others: HashSet<_> = other.names().collect();
                set_items(own, |name| {
                    rules.counts_item(id, name) && (!shared_only || others.contains(name))
                })
            };
            let (added, removed) = added_and_removed(&items(old, new), &items(new, old));
            let is_type = id == query!("CL_DEVICE_TYPE");
            if added.is_empty() && removed.is_empty() {
                None
            } else if is_type {
                Some(Difference::Value {
                    old: Side::Value(old.clone()),
                    new: Side::Value(new.clone()),
                })
            } else {
                Some(Difference::Set { added, removed })
            }
        }
        _ => Some(Difference::Value {
            old: Side::Value(old.clone()),
            new: Side::Value(new.clone()),
        }),
    }
}

fn set_items(value: &Value, keep: impl Fn(&str) -> bool) -> BTreeSet<String> {
    match value {
        Value::NameVersions(items) => items
            .iter()
            .filter(|item| keep(&item.name))
            .map(|item| format!("{} {}", item.name, item.version))
            .collect(),
        _ => value
            .names()
            .filter(|name| keep(name))
            .map(String::from)
            .collect(),
    }
}

pub fn added_and_removed(
    old: &BTreeSet<String>,
    new: &BTreeSet<String>,
) -> (Vec<String>, Vec<String>) {
    (
        new.difference(old).cloned().collect(),
        old.difference(new).cloned().collect(),
    )
}

pub fn compare_image_formats(old: &Device, new: &Device) -> Vec<Change> {
    let (Some(old), Some(new)) = (&old.image_formats, &new.image_formats) else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    if old == new {
        return changes;
    }
    let all_uses: BTreeSet<_> = old
        .iter()
        .chain(new)
        .map(|list| (&list.image_type, &list.access))
        .collect();
    for (image_type, access) in all_uses {
        let formats = |lists: &[ImageFormats]| {
            let orders = ImageFormats::find(lists, image_type, access)
                .into_iter()
                .flatten();
            orders
                .flat_map(|(order, types)| {
                    types
                        .iter()
                        .map(move |data_type| format!("{order}/{data_type}"))
                })
                .collect()
        };
        let (gained, lost) = added_and_removed(&formats(old), &formats(new));
        let this_use = (image_type.clone(), access.clone());
        let alike = changes.iter_mut().find_map(|change| match change {
            Change::ImageFormats {
                uses,
                added,
                removed,
            } if (&*added, &*removed) == (&gained, &lost) => Some(uses),
            _ => None,
        });
        match alike {
            Some(uses) => uses.push(this_use),
            None if gained.is_empty() && lost.is_empty() => {}
            None => changes.push(Change::ImageFormats {
                uses: vec![this_use],
                added: gained,
                removed: lost,
            }),
        }
    }
    changes
}
