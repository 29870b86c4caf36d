//! Checks a requirement against a device.

use std::borrow::Cow;

use super::capability::{Support, support};
use super::older_devices::{ImpliedAnswer, implied_answer};
use super::requirement::{Criterion, Requirement};
use super::value_test::{ValueTest, all_hold};
use super::versions::{self, VersionBound};
use crate::catalog::QueryId;
use crate::snapshot::{Answer, DeviceAt, Failure, Unmet, Value};

/// What a check can learn from a snapshot about one query.
pub enum Recorded<'a> {
    Whole(Cow<'a, Value>),
    /// These items are in the list, and others may be.
    SomeItems(Cow<'a, Value>),
    /// The device lacks what the query describes.
    Absent,
    Failed(&'a Failure),
    Nothing,
}

pub fn recorded(id: QueryId, at: DeviceAt<'_>) -> Recorded<'_> {
    let subject = at.subject(id.scope());
    match subject.answer(id) {
        Answer::Value(value) => Recorded::Whole(Cow::Borrowed(value)),
        Answer::Failed(failure) => Recorded::Failed(failure),
        Answer::NotRecorded => match subject.cut_short.get(id) {
            Some(items) => Recorded::SomeItems(Cow::Borrowed(items)),
            None => Recorded::Nothing,
        },
        Answer::DoesNotApply(Unmet::NotAdvertised) => match implied_answer(id, at) {
            Some(ImpliedAnswer::Whole(value)) => Recorded::Whole(Cow::Owned(value)),
            Some(ImpliedAnswer::SomeItems(items)) => Recorded::SomeItems(Cow::Owned(items)),
            Some(ImpliedAnswer::Unknown) => Recorded::Nothing,
            None => Recorded::Absent,
        },
        Answer::DoesNotApply(_) => Recorded::Absent,
    }
}

impl Requirement {
    /// What is unknown meets neither a requirement nor its opposite.
    pub fn is_met_by(&self, at: DeviceAt) -> bool {
        self.judge(at) == Some(true)
    }

    /// Whether the device meets the requirement, if enough was recorded to tell.
    pub fn judge(&self, at: DeviceAt) -> Option<bool> {
        let holds = match &self.criterion {
            Criterion::Query(id, test) => passes_test(at, *id, test)?,
            Criterion::Capability(name, version) => has_capability(at, name, version.as_ref())?,
            Criterion::ImageFormats(formats) => all_hold(
                formats
                    .iter()
                    .map(|format| format.is_supported_by(at.device)),
            )?,
            Criterion::SelfTest => at.device.self_test.as_ref()?.failure.is_none(),
        };
        Some(holds != self.negated)
    }
}

fn passes_test(at: DeviceAt, id: QueryId, test: &ValueTest) -> Option<bool> {
    let margin = at.subject(id.scope()).rounding_margin(id).unwrap_or(0);
    match recorded(id, at) {
        Recorded::Whole(value) => test.is_passed_by(id, &value, margin),
        Recorded::SomeItems(items) => {
            let is_proved =
                test.holds_with_more_items() && test.is_passed_by(id, &items, margin)?;
            is_proved.then_some(true)
        }
        Recorded::Absent => Some(false),
        Recorded::Failed(_) | Recorded::Nothing => None,
    }
}

fn has_capability(at: DeviceAt, name: &str, bound: Option<&VersionBound>) -> Option<bool> {
    match (support(at, name), bound) {
        (Support::Yes(_), None) => Some(true),
        (Support::Yes(version), Some(bound)) => Some(bound.admits(&versions::parts_of(version?))),
        (Support::No, _) => Some(false),
        (Support::NotRecorded, _) => None,
    }
}
