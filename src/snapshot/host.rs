//! What the operating system says about the things that OpenCL depends on.

use serde::{Deserialize, Serialize};

use super::display_adapter::DisplayAdapter;
use super::driver::Loader;
use super::gpu::{BoardGpu, DeviceNode, Gpu, NodeKind};
use super::linker::{self, LinkerError};
use super::load_error::LoadErrorKind;
use super::loader_rules::{self, Variables};
use super::paths::file_name;
use super::program::Program;
use super::release::Release;
use super::runtime::Runtime;
use super::sandbox::Sandbox;

/// Facts about the machine. From `gpus` on, all but `layers` are recorded on Linux alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// Inside Flatpak, the application's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flatpak_id: Option<String>,
    /// The batch system whose job this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduler: Option<String>,
    /// The variables that steer loaders and drivers, and no others.
    pub variables: Variables,
    /// On Windows, the display adapters that are present.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_adapters: Option<Vec<DisplayAdapter>>,
    /// The display controllers and accelerators on the PCI bus. Absent when the bus cannot be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<Vec<Gpu>>,
    /// The GPUs that are part of the main chip.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub board_gpus: Vec<BoardGpu>,
    /// The files under `/dev` through which drivers reach GPUs.
    pub nodes: Vec<DeviceNode>,
    /// The version of NVIDIA's kernel module, if it is loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nvidia_module: Option<String>,
    /// Whether that is NVIDIA's open module, as opposed to the proprietary one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nvidia_module_is_open: Option<bool>,
    /// Whether the kernel refuses modules that are not signed, as it does under Secure Boot.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub signed_modules_only: bool,
    /// The GPU modules that a setting keeps from loading.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked_modules: Vec<BlockedModule>,
    /// The GPU modules that are not installed for the running kernel.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub absent_modules: Vec<String>,
    /// How often the machine has slept since it started.
    pub suspends: u64,
    /// Present under WSL 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wsl: Option<Wsl>,
    /// The loaders, drivers and drivers' compilers that are installed, in use or not.
    pub libraries: Vec<Library>,
    /// The files that are named like a library which a driver does not find.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namesakes: Vec<Namesake>,
    /// Of the files that a driver names or is refused, those that the user may not open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed_files: Vec<DeviceNode>,
    /// Of the files that a driver names, those that are not there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub absent_files: Vec<String>,
    /// The folder that the loader reads, and the system's own. One that does not exist is left out.
    pub vendors_folders: Vec<VendorsFolder>,
    /// The layers that a loader is told to put between programs and drivers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    /// The folders that drivers write to, and cannot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unwritable_folders: Vec<UnwritableFolder>,
    /// The conda environment that is active or that the loader belongs to, if it has a loader.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conda: Option<CondaEnvironment>,
    /// The application that `doctor` was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Distribution {
    pub name: String,
    /// Its own id in `os-release`, then those of the distributions that it is like.
    pub ids: Vec<String>,
    /// Such as `13` or `24.04`. A rolling distribution has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct BlockedModule {
    pub module: String,
    /// The words that block it, such as `nomodeset` or `blacklist amdgpu`.
    pub setting: String,
    /// The file in a `modprobe.d` folder that has them. Absent for the kernel's command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Wsl {
    /// Whether `/usr/lib/wsl` is there, through which Windows lends its graphics libraries.
    pub has_libraries: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Library {
    pub path: String,
    /// `path` with links resolved.
    pub target: String,
    /// A driver's release. It is looked up only when a GPU is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
}

/// Another version of a library, a build for another word size, or a copy in another place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Namesake {
    pub path: String,
    /// Its word size in bits, if that is not the word size of clexplore.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_word_size: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct VendorsFolder {
    pub path: String,
    /// Why it could not be listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The `.icd` files, and others that hold a library's name.
    pub files: Vec<VendorsFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct VendorsFile {
    pub path: String,
    /// Its exact text, unless it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// True if the file is set aside, and the library that it names was looked for and not found.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub library_not_found: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Layer {
    pub library: String,
    /// The `.lay` file or the registry key that names it. Absent if `OPENCL_LAYERS` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct UnwritableFolder {
    pub path: String,
    /// The variable that sends drivers to another folder, such as `TMPDIR`.
    pub variable: String,
    pub obstacle: WriteObstacle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WriteObstacle {
    /// The file system is mounted read-only.
    ReadOnly,
    /// The user may not write there.
    Denied,
    Full,
    /// The folder for temporary files does not exist.
    Absent,
    /// Files can be written there, and a kernel that was compiled into one cannot be run.
    NoExec,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CondaEnvironment {
    pub prefix: String,
    /// The environment's own OpenCL loader, which its programs use.
    pub loader: String,
    /// Whether its vendors folder leads on to the system's, as the package `ocl-icd-system` arranges.
    pub sees_system_drivers: bool,
    /// Whether it has drivers of its own.
    pub has_drivers: bool,
}

impl Host {
    pub fn is_linux(&self) -> bool {
        self.os == "linux"
    }

    pub fn is_windows(&self) -> bool {
        self.os == "windows"
    }

    /// Whether a sandbox or a scheduler decides which GPUs are in reach.
    pub fn is_confined(&self) -> bool {
        self.sandbox.is_some() || self.scheduler.is_some()
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The folders of `LD_LIBRARY_PATH`, as they are written there.
    pub fn search_folders(&self) -> Vec<&str> {
        loader_rules::list_in(&self.variables, linker::SEARCH_PATH).collect()
    }

    /// The libraries of `LD_PRELOAD`, which spaces may separate too.
    pub fn preloads(&self) -> Vec<&str> {
        let entries = loader_rules::list_in(&self.variables, linker::PRELOAD);
        entries.flat_map(str::split_whitespace).collect()
    }

    pub fn has_node(&self, kind: NodeKind) -> bool {
        self.nodes.iter().any(|node| node.kind() == Some(kind))
    }

    pub fn libraries_named(&self, name: &str) -> impl Iterator<Item = &Library> {
        self.libraries
            .iter()
            .filter(move |library| file_name(&library.path) == name)
    }

    /// The installed libraries of a family of drivers, registered or not.
    pub fn libraries_of(&self, runtime: Runtime) -> impl Iterator<Item = &Library> {
        self.libraries
            .iter()
            .filter(move |library| Runtime::of_library(&library.path) == Some(runtime))
    }

    /// The file that was taken for the loader, if there is one and it does not work.
    pub fn broken_loader(&self, loader: &Loader) -> Option<&str> {
        let error = loader.error.as_ref()?;
        let linker_error = LinkerError::parse(&error.message);
        let missing_name = linker_error.missing_file().map(file_name);
        if missing_name.is_some_and(|name| name.starts_with(loader_rules::LOADER_LINK_NAME)) {
            return None;
        }
        // What the variable names is tried first, and is passed over unless it opens.
        let chosen = self.variable(loader_rules::LOADER_PATH);
        if error.kind == LoadErrorKind::NotALoader && chosen.is_some_and(|path| !path.is_empty()) {
            return chosen;
        }
        let first = self.libraries_named(loader_rules::LOADER_NAME).next()?;
        Some(&first.path)
    }

    pub fn vendors_folder(&self, path: &str) -> Option<&VendorsFolder> {
        self.vendors_folders
            .iter()
            .find(|folder| folder.is_at(path))
    }

    /// The files of all vendors folders, whether or not the loader reads them.
    pub fn vendors_files(&self) -> impl Iterator<Item = &VendorsFile> {
        self.vendors_folders.iter().flat_map(|folder| &folder.files)
    }
}

impl Namesake {
    /// As many as are recorded, and as are read from a file.
    pub const MOST: usize = 64;
}

impl VendorsFolder {
    pub fn is_at(&self, path: &str) -> bool {
        self.path.trim_end_matches('/') == path.trim_end_matches('/')
    }
}

impl VendorsFile {
    /// Whether a person or a package manager has renamed it to put it out of use.
    pub fn is_set_aside(&self) -> bool {
        const ENDINGS: [&str; 10] = [
            "disable", "disabled", "off", "bak", "backup", "old", "orig", "save", "dist", "~",
        ];
        ENDINGS.iter().any(|ending| self.path.ends_with(ending))
    }

    /// The library that the file was meant to name, whatever stands around it.
    pub fn library(&self) -> Option<&str> {
        let is_stray = |c: char| c.is_whitespace() || "\u{feff}\"'".contains(c);
        let lines = self.text.as_ref()?.lines();
        lines
            .map(|line| line.trim_matches(is_stray))
            .find(|name| !name.is_empty() && !name.starts_with('#'))
    }

    /// The family of the driver that it was meant to register.
    pub fn runtime(&self) -> Option<Runtime> {
        match self.library() {
            Some(library) => Runtime::of_library(library),
            None => Runtime::of_icd_file(&self.path),
        }
    }
}
