//! How far the work on one driver has come, over all the workers that took part in it.

use std::time::Duration;

use super::timing::grace_after;
use super::worker::Access;
use crate::probe::results::Listing;
use crate::probe::skip_list::{FinishedDevice, SkipList};
use crate::probe::step::Step;
use crate::snapshot::Stage;

/// Each hang ties up a process, so a driver gets no further worker after this many.
const MOST_HANGS: usize = 3;
/// A driver gets no further worker after this many faults of any kind.
const MOST_FAULTS: usize = 24;

#[derive(Default)]
pub struct OwnerWork {
    next_worker: NextWorker,
    /// The steps in which one of its own workers crashed or exited.
    fatal_steps: Vec<Step>,
    timed_out_steps: Vec<Step>,
    finished_devices: Vec<FinishedDevice>,
    /// The most time that one worker has spent in slow calls. A replacement starts from there.
    slow_time: Duration,
    /// If a worker got to the end, the steps that it left out on the way.
    finished_without: Option<Vec<Step>>,
    /// The most platforms and devices that any worker has seen.
    best_listing: Listing,
}

/// Whether and when an owner gets another worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum NextWorker {
    /// As soon as there is a step that no worker has made or is making.
    #[default]
    IfWorkIsLeft,
    /// The same, once no process of ours holds the driver. One may have locked the last worker out.
    IfWorkIsLeftAfterRivals,
    /// Even if all is done, because it was loaded in a process that failed.
    Anyway,
    /// The same, once no process of ours holds the driver.
    AnywayAfterRivals,
    Never(GiveUpReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GiveUpReason {
    /// It has reached a limit above, or has died twice at the same step.
    TooManyFaults,
    TooSlow,
    FailedAtStartUp,
    SeenNoMore,
    OwnFailure,
}

/// The events.
impl OwnerWork {
    pub fn on_worker_started(&mut self) {
        self.next_worker = NextWorker::IfWorkIsLeft;
    }

    /// If a worker has listed more than any before it, the earlier work was incomplete.
    pub fn on_listing(&mut self, listing: Listing) {
        if listing > self.best_listing {
            self.best_listing = listing;
            self.finished_without = None;
        }
    }

    /// One of its workers has spent this much time in slow calls.
    pub fn on_slow_calls(&mut self, slow_time: Duration) {
        self.slow_time = self.slow_time.max(slow_time);
    }

    pub fn on_device_finished(&mut self, device: FinishedDevice) {
        self.finished_devices.push(device);
    }

    /// A stalled call was only slow, and its worker takes over again from those that left it out.
    pub fn on_late_answer(&mut self, step: Step) {
        // If it dies, the next one must not pass over the device that they called finished.
        self.finished_devices
            .retain(|device| device.place != step.place);
    }

    /// A worker got to the end, and saw all the devices.
    pub fn on_finished(&mut self, left_out: Vec<Step>) {
        self.finished_without = Some(left_out);
        self.next_worker = match self.next_worker {
            NextWorker::IfWorkIsLeftAfterRivals => NextWorker::IfWorkIsLeft,
            NextWorker::AnywayAfterRivals => NextWorker::Anyway,
            other => other,
        };
    }

    /// A worker saw fewer devices than there may be.
    pub fn on_seeing_too_little(&mut self, access: Access) {
        self.try_without_rivals_or_give_up(access, GiveUpReason::SeenNoMore);
    }

    /// Its own worker failed, and no driver was the cause.
    pub fn on_own_failure(&mut self, access: Access) {
        self.try_without_rivals_or_give_up(access, GiveUpReason::OwnFailure);
    }

    /// The loader makes the calls of start-up itself, so no worker can leave them out.
    pub fn on_fault_at_start_up(&mut self) {
        self.next_worker = NextWorker::Never(GiveUpReason::FailedAtStartUp);
    }

    /// Its own worker died in this step.
    pub fn on_crash(&mut self, step: Step) {
        if step.stage == Stage::Exit {
            // All its work was done by then.
            return;
        }
        if self.fatal_steps.contains(&step) {
            // It died where it was told to make no call, so a replacement would fare no better.
            self.next_worker = NextWorker::Never(GiveUpReason::TooManyFaults);
        }
        self.fatal_steps.push(step);
    }

    pub fn on_timeout(&mut self, step: Step) {
        if !self.timed_out_steps.contains(&step) {
            self.timed_out_steps.push(step);
        }
    }

    /// Its slow calls have used up the timeout.
    pub fn on_too_slow(&mut self) {
        self.next_worker = NextWorker::Never(GiveUpReason::TooSlow);
    }

    /// The process that had all drivers loaded has died, and this driver may be the cause.
    pub fn on_joint_crash(&mut self) {
        self.next_worker = match self.next_worker {
            NextWorker::IfWorkIsLeft => NextWorker::Anyway,
            NextWorker::IfWorkIsLeftAfterRivals => NextWorker::AnywayAfterRivals,
            other => other,
        };
    }

    /// The process that was loading all drivers has timed out. It may have locked this one, so that
    /// its own worker saw too few devices.
    pub fn on_joint_start_up_timeout(&mut self, timeout: Duration) {
        // A slow driver is not tried again, because a whole timeout has passed already.
        let is_quick = self.slow_time <= grace_after(timeout);
        if is_quick && self.best_listing.devices > 0 && !self.is_given_up() {
            self.next_worker = NextWorker::AnywayAfterRivals;
        }
    }

    fn try_without_rivals_or_give_up(&mut self, access: Access, reason: GiveUpReason) {
        self.next_worker = match (access, self.next_worker) {
            (Access::Sole, _) => NextWorker::Never(reason),
            (Access::Contested, NextWorker::IfWorkIsLeft) => NextWorker::IfWorkIsLeftAfterRivals,
            (Access::Contested, NextWorker::Anyway) => NextWorker::AnywayAfterRivals,
            (Access::Contested, other) => other,
        };
    }
}

/// The questions. In each, `stalled_steps` are the calls that its workers are still waiting for.
impl OwnerWork {
    pub fn wants_worker(&self, stalled_steps: &[Step]) -> bool {
        let has_something_to_do = match self.next_worker {
            NextWorker::IfWorkIsLeft | NextWorker::IfWorkIsLeftAfterRivals => {
                !self.is_covered(stalled_steps)
            }
            NextWorker::Anyway | NextWorker::AnywayAfterRivals => true,
            NextWorker::Never(_) => false,
        };
        let hangs = self.timed_out_steps.len() + stalled_steps.len();
        let faults = hangs + self.fatal_steps.len();
        has_something_to_do && hangs < MOST_HANGS && faults < MOST_FAULTS
    }

    pub fn waits_for_rivals(&self) -> bool {
        matches!(
            self.next_worker,
            NextWorker::IfWorkIsLeftAfterRivals | NextWorker::AnywayAfterRivals
        )
    }

    pub fn is_given_up(&self) -> bool {
        matches!(self.next_worker, NextWorker::Never(_))
    }

    /// What its next worker is to leave out.
    pub fn skip_list(&self, stalled_steps: &[Step]) -> SkipList {
        let troubled_steps = stalled_steps.iter().chain(self.failed_steps());
        SkipList {
            troubled_steps: troubled_steps.copied().collect(),
            finished_devices: self.finished_devices.clone(),
        }
    }

    /// Whether each step was made, has failed, or is still waited for.
    pub fn is_covered(&self, stalled_steps: &[Step]) -> bool {
        let Some(left_out) = &self.finished_without else {
            return false;
        };
        let is_accounted_for = |step: &Step| {
            stalled_steps.contains(step) || self.failed_steps().any(|failed| failed == step)
        };
        left_out.iter().all(is_accounted_for)
    }

    pub fn is_finished_with_no_step_left_out(&self) -> bool {
        self.finished_without.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn has_crashed_alone(&self) -> bool {
        !self.fatal_steps.is_empty()
    }

    pub fn slow_time(&self) -> Duration {
        self.slow_time
    }

    pub fn best_listing(&self) -> Listing {
        self.best_listing
    }

    /// Why the work is incomplete, for a probe that has ended.
    pub fn reason_for_gaps(&self) -> Option<GiveUpReason> {
        match self.next_worker {
            _ if self.is_covered(&[]) => None,
            NextWorker::Never(reason) => Some(reason),
            _ => Some(GiveUpReason::TooManyFaults),
        }
    }

    fn failed_steps(&self) -> impl Iterator<Item = &Step> {
        self.fatal_steps.iter().chain(&self.timed_out_steps)
    }
}

impl GiveUpReason {
    /// The words that stand in place of each answer that was not asked for.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::TooManyFaults => "the driver kept crashing or hanging",
            Self::TooSlow => "the driver was too slow",
            Self::FailedAtStartUp => "the driver failed at start-up",
            Self::SeenNoMore => "the driver did not offer all its devices to a second process",
            Self::OwnFailure => "clexplore's worker process failed",
        }
    }
}
