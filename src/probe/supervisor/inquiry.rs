//! The search for the cause of a crash in the process that had all drivers loaded.
//!
//! The call that was being made proves nothing, since another driver's thread may have crashed
//! at that moment. So each driver is tried alone. If none crashes there, the fault is the drivers'
//! together, unless it came only from our calling them side by side.

use std::time::Duration;

use crate::snapshot::Fault;

#[derive(Default)]
pub enum Inquiry {
    /// There was no such crash, or the search is over.
    #[default]
    Closed,
    /// Each driver is being tried alone.
    TryingAlone(JointCrash),
    /// No driver crashed alone, and all are being called in turn in one process.
    TryingInTurn(JointCrash),
}

pub struct JointCrash {
    pub fault: Fault,
    /// How long the process had lived. A driver that is tried alone gets at least as long.
    pub age: Duration,
    pub were_called_side_by_side: bool,
}

/// What follows when no driver has crashed alone.
pub enum NextStep {
    TryInTurn,
    /// The drivers have this fault together.
    BlameAll(Fault),
}

impl Inquiry {
    pub fn on_joint_crash(&mut self, crash: JointCrash) {
        *self = Self::TryingAlone(crash);
    }

    /// No worker is left. `are_all_quick` says that each driver got through without a call left
    /// out. With one that hangs or is slow, one more round would take another timeout.
    pub fn on_workers_done(&mut self, are_all_quick: bool) -> Option<NextStep> {
        match std::mem::take(self) {
            Self::TryingAlone(crash) if crash.were_called_side_by_side && are_all_quick => {
                *self = Self::TryingInTurn(crash);
                Some(NextStep::TryInTurn)
            }
            Self::TryingAlone(crash) => Some(NextStep::BlameAll(crash.fault)),
            Self::TryingInTurn(_) | Self::Closed => None,
        }
    }

    /// The drivers did not crash when they were called in turn. Gives the crash that is left unexplained.
    pub fn on_survival_in_turn(&mut self) -> Option<Fault> {
        match std::mem::take(self) {
            Self::TryingAlone(crash) | Self::TryingInTurn(crash) => Some(crash.fault),
            Self::Closed => None,
        }
    }

    /// The crash has happened again, so that its cause is known.
    pub fn on_cause_found(&mut self) {
        *self = Self::Closed;
    }

    /// How old a process must get before it has shown that it does not crash in the same way.
    pub fn time_to_recur(&self, timeout: Duration) -> Option<Duration> {
        let (Self::TryingAlone(crash) | Self::TryingInTurn(crash)) = self else {
            return None;
        };
        let with_margin = crash.age + crash.age / 4 + Duration::from_millis(100);
        Some(with_margin.min(timeout / 2))
    }
}
