//! Where one build of a Unix loader looks for drivers. [`loader_rules`](super::loader_rules) has the
//! table of how the families differ.

use super::driver::LoaderFamily;
use super::loader_rules::{DEFAULT_FOLDER, FILENAMES, VENDOR_PATH, VENDORS, Variables, list_in};
use super::paths::is_icd_file;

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
fn libraries_in_variable(variables: &Variables) -> Vec<DriverSource> {
    let as_source = |library: &str| DriverSource::Library {
        variable: FILENAMES,
        library: library.to_owned(),
    };
    list_in(variables, FILENAMES).map(as_source).collect()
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
