//! What a watched program did with OpenCL. The processes that it started count as part of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Usage {
    /// The types of device that it asked for, such as `CL_DEVICE_TYPE_GPU`.
    pub asked_for: Vec<String>,
    /// The devices on which it made a context.
    pub devices: Vec<DeviceUsage>,
    /// The devices that it was offered, and made no context on.
    pub passed_over: Vec<DeviceUsage>,
    /// The requests that were refused. A question that fails is none of them.
    pub failed_calls: Vec<FailedCall>,
    /// The functions that had been called and had not returned when the watching ended.
    pub unfinished_calls: Vec<String>,
    /// True if it did more than could be kept.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DeviceUsage {
    #[serde(flatten)]
    pub device: ProgramDevice,
    pub contexts: u64,
    /// The builds that succeeded.
    pub builds: u64,
    pub launches: u64,
    /// If nothing was built or launched, the last queries that it was asked, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last_asked: Vec<String>,
}

/// A device as the program got it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProgramDevice {
    pub name: String,
    pub platform: String,
    pub gpu: bool,
    /// Its `P:D` in this snapshot. It has none if only the program has it.
    pub address: Option<String>,
}

/// Calls of one function that failed alike. The details are those of the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FailedCall {
    pub function: String,
    pub request: Request,
    /// Such as `CL_OUT_OF_RESOURCES`, or `error -9999` for a code that has no name.
    pub error: String,
    pub count: u64,
    /// True if the program got further afterwards, as one does that tries what a device can take.
    pub is_overcome: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<ProgramDevice>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub options: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// The size of a buffer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kernel: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub global_size: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_size: Vec<u64>,
    /// The kernel's `CL_KERNEL_WORK_GROUP_SIZE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_work_group: Option<u64>,
    /// The kernel's `CL_KERNEL_LOCAL_MEM_SIZE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_local_memory: Option<u64>,
}

/// What a call asks a driver for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Context,
    Build,
    /// A buffer or an image.
    Buffer,
    Launch,
    #[default]
    #[serde(other)]
    Other,
}

impl Usage {
    pub fn has_launched(&self) -> bool {
        self.devices.iter().any(|own| own.launches > 0)
    }
}

impl DeviceUsage {
    /// Whether the program got further than a context, which some make only to look around.
    pub fn has_had_work(&self) -> bool {
        self.builds > 0 || self.launches > 0
    }
}

impl ProgramDevice {
    /// `0:0 NVIDIA H200`.
    pub fn label(&self) -> String {
        match &self.address {
            Some(address) => format!("{address} {}", self.name),
            None if self.name.is_empty() => "a device that gave no name".to_owned(),
            None => format!("{} (its own)", self.name),
        }
    }
}
