//! What the supervisor remembers about one worker.

use std::time::Duration;

use super::timing::CallTimer;
use crate::probe::protocol::{Job, JobEnding, JobTarget};
use crate::probe::results::WorkerRecord;
use crate::probe::step::{Owner, Step};
use crate::snapshot::Stage;

/// How long a killed worker is given to let go of its drivers.
const TIME_TO_DIE: Duration = Duration::from_millis(500);

pub struct Worker {
    pub target: JobTarget,
    /// The steps that it was told to leave out.
    pub omitted_steps: Vec<Step>,
    pub started_at: Duration,
    pub record: WorkerRecord,
    ending: JobEnding,
    life: Life,
    access: Access,
    /// What we are waiting for. When there is nothing, the worker is killed.
    assignments: Vec<Assignment>,
}

/// A worker goes through these in order, and may leave any out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Life {
    /// The loader has yet to list the platforms to it.
    StartingUp,
    Working,
    /// We have stopped waiting for some of its work, so it will not end in good order.
    WorkingInPart,
    /// It was killed, and may hold its drivers for a moment more. One that is stuck in the kernel
    /// never ends, so it counts as gone at this time.
    Dying {
        until: Duration,
    },
    Gone,
}

/// Whether a worker had its drivers to itself when it loaded them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Sole,
    /// A rival may have held one of them.
    Contested,
}

/// A series of calls that a worker makes one after another.
pub struct Assignment {
    pub duty: Duty,
    pub timer: CallTimer,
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

/// The events.
impl Worker {
    pub fn new(job: &Job, now: Duration, access: Access, record: WorkerRecord) -> Self {
        Self {
            target: job.target.clone(),
            omitted_steps: job.skip_list.troubled_steps.clone(),
            started_at: now,
            record,
            ending: job.ending,
            life: Life::StartingUp,
            access,
            assignments: Vec::new(),
        }
    }

    pub fn on_assigned(&mut self, assignment: Assignment) {
        self.assignments.push(assignment);
    }

    /// Another worker was started. That matters only while this one is loading all drivers.
    pub fn on_rival_started(&mut self) {
        if self.has(Duty::StartUp) {
            self.access = Access::Contested;
        }
    }

    /// The loader has listed the platforms to it.
    pub fn on_started(&mut self) {
        self.life = Life::Working;
        self.on_completed(Duty::StartUp);
    }

    pub fn on_completed(&mut self, duty: Duty) {
        self.assignments
            .retain(|assignment| assignment.duty != duty);
    }

    /// We stop waiting for this duty, if it has it.
    pub fn on_abandoned(&mut self, duty: Duty) {
        if self.has(duty) && self.life == Life::Working {
            self.life = Life::WorkingInPart;
        }
        self.on_completed(duty);
    }

    pub fn on_killed(&mut self, now: Duration) {
        self.life = Life::Dying {
            until: now + TIME_TO_DIE,
        };
    }

    pub fn on_time(&mut self, now: Duration) {
        if self.dying_until().is_some_and(|until| until <= now) {
            self.life = Life::Gone;
        }
    }

    pub fn on_ended(&mut self) {
        self.assignments.clear();
        self.life = Life::Gone;
    }

    /// For the events of a single series of calls.
    pub fn timer_mut(&mut self, duty: Duty) -> Option<&mut CallTimer> {
        let mut assignments = self.assignments.iter_mut();
        Some(&mut assignments.find(|own| own.duty == duty)?.timer)
    }
}

/// The questions.
impl Worker {
    pub fn is_running(&self) -> bool {
        !matches!(self.life, Life::Dying { .. } | Life::Gone)
    }

    pub fn is_starting_up(&self) -> bool {
        self.life == Life::StartingUp
    }

    pub fn dying_until(&self) -> Option<Duration> {
        match self.life {
            Life::Dying { until } => Some(until),
            _ => None,
        }
    }

    /// Whether its process has the owner's library loaded.
    pub fn holds(&self, owner: Owner) -> bool {
        self.life != Life::Gone && self.target.loads(owner)
    }

    pub fn access(&self) -> Access {
        self.access
    }

    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    pub fn duties(&self) -> Vec<Duty> {
        self.assignments.iter().map(|own| own.duty).collect()
    }

    pub fn has(&self, duty: Duty) -> bool {
        self.timer(duty).is_some()
    }

    pub fn timer(&self, duty: Duty) -> Option<&CallTimer> {
        let mut assignments = self.assignments.iter();
        Some(&assignments.find(|own| own.duty == duty)?.timer)
    }

    /// Whether several drivers are being called in its process.
    pub fn calls_side_by_side(&self) -> bool {
        self.assignments.len() > 1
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
        self.is_starting_up() || step.stage == Stage::ListDevices
    }

    /// Whether it has done all its work, and there is a reason to wait for its end.
    pub fn has_ending_to_watch(&self) -> bool {
        if self.life != Life::Working || !self.assignments.is_empty() {
            return false;
        }
        // A driver that lists no device often prints why, and only its end shows that we have it all.
        let only_owner = self.target.only_owner();
        let has_no_device = only_owner.is_some_and(|owner| self.record.listing(owner).devices == 0);
        has_no_device || self.ending.unload || self.ending.idle_until.is_some()
    }
}
