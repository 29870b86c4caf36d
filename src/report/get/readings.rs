//! Reads what `get` was asked for from a snapshot, for each device or each platform.

use crate::catalog::names;
use crate::document::{Block, machine};
use crate::snapshot::{Answer, Owner, Property, Snapshot, Value};

pub struct Reading<'a> {
    pub owner: Owner<'a>,
    pub answer: Answer,
}

pub fn of_property<'a>(property: &Property, snapshot: &'a Snapshot) -> Vec<Reading<'a>> {
    let answer = |owner| property.answer(owner);
    if property.is_of_platform() {
        return read(platforms(snapshot), answer);
    }
    let of_devices = read(devices(snapshot), answer);
    // An extension that only platforms list, as many list `cl_khr_icd`, is read from the platforms.
    if matches!(property, Property::Capability(_)) && !any_is_yes(&of_devices) {
        let of_platforms = read(platforms(snapshot), answer);
        if any_is_yes(&of_platforms) {
            return of_platforms;
        }
    }
    of_devices
}

pub fn any_is_yes(readings: &[Reading]) -> bool {
    let mut answers = readings.iter().map(|reading| reading.answer.yes_or_no());
    answers.any(|answer| answer == Some(true))
}

/// A label that only a snapshot can confirm: that of a report's own line, or of a fact about the
/// loader or a driver. It gives nothing if no device, no platform and not the machine has it.
pub fn of_other_label<'a>(label: &str, snapshot: &'a Snapshot) -> Vec<Reading<'a>> {
    let line = |owner| other_line(owner, label).into();
    let of_machine = Reading {
        owner: snapshot.into(),
        answer: machine_fact(snapshot, label).into(),
    };
    let candidates = [
        read(devices(snapshot), line),
        read(platforms(snapshot), line),
        vec![of_machine],
    ];
    let has_value = |readings: &Vec<Reading>| readings.iter().any(|one| one.answer.has_value());
    candidates.into_iter().find(has_value).unwrap_or_default()
}

fn devices(snapshot: &Snapshot) -> impl Iterator<Item = Owner<'_>> {
    snapshot.devices().map(|at| Owner::new(snapshot, at))
}

fn platforms(snapshot: &Snapshot) -> impl Iterator<Item = Owner<'_>> {
    snapshot.platforms.iter().map(Owner::from)
}

fn read<'a>(
    owners: impl Iterator<Item = Owner<'a>>,
    answer_of: impl Fn(Owner<'a>) -> Answer,
) -> Vec<Reading<'a>> {
    let reading = |owner| Reading {
        owner,
        answer: answer_of(owner),
    };
    owners.map(reading).collect()
}

fn is_same_label(left: &str, right: &str) -> bool {
    names::normalize(left) == names::normalize(right)
}

/// A line of a report that stands for no query, or the answer to a query from a later catalog.
fn other_line(owner: Owner, label: &str) -> Option<Value> {
    let subject = owner.innermost()?;
    let lines = subject.extras.iter().map(|line| (&line.label, &line.value));
    let (_, value) = lines
        .chain(subject.attributes.unknown())
        .find(|(other, _)| is_same_label(other, label))?;
    Some(Value::Text(value.clone()))
}

/// A field of the page about the loader and the drivers.
fn machine_fact(snapshot: &Snapshot, label: &str) -> Option<Value> {
    for block in machine::about(snapshot) {
        if let Block::Fields(fields) = block
            && let Some(field) = fields
                .iter()
                .find(|field| is_same_label(&field.label, label))
        {
            return Some(Value::Text(field.value.text.to_string()));
        }
    }
    None
}
