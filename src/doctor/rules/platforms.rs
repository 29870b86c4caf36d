//! What the list of platforms and devices shows by itself.

use std::collections::BTreeMap;

use super::draft::FindingDraft;
use super::{clues, proof, rusticl, vendors_folder};
use crate::doctor::advice::{environment, packages, registration, windows};
use crate::doctor::code::FindingCode;
use crate::doctor::facts::{Facts, Health, Symptom};
use crate::doctor::finding::{FixStep, Severity};
use crate::doctor::program::reach;
use crate::doctor::{advice, wording};
use crate::snapshot::{
    DeviceAt, DeviceSummary, Driver, DriverStatus, FailureKind, LoaderFamily, Platform, Runtime,
    TrialKind, loader_rules,
};

fn name_of(platform: &Platform) -> String {
    match platform.name() {
        Some(name) => name.to_owned(),
        None => format!("Platform {}", platform.index),
    }
}

pub fn refuses_devices(facts: &Facts, platform: &Platform) -> Option<FindingDraft> {
    let failure = platform.devices_failure.as_ref()?;
    // The finding on the missing GPU tells of this.
    let driver = facts.snapshot.driver_of(platform);
    if driver.is_some_and(|driver| !facts.losses_of(driver).is_empty()) {
        return None;
    }
    let severity = match failure.kind {
        FailureKind::Error => facts.error_unless_usable(Severity::Warning),
        _ => Severity::Error,
    };
    let name = name_of(platform);
    let summary = format!(
        "{name} {} when asked for its devices",
        wording::verb(failure)
    );
    let mut draft = FindingDraft::new(FindingCode::DevicesNotListed, severity, name, summary)
        .evidence(format!("clGetDeviceIDs: {}.", failure.detail))
        .about(platform.driver.map(Symptom::Driver));
    if let Some((index, driver)) = platform.driver.zip(driver) {
        let fix = registration::disable("Update the driver, or", driver, facts.host);
        draft = clues::lead_with(draft, &driver.output).fix(fix);
        draft = clues::add(draft, facts, index, &driver.output);
    }
    Some(draft)
}

pub fn nothing_usable(facts: &Facts) -> Vec<FindingDraft> {
    if facts.usable_devices > 0 || facts.count_devices(Health::NotForProgram) > 0 {
        return Vec::new();
    }
    let mut drafts = Vec::from_iter(rusticl::as_last_resort(facts));
    drafts.push(for_no_known_reason(facts));
    drafts
}

fn for_no_known_reason(facts: &Facts) -> FindingDraft {
    let platforms = wording::count(facts.snapshot.platforms.len(), "platform");
    let devices = wording::count(facts.listed.len(), "device");
    let culprit = facts.loader.vendors_folder.as_deref().unwrap_or("OpenCL");
    let summary = "There is no usable OpenCL device";
    let code = FindingCode::NoUsableDevice;
    let draft = FindingDraft::new(code, Severity::Error, culprit, summary)
        .evidence(format!("OpenCL lists {platforms} and {devices}."))
        .unless_error_found();
    let draft = with_clues(facts, draft);

    let Some(names) = wording::list_if_any(reach::drivers_of_its_own(facts.snapshot)) else {
        return with_fix(facts, draft);
    };
    let evidence =
        format!("The program has found {names} by itself, so it may have devices all the same.");
    draft.evidence(evidence).at_most(Severity::Warning)
}

/// Nothing needs to be installed if a trial has found a device in the system's folder.
fn with_fix(facts: &Facts, draft: FindingDraft) -> FindingDraft {
    match facts.improvements(TrialKind::SystemFolder).next() {
        Some(improvement) => draft
            .evidence(proof::outcome(facts, improvement))
            .fix(vendors_folder::use_system_folder(facts, improvement))
            .explains([Symptom::WrongFolder]),
        None => {
            let draft = draft.fix(way_to_a_device(facts));
            let mut drivers = facts.drivers();
            match drivers.find(|(_, driver)| facts.is_oddly_idle(driver)) {
                Some((index, driver)) => clues::add(draft, facts, index, &driver.output),
                None => draft,
            }
        }
    }
}

/// Adds what little is known of why there is no usable device.
fn with_clues(facts: &Facts, mut draft: FindingDraft) -> FindingDraft {
    let gpus = facts.host.gpus.iter().flatten();
    let displays = gpus.filter(|gpu| !gpu.can_compute());
    if facts.losses.is_empty()
        && let Some(names) = wording::list_if_any(displays.map(wording::gpu))
    {
        draft = draft.culprit(&names).evidence(format!(
            "The machine has no GPU that can compute. {names} is too old for OpenCL, or only \
             drives a display."
        ));
    }
    if facts.count_devices(Health::Unavailable) > 0 {
        draft = draft.evidence("CL_DEVICE_AVAILABLE is false.");
    }
    let mut drivers = facts.drivers();
    if let Some((index, driver)) = drivers.find(|(_, driver)| !driver.output.is_empty()) {
        let name = driver.name();
        draft = clues::lead_with(draft, &driver.output)
            .evidence(format!("{name} lists no device, and prints that."))
            .explains([Symptom::Driver(index)]);
    }
    draft
}

fn way_to_a_device(facts: &Facts) -> FixStep {
    if facts.lacks_trials() {
        advice::ask_the_machine()
    } else if facts.host.is_windows() {
        windows::install_graphics_driver(None)
    } else if !facts.host.is_linux() {
        FixStep::new("Install or update the GPU maker's graphics driver.")
    } else if facts.is_registered(Runtime::Pocl) {
        FixStep::new("PoCL is installed and should list the CPU. Ask it why it does not.")
            .run("POCL_DEBUG=all clexplore list", &[])
    } else {
        packages::POCL.install("To run OpenCL on the CPU, install PoCL", facts.host)
    }
}

pub fn registered_twice(facts: &Facts) -> Vec<FindingDraft> {
    let mut by_path: BTreeMap<&str, Vec<&Driver>> = BTreeMap::new();
    for driver in &facts.snapshot.drivers {
        if let Some(path) = &driver.path {
            by_path.entry(path).or_default().push(driver);
        }
    }
    let mut drafts = Vec::new();
    for (path, drivers) in by_path {
        let [_, .., last] = drivers[..] else {
            continue;
        };
        let places = wording::list(drivers.iter().map(|driver| &driver.registration));
        let summary = format!("{path} is registered more than once");
        let draft = FindingDraft::new(FindingCode::RegisteredTwice, Severity::Note, path, summary)
            .evidence(format!(
                "It is named in {places}, so some loaders list its devices twice."
            ))
            .fix(registration::disable(
                "To list them once,",
                last,
                facts.host,
            ));
        drafts.push(draft);
    }
    drafts
}

pub fn listed_twice(facts: &Facts) -> Vec<FindingDraft> {
    let mut by_identity: BTreeMap<&str, Vec<DeviceAt>> = BTreeMap::new();
    for at in facts.snapshot.devices() {
        if let Some(identity) = at.device.identity_of_gpu() {
            by_identity.entry(identity).or_default().push(at);
        }
    }
    let mut drafts = Vec::new();
    for twins in by_identity.into_values() {
        if !twins
            .iter()
            .any(|twin| have_different_drivers(facts, *twin, twins[0]))
        {
            continue;
        }
        let gpu = twins[0].device.name().unwrap_or("One GPU");
        let place =
            |at: &DeviceAt| format!("{} ({})", at.address(), DeviceSummary::from(*at).platform);
        let places = wording::list(twins.iter().map(place));
        let summary = format!("{gpu} is listed by more than one platform");
        let draft = FindingDraft::new(FindingCode::ListedTwice, Severity::Note, gpu, summary)
            .evidence(format!("{places} have the same PCI address or UUID."))
            .fix(FixStep::new(
                "A program that uses every device should be given just one of these.",
            ));
        drafts.push(draft);
    }
    drafts
}

/// The same library twice is the registration's doing, and slices of one GPU share a platform.
fn have_different_drivers(facts: &Facts, one: DeviceAt, other: DeviceAt) -> bool {
    let library = |at: DeviceAt| facts.snapshot.driver_of(at.platform)?.path.as_ref();
    one.platform.index != other.platform.index
        && (library(one).is_none() || library(one) != library(other))
}

pub fn empty(facts: &Facts) -> Vec<FindingDraft> {
    let mut drafts = Vec::new();
    for (position, platform) in facts.snapshot.platforms.iter().enumerate() {
        if !platform.devices.is_empty() || platform.devices_failure.is_some() {
            continue;
        }
        let hides_the_rest = position == 0 && facts.usable_devices > 0;
        let mut trials = facts.improvements(TrialKind::RusticlEnabled);
        let library = facts
            .snapshot
            .driver_of(platform)
            .map(|driver| driver.library.as_str());
        let is_just_off = trials.any(|improvement| Some(improvement.library()) == library);
        let mut draft = if hides_the_rest {
            empty_and_first(facts, platform)
        } else if is_just_off {
            continue;
        } else {
            let name = name_of(platform);
            FindingDraft::new(
                FindingCode::EmptyPlatform,
                Severity::Note,
                &name,
                format!("{name} has no device"),
            )
            .evidence(
                "That is normal for a driver without its hardware, but a few programs stop at \
                 such a platform.",
            )
            .about(platform.driver.map(Symptom::Driver))
        };
        if let Some(driver) = facts.snapshot.driver_of(platform) {
            draft = draft.log(&driver.output);
            if is_spare(facts, driver) {
                draft = draft.fix(registration::disable(
                    "For those programs,",
                    driver,
                    facts.host,
                ));
            }
        }
        drafts.push(draft.explains([Symptom::EmptyPlatform(platform.index)]));
    }
    drafts
}

/// While anything is missing or broken, an idle driver may be the one that is to help.
fn is_spare(facts: &Facts, driver: &Driver) -> bool {
    let is_mesa = driver.runtime().is_some_and(Runtime::is_mesa);
    let mesa_may_help = facts
        .losses
        .iter()
        .any(|loss| loss.gpus.mesa_driver().is_some());
    facts.usable_devices > 0 && facts.losses_of(driver).is_empty() && !(is_mesa && mesa_may_help)
}

fn empty_and_first(facts: &Facts, platform: &Platform) -> FindingDraft {
    let (name, host) = (name_of(platform), facts.host);
    let summary = format!("The first platform, {name}, has no device");
    let draft = FindingDraft::new(FindingCode::EmptyPlatform, Severity::Warning, name, summary)
        .evidence(
            "Many programs look at the first platform only, and then find no device although \
             there is one.",
        );
    let first_device = facts.snapshot.devices().next();
    let working = first_device.and_then(|at| facts.snapshot.driver_of(at.platform));
    match (facts.loader.family, working) {
        (Some(LoaderFamily::Khronos), Some(driver))
            if host.variable(loader_rules::FILENAMES).is_none() =>
        {
            let changes = loader_rules::load_first(&driver.library);
            draft.fix(environment::change(
                "Put a driver that has a device first.",
                &changes,
                host,
            ))
        }
        (Some(LoaderFamily::OclIcd), _) if host.variable(loader_rules::PLATFORM_SORT).is_some() => {
            draft.fix(environment::unset(
                "Let the loader put platforms with devices first.",
                loader_rules::PLATFORM_SORT,
                host,
            ))
        }
        _ => draft.fix(FixStep::new(
            "Choose another platform in the program's settings.",
        )),
    }
}

/// A driver without its hardware is usually silent, so one that speaks may have something to say.
pub fn driver_message(_: &Facts, index: usize, driver: &Driver) -> Option<FindingDraft> {
    if driver.status != DriverStatus::NoPlatform || driver.output.is_empty() {
        return None;
    }
    let summary = format!("{} offers no platform, and prints a message", driver.name());
    let code = FindingCode::DriverMessage;
    let draft = FindingDraft::new(code, Severity::Note, &driver.library, summary);
    Some(draft.log(&driver.output).about([Symptom::Driver(index)]))
}
