//! The drivers that a loader will try, found the way that loader finds them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::model::{Driver, DriverStatus, Host, LoadError, LoadErrorKind, Loader, LoaderFamily};

const DEFAULT_FOLDER: &str = Host::SYSTEM_FOLDERS[0];
/// No path is longer.
const ICD_FILE_LIMIT: u64 = 4096;

/// Describes the loader at `path`, and lists its drivers in the order in which it loads them.
///
/// A loader tells its name only after it has loaded every driver, which may never happen, and its folder not at all.
/// Both are read off its file instead.
pub fn survey(path: Option<String>) -> (Loader, Vec<Driver>) {
    let image = path
        .as_ref()
        .and_then(|path| fs::read(path).ok())
        .unwrap_or_default();
    let strings = image
        .split(|byte| *byte == 0)
        .filter(|bytes| bytes.len() > 14);
    let strings: Vec<&str> = strings
        .filter_map(|bytes| str::from_utf8(bytes).ok())
        .collect();
    let mentions = |variable| strings.iter().any(|text| text.ends_with(variable));
    let built_in = strings
        .iter()
        .find(|text| text.starts_with('/') && text.trim_end_matches('/').ends_with("/vendors"));
    let built_in = PathBuf::from(built_in.unwrap_or(&DEFAULT_FOLDER));

    let (family, folder, drivers) = if cfg!(windows) {
        (
            LoaderFamily::Khronos,
            None,
            named_in_variable().chain(in_windows_registry()).collect(),
        )
    } else if mentions("OPENCL_VENDOR_PATH") {
        let (folder, drivers) = for_ocl_icd(built_in);
        (LoaderFamily::OclIcd, folder, drivers)
    } else if mentions("OCL_ICD_VENDORS") || mentions("OCL_ICD_FILENAMES") {
        let folder = env::var_os("OCL_ICD_VENDORS").map_or(built_in, PathBuf::from);
        let drivers = named_in_variable()
            .chain(in_folder(&folder, LoaderFamily::Khronos))
            .collect();
        (LoaderFamily::Khronos, Some(folder), drivers)
    } else {
        (LoaderFamily::Other, None, Vec::new())
    };
    let vendors_folder = folder.map(|folder| folder.display().to_string());
    (
        Loader {
            path,
            family: Some(family),
            vendors_folder,
            ..Loader::default()
        },
        drivers,
    )
}

/// Here `OCL_ICD_VENDORS` may name a folder, one `.icd` file or one library.
fn for_ocl_icd(built_in: PathBuf) -> (Option<PathBuf>, Vec<Driver>) {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let usual = variable("OPENCL_VENDOR_PATH").unwrap_or(built_in);
    let folder = match variable("OCL_ICD_VENDORS") {
        Some(file) if !file.is_dir() && is_icd_file(&file) => {
            let in_usual = Some(usual.join(&file))
                .filter(|path| file.components().count() == 1 && path.exists());
            return (
                None,
                vec![from_icd_file(
                    &in_usual.unwrap_or(file),
                    LoaderFamily::OclIcd,
                )],
            );
        }
        Some(library) if !library.is_dir() => {
            return (
                None,
                vec![Driver::registered(
                    "OCL_ICD_VENDORS",
                    library.display().to_string(),
                )],
            );
        }
        chosen => chosen.unwrap_or(usual),
    };
    let drivers = in_folder(&folder, LoaderFamily::OclIcd).collect();
    (Some(folder), drivers)
}

fn named_in_variable() -> impl Iterator<Item = Driver> {
    let list = env::var_os("OCL_ICD_FILENAMES").unwrap_or_default();
    let libraries: Vec<_> = env::split_paths(&list)
        .filter(|library| !library.as_os_str().is_empty())
        .collect();
    libraries
        .into_iter()
        .map(|library| Driver::registered("OCL_ICD_FILENAMES", library.display().to_string()))
}

pub fn is_icd_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "icd")
}

/// Unsorted, as the loaders take them.
fn in_folder(folder: &Path, family: LoaderFamily) -> impl Iterator<Item = Driver> + use<> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    paths
        .filter(|path| is_icd_file(path))
        .map(move |path| from_icd_file(&path, family))
}

/// No loader trims anything but one line feed, so a carriage return or a space stays in the library's name.
fn from_icd_file(path: &Path, family: LoaderFamily) -> Driver {
    let registration = path.display().to_string();
    let refused = |kind, message: String| Driver {
        status: DriverStatus::NotLoaded,
        error: Some(LoadError::new(kind, message)),
        ..Driver::registered(&registration, String::new())
    };
    let text = match read_start(path) {
        Ok(text) => text,
        Err(error) => {
            let kind = match error.kind() {
                io::ErrorKind::PermissionDenied => LoadErrorKind::FileDenied,
                _ => LoadErrorKind::FileUnreadable,
            };
            return refused(kind, format!("cannot read the file: {error}"));
        }
    };
    let library = match family {
        LoaderFamily::OclIcd => text.split('\n').next(),
        _ => text.strip_suffix('\n'),
    };
    match library.unwrap_or(&text) {
        "" => refused(
            LoadErrorKind::FileEmpty,
            "the file's first line names no library".to_owned(),
        ),
        library => Driver::registered(&registration, library.to_owned()),
    }
}

pub fn read_start(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(ICD_FILE_LIMIT)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The libraries under the Khronos key whose value, 0, switches them on.
#[cfg(windows)]
fn in_windows_registry() -> Vec<Driver> {
    const KEY: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
    let Ok(key) = winreg::RegKey::predef(winreg::enums::HKEY_LOCAL_MACHINE).open_subkey(KEY) else {
        return Vec::new();
    };
    let libraries = key.enum_values().flatten().map(|(library, _)| library);
    let enabled = libraries.filter(|library| {
        key.get_value::<u32, _>(library)
            .is_ok_and(|value| value == 0)
    });
    enabled
        .map(|library| Driver::registered(&format!(r"HKLM\{KEY}"), library))
        .collect()
}

#[cfg(not(windows))]
fn in_windows_registry() -> Vec<Driver> {
    Vec::new()
}
