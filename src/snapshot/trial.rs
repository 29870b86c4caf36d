//! Further probes of a machine, each with one thing changed. They turn a guess into a proof.

use serde::{Deserialize, Serialize};

use super::failure::Fault;
use super::linker::{LinkerError, LinkerTrace};
use super::loader_rules::EnvironmentChanges;
use super::record::DeviceAt;
use super::runtime::Vendor;
use crate::catalog::query;

/// A name is repeated for each device in each trial, so only its start is kept.
const LONGEST_SUMMARY_NAME: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Trial {
    pub change: TrialKind,
    /// The one library that was loaded or, for `left_out`, the one that was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The layer, library or folder that the trial did without or, for `with_folder`, the library that
    /// it put within reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspect: Option<String>,
    /// The variables that were set or, where null, unset.
    #[serde(skip_serializing_if = "EnvironmentChanges::is_empty")]
    pub environment: EnvironmentChanges,
    /// True if it made every call that the first probe made. Otherwise it made no context.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_full: bool,
    pub devices: Vec<DeviceSummary>,
    /// The devices that passed the self-test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed: Vec<DeviceSummary>,
    /// The libraries of the drivers that loaded and did not fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub working_drivers: Vec<String>,
    /// For `unused_library`, why the dynamic linker refused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linker_error: Option<LinkerError>,
    /// The first crash, hang or exit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// What the dynamic linker did, in a trial of one driver alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<LinkerTrace>,
    /// For `system_calls`, the last few that failed for a reason that is not routine, as strace shows them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused_calls: Vec<String>,
}

/// How a trial differs from the first probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TrialKind {
    /// All drivers, in a process that exits as an application does.
    NormalExit,
    /// One registered driver, in a process that exits as an application does.
    Alone,
    /// One registered driver, under strace.
    SystemCalls,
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
    /// Without variables that change how a driver works.
    Untuned,
    RusticlEnabled,
    RocmPreVega,
    /// With ROCm told to treat the GPU as a sibling that it knows.
    RocmOverride,
    IntelAddressSpace,
    PoclCache,
    /// With a new folder in place of those that drivers write to.
    WritableFolders,
    /// Without one layer or, if it has no suspect, without all.
    WithoutLayer,
    /// Without one library of `LD_PRELOAD`.
    WithoutPreload,
    /// Without one folder of `LD_LIBRARY_PATH`.
    WithoutFolder,
    /// With the system's copy of a library in place of another.
    SystemLibrary,
    /// With one more folder in `LD_LIBRARY_PATH`, which holds a library that was not found.
    WithFolder,
    /// With a variable as the shell has it, in place of the value that the program has.
    ShellVariable,
    /// Without the libraries, the variables and the user of the program that was examined.
    WithoutProgram,
    #[default]
    #[serde(other)]
    Other,
}

/// Enough of a device to know it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DeviceSummary {
    pub platform: String,
    pub name: String,
    pub vendor_id: u64,
    pub gpu: bool,
}

impl Trial {
    /// A trial that is yet to be made, with all drivers and nothing changed.
    pub fn new(change: TrialKind) -> Self {
        Self {
            change,
            ..Self::default()
        }
    }

    /// A trial that is yet to be made, with one library alone.
    pub fn of_library(change: TrialKind, library: &str) -> Self {
        Self {
            library: Some(library.to_owned()),
            ..Self::new(change)
        }
    }

    pub fn setting(mut self, name: &str, value: &str) -> Self {
        self.environment
            .insert(name.to_owned(), Some(value.to_owned()));
        self
    }

    pub fn unsetting(mut self, name: &str) -> Self {
        self.environment.insert(name.to_owned(), None);
        self
    }

    /// Sets a variable that holds a list, or unsets it if the list is empty.
    pub fn setting_list(self, name: &str, entries: &[&str]) -> Self {
        if entries.is_empty() {
            self.unsetting(name)
        } else {
            self.setting(name, &entries.join(":"))
        }
    }

    pub fn changing(mut self, changes: EnvironmentChanges) -> Self {
        self.environment.extend(changes);
        self
    }

    pub fn suspecting(mut self, suspect: &str) -> Self {
        self.suspect = Some(suspect.to_owned());
        self
    }

    /// The library that was loaded alone, if the trial did not load all drivers.
    pub fn sole_library(&self) -> Option<&str> {
        let library = self.library.as_deref();
        library.filter(|_| self.change != TrialKind::LeftOut)
    }
}

impl DeviceSummary {
    /// The maker, if this is a GPU of a maker of PCI cards.
    pub fn gpu_vendor(&self) -> Option<Vendor> {
        Vendor::with_pci_id(self.vendor_id).filter(|_| self.gpu)
    }

    /// Drivers for boards report all sorts of vendor ids, so any other GPU counts as a board's.
    pub fn is_board_gpu(&self) -> bool {
        self.gpu && self.gpu_vendor().is_none()
    }
}

impl From<DeviceAt<'_>> for DeviceSummary {
    fn from(DeviceAt { platform, device }: DeviceAt) -> Self {
        let vendor_id = device.number(query!("CL_DEVICE_VENDOR_ID"));
        Self {
            platform: shortened(platform.name()),
            name: shortened(device.name()),
            vendor_id: vendor_id.unwrap_or_default(),
            gpu: device.has_type("CL_DEVICE_TYPE_GPU") == Some(true),
        }
    }
}

fn shortened(name: Option<&str>) -> String {
    let characters = name.unwrap_or_default().chars();
    characters.take(LONGEST_SUMMARY_NAME).collect()
}
