//! The order in which devices are sorted by a property.

use std::cmp::Ordering;

use crate::catalog::{Combine, Version};
use crate::command::order::natural_order;
use crate::snapshot::{Answer, Property, Value};

/// Answers without a value come last in either direction.
pub fn answer_order(
    property: &Property,
    first: &Answer,
    second: &Answer,
    descending: bool,
) -> Ordering {
    let ascending = match (first, second) {
        _ if !first.has_value() || !second.has_value() => {
            return second.has_value().cmp(&first.has_value());
        }
        (Answer::Value(Value::Text(first)), Answer::Value(Value::Text(second)))
            if property.combine() == Combine::Oldest =>
        {
            let by_version = Version::in_text(first).cmp(&Version::in_text(second));
            by_version.then_with(|| natural_order(first, second))
        }
        (Answer::Value(first), Answer::Value(second)) => compare_values(first, second),
        _ => first.number().cmp(&second.number()),
    };
    if descending {
        ascending.reverse()
    } else {
        ascending
    }
}

/// Compares two values of one property. Lists go by their length first.
fn compare_values(first: &Value, second: &Value) -> Ordering {
    match (first, second) {
        (Value::Bool(first), Value::Bool(second)) => first.cmp(second),
        (Value::Number(first), Value::Number(second)) => first.cmp(second),
        (Value::Signed(first), Value::Signed(second)) => first.cmp(second),
        (Value::Real(first), Value::Real(second)) => first.cmp(second),
        (Value::Numbers(first), Value::Numbers(second)) => first.cmp(second),
        (Value::Version(first), Value::Version(second)) => first.cmp(second),
        (Value::Text(first), Value::Text(second)) => natural_order(first, second),
        _ => {
            let by_length = first.names().count().cmp(&second.names().count());
            by_length.then_with(|| first.names().cmp(second.names()))
        }
    }
}
