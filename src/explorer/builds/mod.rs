//! The builds of the programs that `--kernel` names, on each device of this machine.

pub mod logs;
mod outcome;
mod rows;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::outcome::BuildOutcome;
use super::health::Problem;
use super::live::is_same_device;
use crate::snapshot::{BuildStatus, Device, DevicePlace};

#[derive(Clone)]
pub struct Builds {
    /// This machine's position among the explorer's sources.
    pub source: usize,
    pub programs: Vec<ProgramBuilds>,
}

#[derive(Clone)]
pub struct ProgramBuilds {
    /// The program's file, as the user typed it.
    pub file: Arc<str>,
    progress: Progress,
    by_place: BTreeMap<DevicePlace, DeviceResult>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Due,
    Running,
    Done,
}

#[derive(Clone)]
struct DeviceResult {
    outcome: Arc<BuildOutcome>,
    /// A later probe may number the devices differently, so a result remembers what it was made on.
    device: Arc<Device>,
    /// The file has been saved since. The result stays until its successor is in, so that the rows
    /// do not jump.
    is_stale: bool,
}

/// How many builds have failed, and how many kernels were built and cannot launch.
#[derive(Default)]
pub struct BuildTrouble {
    pub failed: usize,
    pub cannot_launch: usize,
}

impl Builds {
    pub fn new<'a>(files: impl Iterator<Item = &'a str>, source: usize) -> Self {
        let program = |file: &str| ProgramBuilds {
            file: file.into(),
            progress: Progress::Due,
            by_place: BTreeMap::new(),
        };
        Self {
            source,
            programs: files.map(program).collect(),
        }
    }

    pub fn are_done(&self) -> bool {
        self.programs
            .iter()
            .all(|program| program.progress == Progress::Done)
    }

    pub fn any_is_due(&self) -> bool {
        self.programs
            .iter()
            .any(|program| program.progress == Progress::Due)
    }

    /// The programs of a new round. It replaces the last one, so it takes over what that left undone.
    pub fn start_round(&mut self) -> Vec<usize> {
        let mut started = Vec::new();
        for (position, program) in self.programs.iter_mut().enumerate() {
            if program.progress != Progress::Done {
                program.progress = Progress::Running;
                started.push(position);
            }
        }
        started
    }

    /// Each outcome once, however many identical devices share it.
    fn outcomes(&self) -> impl Iterator<Item = &BuildOutcome> {
        let results = self.programs.iter().flat_map(|program| &program.by_place);
        let firsts = results.filter(|(place, result)| result.outcome.devices[0].0 == **place);
        firsts.map(|(_, result)| &*result.outcome)
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.outcomes()
            .filter_map(|outcome| outcome.problem.clone())
            .collect()
    }

    pub fn trouble(&self) -> BuildTrouble {
        let mut trouble = BuildTrouble::default();
        for outcome in self.outcomes() {
            trouble.failed += usize::from(outcome.build.status != BuildStatus::Ok);
            trouble.cannot_launch += outcome.kernels_over_limit;
        }
        trouble
    }
}

impl ProgramBuilds {
    pub fn expect_again(&mut self) {
        self.progress = Progress::Due;
        for result in self.by_place.values_mut() {
            result.is_stale = true;
        }
    }

    /// Records a build for each of the identical devices that it stands for. A build that was
    /// under way when its file was saved is of no use.
    pub fn add(&mut self, outcome: BuildOutcome) {
        if self.progress != Progress::Running {
            return;
        }
        let outcome = Arc::new(outcome);
        for (place, device) in &outcome.devices {
            let result = DeviceResult {
                outcome: Arc::clone(&outcome),
                device: Arc::clone(device),
                is_stale: false,
            };
            self.by_place.insert(*place, result);
        }
    }

    pub fn finish(&mut self) {
        if self.progress == Progress::Running {
            self.progress = Progress::Done;
            self.by_place.retain(|_, result| !result.is_stale);
        }
    }

    fn result_on(&self, place: DevicePlace, device: &Device) -> Option<&DeviceResult> {
        let result = self.by_place.get(&place)?;
        is_same_device(&result.device, device).then_some(result)
    }

    pub fn on(&self, place: DevicePlace, device: &Device) -> Option<&BuildOutcome> {
        Some(&self.result_on(place, device)?.outcome)
    }
}
