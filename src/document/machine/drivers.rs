//! Words for drivers, and for the ways in which they fail or keep us waiting.

use crate::document::block::{Block, Field, Tone};
use crate::snapshot::{Call, Driver, DriverStatus, FailureKind, Fault, Snapshot, Wait};

/// A driver that failed, or all of them together.
pub struct DriverProblem<'a> {
    /// The driver's position in the snapshot.
    pub driver: Option<usize>,
    /// Such as `did not load`.
    pub what_happened: String,
    /// Such as `amdocl64.icd did not load`.
    pub summary: String,
    pub detail: String,
    faults: &'a [Fault],
}

pub fn problems(snapshot: &Snapshot) -> Vec<DriverProblem<'_>> {
    let mut problems = Vec::new();
    for (position, driver) in snapshot.drivers.iter().enumerate() {
        if driver.failed() {
            problems.push(DriverProblem::of_driver(position, driver));
        }
    }
    // A fault that one driver also has on its own belongs to that driver.
    let has_culprit = problems.iter().any(|problem| !problem.faults.is_empty());
    if let Some(fault) = &snapshot.joint_fault
        && !has_culprit
    {
        problems.push(DriverProblem::of_all_drivers(fault));
    }
    problems
}

impl<'a> DriverProblem<'a> {
    fn of_driver(position: usize, driver: &'a Driver) -> Self {
        let detail = match (driver.faults.first(), &driver.error) {
            (Some(fault), _) => fault_detail(fault),
            (None, Some(error)) => error.to_string(),
            (None, None) => String::new(),
        };
        Self {
            driver: Some(position),
            what_happened: status(driver).to_owned(),
            summary: format!("{} {}", driver.name(), status(driver)),
            detail,
            faults: &driver.faults,
        }
    }

    fn of_all_drivers(fault: &'a Fault) -> Self {
        let summary = format!("the drivers {} together", verb(fault.failure.kind));
        Self {
            driver: None,
            what_happened: summary.clone(),
            summary,
            detail: fault_detail(fault),
            faults: std::slice::from_ref(fault),
        }
    }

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
                blocks.push(Block::paragraph("The driver's last output was:"));
                blocks.push(Block::code(&fault.output));
            }
        }
        blocks
    }
}

/// Completes a sentence that starts with the driver's name.
pub fn status(driver: &Driver) -> &'static str {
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

/// Such as `SIGSEGV while listing devices`.
fn fault_detail(fault: &Fault) -> String {
    format!("{} while {}", fault.failure.detail, activity(&fault.call))
}

/// Such as `answering CL_DEVICE_NAME on device 1`.
fn activity(call: &Call) -> String {
    let activity = match &call.query {
        Some(query) => format!("answering {query}"),
        None => call.stage.activity().to_owned(),
    };
    match call.device {
        Some(device) => format!("{activity} on device {device}"),
        None => activity,
    }
}

/// Such as `amdocl64.icd, which is loading`.
pub fn awaited(wait: &Wait) -> String {
    match &wait.driver {
        Some(driver) => format!("{driver}, which is {}", activity(&wait.call)),
        None => format!("the drivers, which are {}", activity(&wait.call)),
    }
}

/// A field for each value that is known and not empty.
pub fn known_fields(fields: &[(&str, Option<&String>)]) -> Vec<Field> {
    let mut known = Vec::new();
    for (label, value) in fields {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            known.push(Field::new(*label, value.as_str()));
        }
    }
    known
}

fn driver_fields(driver: &Driver) -> Vec<Field> {
    let path = driver.path.as_ref().filter(|path| **path != driver.library);
    known_fields(&[
        ("Registered in", Some(&driver.registration)),
        ("Library", Some(&driver.library)),
        ("Found at", path),
    ])
}
