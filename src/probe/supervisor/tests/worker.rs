//! Works out all that a worker would do with a job on made-up drivers, and when.

use std::time::Duration;

use super::drivers::{FakeDriver, MARKED, NAME, Naming, Sharing, Trouble, UUID};
use crate::catalog::QueryId;
use crate::probe::event::{WorkerEvent, WorkerExit};
use crate::probe::protocol::{Job, JobTarget, Message, QUICK_CALL, StepResult};
use crate::probe::skip_list::StepChoice;
use crate::probe::step::{Owner, Place, PlatformPlace, Step};
use crate::snapshot::{Driver, DriverStatus, Failure, FailureKind, Loader, Stage};

const SHORTEST_CALL: Duration = Duration::from_micros(100);

/// The thread that makes a series of calls has hung, or has crashed the process.
struct Stopped;

pub struct FakeWorker<'a> {
    pub drivers: &'a [FakeDriver],
    pub job: &'a Job,
    /// For each driver, whether another process had it loaded when this one started.
    pub is_held: Vec<bool>,
    pub lists_backwards: bool,
    /// The time since the worker's start, on the thread that is being worked out.
    pub time: Duration,
    pub events: Vec<(Duration, WorkerEvent)>,
}

fn registration(index: usize) -> Driver {
    Driver::registered(&format!("{index}.icd"), format!("lib{index}.so"))
}

impl FakeWorker<'_> {
    /// The events in order. They end with `Ended`, unless the worker hangs.
    pub fn run(mut self) -> Vec<(Duration, WorkerEvent)> {
        if self.work().is_ok() {
            self.end_at(self.time + SHORTEST_CALL, WorkerExit::Success);
        }
        self.events.sort_by_key(|(time, _)| *time);
        let is_end = |(_, event): &(Duration, WorkerEvent)| matches!(event, WorkerEvent::Ended(_));
        if let Some(end) = self.events.iter().position(is_end) {
            self.events.truncate(end + 1);
        }
        self.events
    }

    fn work(&mut self) -> Result<(), Stopped> {
        let owners = self.start_up()?;
        let started_at = self.time;
        let mut finished_at = started_at;
        let mut outcome = Ok(());
        for owner in owners {
            if matches!(self.job.target, JobTarget::SideBySide) {
                self.time = started_at;
                outcome = outcome.and(self.probe(owner));
            } else {
                self.probe(owner)?;
            }
            finished_at = finished_at.max(self.time);
        }
        outcome?;
        self.time = finished_at;
        if let Some(age) = self.job.ending.idle_until {
            self.send(Message::Begin(Step::new(Place::Loader, Stage::Idle)));
            self.time = self.time.max(age);
        }
        Ok(())
    }

    fn start_up(&mut self) -> Result<Vec<usize>, Stopped> {
        let all = 0..self.drivers.len();
        let loaded: Vec<_> = all
            .clone()
            .filter(|&index| self.job.target.loads(Owner::Driver(index)))
            .collect();
        self.send(Message::Loader(Loader::default()));
        self.send(Message::Registered(all.map(registration).collect()));
        for &index in &loaded {
            self.load(index)?;
        }
        self.report_time_of_last_call();

        let offering = loaded
            .iter()
            .copied()
            .filter(|&index| self.visible_devices(index).is_some());
        self.send(Message::Platforms(offering.map(Owner::Driver).collect()));
        let owners = match self.job.target.only_owner() {
            Some(owner) => owner.driver().into_iter().collect(),
            None => loaded,
        };
        self.send(Message::Started(
            owners.iter().copied().map(Owner::Driver).collect(),
        ));
        Ok(owners)
    }

    fn load(&mut self, index: usize) -> Result<(), Stopped> {
        let driver = &self.drivers[index];
        let own_step = Step::new(Place::Driver(index), Stage::Load);
        let announced = match self.job.target {
            JobTarget::Alone { .. } => own_step,
            _ => Step::new(Place::Loader, Stage::ListPlatforms),
        };
        // The loader loads all drivers in one call.
        let is_announced = |(_, event): &(Duration, WorkerEvent)| {
            matches!(event, WorkerEvent::Message(Message::Begin(_)))
        };
        if !self.events.iter().any(is_announced) {
            self.send(Message::Begin(announced));
        }
        if let Some(delay) = driver.crashes_after {
            self.end_at(self.time + delay, crash());
        }
        if self.is_held[index] && driver.sharing == Sharing::Crash {
            return self.suffer(Some(Trouble::Crash));
        }
        self.suffer(driver.trouble_in(own_step, None))
    }

    /// The true numbers of the devices in the order listed, or `None` for no platform.
    fn visible_devices(&self, index: usize) -> Option<Vec<usize>> {
        let driver = &self.drivers[index];
        let first = match driver.sharing {
            Sharing::NoPlatform if self.is_held[index] => return None,
            Sharing::AllButFirstDevice if self.is_held[index] => 1,
            _ => 0,
        };
        let mut devices: Vec<_> = (first..driver.devices).collect();
        if self.lists_backwards && driver.naming == Naming::ShuffledTwins {
            devices.reverse();
        }
        Some(devices)
    }

    fn probe(&mut self, index: usize) -> Result<(), Stopped> {
        let owner = Owner::Driver(index);
        let devices = self.visible_devices(index);
        let status = if devices.is_some() {
            DriverStatus::Ok
        } else {
            DriverStatus::NoPlatform
        };
        self.send(Message::Inspected(
            index,
            Driver {
                status,
                ..registration(index)
            },
        ));

        let platform = PlatformPlace { owner, position: 0 };
        let step = Step::new(Place::Platform(platform), Stage::ListDevices);
        if let Some(devices) = devices
            && self.attempt(index, step, None)?
        {
            self.report_time_of_last_call();
            self.send(Message::Result(
                step,
                StepResult::DeviceCount(devices.len()),
            ));
            for queries in [&[NAME][..], &[&[UUID][..], &MARKED].concat()] {
                for (position, &device) in devices.iter().enumerate() {
                    for &id in queries {
                        self.ask(index, Place::Device(platform, position), device, id)?;
                    }
                }
            }
        }
        self.send(Message::OwnerFinished(owner));
        Ok(())
    }

    fn ask(
        &mut self,
        index: usize,
        place: Place,
        device: usize,
        id: QueryId,
    ) -> Result<(), Stopped> {
        let step = Step::query(place, id);
        if let Some(value) = self.drivers[index].answer(index, device, id)
            && self.attempt(index, step, Some(device))?
        {
            self.time += self.drivers[index].query_time;
            self.report_time_of_last_call();
            self.time += self.drivers[index].pause_after_query;
            let json = serde_json::value::to_raw_value(&value).unwrap();
            self.send(Message::Result(step, StepResult::Value(json)));
        }
        Ok(())
    }

    /// Whether the step was made.
    fn attempt(
        &mut self,
        index: usize,
        step: Step,
        device: Option<usize>,
    ) -> Result<bool, Stopped> {
        if self.job.skip_list.choose(step) != StepChoice::Make {
            return Ok(false);
        }
        self.send(Message::Begin(step));
        self.suffer(self.drivers[index].trouble_in(step, device))?;
        Ok(true)
    }

    fn suffer(&mut self, trouble: Option<Trouble>) -> Result<(), Stopped> {
        self.time += SHORTEST_CALL;
        match trouble {
            None => {}
            Some(Trouble::Delay(delay)) => self.time += delay,
            Some(Trouble::Hang) => return Err(Stopped),
            Some(Trouble::Crash) => {
                self.end_at(self.time, crash());
                return Err(Stopped);
            }
        }
        Ok(())
    }

    fn report_time_of_last_call(&mut self) {
        let as_call = |(time, event): &(Duration, WorkerEvent)| match event {
            WorkerEvent::Message(Message::Begin(step)) => Some((*step, self.time - *time)),
            _ => None,
        };
        if let Some((step, taken)) = self.events.iter().rev().find_map(as_call)
            && taken > QUICK_CALL
        {
            self.send(Message::Took(step, taken));
        }
    }

    fn send(&mut self, message: Message) {
        self.events.push((self.time, WorkerEvent::Message(message)));
    }

    fn end_at(&mut self, time: Duration, exit: WorkerExit) {
        self.events.push((time, WorkerEvent::Ended(exit)));
    }
}

fn crash() -> WorkerExit {
    WorkerExit::Failed(Failure::new(FailureKind::Crashed, "SIGSEGV"))
}
