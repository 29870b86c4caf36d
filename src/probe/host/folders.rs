//! The folders in which drivers and layers are registered, whether or not the loader reads them.

use std::collections::HashSet;
use std::io::ErrorKind;

use super::libraries;
use super::system_files::SystemFiles;
use crate::probe::registrations::read_start;
use crate::snapshot::loader_rules::{CONDA_SYSTEM_LINK, LOADER_NAME};
use crate::snapshot::{
    CondaEnvironment, Host, Layer, Snapshot, VendorsFile, VendorsFolder, is_icd_file, loader_rules,
};

/// The folder in force, and then the system's.
pub fn vendors_folders(
    files: &SystemFiles,
    snapshot: &Snapshot,
    host: &Host,
) -> Vec<VendorsFolder> {
    let loader = snapshot.loader.as_ref();
    let in_force = loader.and_then(|loader| loader.vendors_folder.as_deref());
    let mut seen = HashSet::new();
    let mut folders: Vec<_> = in_force
        .into_iter()
        .chain(loader_rules::SYSTEM_FOLDERS)
        .filter(|path| seen.insert(files.resolve(path)))
        .filter_map(|path| vendors_folder(files, path))
        .collect();

    // No trial loads a driver that is set aside, because it may hang. So its library is only looked for.
    let all_files = folders.iter_mut().flat_map(|folder| &mut folder.files);
    for file in all_files.filter(|file| file.is_set_aside()) {
        if let Some(library) = file.library() {
            file.library_not_found = !libraries::exists(files, snapshot, host, library);
        }
    }
    folders
}

fn vendors_folder(files: &SystemFiles, path: &str) -> Option<VendorsFolder> {
    let mut folder = VendorsFolder {
        path: path.to_owned(),
        ..VendorsFolder::default()
    };
    match files.list(path) {
        Ok(entries) => {
            for entry in entries {
                folder.files.extend(vendors_file(files, entry));
            }
        }
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            folder.error = Some(error.to_string());
        }
        Err(_) => return None,
    }
    Some(folder)
}

/// A variable can make any folder the vendors folder, so files that are no registrations stay out
/// of the snapshot.
pub fn vendors_file(files: &SystemFiles, path: String) -> Option<VendorsFile> {
    let text = start_of(files, &path);
    let is_registration = is_icd_file(&path) || text.as_deref().is_some_and(names_a_library);
    is_registration.then_some(VendorsFile {
        path,
        text,
        library_not_found: false,
    })
}

fn start_of(files: &SystemFiles, path: &str) -> Option<String> {
    let file = Some(files.path(path)).filter(|file| file.is_file())?;
    read_start(&file).ok()
}

fn names_a_library(text: &str) -> bool {
    text.contains(".so") && text.split_whitespace().count() == 1
}

pub fn layers(files: &SystemFiles) -> Vec<Layer> {
    let mut layers = registered_layers(files);
    for library in loader_rules::list_in(&files.variables, loader_rules::LAYERS) {
        layers.push(Layer {
            library: library.to_owned(),
            file: None,
        });
    }
    layers
}

#[cfg(windows)]
fn registered_layers(_: &SystemFiles) -> Vec<Layer> {
    use winreg::enums::{HKEY_LOCAL_MACHINE, RegType};

    let path = loader_rules::LAYERS_KEY.trim_start_matches(r"HKLM\");
    let Ok(key) = winreg::RegKey::predef(HKEY_LOCAL_MACHINE).open_subkey(path) else {
        return Vec::new();
    };
    let values = key.enum_values().flatten();
    let entries = values.filter(|(_, value)| value.vtype == RegType::REG_DWORD);
    let layer = |(library, _)| Layer {
        library,
        file: Some(loader_rules::LAYERS_KEY.to_owned()),
    };
    entries.map(layer).collect()
}

#[cfg(unix)]
fn registered_layers(files: &SystemFiles) -> Vec<Layer> {
    let chosen = files.variable(loader_rules::LAYER_PATH);
    let folder = chosen.filter(|folder| !folder.is_empty());
    let mut layers = Vec::new();
    for file in files.entries(folder.unwrap_or(loader_rules::LAYERS_FOLDER)) {
        if file.ends_with(".lay")
            && let Some(text) = start_of(files, &file)
        {
            layers.push(Layer {
                library: text.trim().to_owned(),
                file: Some(file),
            });
        }
    }
    layers
}

/// The environment that the loader in use belongs to or, failing that, the active one.
pub fn conda_environment(files: &SystemFiles, snapshot: &Snapshot) -> Option<CondaEnvironment> {
    let loader = snapshot.loader.as_ref();
    let loader_path = loader.and_then(|loader| loader.path.as_deref());
    let of_loader = loader_path
        .and_then(|path| path.rsplit_once("/lib/"))
        .map(|(prefix, _)| prefix)
        .filter(|prefix| files.has(&format!("{prefix}/conda-meta")));
    let prefix = of_loader.or(files.variable("CONDA_PREFIX"))?;

    let loader = files.resolve(&format!("{prefix}/lib/{LOADER_NAME}"))?;
    let vendors = format!("{prefix}{}", loader_rules::DEFAULT_FOLDER);
    let leads_to_system = files.has(&format!("{vendors}/{CONDA_SYSTEM_LINK}"))
        || files.resolve(&vendors) == files.resolve(loader_rules::DEFAULT_FOLDER);
    Some(CondaEnvironment {
        prefix: prefix.to_owned(),
        loader,
        sees_system_drivers: leads_to_system,
        has_drivers: files.entries(&vendors).iter().any(|file| is_icd_file(file)),
    })
}
