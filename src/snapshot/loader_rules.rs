//! What an OpenCL loader does with a given environment.
//!
//! There are two families of loaders, and they read the same variables differently. Only this module
//! and `loader_build` know how. They read no file and no variable: callers pass in what they saw.
//!
//! | | ocl-icd | Khronos, NVIDIA, Intel |
//! | --- | --- | --- |
//! | `OCL_ICD_VENDORS` | a folder, an `.icd` file or a library | a folder (NVIDIA's needs a final `/`) |
//! | `OCL_ICD_VENDORS`, empty | the built-in folder | no folder |
//! | `OPENCL_VENDOR_PATH` | replaces the built-in folder | ignored |
//! | `OCL_ICD_FILENAMES` | ignored up to 2.3.4, then the same | libraries that are loaded first |

use std::collections::BTreeMap;

use super::paths::{file_name, is_icd_file};

pub const VENDORS: &str = "OCL_ICD_VENDORS";
pub const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
pub const FILENAMES: &str = "OCL_ICD_FILENAMES";
/// Libraries that stand between the program and every driver.
pub const LAYERS: &str = "OPENCL_LAYERS";
/// Replaces the folder of `.lay` files.
pub const LAYER_PATH: &str = "OPENCL_LAYER_PATH";
/// Can stop ocl-icd from putting the platforms with the most GPUs first.
pub const PLATFORM_SORT: &str = "OCL_ICD_PLATFORM_SORT";
/// Chooses the loader for clexplore itself, through the `cl3` crate. Other programs ignore it.
pub const LOADER_PATH: &str = "OPENCL_DYLIB_PATH";

/// Every variable that chooses a loader or steers one.
pub const VARIABLES: [&str; 8] = [
    VENDORS,
    VENDOR_PATH,
    FILENAMES,
    LAYERS,
    LAYER_PATH,
    LOADER_PATH,
    PLATFORM_SORT,
    "OCL_ICD_DEFAULT_PLATFORM",
];

/// The name under which programs look for the loader on Linux.
pub const LOADER_NAME: &str = "libOpenCL.so.1";
/// The name that a few programs use instead. Distributions count it among the development files.
pub const LOADER_LINK_NAME: &str = "libOpenCL.so";
/// Where most distributions keep their `.icd` files.
pub const DEFAULT_FOLDER: &str = "/etc/OpenCL/vendors";
/// The default folder, and that of NixOS.
pub const SYSTEM_FOLDERS: [&str; 2] = [DEFAULT_FOLDER, "/run/opengl-driver/etc/OpenCL/vendors"];
/// A link in a conda environment's vendors folder, through which its loader reads the system's too.
pub const CONDA_SYSTEM_LINK: &str = "ocl-icd-system";
/// Each `.lay` file in this folder names a layer that newer loaders put into every program.
#[cfg(unix)]
pub const LAYERS_FOLDER: &str = "/etc/OpenCL/layers";
/// On Windows, each value under this key is named after a driver's library.
pub const KHRONOS_KEY: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";
/// On Windows, each DWORD under this key is named after a layer that goes into every program.
#[cfg(windows)]
pub const LAYERS_KEY: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Layers";

const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// The variables of a process, by name.
pub type Variables = BTreeMap<String, String>;

/// Variables to set or, where the value is `None`, to unset.
pub type EnvironmentChanges = BTreeMap<String, Option<String>>;

/// The entries of a variable that holds a list of paths.
pub fn list_in<'a>(
    variables: &'a Variables,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = variables.get(name).map_or("", String::as_str);
    list.split(LIST_SEPARATOR).filter(|entry| !entry.is_empty())
}

/// Makes any loader load this library and no other driver.
pub fn load_alone(library: &str) -> EnvironmentChanges {
    // Most loaders heed one of the two variables, and find nothing through the other. A recent
    // ocl-icd heeds both, and lists the driver's platforms twice.
    EnvironmentChanges::from([
        (VENDORS.to_owned(), Some(library.to_owned())),
        (FILENAMES.to_owned(), Some(library.to_owned())),
    ])
}

/// Makes any loader load the drivers that are registered in this folder, and no others.
pub fn load_folder_alone(folder: &str) -> EnvironmentChanges {
    let mut changes = read_folder(folder);
    changes.insert(FILENAMES.to_owned(), None);
    changes
}

/// Makes any loader read this folder in place of its own.
pub fn read_folder(folder: &str) -> EnvironmentChanges {
    let with_slash = format!("{}/", folder.trim_end_matches('/'));
    EnvironmentChanges::from([(VENDORS.to_owned(), Some(with_slash))])
}

/// Makes a loader of the Khronos family read its built-in folder.
pub fn read_built_in_folder() -> EnvironmentChanges {
    EnvironmentChanges::from([(VENDORS.to_owned(), None)])
}

/// Makes ocl-icd load this library, which it can do only in place of all others.
pub fn load_with_ocl_icd(library: &str) -> EnvironmentChanges {
    EnvironmentChanges::from([(VENDORS.to_owned(), Some(library.to_owned()))])
}

/// Makes a loader of the Khronos family load this library before the others.
pub fn load_first(library: &str) -> EnvironmentChanges {
    EnvironmentChanges::from([(FILENAMES.to_owned(), Some(library.to_owned()))])
}

/// A setting that ocl-icd obeys and the Khronos family does not. Each names what ocl-icd would read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OclIcdSetting<'a> {
    BuiltInFolder,
    Folder(&'a str),
    /// Of that family, only NVIDIA's loader fails on this.
    FolderWithoutSlash(&'a str),
    IcdFile(&'a str),
    Library(&'a str),
}

pub fn setting_only_for_ocl_icd(
    variables: &Variables,
    is_folder: impl Fn(&str) -> bool,
) -> Option<OclIcdSetting<'_>> {
    let Some(value) = variables.get(VENDORS) else {
        let folder = variables.get(VENDOR_PATH).filter(|path| !path.is_empty())?;
        return Some(OclIcdSetting::Folder(folder));
    };
    if value.is_empty() {
        Some(OclIcdSetting::BuiltInFolder)
    } else if is_folder(value) {
        (!value.ends_with('/')).then_some(OclIcdSetting::FolderWithoutSlash(value))
    } else if is_icd_file(value) {
        Some(OclIcdSetting::IcdFile(value))
    } else {
        value
            .contains(".so")
            .then_some(OclIcdSetting::Library(value))
    }
}

/// Whether a library has the name of a loader for Linux. Python's wheels rename it, as in `libOpenCL-a5a9c2e2.so.1`.
pub fn is_loader_file(path: &str) -> bool {
    let name = file_name(path);
    name.starts_with(LOADER_LINK_NAME) || name.starts_with("libOpenCL-")
}

/// Makes any loader leave out every layer.
pub fn without_layers() -> EnvironmentChanges {
    // An empty value would mean the default folder, so the variable names one that cannot exist.
    EnvironmentChanges::from([
        (LAYERS.to_owned(), None),
        (LAYER_PATH.to_owned(), Some("/dev/null/".to_owned())),
    ])
}
