//! How long a call may take.
//!
//! A limit on each call alone would let a driver that is slow at every call hold us up for
//! minutes. A limit on the whole would cut off a healthy server with many devices. So a call that
//! returns in the time that is usual for its kind costs nothing, and the timeout bounds the sum of
//! one driver's other calls.

use std::time::Duration;

use crate::probe::protocol::QUICK_CALL;
use crate::probe::step::Step;
use crate::snapshot::{Failure, FailureKind, Stage};

/// Times the calls that one worker makes for one owner. All times count from the probe's start.
#[derive(Clone, Copy, Debug)]
pub struct CallTimer {
    timeout: Duration,
    /// The call that is being made. `None` until the worker announces its first.
    call: Option<Step>,
    since: Duration,
    /// How long the call took by the worker's own clock, once it has said so.
    reported_time: Duration,
    pace: Pace,
    /// The sum of the calls so far that took longer than is usual.
    slow_time: Duration,
}

/// How the call that is being made is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    InTime,
    /// It has taken so long that others should go on without it.
    Stalled,
    /// It stalled while other drivers were being called in the same process. One of them may be
    /// holding it up, so the call is tried again alone before it is left out.
    StalledBesideOthers,
}

/// What a call has taken too long for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overdue {
    Stall,
    Timeout,
}

impl CallTimer {
    pub fn new(timeout: Duration, now: Duration, slow_time: Duration) -> Self {
        Self {
            timeout,
            call: None,
            since: now,
            reported_time: Duration::ZERO,
            pace: Pace::InTime,
            slow_time,
        }
    }

    /// The last call has returned, and the next one begins.
    pub fn on_begin(&mut self, now: Duration, call: Step) {
        // Our own clock leaves out the time in which we were suspended.
        let taken = std::mem::take(&mut self.reported_time).min(now - self.since);
        if taken > self.usual_time() {
            self.slow_time += taken;
        }
        self.call = Some(call);
        self.since = now;
        self.pace = Pace::InTime;
    }

    /// The worker says how long the call took.
    pub fn on_took(&mut self, time: Duration) {
        self.reported_time = time;
    }

    pub fn on_stall(&mut self, is_beside_others: bool) {
        self.pace = if is_beside_others {
            Pace::StalledBesideOthers
        } else {
            Pace::Stalled
        };
    }

    pub fn call(&self) -> Option<Step> {
        self.call
    }

    pub fn since(&self) -> Duration {
        self.since
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn slow_time(&self) -> Duration {
        self.slow_time
    }

    /// The call in which it has stalled, if that is surely the driver's own doing.
    pub fn stalled_step(&self) -> Option<Step> {
        self.call.filter(|_| self.pace == Pace::Stalled)
    }

    pub fn overdue(&self, now: Duration) -> Option<Overdue> {
        if self.pace == Pace::InTime && self.stalls_at() <= now {
            Some(Overdue::Stall)
        } else {
            (self.times_out_at() <= now).then_some(Overdue::Timeout)
        }
    }

    fn stalls_at(&self) -> Duration {
        if self.call.is_some_and(|step| step.purpose.is_device_task()) {
            // A replacement would have nothing to go on with.
            return Duration::MAX;
        }
        let patience = match self.stage() {
            // A replacement would only compete with a build that is going well.
            Some(stage) if needs_context(stage) => self.usual_time().min(self.timeout / 5),
            _ => Duration::from_secs(1).min(self.timeout / 10),
        };
        self.since + patience
    }

    fn times_out_at(&self) -> Duration {
        if self.call.is_none() || !self.is_slow() {
            return self.since + self.timeout;
        }
        let time_left = self.timeout.saturating_sub(self.slow_time);
        self.since + time_left.max(self.usual_time()).min(self.timeout)
    }

    pub fn next_deadline(&self) -> Duration {
        match self.pace {
            Pace::InTime => self.stalls_at().min(self.times_out_at()),
            Pace::Stalled | Pace::StalledBesideOthers => self.times_out_at(),
        }
    }

    /// Whether so much time went into slow calls that it was more than a busy machine's noise.
    pub fn is_slow(&self) -> bool {
        self.slow_time > self.timeout / 5
    }

    /// Says whether one call hung, or many were slow. For a call that has timed out.
    pub fn timeout_failure(&self) -> Failure {
        let waited = self.times_out_at() - self.since;
        if waited >= self.slow_time {
            Failure::new(
                FailureKind::TimedOut,
                format!("no answer in {} s", seconds(waited)),
            )
        } else {
            let detail = format!(
                "its slow answers used up the {} s timeout",
                seconds(self.timeout)
            );
            Failure::new(FailureKind::TooSlow, detail)
        }
    }

    fn stage(&self) -> Option<Stage> {
        self.call.map(|step| step.stage)
    }

    /// Each is several times what healthy drivers take.
    fn usual_time(&self) -> Duration {
        match self.stage() {
            Some(Stage::Query) => QUICK_CALL,
            Some(Stage::BuildKernel) => Duration::from_secs(5),
            Some(stage) if needs_context(stage) => Duration::from_secs(2),
            _ => Duration::from_millis(500),
        }
    }
}

/// How much more slowness a driver is allowed once a timeout has passed. With a whole timeout each
/// time, the waits would add up.
pub fn grace_after(timeout: Duration) -> Duration {
    timeout / 5
}

fn needs_context(stage: Stage) -> bool {
    matches!(
        stage,
        Stage::CreateContext | Stage::ListImageFormats | Stage::BuildKernel | Stage::RunKernel
    )
}

/// To the millisecond, without trailing zeroes.
fn seconds(duration: Duration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}
