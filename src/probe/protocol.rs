//! What the supervisor and a worker say to each other.
//!
//! The worker reads one [`Errand`] from its standard input. On its standard output it writes the
//! [`GREETING`], and then one line of JSON for each [`Message`].

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::skip_list::{FinishedDevice, SkipList};
use super::step::{Owner, Place, Step};
use crate::snapshot::{
    Build, BuildRequest, Driver, Failure, ImageFormats, Loader, Measurement, SelfTest, Sensors,
};

/// The first argument of a worker.
pub const WORKER_ARGUMENT: &str = "__worker";

/// The line with which the protocol starts. Whatever comes before it was printed by someone else,
/// such as a library in `LD_PRELOAD`. It has the version, so that no other release passes for ours.
pub const GREETING: &str = concat!("clexplore worker ", env!("CARGO_PKG_VERSION"), "\n");

/// A call that takes no longer than this never counts against its driver.
pub const QUICK_CALL: Duration = Duration::from_millis(30);

/// What a worker is started for.
#[derive(Debug, Serialize, Deserialize)]
pub enum Errand {
    Probe(Job),
    /// Answer with [`Message::Sensors`] at once, and again for each further line of input.
    ReadSensors(Vec<Option<SensorSource>>),
}

/// The hardware behind a device.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SensorSource {
    Cpu,
    /// The address is that on the PCI bus.
    Card {
        address: String,
        is_nvidia: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub target: JobTarget,
    /// What to do after the advertised queries, in this order.
    pub tasks: Vec<Task>,
    pub ending: JobEnding,
    pub skip_list: SkipList,
}

/// Which drivers a worker loads, and which of them it calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobTarget {
    /// Load all drivers, as an application does, and call each on a thread of its own.
    SideBySide,
    /// Load all drivers, and call one after another.
    InTurn,
    /// Load one driver. The index is its position among the registered ones.
    Alone { index: usize, driver: Box<Driver> },
    /// Load all drivers and call one, where a driver cannot be loaded alone.
    OneOfAll(Owner),
}

/// A piece of work on each of a driver's devices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Create a context, and build our own small kernel in it.
    UseContext(ContextTask),
    AskUnadvertised,
    /// Build the user's program, on one device only.
    Build(BuildTask),
    /// Measure the speed of one device.
    Measure(MeasureTask),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasureTask {
    pub device: Place,
    /// In bytes, if the sensors told it.
    pub free_memory: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildTask {
    pub device: Place,
    pub request: BuildRequest,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ContextTask {
    pub list_image_formats: bool,
    pub run_kernel: bool,
}

/// What a worker does when all its drivers are done.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct JobEnding {
    /// Stay until the process is this old, so that a driver's own thread has time to crash again.
    pub idle_until: Option<Duration>,
    /// Exit as an application does, which runs the drivers' clean-up code.
    pub unload: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// The worker is about to make this call. It also means that the owner's last call returned.
    Begin(Step),
    /// The call returned after this time, which is more than [`QUICK_CALL`]. Only the worker can
    /// tell: on a busy machine, much of the time between two messages is spent waiting for a core.
    Took(Step, Duration),
    Result(Step, StepResult),
    Loader(Loader),
    Registered(Vec<Driver>),
    /// What was learned about the registered driver at this position.
    Inspected(usize, Driver),
    /// The owner of each platform, in the loader's order.
    Platforms(Vec<Owner>),
    /// Start-up is over, and the worker will now work on these owners.
    Started(Vec<Owner>),
    DeviceFinished(FinishedDevice),
    OwnerFinished(Owner),
    /// A reading for each of the sources that the worker was given.
    Sensors(Vec<Option<Sensors>>),
    /// Our own code failed, for this reason.
    OwnFailure(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum StepResult {
    Failed(Failure),
    /// A [`Value`](crate::snapshot::Value) as JSON. Only the step's query can give it a type.
    Value(Box<RawValue>),
    DeviceCount(usize),
    ImageFormats(Vec<ImageFormats>),
    SelfTest(SelfTest),
    Build(Build),
    /// All figures so far.
    Measurement(Box<Measurement>),
}

impl JobTarget {
    /// The one owner that the worker calls, unless it calls all.
    pub fn only_owner(&self) -> Option<Owner> {
        match self {
            Self::SideBySide | Self::InTurn => None,
            Self::Alone { index, .. } => Some(Owner::Driver(*index)),
            Self::OneOfAll(owner) => Some(*owner),
        }
    }

    /// Whether the owner's library is in the worker's process.
    pub fn loads(&self, owner: Owner) -> bool {
        match self {
            Self::Alone { index, .. } => owner == Owner::Driver(*index),
            _ => true,
        }
    }
}
