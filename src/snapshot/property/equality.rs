//! Whether two answers are the same.
//!
//! They are the same unless the snapshots prove a difference. A value that was not recorded, a size
//! within its rounding margin and an item missing from a list that was cut short prove none.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use super::{Answer, Basis, ImageSupport, Owner, Property, derived};
use crate::catalog::{Combine, QueryId, Scope, Unit, Variation, Version, query};
use crate::snapshot::{Device, Failure, FailureKind, Unmet, Value};

/// Memory sizes may differ by one part in this many, as those of two cards of one model do.
const SIZE_TOLERANCE: u64 = 100;
/// Measured speeds may differ by one part in this many. Less may be noise.
const SPEED_TOLERANCE: u64 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// Two cards of one model with one driver are the same.
    #[default]
    Model,
    /// Addresses, identifiers, slightly different sizes and the machine's own facts count too.
    Exact,
}

/// An item of a list, with its version if the lists are compared by versions too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListItem {
    pub name: String,
    pub version: Option<Version>,
}

impl fmt::Display for ListItem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.version {
            Some(version) => write!(f, "{} {version}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// What a list is known to have gained and lost, in alphabetical order.
#[derive(Default)]
pub struct ItemChanges {
    pub added: Vec<ListItem>,
    pub removed: Vec<ListItem>,
}

impl Property {
    pub fn are_same(&self, old: &Answer, new: &Answer, strictness: Strictness) -> bool {
        if old == new || !self.is_compared(strictness) {
            return true;
        }
        // Most snapshots have no self-test, and a device that failed it must not pass for one of them.
        if self.basis() == Basis::SelfTest {
            return (old.yes_or_no() == Some(false)) == (new.yes_or_no() == Some(false));
        }
        let is_something = |answer: &Answer| answer.has_value() || answer.seen().is_some();
        match (old, new) {
            (Answer::Unknown, _) | (_, Answer::Unknown) => true,
            (Answer::Failed(failure), other) | (other, Answer::Failed(failure)) => {
                // An empty reply is an empty value to one tool and an error to another.
                let is_blank = other.seen().is_some_and(Value::is_blank);
                !failure.was_asked() || !is_something(other) || is_blank
            }
            (Answer::NotSupported, _) | (_, Answer::NotSupported) => false,
            _ => self.are_same_values(old, new, strictness),
        }
    }

    /// Asks two owners, and says whether their answers are known to differ.
    pub fn differs_between(&self, old: Owner, new: Owner, strictness: Strictness) -> bool {
        let (old_answer, new_answer) = (self.answer(old), self.answer(new));
        if self.are_same(&old_answer, &new_answer, strictness) {
            return false;
        }
        match (self, old_answer, new_answer) {
            (Self::Query(id), Answer::NotSupported, _) => proves_support(*id, new, old),
            (Self::Query(id), _, Answer::NotSupported) => proves_support(*id, old, new),
            // Another program on the device halves any figure.
            _ if self.basis() == Basis::Measurement => !old.was_busy() && !new.was_busy(),
            _ => true,
        }
    }

    /// Whether any two of its answers can count as a difference.
    pub fn is_compared(&self, strictness: Strictness) -> bool {
        let is_exact = strictness == Strictness::Exact;
        match (self, self.basis()) {
            (Self::Query(id), _) => {
                is_exact || matches!(id.variation, Variation::None | Variation::Slight)
            }
            (_, Basis::Sensors) => false,
            // A latency of microseconds varies too much from run to run to prove anything.
            (_, Basis::Measurement) => self.unit() != Unit::Seconds,
            (_, Basis::Machine) => is_exact && self.combine() != Combine::Never,
            _ => true,
        }
    }

    /// One part in this many is the most by which two of its numbers may differ and be the same.
    pub fn tolerance(&self, strictness: Strictness) -> Option<u64> {
        match self {
            Self::Query(id) if id.variation == Variation::Slight => {
                (strictness == Strictness::Model).then_some(SIZE_TOLERANCE)
            }
            _ if self.basis() == Basis::Measurement => Some(SPEED_TOLERANCE),
            _ => None,
        }
    }

    /// Whether an item of its list means anything.
    pub fn is_item_compared(&self, name: &str) -> bool {
        // This bit is defined for single precision only. Some drivers set it for other precisions
        // too, where clinfo does not print it.
        name != "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
            || self.query() == Some(query!("CL_DEVICE_SINGLE_FP_CONFIG"))
    }

    /// How one list differs from another. It is `None` unless both answers are lists of names.
    pub fn item_changes(&self, old: &Answer, new: &Answer) -> Option<ItemChanges> {
        let (old_list, new_list) = (old.seen()?, new.seen()?);
        if !old_list.is_list_of_names() || !new_list.is_list_of_names() {
            return None;
        }
        let old_items = self.compared_items(old_list, new_list);
        let new_items = self.compared_items(new_list, old_list);
        // Only a whole list proves that an item is absent from it.
        let mut changes = ItemChanges::default();
        if old.has_value() {
            changes
                .added
                .extend(new_items.difference(&old_items).cloned());
        }
        if new.has_value() {
            changes
                .removed
                .extend(old_items.difference(&new_items).cloned());
        }
        Some(changes)
    }

    fn are_same_values(&self, old: &Answer, new: &Answer, strictness: Strictness) -> bool {
        if let (Some(first), Some(second)) = (old.number(), new.number()) {
            let tolerance = self.tolerance(strictness);
            let tolerated = tolerance.map_or(0, |parts| first.max(second) / parts);
            let margins = [old, new].map(|answer| answer.margin().unwrap_or(0));
            let allowed = margins.into_iter().fold(tolerated, u64::saturating_add);
            return first.abs_diff(second) <= allowed;
        }
        // The names of some bits depend on an extension's version, which a report may have lost.
        if let Some(id) = self.query().filter(|id| id.earlier.is_some())
            && let Some(bits) = bits_of(id, old)
            && Some(bits) == bits_of(id, new)
        {
            return true;
        }
        match self.item_changes(old, new) {
            Some(changes) => changes.added.is_empty() && changes.removed.is_empty(),
            None => old.seen() == new.seen(),
        }
    }

    /// The items of `list` that are compared with `other`.
    fn compared_items(&self, list: &Value, other: &Value) -> BTreeSet<ListItem> {
        // The plain list of extensions tells which came and went, so the list with versions is
        // compared only on the names that both have.
        let shared_only = self.query().is_some_and(is_versioned_extensions);
        let other_names: HashSet<_> = other.names().collect();
        // A device before OpenCL 3.0 gives the names without versions.
        let versions = match (list, other) {
            (Value::NameVersions(items), Value::NameVersions(_)) => items.as_slice(),
            _ => &[],
        };
        let mut items = BTreeSet::new();
        for (position, name) in list.names().enumerate() {
            if self.is_item_compared(name) && (!shared_only || other_names.contains(name)) {
                items.insert(ListItem {
                    name: name.to_owned(),
                    version: versions.get(position).map(|item| item.version),
                });
            }
        }
        items
    }
}

/// Whether two devices are the same in all that their drivers report, as two cards of one model are.
pub fn are_identical(first: &Device, second: &Device) -> bool {
    let queries = QueryId::in_scope(Scope::Device).map(Property::Query);
    let mut properties = queries.chain([Property::from(&derived::RUNS_A_KERNEL)]);
    let differs = |property: Property| {
        property.differs_between(first.into(), second.into(), Strictness::Model)
    };
    let formats = [first, second].map(|device| ImageSupport::of(device).lists);
    !properties.any(differs) && (formats.contains(&None) || formats[0] == formats[1])
}

fn is_versioned_extensions(id: QueryId) -> bool {
    id == query!("CL_DEVICE_EXTENSIONS_WITH_VERSION")
        || id == query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION")
}

/// Some tools ask a query whether or not it applies, so a value alone proves no support. The holder
/// must be known to have what the other lacks.
fn proves_support(id: QueryId, holder: Owner, other: Owner) -> bool {
    let (Some(holder), Some(other)) = (holder.subject(id.scope()), other.subject(id.scope()))
    else {
        return false;
    };
    match other.unmet(id) {
        Some(Unmet::Condition) => holder.meets_condition(id) == Some(true),
        _ => holder.advertises(id) == Some(true),
    }
}

/// The number that the names of a bitfield stand for. Bits without a name are written in hex.
fn bits_of(id: QueryId, answer: &Answer) -> Option<u64> {
    let mut bits = 0;
    for name in answer.seen()?.names() {
        bits |= match id.constant(name) {
            Some(constant) => constant.value,
            None => u64::from_str_radix(name.strip_prefix("0x")?, 16).ok()?,
        };
    }
    Some(bits)
}

impl Failure {
    /// Whether it is the driver's answer to the query. Otherwise the probe never got to it.
    pub fn was_asked(&self) -> bool {
        !matches!(self.kind, FailureKind::Skipped | FailureKind::TooSlow)
    }
}
