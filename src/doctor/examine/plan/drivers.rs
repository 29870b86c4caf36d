//! Trials of one driver: alone, left out, or under a setting that is known to bring devices back.

use std::collections::BTreeSet;

use crate::doctor::facts::{Facts, hangs_early, is_hang};
use crate::doctor::gpus::mesa_driver;
use crate::doctor::rules::settings;
use crate::probe::os::{CAN_LOAD_ONE_DRIVER, CAN_RESTRICT_LOADER};
use crate::snapshot::{
    DeviceNode, DeviceSummary, Driver, DriverStatus, GFX_OVERRIDE, Gpu, Host, Library,
    LoaderFamily, NodeKind, Runtime, Stage, Trial, TrialKind, Vendor, file_name, loader_rules,
};

/// The most drivers that are tried although nothing registers them.
const MOST_UNUSED: usize = 8;

pub fn trials(facts: &Facts) -> Vec<Trial> {
    let mut trials = left_out(facts);
    for driver in drivers_to_try(facts) {
        trials.extend(alone(facts, driver));
        let loads = !matches!(
            driver.status,
            DriverStatus::NotLoaded | DriverStatus::NotADriver
        );
        if loads {
            trials.extend(unhidden(facts, driver));
            trials.extend(untuned(facts, driver));
            trials.extend(switched_on(facts, driver));
        }
    }
    if facts.loader.family != Some(LoaderFamily::Other) {
        for library in unused_libraries(facts) {
            trials.push(Trial::of_library(TrialKind::UnusedLibrary, library));
        }
    }
    trials
}

/// Each registered library once, but for those that would hang again.
fn drivers_to_try<'a>(facts: &Facts<'a>) -> Vec<&'a Driver> {
    if !CAN_LOAD_ONE_DRIVER && facts.anything_hangs_early() {
        return Vec::new();
    }
    let drivers = &facts.snapshot.drivers;
    let hanging = drivers.iter().filter(|driver| hangs_early(driver));
    let mut done: BTreeSet<_> = hanging.map(|driver| &driver.library).collect();
    drivers
        .iter()
        .filter(|driver| !driver.library.is_empty() && done.insert(&driver.library))
        .collect()
}

/// Shows whether the others are to blame, what the driver prints, and which libraries it opens.
fn alone(facts: &Facts, driver: &Driver) -> Option<Trial> {
    let is_needed = facts.is_in_trouble(driver) || facts.snapshot.joint_fault.is_some();
    let hung_at_exit = driver
        .faults
        .iter()
        .any(|fault| is_hang(fault) && fault.call.stage == Stage::Exit);
    if !CAN_LOAD_ONE_DRIVER || !is_needed || hung_at_exit {
        return None;
    }
    Some(trial_of(facts, TrialKind::Alone, driver))
}

/// Shows what the kernel refuses a driver. One that hangs would only hang again.
pub fn traced(facts: &Facts, driver: &Driver) -> Option<Trial> {
    let is_worth_it = facts.host.is_linux() && !driver.faults.iter().any(is_hang);
    is_worth_it.then(|| trial_of(facts, TrialKind::SystemCalls, driver))
}

/// A trial that goes as far as the driver's failure, unless that is a hang.
fn trial_of(facts: &Facts, kind: TrialKind, driver: &Driver) -> Trial {
    Trial {
        in_full: facts.fails_late(driver) && !driver.faults.iter().any(is_hang),
        ..Trial::of_library(kind, &driver.library)
    }
}

/// For drivers that fail together although each works alone.
fn left_out(facts: &Facts) -> Vec<Trial> {
    let drivers = &facts.snapshot.drivers;
    let Some(fault) = &facts.snapshot.joint_fault else {
        return Vec::new();
    };
    let has_own_culprit = drivers.iter().any(|driver| !driver.faults.is_empty());
    if !CAN_RESTRICT_LOADER || has_own_culprit || is_hang(fault) || drivers.len() < 2 {
        return Vec::new();
    }
    let without = |driver: &Driver| Trial {
        in_full: facts.anything_fails_late(),
        ..Trial::of_library(TrialKind::LeftOut, &driver.library)
    };
    let working = drivers.iter().filter(|driver| !driver.failed());
    working.map(without).collect()
}

fn unhidden(facts: &Facts, driver: &Driver) -> Vec<Trial> {
    // Where the driver lists all the GPUs that it can reach, a variable has hidden none.
    let vendor = driver.runtime().and_then(Runtime::vendor);
    let in_reach = vendor.map_or(0, |vendor| most_gpus_in_reach(facts.host, vendor));
    if in_reach > 0 && facts.count_devices_of(&driver.library) >= in_reach {
        return Vec::new();
    }
    let unchanged = Trial::of_library(TrialKind::Unhidden, &driver.library);
    let names = variables_set_for(facts, driver, Runtime::hiding_variables);
    without_each_and_all(&unchanged, &names)
}

/// How many GPUs of a maker a driver could list at most, or 0 if that is not known.
fn most_gpus_in_reach(host: &Host, vendor: Vendor) -> usize {
    // A container sees the whole bus, and is given the nodes of only some of NVIDIA's GPUs.
    let is_nvidias = |node: &&DeviceNode| node.kind() == Some(NodeKind::NvidiaGpu);
    match host.nodes.iter().filter(is_nvidias).count() {
        nodes if nodes > 0 && vendor == Vendor::Nvidia => nodes,
        _ => host.gpus_of(vendor).count(),
    }
}

fn untuned(facts: &Facts, driver: &Driver) -> Vec<Trial> {
    let lacks_gpu = driver
        .runtime()
        .is_some_and(|runtime| facts.lacks_gpu_for(runtime));
    if !facts.is_in_trouble(driver) && !lacks_gpu {
        return Vec::new();
    }
    // A wrong setting can make a kernel hang, so this trial is worth the wait.
    let unchanged = Trial {
        in_full: facts.fails_late(driver),
        ..Trial::of_library(TrialKind::Untuned, &driver.library)
    };
    let names = variables_set_for(facts, driver, Runtime::tuning_variables);
    without_each_and_all(&unchanged, &names)
}

/// The variables of one kind that are set and that this driver reads. One of an unknown family may read any.
fn variables_set_for(
    facts: &Facts,
    driver: &Driver,
    variables_of: fn(Runtime) -> &'static [&'static str],
) -> BTreeSet<&'static str> {
    let runtimes = driver
        .runtime()
        .map_or(Runtime::ALL.to_vec(), |own| vec![own]);
    let names = runtimes.into_iter().flat_map(variables_of).copied();
    names
        .filter(|name| facts.host.variable(name).is_some())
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
fn switched_on(facts: &Facts, driver: &Driver) -> Vec<Trial> {
    let trial = |kind| Trial::of_library(kind, &driver.library);
    let mut trials = Vec::new();
    for setting in settings::HELPFUL {
        if let Some((runtime, variables)) = setting.tried_for
            && driver.runtime() == Some(runtime)
            && facts.lacks_gpu_for(runtime)
        {
            let set = |trial: Trial, (name, value): &(&str, &str)| trial.setting(name, value);
            trials.push(variables.iter().fold(trial(setting.trial), set));
        }
    }
    match driver.runtime() {
        Some(Runtime::Rocm) => trials.extend(as_a_sibling_chip(facts, driver)),
        Some(Runtime::Pocl) if !facts.has_devices(driver) => {
            trials.push(trial(TrialKind::PoclCache))
        }
        Some(Runtime::Rusticl) => {
            if let Some(value) = rusticl_value(facts, driver) {
                trials.push(trial(TrialKind::RusticlEnabled).setting("RUSTICL_ENABLE", &value));
            }
        }
        _ => {}
    }
    trials
}

/// ROCm lacks some smaller chips, which run the code of the largest chip of their generation.
fn as_a_sibling_chip(facts: &Facts, driver: &Driver) -> Option<Trial> {
    // The variable applies to every GPU, so it is tried only where it fits them all.
    let sibling_of = |gpu: &Gpu| gpu.family()?.gfx_override;
    let siblings: BTreeSet<_> = facts.host.gpus_of(Vendor::Amd).map(sibling_of).collect();
    let version = (*siblings.first()?)?;
    let is_set_already = facts.host.variable(GFX_OVERRIDE) == Some(version);
    if siblings.len() > 1 || is_set_already || !facts.is_in_trouble(driver) {
        return None;
    }
    Some(trial_of(facts, TrialKind::RocmOverride, driver).setting(GFX_OVERRIDE, version))
}

/// The value of `RUSTICL_ENABLE` that fits the machine's kernel drivers, if it could add a device.
fn rusticl_value(facts: &Facts, driver: &Driver) -> Option<String> {
    let host = facts.host;
    let of_cards = host.compute_gpus().filter_map(Gpu::mesa_driver);
    // A render node without a card is a board's, or belongs to a bus that cannot be seen.
    let other_nodes = host.nodes.iter().filter(|node| node.gpu.is_none());
    let of_nodes = other_nodes.filter_map(|node| mesa_driver(node.kernel_driver.as_deref()?));
    let wanted: BTreeSet<_> = of_cards.chain(of_nodes).collect();

    let devices = facts.snapshot.devices_from(&driver.library);
    if wanted.is_empty() {
        // Beside a GPU that works, nobody misses a slow device on the CPU.
        let is_missed = !facts.has_devices(driver) && !facts.gpus_are_in_order();
        return is_missed.then(|| "llvmpipe".to_owned());
    }
    let listed_gpus = devices.filter(|at| DeviceSummary::from(*at).gpu).count();
    (listed_gpus < wanted.len()).then(|| Vec::from_iter(wanted).join(","))
}

/// What the files in force were meant to name, and drivers that are installed and not loaded.
fn unused_libraries<'a>(facts: &Facts<'a>) -> Vec<&'a str> {
    let mut unused = Vec::new();
    let mut accounted_for = Vec::new();
    for (_, driver) in facts.drivers() {
        // Another copy of a driver is worth trying only where this one gives nothing.
        if facts.has_devices(driver) || !facts.is_in_trouble(driver) {
            accounted_for.extend(driver.runtime());
        }
    }
    for folder in &facts.host.vendors_folders {
        let is_in_force = facts.folder_in_force() == Some(folder);
        for file in &folder.files {
            // A driver may have been set aside because it hangs, and another folder has its own trial.
            if is_in_force && !file.is_set_aside() {
                unused.extend(file.library());
            } else {
                accounted_for.extend(file.runtime().filter(|own| !facts.is_registered(*own)));
            }
        }
    }
    if !facts.gpus_are_in_order() {
        let libraries = facts.host.libraries.iter();
        let strays = libraries.filter(|library| is_stray(facts, library, &accounted_for));
        unused.extend(
            strays
                .take(MOST_UNUSED)
                .map(|library| library.path.as_str()),
        );
    }
    let mut seen = BTreeSet::from_iter(facts.drivers().map(|(_, driver)| driver.library.as_str()));
    unused.retain(|library| seen.insert(library));
    unused
}

fn is_stray(facts: &Facts, library: &Library, accounted_for: &[Runtime]) -> bool {
    let name = file_name(&library.path);
    let is_driver = !loader_rules::is_loader_file(name) && !name.contains("nvvm");
    let is_named = |driver: &Driver| {
        driver.path.as_ref() == Some(&library.target)
            || (driver.failed() && driver.library == name && !facts.is_absent(driver))
    };
    is_driver
        && !facts.snapshot.drivers.iter().any(is_named)
        && Runtime::of_library(name).is_none_or(|runtime| !accounted_for.contains(&runtime))
        && !(facts.host.superuser && others_may_change(&library.target))
}

/// Root must not run a file that a search came across and that another user controls.
#[cfg(unix)]
fn others_may_change(path: &str) -> bool {
    use std::os::unix::fs::MetadataExt;
    const WRITABLE_BY_ALL: u32 = 0o002;
    let metadata = std::fs::metadata(path);
    metadata.is_ok_and(|file| file.uid() != 0 || file.mode() & WRITABLE_BY_ALL != 0)
}

#[cfg(windows)]
fn others_may_change(_: &str) -> bool {
    false
}
