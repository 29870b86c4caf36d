//! Decides what the end of a worker means, and whose fault it is.

use super::inquiry::JointCrash;
use super::state::Supervisor;
use super::worker::{Access, Duty, Worker};
use crate::probe::event::{WorkerExit, WorkerId, WorkerOrder};
use crate::probe::step::{Owner, Place, Step};
use crate::snapshot::{Call, Failure, FailureKind, Fault, Stage};

/// What it means that a worker has ended which we had not killed.
enum Ending {
    InGoodOrder,
    /// It called the drivers in turn, and they did not crash again.
    SurvivedInTurn,
    /// No driver is the cause. The text continues the sentence "clexplore's worker process …".
    OwnFailure(String),
    /// It died beside a rival while listing. Some drivers abort when another process has the device.
    LockedOut(Owner),
    CrashAlone(Owner, Step, Failure),
    /// It was calling all drivers, so the step is only a guess.
    JointCrash(Duty, Step, Failure),
}

impl Ending {
    fn of(worker: &Worker, exit: WorkerExit) -> Self {
        let assignments = worker.assignments().iter();
        let Some(latest) = assignments.max_by_key(|assignment| assignment.timer.since()) else {
            return Self::InGoodOrder;
        };
        let failure = match (exit, latest.duty) {
            (WorkerExit::Success, Duty::End) => return Self::InGoodOrder,
            (WorkerExit::Success, Duty::Confirm) => return Self::SurvivedInTurn,
            (WorkerExit::Success, _) => Failure::new(FailureKind::Exited, "exit status 0"),
            (WorkerExit::Failed(failure), _) => failure,
            (WorkerExit::FromOutside(cause), _) => {
                return Self::OwnFailure(format!("was ended by {cause}"));
            }
        };
        let step = match latest.timer.call() {
            Some(step) => step,
            None if worker.is_starting_up() => return Self::before_any_driver(worker, &failure),
            None => Step::new(Place::Loader, Stage::Idle),
        };
        match worker.target.only_owner() {
            Some(owner) if worker.is_listing_in(step) && worker.access() == Access::Contested => {
                Self::LockedOut(owner)
            }
            Some(owner) => Self::CrashAlone(owner, step, failure),
            None => Self::JointCrash(latest.duty, step, failure),
        }
    }

    fn before_any_driver(worker: &Worker, failure: &Failure) -> Self {
        let mut reason = format!("ended before it loaded any driver ({})", failure.detail);
        if let Some(last_line) = worker.record.output().lines().last() {
            reason += &format!(", and printed \"{last_line}\"");
        }
        Self::OwnFailure(reason)
    }
}

impl Supervisor {
    pub(super) fn on_exit(&mut self, id: WorkerId, exit: WorkerExit) {
        if self.worker(id).is_running() {
            match Ending::of(self.worker(id), exit) {
                Ending::InGoodOrder => {}
                Ending::SurvivedInTurn => self.on_survival_in_turn(),
                Ending::OwnFailure(reason) => self.on_own_failure(id, reason),
                Ending::LockedOut(owner) => {
                    self.work_on(owner).on_seeing_too_little(Access::Contested);
                }
                Ending::CrashAlone(owner, step, failure) => {
                    self.blame_owner(id, owner, step, failure);
                    self.work_on(owner).on_crash(step);
                }
                Ending::JointCrash(duty, step, failure) => {
                    self.on_joint_crash(id, duty, step, failure);
                }
            }
            // This ends the helper processes that its drivers have left behind.
            self.orders.push_back(WorkerOrder::Kill(id));
        }
        self.worker_mut(id).on_ended();
    }

    fn on_joint_crash(&mut self, id: WorkerId, duty: Duty, step: Step, failure: Failure) {
        let fault = self.joint_fault_in(id, step, failure);
        if duty == Duty::Confirm || step.stage == Stage::Exit {
            self.joint_fault = Some(fault);
            return self.inquiry.on_cause_found();
        }
        if duty == Duty::StartUp {
            // Every application goes through this start-up, whichever driver is the cause.
            self.joint_fault = Some(fault.clone());
            self.split_start_up();
        }
        for work in self.work.values_mut() {
            work.on_joint_crash();
        }
        let worker = &self.workers[id.0];
        self.inquiry.on_joint_crash(JointCrash {
            fault,
            age: self.now - worker.started_at,
            were_called_side_by_side: worker.calls_side_by_side(),
        });
    }

    pub(super) fn on_survival_in_turn(&mut self) {
        if let Some(fault) = self.inquiry.on_survival_in_turn() {
            self.own_failures.push(format!(
                "died once ({}) while it called several drivers side by side, and not when it tried again",
                fault.failure.detail
            ));
        }
    }

    /// `reason` continues the sentence "clexplore's worker process …".
    pub(super) fn on_own_failure(&mut self, id: WorkerId, reason: String) {
        if !self.own_failures.contains(&reason) {
            self.own_failures.push(reason);
        }
        let worker = self.worker(id);
        let access = worker.access();
        let is_for_one_owner = worker.target.only_owner().is_some();
        for duty in worker.duties() {
            self.worker_mut(id).on_abandoned(duty);
            match duty {
                Duty::StartUp => self.split_start_up(),
                Duty::Probe(owner) if is_for_one_owner => {
                    self.work_on(owner).on_own_failure(access)
                }
                // Each driver that shared the process has work left, and so gets a worker of its own.
                Duty::Probe(_) | Duty::Confirm | Duty::End => {}
            }
        }
    }

    /// Records a crash or a timeout that is surely this owner's doing.
    pub(super) fn blame_owner(&mut self, id: WorkerId, owner: Owner, step: Step, failure: Failure) {
        let worker = self.worker_mut(id);
        worker.record.add_fault(owner, step, failure);
        if worker.is_starting_up() {
            self.work_on(owner).on_fault_at_start_up();
        }
    }

    pub(super) fn joint_fault_in(&self, id: WorkerId, step: Step, failure: Failure) -> Fault {
        Fault {
            // A device's index means nothing without its driver.
            call: Call {
                device: None,
                ..step.call()
            },
            failure,
            output: self.worker(id).record.output(),
        }
    }
}
