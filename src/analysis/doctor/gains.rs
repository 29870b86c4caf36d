//! The devices that trials brought out, and the findings that rest on them.

use std::collections::HashMap;

use super::case::Case;
use super::finding::{Draft, Severity, Topic};
use super::gpus::gpu_vendor;
use super::wording;
use crate::model::{DeviceSummary, Stage, Trial, TrialKind};

pub struct Gain<'a> {
    pub trial: &'a Trial,
    pub devices: Vec<&'a DeviceSummary>,
    absences: Vec<Topic>,
}

/// How many there are of each device.
type Tally<'a> = HashMap<&'a DeviceSummary, usize>;

/// What each trial found beyond the `listed` devices, for those that found any.
pub fn of<'a>(trials: &'a [Trial], listed: &[DeviceSummary]) -> Vec<Gain<'a>> {
    let listed = tally(listed);
    let alone = trials
        .iter()
        .filter(|trial| trial.change == TrialKind::Alone);
    let alone: HashMap<_, _> = alone
        .map(|trial| (&trial.library, tally(&trial.devices)))
        .collect();
    let mut numbers = HashMap::new();
    let mut absence = |device: &'a DeviceSummary| {
        let next = numbers.len();
        Topic::Absence(*numbers.entry(device).or_insert(next))
    };
    let started = trials.iter().filter(|trial| {
        trial
            .fault
            .as_ref()
            .is_none_or(|it| it.call.stage > Stage::ListDevices)
    });
    let gains = started.map(|trial| {
        // A setting is tried on a driver alone, and must not take the credit for what being alone does.
        let known = alone
            .get(&trial.library)
            .filter(|_| trial.change != TrialKind::Alone)
            .unwrap_or(&listed);
        let devices = beyond(&trial.devices, known);
        Gain {
            trial,
            absences: devices.iter().copied().map(&mut absence).collect(),
            devices,
        }
    });
    gains.filter(|gain| !gain.devices.is_empty()).collect()
}

fn tally(devices: &[DeviceSummary]) -> Tally<'_> {
    let mut tally = Tally::new();
    devices
        .iter()
        .for_each(|device| *tally.entry(device).or_default() += 1);
    tally
}

/// The devices of `found` that are left when each of `known` has cancelled one like it.
fn beyond<'a>(found: &'a [DeviceSummary], known: &Tally) -> Vec<&'a DeviceSummary> {
    let mut seen = Tally::new();
    let is_new = |device: &&'a DeviceSummary| {
        let count = seen.entry(device).or_default();
        *count += 1;
        *count > known.get(device).copied().unwrap_or(0)
    };
    found.iter().filter(is_new).collect()
}

impl Case<'_> {
    /// Starts a finding that a trial has proved. It is an error if it costs all of a maker's GPUs or all devices,
    /// and otherwise `milder`.
    pub fn proved(
        &self,
        gain: &Gain,
        milder: Severity,
        culprit: &str,
        summary: impl Into<String>,
    ) -> Draft {
        let costs_gpus = gain
            .devices
            .iter()
            .any(|device| device.gpu && !self.gpu_makers.contains(&device.vendor_id));
        let severity = if costs_gpus {
            Severity::Error
        } else {
            self.unless_usable(milder)
        };
        let drivers = self
            .drivers()
            .filter(|(_, driver)| Some(&driver.library) == gain.trial.library.as_ref());
        Draft::new(severity, culprit, summary)
            .about(gain.absences.iter().copied())
            .explains(
                gain.devices
                    .iter()
                    .copied()
                    .filter_map(gpu_vendor)
                    .map(Topic::Gpus),
            )
            .explains(drivers.map(|(index, _)| Topic::Driver(index)))
    }
}

impl Gain<'_> {
    /// `With A=1, 1 device appears: name.`
    pub fn outcome(&self) -> String {
        self.outcome_when(&wording::with_environment(self.trial))
    }

    pub fn outcome_when(&self, condition: &str) -> String {
        let verb = if self.devices.len() == 1 {
            "appears"
        } else {
            "appear"
        };
        let names = wording::list(self.devices.iter().map(|device| &device.name));
        format!(
            "{condition}, {} {verb}: {names}.",
            wording::some(self.devices.len(), "device")
        )
    }

    pub fn library(&self) -> &str {
        self.trial.library.as_deref().unwrap_or_default()
    }
}
