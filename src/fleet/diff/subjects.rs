//! Compares two platforms or two devices, query by query.

use std::collections::{BTreeSet, HashSet};

use super::change::{AttributeChange, Difference, Side, only_in};
use super::rules::{DiffRules, tolerance};
use crate::catalog::{QueryId, query};
use crate::snapshot::{Answer, FailureKind, Subject, Unmet, Value};

pub fn compare(old: &Subject, new: &Subject, rules: &DiffRules) -> Vec<AttributeChange> {
    let mut changes = Vec::new();
    for id in QueryId::in_scope(old.scope).filter(|id| rules.counts(*id)) {
        let pair = AnswerPair {
            id,
            old,
            new,
            rules,
        };
        if let Some(difference) = pair.difference() {
            changes.push(AttributeChange::Query {
                name: id,
                difference,
            });
        }
    }
    changes
}

/// Whether two subjects are known to differ in a query, by however little.
pub fn differs(id: QueryId, old: &Subject, new: &Subject) -> bool {
    let rules = &DiffRules {
        all: true,
        ..DiffRules::default()
    };
    AnswerPair {
        id,
        old,
        new,
        rules,
    }
    .difference()
    .is_some()
}

/// Whether a value is an empty text or an empty list.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.is_empty(),
        Value::Names(names) => names.is_empty(),
        _ => false,
    }
}

/// The number that the names of a bitfield stand for. Bits without a name are written in hex.
fn bits_of(id: QueryId, value: &Value) -> Option<u64> {
    let mut bits = 0;
    for name in value.names() {
        bits |= match id.constant(name) {
            Some(constant) => constant.value,
            None => u64::from_str_radix(name.strip_prefix("0x")?, 16).ok()?,
        };
    }
    Some(bits)
}

/// The answers of two subjects to one query.
struct AnswerPair<'a> {
    id: QueryId,
    old: &'a Subject,
    new: &'a Subject,
    rules: &'a DiffRules,
}

impl AnswerPair<'_> {
    fn difference(&self) -> Option<Difference> {
        match (self.seen(self.old), self.seen(self.new)) {
            (None, None) => None,
            (Some(value), None) => self.against_missing(value, self.old, self.new),
            (None, Some(value)) => self.against_missing(value, self.new, self.old),
            (Some(old), Some(new)) if old == new || self.are_the_same_bits(old, new) => None,
            (Some(Value::Number(old)), Some(Value::Number(new))) => {
                self.between_numbers(*old, *new)
            }
            (Some(old @ (Value::Names(_) | Value::NameVersions(_))), Some(new)) => {
                self.between_lists(old, new)
            }
            (Some(_), Some(_)) => Some(self.both_sides()),
        }
    }

    /// The value, or else the part of a list that was seen before it was cut short.
    fn seen<'a>(&self, subject: &'a Subject) -> Option<&'a Value> {
        subject.value(self.id).or(subject.cut_short.get(self.id))
    }

    /// The names of some bits depend on an extension's version, which a report may have lost. So two
    /// reports can name the same bits differently.
    fn are_the_same_bits(&self, old: &Value, new: &Value) -> bool {
        self.id.earlier.is_some()
            && bits_of(self.id, old).is_some_and(|bits| Some(bits) == bits_of(self.id, new))
    }

    fn is_whole(&self, subject: &Subject) -> bool {
        subject.value(self.id).is_some()
    }

    fn is_versioned_extensions(&self) -> bool {
        self.id == self.old.identity().versioned_extensions
    }

    /// `holder` has `value`, and `other` has none.
    fn against_missing(
        &self,
        value: &Value,
        holder: &Subject,
        other: &Subject,
    ) -> Option<Difference> {
        // This list comes with OpenCL 3.0, and a new version of OpenCL is reported in its own right.
        if self.is_versioned_extensions() {
            return None;
        }
        let is_proven = match other.answer(self.id) {
            // Some tools ask a query whether or not it applies, so a value alone proves no support.
            Answer::DoesNotApply(Unmet::Condition) => holder.meets_condition(self.id) == Some(true),
            Answer::DoesNotApply(_) => holder.advertises(self.id) == Some(true),
            // An empty reply is an empty value to one tool and an error to another.
            Answer::Failed(failure) => was_asked(failure.kind) && !is_blank(value),
            Answer::Value(_) | Answer::NotRecorded => false,
        };
        is_proven.then(|| self.both_sides())
    }

    fn between_numbers(&self, old: u64, new: u64) -> Option<Difference> {
        let mut allowed = if self.rules.tolerates(self.id) {
            tolerance(old, new)
        } else {
            0
        };
        for subject in [self.old, self.new] {
            allowed = allowed.saturating_add(subject.rounding_margin(self.id).unwrap_or(0));
        }
        (old.abs_diff(new) > allowed).then(|| self.both_sides())
    }

    fn between_lists(&self, old: &Value, new: &Value) -> Option<Difference> {
        let old_items = self.counted_items(old, new);
        let new_items = self.counted_items(new, old);
        // Only a whole list proves that an item is absent from it.
        let mut added = Vec::new();
        if self.is_whole(self.old) {
            added = only_in(&new_items, &old_items);
        }
        let mut removed = Vec::new();
        if self.is_whole(self.new) {
            removed = only_in(&old_items, &new_items);
        }
        if added.is_empty() && removed.is_empty() {
            None
        } else if self.id == query!("CL_DEVICE_TYPE") {
            // People think of the type as one value, although it is a bitfield.
            Some(self.both_sides())
        } else {
            Some(Difference::Set { added, removed })
        }
    }

    /// The items of `list` that are compared with `other`, each with its version if it has one.
    fn counted_items(&self, list: &Value, other: &Value) -> BTreeSet<String> {
        // The plain list of extensions tells which came and went, so the list with versions is
        // compared only on the names that both have.
        let shared_only = self.is_versioned_extensions();
        let other_names: HashSet<_> = other.names().collect();
        let counts = |name: &str| {
            self.rules.counts_item(self.id, name) && (!shared_only || other_names.contains(name))
        };
        match list {
            Value::NameVersions(items) => items
                .iter()
                .filter(|item| counts(&item.name))
                .map(|item| format!("{} {}", item.name, item.version))
                .collect(),
            _ => list
                .names()
                .filter(|name| counts(name))
                .map(String::from)
                .collect(),
        }
    }

    fn both_sides(&self) -> Difference {
        Difference::Value {
            old: self.side(self.old),
            new: self.side(self.new),
        }
    }

    fn side(&self, subject: &Subject) -> Side {
        match (self.seen(subject), subject.failures.get(self.id)) {
            (Some(value), _) => Side::Value(value.clone()),
            (None, Some(failure)) => Side::Failed(failure.clone()),
            (None, None) => Side::DoesNotApply,
        }
    }
}

/// Whether a failure is the driver's answer to this query. Otherwise the probe never got to it.
pub fn was_asked(kind: FailureKind) -> bool {
    !matches!(kind, FailureKind::Skipped | FailureKind::TooSlow)
}
