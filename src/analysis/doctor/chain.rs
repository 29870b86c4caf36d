//! The chain that an application depends on, and how each link holds.

use serde::Serialize;

use super::case::Case;
use super::code::Link;
use super::finding::{Finding, Severity};
use super::gpus::{describe, on_the_bus};
use super::health::{Health, kernel_failure};
use super::wording::{self, list, some};
use crate::catalog::query;
use crate::model::{Access, Driver, DriverStatus, Origin, Stage, Subject};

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

/// What is at a link, which is an empty text for nothing.
struct Seen {
    detail: String,
    /// False if the detail tells of a failure, so that it gets no tick, whichever link is to blame.
    is_sound: bool,
}

impl From<String> for Seen {
    fn from(detail: String) -> Self {
        Self {
            detail,
            is_sound: true,
        }
    }
}

impl Seen {
    fn and(self, remark: Option<String>) -> Self {
        Self {
            detail: [self.detail]
                .into_iter()
                .chain(remark)
                .collect::<Vec<_>>()
                .join("; "),
            ..self
        }
    }

    fn but(self, flaw: Option<String>) -> Self {
        Self {
            is_sound: self.is_sound && flaw.is_none(),
            ..self
        }
        .and(flaw)
    }
}

/// Gives `None` where the snapshot does not say.
type Survey = fn(&Case) -> Option<Seen>;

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

pub fn follow(case: &Case, findings: &[Finding]) -> Vec<LinkCheck> {
    let check = |(link, survey): (Link, Survey)| {
        let blame = findings
            .iter()
            .filter(|finding| finding.link == link)
            .map(|it| it.severity)
            .min();
        let blame = blame.and_then(|severity| match severity {
            Severity::Error => Some(LinkState::Broken),
            Severity::Warning => Some(LinkState::Warning),
            Severity::Note => None,
        });
        let (state, detail) = match survey(case) {
            None => (
                LinkState::Unchecked,
                if blame.is_some() {
                    "see the findings"
                } else {
                    "not checked"
                }
                .to_owned(),
            ),
            Some(Seen { detail, .. }) if detail.is_empty() => (LinkState::Empty, "none".to_owned()),
            Some(Seen { detail, is_sound }) => (
                if is_sound {
                    LinkState::Ok
                } else {
                    LinkState::Warning
                },
                detail,
            ),
        };
        LinkCheck {
            link,
            state: blame.unwrap_or(state),
            detail,
        }
    };
    CHAIN.map(check).into()
}

fn gpus(case: &Case) -> Option<Seen> {
    Some(list(on_the_bus(case.host)?.map(describe)).into())
}

fn kernel_drivers(case: &Case) -> Option<Seen> {
    let nvidia = case
        .host
        .nvidia_module
        .as_ref()
        .map(|version| format!("nvidia {version}"));
    let bound = on_the_bus(case.host)
        .into_iter()
        .flatten()
        .filter_map(|gpu| gpu.kernel_driver.clone());
    let mut names: Vec<_> = bound
        .filter(|name| name != "nvidia" || nvidia.is_none())
        .chain(nvidia.clone())
        .collect();
    names.sort();
    names.dedup();
    (case.host.gpus.is_some() || nvidia.is_some()).then(|| list(names).into())
}

fn nodes(case: &Case) -> Option<Seen> {
    let names = case.host.nodes.iter().map(|node| {
        let name = node.path.trim_start_matches("/dev/");
        if node.access == Access::Granted {
            name.to_owned()
        } else {
            format!("{name} (no access)")
        }
    });
    case.host.is_linux().then(|| list(names).into())
}

fn loader(case: &Case) -> Option<Seen> {
    let loader = case.snapshot.loader.as_ref()?;
    let maker = [&loader.vendor, &loader.version]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join(" ");
    let detail = match &loader.path {
        _ if loader.error.is_some() => case
            .host
            .broken_loader(loader)
            .map(|file| format!("{file} does not work"))
            .unwrap_or_default(),
        Some(path) if maker.is_empty() => path.clone(),
        Some(path) => format!("{path} ({maker})"),
        None if maker.is_empty() => "the system's".to_owned(),
        None => maker,
    };
    Some(detail.into())
}

fn knows_drivers(case: &Case) -> bool {
    case.snapshot.origin == Origin::Clexplore
        && (case.loader.vendors_folder.is_some() || !case.snapshot.drivers.is_empty())
}

fn registrations(case: &Case) -> Option<Seen> {
    let names = case.drivers().map(|(_, driver)| {
        if driver.registration.starts_with("OCL_") {
            format!("{} (in {})", driver.name(), driver.registration)
        } else {
            driver.name().to_owned()
        }
    });
    knows_drivers(case).then(|| list(names).into())
}

fn libraries(case: &Case) -> Option<Seen> {
    let drivers = &case.snapshot.drivers;
    if drivers.is_empty() {
        return knows_drivers(case).then(|| String::new().into());
    }
    let loads = |driver: &&Driver| {
        !matches!(
            driver.status,
            DriverStatus::NotLoaded | DriverStatus::NotADriver | DriverStatus::Unknown
        ) && driver
            .faults
            .iter()
            .all(|fault| fault.call.stage != Stage::Load)
    };
    let loaded = drivers.iter().filter(loads).count();
    let own = drivers.iter().zip(&case.faults);
    let own = own.filter_map(|(driver, faults)| {
        Some(format!(
            "{} {}",
            driver.name(),
            wording::gist(faults.first()?)
        ))
    });
    let joint = || {
        case.joint_fault()
            .map(|fault| format!("with all of them, a program {}", wording::gist(fault)))
    };
    let idle = drivers
        .iter()
        .filter(|driver| driver.status == DriverStatus::NoPlatform)
        .map(Driver::name);
    let seen = Seen {
        detail: format!("{loaded} of {} loaded", drivers.len()),
        is_sound: loaded == drivers.len(),
    };
    Some(
        seen.but(wording::any(own).or_else(joint))
            .and(wording::any(idle).map(|it| format!("no platform from {it}"))),
    )
}

fn platforms(case: &Case) -> Option<Seen> {
    Some(
        list(
            case.snapshot
                .platforms
                .iter()
                .map(|platform| platform.name().unwrap_or("unnamed")),
        )
        .into(),
    )
}

fn devices(case: &Case) -> Option<Seen> {
    let names = list(case.snapshot.devices().map(|at| {
        let version = at
            .device
            .text(query!("CL_DRIVER_VERSION"))
            .map(|version| format!(" (driver {version})"));
        format!(
            "{}{}",
            at.device.name().unwrap_or("unnamed"),
            version.unwrap_or_default()
        )
    }));
    let reasons = [
        (
            Health::NoStart,
            "out of reach, since every program fails at start-up",
        ),
        (Health::Unavailable, "not available"),
        (Health::DriverFails, "not usable, since a driver fails"),
    ];
    Some(
        reasons
            .into_iter()
            .fold(names.into(), |seen: Seen, (health, reason)| {
                let struck = case
                    .devices
                    .iter()
                    .filter(|(_, own)| *own == health)
                    .count();
                seen.but((struck > 0).then(|| format!("{} {reason}", some(struck, "device"))))
            }),
    )
}

fn self_tests(case: &Case) -> Option<Seen> {
    let selected: Vec<_> = case
        .snapshot
        .devices()
        .filter(|at| case.is_selected(*at))
        .map(|at| at.device)
        .collect();
    let failed = selected
        .iter()
        .filter(|device| kernel_failure(device).is_some())
        .count();
    let tests = selected
        .iter()
        .filter_map(|device| device.self_test.as_ref());
    let passed = tests.filter(|test| test.failure.is_none()).count();
    let untested = selected.len() - passed - failed;
    let is_apart = case
        .devices
        .iter()
        .any(|(_, health)| *health == Health::NoStart);
    let seen = Seen::from(format!(
        "passed on {passed} of {}",
        some(passed + failed, "device")
    ))
    .but(is_apart.then(|| "each driver had to be loaded alone".to_owned()))
    .and((untested > 0).then(|| format!("{untested} more not tested")));
    (passed + failed > 0).then_some(seen)
}
