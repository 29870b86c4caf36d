//! Trials of one driver: alone, left out, or under a setting that is known to bring devices back.

use std::collections::BTreeSet;

use super::symptoms::{Symptoms, hangs_early, is_hang};
use crate::doctor::gpus::mesa_driver;
use crate::probe::os::{CAN_LOAD_ONE_DRIVER, CAN_RESTRICT_LOADER};
use crate::snapshot::{
    Driver, DriverStatus, GFX_OVERRIDE, Gpu, LoaderFamily, Runtime, Stage, Trial, TrialKind, Vendor,
};

pub fn trials(symptoms: &Symptoms) -> Vec<Trial> {
    let mut trials = left_out(symptoms);
    for driver in drivers_to_try(symptoms) {
        trials.extend(alone(symptoms, driver));
        let loads = !matches!(
            driver.status,
            DriverStatus::NotLoaded | DriverStatus::NotADriver
        );
        if loads {
            trials.extend(unhidden(symptoms, driver));
            trials.extend(untuned(symptoms, driver));
            trials.extend(switched_on(symptoms, driver));
        }
    }
    if symptoms.loader.family != Some(LoaderFamily::Other) {
        for library in unused_libraries(symptoms) {
            trials.push(Trial::of_library(TrialKind::UnusedLibrary, library));
        }
    }
    trials
}

/// Each registered library once, but for those that would hang again.
fn drivers_to_try<'a>(symptoms: &Symptoms<'a>) -> Vec<&'a Driver> {
    if !CAN_LOAD_ONE_DRIVER && symptoms.anything_hangs_early() {
        return Vec::new();
    }
    let drivers = &symptoms.snapshot.drivers;
    let hanging = drivers.iter().filter(|driver| hangs_early(driver));
    let mut done: BTreeSet<_> = hanging.map(|driver| &driver.library).collect();
    drivers
        .iter()
        .filter(|driver| !driver.library.is_empty() && done.insert(&driver.library))
        .collect()
}

/// Shows whether the others are to blame, what the driver prints, and which libraries it opens.
fn alone(symptoms: &Symptoms, driver: &Driver) -> Option<Trial> {
    let is_needed = symptoms.is_in_trouble(driver) || symptoms.snapshot.joint_fault.is_some();
    let hung_at_exit = driver
        .faults
        .iter()
        .any(|fault| is_hang(fault) && fault.call.stage == Stage::Exit);
    if !CAN_LOAD_ONE_DRIVER || !is_needed || hung_at_exit {
        return None;
    }
    Some(trial_of(symptoms, TrialKind::Alone, driver))
}

/// A trial that goes as far as the driver's failure, unless that is a hang.
fn trial_of(symptoms: &Symptoms, kind: TrialKind, driver: &Driver) -> Trial {
    Trial {
        in_full: symptoms.fails_late(driver) && !driver.faults.iter().any(is_hang),
        ..Trial::of_library(kind, &driver.library)
    }
}

/// For drivers that fail together although each works alone.
fn left_out(symptoms: &Symptoms) -> Vec<Trial> {
    let drivers = &symptoms.snapshot.drivers;
    let Some(fault) = &symptoms.snapshot.joint_fault else {
        return Vec::new();
    };
    let has_own_culprit = drivers.iter().any(|driver| !driver.faults.is_empty());
    if !CAN_RESTRICT_LOADER || has_own_culprit || is_hang(fault) || drivers.len() < 2 {
        return Vec::new();
    }
    let without = |driver: &Driver| Trial {
        in_full: symptoms.anything_fails_late(),
        ..Trial::of_library(TrialKind::LeftOut, &driver.library)
    };
    let working = drivers.iter().filter(|driver| !driver.failed());
    working.map(without).collect()
}

fn unhidden(symptoms: &Symptoms, driver: &Driver) -> Vec<Trial> {
    // Where the driver lists all the GPUs that it can reach, a variable has hidden none.
    let vendor = driver.runtime().and_then(Runtime::vendor);
    let in_reach = vendor.map_or(0, |vendor| symptoms.most_gpus_in_reach(vendor));
    if in_reach > 0 && symptoms.devices_of(driver).len() >= in_reach {
        return Vec::new();
    }
    let unchanged = Trial::of_library(TrialKind::Unhidden, &driver.library);
    let names = variables_set_for(symptoms, driver, Runtime::hiding_variables);
    without_each_and_all(&unchanged, &names)
}

fn untuned(symptoms: &Symptoms, driver: &Driver) -> Vec<Trial> {
    let lacks_gpu = driver
        .runtime()
        .is_some_and(|runtime| symptoms.lacks_gpu_for(runtime));
    if !symptoms.is_in_trouble(driver) && !lacks_gpu {
        return Vec::new();
    }
    // A wrong setting can make a kernel hang, so this trial is worth the wait.
    let unchanged = Trial {
        in_full: symptoms.fails_late(driver),
        ..Trial::of_library(TrialKind::Untuned, &driver.library)
    };
    let names = variables_set_for(symptoms, driver, Runtime::tuning_variables);
    without_each_and_all(&unchanged, &names)
}

/// The variables of one kind that are set and that this driver reads. One of an unknown family may read any.
fn variables_set_for(
    symptoms: &Symptoms,
    driver: &Driver,
    variables_of: fn(Runtime) -> &'static [&'static str],
) -> BTreeSet<&'static str> {
    let runtimes = driver
        .runtime()
        .map_or(Runtime::ALL.to_vec(), |own| vec![own]);
    let names = runtimes.into_iter().flat_map(variables_of).copied();
    names
        .filter(|name| symptoms.host.variable(name).is_some())
        .collect()
}

/// A trial without each variable, to blame the right one, and a trial without all of them.
fn without_each_and_all(unchanged: &Trial, names: &BTreeSet<&str>) -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut without_all = unchanged.clone();
    for name in names {
        trials.push(unchanged.clone().unsetting(name));
        without_all = without_all.unsetting(name);
    }
    if names.len() > 1 {
        trials.push(without_all);
    }
    trials
}

/// Trials with the settings that are known to bring back this driver's devices.
fn switched_on(symptoms: &Symptoms, driver: &Driver) -> Vec<Trial> {
    let trial = |kind| Trial::of_library(kind, &driver.library);
    let mut trials = Vec::new();
    match driver.runtime() {
        Some(Runtime::Rocm) => {
            if symptoms.lacks_gpu_for(Runtime::Rocm) {
                trials.push(trial(TrialKind::RocmPreVega).setting("ROC_ENABLE_PRE_VEGA", "1"));
            }
            trials.extend(as_a_sibling_chip(symptoms, driver));
        }
        Some(Runtime::IntelGpu) if symptoms.lacks_gpu_for(Runtime::IntelGpu) => {
            let with_keys = trial(TrialKind::IntelAddressSpace).setting("NEOReadDebugKeys", "1");
            trials.push(with_keys.setting("OverrideGpuAddressSpace", "48"));
        }
        Some(Runtime::Pocl) if symptoms.devices_of(driver).is_empty() => {
            trials.push(trial(TrialKind::PoclCache));
        }
        Some(Runtime::Rusticl) => {
            if let Some(value) = rusticl_value(symptoms, driver) {
                trials.push(trial(TrialKind::RusticlEnabled).setting("RUSTICL_ENABLE", &value));
            }
        }
        _ => {}
    }
    trials
}

/// ROCm lacks some smaller chips, which run the code of the largest chip of their generation.
fn as_a_sibling_chip(symptoms: &Symptoms, driver: &Driver) -> Option<Trial> {
    // The variable applies to every GPU, so it is tried only where it fits them all.
    let sibling_of = |gpu: &Gpu| gpu.family()?.gfx_override;
    let siblings: BTreeSet<_> = symptoms.host.gpus_of(Vendor::Amd).map(sibling_of).collect();
    let version = (*siblings.first()?)?;
    let is_set_already = symptoms.host.variable(GFX_OVERRIDE) == Some(version);
    if siblings.len() > 1 || is_set_already || !symptoms.is_in_trouble(driver) {
        return None;
    }
    Some(trial_of(symptoms, TrialKind::RocmOverride, driver).setting(GFX_OVERRIDE, version))
}

/// The value of `RUSTICL_ENABLE` that fits the machine's kernel drivers, if it could add a device.
fn rusticl_value(symptoms: &Symptoms, driver: &Driver) -> Option<String> {
    let host = symptoms.host;
    let of_cards = host.compute_gpus().filter_map(Gpu::mesa_driver);
    // A render node without a card is a board's, or belongs to a bus that cannot be seen.
    let other_nodes = host.nodes.iter().filter(|node| node.gpu.is_none());
    let of_nodes = other_nodes.filter_map(|node| mesa_driver(node.kernel_driver.as_deref()?));
    let wanted: BTreeSet<_> = of_cards.chain(of_nodes).collect();

    let devices = symptoms.devices_of(driver);
    if wanted.is_empty() {
        // Beside a GPU that works, nobody misses a slow device on the CPU.
        let is_missed = devices.is_empty() && !symptoms.gpus_are_in_order();
        return is_missed.then(|| "llvmpipe".to_owned());
    }
    let listed_gpus = devices.iter().filter(|device| device.gpu).count();
    (listed_gpus < wanted.len()).then(|| Vec::from_iter(wanted).join(","))
}

/// What the files in force were meant to name, and well-known drivers that are installed and not loaded.
fn unused_libraries<'a>(symptoms: &Symptoms<'a>) -> BTreeSet<&'a str> {
    let drivers = &symptoms.snapshot.drivers;
    let in_force = symptoms
        .loader
        .vendors_folder
        .as_deref()
        .unwrap_or_default();
    let loaded = drivers
        .iter()
        .filter(|driver| driver.status != DriverStatus::NotLoaded);
    let mut accounted_for: Vec<_> = loaded.filter_map(Driver::runtime).collect();

    let mut unused = BTreeSet::new();
    for folder in &symptoms.host.vendors_folders {
        for file in &folder.files {
            // A driver may have been set aside because it hangs, and another folder has its own trial.
            if folder.is_at(in_force) && !file.is_set_aside() {
                unused.extend(file.library());
            } else {
                accounted_for.extend(file.runtime());
            }
        }
    }
    for library in &symptoms.host.libraries {
        let runtime = Runtime::of_library(&library.path);
        let is_unused = runtime.is_some_and(|runtime| !accounted_for.contains(&runtime));
        if is_unused && !symptoms.gpus_are_in_order() {
            unused.insert(&library.path);
        }
    }
    for driver in drivers {
        unused.remove(driver.library.as_str());
    }
    unused
}
