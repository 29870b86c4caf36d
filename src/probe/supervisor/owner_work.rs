//! How far the work on one driver has come, over all the workers that took part in it.

use std::time::Duration;

use crate::probe::results::Listing;
use crate::probe::skip_list::FinishedDevice;
use crate::probe::step::Step;

/// Each hang ties up a process, so a driver gets no further worker after this many.
const MOST_HANGS: usize = 3;
/// A driver gets no further worker after this many faults of any kind.
const MOST_FAULTS: usize = 24;

#[derive(Default)]
pub struct OwnerWork {
    /// The steps in which one of its own workers crashed or exited.
    pub fatal_steps: Vec<Step>,
    pub timed_out_steps: Vec<Step>,
    pub finished_devices: Vec<FinishedDevice>,
    /// The most time that one worker has spent in slow calls. A replacement starts from there.
    pub slow_time: Duration,
    /// If a worker got to the end, the steps that it left out on the way.
    pub finished_without: Option<Vec<Step>>,
    /// The last worker saw too little, perhaps because another of ours held the driver. The next
    /// one starts when no such process is left.
    pub waits_for_rivals: bool,
    /// It must be tried alone even if it is finished, because it was loaded in a process that failed.
    pub needs_retry: bool,
    /// The most platforms and devices that any worker has seen.
    pub best_listing: Listing,
    pub given_up: Option<GiveUpReason>,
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

impl OwnerWork {
    /// Notes what a worker has listed. If that is more than before, earlier work was incomplete.
    pub fn add_listing(&mut self, listing: Listing) {
        if listing > self.best_listing {
            self.best_listing = listing;
            self.finished_without = None;
        }
    }

    pub fn failed_steps(&self) -> impl Iterator<Item = Step> {
        self.fatal_steps
            .iter()
            .chain(&self.timed_out_steps)
            .copied()
    }

    /// Whether each step was made, has failed, or is one of those that are still waited for.
    pub fn is_covered(&self, stalled_steps: &[Step]) -> bool {
        let Some(left_out) = &self.finished_without else {
            return false;
        };
        let is_accounted_for = |step: &Step| {
            stalled_steps.contains(step) || self.failed_steps().any(|failed| failed == *step)
        };
        left_out.iter().all(is_accounted_for)
    }

    pub fn is_finished_with_no_step_left_out(&self) -> bool {
        self.finished_without.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn has_too_many_faults(&self, stalled_steps: &[Step]) -> bool {
        let hangs = self.timed_out_steps.len() + stalled_steps.len();
        hangs >= MOST_HANGS || hangs + self.fatal_steps.len() >= MOST_FAULTS
    }

    /// Why the work is incomplete, for a probe that has ended.
    pub fn reason_for_gaps(&self) -> Option<GiveUpReason> {
        if self.is_covered(&[]) {
            return None;
        }
        Some(self.given_up.unwrap_or(GiveUpReason::TooManyFaults))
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
