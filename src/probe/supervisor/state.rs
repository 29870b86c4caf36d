//! The supervisor's data, and the questions that its other files ask of it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::inquiry::Inquiry;
use super::owner::OwnerWork;
use super::timing::CallTimer;
use super::worker::{Duty, Worker};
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
    pub(super) inquiry: Inquiry,
    pub(super) orders: VecDeque<WorkerOrder>,
    pub(super) loader: Option<Loader>,
    pub(super) registered: Vec<Driver>,
    pub(super) joint_fault: Option<Fault>,
    /// Each continues the sentence "clexplore's worker process …".
    pub(super) own_failures: Vec<String>,
}

impl Supervisor {
    /// A supervisor whose first order starts the first worker.
    pub fn new(options: &Options, can_load_one_driver: bool) -> Self {
        let mut supervisor = Self {
            options: options.clone(),
            can_load_one_driver,
            now: Duration::ZERO,
            workers: Vec::new(),
            work: BTreeMap::new(),
            inquiry: Inquiry::Closed,
            orders: VecDeque::new(),
            loader: None,
            registered: options.alone.iter().cloned().collect(),
            joint_fault: None,
            own_failures: Vec::new(),
        };
        supervisor.start_first_worker();
        supervisor
    }

    pub fn next_order(&mut self) -> Option<WorkerOrder> {
        self.orders.pop_front()
    }

    /// When time alone will next change something. `None` means that the probe is over.
    pub fn next_deadline(&self) -> Option<Duration> {
        let assignments = self.workers.iter().flat_map(Worker::assignments);
        let calls = assignments.map(|assignment| assignment.timer.next_deadline());
        // A dying worker is waited for only if it may be in another's way.
        let someone_waits = self.work.values().any(OwnerWork::waits_for_rivals);
        let deaths = self.workers.iter().filter_map(Worker::dying_until);
        calls.chain(deaths.filter(|_| someone_waits)).min()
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

    /// The workers that we are waiting for on this owner, with the timers of their calls.
    pub(super) fn probing(&self, owner: Owner) -> impl Iterator<Item = (&Worker, &CallTimer)> {
        let workers = self.workers.iter();
        workers.filter_map(move |worker| Some((worker, worker.timer(Duty::Probe(owner))?)))
    }

    pub(super) fn stalled_steps(&self, owner: Owner) -> Vec<Step> {
        self.probing(owner)
            .filter_map(|(_, timer)| timer.stalled_step())
            .collect()
    }

    /// Whether one of our processes has the owner's library loaded.
    pub(super) fn is_held(&self, owner: Owner) -> bool {
        self.workers.iter().any(|worker| worker.holds(owner))
    }
}
