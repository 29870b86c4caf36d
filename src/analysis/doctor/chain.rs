//! The chain that an application depends on, and how each link holds.

use serde::Serialize;

use super::case::Case;
use super::finding::{Finding, Severity};
use super::gpus::{can_compute, describe};
use super::wording::{list, some};
use crate::catalog::query;
use crate::model::{Access, DriverStatus, Gpu, Host, Origin, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    Gpu,
    KernelDriver,
    DeviceNode,
    Loader,
    Registration,
    DriverLibrary,
    Platform,
    Device,
    SelfTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Ok,
    Warning,
    Broken,
    /// There is nothing at this link, which need not be its fault.
    Empty,
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub link: Link,
    pub state: State,
    pub detail: String,
}

/// What is at a link: an empty text for nothing, and `None` where the snapshot does not say.
type Survey = fn(&Case) -> Option<String>;

const CHAIN: [(Link, Survey); 9] = [
    (Link::Gpu, gpus),
    (Link::KernelDriver, kernel_drivers),
    (Link::DeviceNode, nodes),
    (Link::Loader, loader),
    (Link::Registration, registrations),
    (Link::DriverLibrary, libraries),
    (Link::Platform, platforms),
    (Link::Device, devices),
    (Link::SelfTest, self_tests),
];

pub fn follow(case: &Case, findings: &[Finding]) -> Vec<Check> {
    let check = |(link, survey): (Link, Survey)| {
        let (state, detail) = match survey(case) {
            None => (State::Unchecked, "not checked".to_owned()),
            Some(detail) if detail.is_empty() => (State::Empty, "none".to_owned()),
            Some(detail) => (State::Ok, detail),
        };
        let state = match findings.iter().filter(|finding| finding.link == link).map(|it| it.severity).min() {
            Some(Severity::Error) => State::Broken,
            Some(Severity::Warning) => State::Warning,
            Some(Severity::Note) | None => state,
        };
        Check { link, state, detail }
    };
    CHAIN.map(check).into()
}

fn computing_gpus<'a>(case: &'a Case) -> Option<impl Iterator<Item = &'a Gpu>> {
    Some(case.host.gpus.as_ref()?.iter().filter(|gpu| can_compute(gpu)))
}

fn gpus(case: &Case) -> Option<String> {
    Some(list(computing_gpus(case)?.map(describe)))
}

fn kernel_drivers(case: &Case) -> Option<String> {
    let nvidia = case.host.nvidia_module.as_ref().map(|version| format!("nvidia {version}"));
    let bound = computing_gpus(case).into_iter().flatten().filter_map(|gpu| gpu.kernel_driver.clone());
    let mut names: Vec<_> = bound.filter(|name| name != "nvidia" || nvidia.is_none()).chain(nvidia.clone()).collect();
    names.sort();
    names.dedup();
    (case.host.gpus.is_some() || nvidia.is_some()).then(|| list(names))
}

fn nodes(case: &Case) -> Option<String> {
    let names = case.host.nodes.iter().map(|node| {
        let name = node.path.trim_start_matches("/dev/");
        if node.access == Access::Granted { name.to_owned() } else { format!("{name} (no access)") }
    });
    case.host.is_linux().then(|| list(names))
}

fn loader(case: &Case) -> Option<String> {
    let loader = case.snapshot.loader.as_ref()?;
    let maker = [&loader.vendor, &loader.version].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    Some(match &loader.path {
        _ if loader.error.is_some() => String::new(),
        Some(path) if maker.is_empty() => path.clone(),
        Some(path) => format!("{path} ({maker})"),
        None if maker.is_empty() => "the system's".to_owned(),
        None => maker,
    })
}

fn knows_drivers(case: &Case) -> bool {
    case.snapshot.origin == Origin::Clexplore
        && (case.loader.vendors_folder.is_some() || !case.snapshot.drivers.is_empty())
}

fn registrations(case: &Case) -> Option<String> {
    let names = case.drivers().map(|(_, driver)| {
        if driver.registration.starts_with("OCL_") {
            format!("{} (in {})", driver.name(), driver.registration)
        } else {
            driver.name().to_owned()
        }
    });
    knows_drivers(case).then(|| list(names))
}

fn libraries(case: &Case) -> Option<String> {
    let drivers = &case.snapshot.drivers;
    let sound = drivers.iter().filter(|driver| !driver.failed()).count();
    let idle = list(drivers.iter().filter(|driver| driver.status == DriverStatus::NoPlatform).map(|it| it.name()));
    knows_drivers(case).then(|| match (sound, &*idle) {
        (0, _) => String::new(),
        (_, "") => format!("{sound} of {} without fault", drivers.len()),
        _ => format!("{sound} of {} without fault; no platform from {idle}", drivers.len()),
    })
}

fn platforms(case: &Case) -> Option<String> {
    Some(list(case.snapshot.platforms.iter().map(|platform| platform.name().unwrap_or("unnamed"))))
}

fn devices(case: &Case) -> Option<String> {
    Some(list(case.snapshot.devices().map(|at| {
        let version = at.device.text(query!("CL_DRIVER_VERSION")).map(|version| format!(" (driver {version})"));
        format!("{}{}", at.device.name().unwrap_or("unnamed"), version.unwrap_or_default())
    })))
}

fn self_tests(case: &Case) -> Option<String> {
    let tests: Vec<_> = case.snapshot.devices().filter_map(|at| at.device.self_test.as_ref()).collect();
    let passed = tests.iter().filter(|test| test.failure.is_none()).count();
    (!tests.is_empty()).then(|| format!("passed on {passed} of {}", some(tests.len(), "device")))
}

pub fn system(host: &Host) -> Option<String> {
    let distribution = host.distribution.as_ref().map(|distribution| distribution.name.clone());
    let kernel = host.kernel.as_ref().map_or(host.os.clone(), |release| format!("{} {release}", host.os));
    let sandbox = host.sandbox.map(|sandbox| format!("in {}", sandbox.name()));
    let parts = distribution.into_iter().chain([kernel, host.architecture.clone()]).chain(sandbox);
    (!host.os.is_empty()).then(|| list(parts))
}

pub fn unchecked(case: &Case) -> Vec<&'static str> {
    let (snapshot, host) = (case.snapshot, &case.host);
    let (is_known, has_loader) = (snapshot.host.is_some(), case.loader.error.is_none());
    let gaps = [
        (!is_known, "GPUs, device nodes, installed libraries and variables: this report has no host facts"),
        (is_known && !host.is_linux(), "GPUs, device nodes and installed libraries: they are read on Linux only"),
        (host.is_linux() && host.gpus.is_none(), "GPUs: the PCI bus was not seen"),
        (snapshot.origin != Origin::Clexplore, "registrations and driver libraries: this report does not have them"),
        (host.os == "windows", "drivers that are registered with a display adapter, and each driver alone"),
        (
            has_loader && snapshot.trials.is_empty(),
            "drivers alone, at exit and under other settings: no trial was made",
        ),
        (!case.listed.is_empty() && self_tests(case).is_none(), "whether kernels run: no self-test was made"),
    ];
    gaps.into_iter().filter_map(|(applies, gap)| applies.then_some(gap)).collect()
}
