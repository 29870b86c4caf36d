//! Stands in for the runner: carries out the supervisor's orders, and moves the time on.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::drivers::FakeDriver;
use super::worker::FakeWorker;
use crate::probe::event::{WorkerEvent, WorkerExit, WorkerId, WorkerOrder};
use crate::probe::options::{Extent, Options};
use crate::probe::protocol::Job;
use crate::probe::step::Owner;
use crate::probe::supervisor::Supervisor;
use crate::snapshot::Snapshot;

pub const TIMEOUT: Duration = Duration::from_secs(10);
const TIME_TO_START: Duration = Duration::from_millis(2);
const TIME_TO_DIE: Duration = Duration::from_millis(5);

pub struct Simulation<'a> {
    drivers: &'a [FakeDriver],
    pub supervisor: Supervisor,
    pub now: Duration,
    pub workers_started: usize,
    processes: BTreeMap<WorkerId, FakeProcess>,
}

struct FakeProcess {
    /// The drivers that it got for itself, because no other process had them.
    locked_drivers: Vec<usize>,
    events: VecDeque<(Duration, WorkerEvent)>,
}

impl<'a> Simulation<'a> {
    pub fn new(drivers: &'a [FakeDriver], can_load_one_driver: bool) -> Self {
        let options = Options::new(TIMEOUT, Extent::default());
        Self {
            drivers,
            supervisor: Supervisor::new(&options, can_load_one_driver),
            now: Duration::ZERO,
            workers_started: 0,
            processes: BTreeMap::new(),
        }
    }

    pub fn run_to_end(&mut self) -> Snapshot {
        while self.advance() {}
        self.supervisor.finish().expect("no failure of our own")
    }

    /// Plays the next event or deadline, and says whether the probe goes on.
    pub fn advance(&mut self) -> bool {
        while let Some(order) = self.supervisor.next_order() {
            match order {
                WorkerOrder::Start(id, job) => self.start(id, &job),
                WorkerOrder::Kill(id) => self.kill(id),
            }
        }
        let Some(deadline) = self.supervisor.next_deadline() else {
            return false;
        };
        match self.take_event_until(deadline) {
            Some((time, id, event)) => {
                self.now = self.now.max(time);
                self.supervisor.on_event(self.now, id, event);
            }
            None => self.now = self.now.max(deadline),
        }
        self.supervisor.on_time(self.now);
        assert!(
            self.now < 10 * TIMEOUT && self.workers_started < 500,
            "the probe does not end"
        );
        true
    }

    fn take_event_until(
        &mut self,
        deadline: Duration,
    ) -> Option<(Duration, WorkerId, WorkerEvent)> {
        let next_of =
            |(id, process): (&WorkerId, &FakeProcess)| Some((process.events.front()?.0, *id));
        let (time, id) = self.processes.iter().filter_map(next_of).min()?;
        if time > deadline {
            return None;
        }
        let (_, event) = self.processes.get_mut(&id)?.events.pop_front()?;
        if matches!(event, WorkerEvent::Ended(_)) {
            self.processes.remove(&id);
        }
        Some((time, id, event))
    }

    fn start(&mut self, id: WorkerId, job: &Job) {
        self.workers_started += 1;
        let all = 0..self.drivers.len();
        let is_locked = |index| {
            self.processes
                .values()
                .any(|process| process.locked_drivers.contains(&index))
        };
        let is_held: Vec<bool> = all.clone().map(is_locked).collect();
        let locked_drivers = all
            .filter(|&index| !is_held[index] && job.target.loads(Owner::Driver(index)))
            .collect();

        let worker = FakeWorker {
            drivers: self.drivers,
            job,
            is_held,
            lists_backwards: id.0 % 2 == 1,
            time: TIME_TO_START,
            events: Vec::new(),
        };
        let events = worker
            .run()
            .into_iter()
            .map(|(time, event)| (self.now + time, event))
            .collect();
        self.processes.insert(
            id,
            FakeProcess {
                locked_drivers,
                events,
            },
        );
    }

    fn kill(&mut self, id: WorkerId) {
        if let Some(process) = self.processes.get_mut(&id) {
            let exit = WorkerExit::FromOutside("SIGKILL".to_owned());
            process.events = VecDeque::from([(self.now + TIME_TO_DIE, WorkerEvent::Ended(exit))]);
        }
    }
}
