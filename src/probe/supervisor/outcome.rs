//! What the supervisor has found out: the snapshot so far, the slow calls, and the final result.

use std::time::{Duration, Instant};

use super::state::{FIRST_WORKER, Supervisor};
use super::timing::Pace;
use super::worker::{Access, Assignment, Duty, Worker};
use crate::probe::error::ProbeError;
use crate::probe::protocol::JobTarget;
use crate::probe::results::{self, FirstListing, Gaps};
use crate::snapshot::{Snapshot, Stage, Wait};

impl Supervisor {
    /// All that is known so far.
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(&Gaps::default())
    }

    /// The calls that are taking long. `now` and `instant` are the same moment.
    pub fn waits(&self, now: Duration, instant: Instant) -> Vec<Wait> {
        let mut waits = Vec::new();
        for worker in &self.workers {
            for assignment in worker.assignments() {
                waits.extend(self.wait_of(worker, assignment, now, instant));
            }
        }
        // A wait that names its driver tells more than the loader's wait for all of them.
        if waits.iter().any(|wait| wait.driver.is_some()) {
            waits.retain(|wait| wait.driver.is_some());
        }
        waits
    }

    fn wait_of(
        &self,
        worker: &Worker,
        assignment: &Assignment,
        now: Duration,
        instant: Instant,
    ) -> Option<Wait> {
        let timer = assignment.timer;
        let step = timer.call().filter(|step| step.stage != Stage::Idle)?;
        if timer.pace() == Pace::InTime && !timer.is_slow() {
            return None;
        }
        let owner = match assignment.duty {
            Duty::Probe(owner) => Some(owner),
            _ => worker.target.only_owner(),
        };
        let driver = owner.and_then(|owner| self.registered.get(owner.driver()?));
        let waited = now - timer.since() + timer.slow_time();
        Some(Wait {
            driver: driver.map(|driver| driver.name().to_owned()),
            call: step.call(),
            since: instant.checked_sub(waited).unwrap_or(instant),
        })
    }

    /// The result of a probe that is over.
    pub fn finish(&self) -> Result<Snapshot, ProbeError> {
        let mut gaps = Gaps {
            extent: self.options.extent,
            ..Gaps::default()
        };
        for (owner, work) in &self.work {
            if let Some(reason) = work.reason_for_gaps() {
                gaps.reasons.insert(*owner, reason.explanation());
            }
        }
        let mut snapshot = self.snapshot_with(&gaps);

        // Without a device to show, the snapshot would pass for that of a machine that has none.
        if let Some(reason) = self
            .own_failures
            .first()
            .filter(|_| !snapshot.has_devices())
        {
            return Err(ProbeError::Worker(reason.clone()));
        }
        for reason in &self.own_failures {
            snapshot
                .warnings
                .push(ProbeError::Worker(reason.clone()).to_string());
        }
        Ok(snapshot)
    }

    fn snapshot_with(&self, gaps: &Gaps) -> Snapshot {
        let mut snapshot = Snapshot {
            loader: self.loader.clone(),
            drivers: self.registered.clone(),
            joint_fault: self.joint_fault.clone(),
            ..Snapshot::default()
        };
        let first_listing = match self.worker(FIRST_WORKER).access() {
            Access::Sole => FirstListing::Undisturbed,
            Access::Contested => FirstListing::Contested,
        };
        let workers = self
            .workers
            .iter()
            .filter(|worker| !matches!(worker.target, JobTarget::InTurn));
        let records: Vec<_> = workers.map(|worker| &worker.record).collect();
        results::merge(&mut snapshot, &records, first_listing, gaps);
        snapshot
    }
}
