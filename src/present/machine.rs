//! Words for a machine as a whole: its platforms' and devices' names, its drivers, and what is wrong with them.

use super::values::{View, failed};
use super::{Block, Field, Tone, count};
use crate::analysis::doctor::packages::{self, Package};
use crate::catalog::query;
use crate::model::{
    Call, Device, DeviceAt, Driver, DriverStatus, FailureKind, Fault, Origin, Platform, Snapshot,
    Subject, Wait,
};

pub const SAMPLE: &str = "SAMPLE, not this machine";
/// A name is repeated in titles and on every line of CSV. Its own row has the whole of it.
const LONGEST_NAME: usize = 200;

pub fn name(subject: &dyn Subject) -> &str {
    let board = || subject.text(query!("CL_DEVICE_BOARD_NAME_AMD"));
    let name = subject
        .name()
        .filter(|name| !name.is_empty())
        .or_else(board)
        .unwrap_or("(no name)");
    name.char_indices()
        .nth(LONGEST_NAME)
        .map_or(name, |(end, _)| &name[..end])
}

/// `GPU`, `CPU` and so on. A device that claims several types goes by the first.
pub fn device_type(device: &Device) -> &str {
    let id = query!("CL_DEVICE_TYPE");
    let types = device.value(id).into_iter().flat_map(|value| value.names());
    let known = types
        .filter(|name| *name != "CL_DEVICE_TYPE_DEFAULT")
        .find(|name| id.constant(name).is_some());
    known.map_or("", |name| View::PLAIN.constant(id, name))
}

pub fn device_title(at: DeviceAt) -> String {
    format!("{} {}", at.address(), name(at.device))
}

/// `0:0 GPU NVIDIA H200`.
pub fn device_line(at: DeviceAt) -> String {
    let parts = [&at.address(), device_type(at.device), name(at.device)];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// `0 NVIDIA CUDA`, with the reason if it has no devices.
pub fn platform_line(platform: &Platform) -> String {
    let remark = match &platform.devices_failure {
        Some(failure) => format!(" (devices {})", failed(failure).text),
        None if platform.devices.is_empty() => " (no devices)".to_owned(),
        None => String::new(),
    };
    format!("{} {}{remark}", platform.index, name(platform))
}

/// `3 platforms, 2 devices, 1 problem`.
pub fn totals(snapshot: &Snapshot) -> String {
    let devices = snapshot
        .platforms
        .iter()
        .map(|platform| platform.devices.len())
        .sum();
    let mut parts = vec![
        count(snapshot.platforms.len(), "platform"),
        count(devices, "device"),
    ];
    for (number, noun) in [
        (problems(snapshot).len(), "problem"),
        (snapshot.warnings.len(), "warning"),
    ] {
        parts.extend((number > 0).then(|| count(number, noun)));
    }
    parts.join(", ")
}

/// A driver that failed, or all of them together.
pub struct Problem<'a> {
    /// The driver's position in the snapshot.
    pub driver: Option<usize>,
    /// `amdocl64.icd did not load`.
    pub summary: String,
    pub detail: String,
    faults: &'a [Fault],
}

pub fn problems(snapshot: &Snapshot) -> Vec<Problem<'_>> {
    let failed = snapshot
        .drivers
        .iter()
        .enumerate()
        .filter(|(_, driver)| driver.failed());
    let mut problems: Vec<_> = failed
        .map(|(index, driver)| Problem {
            driver: Some(index),
            summary: format!("{} {}", driver.name(), status(driver)),
            detail: driver
                .faults
                .first()
                .map(fault_detail)
                .or(driver.error.as_ref().map(ToString::to_string))
                .unwrap_or_default(),
            faults: &driver.faults,
        })
        .collect();
    // A fault that one driver has on its own is that driver's.
    if let Some(fault) = snapshot
        .joint_fault
        .as_ref()
        .filter(|_| problems.iter().all(|it| it.faults.is_empty()))
    {
        problems.push(Problem {
            driver: None,
            summary: format!("the drivers {} together", verb(fault.failure.kind)),
            detail: fault_detail(fault),
            faults: std::slice::from_ref(fault),
        });
    }
    problems
}

impl Problem<'_> {
    pub fn line(&self) -> String {
        format!("{}: {}", self.summary, self.detail)
    }

    pub fn document(&self, snapshot: &Snapshot) -> Vec<Block> {
        let mut blocks = vec![Block::Paragraph(Tone::Bad.of(self.line()))];
        if let Some(driver) = self.driver.and_then(|index| snapshot.drivers.get(index)) {
            blocks.push(Block::Fields(driver_fields(driver)));
        }
        for fault in self.faults {
            if self.faults.len() > 1 {
                blocks.push(Block::item(Tone::Bad, "✗", fault_detail(fault)));
            }
            if !fault.output.is_empty() {
                blocks.extend([
                    Block::paragraph("The last that was printed:"),
                    Block::code(&fault.output),
                ]);
            }
        }
        blocks
    }
}

fn status(driver: &Driver) -> &'static str {
    match driver.status {
        DriverStatus::Ok => "works",
        DriverStatus::NoPlatform => "loads and offers no platform",
        DriverStatus::NotLoaded => "did not load",
        DriverStatus::NotADriver => "is no OpenCL driver",
        DriverStatus::Crashed => verb(FailureKind::Crashed),
        DriverStatus::TimedOut => verb(FailureKind::TimedOut),
        DriverStatus::Exited => verb(FailureKind::Exited),
        DriverStatus::TooSlow => verb(FailureKind::TooSlow),
        DriverStatus::Unknown => "was not reached",
    }
}

fn verb(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::TimedOut => "hung",
        FailureKind::Exited => "exited",
        FailureKind::TooSlow => "ran out of time",
        FailureKind::Crashed => "crashed",
        _ => "failed",
    }
}

/// `SIGSEGV while listing devices`.
pub fn fault_detail(fault: &Fault) -> String {
    format!("{} while {}", fault.failure.detail, activity(&fault.call))
}

pub fn activity(call: &Call) -> String {
    let what = call
        .query
        .as_ref()
        .map_or(call.stage.activity().to_owned(), |query| {
            format!("answering {query}")
        });
    call.device
        .map_or(what.clone(), |device| format!("{what} on device {device}"))
}

/// `amdocl64.icd, which is loading`.
pub fn awaited(wait: &Wait) -> String {
    match &wait.driver {
        Some(driver) => format!("{driver}, which is {}", activity(&wait.call)),
        None => format!("the drivers, which are {}", activity(&wait.call)),
    }
}

fn known<'a>(fields: impl IntoIterator<Item = (&'a str, Option<&'a String>)>) -> Vec<Field> {
    let filled = fields
        .into_iter()
        .filter_map(|(label, value)| Some((label, value.filter(|value| !value.is_empty())?)));
    filled
        .map(|(label, value)| Field::new(label, value.as_str()))
        .collect()
}

pub fn driver_fields(driver: &Driver) -> Vec<Field> {
    let path = driver.path.as_ref().filter(|path| **path != driver.library);
    known([
        ("Registered in", Some(&driver.registration)),
        ("Library", Some(&driver.library)),
        ("Found at", path),
    ])
}

/// The loader, the drivers, and whatever else belongs to no platform.
pub fn about(snapshot: &Snapshot) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut section = |title: &str, fields: Vec<Field>| {
        if !fields.is_empty() {
            blocks.extend([Block::heading(title), Block::Fields(fields)]);
        }
    };
    let source = match snapshot.origin {
        Origin::Clexplore => None,
        Origin::Clinfo => Some("clinfo"),
        Origin::ClinfoRaw => Some("clinfo --raw"),
        Origin::ClinfoJson => Some("clinfo --json"),
        Origin::AmdClinfo => Some("AMD's clinfo"),
        Origin::Unknown => Some("an unknown program"),
        Origin::Oclinfo => Some("oclinfo"),
    };
    let warnings = snapshot
        .warnings
        .iter()
        .map(|warning| Field::toned("Warning", Tone::Warning.of(warning.as_str())));
    section(
        "Report",
        source
            .map(|source| Field::new("Written by", source))
            .into_iter()
            .chain(warnings)
            .collect(),
    );

    if let Some(loader) = &snapshot.loader {
        let mut fields = known([
            ("Loader name", loader.name.as_ref()),
            ("Loader vendor", loader.vendor.as_ref()),
            ("Loader version", loader.version.as_ref()),
            ("Loader supports", loader.opencl_version.as_ref()),
            ("Loader file", loader.path.as_ref()),
            ("Vendors folder", loader.vendors_folder.as_ref()),
            (
                "Not loaded",
                loader.error.as_ref().map(|error| &error.message),
            ),
        ]);
        let inferred = "inferred, since the drivers do not load together";
        fields.extend(
            snapshot
                .indexes_inferred
                .then(|| Field::toned("Platform indexes", Tone::Warning.of(inferred))),
        );
        section("Loader", fields);
    }

    let mut drivers: Vec<_> = snapshot
        .drivers
        .iter()
        .filter(|driver| !driver.failed())
        .map(|driver| {
            Field::new(
                driver.name(),
                format!("{} ({})", status(driver), driver.library),
            )
        })
        .collect();
    drivers.extend(problems(snapshot).iter().map(|problem| {
        let name = problem
            .driver
            .map_or("All together", |index| snapshot.drivers[index].name());
        Field::toned(
            name,
            Tone::Bad.of(problem.line().trim_start_matches(name).trim_start()),
        )
    }));
    section("Drivers", drivers);
    section(
        "Other lines",
        snapshot
            .extras
            .iter()
            .map(|extra| Field::new(&*extra.label, &*extra.value))
            .collect(),
    );
    blocks
}

/// Why there is no device, and for a live machine what to install.
pub fn why_empty(snapshot: &Snapshot, is_live: bool) -> Vec<Block> {
    let loader_error = snapshot
        .loader
        .as_ref()
        .and_then(|loader| loader.error.as_ref());
    let (reason, needed) = match loader_error {
        Some(error) => (
            format!(
                "No OpenCL loader could be opened ({error}). Install the loader and a driver; PoCL runs on any CPU:"
            ),
            &[packages::LOADER, packages::POCL][..],
        ),
        None if !snapshot.platforms.is_empty() => return vec![Block::paragraph("No platform has a device.")],
        None if !is_live => return vec![Block::paragraph("The report holds no OpenCL platform.")],
        None => (
            "The OpenCL loader found no platform. Install your GPU's OpenCL driver, or PoCL for the CPU:".to_owned(),
            &[packages::POCL][..],
        ),
    };
    let advice = if cfg!(target_os = "linux") {
        // A line for each package fits in the explorer's pane unbroken.
        let commands =
            |systems: &str, installer: &str, name: fn(&Package<'static>) -> &'static str| {
                let lines: String = needed
                    .iter()
                    .map(|package| format!("sudo {installer} {}\n", name(package)))
                    .collect();
                format!("# {systems}\n{lines}")
            };
        let debian = commands("Debian, Ubuntu", "apt install", |package| package.debian);
        let fedora = commands("Fedora", "dnf install", |package| package.fedora);
        let arch = commands("Arch", "pacman -S", |package| package.arch);
        Block::code(&[debian, fedora, arch].concat())
    } else {
        Block::paragraph("The driver package from your GPU's maker brings both.")
    };
    vec![Block::paragraph(reason), advice]
}
