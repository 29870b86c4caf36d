//! The libraries and `.icd` files that are installed, whether or not the loader gets to them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path;

use super::Machine;
use crate::model::{Host, Library, Runtime, Snapshot, VendorsFile, VendorsFolder};
use crate::probe::registrations::read_start;

const LINKER_FOLDERS: [&str; 4] = ["/usr/lib64", "/usr/lib", "/lib64", "/lib"];
/// Where drivers are put without telling the dynamic linker.
const DRIVER_FOLDERS: [&str; 5] = [
    "/usr/local/nvidia/lib64",
    "/opt/rocm/lib",
    "/opt/rocm/opencl/lib",
    "/.singularity.d/libs",
    "/run/opengl-driver/lib",
];
const DRIVER_SUBFOLDERS: [&str; 2] = ["intel-opencl", "nvidia/current"];
/// These count only where the dynamic linker looks.
const LINKED_NAMES: [&str; 3] = [Host::LOADER, "libOpenCL.so", "libnvidia-nvvm.so.4"];

pub fn libraries(machine: &Machine, snapshot: &Snapshot) -> Vec<Library> {
    let searched = linker_folders(machine, snapshot);
    let subfolders = searched
        .iter()
        .flat_map(|folder| DRIVER_SUBFOLDERS.map(|name| format!("{folder}/{name}")));
    let all: Vec<_> = searched
        .iter()
        .cloned()
        .chain(subfolders)
        .chain(DRIVER_FOLDERS.map(String::from))
        .collect();

    let linked = LINKED_NAMES.map(|name| (name, &searched));
    let drivers = Runtime::ALL.map(|runtime| (runtime.library(), &all));
    let mut libraries = Vec::new();
    for (name, folders) in linked.into_iter().chain(drivers) {
        let mut seen = HashSet::new();
        let paths = folders
            .iter()
            .map(|folder| format!("{folder}/{name}"))
            .filter(|path| is_taken(machine, path));
        let found = paths.filter_map(|path| {
            Some(Library {
                target: machine.resolve(&path)?,
                path,
            })
        });
        libraries.extend(found.filter(|library| seen.insert(library.target.clone())));
    }
    libraries
}

/// Roughly in the dynamic linker's order, and last the loader's own, however it was found.
fn linker_folders(machine: &Machine, snapshot: &Snapshot) -> Vec<String> {
    let files = machine
        .list("/etc/ld.so.conf.d")
        .unwrap_or_default()
        .into_iter()
        .chain(["/etc/ld.so.conf".to_owned()]);
    let configured: Vec<_> = files.filter_map(|file| machine.read(&file)).collect();
    let configured = configured
        .iter()
        .flat_map(|text| text.lines())
        .map(str::trim);
    let of_loader = snapshot
        .loader
        .iter()
        .filter_map(|loader| Some(loader.path.as_ref()?.rsplit_once('/')?.0));
    let chosen = machine
        .variable("LD_LIBRARY_PATH")
        .unwrap_or_default()
        .split(':');
    let chosen: Vec<_> = chosen
        .filter_map(|folder| Some(path::absolute(folder).ok()?.display().to_string()))
        .collect();

    let folders = chosen
        .iter()
        .map(String::as_str)
        .chain(configured)
        .chain(LINKER_FOLDERS)
        .chain(of_loader);
    let mut seen = HashSet::new();
    let existing = folders.filter(|folder| {
        folder.starts_with('/')
            && machine
                .resolve(folder)
                .is_some_and(|real| seen.insert(real))
    });
    existing
        .map(|folder| folder.trim_end_matches('/').to_owned())
        .collect()
}

/// Whether the dynamic linker would stop at this file. It passes over libraries of another word size, which systems
/// keep under the same names, and not over damaged ones.
fn is_taken(machine: &Machine, path: &str) -> bool {
    let (file, class) = (
        machine.path(path),
        if cfg!(target_pointer_width = "64") {
            2
        } else {
            1
        },
    );
    let mut start = [0; 5];
    let opened = file.is_file().then(|| File::open(file).ok()).flatten();
    opened.is_some_and(|mut file| {
        file.read_exact(&mut start).is_err() || !start.starts_with(b"\x7fELF") || start[4] == class
    })
}

pub fn vendors_folders(machine: &Machine, snapshot: &Snapshot) -> Vec<VendorsFolder> {
    let in_force = snapshot
        .loader
        .iter()
        .filter_map(|loader| loader.vendors_folder.as_deref());
    let mut seen = HashSet::new();
    let paths = in_force
        .chain(Host::SYSTEM_FOLDERS)
        .filter(|path| seen.insert(machine.resolve(path)));
    let folders = paths.filter_map(|path| {
        let folder = VendorsFolder {
            path: path.to_owned(),
            ..VendorsFolder::default()
        };
        match machine.list(path) {
            Ok(files) => {
                let files = files
                    .into_iter()
                    .filter_map(|file| vendors_file(machine, file))
                    .collect();
                Some(VendorsFolder { files, ..folder })
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Some(VendorsFolder {
                error: Some(error.to_string()),
                ..folder
            }),
            Err(_) => None,
        }
    });
    folders.collect()
}

/// A variable can make any folder the vendors folder, so files that are no registrations stay out of the snapshot.
fn vendors_file(machine: &Machine, path: String) -> Option<VendorsFile> {
    let file = machine.path(&path);
    let text = file.is_file().then(|| read_start(&file).ok()).flatten();
    let names_library =
        |text: &String| text.contains(".so") && text.split_whitespace().count() == 1;
    (crate::model::is_icd_file(&path) || text.as_ref().is_some_and(names_library))
        .then_some(VendorsFile { path, text })
}
