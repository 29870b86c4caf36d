//! Further probes of a machine, each with one thing changed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DeviceAt, Fault, Subject};
use crate::catalog::query;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Trial {
    pub change: TrialKind,
    /// The one library that was loaded or, for `left_out`, the one that was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The variables that were set or, where null, unset.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, Option<String>>,
    pub devices: Vec<DeviceSummary>,
    /// The first crash, hang or exit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

/// How a trial differs from the probe proper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TrialKind {
    /// All drivers, in a process that exits as an application does.
    NormalExit,
    /// One registered driver, in a process that exits as an application does.
    Alone,
    /// All drivers but one.
    LeftOut,
    /// A library that the loader does not get to, alone.
    UnusedLibrary,
    /// What a variable asks for, in the form that this loader reads.
    LoaderVariable,
    SystemFolder,
    OtherLoader,
    /// Without variables that hide devices.
    Unhidden,
    RusticlEnabled,
    RocmPreVega,
    IntelAddressSpace,
    PoclCache,
    #[default]
    #[serde(other)]
    Other,
}

/// Enough of a device to know it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DeviceSummary {
    pub platform: String,
    pub name: String,
    pub vendor_id: u64,
    pub gpu: bool,
}

impl From<DeviceAt<'_>> for DeviceSummary {
    fn from(DeviceAt { platform, device }: DeviceAt) -> Self {
        // A name is repeated for each device and each trial.
        let start = |name: Option<&str>| name.unwrap_or_default().chars().take(256).collect();
        Self {
            platform: start(platform.name()),
            name: start(device.name()),
            vendor_id: device
                .number(query!("CL_DEVICE_VENDOR_ID"))
                .unwrap_or_default(),
            gpu: device.has_type("CL_DEVICE_TYPE_GPU") == Some(true),
        }
    }
}
