//! One thing that a report says: a query together with its answer.

use crate::catalog::QueryId;
use crate::snapshot::{Failure, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub id: QueryId,
    pub answer: ReportedAnswer,
}

/// An answer, and how much of it the report shows.
#[derive(Clone, Debug, PartialEq)]
pub enum ReportedAnswer {
    Exact(Value),
    /// A size from which the true one may differ by up to `margin`.
    Rounded {
        size: u64,
        margin: u64,
    },
    /// The first items of a list that may have had more.
    CutShort(Value),
    Failed(Failure),
}

impl Fact {
    pub fn exact(id: QueryId, value: Value) -> Self {
        let answer = ReportedAnswer::Exact(value);
        Self { id, answer }
    }

    pub fn number(id: QueryId, number: u64) -> Self {
        Self::exact(id, Value::Number(number))
    }

    pub fn failed(id: QueryId, failure: Failure) -> Self {
        let answer = ReportedAnswer::Failed(failure);
        Self { id, answer }
    }

    /// How much it counts towards the limit on values and list items.
    pub fn item_count(&self) -> usize {
        match &self.answer {
            ReportedAnswer::Exact(Value::Numbers(numbers)) => 1 + numbers.len(),
            ReportedAnswer::Exact(value) | ReportedAnswer::CutShort(value) => {
                1 + value.names().count()
            }
            ReportedAnswer::Rounded { .. } | ReportedAnswer::Failed(_) => 1,
        }
    }
}

impl ReportedAnswer {
    pub fn exact_value(&self) -> Option<&Value> {
        match self {
            Self::Exact(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}
