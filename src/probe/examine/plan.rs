//! Which trials are worth a process on this machine.

use std::collections::BTreeSet;
use std::path::{self, Path};

use crate::model::{
    DeviceSummary, Driver, DriverStatus, FailureKind, Fault, Host, Loader, LoaderFamily, Runtime,
    Snapshot, Stage, Trial, TrialKind, Vendor, mesa_driver,
};
use crate::probe::registrations::read_start;
use crate::probe::supervisor::CAN_ISOLATE;

pub fn trials(snapshot: &Snapshot, host: &Host) -> Vec<Trial> {
    let Some(loader) = &snapshot.loader else {
        return Vec::new();
    };
    if loader.error.is_some() {
        let Some(file) = host.broken_loader(loader) else {
            return Vec::new();
        };
        return off_the_search_path(host, file)
            .into_iter()
            .chain(other_loaders(host, Some(file)))
            .collect();
    }
    let mut faults = snapshot
        .drivers
        .iter()
        .flat_map(|driver| &driver.faults)
        .chain(&snapshot.joint_fault);
    let something_hangs = faults.any(would_hang_again);
    let mut trials = Vec::new();

    if !something_hangs {
        trials.extend(
            snapshot
                .joint_fault
                .is_none()
                .then(|| trial(TrialKind::NormalExit, None, [])),
        );
        trials.extend(left_out(snapshot));
        trials.extend(loader_variables(snapshot, host, loader));
        trials.extend(system_folders(host, loader));
        trials.extend(other_loaders(host, loader.path.as_deref()));
    }
    let hangs = |driver: &Driver| {
        if CAN_ISOLATE {
            driver.faults.iter().any(would_hang_again)
        } else {
            something_hangs
        }
    };
    // A library that is registered twice is tried once, and not at all if it hung under either name.
    let mut done: BTreeSet<_> = snapshot
        .drivers
        .iter()
        .filter(|it| hangs(it))
        .map(|it| &it.library)
        .collect();
    for driver in snapshot
        .drivers
        .iter()
        .filter(|driver| !driver.library.is_empty() && done.insert(&driver.library))
    {
        trials.extend(CAN_ISOLATE.then(|| trial(TrialKind::Alone, Some(&driver.library), [])));
        if !matches!(
            driver.status,
            DriverStatus::NotLoaded | DriverStatus::NotADriver
        ) {
            trials.extend(unhidden(driver, host));
            trials.extend(switched_on(driver, snapshot, host));
        }
    }
    if loader.family != Some(LoaderFamily::Other) {
        let unused = unused_libraries(snapshot, host, loader);
        trials.extend(
            unused
                .into_iter()
                .map(|library| trial(TrialKind::UnusedLibrary, Some(library), [])),
        );
    }
    trials
}

fn trial<'a>(
    change: TrialKind,
    library: Option<&str>,
    environment: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
) -> Trial {
    let environment = environment
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value.map(String::from)))
        .collect();
    Trial {
        change,
        library: library.map(String::from),
        environment,
        ..Trial::default()
    }
}

/// Trials make no context, so they never come to the later stages.
fn would_hang_again(fault: &Fault) -> bool {
    fault.failure.kind == FailureKind::TimedOut && fault.call.stage <= Stage::Query
}

/// For drivers that fail together though each works alone.
fn left_out(snapshot: &Snapshot) -> Vec<Trial> {
    let clash = snapshot.joint_fault.is_some()
        && snapshot
            .drivers
            .iter()
            .all(|driver| driver.faults.is_empty());
    let suspects = snapshot
        .drivers
        .iter()
        .filter(|driver| CAN_ISOLATE && clash && !driver.failed());
    suspects
        .map(|driver| trial(TrialKind::LeftOut, Some(&driver.library), []))
        .collect()
}

fn loader_variables(snapshot: &Snapshot, host: &Host, loader: &Loader) -> Vec<Trial> {
    let with = |name, value: Option<&str>| trial(TrialKind::LoaderVariable, None, [(name, value)]);
    let as_folder = |folder: &str| {
        with(
            "OCL_ICD_VENDORS",
            Some(&format!("{}/", folder.trim_end_matches('/'))),
        )
    };
    match loader.family {
        Some(LoaderFamily::OclIcd) => {
            let named = host
                .variable("OCL_ICD_FILENAMES")
                .unwrap_or_default()
                .split(':');
            let is_new = |name: &&str| {
                !name.is_empty() && snapshot.drivers.iter().all(|it| it.library != *name)
            };
            named
                .filter(is_new)
                .map(|library| with("OCL_ICD_VENDORS", Some(library)))
                .collect()
        }
        Some(LoaderFamily::Khronos) if host.is_linux() => {
            Vec::from_iter(match host.variable("OCL_ICD_VENDORS") {
                None => host
                    .variable("OPENCL_VENDOR_PATH")
                    .filter(|folder| !folder.is_empty())
                    .map(as_folder),
                Some("") => Some(with("OCL_ICD_VENDORS", None)),
                Some(folder) if host.vendors_folder(folder).is_some() => (!folder.ends_with('/')
                    && snapshot.drivers.iter().any(Driver::failed))
                .then(|| as_folder(folder)),
                Some(file) if crate::model::is_icd_file(file) => {
                    let text = read_start(&Path::new(Host::SYSTEM_FOLDERS[0]).join(file)).ok();
                    text.map(|library| with("OCL_ICD_FILENAMES", Some(library.trim())))
                }
                Some(library) => library
                    .contains(".so")
                    .then(|| with("OCL_ICD_FILENAMES", Some(library))),
            })
        }
        _ => Vec::new(),
    }
}

fn system_folders(host: &Host, loader: &Loader) -> Vec<Trial> {
    let in_force = loader.vendors_folder.as_deref().unwrap_or_default();
    let unread = host
        .vendors_folders
        .iter()
        .filter(|folder| !folder.is_at(in_force) && !folder.files.is_empty());
    let values = unread
        .filter(|_| loader.family != Some(LoaderFamily::Other))
        .map(|folder| format!("{}/", folder.path));
    values
        .map(|value| {
            trial(
                TrialKind::SystemFolder,
                None,
                [("OCL_ICD_VENDORS", Some(&*value))],
            )
        })
        .collect()
}

/// Without the file's folder in `LD_LIBRARY_PATH`, if it is there.
fn off_the_search_path(host: &Host, file: &str) -> Option<Trial> {
    let holds_file =
        |folder: &&str| path::absolute(folder).ok().as_deref() == Path::new(file).parent();
    let (dropped, kept): (Vec<_>, Vec<_>) = host
        .variable("LD_LIBRARY_PATH")?
        .split(':')
        .partition(holds_file);
    let rest = Some(kept.join(":")).filter(|rest| !rest.is_empty());
    (!dropped.is_empty()).then(|| {
        trial(
            TrialKind::OtherLoader,
            None,
            [("LD_LIBRARY_PATH", rest.as_deref())],
        )
    })
}

fn other_loaders(host: &Host, in_use: Option<&str>) -> Vec<Trial> {
    let others = host
        .libraries_named(Host::LOADER)
        .filter(|it| in_use.is_none_or(|own| own != it.path && own != it.target));
    let chosen = host
        .variable("OPENCL_DYLIB_PATH")
        .map(|_| ("OPENCL_DYLIB_PATH", None));
    // Unlike a search path, preloading swaps this one library and no other.
    others
        .map(|it| {
            trial(
                TrialKind::OtherLoader,
                None,
                chosen.into_iter().chain([("LD_PRELOAD", Some(&*it.path))]),
            )
        })
        .collect()
}

/// Without each variable, to blame the right one, and without all.
fn unhidden(driver: &Driver, host: &Host) -> Vec<Trial> {
    let runtimes = Runtime::ALL
        .into_iter()
        .filter(|runtime| driver.runtime().is_none_or(|own| own == *runtime));
    let names = runtimes.flat_map(Runtime::hiding_variables).copied();
    let set: Vec<_> = names
        .filter(|name| host.variable(name).is_some())
        .map(|name| (name, None))
        .collect();
    let choices = set.chunks(1).chain((set.len() > 1).then_some(&set[..]));
    choices
        .map(|unset| {
            trial(
                TrialKind::Unhidden,
                Some(&driver.library),
                unset.iter().copied(),
            )
        })
        .collect()
}

/// With the setting that is known to bring back this driver's devices.
fn switched_on(driver: &Driver, snapshot: &Snapshot, host: &Host) -> Option<Trial> {
    let devices: Vec<_> = snapshot
        .devices_from(&driver.library)
        .map(DeviceSummary::from)
        .collect();
    let gpus = devices.iter().filter(|device| device.gpu).count();
    let lacks = |vendor| gpus < host.gpus_of(vendor).count();
    let library = Some(&*driver.library);
    match driver.runtime()? {
        Runtime::Rocm if lacks(Vendor::Amd) => Some(trial(
            TrialKind::RocmPreVega,
            library,
            [("ROC_ENABLE_PRE_VEGA", Some("1"))],
        )),
        Runtime::IntelGpu if lacks(Vendor::Intel) => {
            let keys = [
                ("NEOReadDebugKeys", Some("1")),
                ("OverrideGpuAddressSpace", Some("48")),
            ];
            Some(trial(TrialKind::IntelAddressSpace, library, keys))
        }
        Runtime::Pocl if devices.is_empty() => Some(trial(TrialKind::PoclCache, library, [])),
        Runtime::Rusticl => {
            let kernel_drivers = host
                .nodes
                .iter()
                .filter_map(|node| node.kernel_driver.as_deref());
            let wanted = Vec::from_iter(
                kernel_drivers
                    .filter_map(mesa_driver)
                    .collect::<BTreeSet<_>>(),
            );
            let value = if wanted.is_empty() {
                "llvmpipe".to_owned()
            } else {
                wanted.join(",")
            };
            let enabled = trial(
                TrialKind::RusticlEnabled,
                library,
                [("RUSTICL_ENABLE", Some(&*value))],
            );
            (devices.is_empty() || gpus < wanted.len()).then_some(enabled)
        }
        _ => None,
    }
}

/// What the files in force were meant to name, and well-known drivers that are installed and not loaded.
fn unused_libraries<'a>(snapshot: &Snapshot, host: &'a Host, loader: &Loader) -> BTreeSet<&'a str> {
    let in_force = loader.vendors_folder.as_deref().unwrap_or_default();
    let files = host
        .vendors_folders
        .iter()
        .flat_map(|folder| folder.files.iter().map(move |file| (folder, file)));
    // A driver may have been set aside because it hangs, and another folder has its own trial.
    let (meant, elsewhere): (Vec<_>, Vec<_>) =
        files.partition(|(folder, file)| folder.is_at(in_force) && !file.is_set_aside());
    let [meant, elsewhere] =
        [meant, elsewhere].map(|files| files.into_iter().filter_map(|(_, file)| file.library()));
    let loaded = snapshot
        .drivers
        .iter()
        .filter(|driver| driver.status != DriverStatus::NotLoaded);
    let covered: Vec<_> = loaded
        .map(Driver::runtime)
        .chain(elsewhere.map(Runtime::of_library))
        .collect();
    let installed = host.libraries.iter().map(|library| &*library.path);
    let spare = installed
        .filter(|path| Runtime::of_library(path).is_some_and(|it| !covered.contains(&Some(it))));
    meant
        .chain(spare)
        .filter(|library| snapshot.drivers.iter().all(|it| it.library != *library))
        .collect()
}
