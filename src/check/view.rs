//! The result of `check`: which devices pass, and why each of the others does not.

use serde::Serialize;

use super::{Criterion, Recorded, Requirement, Support, WantedFormat, recorded, support};
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::{QueryId, Unit};
use crate::document::values::{NOT_RECORDED, NOT_SUPPORTED, View, failed};
use crate::document::{Span, Text, Tone, count, machine};
use crate::snapshot::{Device, DeviceAt, Snapshot, Value};

/// The one-line form is cut to this many characters, so that it fits in a scheduler's messages.
const LONGEST_LINE: usize = 240;

/// How many devices must pass.
#[derive(Clone, Copy)]
pub enum Quorum {
    AtLeast(usize),
    Every,
}

/// Its fields are the keys of `check --json`.
#[derive(Serialize)]
pub struct CheckReport<'a> {
    pub passed: bool,
    needed: usize,
    passing: usize,
    /// The selectors such as `0:1` that name no device.
    missing: Vec<String>,
    devices: Vec<CheckedDevice<'a>>,
}

#[derive(Serialize)]
struct CheckedDevice<'a> {
    platform: usize,
    device: usize,
    name: Option<&'a str>,
    passed: bool,
    unmet: Vec<UnmetRequirement<'a>>,
    #[serde(skip)]
    at: DeviceAt<'a>,
}

#[derive(Serialize)]
struct UnmetRequirement<'a> {
    requirement: &'a str,
    /// What the device has in place of what is required.
    actual: String,
    /// True if too little was recorded to tell whether the requirement is met.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unknown: bool,
}

impl<'a> CheckReport<'a> {
    /// `selected` holds only the selected devices. The check fails if anything is `missing`.
    pub fn new(
        selected: &'a Snapshot,
        missing: Vec<String>,
        requirements: &'a [Requirement],
        quorum: Quorum,
        view: View,
    ) -> Self {
        let devices: Vec<_> = selected
            .devices()
            .map(|at| CheckedDevice::new(at, requirements, view))
            .collect();
        let passing = devices.iter().filter(|device| device.passed).count();
        let needed = match quorum {
            Quorum::AtLeast(needed) => needed,
            Quorum::Every => (devices.len() + missing.len()).max(1),
        };
        Self {
            passed: passing >= needed && missing.is_empty(),
            needed,
            passing,
            missing,
            devices,
        }
    }

    /// A line for each device, and under it a line for each requirement that it does not meet.
    pub fn lines(&self) -> Vec<Vec<Span>> {
        let mut lines = Vec::new();
        for device in &self.devices {
            let mark = if device.passed {
                Tone::Good.of("✓ ")
            } else {
                Tone::Bad.of("✗ ")
            };
            lines.push(vec![mark, Tone::Plain.of(machine::device_line(device.at))]);
            for unmet in &device.unmet {
                lines.push(vec![Tone::Plain.of(format!("    {}", unmet.describe()))]);
            }
        }
        for reason in self.missing_devices() {
            lines.push(vec![Tone::Bad.of("✗ "), Tone::Plain.of(reason)]);
        }
        if self.passing < self.needed && !self.devices.is_empty() {
            lines.push(vec![Tone::Bad.of(self.tally())]);
        }
        lines
    }

    /// The verdict and its reasons in one line, such as a scheduler shows beside a drained node.
    /// `whole` is the machine with all its devices, whose failed drivers are reasons too.
    pub fn one_line(&self, whole: &Snapshot) -> Text {
        if self.passed {
            return format!("OpenCL check passed: {}", self.tally()).into();
        }
        let mut reasons: Vec<_> = self.missing_devices().collect();
        if !whole.has_devices() {
            reasons.push("no OpenCL device was found".to_owned());
        } else if self.devices.is_empty() && self.missing.is_empty() {
            reasons.push("no device matches the selection".to_owned());
        } else if self.passing < self.needed && !self.devices.is_empty() {
            reasons.push(self.tally());
        }
        for problem in machine::problems(whole) {
            reasons.push(problem.line());
        }
        reasons.extend(self.failures_by_reason());
        Text::from(format!("OpenCL check failed: {}", reasons.join("; "))).cut(LONGEST_LINE)
    }

    fn missing_devices(&self) -> impl Iterator<Item = String> {
        self.missing
            .iter()
            .map(|selector| format!("there is no device {selector}"))
    }

    fn tally(&self) -> String {
        let devices = count(self.devices.len(), "device");
        format!(
            "{} of {devices} passed; {} needed",
            self.passing, self.needed
        )
    }

    /// The first unmet requirement of each device. Devices that fail alike share one phrase.
    fn failures_by_reason(&self) -> Vec<String> {
        let mut groups: Vec<(String, Vec<String>)> = Vec::new();
        for device in &self.devices {
            let Some(unmet) = device.unmet.first() else {
                continue;
            };
            let reason = format!("{} {}", machine::name(device.at.device), unmet.describe());
            match groups.iter_mut().find(|(other, _)| *other == reason) {
                Some((_, addresses)) => addresses.push(device.at.address()),
                None => groups.push((reason, vec![device.at.address()])),
            }
        }
        groups
            .into_iter()
            .map(|(reason, addresses)| format!("{} {reason}", addresses.join(",")))
            .collect()
    }
}

impl<'a> CheckedDevice<'a> {
    fn new(at: DeviceAt<'a>, requirements: &'a [Requirement], view: View) -> Self {
        let mut unmet = Vec::new();
        for requirement in requirements {
            let answer = requirement.judge(at);
            if answer != Some(true) {
                unmet.push(UnmetRequirement {
                    requirement: &requirement.text,
                    actual: actual(requirement, at, view),
                    unknown: answer.is_none(),
                });
            }
        }
        Self {
            platform: at.platform.index,
            device: at.device.index,
            name: at.device.name(),
            passed: unmet.is_empty(),
            unmet,
            at,
        }
    }
}

impl UnmetRequirement<'_> {
    fn describe(&self) -> String {
        format!("fails {}: {}", self.requirement, self.actual)
    }
}

fn actual(requirement: &Requirement, at: DeviceAt, view: View) -> String {
    match &requirement.criterion {
        Criterion::Query(id, _) => actual_answer(*id, at, view),
        Criterion::Capability(name, bound) => match support(at, name) {
            Support::Yes(Some(version)) => format!("supported, version {version}"),
            Support::Yes(None) if bound.is_some() => "supported, version not recorded".to_owned(),
            Support::Yes(None) => "supported".to_owned(),
            Support::No => NOT_SUPPORTED.to_owned(),
            Support::NotRecorded => NOT_RECORDED.to_owned(),
        },
        Criterion::ImageFormats(formats) => actual_formats(formats, at.device, view),
        Criterion::SelfTest => actual_self_test(at.device),
    }
}

fn actual_answer(id: QueryId, at: DeviceAt, view: View) -> String {
    match recorded(id, at) {
        Recorded::Whole(value) => {
            let margin = at.subject(id.scope()).rounding_margin(id);
            actual_value(id, &value, margin, view)
        }
        Recorded::SomeItems(items) => {
            format!("{}; the rest is {NOT_RECORDED}", view.value(id, &items))
        }
        Recorded::Absent => NOT_SUPPORTED.to_owned(),
        Recorded::Failed(failure) => failed(failure).text.to_string(),
        Recorded::Nothing => NOT_RECORDED.to_owned(),
    }
}

fn actual_value(id: QueryId, value: &Value, margin: Option<u64>, view: View) -> String {
    let shown = view.value(id, value);
    if let Some(margin) = margin {
        let margin = view.value(id, &Value::Number(margin));
        return format!("about {shown}, which the report rounded by up to {margin}");
    }
    match value {
        // A size that just misses its bound would look as if it met it.
        Value::Number(bytes @ 1024..) if id.unit == Unit::Bytes && !view.exact_sizes => {
            format!("{shown} ({bytes} bytes)")
        }
        _ => shown,
    }
}

fn actual_formats(formats: &[WantedFormat], device: &Device, view: View) -> String {
    let mut lacking = Vec::new();
    for format in formats {
        match format.is_supported_by(device) {
            Some(true) => {}
            Some(false) => lacking.push(format_name(format, view)),
            None => {
                return match &device.image_formats_failure {
                    Some(failure) => failed(failure).text.to_string(),
                    None => NOT_RECORDED.to_owned(),
                };
            }
        }
    }
    if lacking.is_empty() {
        "supported".to_owned()
    } else {
        format!("lacks {}", lacking.join(", "))
    }
}

fn format_name(format: &WantedFormat, view: View) -> String {
    let parts = [
        view.member(&CHANNEL_ORDERS, &format.channel_order),
        view.member(&CHANNEL_TYPES, &format.channel_type),
        view.member(&IMAGE_TYPES, format.image_type),
        view.member(&IMAGE_ACCESS, format.access),
    ];
    parts.join("/")
}

fn actual_self_test(device: &Device) -> String {
    let Some(test) = &device.self_test else {
        return NOT_RECORDED.to_owned();
    };
    match &test.failure {
        Some(failure) => format!("{} while {}", failure.detail, test.stage.activity()),
        None => "passed".to_owned(),
    }
}
