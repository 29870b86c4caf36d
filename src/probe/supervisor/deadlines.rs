//! Decides what it means that a call has stalled or timed out, and whose fault it is.

use std::time::Duration;

use super::state::Supervisor;
use super::timing::{CallTimer, Overdue, Pace, grace_after};
use super::worker::{Access, Duty};
use crate::probe::event::WorkerId;
use crate::probe::step::{Owner, Step};
use crate::snapshot::{Failure, FailureKind};

impl Supervisor {
    /// Acts on the deadlines that have passed.
    pub fn on_time(&mut self, now: Duration) {
        self.now = now;
        if self.next_deadline().is_none_or(|deadline| deadline > now) {
            return;
        }
        for id in self.worker_ids() {
            self.worker_mut(id).on_time(now);
            for duty in self.worker(id).duties() {
                // An earlier timeout may have ended this duty.
                let Some(&timer) = self.worker(id).timer(duty) else {
                    continue;
                };
                match timer.overdue(now) {
                    Some(Overdue::Stall) => self.on_stall(id, duty),
                    Some(Overdue::Timeout) => self.on_timeout(id, duty, timer),
                    None => {}
                }
            }
        }
        self.plan();
    }

    fn on_stall(&mut self, id: WorkerId, duty: Duty) {
        let worker = self.worker_mut(id);
        let is_beside_others = worker.calls_side_by_side();
        let Some(timer) = worker.timer_mut(duty) else {
            return;
        };
        timer.on_stall(is_beside_others);
        // Before the first call, it is our own process that is slow to start.
        if duty == Duty::StartUp && timer.call().is_some() {
            self.split_start_up();
        }
    }

    fn on_timeout(&mut self, id: WorkerId, duty: Duty, timer: CallTimer) {
        let failure = timer.timeout_failure();
        match (duty, timer.call()) {
            (Duty::Confirm, _) => self.on_survival_in_turn(),
            (Duty::End, None) => {}
            (_, None) => self.on_own_failure(id, format!("did not start: {}", failure.detail)),
            (Duty::StartUp, Some(step)) => {
                self.blame_whole_process(id, step, failure);
                for work in self.work.values_mut() {
                    work.on_joint_start_up_timeout(self.options.timeout);
                }
            }
            (Duty::End, Some(step)) => self.blame_whole_process(id, step, failure),
            // The worker that makes the same call alone will give the verdict.
            (Duty::Probe(owner), Some(_))
                if timer.pace() == Pace::StalledBesideOthers && self.is_tried_alone(owner) => {}
            (Duty::Probe(owner), Some(step)) => self.on_owner_timeout(id, owner, step, failure),
        }
        self.worker_mut(id).on_abandoned(duty);
    }

    fn is_tried_alone(&self, owner: Owner) -> bool {
        self.probing(owner)
            .any(|(worker, _)| !worker.is_starting_up() && worker.target.only_owner().is_some())
    }

    /// For a timeout while the process as a whole starts up or ends.
    fn blame_whole_process(&mut self, id: WorkerId, step: Step, failure: Failure) {
        match self.worker(id).target.only_owner() {
            Some(owner) => self.worker_mut(id).record.add_fault(owner, step, failure),
            None => self.joint_fault = Some(self.joint_fault_in(id, step, failure)),
        }
    }

    fn on_owner_timeout(&mut self, id: WorkerId, owner: Owner, step: Step, failure: Failure) {
        // Charging the driver with all but the grace leaves its next worker only that much.
        let timeout = self.options.timeout;
        let all_but_grace = timeout - grace_after(timeout);
        self.work_on(owner).on_slow_calls(all_but_grace);

        if self.has_excuse_for_timeout(id, owner, step) {
            let access = self.worker(id).access();
            return self.work_on(owner).on_seeing_too_little(access);
        }
        let is_too_slow = failure.kind == FailureKind::TooSlow;
        self.blame_owner(id, owner, step, failure);
        self.work_on(owner).on_timeout(step);
        if is_too_slow {
            self.work_on(owner).on_too_slow();
            for worker in &mut self.workers {
                worker.on_abandoned(Duty::Probe(owner));
            }
        }
    }

    /// A driver that has listed its devices to another worker may only be waiting for a rival to
    /// end, or for more time than this late worker had left.
    fn has_excuse_for_timeout(&self, id: WorkerId, owner: Owner, step: Step) -> bool {
        let worker = self.worker(id);
        let work = &self.work[&owner];
        let others_got_through = work.best_listing().devices > 0;
        let is_contested_or_late = worker.access() == Access::Contested || work.is_covered(&[]);
        worker.is_listing_in(step) && others_got_through && is_contested_or_late
    }
}
