//! How long a call may take.
//!
//! A limit on each call alone would let a driver that is slow at every call hold us up for
//! minutes. A limit on the whole would cut off a healthy server with many devices. So a call that
//! returns in the time that is usual for its kind costs nothing, and the timeout bounds the sum of
//! one driver's other calls.

use std::time::Duration;

use crate::probe::protocol::QUICK_CALL;
use crate::probe::step::{Purpose, Step};
use crate::snapshot::{Failure, FailureKind, Stage};

/// Times the calls that one worker makes for one owner. All times count from the probe's start.
#[derive(Clone, Copy, Debug)]
pub struct CallTimer {
    timeout: Duration,
    /// The call that is being made. `None` until the worker announces its first.
    pub call: Option<Step>,
    pub since: Duration,
    /// How long the call took by the worker's own clock, once it has said so.
    pub reported_time: Duration,
    /// Whether the call has taken so long that others should go on without it.
    pub is_stalled: bool,
    /// The sum of the calls so far that took longer than is usual.
    pub slow_time: Duration,
}

impl CallTimer {
    pub fn new(timeout: Duration, now: Duration, slow_time: Duration) -> Self {
        Self {
            timeout,
            call: None,
            since: now,
            reported_time: Duration::ZERO,
            is_stalled: false,
            slow_time,
        }
    }

    /// Notes that the last call has returned, and the next one begins.
    pub fn begin(&mut self, now: Duration, call: Step) {
        // Our own clock leaves out the time in which we were suspended.
        let taken = std::mem::take(&mut self.reported_time).min(now - self.since);
        if taken > self.usual_time() {
            self.slow_time += taken;
        }
        self.call = Some(call);
        self.since = now;
        self.is_stalled = false;
    }

    pub fn stalls_at(&self) -> Duration {
        if self.is_user_build() {
            // It is its worker's last call, so a replacement would have nothing to go on with.
            return Duration::MAX;
        }
        let patience = match self.stage() {
            // A replacement would only compete with a build that is going well.
            Some(stage) if needs_context(stage) => self.usual_time().min(self.timeout / 5),
            _ => Duration::from_secs(1).min(self.timeout / 10),
        };
        self.since + patience
    }

    pub fn times_out_at(&self) -> Duration {
        if self.call.is_none() || !self.is_slow() {
            return self.since + self.timeout;
        }
        let time_left = self.timeout.saturating_sub(self.slow_time);
        self.since + time_left.max(self.usual_time()).min(self.timeout)
    }

    pub fn next_deadline(&self) -> Duration {
        if self.is_stalled {
            self.times_out_at()
        } else {
            self.stalls_at().min(self.times_out_at())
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

    fn is_user_build(&self) -> bool {
        self.call
            .is_some_and(|step| step.purpose == Purpose::UserBuild)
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
