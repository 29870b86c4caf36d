//! Lists that OpenCL gives twice, as text and with versions. The two must hold the same items.

use std::collections::BTreeSet;

use super::violation::Violation;
use super::words::listing;
use crate::catalog::{QueryId, query};
use crate::snapshot::{NameVersion, Subject, Value};

struct TwinLists {
    plain: QueryId,
    versioned: QueryId,
    /// How the plain list writes an item of the other.
    spell: fn(&NameVersion) -> String,
}

#[rustfmt::skip]
const TWINS: [TwinLists; 4] = [
    TwinLists { plain: query!("CL_PLATFORM_EXTENSIONS"), versioned: query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"), spell: name_alone },
    TwinLists { plain: query!("CL_DEVICE_EXTENSIONS"), versioned: query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"), spell: name_alone },
    TwinLists { plain: query!("CL_DEVICE_BUILT_IN_KERNELS"), versioned: query!("CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"), spell: name_alone },
    TwinLists { plain: query!("CL_DEVICE_IL_VERSION"), versioned: query!("CL_DEVICE_ILS_WITH_VERSION"), spell: name_and_version },
];

fn name_alone(item: &NameVersion) -> String {
    item.name.clone()
}

fn name_and_version(item: &NameVersion) -> String {
    format!("{}_{}", item.name, item.version.short())
}

pub fn violations(subject: &Subject) -> Vec<Violation> {
    let mut violations = Vec::new();
    for twins in &TWINS {
        if let Some(Value::NameVersions(items)) = subject.value(twins.versioned) {
            let spelled: Vec<String> = items.iter().map(twins.spell).collect();
            violations.extend(repeated_items(twins, &spelled));
            violations.extend(unequal_items(twins, subject, &spelled));
        }
    }
    violations
}

fn repeated_items(twins: &TwinLists, items: &[String]) -> Option<Violation> {
    let mut seen = BTreeSet::new();
    let repeated: BTreeSet<_> = items.iter().filter(|item| !seen.insert(*item)).collect();
    if repeated.is_empty() {
        return None;
    }
    let reported = format!("the list repeats {}", listing(repeated));
    Some(Violation::new(
        "list-repeats",
        &[twins.versioned],
        reported,
        "each item may stand only once",
    ))
}

fn unequal_items(twins: &TwinLists, subject: &Subject, versioned: &[String]) -> Option<Violation> {
    let plain: BTreeSet<&str> = subject.value(twins.plain)?.names().collect();
    let versioned: BTreeSet<&str> = versioned.iter().map(String::as_str).collect();
    let mut clauses = Vec::new();
    for (id, these, others) in [
        (twins.plain, &plain, &versioned),
        (twins.versioned, &versioned, &plain),
    ] {
        if !these.is_subset(others) {
            clauses.push(format!(
                "only {} has {}",
                id.name,
                listing(these.difference(others))
            ));
        }
    }
    if clauses.is_empty() {
        return None;
    }
    let queries = [twins.versioned, twins.plain];
    Some(Violation::new(
        "lists-agree",
        &queries,
        clauses.join("; "),
        "the two lists must match",
    ))
}
