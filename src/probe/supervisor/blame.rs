//! The search for the cause of a crash in the process that had all drivers loaded.
//!
//! The call that was being made proves nothing, since another driver's thread may have crashed
//! at that moment. So each driver is tried alone. If none crashes there, the fault is the drivers'
//! together, unless it came only from our calling them side by side.

use std::time::Duration;

use crate::snapshot::Fault;

pub struct JointCrash {
    pub fault: Fault,
    /// How long the process had lived. A driver that is tried alone gets at least as long.
    pub age: Duration,
    pub inquiry: CrashInquiry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashInquiry {
    /// Each driver is being tried alone.
    TryingAlone {
        were_called_side_by_side: bool,
    },
    /// No driver crashed alone, and all are being called in turn in one process.
    TryingInTurn,
    Closed,
}

impl JointCrash {
    /// How old a process must get before it has shown that it does not crash in the same way.
    pub fn time_to_recur(&self, timeout: Duration) -> Option<Duration> {
        let with_margin = self.age + self.age / 4 + Duration::from_millis(100);
        (self.inquiry != CrashInquiry::Closed).then(|| with_margin.min(timeout / 2))
    }
}
