//! Lists the properties in which two machines, two platforms or two devices differ.

use super::change::{AttributeChange, Difference};
use super::rules::DiffRules;
use crate::catalog::query;
use crate::snapshot::property::ListItem;
use crate::snapshot::{Owner, Property};

pub fn compare(
    properties: impl Iterator<Item = Property>,
    old: Owner,
    new: Owner,
    rules: &DiffRules,
) -> Vec<AttributeChange> {
    let mut changes = Vec::new();
    for property in properties.filter(|property| rules.counts(property)) {
        // Between two older devices, this would only repeat the difference that it follows from.
        let is_repeat = property.is_implied(old) && property.is_implied(new);
        if !is_repeat
            && property.differs_between(old, new, rules.strictness)
            && let Some(difference) = describe(&property, old, new, rules)
        {
            changes.push(AttributeChange::Property {
                name: property,
                difference,
            });
        }
    }
    changes
}

/// There is none if two lists differ only in items that are ignored.
fn describe(property: &Property, old: Owner, new: Owner, rules: &DiffRules) -> Option<Difference> {
    let (old, new) = (property.answer(old), property.answer(new));
    // People think of the type as one value, although it is a bitfield.
    let is_type = property.query() == Some(query!("CL_DEVICE_TYPE"));
    let Some(items) = property.item_changes(&old, &new).filter(|_| !is_type) else {
        return Some(Difference::Value { old, new });
    };
    let counted = |items: Vec<ListItem>| -> Vec<String> {
        let counted = items.iter().filter(|item| rules.counts_item(&item.name));
        counted.map(ListItem::to_string).collect()
    };
    let (added, removed) = (counted(items.added), counted(items.removed));
    (!added.is_empty() || !removed.is_empty()).then_some(Difference::Set { added, removed })
}
