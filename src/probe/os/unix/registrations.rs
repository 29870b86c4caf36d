//! The drivers that a loader will try, found the way that loader finds them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::probe::registrations::{own_variables, read_start};
use crate::snapshot::loader_build::{DriverSource, LoaderBuild};
use crate::snapshot::{
    Driver, DriverStatus, LoadError, LoadErrorKind, Loader, LoaderFamily, is_icd_file,
    loader_build, loader_rules,
};

/// Describes the loader at `path`, and lists its drivers in the order in which it loads them.
pub fn survey(path: Option<String>) -> (Loader, Vec<Driver>) {
    let variables = own_variables();
    let contents = path.as_ref().and_then(|path| fs::read(path).ok());
    let build = LoaderBuild::from_file_contents(&contents.unwrap_or_default());
    let sources = build.driver_sources(&variables, |path| Path::new(path).is_dir());
    let family = build.family;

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
    (loader, drivers)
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
    match loader_build::library_in_icd_file(family, &text) {
        "" => Err(LoadError::new(
            LoadErrorKind::FileEmpty,
            "the file's first line names no library",
        )),
        library => Ok(library.to_owned()),
    }
}
