//! Puts workers' messages together into a snapshot. Several workers may tell of one step; a value beats a failure.

use std::sync::Arc;

use serde::de::DeserializeSeed;

use super::protocol::{Message, Place, Step};
use crate::catalog::QueryId;
use crate::model::{
    Attributes, Device, Driver, DriverStatus, Failure, FailureKind, Failures, Fault, Platform,
    SelfTest, Shape, Snapshot, Stage,
};

pub struct Assembly {
    pub snapshot: Snapshot,
    /// With one driver loaded, every fault is that driver's.
    alone: bool,
    self_test: bool,
}

impl Assembly {
    pub fn new(alone: Option<&Driver>, self_test: bool) -> Self {
        let snapshot = Snapshot {
            drivers: alone.into_iter().cloned().collect(),
            ..Snapshot::default()
        };
        Self {
            snapshot,
            alone: alone.is_some(),
            self_test,
        }
    }

    pub fn add(&mut self, step: Step, message: Message) {
        match message {
            Message::Loader(loader) => self.snapshot.loader = Some(loader),
            Message::Registered(drivers) if self.snapshot.drivers.is_empty() => {
                self.snapshot.drivers = drivers
            }
            Message::Inspected(index, inspected) => {
                if let Some(driver) = self
                    .snapshot
                    .drivers
                    .get_mut(index)
                    .filter(|driver| driver.faults.is_empty())
                {
                    *driver = inspected;
                }
            }
            Message::Platforms(drivers) => {
                self.snapshot
                    .platforms
                    .resize_with(drivers.len(), Platform::default);
                for (index, (platform, driver)) in
                    self.snapshot.platforms.iter_mut().zip(drivers).enumerate()
                {
                    platform.index = index;
                    platform.driver = driver.or(platform.driver);
                }
            }
            Message::Devices(count) => {
                if let Some(platform) = self.platform(step.place) {
                    platform.devices_failure = None;
                    let new = (platform.devices.len()..count).map(|index| Device {
                        index,
                        ..Device::default()
                    });
                    platform.devices.extend(new.map(Arc::new));
                }
            }
            Message::Answer(json) => {
                if let Some(id) = step.query
                    && let Ok(value) = Shape::of(id.kind).deserialize(&*json)
                    && let Some((attributes, failures)) = self.answers(step)
                {
                    failures.remove(id);
                    attributes.insert(id, value);
                }
            }
            Message::ImageFormats(formats) => {
                if let Some(device) = self.device(step.place) {
                    (device.image_formats, device.image_formats_failure) = (Some(formats), None);
                }
            }
            Message::SelfTest(result) => {
                if let Some(device) = self.device(step.place) {
                    device.self_test = Some(result);
                }
            }
            Message::Failed(failure) => self.add_failure(step, &failure, ""),
            Message::Registered(_)
            | Message::Begin(_)
            | Message::Finished(_)
            | Message::Started
            | Message::End => {}
        }
    }

    /// Records that a worker died or was given up in `step`.
    pub fn add_fault(&mut self, step: Step, failure: Failure, output: String) {
        self.add_failure(step, &failure, &output);
        // No application would have made that call, so it does not count against the driver.
        if step.unadvertised {
            return;
        }
        let fault = Fault {
            call: step.call(),
            failure,
            output,
        };
        match self
            .driver_at(step.place)
            .and_then(|index| self.snapshot.drivers.get_mut(index))
        {
            Some(driver) if driver.faults.iter().any(|known| known.call == fault.call) => {}
            Some(driver) => driver.add_fault(fault),
            None if step.place == Place::Loader => self.snapshot.joint_fault = Some(fault),
            // macOS has no drivers to blame. The platform or device holds the failure.
            None => {}
        }
    }

    pub fn driver_at(&self, place: Place) -> Option<usize> {
        match place {
            _ if self.alone => Some(0),
            Place::Driver(index) => Some(index),
            _ => self.snapshot.platforms.get(place.platform()?)?.driver,
        }
    }

    /// Whether any registration names a library that could be loaded on its own.
    pub fn loadable_drivers(&self) -> impl Iterator<Item = (usize, &Driver)> {
        self.snapshot
            .drivers
            .iter()
            .enumerate()
            .filter(|(_, driver)| driver.status == DriverStatus::Unknown)
    }

    /// Notes the failure on everything that the step would have given.
    fn add_failure(&mut self, step: Step, failure: &Failure, log: &str) {
        let stage = step.stage;
        let no_kernel = matches!(stage, Stage::CreateContext | Stage::BuildKernel);
        if let Some(id) = step.query.or(no_kernel.then_some(QueryId::OF_KERNEL))
            && let Some((attributes, failures)) = self.answers(step)
            && attributes.get(id).is_none()
            && (failure.kind != FailureKind::Skipped || failures.get(id).is_none())
        {
            failures.insert(id, failure.clone());
        }
        if stage == Stage::ListDevices
            && let Some(platform) = self.platform(step.place)
        {
            platform.devices_failure = Some(failure.clone());
        }
        let ends_self_test = self.self_test && (no_kernel || stage == Stage::RunKernel);
        let Some(device) = self.device(step.place) else {
            return;
        };
        if matches!(stage, Stage::CreateContext | Stage::ListImageFormats)
            && device.image_formats.is_none()
        {
            device.image_formats_failure = Some(failure.clone());
        }
        if ends_self_test {
            device.self_test = Some(SelfTest {
                stage,
                failure: Some(failure.clone()),
                log: log.to_owned(),
            });
        }
    }

    fn platform(&mut self, place: Place) -> Option<&mut Platform> {
        self.snapshot.platforms.get_mut(place.platform()?)
    }

    fn device(&mut self, place: Place) -> Option<&mut Device> {
        let Place::Device(_, index) = place else {
            return None;
        };
        self.platform(place)?
            .devices
            .get_mut(index)
            .map(Arc::make_mut)
    }

    fn answers(&mut self, step: Step) -> Option<(&mut Attributes, &mut Failures)> {
        let (attributes, failures, unadvertised) = if let Place::Device(..) = step.place {
            let device = self.device(step.place)?;
            (
                &mut device.attributes,
                &mut device.failures,
                &mut device.unadvertised,
            )
        } else {
            let platform = self.platform(step.place)?;
            (
                &mut platform.attributes,
                &mut platform.failures,
                &mut platform.unadvertised,
            )
        };
        Some(if step.unadvertised {
            (&mut unadvertised.attributes, &mut unadvertised.failures)
        } else {
            (attributes, failures)
        })
    }
}
