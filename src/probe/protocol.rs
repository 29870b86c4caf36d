//! What a supervisor and its worker say to each other: one [`Job`] down, then a line of JSON for each [`Message`].

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::catalog::QueryId;
use crate::model::{Call, Driver, Failure, ImageFormats, Loader, SelfTest, Stage};

/// The first argument of a worker.
pub const WORKER_ARGUMENT: &str = "__worker";

/// What to do beyond the queries that a driver advertises.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    /// What needs a context: image formats, and building a kernel.
    pub deep: bool,
    pub unadvertised: bool,
    /// Run the kernel too.
    pub self_test: bool,
    /// Let the drivers unload as they would in an application, to see whether they survive it.
    pub exit: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub extent: Extent,
    pub alone: Option<Driver>,
    /// Where earlier workers died or are stuck.
    pub setbacks: Vec<Setback>,
    /// Devices whose context an earlier worker is done with.
    pub finished: Vec<Place>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setback {
    pub step: Step,
    pub stalled: bool,
}

/// One call into a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub place: Place,
    pub stage: Stage,
    pub query: Option<QueryId>,
    pub unadvertised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Loader,
    Driver(usize),
    Platform(usize),
    Device(usize, usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// The step that is about to be made. The results below belong to the latest one.
    Begin(Step),
    Failed(Failure),
    /// A [`Value`](crate::model::Value), which only the step's query can give a type.
    Answer(Box<RawValue>),
    Devices(usize),
    ImageFormats(Vec<ImageFormats>),
    SelfTest(SelfTest),
    Finished(Place),
    Loader(Loader),
    Registered(Vec<Driver>),
    Inspected(usize, Driver),
    /// For each platform, its driver.
    Platforms(Vec<Option<usize>>),
    /// The loader has listed the platforms. From here on, a new worker can carry on past a fault.
    Started,
    End,
}

impl Step {
    pub fn new(place: Place, stage: Stage) -> Self {
        Self {
            place,
            stage,
            query: None,
            unadvertised: false,
        }
    }

    pub fn query(place: Place, query: QueryId) -> Self {
        Self {
            query: Some(query),
            ..Self::new(place, Stage::Query)
        }
    }

    pub fn call(self) -> Call {
        let device = match self.place {
            Place::Device(_, device) => Some(device),
            _ => None,
        };
        Call {
            stage: self.stage,
            query: self.query.map(|id| id.name.to_owned()),
            device,
        }
    }
}

impl Place {
    pub fn platform(self) -> Option<usize> {
        match self {
            Self::Platform(platform) | Self::Device(platform, _) => Some(platform),
            Self::Loader | Self::Driver(_) => None,
        }
    }
}
