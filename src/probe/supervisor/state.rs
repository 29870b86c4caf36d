//! The supervisor's data, and the questions that its other files ask of it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::blame::JointCrash;
use super::owner_work::OwnerWork;
use super::timing::CallTimer;
use super::workers::{Assignment, Duty, Worker, WorkerLife};
use crate::probe::event::{WorkerId, WorkerOrder};
use crate::probe::options::Options;
use crate::probe::step::{Owner, Step};
use crate::snapshot::{Driver, Fault, Loader};

/// The worker that loads all drivers, or the one driver that the caller asked for.
pub(super) const FIRST_WORKER: WorkerId = WorkerId(0);

pub struct Supervisor {
    pub(super) options: Options,
    pub(super) can_load_one_driver: bool,
    /// The time since the probe began.
    pub(super) now: Duration,
    /// Every worker so far, at the position that its id gives.
    pub(super) workers: Vec<Worker>,
    pub(super) work: BTreeMap<Owner, OwnerWork>,
    pub(super) orders: VecDeque<WorkerOrder>,
    pub(super) loader: Option<Loader>,
    pub(super) registered: Vec<Driver>,
    pub(super) joint_crash: Option<JointCrash>,
    pub(super) joint_fault: Option<Fault>,
    /// Each continues the sentence "clexplore's worker process …".
    pub(super) own_failures: Vec<String>,
}

impl Supervisor {
    pub fn next_order(&mut self) -> Option<WorkerOrder> {
        self.orders.pop_front()
    }

    /// When time alone will next change something. `None` means that the probe is over.
    pub fn next_deadline(&self) -> Option<Duration> {
        let someone_waits = self.work.values().any(|work| work.waits_for_rivals);
        let deadline_of = |worker: &Worker| match worker.life {
            WorkerLife::Dying { until } if someone_waits => Some(until),
            _ => worker
                .assignments
                .iter()
                .map(|assignment| assignment.timer.next_deadline())
                .min(),
        };
        self.workers.iter().filter_map(deadline_of).min()
    }

    pub(super) fn worker(&self, id: WorkerId) -> &Worker {
        &self.workers[id.0]
    }

    pub(super) fn worker_mut(&mut self, id: WorkerId) -> &mut Worker {
        &mut self.workers[id.0]
    }

    pub(super) fn worker_ids(&self) -> impl Iterator<Item = WorkerId> + use<> {
        (0..self.workers.len()).map(WorkerId)
    }

    pub(super) fn work_on(&mut self, owner: Owner) -> &mut OwnerWork {
        self.work.entry(owner).or_default()
    }

    /// The workers that we are waiting for on this owner, with their assignments.
    pub(super) fn probing(&self, owner: Owner) -> impl Iterator<Item = (&Worker, &Assignment)> {
        let workers = self.workers.iter();
        workers.filter_map(move |worker| Some((worker, worker.assignment(Duty::Probe(owner))?)))
    }

    pub(super) fn stalled_steps(&self, owner: Owner) -> Vec<Step> {
        self.probing(owner)
            .filter_map(|(_, assignment)| assignment.stalled_step())
            .collect()
    }

    /// Whether one of our processes has the owner's library loaded.
    pub(super) fn is_held(&self, owner: Owner) -> bool {
        let holds = |worker: &Worker| worker.life != WorkerLife::Gone && worker.target.loads(owner);
        self.workers.iter().any(holds)
    }

    pub(super) fn new_assignment(&self, duty: Duty) -> Assignment {
        let slow_time = match duty {
            Duty::Probe(owner) => self.work.get(&owner).map(|work| work.slow_time),
            _ => None,
        };
        let timer = CallTimer::new(
            self.options.timeout,
            self.now,
            slow_time.unwrap_or_default(),
        );
        Assignment::new(duty, timer)
    }
}
