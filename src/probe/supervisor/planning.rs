//! After each event: starts the workers that are needed, and kills those that are not.

use std::time::Duration;

use super::blame::CrashInquiry;
use super::owner_work::OwnerWork;
use super::state::{FIRST_WORKER, Supervisor};
use super::workers::{Duty, Worker, WorkerLife};
use crate::probe::event::{WorkerId, WorkerOrder};
use crate::probe::options::Options;
use crate::probe::protocol::{ContextTask, Job, JobEnding, JobTarget, Task};
use crate::probe::results::WorkerRecord;
use crate::probe::skip_list::SkipList;
use crate::probe::step::Owner;
use crate::snapshot::{DriverStatus, Stage};

/// How long a killed worker is given to let go of its drivers.
const TIME_TO_DIE: Duration = Duration::from_millis(500);

impl Supervisor {
    /// A supervisor whose first order starts the first worker.
    pub fn new(options: &Options, can_load_one_driver: bool) -> Self {
        let mut supervisor = Self {
            options: options.clone(),
            can_load_one_driver,
            now: Duration::ZERO,
            workers: Vec::new(),
            work: Default::default(),
            orders: Default::default(),
            loader: None,
            registered: options.alone.iter().cloned().collect(),
            joint_crash: None,
            joint_fault: None,
            own_failures: Vec::new(),
        };
        if options.alone.is_some() {
            supervisor.start_worker_for(Owner::Driver(0));
        } else {
            supervisor.start_worker(JobTarget::SideBySide, Duty::StartUp, SkipList::default());
        }
        supervisor
    }

    pub(super) fn plan(&mut self) {
        self.close_inquiry_if_culprit_is_known();
        self.kill_needless_workers();
        let needy: Vec<_> = self
            .work
            .keys()
            .copied()
            .filter(|&owner| self.needs_worker(owner))
            .collect();
        for owner in needy {
            self.start_worker_for(owner);
        }
        self.go_on_with_inquiry();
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

    fn kill_needless_workers(&mut self) {
        for id in self.worker_ids() {
            let until = self.now + TIME_TO_DIE;
            let worker = self.worker_mut(id);
            if worker.is_running() && worker.assignments.is_empty() {
                worker.life = WorkerLife::Dying { until };
                self.orders.push_back(WorkerOrder::Kill(id));
            }
        }
    }

    fn needs_worker(&self, owner: Owner) -> bool {
        let work = &self.work[&owner];
        // A replacement can only get past a call that stalled after start-up.
        let replacement_would_not_help = self
            .probing(owner)
            .any(|(worker, assignment)| !assignment.timer.is_stalled || !worker.is_past_start_up);
        if replacement_would_not_help || work.given_up.is_some() {
            return false;
        }
        if work.waits_for_rivals && self.is_held(owner) {
            return false;
        }
        let stalled_steps = self.stalled_steps(owner);
        let has_work_left = work.needs_retry || !work.is_covered(&stalled_steps);
        has_work_left && !work.has_too_many_faults(&stalled_steps)
    }

    fn start_worker_for(&mut self, owner: Owner) {
        let mut troubled_steps = self.stalled_steps(owner);
        let had_rival = self.is_held(owner);
        let work = self.work_on(owner);
        work.needs_retry = false;
        work.waits_for_rivals = false;
        troubled_steps.extend(work.failed_steps());
        let skip_list = SkipList {
            troubled_steps,
            finished_devices: work.finished_devices.clone(),
        };

        let id = self.start_worker(self.target_for(owner), Duty::Probe(owner), skip_list);
        self.worker_mut(id).had_rival = had_rival;
        let first = self.worker_mut(FIRST_WORKER);
        if first.assignment(Duty::StartUp).is_some() {
            first.had_rival = true;
        }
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

    fn start_worker(&mut self, target: JobTarget, duty: Duty, skip_list: SkipList) -> WorkerId {
        let id = WorkerId(self.workers.len());
        let crash = self.joint_crash.as_ref();
        let ending = JobEnding {
            idle_until: crash.and_then(|crash| crash.time_to_recur(self.options.timeout)),
            unload: self.options.extent.exit,
        };
        self.workers.push(Worker {
            target: target.clone(),
            ending,
            omitted_steps: skip_list.troubled_steps.clone(),
            started_at: self.now,
            life: WorkerLife::Running,
            is_past_start_up: false,
            had_rival: false,
            is_abandoned_in_part: false,
            assignments: vec![self.new_assignment(duty)],
            record: WorkerRecord::new(target.only_owner(), self.options.extent.self_test),
        });
        let job = Job {
            target,
            tasks: self.tasks(),
            ending,
            skip_list,
        };
        self.orders.push_back(WorkerOrder::Start(id, job));
        id
    }

    fn tasks(&self) -> Vec<Task> {
        let extent = self.options.extent;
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
        if let Some(build) = &self.options.build {
            tasks.push(Task::Build(build.clone()));
        }
        tasks
    }

    /// Once one driver has crashed alone, the others need not wait to see whether they do. An
    /// earlier crash counts too, since that driver was also loaded in the worker that died.
    fn close_inquiry_if_culprit_is_known(&mut self) {
        let Some(crash) = &mut self.joint_crash else {
            return;
        };
        if self.work.values().all(|work| work.fatal_steps.is_empty()) {
            return;
        }
        crash.inquiry = CrashInquiry::Closed;

        for worker in &mut self.workers {
            let current_call = worker
                .assignment(Duty::End)
                .and_then(|assignment| assignment.timer.call);
            if current_call.is_some_and(|step| step.stage == Stage::Idle) {
                worker.abandon(Duty::End);
            }
        }
    }

    /// Takes the next step after each driver has been tried alone, and none has crashed.
    fn go_on_with_inquiry(&mut self) {
        let Some(crash) = &self.joint_crash else {
            return;
        };
        let CrashInquiry::TryingAlone {
            were_called_side_by_side,
        } = crash.inquiry
        else {
            return;
        };
        // Every worker that is running or dying has a deadline.
        let has_live_workers = self.next_deadline().is_some();
        if has_live_workers {
            return;
        }
        // With a driver that hangs or is slow, one more round would take another timeout.
        let all_finished = self
            .work
            .values()
            .all(OwnerWork::is_finished_with_no_step_left_out);
        if were_called_side_by_side && all_finished {
            self.set_inquiry(CrashInquiry::TryingInTurn);
            self.start_worker(JobTarget::InTurn, Duty::Confirm, SkipList::default());
        } else {
            let fault = crash.fault.clone();
            self.joint_fault.get_or_insert(fault);
            self.set_inquiry(CrashInquiry::Closed);
        }
    }

    pub(super) fn set_inquiry(&mut self, inquiry: CrashInquiry) {
        if let Some(crash) = &mut self.joint_crash {
            crash.inquiry = inquiry;
        }
    }

    pub(super) fn leave_crash_unexplained(&mut self) {
        let Some(crash) = &self.joint_crash else {
            return;
        };
        self.own_failures.push(format!(
            "died once ({}) while it called several drivers side by side, and not when it tried again",
            crash.fault.failure.detail
        ));
        self.set_inquiry(CrashInquiry::Closed);
    }
}
