//! Reads the explorer's files on a thread of their own, be they one or ten thousand.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::command::batch::{Batch, BatchFile};
use crate::document::{Tone, count};
use crate::explorer::health::MachineHealth;
use crate::explorer::messages::{FilesRead, Update};
use crate::explorer::overview::{FleetRecord, Overview};
use crate::explorer::sources::FEW_FILES;
use crate::snapshot::select::{Selector, settle};
use crate::snapshot::{DeviceAt, DevicePlace, Snapshot};

/// The screen hears of the progress at most this often.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// An overview takes longer the more devices it has, so the pause after each grows with its cost.
const PAUSE_PER_COST: u32 = 10;

pub struct Reading {
    batch: Batch,
    run: Option<NonZeroUsize>,
    selectors: Vec<Selector>,
    /// When the files are read again, the snapshots that were kept. Each stands in if its file has
    /// vanished or was a pipe.
    earlier: Option<HashMap<usize, Arc<Snapshot>>>,

    record: FleetRecord,
    kept: HashMap<usize, Arc<Snapshot>>,
    selected: Option<DevicePlace>,
    errors: Vec<anyhow::Error>,
}

impl Reading {
    pub fn new(
        batch: Batch,
        run: Option<NonZeroUsize>,
        selectors: Vec<Selector>,
        earlier: Option<HashMap<usize, Arc<Snapshot>>>,
    ) -> Self {
        Self {
            batch,
            run,
            selectors,
            earlier,
            record: FleetRecord::default(),
            kept: HashMap::new(),
            selected: None,
            errors: Vec::new(),
        }
    }

    /// Reports from time to time, and fails only if no file at all can be read.
    ///
    /// The first report waits for a file that can be read, and for all files that are kept. Pipes
    /// are among those, so whatever feeds one can still ask for a password on the terminal.
    pub fn run(mut self, report: impl Fn(Update)) -> anyhow::Result<()> {
        let is_first_reading = self.earlier.is_none();
        let is_kept: Vec<bool> = self
            .batch
            .files
            .iter()
            .map(|file| self.keeps(file))
            .collect();
        let last_kept = is_kept.iter().rposition(|is_kept| *is_kept);
        let batch = if is_first_reading {
            self.batch.clone()
        } else {
            self.batch.without_pipes()
        };

        let mut next_report = Instant::now();
        let mut next_overview = next_report;
        let diagnose = |snapshot: Snapshot| (MachineHealth::of(&snapshot), Arc::new(snapshot));
        batch.read(self.run, diagnose, |source, result| {
            self.add(source, result, is_kept[source]);
            let done = source + 1;
            let has_something = self.errors.len() < done && Some(source) >= last_kept;
            let start = Instant::now();
            if start >= next_report && done < batch.files.len() && has_something {
                if is_first_reading && start >= next_overview {
                    report(Update::FilesRead(self.so_far()));
                    next_overview = Instant::now() + start.elapsed() * PAUSE_PER_COST;
                } else {
                    report(Update::FileProgress(done));
                }
                next_report = Instant::now() + SHORTEST_PAUSE;
            }
            ControlFlow::Continue(())
        });

        if is_first_reading && self.errors.len() == batch.files.len() {
            return Err(self.errors.remove(0));
        }
        report(Update::FilesRead(self.finish()));
        Ok(())
    }

    fn keeps(&self, file: &BatchFile) -> bool {
        self.batch.files.len() <= FEW_FILES || file.is_pipe()
    }

    fn add(
        &mut self,
        source: usize,
        result: anyhow::Result<(MachineHealth, Arc<Snapshot>)>,
        is_kept: bool,
    ) {
        let file = &self.batch.files[source];
        let earlier = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.get(&source));
        let (health, snapshot) = match (result, earlier) {
            (Ok((health, snapshot)), _) => (health, Some(snapshot)),
            (Err(error), Some(earlier)) => {
                self.errors.push(error);
                (MachineHealth::of(earlier), Some(Arc::clone(earlier)))
            }
            (Err(error), None) => {
                let health = MachineHealth::of_unreadable_file(&format!("{error:#}"));
                self.errors.push(error);
                (health, None)
            }
        };
        self.record
            .add(&file.host, snapshot.as_deref(), Arc::new(health));
        if let Some(snapshot) = snapshot {
            self.selected = self
                .selected
                .or_else(|| self.first_selected(source, &snapshot));
            self.kept.extend(is_kept.then_some((source, snapshot)));
        }
    }

    fn first_selected(&self, source: usize, snapshot: &Snapshot) -> Option<DevicePlace> {
        let selectors = settle(snapshot, &self.selectors);
        let is_selected = |at: &DeviceAt| selectors.iter().any(|selector| selector.selects(*at));
        Some(DevicePlace::of(
            source,
            snapshot.devices().find(is_selected)?,
        ))
    }

    fn so_far(&self) -> FilesRead {
        FilesRead {
            overview: Arc::new(Overview::new(self.record.clone())),
            kept: self.kept.clone(),
            selected: self.selected,
            message: None,
        }
    }

    fn finish(self) -> FilesRead {
        let message = self.earlier.map(|_| match self.errors.first() {
            Some(error) => Tone::Bad.of(format!("{error:#}")),
            None => Tone::Good.of(format!(
                "Read {} again.",
                count(self.batch.files.len(), "file")
            )),
        });
        FilesRead {
            overview: Arc::new(Overview::new(self.record)),
            kept: self.kept,
            selected: self.selected,
            message,
        }
    }
}
