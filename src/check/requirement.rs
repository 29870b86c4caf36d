//! A requirement after it has been parsed.

use super::image_format::WantedFormat;
use super::value_test::ValueTest;
use super::versions::VersionBound;
use crate::catalog::query;
use crate::snapshot::Property;
use crate::snapshot::property::derived;

#[derive(Debug)]
pub struct Requirement {
    /// The requirement as it was typed.
    pub text: String,
    pub criterion: Criterion,
    /// Whether it is the opposite of the criterion that is wanted.
    pub negated: bool,
}

/// What is asked of a device.
#[derive(Debug)]
pub enum Criterion {
    /// The answer to a property passes a test.
    Property(Property, ValueTest),
    /// The device has this extension or OpenCL C feature in a certain version.
    CapabilityVersion(Property, VersionBound),
    /// The device supports all of these image formats.
    ImageFormats(Vec<WantedFormat>),
}

impl Requirement {
    /// The requirement that `check --works` adds.
    pub fn self_test() -> Self {
        Self::of_yes(&derived::RUNS_A_KERNEL, "the self-test")
    }

    /// What every check demands of a device, as far as it is recorded.
    pub fn availability() -> Self {
        Self::of_yes(query!("CL_DEVICE_AVAILABLE"), "available")
    }

    fn of_yes(property: impl Into<Property>, text: &str) -> Self {
        Self {
            text: text.to_owned(),
            criterion: Criterion::Property(property.into(), ValueTest::IsSet),
            negated: false,
        }
    }

    /// What it is about.
    pub fn property(&self) -> &Property {
        match &self.criterion {
            Criterion::Property(property, _) | Criterion::CapabilityVersion(property, _) => {
                property
            }
            Criterion::ImageFormats(_) => &Property::ImageFormats,
        }
    }
}
