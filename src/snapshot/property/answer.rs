//! What is known of one property on one device.

use crate::snapshot::{Failure, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    Value(Value),
    /// A size that a report rounded. The true one may differ by `margin` either way.
    Rounded {
        number: u64,
        margin: u64,
    },
    /// These items are in the list, and others may be. It proves no absence.
    Partial(Value),
    /// The device lacks what the property describes.
    NotSupported,
    /// Too little was recorded to tell. This never counts as a no.
    Unknown,
    Failed(Failure),
}

/// `None` stands for an answer that is not known.
impl From<Option<Value>> for Answer {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Unknown, Self::Value)
    }
}

impl From<Option<bool>> for Answer {
    fn from(yes: Option<bool>) -> Self {
        yes.map(Value::Bool).into()
    }
}

impl Answer {
    /// Whether there is a whole value, be it exact or rounded.
    pub fn has_value(&self) -> bool {
        matches!(self, Self::Value(_) | Self::Rounded { .. })
    }

    /// The whole value, be it exact or rounded.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value.clone()),
            _ => self.number().map(Value::Number),
        }
    }

    /// The number, be it exact or rounded.
    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Value(Value::Number(number)) | Self::Rounded { number, .. } => Some(*number),
            _ => None,
        }
    }

    /// By how much the true number may differ, if a report rounded it.
    pub fn margin(&self) -> Option<u64> {
        match self {
            Self::Rounded { margin, .. } => Some(*margin),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Value(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    pub fn yes_or_no(&self) -> Option<bool> {
        match self {
            Self::Value(Value::Bool(yes)) => Some(*yes),
            _ => None,
        }
    }

    /// The exact value, or as much of a list as was seen.
    pub fn seen(&self) -> Option<&Value> {
        match self {
            Self::Value(value) | Self::Partial(value) => Some(value),
            _ => None,
        }
    }

    /// Whether a list holds this name, if enough was recorded to tell.
    pub fn lists(&self, name: &str) -> Option<bool> {
        match self {
            Self::Value(list) => Some(list.lists(name)),
            Self::Partial(list) => list.lists(name).then_some(true),
            Self::NotSupported => Some(false),
            Self::Rounded { .. } | Self::Unknown | Self::Failed(_) => None,
        }
    }
}
