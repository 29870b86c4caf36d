//! What the operating system says about the things that OpenCL depends on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LoadErrorKind, Loader, Vendor};

/// Facts about the machine. From `gpus` on, they are recorded on Linux alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Host {
    /// Such as `linux`, `macos` or `windows`.
    pub os: String,
    pub architecture: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distribution: Option<Distribution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<String>,
    pub superuser: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Sandbox>,
    /// The batch system whose job this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduler: Option<String>,
    /// The variables that steer loaders and drivers, and no others.
    pub variables: BTreeMap<String, String>,
    /// The display controllers and accelerators on the PCI bus. Absent when the bus cannot be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<Vec<Gpu>>,
    /// The files under `/dev` through which drivers reach GPUs.
    pub nodes: Vec<DeviceNode>,
    /// The version of NVIDIA's kernel module, if it is loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nvidia_module: Option<String>,
    /// How often the machine has slept since it started.
    pub suspends: u64,
    /// The loaders, drivers and drivers' compilers that are installed, in use or not.
    pub libraries: Vec<Library>,
    /// The folder that the loader reads, and the system's own. One that does not exist is left out.
    pub vendors_folders: Vec<VendorsFolder>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Distribution {
    pub name: String,
    /// Its own id in `os-release`, then those of the distributions that it is like.
    pub ids: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sandbox {
    Docker,
    Podman,
    Kubernetes,
    Apptainer,
    Flatpak,
    Snap,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DeviceNode {
    pub path: String,
    pub access: Access,
    /// The permission bits, such as 432 for `rw-rw----`.
    pub mode: u32,
    pub group_id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// For a render node, the PCI address of its GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpu: Option<String>,
    /// For a render node, its kernel driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_driver: Option<String>,
}

/// Whether the user may read and write a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Library {
    pub path: String,
    /// `path` with links resolved.
    pub target: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct VendorsFolder {
    pub path: String,
    /// Why it could not be listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The `.icd` files, and others that hold a library's name.
    pub files: Vec<VendorsFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct VendorsFile {
    pub path: String,
    /// Its exact text, unless it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Host {
    /// The name under which programs look for the loader on Linux.
    pub const LOADER: &str = "libOpenCL.so.1";
    /// Where distributions keep their `.icd` files.
    pub const SYSTEM_FOLDERS: [&str; 2] = [
        "/etc/OpenCL/vendors",
        "/run/opengl-driver/etc/OpenCL/vendors",
    ];

    pub fn is_linux(&self) -> bool {
        self.os == "linux"
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    pub fn gpus_of(&self, vendor: Vendor) -> impl Iterator<Item = &Gpu> {
        self.gpus
            .iter()
            .flatten()
            .filter(move |gpu| gpu.vendor() == Some(vendor))
    }

    pub fn node(&self, path: &str) -> Option<&DeviceNode> {
        self.nodes.iter().find(|node| node.path == path)
    }

    pub fn libraries_named(&self, name: &str) -> impl Iterator<Item = &Library> {
        self.libraries.iter().filter(move |library| {
            library
                .path
                .strip_suffix(name)
                .is_some_and(|rest| rest.ends_with('/'))
        })
    }

    /// The file that was taken for the loader, if there is one and it does not work.
    pub fn broken_loader(&self, loader: &Loader) -> Option<&str> {
        let error = loader
            .error
            .as_ref()
            .filter(|error| !error.message.contains("No such file"))?;
        // What the variable names is tried first, and is passed over unless it opens.
        let chosen = self
            .variable("OPENCL_DYLIB_PATH")
            .filter(|it| !it.is_empty() && error.kind == LoadErrorKind::NotALoader);
        chosen.or_else(|| Some(&self.libraries_named(Self::LOADER).next()?.path))
    }

    pub fn vendors_folder(&self, path: &str) -> Option<&VendorsFolder> {
        self.vendors_folders
            .iter()
            .find(|folder| folder.is_at(path))
    }
}

impl Sandbox {
    pub fn name(self) -> &'static str {
        match self {
            Self::Docker => "Docker",
            Self::Podman => "Podman",
            Self::Kubernetes => "Kubernetes",
            Self::Apptainer => "Apptainer",
            Self::Flatpak => "Flatpak",
            Self::Snap => "a snap",
            Self::Other => "a container",
        }
    }
}

impl Gpu {
    pub fn vendor(&self) -> Option<Vendor> {
        Vendor::with_id(self.vendor_id.into())
    }
}

impl VendorsFolder {
    pub fn is_at(&self, path: &str) -> bool {
        self.path.trim_end_matches('/') == path.trim_end_matches('/')
    }
}

impl VendorsFile {
    /// Whether a person or a package manager has renamed it to put it out of use.
    pub fn is_set_aside(&self) -> bool {
        [
            "disable", "disabled", "off", "bak", "backup", "old", "orig", "save", "dist", "~",
        ]
        .iter()
        .any(|end| self.path.ends_with(end))
    }

    /// The library that the file was meant to name, whatever stands around it.
    pub fn library(&self) -> Option<&str> {
        let lines = self.text.as_ref()?.lines();
        let mut names = lines.map(|line| {
            line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'".contains(c))
        });
        names.find(|name| !name.is_empty() && !name.starts_with('#'))
    }
}
