//! Made-up drivers. Each device answers the marked queries with a number of its own, so a value
//! on the wrong device shows.

use std::time::Duration;

use crate::catalog::{QueryId, query};
use crate::probe::step::Step;
use crate::snapshot::{Stage, Value};

pub const NAME: QueryId = query!("CL_DEVICE_NAME");
pub const UUID: QueryId = query!("CL_DEVICE_UUID_KHR");
/// Queries that do not identify a device to the supervisor.
pub const MARKED: [QueryId; 4] = [
    query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"),
    query!("CL_DEVICE_LOCAL_MEM_SIZE"),
    query!("CL_DEVICE_MAX_SAMPLERS"),
    query!("CL_DEVICE_MAX_CONSTANT_ARGS"),
];

#[derive(Clone, Debug, Default)]
pub struct FakeDriver {
    pub devices: usize,
    pub naming: Naming,
    pub sharing: Sharing,
    pub troubles: Vec<(Trigger, Trouble)>,
    /// How long each of a device's queries takes.
    pub query_time: Duration,
    /// How long the worker waits for a core between two queries, which is not the driver's doing.
    pub pause_after_query: Duration,
    /// A thread of its own crashes this long after it is loaded.
    pub crashes_after: Option<Duration>,
}

/// What tells a driver's devices apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Naming {
    #[default]
    OwnNames,
    /// Nothing does.
    Twins,
    /// They have one name and UUIDs, and every other process lists them backwards.
    ShuffledTwins,
}

/// What a process gets while another one has the driver loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    #[default]
    Everything,
    NoPlatform,
    AllButFirstDevice,
    Crash,
}

/// The calls in which a trouble strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Stage(Stage),
    /// On the device of this number, or on all.
    Query(QueryId, Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Crash,
    Hang,
    Delay(Duration),
}

impl FakeDriver {
    pub fn with_devices(devices: usize) -> Self {
        Self {
            devices,
            ..Self::default()
        }
    }

    pub fn troubled(mut self, trigger: Trigger, trouble: Trouble) -> Self {
        self.troubles.push((trigger, trouble));
        self
    }

    pub fn is_healthy(&self) -> bool {
        self.troubles.is_empty() && self.crashes_after.is_none() && self.query_time.as_millis() < 30
    }

    /// `device` is the device's true number, whatever its position in this process.
    pub fn trouble_in(&self, step: Step, device: Option<usize>) -> Option<Trouble> {
        let strikes = |trigger: &Trigger| match *trigger {
            Trigger::Stage(stage) => step.stage == stage,
            Trigger::Query(id, only) => {
                step.query == Some(id) && (only.is_none() || only == device)
            }
        };
        let found = self.troubles.iter().find(|(trigger, _)| strikes(trigger));
        found.map(|(_, trouble)| *trouble)
    }

    /// A device's answer, where this is the driver at position `index`.
    pub fn answer(&self, index: usize, device: usize, id: QueryId) -> Option<Value> {
        match (id, self.naming) {
            (NAME, Naming::OwnNames) => Some(Value::Text(format!("device {index}.{device}"))),
            (NAME, _) => Some(Value::Text("twin".to_owned())),
            (UUID, Naming::ShuffledTwins) => Some(Value::Text(format!("uuid {index}.{device}"))),
            (UUID, _) => None,
            _ => Some(Value::Number(mark(index, device))),
        }
    }
}

/// What this device of this driver answers to each marked query.
pub fn mark(driver: usize, device: usize) -> u64 {
    (1000 * driver + device) as u64
}
