//! The shape of a row that says what the specification demands of one query.

use super::{QueryId, Version};

/// The least that a conformant device reports for one query.
#[derive(Debug)]
pub struct Minimum {
    /// The name under which `audit` reports a device that falls short.
    pub rule: &'static str,
    pub query: QueryId,
    pub prerequisite: Prerequisite,
    /// Each step holds from its version until that of the next.
    pub full_profile: &'static [DemandStep],
    pub embedded_profile: &'static [DemandStep],
    /// A value from here up to the minimum is so common among good drivers that it is only a note.
    pub tolerated_from: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DemandStep {
    pub since: Version,
    pub demand: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// An earlier version's demand was dropped.
    Nothing,
    /// The number, or each number of a list, is at least this.
    AtLeast(u64),
    /// A quarter of global memory, which counts for at most `cap`, and never less than `floor`.
    QuarterOfMemory { floor: u64, cap: Option<u64> },
    /// The size of `long16`, which is given. A device without 64-bit integers needs half of it.
    LargestType(u64),
    /// All bits of at least one of these sets.
    Bits(&'static [&'static [&'static str]]),
}

/// The optional part of OpenCL that a device must have for a minimum to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prerequisite {
    None,
    Images,
    ReadWriteImages,
    GlobalVariables,
    Pipes,
    DeviceQueues,
    Doubles,
    Extension(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Full,
    Embedded,
}

/// Starts a row that holds for both profiles and all devices. Its methods add the exceptions.
pub const fn minimum(rule: &'static str, query: QueryId, steps: &'static [DemandStep]) -> Minimum {
    Minimum {
        rule,
        query,
        prerequisite: Prerequisite::None,
        full_profile: steps,
        embedded_profile: steps,
        tolerated_from: None,
    }
}

pub const fn from(major: u32, minor: u32, demand: Demand) -> DemandStep {
    DemandStep {
        since: Version::new(major, minor, 0),
        demand,
    }
}

impl Minimum {
    pub const fn embedded(self, embedded_profile: &'static [DemandStep]) -> Self {
        Self {
            embedded_profile,
            ..self
        }
    }

    pub const fn only_with(self, prerequisite: Prerequisite) -> Self {
        Self {
            prerequisite,
            ..self
        }
    }

    pub const fn tolerated_from(self, value: u64) -> Self {
        Self {
            tolerated_from: Some(value),
            ..self
        }
    }

    pub fn steps(&self, profile: Profile) -> &'static [DemandStep] {
        match profile {
            Profile::Full => self.full_profile,
            Profile::Embedded => self.embedded_profile,
        }
    }

    /// The step that holds for a device of this version and profile, if any does.
    pub fn step_for(&self, version: Version, profile: Profile) -> Option<&'static DemandStep> {
        self.steps(profile)
            .iter()
            .rfind(|step| step.since <= version)
    }
}
