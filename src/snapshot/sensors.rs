//! What a device was doing at one moment: its load, memory, temperature, power and link.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One reading of a device's sensors. What could not be read is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Sensors {
    /// The device was powered down. Nothing else was read, because that would have woken it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub asleep: bool,
    /// The share of the time in which it was working, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load: Option<f64>,
    /// In bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_in_use: Option<u64>,
    /// In bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_total: Option<u64>,
    /// In °C.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// In watts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power: Option<f64>,
    /// In watts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power_limit: Option<f64>,
    /// The link as it was. An idle link slows down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pcie_link: Option<PcieLink>,
    /// The best link that the card can have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pcie_link_max: Option<PcieLink>,
    /// The processes that were using it, the heaviest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processes: Option<Vec<DeviceUser>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PcieLink {
    pub generation: u32,
    pub lanes: u32,
}

/// A process that uses a device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DeviceUser {
    pub pid: u32,
    /// Absent if the process cannot be seen from here, as from inside a container.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Sensors {
    pub fn free_memory(&self) -> Option<u64> {
        Some(self.memory_total?.saturating_sub(self.memory_in_use?))
    }
}

impl fmt::Display for PcieLink {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Gen{} ×{}", self.generation, self.lanes)
    }
}

impl fmt::Display for DeviceUser {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => formatter.write_str(name),
            None => write!(formatter, "process {}", self.pid),
        }
    }
}
