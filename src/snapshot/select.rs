//! Narrows a snapshot to the devices that `-d` names.
//!
//! Several selectors add up. One that describes devices, such as `gpu`, may well match nothing.
//! One that gives an address, such as `0:1`, says that the device is there, so commands that give
//! a verdict ask [`missing_addresses`] too.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::property::derived;
use super::{DeviceAt, Platform, Property, Snapshot, names};
use crate::catalog::query;

/// A longer number is part of a model's name, as in `-d 4090`.
const LONGEST_PLATFORM_INDEX: usize = 2;

#[derive(Clone, Debug)]
pub struct Selector {
    typed: String,
    kind: SelectorKind,
}

#[derive(Clone, Debug)]
enum SelectorKind {
    Device {
        platform: usize,
        device: usize,
    },
    Platform(usize),
    /// The name of a bit of `CL_DEVICE_TYPE`.
    Type(String),
    /// Part of a device's or a platform's name, in any form that the screen shows. It is in lower case.
    NamePart(String),
    /// It selects nothing until [`settle`] has found which device that is.
    Fastest,
}

impl FromStr for Selector {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let text = typed.trim().to_lowercase();
        if text.is_empty() {
            return Err("expected P:D, P, cpu, gpu, accelerator, fastest or part of a name");
        }
        Ok(Self {
            typed: typed.to_owned(),
            kind: SelectorKind::of(text),
        })
    }
}

impl SelectorKind {
    fn of(text: String) -> Self {
        if let Some((left, right)) = text.split_once(':')
            && let Some(platform) = index(left)
            && let Some(device) = index(right)
        {
            return Self::Device { platform, device };
        }
        if text.len() <= LONGEST_PLATFORM_INDEX
            && let Some(platform) = index(&text)
        {
            return Self::Platform(platform);
        }
        match text.as_str() {
            "fastest" => Self::Fastest,
            "cpu" | "gpu" | "accelerator" | "custom" => {
                Self::Type(format!("CL_DEVICE_TYPE_{}", text.to_uppercase()))
            }
            // The screen ends a name that it has cut with an ellipsis.
            _ => Self::NamePart(
                text.strip_suffix('…')
                    .filter(|start| !start.is_empty())
                    .unwrap_or(&text)
                    .to_owned(),
            ),
        }
    }
}

/// A number that is too large to hold is still an index, which nothing has.
fn index(text: &str) -> Option<usize> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.typed)
    }
}

impl Selector {
    pub fn selects(&self, at: DeviceAt) -> bool {
        self.selects_platform(at.platform) || self.selects_device(at)
    }

    /// Whether it selects a device or a platform, even one without devices.
    pub fn selects_any(&self, snapshot: &Snapshot) -> bool {
        if self.needs_speeds() {
            return fastest(snapshot).is_some();
        }
        let mut platforms = snapshot.platforms.iter();
        platforms.any(|platform| self.selects_platform(platform))
            || snapshot.devices().any(|at| self.selects_device(at))
    }

    /// Whether all devices must be measured before it can select one.
    pub fn needs_speeds(&self) -> bool {
        matches!(self.kind, SelectorKind::Fastest)
    }

    /// Whether it is `P:D` or `P`.
    pub fn is_address(&self) -> bool {
        matches!(
            self.kind,
            SelectorKind::Device { .. } | SelectorKind::Platform(_)
        )
    }

    fn selects_device(&self, at: DeviceAt) -> bool {
        match &self.kind {
            SelectorKind::Device { platform, device } => {
                at.platform.index == *platform && at.device.index == *device
            }
            SelectorKind::Platform(_) | SelectorKind::Fastest => false,
            SelectorKind::Type(constant) => at.device.has_type(constant) == Some(true),
            SelectorKind::NamePart(part) => {
                let board = at.device.text(query!("CL_DEVICE_BOARD_NAME_AMD"));
                // Where there is a board's name too, the screen shows the two together.
                let shown =
                    board.map(|_| [names::model_name(at.device), names::full_name(at.device)]);
                let known = at.device.name().into_iter().chain(board);
                let mut all = known.chain(shown.iter().flatten().map(String::as_str));
                all.any(|name| is_part_of(part, name, names::device_forms(name)))
            }
        }
    }

    fn selects_platform(&self, platform: &Platform) -> bool {
        match &self.kind {
            SelectorKind::Platform(index) => platform.index == *index,
            SelectorKind::NamePart(part) => platform
                .name()
                .is_some_and(|name| is_part_of(part, name, names::platform_forms(name))),
            SelectorKind::Device { .. } | SelectorKind::Type(_) | SelectorKind::Fastest => false,
        }
    }
}

fn is_part_of(part: &str, name: &str, mut short_forms: impl Iterator<Item = String>) -> bool {
    let has_part = |name: &str| name.to_lowercase().contains(part);
    has_part(name) || short_forms.any(|form| has_part(&form))
}

/// The first of the devices with the highest measured fp32 speed.
fn fastest(snapshot: &Snapshot) -> Option<DeviceAt<'_>> {
    let speed = Property::from(&derived::FP32_SPEED);
    let measured = snapshot
        .devices()
        .filter_map(|at| Some((speed.answer(at).number()?, at)));
    let (_, at) = measured.min_by_key(|(speed, _)| Reverse(*speed))?;
    Some(at)
}

/// The same selectors for one machine, with `fastest` turned into that device's address.
pub fn settle(snapshot: &Snapshot, selectors: &[Selector]) -> Vec<Selector> {
    let mut settled = selectors.to_vec();
    for selector in settled
        .iter_mut()
        .filter(|selector| selector.needs_speeds())
    {
        if let Some(at) = fastest(snapshot) {
            selector.kind = SelectorKind::Device {
                platform: at.platform.index,
                device: at.device.index,
            };
        }
    }
    settled
}

/// The selectors of the form `P:D` or `P` at whose address there is no device.
pub fn missing_addresses(snapshot: &Snapshot, selectors: &[Selector]) -> Vec<String> {
    selectors
        .iter()
        .filter(|selector| selector.is_address())
        .filter(|selector| !snapshot.devices().any(|at| selector.selects(at)))
        .map(Selector::to_string)
        .collect()
}

/// Keeps what any of the selectors names, or everything if there are none. Indexes stay as they are.
pub fn narrow(mut snapshot: Snapshot, selectors: &[Selector]) -> Snapshot {
    if selectors.is_empty() {
        return snapshot;
    }
    let selectors = &settle(&snapshot, selectors);
    snapshot
        .platforms
        .retain_mut(|platform| narrow_platform(platform, selectors));
    // With these facts, `doctor` would take the devices that were left out for missing ones.
    snapshot.trials.clear();
    if let Some(host) = &mut snapshot.host {
        host.gpus = None;
        host.nodes.clear();
    }
    snapshot
}

/// Removes the devices that are not selected, and tells whether the platform is to be kept.
fn narrow_platform(platform: &mut Platform, selectors: &[Selector]) -> bool {
    let selects_all_of_it = |selector: &Selector| selector.selects_platform(platform);
    if selectors.iter().any(selects_all_of_it) {
        return true;
    }
    let mut devices = std::mem::take(&mut platform.devices);
    devices.retain(|device| {
        let at = DeviceAt { platform, device };
        selectors.iter().any(|selector| selector.selects_device(at))
    });
    platform.devices = devices;
    !platform.devices.is_empty()
}
