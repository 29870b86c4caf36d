//! The loaders and drivers that are installed, whether or not they are in use.

use std::collections::HashSet;
use std::fs::File;
use std::path;

use super::system_files::{OWN_WORD_SIZE, SystemFiles, word_size_of};
use super::{folders, search};
use crate::snapshot::loader_rules::{LOADER_LINK_NAME, LOADER_NAME, is_loader_file};
use crate::snapshot::{Host, Library, Runtime, Snapshot, file_name, is_icd_file};

const LINKER_FOLDERS: [&str; 4] = ["/usr/lib64", "/usr/lib", "/lib64", "/lib"];
/// Where containers and NixOS put drivers without telling the dynamic linker.
const DRIVER_FOLDERS: [&str; 3] = [
    "/usr/local/nvidia/lib64",
    "/.singularity.d/libs",
    "/run/opengl-driver/lib",
];
/// Where software that is no part of the distribution is installed, each in a folder of its own.
const ADD_ON_FOLDERS: [&str; 2] = ["/opt", "/usr/local"];
/// The most drivers that a search adds to the snapshot.
const MOST_STRAY_DRIVERS: usize = 16;
const DRIVER_SUBFOLDERS: [&str; 2] = ["intel-opencl", "nvidia/current"];
/// These count only where the dynamic linker looks.
const LINKED_NAMES: [&str; 3] = [LOADER_NAME, LOADER_LINK_NAME, "libnvidia-nvvm.so.4"];

pub fn installed(files: &SystemFiles, snapshot: &Snapshot, host: &Host) -> Vec<Library> {
    let linker_folders = linker_folders(files, snapshot, host);
    let driver_folders = driver_folders(&linker_folders);

    let mut libraries = Vec::new();
    for name in LINKED_NAMES {
        libraries.extend(distinct(files, paths_in(&linker_folders, name)));
    }
    for runtime in Runtime::ALL {
        let mut paths = paths_in(&driver_folders, runtime.library());
        if runtime == Runtime::Mali && !host.board_gpus.is_empty() {
            // Every board maker names this library differently.
            for folder in &driver_folders {
                paths.extend(mali_files(files, folder));
            }
        }
        if runtime == Runtime::IntelGpu {
            paths.extend(paths_in(&driver_folders, "libigdrcl_legacy1.so"));
        }
        paths.extend(
            snapshot
                .drivers
                .iter()
                .filter_map(|driver| driver.path.clone()),
        );
        paths.retain(|path| path.contains(".so") && Runtime::of_library(path) == Some(runtime));
        libraries.extend(distinct(files, paths));
    }
    libraries
}

/// Searches for drivers that nothing may have registered: the well-known ones by their names, and
/// any other by an `.icd` file that it has left in its own folder.
pub fn add_stray_drivers(files: &SystemFiles, snapshot: &Snapshot, host: &mut Host) {
    let roots = ADD_ON_FOLDERS.map(|folder| files.entries(folder)).concat();
    let is_known = |name: &str| name.contains(".so") && Runtime::of_library(name).is_some();
    let found = search::files_below(files, &roots, |name| is_known(name) || is_icd_file(name));
    let (icd_files, mut paths): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|path| is_icd_file(path));

    let mut bare_names = Vec::new();
    for file in icd_files.into_iter().take(MOST_STRAY_DRIVERS) {
        let file = folders::vendors_file(files, file).unwrap_or_default();
        match file.library() {
            Some(library) if library.starts_with('/') => paths.push(library.to_owned()),
            Some(name) if !is_known(name) => bare_names.push(name.to_owned()),
            _ => {}
        }
    }
    if !bare_names.is_empty() {
        let is_named = |name: &str| bare_names.iter().any(|bare| bare == name);
        paths.extend(search::files_below(files, &roots, is_named));
        let linker_folders = linker_folders(files, snapshot, host);
        paths.extend(
            bare_names
                .iter()
                .flat_map(|name| paths_in(&linker_folders, name)),
        );
    }

    paths.retain(|path| {
        !is_loader_file(path) && word_size_of(&files.path(path)) == Some(OWN_WORD_SIZE)
    });
    let mut strays = distinct(files, paths);
    strays.retain(|stray| {
        host.libraries
            .iter()
            .all(|known| known.target != stray.target)
    });
    host.libraries
        .extend(strays.into_iter().take(MOST_STRAY_DRIVERS));
}

/// Whether a library is at its path or, if it has only a name, in a folder of the dynamic linker.
pub fn exists(files: &SystemFiles, snapshot: &Snapshot, host: &Host, library: &str) -> bool {
    if library.contains('/') {
        return files.has(library);
    }
    let paths = paths_in(&linker_folders(files, snapshot, host), library);
    paths.iter().any(|path| files.has(path))
}

/// What a folder holds under a name with "mali" in it, and what such subfolders hold.
fn mali_files(files: &SystemFiles, folder: &str) -> Vec<String> {
    let mut paths = files.entries(folder);
    paths.retain(|path| file_name(path).to_lowercase().contains("mali"));
    let nested: Vec<_> = paths.iter().flat_map(|path| files.entries(path)).collect();
    [paths, nested].concat()
}

fn paths_in(folders: &[String], name: &str) -> Vec<String> {
    let path_in = |folder| format!("{folder}/{name}");
    folders.iter().map(path_in).collect()
}

/// The libraries at these paths, each file once.
fn distinct(files: &SystemFiles, paths: Vec<String>) -> Vec<Library> {
    let mut libraries: Vec<Library> = Vec::new();
    for path in paths {
        if linker_stops_at(files, &path)
            && let Some(target) = files.resolve(&path)
            && libraries.iter().all(|known| known.target != target)
        {
            libraries.push(Library {
                path,
                target,
                release: None,
            });
        }
    }
    libraries
}

/// The dynamic linker passes over libraries of another word size, which systems keep under the
/// same names. It does not pass over damaged ones.
fn linker_stops_at(files: &SystemFiles, path: &str) -> bool {
    let file = files.path(path);
    file.is_file()
        && File::open(&file).is_ok()
        && word_size_of(&file).is_none_or(|bits| bits == OWN_WORD_SIZE)
}

/// Roughly in the dynamic linker's order, and last the loader's own folder, however it was found.
pub fn linker_folders(files: &SystemFiles, snapshot: &Snapshot, host: &Host) -> Vec<String> {
    let mut folders = Vec::new();
    for folder in host.search_folders() {
        if let Ok(absolute) = path::absolute(folder) {
            folders.push(absolute.display().to_string());
        }
    }
    folders.extend(configured_folders(files));
    folders.extend(LINKER_FOLDERS.map(String::from));
    let loader_path = snapshot
        .loader
        .as_ref()
        .and_then(|loader| loader.path.as_ref());
    if let Some((folder, _)) = loader_path.and_then(|path| path.rsplit_once('/')) {
        folders.push(folder.to_owned());
    }

    let mut seen = HashSet::new();
    let mut existing = Vec::new();
    for folder in folders {
        if files.resolve(&folder).is_some_and(|real| seen.insert(real)) {
            existing.push(folder.trim_end_matches('/').to_owned());
        }
    }
    existing
}

fn configured_folders(files: &SystemFiles) -> Vec<String> {
    let mut settings_files = files.entries("/etc/ld.so.conf.d");
    settings_files.push("/etc/ld.so.conf".to_owned());
    let mut folders = Vec::new();
    for text in settings_files.iter().filter_map(|file| files.read(file)) {
        let paths = text
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with('/'));
        folders.extend(paths.map(String::from));
    }
    folders
}

fn driver_folders(linker_folders: &[String]) -> Vec<String> {
    let mut folders = linker_folders.to_vec();
    for subfolder in DRIVER_SUBFOLDERS {
        folders.extend(paths_in(linker_folders, subfolder));
    }
    folders.extend(DRIVER_FOLDERS.map(String::from));
    folders
}
