//! The chain that an application depends on, and how each link holds.

use std::collections::BTreeSet;

use serde::Serialize;

use super::code::Link;
use super::facts::{Facts, Health, kernel_failure};
use super::finding::{Finding, Severity};
use super::program;
use super::wording::{self, count, list};
use crate::catalog::query;
use crate::snapshot::{
    Access, Device, DeviceNode, Driver, DriverStatus, Origin, Stage, loader_rules,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkState {
    Ok,
    Warning,
    Broken,
    /// There is nothing at this link, which need not be its fault.
    Empty,
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LinkCheck {
    pub link: Link,
    pub state: LinkState,
    pub detail: String,
}

/// What is at a link. The detail is empty if nothing is.
pub struct LinkContents {
    detail: String,
    /// True if the detail tells of a failure. The link then gets no tick, whichever link is to blame.
    pub has_flaw: bool,
}

impl LinkContents {
    pub fn new(detail: String) -> Self {
        Self {
            detail,
            has_flaw: false,
        }
    }

    pub fn add_remark(&mut self, remark: &str) {
        self.detail += &format!("; {remark}");
    }

    pub fn add_flaw(&mut self, flaw: &str) {
        self.add_remark(flaw);
        self.has_flaw = true;
    }
}

pub fn follow(facts: &Facts, findings: &[Finding]) -> Vec<LinkCheck> {
    // Each is `None` where the snapshot does not say.
    let mut links = vec![
        (Link::Gpu, gpus(facts)),
        (Link::KernelDriver, kernel_drivers(facts)),
        (Link::DeviceNode, nodes(facts)),
        (Link::Loader, loader(facts)),
        (Link::Registration, registrations(facts)),
        (Link::DriverLibrary, libraries(facts)),
        (Link::Platform, Some(platforms(facts))),
        (Link::Device, Some(devices(facts))),
        (Link::SelfTest, self_tests(facts)),
    ];
    if let Some(seen) = &facts.host.program {
        links.push((Link::Program, Some(program::view::link(seen))));
    }
    links
        .into_iter()
        .map(|(link, contents)| check(facts, link, contents, findings))
        .collect()
}

fn check(
    facts: &Facts,
    link: Link,
    contents: Option<LinkContents>,
    findings: &[Finding],
) -> LinkCheck {
    let mut against_it = Vec::from_iter(findings);
    against_it.retain(|finding| finding.link == link && finding.severity != Severity::Note);
    let blame = against_it.first().map(|gravest| match gravest.severity {
        Severity::Error => LinkState::Broken,
        _ => LinkState::Warning,
    });
    let (state, detail) = match contents {
        None if blame.is_some() => (LinkState::Unchecked, "see the findings".to_owned()),
        None => (LinkState::Unchecked, "not checked".to_owned()),
        Some(contents) if contents.detail.is_empty() => (LinkState::Empty, "none".to_owned()),
        Some(contents) if contents.has_flaw => (LinkState::Warning, contents.detail),
        // A mark beside a list of things that work would seem to blame them.
        Some(contents) => match stopped_at(facts, link, &against_it) {
            Some(names) => (
                LinkState::Ok,
                format!("stops {names} (found: {})", contents.detail),
            ),
            None => (LinkState::Ok, contents.detail),
        },
    };
    LinkCheck {
        link,
        state: blame.unwrap_or(state),
        detail,
    }
}

/// The GPUs, or else the drivers, that get no further than this link.
fn stopped_at(facts: &Facts, link: Link, findings: &[&Finding]) -> Option<String> {
    if matches!(link, Link::Loader | Link::SelfTest | Link::Program) {
        return None;
    }
    let losses = BTreeSet::from_iter(findings.iter().flat_map(|finding| &finding.losses));
    let drivers = BTreeSet::from_iter(findings.iter().flat_map(|finding| &finding.drivers));
    let gpus = losses
        .iter()
        .map(|index| wording::missing_gpus(&facts.losses[**index].gpus));
    let names = drivers
        .iter()
        .map(|index| facts.snapshot.drivers[**index].name());
    wording::list_if_any(gpus).or_else(|| wording::list_if_any(names))
}

fn gpus(facts: &Facts) -> Option<LinkContents> {
    let host = facts.host;
    if let Some(adapters) = &host.display_adapters {
        let names = adapters.iter().map(|adapter| &adapter.name);
        return Some(LinkContents::new(list(names)));
    }
    let mut names: Vec<_> = host.compute_gpus().map(wording::gpu).collect();
    for vendor in host.board_gpus.iter().filter_map(|gpu| gpu.vendor()) {
        names.push(format!("{}, in the main chip", vendor.name()));
    }
    (host.gpus.is_some() || !names.is_empty()).then(|| LinkContents::new(list(names)))
}

fn kernel_drivers(facts: &Facts) -> Option<LinkContents> {
    let host = facts.host;
    let bound = host
        .compute_gpus()
        .filter_map(|gpu| gpu.kernel_driver.clone());
    let mut names: Vec<_> = bound.collect();
    names.extend(host.board_gpus.iter().map(|gpu| gpu.kernel_driver.clone()));
    if let Some(version) = &host.nvidia_module {
        names.retain(|name| name != "nvidia");
        names.push(format!("nvidia {version}"));
    }
    names.sort();
    names.dedup();
    (host.gpus.is_some() || !names.is_empty()).then(|| LinkContents::new(list(names)))
}

fn nodes(facts: &Facts) -> Option<LinkContents> {
    let host = facts.host;
    let closed = host.closed_files.iter();
    let others = closed.filter(|file| file.path.starts_with("/dev/") && file.kind().is_none());
    let names = list(host.nodes.iter().chain(others).map(node_name));
    facts.host.is_linux().then(|| LinkContents::new(names))
}

fn node_name(node: &DeviceNode) -> String {
    let name = node.path.trim_start_matches("/dev/");
    if node.access == Access::Granted {
        name.to_owned()
    } else {
        format!("{name} (no access)")
    }
}

fn loader(facts: &Facts) -> Option<LinkContents> {
    let loader = facts.snapshot.loader.as_ref()?;
    if loader.error.is_some() {
        let file = facts.host.broken_loader(loader);
        let detail = file.map(|file| format!("{file} does not work"));
        return Some(LinkContents::new(detail.unwrap_or_default()));
    }
    let words: Vec<_> = loader
        .vendor
        .iter()
        .chain(&loader.version)
        .cloned()
        .collect();
    let maker = words.join(" ");
    let mut contents = LinkContents::new(match &loader.path {
        Some(path) if maker.is_empty() => path.clone(),
        Some(path) => format!("{path} ({maker})"),
        None if maker.is_empty() => "the system's".to_owned(),
        None => maker,
    });
    let layers = facts.host.layers.iter().map(|layer| &layer.library);
    if let Some(layers) = wording::list_if_any(layers) {
        contents.add_remark(&format!("layers: {layers}"));
    }
    Some(contents)
}

fn knows_drivers(facts: &Facts) -> bool {
    let has_read_registry = facts.host.is_windows() && facts.loader.family.is_some();
    facts.snapshot.origin == Origin::Clexplore
        && (has_read_registry
            || facts.loader.vendors_folder.is_some()
            || !facts.snapshot.drivers.is_empty())
}

fn registrations(facts: &Facts) -> Option<LinkContents> {
    let mut names = list(facts.snapshot.drivers.iter().map(registration_name));
    if let Some(variable) = &facts.loader.vendors_variable
        && !names.is_empty()
    {
        names += &format!("; {variable} chooses the folder");
    }
    knows_drivers(facts).then(|| LinkContents::new(names))
}

fn registration_name(driver: &Driver) -> String {
    if loader_rules::VARIABLES.contains(&driver.registration.as_str()) {
        format!("{} (in {})", driver.name(), driver.registration)
    } else {
        driver.name().to_owned()
    }
}

fn libraries(facts: &Facts) -> Option<LinkContents> {
    let drivers = &facts.snapshot.drivers;
    if drivers.is_empty() {
        return knows_drivers(facts).then(|| LinkContents::new(String::new()));
    }
    let loaded = drivers.iter().filter(|driver| has_loaded(driver)).count();
    let is_for_others = |driver: &&Driver| facts.is_for_other_programs(driver);
    let for_others = drivers.iter().filter(is_for_others).count();
    let mut contents = LinkContents::new(format!("{loaded} of {} loaded", drivers.len()));
    contents.has_flaw = loaded + for_others < drivers.len();
    if for_others > 0 {
        contents.add_remark(&format!("{for_others} for programs of another word size"));
    }

    let mut faults = Vec::new();
    for (driver, own_faults) in drivers.iter().zip(&facts.faults) {
        if let Some(fault) = own_faults.first() {
            faults.push(format!(
                "{} {}",
                driver.name(),
                wording::fault_in_brief(fault)
            ));
        }
    }
    if let Some(faults) = wording::list_if_any(faults) {
        contents.add_flaw(&faults);
    } else if let Some(fault) = facts.joint_fault {
        let what = wording::fault_in_brief(fault);
        contents.add_flaw(&format!("with all of them, a program {what}"));
    }
    let idle = drivers
        .iter()
        .filter(|driver| driver.status == DriverStatus::NoPlatform);
    if let Some(names) = wording::list_if_any(idle.map(Driver::name)) {
        contents.add_remark(&format!("no platform from {names}"));
    }
    Some(contents)
}

fn has_loaded(driver: &Driver) -> bool {
    let is_refused = matches!(
        driver.status,
        DriverStatus::NotLoaded | DriverStatus::NotADriver | DriverStatus::Unknown
    );
    !is_refused
        && driver
            .faults
            .iter()
            .all(|fault| fault.call.stage != Stage::Load)
}

fn platforms(facts: &Facts) -> LinkContents {
    let platforms = facts.snapshot.platforms.iter();
    LinkContents::new(list(
        platforms.map(|platform| platform.name().unwrap_or("unnamed")),
    ))
}

fn devices(facts: &Facts) -> LinkContents {
    let names = facts.snapshot.devices().map(|at| device_name(at.device));
    let mut contents = LinkContents::new(list(names));
    for (health, reason) in [
        (
            Health::NoStart,
            "out of reach, since every program fails at start-up",
        ),
        (Health::Unavailable, "not available"),
        (Health::DriverFails, "not usable, since a driver fails"),
        (Health::NotForProgram, "out of the program's reach"),
    ] {
        let struck = facts.count_devices(health);
        if struck > 0 {
            contents.add_flaw(&format!("{} {reason}", count(struck, "device")));
        }
    }
    contents
}

fn device_name(device: &Device) -> String {
    let name = device.name().unwrap_or("unnamed");
    match device.text(query!("CL_DRIVER_VERSION")) {
        Some(version) => format!("{name} (driver {version})"),
        None => name.to_owned(),
    }
}

fn self_tests(facts: &Facts) -> Option<LinkContents> {
    let (mut passed, mut failed, mut untested) = (0, 0, 0);
    for at in facts.snapshot.devices().filter(|at| facts.is_selected(*at)) {
        if kernel_failure(at.device).is_some() {
            failed += 1;
        } else if at.device.self_test.is_some() {
            passed += 1;
        } else {
            untested += 1;
        }
    }
    if passed + failed == 0 {
        return None;
    }
    let tested = count(passed + failed, "device");
    let mut contents = LinkContents::new(format!("passed on {passed} of {tested}"));
    contents.has_flaw = failed > 0;
    if facts.count_devices(Health::NoStart) > 0 {
        contents.add_flaw("each driver had to be loaded alone");
    }
    if untested > 0 {
        contents.add_remark(&format!("{untested} more not tested"));
    }
    Some(contents)
}
