//! Connects the supervisor to the real world: it starts and kills processes, and tells the time.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use super::error::ProbeError;
use super::event::{WorkerEvent, WorkerId, WorkerOrder};
use super::options::{Options, WorkerEnvironment};
use super::process::{EventSender, WorkerProcess};
use super::protocol::{Errand, JobTarget};
use super::supervisor::Supervisor;
use super::{limits, os};
use crate::snapshot::{Snapshot, Wait, loader_rules};

/// The shortest time between two reports of progress.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);
/// The longest sleep between two looks at the clock.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);
/// If more time than this passes between two looks at the clock, the process was suspended.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// A killed worker that is stuck in a kernel driver may never end.
const LONGEST_WAIT_FOR_WORKERS: Duration = Duration::from_secs(3);
/// A worker that writes faster than we read has to wait once this many events are queued.
const QUEUE_LENGTH: usize = 256;

/// What a probe that is still running has found.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub snapshot: Snapshot,
    pub waits: Vec<Wait>,
}

/// The time since the probe began. It leaves out the time in which we were suspended or busy with
/// other things, so that no driver is blamed for that.
struct ProbeClock {
    elapsed: Duration,
    last_look: Instant,
}

struct Runner<'a> {
    options: &'a Options,
    supervisor: Supervisor,
    processes: BTreeMap<WorkerId, WorkerProcess>,
    /// The processes that have not ended yet, including those that were killed.
    living_workers: usize,
    events: EventSender,
    clock: ProbeClock,
}

/// Starts workers until the supervisor needs no more, and tells `watch` of results and slow calls on the way.
pub fn run(options: &Options, mut watch: impl FnMut(Progress)) -> Result<Snapshot, ProbeError> {
    let taken_at = humantime::format_rfc3339_seconds(SystemTime::now());
    let (events, inbox) = mpsc::sync_channel(QUEUE_LENGTH);
    let mut runner = Runner {
        options,
        supervisor: Supervisor::new(options, os::CAN_LOAD_ONE_DRIVER),
        processes: BTreeMap::new(),
        living_workers: 0,
        events,
        clock: ProbeClock {
            elapsed: Duration::ZERO,
            last_look: Instant::now(),
        },
    };
    let mut report_due: Option<Duration> = None;

    runner.carry_out_orders();
    while let Some(deadline) = runner.supervisor.next_deadline() {
        if options.cancellation.is_cancelled() {
            // Dropping the runner kills its workers.
            return Err(ProbeError::Cancelled);
        }
        let wake_at = report_due.map_or(deadline, |due| due.min(deadline));
        let sleep = wake_at
            .saturating_sub(runner.clock.now())
            .min(LONGEST_SLEEP);
        let event = inbox.recv_timeout(sleep);
        let now = runner.clock.now();
        if event.is_ok() || now >= deadline {
            report_due.get_or_insert(now + REPORT_INTERVAL);
        }
        if let Ok((worker, event)) = event {
            runner.count_if_ended(&event);
            runner.supervisor.on_event(now, worker, event);
        }
        runner.supervisor.on_time(now);
        runner.carry_out_orders();

        if report_due.take_if(|due| *due <= now).is_some() {
            watch(runner.progress());
            runner.clock.leave_out_time_since_last_look();
        }
    }

    if options.until_workers_end {
        runner.wait_for_workers_to_end(&inbox);
    }
    let mut snapshot = runner.supervisor.finish()?;
    limits::excuse_drivers(&mut snapshot, &os::tight_limits())?;
    snapshot.taken_at = Some(taken_at.to_string());
    Ok(snapshot)
}

impl Runner<'_> {
    fn carry_out_orders(&mut self) {
        while let Some(order) = self.supervisor.next_order() {
            match order {
                WorkerOrder::Kill(id) => drop(self.processes.remove(&id)),
                WorkerOrder::Start(id, job) => {
                    let environment = self.environment_for(&job.target);
                    let tracer = &self.options.tracer;
                    let errand = Errand::Probe(job);
                    match WorkerProcess::start(id, &errand, &environment, tracer, &self.events) {
                        Ok(process) => {
                            self.processes.insert(id, process);
                            self.living_workers += 1;
                        }
                        Err(error) => {
                            let event = WorkerEvent::Broken(format!("cannot start: {error}"));
                            self.supervisor.on_event(self.clock.elapsed, id, event);
                        }
                    }
                }
            }
            self.clock.leave_out_time_since_last_look();
        }
    }

    fn wait_for_workers_to_end(&mut self, inbox: &Receiver<(WorkerId, WorkerEvent)>) {
        let deadline = Instant::now() + LONGEST_WAIT_FOR_WORKERS;
        while self.living_workers > 0 {
            match inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok((_, event)) => self.count_if_ended(&event),
                Err(_) => return,
            }
        }
    }

    fn count_if_ended(&mut self, event: &WorkerEvent) {
        if matches!(event, WorkerEvent::Ended(_)) {
            self.living_workers -= 1;
        }
    }

    fn environment_for(&self, target: &JobTarget) -> WorkerEnvironment {
        let mut environment = self.options.worker_environment();
        if let JobTarget::Alone { driver, .. } = target {
            environment.extend(loader_rules::load_alone(&driver.library));
            // When we isolate a driver to see whether a fault is its own, a layer must not take
            // part. A caller who asks for one driver decides that for itself.
            if self.options.alone.is_none() {
                environment.extend(loader_rules::without_layers());
            }
        }
        environment
    }

    fn progress(&self) -> Progress {
        Progress {
            snapshot: self.supervisor.snapshot(),
            waits: self.supervisor.waits(self.clock.elapsed, Instant::now()),
        }
    }
}

impl ProbeClock {
    fn now(&mut self) -> Duration {
        let look = Instant::now();
        self.elapsed += (look - self.last_look).min(LONGEST_TICK);
        self.last_look = look;
        self.elapsed
    }

    fn leave_out_time_since_last_look(&mut self) {
        self.last_look = Instant::now();
    }
}
