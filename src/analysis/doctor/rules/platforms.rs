//! What the list of platforms and devices shows by itself.

use std::collections::BTreeMap;

use crate::analysis::doctor::case::Case;
use crate::analysis::doctor::finding::{Draft, Severity, Topic};
use crate::analysis::doctor::fix::Step;
use crate::analysis::doctor::health::Health;
use crate::analysis::doctor::{packages, wording};
use crate::catalog::query;
use crate::model::{DeviceAt, DeviceSummary, Driver, FailureKind, Platform, Subject};

fn name(platform: &Platform) -> String {
    platform
        .name()
        .map_or_else(|| format!("Platform {}", platform.index), String::from)
}

pub fn refuses_devices(case: &Case) -> Vec<Draft> {
    let draft = |platform: &Platform| {
        let failure = platform.devices_failure.as_ref()?;
        let name = name(platform);
        let severity = if failure.kind == FailureKind::Error {
            case.unless_usable(Severity::Warning)
        } else {
            Severity::Error
        };
        let draft = Draft::new(
            severity,
            &name,
            format!(
                "{name} {} when asked for its devices",
                wording::does(failure)
            ),
        )
        .evidence(format!("clGetDeviceIDs: {}.", failure.detail))
        .fixes(
            case.snapshot
                .driver_of(platform)
                .map(|it| Step::disable("Update the driver, or", case.host, it)),
        );
        Some(draft.about(platform.driver.map(Topic::Driver)))
    };
    case.snapshot.platforms.iter().filter_map(draft).collect()
}

pub fn nothing_usable(case: &Case) -> Vec<Draft> {
    if case.usable_devices > 0 {
        return Vec::new();
    }
    let (platforms, devices) = (case.snapshot.platforms.len(), case.devices.len());
    let evidence = format!(
        "OpenCL lists {} and {}.",
        wording::some(platforms, "platform"),
        wording::some(devices, "device")
    );
    let fix = if case.is_untried() {
        Step::ask_the_machine()
    } else if case.host.is_linux() {
        packages::POCL.install("To run OpenCL on the CPU, install PoCL", case.host)
    } else {
        Step::new("Install or update the GPU maker's graphics driver.")
    };
    let any_unavailable = case
        .devices
        .iter()
        .any(|(_, health)| *health == Health::Unavailable);
    let culprit = case.loader.vendors_folder.as_deref().unwrap_or("OpenCL");
    let draft = Draft::new(Severity::Error, culprit, "There is no usable OpenCL device")
        .evidence(evidence)
        .evidences(any_unavailable.then(|| "CL_DEVICE_AVAILABLE is false.".to_owned()));
    vec![draft.fix(fix).about([Topic::Failure])]
}

pub fn registered_twice(case: &Case) -> Vec<Draft> {
    let groups = repeats(
        case.snapshot
            .drivers
            .iter()
            .filter_map(|driver| Some((driver.path.as_deref()?, driver))),
    );
    let draft = |(path, drivers): (&str, Vec<&Driver>)| {
        let places = wording::list(drivers.iter().map(|driver| &driver.registration));
        Draft::new(
            Severity::Note,
            path,
            format!("{path} is registered more than once"),
        )
        .evidence(format!(
            "It is named in {places}, so some loaders list its devices twice."
        ))
        .fix(Step::disable(
            "To be rid of that,",
            case.host,
            drivers[drivers.len() - 1],
        ))
    };
    groups.map(draft).collect()
}

pub fn listed_twice(case: &Case) -> Vec<Draft> {
    let uuid = |at: DeviceAt<'_>| {
        let uuid = at.device.text(query!("CL_DEVICE_UUID_KHR"));
        uuid.filter(|uuid| uuid.contains(|c| !"0-".contains(c)))
            .map(String::from)
    };
    let gpus = case
        .snapshot
        .devices()
        .filter(|at| at.device.has_type("CL_DEVICE_TYPE_GPU") == Some(true));
    let keyed: Vec<_> = gpus
        .filter_map(|at| {
            Some((
                at.device
                    .pci_address()
                    .map(String::from)
                    .or_else(|| uuid(at))?,
                at,
            ))
        })
        .collect();
    let library = |at: &DeviceAt| {
        case.snapshot
            .driver_of(at.platform)
            .and_then(|driver| driver.path.as_ref())
    };
    // The same library twice is the registration's doing, and slices of one GPU share a platform.
    let differ = |a: &DeviceAt, b: &DeviceAt| {
        a.platform.index != b.platform.index && (library(a).is_none() || library(a) != library(b))
    };
    let groups =
        repeats(keyed).filter(|(_, twins)| twins.iter().any(|twin| differ(twin, &twins[0])));
    let draft = |(_, twins): (String, Vec<DeviceAt>)| {
        let gpu = twins[0].device.name().unwrap_or("One GPU");
        let places = wording::list(
            twins
                .iter()
                .map(|at| format!("{} ({})", at.address(), DeviceSummary::from(*at).platform)),
        );
        Draft::new(
            Severity::Note,
            gpu,
            format!("{gpu} is listed by more than one platform"),
        )
        .evidence(format!("{places} have the same PCI address or UUID."))
        .fix(Step::new(
            "A program that uses every device should be given just one of these.",
        ))
    };
    groups.map(draft).collect()
}

/// The keys that occur more than once, with their items.
fn repeats<K: Ord, T>(
    items: impl IntoIterator<Item = (K, T)>,
) -> impl Iterator<Item = (K, Vec<T>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    items
        .into_iter()
        .for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups.into_iter().filter(|(_, items)| items.len() > 1)
}

pub fn empty(case: &Case) -> Vec<Draft> {
    let draft = |platform: &Platform| {
        let name = name(platform);
        let draft = Draft::new(Severity::Note, &name, format!("{name} has no device"));
        let draft = draft.evidence("That is usual, but it stops a few programs.");
        // While a GPU is missing, this may be the driver that is to have it.
        let spare = case
            .snapshot
            .driver_of(platform)
            .filter(|_| case.losses.iter().all(|loss| loss.partial));
        let fix = spare.map(|driver| Step::disable("For those,", case.host, driver));
        draft.fixes(fix).about(platform.driver.map(Topic::Driver))
    };
    case.snapshot
        .platforms
        .iter()
        .filter(|it| it.devices.is_empty() && it.devices_failure.is_none())
        .map(draft)
        .collect()
}
