//! What an OpenCL loader does with a given environment.
//!
//! There are two families of loaders, and they read the same variables differently. This is the one
//! place that knows how. It reads no file and no variable itself: callers pass in what they saw.
//!
//! | | ocl-icd | Khronos, NVIDIA, Intel |
//! | --- | --- | --- |
//! | `OCL_ICD_VENDORS` | a folder, an `.icd` file or a library | a folder (NVIDIA's needs a final `/`) |
//! | `OCL_ICD_VENDORS`, empty | the built-in folder | no folder |
//! | `OPENCL_VENDOR_PATH` | replaces the built-in folder | ignored |
//! | `OCL_ICD_FILENAMES` | ignored up to 2.3.4, then the same | libraries that are loaded first |

use std::collections::BTreeMap;

use super::driver::LoaderFamily;
use super::paths::{file_name, is_icd_file};

pub const VENDORS: &str = "OCL_ICD_VENDORS";
pub const VENDOR_PATH: &str = "OPENCL_VENDOR_PATH";
pub const FILENAMES: &str = "OCL_ICD_FILENAMES";
/// Libraries that stand between the program and every driver.
pub const LAYERS: &str = "OPENCL_LAYERS";
/// Replaces [`LAYERS_FOLDER`].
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
pub const LAYERS_FOLDER: &str = "/etc/OpenCL/layers";
/// On Windows, each value under this key is named after a driver's library.
pub const KHRONOS_KEY: &str = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors";
/// On Windows, the value in a display adapter's key that names the library for 64-bit programs.
pub const ADAPTER_VALUE: &str = "OpenCLDriverName";

const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// The variables of a process, by name.
pub type Variables = BTreeMap<String, String>;

/// Variables to set or, where the value is `None`, to unset.
pub type EnvironmentChanges = BTreeMap<String, Option<String>>;

/// A place in which a loader looks for drivers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DriverSource {
    /// A library that a variable names.
    Library {
        variable: &'static str,
        library: String,
    },
    /// One `.icd` file. A bare name is looked for in `folder` first.
    IcdFile { file: String, folder: String },
    /// Every `.icd` file of a folder.
    Folder {
        path: String,
        /// The variable that chose the folder, unless it is the built-in one.
        variable: Option<&'static str>,
    },
}

/// What a loader's own file tells about it.
///
/// A loader gives its name only after it has loaded every driver, which may never happen, and it
/// never tells its folder. Both show in the strings that it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoaderBuild {
    pub family: LoaderFamily,
    pub built_in_folder: String,
    /// Whether it heeds [`FILENAMES`], which ocl-icd does since 2.3.5.
    pub reads_filenames: bool,
}

impl LoaderBuild {
    pub fn from_file_contents(contents: &[u8]) -> Self {
        let strings: Vec<&str> = contents
            .split(|byte| *byte == 0)
            .filter(|bytes| bytes.len() >= VENDORS.len())
            .filter_map(|bytes| str::from_utf8(bytes).ok())
            .collect();
        let mentions = |variable| strings.iter().any(|text| text.ends_with(variable));
        let family = if mentions(VENDOR_PATH) {
            LoaderFamily::OclIcd
        } else if mentions(VENDORS) || mentions(FILENAMES) {
            LoaderFamily::Khronos
        } else {
            LoaderFamily::Other
        };
        let folder = strings.iter().find(|text| is_vendors_folder(text));
        Self {
            family,
            built_in_folder: folder.unwrap_or(&DEFAULT_FOLDER).to_string(),
            reads_filenames: family == LoaderFamily::Khronos || mentions(FILENAMES),
        }
    }

    /// Where this loader looks for drivers, in its order.
    pub fn driver_sources(
        &self,
        variables: &Variables,
        is_folder: impl Fn(&str) -> bool,
    ) -> Vec<DriverSource> {
        let last = match self.family {
            LoaderFamily::OclIcd => self.source_for_ocl_icd(variables, is_folder),
            LoaderFamily::Khronos => self.folder_from(VENDORS, variables.get(VENDORS)),
            LoaderFamily::Other | LoaderFamily::Unknown => return Vec::new(),
        };
        let mut sources = Vec::new();
        if self.reads_filenames {
            sources.extend(libraries_in_variable(variables));
        }
        sources.push(last);
        sources
    }

    fn source_for_ocl_icd(
        &self,
        variables: &Variables,
        is_folder: impl Fn(&str) -> bool,
    ) -> DriverSource {
        let vendor_path = variables.get(VENDOR_PATH).filter(|path| !path.is_empty());
        let Some(chosen) = variables.get(VENDORS).filter(|value| !value.is_empty()) else {
            return self.folder_from(VENDOR_PATH, vendor_path);
        };
        if is_folder(chosen) {
            self.folder_from(VENDORS, Some(chosen))
        } else if is_icd_file(chosen) {
            DriverSource::IcdFile {
                file: chosen.clone(),
                folder: vendor_path.unwrap_or(&self.built_in_folder).clone(),
            }
        } else {
            DriverSource::Library {
                variable: VENDORS,
                library: chosen.clone(),
            }
        }
    }

    fn folder_from(&self, variable: &'static str, value: Option<&String>) -> DriverSource {
        DriverSource::Folder {
            path: value.unwrap_or(&self.built_in_folder).clone(),
            variable: value.map(|_| variable),
        }
    }
}

fn is_vendors_folder(text: &str) -> bool {
    text.starts_with('/') && text.trim_end_matches('/').ends_with("/vendors")
}

/// The libraries that [`FILENAMES`] has a loader load before all others.
pub fn libraries_in_variable(variables: &Variables) -> Vec<DriverSource> {
    let as_source = |library: &str| DriverSource::Library {
        variable: FILENAMES,
        library: library.to_owned(),
    };
    list_in(variables, FILENAMES).map(as_source).collect()
}

/// The entries of a variable that holds a list of paths.
pub fn list_in<'a>(
    variables: &'a Variables,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = variables.get(name).map_or("", String::as_str);
    list.split(LIST_SEPARATOR).filter(|entry| !entry.is_empty())
}

/// The name that a loader passes to the dynamic linker for an `.icd` file with this text.
///
/// No loader trims anything but one line feed, so a carriage return or a space stays in the name.
pub fn library_in_icd_file(family: LoaderFamily, text: &str) -> &str {
    let library = match family {
        LoaderFamily::OclIcd => text.split('\n').next(),
        _ => text.strip_suffix('\n'),
    };
    library.unwrap_or(text)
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

/// Makes any loader read its built-in folder.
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

/// What variables would make ocl-icd load, and a loader of the Khronos family does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissedWish<'a> {
    BuiltInFolder,
    Folder(&'a str),
    FolderWithoutSlash(&'a str),
    IcdFile(&'a str),
    Library(&'a str),
}

pub fn missed_by_khronos(
    variables: &Variables,
    is_folder: impl Fn(&str) -> bool,
) -> Option<MissedWish<'_>> {
    let Some(value) = variables.get(VENDORS) else {
        let folder = variables.get(VENDOR_PATH).filter(|path| !path.is_empty())?;
        return Some(MissedWish::Folder(folder));
    };
    if value.is_empty() {
        Some(MissedWish::BuiltInFolder)
    } else if is_folder(value) {
        (!value.ends_with('/')).then_some(MissedWish::FolderWithoutSlash(value))
    } else if is_icd_file(value) {
        Some(MissedWish::IcdFile(value))
    } else {
        value.contains(".so").then_some(MissedWish::Library(value))
    }
}

/// Whether a library has a loader's name. Python's wheels rename it, as in `libOpenCL-a5a9c2e2.so.1`.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(family: LoaderFamily, variables: &[(&str, &str)]) -> Vec<DriverSource> {
        let build = LoaderBuild {
            family,
            built_in_folder: "/built/in".to_owned(),
            reads_filenames: family == LoaderFamily::Khronos,
        };
        let mut owned = Variables::new();
        for (name, value) in variables {
            owned.insert(name.to_string(), value.to_string());
        }
        build.driver_sources(&owned, |path| path == "/mine")
    }

    fn folder(path: &str, variable: Option<&'static str>) -> DriverSource {
        let path = path.to_owned();
        DriverSource::Folder { path, variable }
    }

    fn library(variable: &'static str) -> DriverSource {
        let library = "liba.so".to_owned();
        DriverSource::Library { variable, library }
    }

    #[test]
    fn a_loader_is_known_by_the_strings_in_its_file() {
        let contents = b"OCL_ICD_VENDORS\0OPENCL_VENDOR_PATH\0/opt/env/etc/OpenCL/vendors\0";
        let build = LoaderBuild::from_file_contents(contents);
        assert_eq!(build.family, LoaderFamily::OclIcd);
        assert_eq!(build.built_in_folder, "/opt/env/etc/OpenCL/vendors");

        let build = LoaderBuild::from_file_contents(b"OCL_ICD_VENDORS\0");
        assert_eq!(build.family, LoaderFamily::Khronos);
        assert_eq!(build.built_in_folder, DEFAULT_FOLDER);
    }

    #[test]
    fn each_family_ignores_the_others_variable() {
        let variables = [(VENDOR_PATH, "/mine"), (FILENAMES, "liba.so")];
        assert_eq!(
            sources(LoaderFamily::OclIcd, &variables),
            [folder("/mine", Some(VENDOR_PATH))]
        );
        assert_eq!(
            sources(LoaderFamily::Khronos, &variables),
            [library(FILENAMES), folder("/built/in", None)]
        );
    }

    #[test]
    fn a_recent_ocl_icd_loads_the_named_libraries_first() {
        let contents = b"OCL_ICD_VENDORS\0OPENCL_VENDOR_PATH\0OCL_ICD_FILENAMES\0";
        let build = LoaderBuild::from_file_contents(contents);
        let variables = Variables::from([(FILENAMES.to_owned(), "liba.so".to_owned())]);
        assert_eq!(
            build.driver_sources(&variables, |_| false),
            [library(FILENAMES), folder(DEFAULT_FOLDER, None)]
        );
    }

    #[test]
    fn only_ocl_icd_takes_a_library_or_an_empty_value_for_the_folder() {
        let named = [(VENDORS, "liba.so")];
        assert_eq!(sources(LoaderFamily::OclIcd, &named), [library(VENDORS)]);
        assert_eq!(
            sources(LoaderFamily::Khronos, &named),
            [folder("liba.so", Some(VENDORS))]
        );

        let empty = [(VENDORS, "")];
        assert_eq!(
            sources(LoaderFamily::OclIcd, &empty),
            [folder("/built/in", None)]
        );
        assert_eq!(
            sources(LoaderFamily::Khronos, &empty),
            [folder("", Some(VENDORS))]
        );
    }
}
