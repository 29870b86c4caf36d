//! All that one worker saw, at the positions where that worker saw it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeSeed;
use serde_json::value::RawValue;

use crate::catalog::QueryId;
use crate::probe::protocol::StepResult;
use crate::probe::step::{Owner, Place, PlatformPlace, Purpose, Step};
use crate::snapshot::{
    Attributes, Build, Device, Driver, Failure, Failures, Measurement, Platform, SelfTest, Shape,
    Stage,
};

/// How much is kept of what a worker printed.
const KEPT_OUTPUT_BYTES: usize = 2048;

pub struct WorkerRecord {
    /// The one owner that this worker was asked about, unless it was asked about all.
    only_owner: Option<Owner>,
    /// Whether a failure to get a kernel is also the result of a self-test.
    runs_self_test: bool,
    /// In the loader's order. `None` until they are listed.
    pub(super) platforms: Option<Vec<PlatformRecord>>,
    /// What was learned about registered drivers, by their positions.
    pub(super) drivers: BTreeMap<usize, Driver>,
    pub(super) faults: Vec<FaultRecord>,
    printed: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct PlatformRecord {
    pub owner: Owner,
    pub platform: Platform,
    /// Tells a platform that has no devices from one whose devices are not known.
    pub has_device_list: bool,
}

/// A crash, an exit or a timeout that is one owner's doing.
pub(super) struct FaultRecord {
    pub owner: Owner,
    pub step: Step,
    pub failure: Failure,
    pub output: String,
}

/// How many platforms and devices a worker saw of one owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    pub devices: usize,
    pub platforms: usize,
}

impl WorkerRecord {
    pub fn new(only_owner: Option<Owner>, runs_self_test: bool) -> Self {
        Self {
            only_owner,
            runs_self_test,
            platforms: None,
            drivers: BTreeMap::new(),
            faults: Vec::new(),
            printed: Vec::new(),
        }
    }

    pub(super) fn covers(&self, owner: Owner) -> bool {
        self.only_owner.is_none_or(|only| only == owner)
    }

    /// The owner's platforms, if this worker has listed them.
    pub(super) fn platforms_of(&self, owner: Owner) -> Option<Vec<&PlatformRecord>> {
        let all = self.platforms.as_ref().filter(|_| self.covers(owner))?;
        Some(all.iter().filter(|record| record.owner == owner).collect())
    }

    pub fn listing(&self, owner: Owner) -> Listing {
        let platforms = self.platforms_of(owner).unwrap_or_default();
        Listing {
            devices: platforms
                .iter()
                .map(|record| record.platform.devices.len())
                .sum(),
            platforms: platforms.len(),
        }
    }

    /// The end of what the process printed.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.printed).trim().to_owned()
    }

    pub(super) fn is_for_one_owner(&self) -> bool {
        self.only_owner.is_some()
    }

    pub fn add_printed(&mut self, bytes: &[u8]) {
        self.printed.extend_from_slice(bytes);
        let excess = self.printed.len().saturating_sub(KEPT_OUTPUT_BYTES);
        self.printed.drain(..excess);
    }

    pub fn add_driver(&mut self, index: usize, driver: Driver) {
        self.drivers.insert(index, driver);
    }

    /// Replaces the list. A worker that asks a driver directly lists it again through the loader.
    pub fn set_platforms(&mut self, owners: &[Owner]) {
        let mut earlier = self.platforms.take().unwrap_or_default();
        if !earlier.iter().map(|record| &record.owner).eq(owners) {
            earlier = owners.iter().copied().map(PlatformRecord::new).collect();
        }
        self.platforms = Some(earlier);
    }

    /// Fails if a value does not have its query's type.
    pub fn add_result(&mut self, step: Step, result: StepResult) -> serde_json::Result<()> {
        match result {
            StepResult::Failed(failure) => self.add_failure(step, &failure, ""),
            StepResult::Value(json) => self.add_value(step, &json)?,
            StepResult::DeviceCount(count) => self.add_devices(step.place, count),
            StepResult::ImageFormats(formats) => {
                if let Some(device) = self.device(step.place) {
                    device.image_formats = Some(formats);
                }
            }
            StepResult::Build(build) => self.set_build(step, build),
            StepResult::Measurement(measurement) => self.set_measurement(step, *measurement),
            StepResult::SelfTest(result) => {
                if let Some(device) = self.device(step.place) {
                    device.self_test = Some(result);
                }
            }
        }
        Ok(())
    }

    /// Records that the worker died, or was given up, in this step.
    pub fn add_fault(&mut self, owner: Owner, step: Step, failure: Failure) {
        let output = self.output();
        self.add_failure(step, &failure, &output);
        if step.purpose == Purpose::Advertised {
            self.faults.push(FaultRecord {
                owner,
                step,
                failure,
                output,
            });
        }
    }

    fn add_value(&mut self, step: Step, json: &RawValue) -> serde_json::Result<()> {
        if let Some(id) = step.query
            && let Some((attributes, _)) = self.answers(step)
        {
            attributes.insert(id, Shape::of(id.kind).deserialize(json)?);
        }
        Ok(())
    }

    fn add_devices(&mut self, place: Place, count: usize) {
        let Some(record) = self.platform(place) else {
            return;
        };
        record.has_device_list = true;
        record.platform.devices_failure = None;
        let blank_device = |index| {
            Arc::new(Device {
                index,
                ..Device::default()
            })
        };
        record.platform.devices = (0..count).map(blank_device).collect();
    }

    /// Notes the failure on everything that the step would have given.
    fn add_failure(&mut self, step: Step, failure: &Failure, log: &str) {
        match (step.stage, step.query) {
            (_, Some(id)) => self.fail_query(step, id, failure),
            _ if step.purpose == Purpose::UserBuild => {
                self.set_build(step, Build::from_failure(failure, log))
            }
            _ if step.purpose == Purpose::Measurement => {
                let measurement = Measurement::from_failure(failure, step.stage.activity());
                self.set_measurement(step, measurement)
            }
            _ if step.purpose == Purpose::Unadvertised => {}
            (Stage::ListDevices, _) => {
                if let Some(record) = self.platform(step.place) {
                    record.platform.devices_failure = Some(failure.clone());
                }
            }
            (Stage::CreateContext, _) => {
                self.fail_image_formats(step, failure);
                self.fail_query(step, QueryId::OF_KERNEL, failure);
                self.fail_self_test(step, failure, log);
            }
            (Stage::ListImageFormats, _) => self.fail_image_formats(step, failure),
            (Stage::BuildKernel, _) => {
                self.fail_query(step, QueryId::OF_KERNEL, failure);
                self.fail_self_test(step, failure, log);
            }
            (Stage::RunKernel, _) => self.fail_self_test(step, failure, log),
            _ => {}
        }
    }

    fn set_build(&mut self, step: Step, build: Build) {
        if let Some(device) = self.device(step.place) {
            device.build = Some(build);
        }
    }

    fn set_measurement(&mut self, step: Step, measurement: Measurement) {
        if let Some(device) = self.device(step.place) {
            device.measurement = Some(measurement);
        }
    }

    fn fail_query(&mut self, step: Step, id: QueryId, failure: &Failure) {
        if let Some((attributes, failures)) = self.answers(step)
            && attributes.get(id).is_none()
        {
            failures.insert(id, failure.clone());
        }
    }

    fn fail_image_formats(&mut self, step: Step, failure: &Failure) {
        if let Some(device) = self.device(step.place) {
            device.image_formats_failure = Some(failure.clone());
        }
    }

    fn fail_self_test(&mut self, step: Step, failure: &Failure, log: &str) {
        if self.runs_self_test
            && let Some(device) = self.device(step.place)
        {
            device.self_test = Some(SelfTest {
                stage: step.stage,
                failure: Some(failure.clone()),
                log: log.to_owned(),
            });
        }
    }

    fn platform(&mut self, place: Place) -> Option<&mut PlatformRecord> {
        let PlatformPlace { owner, position } = place.platform()?;
        let all = self.platforms.as_mut()?.iter_mut();
        all.filter(|record| record.owner == owner).nth(position)
    }

    fn device(&mut self, place: Place) -> Option<&mut Device> {
        let position = place.device()?;
        let devices = &mut self.platform(place)?.platform.devices;
        devices.get_mut(position).map(Arc::make_mut)
    }

    /// The two maps in which the answer to this step belongs.
    fn answers(&mut self, step: Step) -> Option<(&mut Attributes, &mut Failures)> {
        let subject = if step.place.device().is_some() {
            &mut self.device(step.place)?.subject
        } else {
            &mut self.platform(step.place)?.platform.subject
        };
        if step.purpose == Purpose::Unadvertised {
            let unadvertised = &mut subject.unadvertised;
            Some((&mut unadvertised.attributes, &mut unadvertised.failures))
        } else {
            Some((&mut subject.attributes, &mut subject.failures))
        }
    }
}

impl PlatformRecord {
    fn new(owner: Owner) -> Self {
        let platform = Platform {
            driver: owner.driver(),
            ..Platform::default()
        };
        Self {
            owner,
            platform,
            has_device_list: false,
        }
    }
}
