//! A further probe that does some work on one device of an earlier snapshot.

use std::time::Duration;

use super::options::{Extent, Options};
use super::step::{Owner, Place, PlatformPlace};
use super::{os, results};
use crate::snapshot::{Device, DeviceAt, Driver, Snapshot};

pub struct OneDevice<'a> {
    /// These load the device's driver alone, where that can be done. The caller adds the task.
    pub options: Options,
    /// Where a worker of that probe will find the device.
    pub place: Place,
    device: &'a Device,
}

impl<'a> OneDevice<'a> {
    pub const NOT_OFFERED: &'static str = "the driver did not offer this device a second time";

    pub fn new(snapshot: &Snapshot, at: DeviceAt<'a>, timeout: Duration) -> Self {
        let DeviceAt { platform, device } = at;
        let mut options = Options::new(timeout, Extent::default());
        if os::CAN_LOAD_ONE_DRIVER {
            options.alone = snapshot
                .driver_of(platform)
                .map(|driver| Driver::registered(&driver.registration, driver.library.clone()));
        }

        let owner = match platform.driver {
            Some(_) if options.alone.is_some() => Owner::Driver(0),
            Some(index) => Owner::Driver(index),
            None => Owner::Unregistered,
        };
        let earlier = snapshot
            .platforms
            .iter()
            .take_while(|other| other.index != platform.index);
        let position = earlier
            .filter(|other| other.driver == platform.driver)
            .count();
        Self {
            options,
            place: Place::Device(PlatformPlace { owner, position }, device.index),
            device,
        }
    }

    /// The task's result in what the probe saw, unless another device has taken this one's place.
    pub fn result_in<T>(
        &self,
        seen: &Snapshot,
        result: impl Fn(&Device) -> Option<T>,
    ) -> Option<T> {
        let mut candidates = seen.devices();
        candidates.find_map(|at| {
            result(at.device).filter(|_| results::may_be_same(at.device, self.device))
        })
    }
}
