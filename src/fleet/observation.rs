//! What a snapshot tells about one query of one device, in a form that outlives the snapshot.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::catalog::{Combine, QueryId, Version};
use crate::command::order::{compare_values, natural_order};
use crate::snapshot::{Answer, Device, Failure, Subject, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Observation {
    Exact(Value),
    /// A size that a report rounded. The true one may differ by `margin` either way.
    Rounded {
        number: u64,
        margin: u64,
    },
    /// The items that were seen of a list that may have more.
    CutShort(Value),
    Failed(Failure),
    DoesNotApply,
    NotRecorded,
}

impl Observation {
    pub fn of(subject: &Subject, id: QueryId) -> Self {
        match (subject.answer(id), subject.rounding_margin(id)) {
            (Answer::Value(&Value::Number(number)), Some(margin)) => {
                Self::Rounded { number, margin }
            }
            (Answer::Value(value), _) => Self::Exact(value.clone()),
            (Answer::Failed(failure), _) => Self::Failed(failure.clone()),
            (Answer::DoesNotApply(_), _) => Self::DoesNotApply,
            (Answer::NotRecorded, _) => match subject.cut_short.get(id) {
                Some(items) => Self::CutShort(items.clone()),
                None => Self::NotRecorded,
            },
        }
    }

    /// The number, be it exact or rounded.
    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Exact(Value::Number(number)) | Self::Rounded { number, .. } => Some(*number),
            _ => None,
        }
    }

    /// Whether there is a whole value, be it exact or rounded.
    pub fn has_value(&self) -> bool {
        matches!(self, Self::Exact(_) | Self::Rounded { .. })
    }

    /// The whole value, be it exact or rounded.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Exact(value) => Some(value.clone()),
            _ => self.number().map(Value::Number),
        }
    }

    /// Puts it back where a snapshot keeps it.
    pub(super) fn store(self, id: QueryId, device: &mut Device) {
        match self {
            Self::Exact(value) => device.attributes.insert(id, value),
            Self::Rounded { number, margin } => {
                device.attributes.insert(id, Value::Number(number));
                device.rounded.insert(id, margin);
            }
            Self::CutShort(items) => device.cut_short.insert(id, items),
            Self::Failed(failure) => device.failures.insert(id, failure),
            Self::DoesNotApply | Self::NotRecorded => {}
        }
    }

    /// The order for sorting devices by a query: ascending, with those that have no value last.
    pub fn order(id: QueryId, first: &Self, second: &Self) -> Ordering {
        if id.combine == Combine::Oldest
            && let (Self::Exact(Value::Text(first)), Self::Exact(Value::Text(second))) =
                (first, second)
        {
            let by_version = Version::in_text(first).cmp(&Version::in_text(second));
            return by_version.then_with(|| natural_order(first, second));
        }
        Self::plain_order(first, second)
    }

    /// The same order for values in which no version has to be looked for.
    pub(super) fn plain_order(first: &Self, second: &Self) -> Ordering {
        if let (Some(first), Some(second)) = (first.number(), second.number()) {
            return first.cmp(&second);
        }
        match (first, second) {
            (Self::Exact(first), Self::Exact(second)) => compare_values(first, second),
            _ => second.has_value().cmp(&first.has_value()),
        }
    }
}

impl Hash for Observation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Exact(value) | Self::CutShort(value) => value.hash(state),
            Self::Rounded { number, .. } => number.hash(state),
            Self::Failed(failure) => failure.detail.hash(state),
            Self::DoesNotApply | Self::NotRecorded => {}
        }
    }
}
