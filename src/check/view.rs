//! The result of `check`: which devices pass, and why each of the others does not.

use serde::Serialize;

use super::{Criterion, Requirement, WantedFormat};
use crate::catalog::Unit;
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::document::values::{NOT_RECORDED, NOT_SUPPORTED, View};
use crate::document::{Span, Text, Tone, count, machine};
use crate::snapshot::property::{Basis, capability_version};
use crate::snapshot::{Answer, DeviceAt, Owner, Property, Snapshot, Value};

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
    unmet: Vec<UnmetRequirement>,
    #[serde(skip)]
    at: DeviceAt<'a>,
}

#[derive(Serialize)]
struct UnmetRequirement {
    requirement: String,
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
        requirements: &[Requirement],
        quorum: Quorum,
        view: View,
    ) -> Self {
        let devices: Vec<_> = selected
            .devices()
            .map(|at| CheckedDevice::new(selected, at, requirements, view))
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
        let verdict = if self.passed { "passed" } else { "failed" };
        Text::from(format!("OpenCL check {verdict}: {}", self.reasons(whole))).cut(LONGEST_LINE)
    }

    /// Why the machine passes or fails.
    pub fn reasons(&self, whole: &Snapshot) -> String {
        if self.passed {
            return self.tally();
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
        reasons.join("; ")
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
    fn new(
        machine: &'a Snapshot,
        at: DeviceAt<'a>,
        requirements: &[Requirement],
        view: View,
    ) -> Self {
        let owner = Owner::new(machine, at);
        // A device that says that it is unavailable is of no use, whatever else it has.
        let availability = Some(Requirement::availability()).filter(|available| {
            let is_asked_for =
                |other: &Requirement| other.property() == available.property() && !other.negated;
            available.judge(owner) == Some(false) && !requirements.iter().any(is_asked_for)
        });
        let mut unmet = Vec::new();
        for requirement in availability.iter().chain(requirements) {
            let answer = requirement.judge(owner);
            if answer != Some(true) {
                unmet.push(UnmetRequirement {
                    requirement: requirement.text.clone(),
                    actual: actual(requirement, owner, view),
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

impl UnmetRequirement {
    fn describe(&self) -> String {
        format!("fails {}: {}", self.requirement, self.actual)
    }
}

fn actual(requirement: &Requirement, owner: Owner, view: View) -> String {
    let property = requirement.property();
    let answer = property.answer(owner);
    match (&requirement.criterion, property) {
        (Criterion::ImageFormats(formats), _) if answer.has_value() => {
            actual_formats(formats, owner, view)
        }
        (criterion, Property::Capability(name)) if answer.yes_or_no() == Some(true) => {
            match owner
                .device
                .and_then(|device| capability_version(name, device))
            {
                Some(version) => format!("supported, version {version}"),
                None if matches!(criterion, Criterion::CapabilityVersion(..)) => {
                    format!("supported, version {NOT_RECORDED}")
                }
                None => "supported".to_owned(),
            }
        }
        (_, Property::Capability(_)) if answer.has_value() => NOT_SUPPORTED.to_owned(),
        _ if property.basis() == Basis::SelfTest && answer.has_value() => actual_self_test(owner),
        _ => actual_answer(property, &answer, view),
    }
}

fn actual_answer(property: &Property, answer: &Answer, view: View) -> String {
    let size = |number: &u64| view.value(property, &Value::Number(*number));
    match answer {
        Answer::Rounded { number, margin } => format!(
            "about {}, which the report rounded by up to {}",
            size(number),
            size(margin)
        ),
        // A size that just misses its bound would look as if it met it.
        Answer::Value(Value::Number(bytes @ 1024..))
            if property.unit() == Unit::Bytes && !view.exact_sizes =>
        {
            format!("{} ({bytes} bytes)", size(bytes))
        }
        Answer::Partial(items) => {
            format!(
                "{}; the rest is {NOT_RECORDED}",
                view.value(property, items)
            )
        }
        _ => view.answer(property, answer).text.to_string(),
    }
}

fn actual_formats(formats: &[WantedFormat], owner: Owner, view: View) -> String {
    let lacking: Vec<_> = formats
        .iter()
        .filter(|format| format.is_supported_by(owner) == Some(false))
        .map(|format| format_name(format, view))
        .collect();
    if lacking.is_empty() {
        "supported".to_owned()
    } else {
        format!("lacks {}", lacking.join(", "))
    }
}

fn format_name(format: &WantedFormat, view: View) -> String {
    let channels = &format.channels;
    let parts = [
        view.member(&CHANNEL_ORDERS, &channels.order),
        view.member(&CHANNEL_TYPES, &format.channel_type),
        view.member(&IMAGE_TYPES, &channels.image_type),
        view.member(&IMAGE_ACCESS, &channels.access),
    ];
    parts.join("/")
}

fn actual_self_test(owner: Owner) -> String {
    let test = owner.device.and_then(|device| device.self_test.as_ref());
    match test.and_then(|test| Some((test.failure.as_ref()?, test.stage))) {
        Some((failure, stage)) => format!("{} while {}", failure.detail, stage.activity()),
        None => "passed".to_owned(),
    }
}
