//! GPUs and their device nodes, as the Linux kernel shows them.

use serde::{Deserialize, Serialize};

use super::paths::file_name;
use super::runtime::Vendor;

/// A GPU on the PCI bus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Gpu {
    /// Such as `0000:c3:00.0`.
    pub address: String,
    pub vendor_id: u16,
    pub device_id: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_driver: Option<String>,
    /// For an AMD GPU, whether the kernel's compute driver lists it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_kfd_topology: Option<bool>,
    /// The size in bytes of the largest window (BAR) through which the CPU reaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_bar: Option<u64>,
    /// True if it does not answer on the bus. That is looked at only when a GPU is missing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_powered_off: bool,
}

/// A GPU that is part of a board's main chip, as on most ARM machines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct BoardGpu {
    /// Such as `panfrost`, or `mali` for Arm's own.
    pub kernel_driver: String,
    /// The device node that belongs to it, which may be absent.
    pub node: String,
}

/// A file under `/dev` through which drivers reach a GPU.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DeviceNode {
    pub path: String,
    pub access: Access,
    /// The permission bits, such as 432 for `rw-rw----`.
    pub mode: u32,
    pub group_id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Whether `/etc/group` lists the user in that group. It takes effect at the next login.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub group_is_joined: bool,
    /// For a render node, the PCI address of its GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpu: Option<String>,
    /// For a render node, its kernel driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_driver: Option<String>,
}

/// Whether the user may read and write a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Granted,
    /// By the file's permissions.
    Denied,
    /// By the device filter of a container or a batch job.
    Filtered,
    #[default]
    #[serde(other)]
    Unknown,
}

/// What a device node is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `/dev/dri/renderD128` and its siblings.
    Render,
    /// The way into AMD's compute driver.
    Kfd,
    /// `/dev/nvidia0` and its siblings.
    NvidiaGpu,
    NvidiaControl,
    NvidiaUvm,
    /// The way to the GPUs of Windows, under WSL 2.
    Dxg,
    /// The node of a board maker's own kernel driver, such as `/dev/mali0`.
    Board,
}

impl Gpu {
    pub fn vendor(&self) -> Option<Vendor> {
        Vendor::with_pci_id(self.vendor_id.into())
    }
}

impl BoardGpu {
    pub fn vendor(&self) -> Option<Vendor> {
        Vendor::of_board_driver(&self.kernel_driver)
    }
}

impl NodeKind {
    pub fn of(path: &str) -> Option<Self> {
        match file_name(path).trim_end_matches(|c: char| c.is_ascii_digit()) {
            "renderD" => Some(Self::Render),
            "kfd" => Some(Self::Kfd),
            "nvidia" => Some(Self::NvidiaGpu),
            "nvidiactl" => Some(Self::NvidiaControl),
            "nvidia-uvm" => Some(Self::NvidiaUvm),
            "dxg" => Some(Self::Dxg),
            "mali" | "kgsl-3d" | "galcore" => Some(Self::Board),
            _ => None,
        }
    }
}

impl DeviceNode {
    pub fn kind(&self) -> Option<NodeKind> {
        NodeKind::of(&self.path)
    }
}
