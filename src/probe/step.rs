//! A name for each call that a worker makes into a driver.
//!
//! The positions in these names are those that one worker sees. Another worker may see other
//! devices there, so results from two workers are matched by identity (see `results`).

use serde::{Deserialize, Serialize};

use crate::catalog::QueryId;
use crate::snapshot::{Call, Stage};

/// The driver that a platform belongs to. A probe's work is divided by owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    /// A position in the list of registered drivers.
    Driver(usize),
    /// No registration accounts for the platform, as on macOS.
    Unregistered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlatformPlace {
    pub owner: Owner,
    /// The position among the owner's platforms, which other drivers cannot shift.
    pub position: usize,
}

/// What a call is addressed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Loader,
    Driver(usize),
    Platform(PlatformPlace),
    Device(PlatformPlace, usize),
}

/// Why a call is made, which decides what its failure means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// Any application might make this call, so a fault counts against the driver.
    Advertised,
    /// The driver never offered this. It may refuse, and a fault does not count against it.
    Unadvertised,
    /// It is part of building the user's program. A fault is that build's result.
    UserBuild,
    /// It is part of measuring a device. A fault is that measurement's result.
    Measurement,
}

impl Purpose {
    /// Whether the call is part of a task on one device, which is the last that its worker does.
    pub fn is_device_task(self) -> bool {
        matches!(self, Self::UserBuild | Self::Measurement)
    }
}

/// One call into a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub place: Place,
    pub stage: Stage,
    pub query: Option<QueryId>,
    pub purpose: Purpose,
}

impl Owner {
    pub fn driver(self) -> Option<usize> {
        match self {
            Self::Driver(index) => Some(index),
            Self::Unregistered => None,
        }
    }
}

impl Place {
    pub fn owner(self) -> Option<Owner> {
        match self {
            Self::Loader => None,
            Self::Driver(index) => Some(Owner::Driver(index)),
            Self::Platform(platform) | Self::Device(platform, _) => Some(platform.owner),
        }
    }

    pub fn platform(self) -> Option<PlatformPlace> {
        match self {
            Self::Platform(platform) | Self::Device(platform, _) => Some(platform),
            Self::Loader | Self::Driver(_) => None,
        }
    }

    pub fn device(self) -> Option<usize> {
        match self {
            Self::Device(_, position) => Some(position),
            _ => None,
        }
    }
}

impl Step {
    pub fn new(place: Place, stage: Stage) -> Self {
        Self {
            place,
            stage,
            query: None,
            purpose: Purpose::Advertised,
        }
    }

    pub fn query(place: Place, query: QueryId) -> Self {
        Self {
            query: Some(query),
            ..Self::new(place, Stage::Query)
        }
    }

    pub fn with_purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// Whether both make the same call, on whichever device.
    pub fn is_same_call(self, other: Self) -> bool {
        self.stage == other.stage && self.query == other.query && self.purpose == other.purpose
    }

    /// The form in which a snapshot names this step.
    pub fn call(self) -> Call {
        Call {
            stage: self.stage,
            query: self.query.map(|id| id.name.to_owned()),
            device: self.place.device(),
        }
    }
}
