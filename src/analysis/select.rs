//! Narrows a snapshot to the devices that `-d` names.

use std::fmt;
use std::str::FromStr;

use crate::catalog::query;
use crate::model::{DeviceAt, Platform, Snapshot, Subject};

#[derive(Clone, Debug)]
pub struct Selector {
    typed: String,
    rule: Rule,
}

#[derive(Clone, Debug)]
enum Rule {
    Device(usize, usize),
    Platform(usize),
    /// A bit of `CL_DEVICE_TYPE`.
    Type(String),
    /// In lower case.
    NamePart(String),
}

impl FromStr for Selector {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let text = typed.trim().to_lowercase();
        if text.is_empty() {
            return Err("expected P:D, P, cpu, gpu, accelerator or part of a name");
        }
        // A longer number is a model's, as in `-d 4090`.
        let platform = |text: &str| text.parse().ok().filter(|_| text.len() < 3);
        let address = text
            .split_once(':')
            .and_then(|(left, right)| Some((platform(left)?, right.parse().ok()?)));
        let rule = match (address, platform(&text), text.as_str()) {
            (Some((platform, device)), ..) => Rule::Device(platform, device),
            (_, Some(platform), _) => Rule::Platform(platform),
            (.., "cpu" | "gpu" | "accelerator" | "custom") => {
                Rule::Type(format!("CL_DEVICE_TYPE_{}", text.to_uppercase()))
            }
            _ => Rule::NamePart(text),
        };
        Ok(Self {
            typed: typed.to_owned(),
            rule,
        })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl Selector {
    pub fn selects(&self, at: DeviceAt) -> bool {
        self.selects_whole(at.platform) || self.selects_alone(at)
    }

    pub fn selects_any(&self, snapshot: &Snapshot) -> bool {
        snapshot
            .platforms
            .iter()
            .any(|platform| self.selects_whole(platform))
            || snapshot.devices().any(|at| self.selects_alone(at))
    }

    fn selects_alone(&self, at: DeviceAt) -> bool {
        match &self.rule {
            Rule::Device(platform, device) => {
                (at.platform.index, at.device.index) == (*platform, *device)
            }
            Rule::Type(constant) => at.device.has_type(constant) == Some(true),
            _ => {
                self.is_part_of(at.device.name())
                    || self.is_part_of(at.device.text(query!("CL_DEVICE_BOARD_NAME_AMD")))
            }
        }
    }

    fn selects_whole(&self, platform: &Platform) -> bool {
        matches!(self.rule, Rule::Platform(index) if index == platform.index)
            || self.is_part_of(platform.name())
    }

    fn is_part_of(&self, name: Option<&str>) -> bool {
        matches!((&self.rule, name), (Rule::NamePart(part), Some(name)) if name.to_lowercase().contains(part))
    }
}

/// Keeps what any of the selectors names, or everything if there are none. Indexes stay as they are.
pub fn narrow(mut snapshot: Snapshot, selectors: &[Selector]) -> Snapshot {
    if selectors.is_empty() {
        return snapshot;
    }
    snapshot.platforms.retain_mut(|platform| {
        if selectors
            .iter()
            .any(|selector| selector.selects_whole(platform))
        {
            return true;
        }
        let mut devices = std::mem::take(&mut platform.devices);
        devices.retain(|device| {
            selectors
                .iter()
                .any(|selector| selector.selects_alone(DeviceAt { platform, device }))
        });
        platform.devices = devices;
        !platform.devices.is_empty()
    });
    // The doctor would take the devices that are left out for missing ones.
    snapshot.trials.clear();
    if let Some(host) = &mut snapshot.host {
        (host.gpus, host.nodes) = (None, Vec::new());
    }
    snapshot
}
