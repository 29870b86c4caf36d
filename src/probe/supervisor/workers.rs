//! What the supervisor remembers about each worker.

use std::time::Duration;

use super::timing::CallTimer;
use crate::probe::protocol::{JobEnding, JobTarget};
use crate::probe::results::WorkerRecord;
use crate::probe::step::{Owner, Step};
use crate::snapshot::Stage;

pub struct Worker {
    pub target: JobTarget,
    pub ending: JobEnding,
    /// The steps that it was told to leave out.
    pub omitted_steps: Vec<Step>,
    pub started_at: Duration,
    pub life: WorkerLife,
    /// Whether the loader has listed the platforms to it.
    pub is_past_start_up: bool,
    /// Whether another of our processes may have held one of its drivers when it loaded them.
    pub had_rival: bool,
    /// Whether we stopped waiting for some of its work, so that it will not end in good order.
    pub is_abandoned_in_part: bool,
    /// What we are waiting for. When there is nothing, the worker is killed.
    pub assignments: Vec<Assignment>,
    pub record: WorkerRecord,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerLife {
    Running,
    /// It was killed, and may hold its drivers for a moment more. One that is stuck in the kernel
    /// never ends, so it counts as gone at this time.
    Dying {
        until: Duration,
    },
    Gone,
}

/// A series of calls that a worker makes one after another.
pub struct Assignment {
    pub duty: Duty,
    pub timer: CallTimer,
    /// Whether other drivers were being called in the same process when this one stalled. One of
    /// them may be holding it up, so the call is tried again alone before it is left out.
    pub may_be_held_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Load all drivers and list their platforms.
    StartUp,
    /// Everything about one owner's platforms. In the owner's own worker, that includes start-up.
    Probe(Owner),
    /// Repeat the whole probe one driver at a time, only to see whether it crashes.
    Confirm,
    /// Wait for a while or unload the drivers, and exit.
    End,
}

impl Worker {
    pub fn is_running(&self) -> bool {
        self.life == WorkerLife::Running
    }

    pub fn assignment(&self, duty: Duty) -> Option<&Assignment> {
        self.assignments
            .iter()
            .find(|assignment| assignment.duty == duty)
    }

    pub fn assignment_mut(&mut self, duty: Duty) -> Option<&mut Assignment> {
        self.assignments
            .iter_mut()
            .find(|assignment| assignment.duty == duty)
    }

    /// The duty that a step is part of, unless we have stopped waiting for it.
    pub fn duty_of(&self, step: Step) -> Option<Duty> {
        let shares_process = self.target.only_owner().is_none();
        let includes_step = |duty: &Duty| match duty {
            Duty::Probe(owner) if shares_process => step.place.owner() == Some(*owner),
            _ => true,
        };
        self.assignments
            .iter()
            .map(|assignment| assignment.duty)
            .find(includes_step)
    }

    /// Whether it has yet to learn what devices there are, when it makes this step.
    pub fn is_listing_in(&self, step: Step) -> bool {
        !self.is_past_start_up || step.stage == Stage::ListDevices
    }

    pub fn complete(&mut self, duty: Duty) {
        self.assignments
            .retain(|assignment| assignment.duty != duty);
    }

    /// Stops waiting for this duty.
    pub fn abandon(&mut self, duty: Duty) {
        if self.assignment(duty).is_some() {
            self.is_abandoned_in_part = true;
            self.complete(duty);
        }
    }
}

impl Assignment {
    pub fn new(duty: Duty, timer: CallTimer) -> Self {
        Self {
            duty,
            timer,
            may_be_held_up: false,
        }
    }

    /// The call in which it has stalled, if that is surely the driver's own doing.
    pub fn stalled_step(&self) -> Option<Step> {
        self.timer
            .call
            .filter(|_| self.timer.is_stalled && !self.may_be_held_up)
    }
}
