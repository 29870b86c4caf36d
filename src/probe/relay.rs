//! One view of the machine, gathered by as many workers as it takes.
//!
//! A worker that dies is replaced by one that avoids the fatal step. A worker that stalls is left to wait out the
//! timeout while a relief carries on past its step, so hangs are waited for side by side and not in turn. If it was
//! only slow, it takes over again from its relief.

use std::io;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::Options;
use super::assembly::Assembly;
use super::process::{Event, Process, ProcessId, cause_of_death};
use super::protocol::{Job, Message, Place, Setback, Step};
use crate::model::{Failure, FailureKind, Stage, Wait};

pub struct Relay {
    pub assembly: Assembly,
    /// Whether the loader has listed the platforms to any worker.
    pub started: bool,
    /// The part of the timeout that was spent on start-up before this relay began.
    already_waited: Duration,
    options: Options,
    events: Sender<Event>,
    /// Oldest first. All but the last have stalled.
    runners: Vec<Runner>,
    /// The steps in which a worker died or timed out.
    setbacks: Vec<Setback>,
    finished: Vec<Place>,
}

struct Runner {
    process: Process,
    step: Step,
    since: Instant,
    started: bool,
    stalled: bool,
}

impl Relay {
    pub fn start(
        mut options: Options,
        already_waited: Duration,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        if let Some(driver) = &options.alone {
            // Each loader heeds one of these and finds nothing through the other.
            let variables = ["OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];
            options
                .environment
                .extend(variables.map(|name| (name.to_owned(), Some(driver.library.clone()))));
        }
        let mut relay = Self {
            assembly: Assembly::new(options.alone.as_ref(), options.extent.self_test),
            started: false,
            already_waited,
            options,
            events,
            runners: Vec::new(),
            setbacks: Vec::new(),
            finished: Vec::new(),
        };
        relay.start_runner()?;
        Ok(relay)
    }

    pub fn is_done(&self) -> bool {
        self.runners.is_empty()
    }

    /// Whether the loader has died or stalled before it could list the platforms.
    pub fn failed_to_start(&self) -> bool {
        !self.started && self.runners.iter().all(|runner| runner.stalled)
    }

    /// How long a call may take before others carry on without it.
    pub fn patience(&self) -> Duration {
        (self.options.timeout / 10).min(Duration::from_secs(1))
    }

    pub fn waits(&self) -> impl Iterator<Item = Wait> {
        self.runners
            .iter()
            .filter(|runner| runner.stalled)
            .map(|runner| {
                let driver = self.assembly.driver_at(runner.step.place);
                let driver = driver.and_then(|index| self.assembly.snapshot.drivers.get(index));
                Wait {
                    driver: driver.map(|driver| driver.name().to_owned()),
                    call: runner.step.call(),
                    since: runner.since - self.credit(runner),
                }
            })
    }

    /// When [`Self::check_clocks`] next has something to do.
    pub fn next_deadline(&self) -> Option<Instant> {
        self.runners
            .iter()
            .map(|runner| self.deadline(runner))
            .min()
    }

    pub fn owns(&self, id: ProcessId) -> bool {
        self.position(id).is_some()
    }

    pub fn receive(&mut self, (id, message): Event) -> io::Result<()> {
        let Some(position) = self.position(id) else {
            return Ok(());
        };
        let Some(message) = message else {
            return self.bury(position);
        };
        if std::mem::take(&mut self.runners[position].stalled) {
            self.runners.truncate(position + 1);
        }
        let runner = &mut self.runners[position];
        runner.since = Instant::now();
        match message {
            Message::Begin(step) => runner.step = step,
            Message::Started => (runner.started, self.started) = (true, true),
            Message::Finished(place) => self.finished.push(place),
            Message::End if self.options.extent.exit => {
                runner.step = Step::new(Place::Loader, Stage::Exit)
            }
            Message::End => drop(self.runners.remove(position)),
            result => self.assembly.add(runner.step, result),
        }
        Ok(())
    }

    /// Relieves the workers that have stalled, and gives up on those that have used up the timeout.
    pub fn check_clocks(&mut self) -> io::Result<()> {
        let now = Instant::now();
        while let Some(position) = self
            .runners
            .iter()
            .position(|runner| self.deadline(runner) <= now)
        {
            let runner = &mut self.runners[position];
            if runner.stalled && runner.process.status().is_some() {
                // It died, and something that a driver forked holds its channel open.
                self.bury(position)?;
            } else if runner.stalled {
                let detail = format!("no answer in {} s", self.options.timeout.as_secs_f64());
                self.retire(position, Failure::new(FailureKind::TimedOut, detail))?;
            } else {
                runner.stalled = true;
                if runner.can_be_passed() {
                    self.start_runner()?;
                }
            }
        }
        Ok(())
    }

    /// Takes time during which this process was suspended off the workers' clocks.
    pub fn forgive(&mut self, suspended: Duration) {
        self.runners
            .iter_mut()
            .for_each(|runner| runner.since += suspended);
    }

    fn position(&self, id: ProcessId) -> Option<usize> {
        self.runners
            .iter()
            .position(|runner| runner.process.id == id)
    }

    fn credit(&self, runner: &Runner) -> Duration {
        if runner.started {
            Duration::ZERO
        } else {
            self.already_waited
        }
    }

    fn deadline(&self, runner: &Runner) -> Instant {
        runner.since
            + match runner.step.stage {
                _ if runner.stalled => self.options.timeout - self.credit(runner),
                // A second is usual for a first build, and a relief would only compete with it.
                Stage::BuildKernel => self.patience() * 2,
                _ => self.patience(),
            }
    }

    fn start_runner(&mut self) -> io::Result<()> {
        let stalls = self.runners.iter().map(|runner| Setback {
            step: runner.step,
            stalled: true,
        });
        let job = Job {
            extent: self.options.extent,
            alone: self.options.alone.clone(),
            setbacks: self.setbacks.iter().copied().chain(stalls).collect(),
            finished: self.finished.clone(),
        };
        let process = Process::start(&job, &self.options.environment, self.events.clone())?;
        let step = Step::new(Place::Loader, Stage::Load);
        self.runners.push(Runner {
            process,
            step,
            since: Instant::now(),
            started: false,
            stalled: false,
        });
        Ok(())
    }

    fn bury(&mut self, position: usize) -> io::Result<()> {
        let runner = &mut self.runners[position];
        let status = runner.process.last_status();
        if runner.step.stage == Stage::Exit && status.is_some_and(|status| status.success()) {
            self.runners.remove(position);
            return Ok(());
        }
        self.retire(position, cause_of_death(status))
    }

    fn retire(&mut self, position: usize, failure: Failure) -> io::Result<()> {
        let runner = self.runners.remove(position);
        // A driver's own thread can strike between steps. Going round again would then never end.
        let repeated = self
            .setbacks
            .iter()
            .filter(|setback| setback.step == runner.step)
            .count()
            > 1;
        self.setbacks.push(Setback {
            step: runner.step,
            stalled: failure.kind == FailureKind::TimedOut,
        });
        self.assembly
            .add_fault(runner.step, failure, runner.process.output());
        if runner.can_be_passed() && !runner.stalled && !repeated {
            self.start_runner()
        } else {
            Ok(())
        }
    }
}

impl Runner {
    /// Whether another worker could get further by avoiding this step.
    fn can_be_passed(&self) -> bool {
        self.started && self.step.stage != Stage::Exit
    }
}
