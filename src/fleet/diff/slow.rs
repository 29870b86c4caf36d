//! Finds the devices of a fleet that are slower than most of their model.
//!
//! No two measurements are equal, so speeds cannot sort machines into groups as other values do.

use std::collections::BTreeMap;

use super::rules::{DiffRules, observed};
use crate::snapshot::property::Basis;
use crate::snapshot::{Answer, DevicePlace, Owner, Property, Snapshot};

/// The names of a platform and of a device.
type Model = (String, String);

/// What is kept of a device that was measured.
pub struct MeasuredDevice {
    pub place: DevicePlace,
    model: Model,
    /// Another program halves any figure, so these figures prove nothing about the device.
    pub was_busy: bool,
    /// One for each of [`speeds`].
    answers: Vec<Answer>,
}

/// A figure that is well below the usual one, or that could not be measured.
pub struct SlowFigure<'a> {
    pub device: &'a MeasuredDevice,
    pub property: Property,
    pub answer: &'a Answer,
    /// The median of the model.
    pub usual: &'a Answer,
}

fn speeds() -> impl Iterator<Item = Property> {
    observed(Basis::Measurement)
}

impl MeasuredDevice {
    /// The number of their source is 0 until the caller sets it.
    pub fn all_in(snapshot: &Snapshot) -> Vec<Self> {
        let name = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let measured = snapshot
            .devices()
            .filter(|at| at.device.measurement.is_some());
        let devices = measured.map(|at| Self {
            place: DevicePlace::of(0, at),
            model: (name(at.platform.name()), name(at.device.name())),
            was_busy: Owner::from(at).was_busy(),
            answers: speeds().map(|speed| speed.answer(at)).collect(),
        });
        devices.collect()
    }

    pub fn name(&self) -> &str {
        &self.model.1
    }
}

impl DiffRules {
    /// The same rules for all but the speeds.
    pub fn without_speeds(&self) -> Self {
        let mut rules = self.clone();
        speeds().for_each(|speed| rules.ignore(speed));
        rules
    }
}

/// The figures are in the order of their devices.
pub fn slow_figures<'a>(devices: &'a [MeasuredDevice], rules: &DiffRules) -> Vec<SlowFigure<'a>> {
    let mut by_model: BTreeMap<&Model, Vec<&MeasuredDevice>> = BTreeMap::new();
    for device in devices.iter().filter(|device| !device.was_busy) {
        by_model.entry(&device.model).or_default().push(device);
    }
    let mut slow = Vec::new();
    for peers in by_model.values() {
        for (position, property) in speeds()
            .enumerate()
            .filter(|(_, speed)| rules.counts(speed))
        {
            let Some(usual) = median(peers, position) else {
                continue;
            };
            for device in peers {
                let answer = &device.answers[position];
                if answer.number() < usual.number()
                    && !property.are_same(answer, usual, rules.strictness)
                {
                    slow.push(SlowFigure {
                        device,
                        property: property.clone(),
                        answer,
                        usual,
                    });
                }
            }
        }
    }
    slow.sort_by_key(|figure| figure.device.place);
    // A measurement that failed has no figure at all, and that is said once.
    slow.dedup_by(|later, first| {
        later.device.place == first.device.place
            && later.answer == first.answer
            && !later.answer.has_value()
    });
    slow
}

/// Of two figures in the middle, it is the higher.
fn median<'a>(peers: &[&'a MeasuredDevice], position: usize) -> Option<&'a Answer> {
    let answers = peers.iter().map(|device| &device.answers[position]);
    let mut figures: Vec<_> = answers.filter(|answer| answer.has_value()).collect();
    figures.sort_by_key(|answer| answer.number());
    figures.get(figures.len() / 2).copied()
}
