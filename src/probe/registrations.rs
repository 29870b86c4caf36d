//! The drivers that a loader will try, found the way that loader finds them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::model::loader_rules::{self, DriverSource, LoaderBuild, Variables};
use crate::model::{
    Driver, DriverStatus, LoadError, LoadErrorKind, Loader, LoaderFamily, is_icd_file,
};

/// No path is longer.
const ICD_FILE_LIMIT: u64 = 4096;

/// Describes the loader at `path`, and lists its drivers in the order in which it loads them.
pub fn survey(path: Option<String>) -> (Loader, Vec<Driver>) {
    let variables = own_variables();
    let (family, sources) = if cfg!(windows) {
        let sources = loader_rules::libraries_in_variable(&variables);
        (LoaderFamily::Khronos, sources)
    } else {
        let contents = path.as_ref().and_then(|path| fs::read(path).ok());
        let build = LoaderBuild::from_file_contents(&contents.unwrap_or_default());
        let sources = build.driver_sources(&variables, |path| Path::new(path).is_dir());
        (build.family, sources)
    };

    let mut loader = Loader {
        path,
        family: Some(family),
        ..Loader::default()
    };
    let mut drivers = Vec::new();
    for source in sources {
        match source {
            DriverSource::Library { variable, library } => {
                drivers.push(Driver::registered(variable, library));
            }
            DriverSource::IcdFile { file, folder } => {
                drivers.push(from_icd_file(&locate(&file, &folder), family));
            }
            DriverSource::Folder { path, variable } => {
                drivers.extend(in_folder(Path::new(&path), family));
                // The build of ocl-icd in conda follows this link, and nothing else has such a link.
                let linked = Path::new(&path).join(loader_rules::CONDA_SYSTEM_LINK);
                if family == LoaderFamily::OclIcd && variable.is_none() {
                    drivers.extend(in_folder(&linked, family));
                }
                loader.vendors_variable = variable.map(String::from);
                loader.vendors_folder = Some(path);
            }
        }
    }
    drivers.extend(in_windows_registry());
    (loader, drivers)
}

/// The environment of this process.
pub fn own_variables() -> Variables {
    let mut variables = Variables::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy().into_owned();
        variables.insert(name, value.to_string_lossy().into_owned());
    }
    variables
}

/// A file that is given by its bare name is looked for in the folder first.
fn locate(file: &str, folder: &str) -> PathBuf {
    let in_folder = Path::new(folder).join(file);
    if !file.contains('/') && in_folder.exists() {
        in_folder
    } else {
        PathBuf::from(file)
    }
}

/// The drivers of a folder, unsorted, as the loaders take them.
fn in_folder(folder: &Path, family: LoaderFamily) -> Vec<Driver> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    entries
        .flatten()
        .filter(|entry| is_icd_file(&entry.file_name().to_string_lossy()))
        .map(|entry| from_icd_file(&entry.path(), family))
        .collect()
}

fn from_icd_file(path: &Path, family: LoaderFamily) -> Driver {
    let registration = path.display().to_string();
    match library_named_in(path, family) {
        Ok(library) => Driver::registered(&registration, library),
        Err(error) => Driver {
            status: DriverStatus::NotLoaded,
            error: Some(error),
            ..Driver::registered(&registration, String::new())
        },
    }
}

fn library_named_in(path: &Path, family: LoaderFamily) -> Result<String, LoadError> {
    let text = read_start(path).map_err(|error| {
        let kind = match error.kind() {
            io::ErrorKind::PermissionDenied => LoadErrorKind::FileDenied,
            _ => LoadErrorKind::FileUnreadable,
        };
        LoadError::new(kind, format!("cannot read the file: {error}"))
    })?;
    match loader_rules::library_in_icd_file(family, &text) {
        "" => Err(LoadError::new(
            LoadErrorKind::FileEmpty,
            "the file's first line names no library",
        )),
        library => Ok(library.to_owned()),
    }
}

/// As much of a file as could be a library's path.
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
