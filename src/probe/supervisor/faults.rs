//! Deals with workers that die, stall, time out or see too little, and decides whose fault it is.

use std::time::Duration;

use super::blame::{CrashInquiry, JointCrash};
use super::owner_work::GiveUpReason;
use super::state::{FIRST_WORKER, Supervisor};
use super::timing::CallTimer;
use super::workers::{Duty, WorkerLife};
use crate::probe::event::{WorkerExit, WorkerId, WorkerOrder};
use crate::probe::step::{Owner, Place, Step};
use crate::snapshot::{Call, Failure, FailureKind, Fault, Stage};

impl Supervisor {
    /// Acts on the deadlines that have passed.
    pub fn on_time(&mut self, now: Duration) {
        self.now = now;
        if self.next_deadline().is_none_or(|deadline| deadline > now) {
            return;
        }
        for id in self.worker_ids() {
            let worker = self.worker_mut(id);
            if matches!(worker.life, WorkerLife::Dying { until } if until <= now) {
                worker.life = WorkerLife::Gone;
            }
            let duties: Vec<_> = worker
                .assignments
                .iter()
                .map(|assignment| assignment.duty)
                .collect();
            for duty in duties {
                self.check_timer(id, duty);
            }
        }
        self.plan();
    }

    fn check_timer(&mut self, id: WorkerId, duty: Duty) {
        let now = self.now;
        let worker = self.worker_mut(id);
        let shares_process = worker.assignments.len() > 1;
        let Some(assignment) = worker.assignment_mut(duty) else {
            return;
        };
        let timer = assignment.timer;
        if !timer.is_stalled && timer.stalls_at() <= now {
            assignment.timer.is_stalled = true;
            assignment.may_be_held_up = shares_process;
            // Before the first call, it is our own process that is slow to start.
            if duty == Duty::StartUp && timer.call.is_some() {
                self.split_start_up();
            }
        } else if timer.times_out_at() <= now {
            let may_be_held_up = assignment.may_be_held_up;
            self.on_timeout(id, duty, timer, may_be_held_up);
        }
    }

    fn on_timeout(&mut self, id: WorkerId, duty: Duty, timer: CallTimer, may_be_held_up: bool) {
        let failure = timer.timeout_failure();
        match (duty, timer.call) {
            (Duty::Confirm, _) => self.leave_crash_unexplained(),
            (Duty::End, None) => {}
            (_, None) => self.on_own_failure(id, format!("did not start: {}", failure.detail)),
            (Duty::StartUp, Some(step)) => {
                self.blame_for_whole_process(id, step, failure);
                self.schedule_relisting();
            }
            (Duty::End, Some(step)) => self.blame_for_whole_process(id, step, failure),
            (Duty::Probe(owner), Some(step)) => {
                // The worker that makes the same call alone will give the verdict.
                let is_retried = self.probing(owner).any(|(other, _)| {
                    other.is_past_start_up && other.target.only_owner().is_some()
                });
                if !(may_be_held_up && is_retried) {
                    self.blame_for_timeout(id, owner, step, failure);
                }
            }
        }
        self.worker_mut(id).abandon(duty);
    }

    /// The hung worker may have locked the drivers that admit one process at a time, so that their
    /// own workers saw too few devices. Each is tried again once the hung worker is gone. Slow
    /// drivers are not, because a whole timeout has passed already.
    fn schedule_relisting(&mut self) {
        let grace = self.grace_after_timeout();
        for work in self.work.values_mut() {
            if work.slow_time <= grace && work.best_listing.devices > 0 {
                work.needs_retry = true;
                work.waits_for_rivals = true;
            }
        }
    }

    /// How much more slowness a driver is allowed once a timeout has passed. With a whole timeout
    /// each time, the waits would add up.
    fn grace_after_timeout(&self) -> Duration {
        self.options.timeout / 5
    }

    fn blame_for_timeout(&mut self, id: WorkerId, owner: Owner, step: Step, failure: Failure) {
        // Charging the driver with all but the grace leaves its next worker only that much.
        let all_but_grace = self.options.timeout - self.grace_after_timeout();
        let work = self.work_on(owner);
        work.slow_time = work.slow_time.max(all_but_grace);

        let others_got_through = work.best_listing.devices > 0;
        let is_covered = work.is_covered(&[]);
        let worker = self.worker(id);
        if worker.is_listing_in(step) && others_got_through && (worker.had_rival || is_covered) {
            // The driver may only be waiting for another of our processes, or for more time than
            // this late worker had left.
            return self.on_seeing_too_little(id, owner);
        }

        let is_too_slow = failure.kind == FailureKind::TooSlow;
        self.record_fault(id, owner, step, failure);
        let work = self.work_on(owner);
        if !work.timed_out_steps.contains(&step) {
            work.timed_out_steps.push(step);
        }
        if is_too_slow {
            work.given_up = Some(GiveUpReason::TooSlow);
            for worker in &mut self.workers {
                worker.abandon(Duty::Probe(owner));
            }
        }
    }

    fn record_fault(&mut self, id: WorkerId, owner: Owner, step: Step, failure: Failure) {
        let worker = self.worker_mut(id);
        worker.record.add_fault(owner, step, failure);
        if !worker.is_past_start_up {
            // The loader makes these calls itself, so no worker can leave them out.
            self.work_on(owner).given_up = Some(GiveUpReason::FailedAtStartUp);
        }
    }

    /// For a fault while the process as a whole starts up or ends.
    fn blame_for_whole_process(&mut self, id: WorkerId, step: Step, failure: Failure) {
        match self.worker(id).target.only_owner() {
            Some(owner) => self.worker_mut(id).record.add_fault(owner, step, failure),
            None => self.joint_fault = Some(self.joint_fault_in(id, step, failure)),
        }
    }

    fn joint_fault_in(&self, id: WorkerId, step: Step, failure: Failure) -> Fault {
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

    pub(super) fn on_exit(&mut self, id: WorkerId, exit: WorkerExit) {
        let was_running = self.worker(id).is_running();
        if was_running {
            self.judge_exit(id, exit);
        }
        let worker = self.worker_mut(id);
        worker.assignments.clear();
        worker.life = WorkerLife::Gone;
        if was_running {
            // This ends the helper processes that its drivers have left behind.
            self.orders.push_back(WorkerOrder::Kill(id));
        }
    }

    fn judge_exit(&mut self, id: WorkerId, exit: WorkerExit) {
        // With several calls under way, the newest is only a guess. That is why a crash of the
        // shared worker blames no driver until it happens again alone.
        let assignments = &self.worker(id).assignments;
        let Some(latest) = assignments
            .iter()
            .max_by_key(|assignment| assignment.timer.since)
        else {
            return;
        };
        let duty = latest.duty;
        let failure = match (exit, duty) {
            (WorkerExit::Success, Duty::End) => return,
            (WorkerExit::Success, Duty::Confirm) => return self.leave_crash_unexplained(),
            (WorkerExit::Success, _) => Failure::new(FailureKind::Exited, "exit status 0"),
            (WorkerExit::Failed(failure), _) => failure,
            (WorkerExit::FromOutside(cause), _) => {
                return self.on_own_failure(id, format!("was ended by {cause}"));
            }
        };
        let step = match latest.timer.call {
            Some(step) => step,
            None if self.worker(id).is_past_start_up => Step::new(Place::Loader, Stage::Idle),
            // No driver has been loaded yet.
            None => return self.on_own_failure(id, self.early_death(id, &failure)),
        };
        match self.worker(id).target.only_owner() {
            Some(owner) => self.on_crash_alone(id, owner, step, failure),
            None => self.on_joint_crash(id, duty, step, failure),
        }
    }

    fn early_death(&self, id: WorkerId, failure: &Failure) -> String {
        let mut reason = format!("ended before it loaded any driver ({})", failure.detail);
        if let Some(last_line) = self.worker(id).record.output().lines().last() {
            reason += &format!(", and printed \"{last_line}\"");
        }
        reason
    }

    fn on_crash_alone(&mut self, id: WorkerId, owner: Owner, step: Step, failure: Failure) {
        let worker = self.worker(id);
        if worker.is_listing_in(step) && worker.had_rival {
            // Some drivers abort when another process has the device.
            return self.on_seeing_too_little(id, owner);
        }
        self.record_fault(id, owner, step, failure);
        if step.stage == Stage::Exit {
            return;
        }
        let work = self.work_on(owner);
        if work.fatal_steps.contains(&step) {
            // It died where it was told to make no call, so a replacement would fare no better.
            work.given_up = Some(GiveUpReason::TooManyFaults);
        }
        work.fatal_steps.push(step);
    }

    fn on_joint_crash(&mut self, id: WorkerId, duty: Duty, step: Step, failure: Failure) {
        let fault = self.joint_fault_in(id, step, failure);
        if duty == Duty::Confirm || step.stage == Stage::Exit {
            self.joint_fault = Some(fault);
            return self.set_inquiry(CrashInquiry::Closed);
        }
        if duty == Duty::StartUp {
            // Every application goes through this start-up, whichever driver is the cause.
            self.joint_fault = Some(fault.clone());
            self.split_start_up();
        }
        for work in self.work.values_mut() {
            work.needs_retry = true;
        }
        let worker = self.worker(id);
        let were_called_side_by_side = worker.assignments.len() > 1;
        self.joint_crash = Some(JointCrash {
            fault,
            age: self.now - worker.started_at,
            inquiry: CrashInquiry::TryingAlone {
                were_called_side_by_side,
            },
        });
    }

    /// `reason` continues the sentence "clexplore's worker process …".
    pub(super) fn on_own_failure(&mut self, id: WorkerId, reason: String) {
        if !self.own_failures.contains(&reason) {
            self.own_failures.push(reason);
        }
        let worker = self.worker_mut(id);
        let had_rival = worker.had_rival;
        let only_owner = worker.target.only_owner();
        for assignment in std::mem::take(&mut worker.assignments) {
            match (assignment.duty, only_owner) {
                (Duty::StartUp, _) => self.split_start_up(),
                (Duty::Confirm, _) => self.set_inquiry(CrashInquiry::Closed),
                (Duty::Probe(owner), Some(_)) => {
                    self.retry_later_or_give_up(owner, had_rival, GiveUpReason::OwnFailure);
                }
                // Each driver that shared the process gets a worker of its own.
                (Duty::Probe(_), None) | (Duty::End, _) => {}
            }
        }
    }

    /// Whether the worker may have been refused devices that the owner has.
    pub(super) fn sees_too_little(&self, id: WorkerId, owner: Owner) -> bool {
        let worker = self.worker(id);
        let listing = worker.record.listing(owner);
        // If a later worker has locked out the first, that one will list the devices itself.
        let may_be_locked_out = id != FIRST_WORKER && worker.had_rival && listing.devices == 0;
        may_be_locked_out || listing < self.work[&owner].best_listing
    }

    pub(super) fn on_seeing_too_little(&mut self, id: WorkerId, owner: Owner) {
        let had_rival = self.worker(id).had_rival;
        self.retry_later_or_give_up(owner, had_rival, GiveUpReason::SeenNoMore);
    }

    fn retry_later_or_give_up(&mut self, owner: Owner, had_rival: bool, reason: GiveUpReason) {
        let work = self.work_on(owner);
        if had_rival {
            work.waits_for_rivals = true;
        } else {
            work.given_up = Some(reason);
        }
    }
}
