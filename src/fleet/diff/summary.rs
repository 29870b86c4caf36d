//! Gathers the changes that several devices of a machine share, so that each is said once.

use std::collections::{BTreeMap, HashMap};

use super::change::{AttributeChange, Difference};
use super::entry::{DiffEntry, EntryKind, EntryStatus, EntrySubject};
use super::rules::DiffRules;
use crate::snapshot::{Answer, Property};

/// Changes that happened alike to one platform, or to one or more devices of one type.
#[derive(Debug)]
pub struct SharedChanges<'a> {
    pub kind: EntryKind,
    /// Each subject as it was, and as it is.
    pub subjects: Vec<(&'a EntrySubject, &'a EntrySubject)>,
    pub changes: Vec<&'a AttributeChange>,
}

/// One change, with the positions of the entries that have it.
struct Occurrences<'a> {
    change: &'a AttributeChange,
    entries: Vec<usize>,
}

/// The changes of all entries. Entries that came or went are left out.
pub fn share_changes<'a>(entries: &'a [DiffEntry], rules: &DiffRules) -> Vec<SharedChanges<'a>> {
    let mut by_entries: BTreeMap<Vec<usize>, Vec<&AttributeChange>> = BTreeMap::new();
    for found in occurrences(entries, rules) {
        by_entries
            .entry(found.entries)
            .or_default()
            .push(found.change);
    }
    let mut shared = Vec::new();
    for (positions, changes) in by_entries {
        let subjects = positions
            .iter()
            .filter_map(|position| match &entries[*position].status {
                EntryStatus::Changed { old, new, .. } => Some((old, new)),
                _ => None,
            });
        shared.push(SharedChanges {
            kind: entries[positions[0]].kind,
            subjects: subjects.collect(),
            changes,
        });
    }
    // Platforms stay first. Among the devices, what concerns the most comes first.
    shared.sort_by_key(|part| {
        (
            part.kind == EntryKind::Device,
            std::cmp::Reverse(part.subjects.len()),
        )
    });
    shared
}

/// Each distinct change, in order of first appearance.
fn occurrences<'a>(entries: &'a [DiffEntry], rules: &DiffRules) -> Vec<Occurrences<'a>> {
    let mut found: Vec<Occurrences> = Vec::new();
    // For each type of device and each property, the positions in `found` that a change could match.
    let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        let EntryStatus::Changed { old, changes, .. } = &entry.status else {
            continue;
        };
        for change in changes {
            if let Some(device_type) = old.device_type {
                let earlier = candidates
                    .entry((device_type, property_of(change)))
                    .or_default();
                let same = earlier
                    .iter()
                    .find(|index| is_same(found[**index].change, change, rules));
                if let Some(&index) = same {
                    found[index].entries.push(position);
                    continue;
                }
                earlier.push(found.len());
            }
            found.push(Occurrences {
                change,
                entries: vec![position],
            });
        }
    }
    found
}

fn property_of(change: &AttributeChange) -> Option<&Property> {
    match change {
        AttributeChange::Property { name, .. } => Some(name),
        AttributeChange::ImageFormats { .. } => None,
    }
}

/// Cards of one model differ slightly in their memory sizes, and so do the changes of those sizes.
fn is_same(first: &AttributeChange, second: &AttributeChange, rules: &DiffRules) -> bool {
    match (property_of(first), numbers(first), numbers(second)) {
        (Some(property), Some(first), Some(second)) => {
            let mut sides = first.into_iter().zip(second);
            sides.all(|(one, other)| property.are_same(one, other, rules.strictness))
        }
        _ => first == second,
    }
}

/// The old and the new side, if this is the change of a number.
fn numbers(change: &AttributeChange) -> Option<[&Answer; 2]> {
    let AttributeChange::Property {
        difference: Difference::Value { old, new },
        ..
    } = change
    else {
        return None;
    };
    (old.number().is_some() && new.number().is_some()).then_some([old, new])
}
