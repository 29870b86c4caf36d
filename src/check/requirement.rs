//! A requirement after it has been parsed.

use super::image_format::WantedFormat;
use super::value_test::ValueTest;
use super::versions::VersionBound;
use crate::catalog::QueryId;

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
    /// The answer to a query passes a test.
    Query(QueryId, ValueTest),
    /// The device has this extension or OpenCL C feature, perhaps in a certain version.
    Capability(String, Option<VersionBound>),
    /// The device supports all of these image formats.
    ImageFormats(Vec<WantedFormat>),
    /// A small kernel builds, runs and gives the right result.
    SelfTest,
}

impl Requirement {
    /// The requirement that `check --works` adds.
    pub fn self_test() -> Self {
        Self {
            text: "the self-test".to_owned(),
            criterion: Criterion::SelfTest,
            negated: false,
        }
    }

    /// Whether the probe must create a context on the device to learn the answer.
    pub fn needs_context(&self) -> bool {
        match &self.criterion {
            Criterion::Query(id, _) => id.needs_kernel(),
            Criterion::ImageFormats(_) => true,
            Criterion::Capability(..) | Criterion::SelfTest => false,
        }
    }
}
