//! Works through one driver's platforms and devices.
//!
//! The cheap and safe calls come first, so that a driver that fails later has still told what its
//! devices are.

use super::channel::Channel;
use super::ffi::{DeviceHandle, PlatformHandle};
use super::queries::{self, DeviceAsker};
use super::{build, context, measure};
use crate::catalog::Version;
use crate::probe::protocol::{Job, Message, StepResult, Task};
use crate::probe::skip_list::FinishedDevice;
use crate::probe::step::{Owner, Place, PlatformPlace, Purpose, Step};
use crate::snapshot::{Device, Platform, Stage};

/// A platform and its devices, with what they have answered. That decides what else applies.
struct AskedPlatform {
    place: PlatformPlace,
    handle: PlatformHandle,
    answers: Platform,
    device_handles: Vec<DeviceHandle>,
    devices: Vec<Device>,
}

pub fn probe(owner: Owner, handles: &[PlatformHandle], job: &Job, channel: &Channel) {
    let mut platforms = Vec::new();
    for (position, &handle) in handles.iter().enumerate() {
        platforms.push(AskedPlatform::list(
            PlatformPlace { owner, position },
            handle,
            channel,
        ));
    }
    for platform in &mut platforms {
        platform.describe_devices(channel);
    }
    for task in &job.tasks {
        for platform in &platforms {
            platform.carry_out(task, job, channel);
        }
    }
}

impl AskedPlatform {
    /// Asks the platform's own queries, and lists its devices.
    fn list(place: PlatformPlace, handle: PlatformHandle, channel: &Channel) -> Self {
        let answers = queries::describe_platform(Place::Platform(place), &handle.info(), channel);
        let device_handles = list_devices(place, handle, &answers, channel).unwrap_or_default();
        let devices = vec![Device::default(); device_handles.len()];
        Self {
            place,
            handle,
            answers,
            device_handles,
            devices,
        }
    }

    /// All devices get their names before any gets its other values, in case the driver is slow.
    fn describe_devices(&mut self, channel: &Channel) {
        let mut devices = std::mem::take(&mut self.devices);
        for (position, device) in devices.iter_mut().enumerate() {
            self.asker(position, channel).ask_name_and_type(device);
        }
        for (position, device) in devices.iter_mut().enumerate() {
            self.asker(position, channel).ask_the_rest(device);
        }
        self.devices = devices;
    }

    fn carry_out(&self, task: &Task, job: &Job, channel: &Channel) {
        if matches!(task, Task::AskUnadvertised) {
            let place = Place::Platform(self.place);
            queries::try_unadvertised(place, &self.answers, &self.handle.info(), channel);
        }
        for (position, device) in self.devices.iter().enumerate() {
            let place = Place::Device(self.place, position);
            let handle = self.device_handles[position];
            let finished = FinishedDevice {
                place,
                among: self.devices.len(),
            };
            match task {
                Task::UseContext(_) if job.skip_list.finished_devices.contains(&finished) => {}
                Task::UseContext(task) => {
                    context::use_context(place, handle, device, *task, channel);
                    channel.send(&Message::DeviceFinished(finished));
                }
                Task::Build(_) | Task::Measure(_) if job.skip_list.has_failed_device_task() => {}
                Task::Build(task) if task.device == place => {
                    build::build(place, handle, device, &task.request, channel)
                }
                Task::Measure(task) if task.device == place => {
                    measure::measure(task, handle, device, channel)
                }
                Task::Build(_) | Task::Measure(_) => {}
                Task::AskUnadvertised => {
                    queries::try_unadvertised(place, device, &handle.info(), channel)
                }
            }
        }
    }

    fn asker<'a>(&'a self, position: usize, channel: &'a Channel) -> DeviceAsker<'a> {
        DeviceAsker {
            place: Place::Device(self.place, position),
            handle: self.device_handles[position],
            platform: &self.answers,
            siblings: &self.device_handles,
            channel,
        }
    }
}

fn list_devices(
    place: PlatformPlace,
    handle: PlatformHandle,
    platform: &Platform,
    channel: &Channel,
) -> Option<Vec<DeviceHandle>> {
    let step = Step::new(Place::Platform(place), Stage::ListDevices);
    let mut devices = channel.attempt(step, || handle.devices())?;

    // Custom devices came with OpenCL 1.2. Few applications ask for them, so a driver that cannot
    // be asked is not at fault.
    if platform
        .version()
        .is_none_or(|version| version >= Version::new(1, 2, 0))
    {
        let custom_step = step.with_purpose(Purpose::Unadvertised);
        let custom = channel.attempt(custom_step, || handle.further_custom_devices(&devices));
        devices.extend(custom.unwrap_or_default());
    }
    channel.send_result(step, StepResult::DeviceCount(devices.len()));
    Some(devices)
}
