//! The loader, and the drivers that are registered with it.

use serde::{Deserialize, Serialize};

use super::failure::{FailureKind, Fault};
use super::ignored_driver::IgnoredDriver;
use super::linker::LinkerError;
use super::load_error::{LoadError, LoadErrorKind};
use super::paths::{file_name, is_icd_file};
use super::runtime::Runtime;

/// The library that applications link to, which finds the drivers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Loader {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<LoaderFamily>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opencl_version: Option<String>,
    /// The folder in which this loader looks for `.icd` files, given the environment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendors_folder: Option<String>,
    /// The variable that chose that folder, unless it is the built-in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendors_variable: Option<String>,
    /// The registrations that the loader of Windows passes over without loading their library.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_drivers: Vec<IgnoredDriver>,
    /// Why no loader could be opened, in the dynamic linker's words.
    #[serde(flatten)]
    pub error: Option<LoadError>,
}

/// Loaders differ in the variables that they read and in how they order platforms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LoaderFamily {
    OclIcd,
    /// The Khronos loader and its descendants, such as NVIDIA's and Intel's.
    Khronos,
    /// Apple's framework, or a driver that is installed in the loader's place.
    Other,
    /// A name from a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Driver {
    /// The `.icd` file, variable or registry key that names the library.
    pub registration: String,
    /// The library exactly as it is named there.
    #[serde(default)]
    pub library: String,
    pub status: DriverStatus,
    /// The file that the dynamic linker found for `library`, with links resolved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Why it did not load, in the dynamic linker's words where it gave any.
    #[serde(flatten)]
    pub error: Option<LoadError>,
    /// The end of what the driver printed in a process of its own, if it gave no device there.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DriverStatus {
    Ok,
    /// It loads and offers no platform, as a driver does without its hardware.
    NoPlatform,
    /// The registration is unusable, or the dynamic linker refused the library.
    NotLoaded,
    /// The library loads, and lacks a driver's entry points.
    NotADriver,
    Crashed,
    TimedOut,
    Exited,
    /// It was still answering, call by slow call, when the timeout ran out.
    TooSlow,
    /// The probe ended before it came to this driver, or the status is from a later release.
    #[serde(other)]
    Unknown,
}

impl Driver {
    /// A driver of which only the registration is known.
    pub fn registered(registration: &str, library: String) -> Self {
        let registration = registration.to_owned();
        Self {
            registration,
            library,
            status: DriverStatus::Unknown,
            path: None,
            error: None,
            output: String::new(),
            faults: Vec::new(),
        }
    }

    /// The `.icd` file's name, or the library's when a variable or the registry names it.
    pub fn name(&self) -> &str {
        file_name(if is_icd_file(&self.registration) {
            &self.registration
        } else {
            &self.library
        })
    }

    /// Whether a graphics driver of Windows has registered it, in a key of its own.
    pub fn is_of_display_adapter(&self) -> bool {
        self.registration.starts_with(r"HKLM\SYSTEM\")
    }

    pub fn runtime(&self) -> Option<Runtime> {
        Runtime::of_library(&self.library)
    }

    /// Why the dynamic linker refused its library, if it did.
    pub fn linker_error(&self) -> Option<LinkerError> {
        let error = self.error.as_ref()?;
        (error.kind == LoadErrorKind::Linker).then(|| LinkerError::parse(&error.message))
    }

    pub fn failed(&self) -> bool {
        !matches!(
            self.status,
            DriverStatus::Ok | DriverStatus::NoPlatform | DriverStatus::Unknown
        )
    }

    /// The first fault sets the status.
    pub fn add_fault(&mut self, fault: Fault) {
        if self.faults.is_empty() {
            self.status = match fault.failure.kind {
                FailureKind::TimedOut => DriverStatus::TimedOut,
                FailureKind::Exited => DriverStatus::Exited,
                FailureKind::TooSlow => DriverStatus::TooSlow,
                _ => DriverStatus::Crashed,
            };
        }
        self.faults.push(fault);
    }
}
