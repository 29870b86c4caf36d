//! A snapshot, and the questions about it that rules share.

use std::borrow::Cow;
use std::collections::HashMap;

use super::finding::{Draft, Severity, Topic};
use super::wording;
use crate::catalog::query;
use crate::model::{
    Change, Device, Driver, DriverStatus, Host, Library, Loader, Runtime, Sighting, Snapshot, Stage, Subject, Trial,
    Vendor, VendorsFolder,
};

pub struct Case<'a> {
    pub snapshot: &'a Snapshot,
    /// Empty where none was recorded, which leaves the rules that need it with nothing to say.
    pub host: Cow<'a, Host>,
    pub loader: Cow<'a, Loader>,
    pub listed: Vec<Sighting>,
    pub usable_devices: usize,
}

/// The devices that a trial brought out.
pub struct Gain<'a> {
    pub trial: &'a Trial,
    pub devices: Vec<&'a Sighting>,
}

impl<'a> Case<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let starts = snapshot.joint_fault.as_ref().is_none_or(|fault| fault.call.stage == Stage::Exit);
        Self {
            snapshot,
            host: snapshot.host.as_ref().map(Cow::Borrowed).unwrap_or_default(),
            loader: snapshot.loader.as_ref().map(Cow::Borrowed).unwrap_or_default(),
            listed: snapshot.devices().map(Sighting::from).collect(),
            usable_devices: snapshot.devices().filter(|at| starts && is_usable(at.device)).count(),
        }
    }

    pub fn drivers(&self) -> impl Iterator<Item = (usize, &'a Driver)> + use<'a> {
        self.snapshot.drivers.iter().enumerate()
    }

    pub fn is_registered(&self, runtime: Runtime) -> bool {
        self.snapshot.drivers.iter().any(|driver| driver.runtime() == Some(runtime))
    }

    /// The library of this family, registered or not.
    pub fn installed(&self, runtime: Runtime) -> Option<&Library> {
        self.host.libraries_named(runtime.library()).next()
    }

    /// The driver of this family, if the loader could load one.
    pub fn loaded(&self, runtime: Runtime) -> Option<&'a Driver> {
        let loads = |driver: &Driver| matches!(driver.status, DriverStatus::Ok | DriverStatus::NoPlatform);
        self.snapshot.drivers.iter().find(|driver| driver.runtime() == Some(runtime) && loads(driver))
    }

    pub fn folder_in_force(&self) -> Option<&VendorsFolder> {
        self.host.vendors_folder(self.loader.vendors_folder.as_ref()?)
    }

    pub fn lists_gpu(&self) -> bool {
        self.listed.iter().any(|device| device.gpu)
    }

    pub fn lists_gpu_of(&self, vendor: Vendor) -> bool {
        self.listed.iter().any(|device| gpu_vendor(device) == Some(vendor))
    }

    /// An error if nothing works, and otherwise `milder`.
    pub fn unless_usable(&self, milder: Severity) -> Severity {
        if self.usable_devices == 0 { Severity::Error } else { milder }
    }

    /// An error if there is no GPU to use, and otherwise `milder`.
    pub fn unless_gpu(&self, milder: Severity) -> Severity {
        if self.lists_gpu() { milder } else { Severity::Error }
    }

    pub fn trials(&self, change: Change) -> impl Iterator<Item = &'a Trial> + use<'a> {
        self.snapshot.trials.iter().filter(move |trial| trial.change == change)
    }

    pub fn alone(&self, library: &str) -> Option<&'a Trial> {
        self.trials(Change::Alone).find(|trial| trial.library.as_deref() == Some(library))
    }

    /// The trials of this kind that brought out a device.
    pub fn gains(&self, change: Change) -> impl Iterator<Item = Gain<'a>> {
        self.trials(change)
            .filter(|trial| trial.fault.as_ref().is_none_or(|it| it.call.stage > Stage::ListDevices))
            .filter_map(move |trial| {
                // A setting is tried on a driver alone, and must not take the credit for what being alone does.
                let alone = trial.library.as_ref().filter(|_| change != Change::Alone).and_then(|it| self.alone(it));
                let devices = beyond(&trial.devices, alone.map_or(&self.listed, |alone| &alone.devices));
                (!devices.is_empty()).then_some(Gain { trial, devices })
            })
    }

    /// Starts a finding that a trial has proved. It is an error if it costs all of a maker's GPUs or all devices,
    /// and otherwise `milder`.
    pub fn proved(&self, gain: &Gain, milder: Severity, culprit: &str, summary: impl Into<String>) -> Draft {
        let is_new = |gpu: &Sighting| !self.listed.iter().any(|own| own.gpu && own.vendor_id == gpu.vendor_id);
        let costs_gpus = gain.devices.iter().any(|device| device.gpu && is_new(device));
        let severity = if costs_gpus { Severity::Error } else { self.unless_usable(milder) };
        let drivers = self.drivers().filter(|(_, driver)| Some(&driver.library) == gain.trial.library.as_ref());
        Draft::new(severity, culprit, summary)
            .about(gain.devices.iter().map(|device| Topic::Absence((*device).clone())))
            .explains(gain.devices.iter().copied().filter_map(gpu_vendor).map(Topic::Gpus))
            .explains(drivers.map(|(index, _)| Topic::Driver(index)))
    }
}

impl Gain<'_> {
    /// `With A=1, 1 device appears: name.`
    pub fn outcome(&self) -> String {
        self.outcome_when(&wording::with_environment(self.trial))
    }

    pub fn outcome_when(&self, condition: &str) -> String {
        let verb = if self.devices.len() == 1 { "appears" } else { "appear" };
        let names = wording::list(self.devices.iter().map(|device| &device.name));
        format!("{condition}, {} {verb}: {names}.", wording::some(self.devices.len(), "device"))
    }

    pub fn library(&self) -> &str {
        self.trial.library.as_deref().unwrap_or_default()
    }
}

pub fn gpu_vendor(device: &Sighting) -> Option<Vendor> {
    Vendor::with_id(device.vendor_id).filter(|_| device.gpu)
}

fn is_usable(device: &Device) -> bool {
    device.number(query!("CL_DEVICE_AVAILABLE")) != Some(0)
        && device.self_test.as_ref().is_none_or(|test| test.failure.is_none())
}

/// The devices of `found` that are left when each of `known` has cancelled one like it.
fn beyond<'a>(found: &'a [Sighting], known: &[Sighting]) -> Vec<&'a Sighting> {
    let mut unmatched = HashMap::<_, isize>::new();
    known.iter().for_each(|device| *unmatched.entry(device).or_default() += 1);
    let is_new = |device: &&'a Sighting| {
        let left = unmatched.entry(device).or_default();
        *left -= 1;
        *left < 0
    };
    found.iter().filter(is_new).collect()
}
