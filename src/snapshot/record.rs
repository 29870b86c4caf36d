//! The record of one machine: its loader, drivers, platforms and devices.
//!
//! These types are also the format of a saved file, so a change here must keep old files readable.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Attributes, Build, Driver, Failure, Failures, Fault, Host, ImageFormats, Loader, Measurement,
    Sensors, Stage, Subject, Trial,
};
use crate::catalog::{QueryId, Scope};

/// All that is known about OpenCL on one machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Snapshot {
    #[serde(default)]
    pub origin: Origin,
    /// True for the built-in sample machine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sample: bool,
    /// When the machine was probed, in UTC, such as `2026-03-01T14:05:09Z`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub taken_at: Option<String>,
    /// What went wrong in clexplore's own work, or was wrong with the report that this was read from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loader: Option<Loader>,
    #[serde(default)]
    pub drivers: Vec<Driver>,
    /// A crash or a hang at start-up or exit with all drivers loaded, which every application meets too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint_fault: Option<Fault>,
    /// True when the platforms were found one driver at a time, so that their indexes are not the loader's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub indexes_inferred: bool,
    pub platforms: Vec<Platform>,
    /// Lines of a report that belong to no platform.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extras: Vec<Extra>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<Trial>,
}

/// The program that asked the drivers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Clexplore,
    Clinfo,
    ClinfoRaw,
    ClinfoJson,
    AmdClinfo,
    Oclinfo,
    /// Any other program that prints one `CL_NAME: value` to a line.
    Listing,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

/// What one driver offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(remote = "Self")]
pub struct Platform {
    pub index: usize,
    /// The position in `drivers` of the driver behind this platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<usize>,
    #[serde(flatten, skip_deserializing)]
    #[cfg_attr(test, schemars(!skip_deserializing))]
    pub subject: Subject,
    /// Why the devices could not be listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub devices_failure: Option<Failure>,
    // Shared, so that the snapshots of a probe in progress cost little.
    pub devices: Vec<Arc<Device>>,
}

/// One GPU, CPU or accelerator, as its driver describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(remote = "Self")]
pub struct Device {
    pub index: usize,
    #[serde(flatten, skip_deserializing)]
    #[cfg_attr(test, schemars(!skip_deserializing))]
    pub subject: Subject,
    /// Absent when they were not asked for, or could not be listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_formats: Option<Vec<ImageFormats>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_formats_failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub self_test: Option<SelfTest>,
    /// Absent unless the device was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measurement: Option<Measurement>,
    /// Absent unless its sensors were read. Beside a measurement, they are from just before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sensors: Option<Sensors>,
    /// The result of building the user's program, in a probe that was asked to. It is never saved.
    #[serde(skip)]
    pub build: Option<Build>,
}

/// What came of queries that neither the version nor an extension promises. Refusals are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Unadvertised {
    pub attributes: Attributes,
    pub failures: Failures,
}

/// A line of a report that stands for no query.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Extra {
    pub label: String,
    pub value: String,
}

/// How far a small kernel got on a device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SelfTest {
    /// The stage that failed, or the last one if none did.
    pub stage: Stage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// The build log, or the end of what the process printed before it died.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

/// A device together with its platform.
#[derive(Clone, Copy, Debug)]
pub struct DeviceAt<'a> {
    pub platform: &'a Platform,
    pub device: &'a Device,
}

/// Where a device is among several snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DevicePlace {
    /// The number of the snapshot.
    pub source: usize,
    pub platform: usize,
    pub device: usize,
}

impl DevicePlace {
    pub fn of(source: usize, at: DeviceAt) -> Self {
        Self {
            source,
            platform: at.platform.index,
            device: at.device.index,
        }
    }
}

impl DeviceAt<'_> {
    /// `P:D`, as a selector has it.
    pub fn address(&self) -> String {
        format!("{}:{}", self.platform.index, self.device.index)
    }
}

impl Default for Platform {
    fn default() -> Self {
        Self {
            index: 0,
            driver: None,
            subject: Subject::new(Scope::Platform),
            devices_failure: None,
            devices: Vec::new(),
        }
    }
}

impl Platform {
    pub fn devices(&self) -> impl Iterator<Item = DeviceAt<'_>> {
        self.devices.iter().map(move |device| DeviceAt {
            platform: self,
            device,
        })
    }

    fn excerpt(&self, keep: impl Fn(QueryId) -> bool + Copy) -> Self {
        let devices = self.devices.iter();
        Self {
            subject: self.only(keep),
            devices: devices
                .map(|device| Arc::new(device.excerpt(keep)))
                .collect(),
            ..self.clone()
        }
    }
}

impl Device {
    fn excerpt(&self, keep: impl Fn(QueryId) -> bool + Copy) -> Self {
        Self {
            index: self.index,
            subject: self.only(keep),
            ..Self::default()
        }
    }
}

impl Snapshot {
    pub fn devices(&self) -> impl Iterator<Item = DeviceAt<'_>> {
        self.platforms.iter().flat_map(Platform::devices)
    }

    pub fn has_devices(&self) -> bool {
        self.devices().next().is_some()
    }

    /// The loader and the drivers, and of each platform and device only the chosen queries.
    pub fn excerpt(&self, keep: impl Fn(QueryId) -> bool + Copy) -> Self {
        let platforms = self.platforms.iter();
        Self {
            platforms: platforms.map(|platform| platform.excerpt(keep)).collect(),
            ..self.clone()
        }
    }

    pub fn driver_of(&self, platform: &Platform) -> Option<&Driver> {
        self.drivers.get(platform.driver?)
    }

    /// The devices of the drivers that are registered under this library's name.
    pub fn devices_from(&self, library: &str) -> impl Iterator<Item = DeviceAt<'_>> {
        self.devices().filter(move |at| {
            self.driver_of(at.platform)
                .is_some_and(|driver| driver.library == library)
        })
    }
}

impl Unadvertised {
    pub(super) fn is_empty(&self) -> bool {
        self.attributes.is_empty() && self.failures.is_empty()
    }
}
