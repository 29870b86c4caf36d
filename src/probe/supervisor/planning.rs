//! After each event: kills the workers that are not needed, and starts those that are.

use super::inquiry::NextStep;
use super::owner::OwnerWork;
use super::state::{FIRST_WORKER, Supervisor};
use super::timing::{CallTimer, Pace};
use super::worker::{Access, Assignment, Duty, Worker};
use crate::probe::event::{WorkerId, WorkerOrder};
use crate::probe::protocol::{Job, JobEnding, JobTarget};
use crate::probe::results::WorkerRecord;
use crate::probe::skip_list::SkipList;
use crate::probe::step::Owner;
use crate::snapshot::{DriverStatus, Stage};

impl Supervisor {
    pub(super) fn start_first_worker(&mut self) {
        if self.options.alone.is_some() {
            self.start_worker_for(Owner::Driver(0));
        } else {
            self.start_joint_worker(JobTarget::SideBySide, Duty::StartUp);
        }
    }

    pub(super) fn plan(&mut self) {
        // Any crash counts, since that driver was also loaded in the worker that died.
        if self.work.values().any(OwnerWork::has_crashed_alone) {
            self.stop_looking_for_culprit();
        }
        self.kill_needless_workers();
        self.start_needed_workers();
        if self.next_deadline().is_none() {
            self.go_on_with_inquiry();
        }
    }

    /// Gives each registered driver work of its own, for when they cannot start up together.
    pub(super) fn split_start_up(&mut self) {
        if !self.can_load_one_driver {
            return;
        }
        for (index, driver) in self.registered.iter().enumerate() {
            // Any other status means that its `.icd` file names no library to load.
            if driver.status == DriverStatus::Unknown {
                self.work.entry(Owner::Driver(index)).or_default();
            }
        }
    }

    /// Makes us wait for the worker to do this.
    pub(super) fn assign(&mut self, id: WorkerId, duty: Duty) {
        let slow_time = match duty {
            Duty::Probe(owner) => self.work_on(owner).slow_time(),
            _ => Default::default(),
        };
        let timer = CallTimer::new(self.options.timeout, self.now, slow_time);
        self.worker_mut(id).on_assigned(Assignment { duty, timer });
    }

    /// Once one driver has crashed alone, the others need not idle to see whether they do.
    fn stop_looking_for_culprit(&mut self) {
        self.inquiry.on_cause_found();
        for worker in &mut self.workers {
            let call = worker.timer(Duty::End).and_then(CallTimer::call);
            if call.is_some_and(|step| step.stage == Stage::Idle) {
                worker.on_abandoned(Duty::End);
            }
        }
    }

    fn kill_needless_workers(&mut self) {
        for (position, worker) in self.workers.iter_mut().enumerate() {
            if worker.is_running() && worker.assignments().is_empty() {
                worker.on_killed(self.now);
                self.orders.push_back(WorkerOrder::Kill(WorkerId(position)));
            }
        }
    }

    fn start_needed_workers(&mut self) {
        // All are chosen first, so that one's new worker does not count as the next one's rival.
        let owners = self.work.keys().copied();
        let needy: Vec<_> = owners.filter(|&owner| self.needs_worker(owner)).collect();
        for owner in needy {
            self.start_worker_for(owner);
        }
    }

    fn needs_worker(&self, owner: Owner) -> bool {
        let work = &self.work[&owner];
        // A replacement can only get past a call that stalled after start-up.
        let is_in_good_hands = self
            .probing(owner)
            .any(|(worker, timer)| timer.pace() == Pace::InTime || worker.is_starting_up());
        let has_to_wait = work.waits_for_rivals() && self.is_held(owner);
        !is_in_good_hands && !has_to_wait && work.wants_worker(&self.stalled_steps(owner))
    }

    fn go_on_with_inquiry(&mut self) {
        let mut work = self.work.values();
        let are_all_quick = work.all(OwnerWork::is_finished_with_no_step_left_out);
        match self.inquiry.on_workers_done(are_all_quick) {
            Some(NextStep::TryInTurn) => self.start_joint_worker(JobTarget::InTurn, Duty::Confirm),
            Some(NextStep::BlameAll(fault)) => {
                self.joint_fault.get_or_insert(fault);
            }
            None => {}
        }
    }

    fn start_joint_worker(&mut self, target: JobTarget, duty: Duty) {
        self.start_worker(target, duty, SkipList::default(), Access::Sole);
    }

    fn start_worker_for(&mut self, owner: Owner) {
        let access = if self.is_held(owner) {
            Access::Contested
        } else {
            Access::Sole
        };
        let stalled_steps = self.stalled_steps(owner);
        let work = self.work_on(owner);
        let skip_list = work.skip_list(&stalled_steps);
        work.on_worker_started();

        self.start_worker(
            self.target_for(owner),
            Duty::Probe(owner),
            skip_list,
            access,
        );
        self.worker_mut(FIRST_WORKER).on_rival_started();
    }

    fn target_for(&self, owner: Owner) -> JobTarget {
        let may_load_alone = self.can_load_one_driver || self.options.alone.is_some();
        match owner {
            Owner::Driver(index) if may_load_alone && index < self.registered.len() => {
                JobTarget::Alone {
                    index,
                    driver: Box::new(self.registered[index].clone()),
                }
            }
            _ => JobTarget::OneOfAll(owner),
        }
    }

    fn start_worker(&mut self, target: JobTarget, duty: Duty, skip_list: SkipList, access: Access) {
        let id = WorkerId(self.workers.len());
        let record = WorkerRecord::new(target.only_owner(), self.options.extent.self_test);
        let job = Job {
            target,
            tasks: self.options.tasks(),
            ending: JobEnding {
                idle_until: self.inquiry.time_to_recur(self.options.timeout),
                unload: self.options.extent.exit,
            },
            skip_list,
        };
        self.workers
            .push(Worker::new(&job, self.now, access, record));
        self.assign(id, duty);
        self.orders.push_back(WorkerOrder::Start(id, job));
    }
}
