//! What goes into the supervisor, and what comes out of it.

use super::protocol::{Job, Message};
use crate::snapshot::Failure;

/// Workers are numbered in the order in which they are started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkerId(pub usize);

/// Something that a worker did. `Ended` comes after all that it wrote.
#[derive(Debug)]
pub enum WorkerEvent {
    Message(Message),
    /// Bytes that a driver, or anything else in the process, printed.
    Printed(Vec<u8>),
    /// The worker could not be started or understood, which is no driver's fault.
    Broken(String),
    Ended(WorkerExit),
}

/// How a worker's process ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkerExit {
    /// With status 0. In the middle of a call, that is a driver's doing too.
    Success,
    /// By a crash, or with another status.
    Failed(Failure),
    /// Something outside the process ended it. The text says what, such as `SIGKILL`.
    FromOutside(String),
}

/// Something that the supervisor wants done.
#[derive(Debug)]
pub enum WorkerOrder {
    Start(WorkerId, Job),
    Kill(WorkerId),
}
