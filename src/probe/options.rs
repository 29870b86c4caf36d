//! What a caller can ask of a probe.

use std::env;
use std::time::Duration;

use super::cancellation::Cancellation;
use super::protocol::{ContextTask, Task};
use crate::snapshot::Driver;
use crate::snapshot::select::Selector;

/// How many hardware queues NVIDIA's driver opens for a context. Opening the usual eight takes
/// about half of the time that making the context does.
const NVIDIA_WORK_QUEUES: &str = "CUDA_DEVICE_MAX_CONNECTIONS";

/// Variables to set in the workers or, where the value is `None`, to unset.
pub type WorkerEnvironment = Vec<(String, Option<String>)>;

#[derive(Clone, Debug)]
pub struct Options {
    /// How long one call may take, and how long one driver's slow calls may take together.
    pub timeout: Duration,
    pub extent: Extent,
    /// The devices that are measured, or whose sensors are read. No selector means all.
    pub devices: Vec<Selector>,
    pub environment: WorkerEnvironment,
    /// Load this driver and no other.
    pub alone: Option<Driver>,
    /// Return only when the workers are gone, so that the next process finds every device free.
    pub until_workers_end: bool,
    /// On Unix, a command such as `strace -f` under which each worker is started.
    pub tracer: Vec<String>,
    pub(super) cancellation: Cancellation,
    /// A build or a measurement, on one device.
    pub(super) device_task: Option<Task>,
}

/// What to do beyond asking the queries that a driver advertises.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// List image formats and build a kernel, both of which need a context.
    pub deep: bool,
    /// Also try the queries that a driver does not advertise.
    pub unadvertised: bool,
    /// Run a small kernel on each device.
    pub self_test: bool,
    /// Let the drivers unload as they would in an application, to see whether they survive it.
    pub exit: bool,
    /// Measure each device's speed, which also reads its sensors.
    pub measure: bool,
    /// Read each device's sensors.
    pub sensors: bool,
}

impl Options {
    pub fn new(timeout: Duration, extent: Extent) -> Self {
        Self {
            timeout,
            extent,
            devices: Vec::new(),
            environment: Vec::new(),
            alone: None,
            until_workers_end: false,
            tracer: Vec::new(),
            cancellation: Cancellation::default(),
            device_task: None,
        }
    }

    /// What a worker does after the advertised queries.
    pub(super) fn tasks(&self) -> Vec<Task> {
        let extent = self.extent;
        let mut tasks = Vec::new();
        if extent.deep || extent.self_test {
            tasks.push(Task::UseContext(ContextTask {
                list_image_formats: extent.deep,
                run_kernel: extent.self_test,
            }));
        }
        if extent.unadvertised {
            tasks.push(Task::AskUnadvertised);
        }
        tasks.extend(self.device_task.clone());
        tasks
    }

    /// What every worker of this probe gets beyond our own variables.
    pub(super) fn worker_environment(&self) -> WorkerEnvironment {
        let mut environment = Vec::new();
        // A self-test must meet what an application meets, so it gets no such help.
        let only_asks_questions = self.extent.deep && !self.extent.self_test;
        let measures = matches!(self.device_task, Some(Task::Measure(_)));
        if (only_asks_questions || measures) && env::var_os(NVIDIA_WORK_QUEUES).is_none() {
            environment.push((NVIDIA_WORK_QUEUES.to_owned(), Some("1".to_owned())));
        }
        environment.extend_from_slice(&self.environment);
        environment
    }
}
