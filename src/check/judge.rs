//! Checks a requirement against a device.

use super::requirement::{Criterion, Requirement};
use super::value_test::{ValueTest, all_hold};
use super::versions::{self, VersionBound};
use crate::snapshot::property::capability_version;
use crate::snapshot::{Answer, Owner, Property};

impl Requirement {
    /// Whether the device meets the requirement, if enough was recorded to tell. What is unknown
    /// meets neither a requirement nor its opposite.
    pub fn judge<'a>(&self, owner: impl Into<Owner<'a>>) -> Option<bool> {
        let owner = owner.into();
        let holds = match &self.criterion {
            Criterion::Property(property, test) => passes(property, &property.answer(owner), test)?,
            Criterion::CapabilityVersion(property, bound) => has_version(property, bound, owner)?,
            Criterion::ImageFormats(formats) => {
                all_hold(formats.iter().map(|format| format.is_supported_by(owner)))?
            }
        };
        Some(holds != self.negated)
    }
}

fn passes(property: &Property, answer: &Answer, test: &ValueTest) -> Option<bool> {
    match answer {
        Answer::Value(value) => test.is_passed_by(property, value, 0),
        Answer::Rounded { margin, .. } => test.is_passed_by(property, &answer.value()?, *margin),
        Answer::Partial(items) => {
            let is_proved =
                test.holds_with_more_items() && test.is_passed_by(property, items, 0)?;
            is_proved.then_some(true)
        }
        Answer::NotSupported => Some(false),
        Answer::Failed(_) | Answer::Unknown => None,
    }
}

fn has_version(capability: &Property, bound: &VersionBound, owner: Owner) -> Option<bool> {
    if !capability.answer(owner).yes_or_no()? {
        return Some(false);
    }
    let version = capability_version(&capability.key(), owner.device?)?;
    Some(bound.admits(&versions::parts_of(version)))
}
