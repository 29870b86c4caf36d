//! Whom a property is asked of.

use crate::catalog::Scope;
use crate::snapshot::{Device, DeviceAt, Platform, Snapshot, Subject};

/// A device with its platform and its machine, or a part of that. A property of a part that is
/// not given is unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owner<'a> {
    pub machine: Option<&'a Snapshot>,
    pub platform: Option<&'a Platform>,
    pub device: Option<&'a Device>,
}

impl<'a> Owner<'a> {
    pub fn new(machine: &'a Snapshot, at: DeviceAt<'a>) -> Self {
        Self {
            machine: Some(machine),
            ..at.into()
        }
    }

    pub fn at(self) -> Option<DeviceAt<'a>> {
        Some(DeviceAt {
            platform: self.platform?,
            device: self.device?,
        })
    }

    /// The platform or the device, whichever answers the queries of this scope.
    pub fn subject(self, scope: Scope) -> Option<&'a Subject> {
        match scope {
            Scope::Platform => Some(self.platform?),
            Scope::Device => Some(self.device?),
        }
    }

    /// Whether something else was using the device while it was measured.
    pub fn was_busy(self) -> bool {
        let measurement = self.device.and_then(|device| device.measurement.as_ref());
        measurement.is_some_and(|measurement| measurement.busy == Some(true))
    }

    /// The device or, if there is none, the platform.
    pub fn innermost(self) -> Option<&'a Subject> {
        let device = self.subject(Scope::Device);
        device.or(self.subject(Scope::Platform))
    }
}

impl<'a> From<DeviceAt<'a>> for Owner<'a> {
    fn from(at: DeviceAt<'a>) -> Self {
        Self {
            machine: None,
            platform: Some(at.platform),
            device: Some(at.device),
        }
    }
}

impl<'a> From<&'a Device> for Owner<'a> {
    fn from(device: &'a Device) -> Self {
        Self {
            device: Some(device),
            ..Self::default()
        }
    }
}

impl<'a> From<&'a Platform> for Owner<'a> {
    fn from(platform: &'a Platform) -> Self {
        Self {
            platform: Some(platform),
            ..Self::default()
        }
    }
}

impl<'a> From<&'a Snapshot> for Owner<'a> {
    fn from(machine: &'a Snapshot) -> Self {
        Self {
            machine: Some(machine),
            ..Self::default()
        }
    }
}
