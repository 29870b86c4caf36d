//! The differences that `diff` found, as a document.

use super::change_rows::change_rows;
use super::slow::SlowFigure;
use super::{
    DiffEntry, DiffRules, EntryKind, EntryStatus, EntrySubject, SharedChanges, share_changes,
};
use crate::catalog::constants::DEVICE_TYPES;
use crate::command::hosts::host_ranges;
use crate::document::{Block, Text, Tone, View, count};
use crate::fleet::host_lists::first_hosts;

/// How many names or ranges of names the largest group shows. The odd machines are all named.
const NAMED_IN_LARGEST_GROUP: usize = 5;

/// The machines of one group of a fleet.
#[derive(Default)]
pub struct GroupHosts<'a> {
    pub all: Vec<&'a str>,
    /// Those whose report has a warning. They may seem to lack a device only because it is cut off.
    pub damaged: Vec<&'a str>,
}

/// What decides how differences are written.
#[derive(Clone, Copy)]
pub struct DiffStyle<'a> {
    pub rules: &'a DiffRules,
    pub view: View,
}

impl DiffStyle<'_> {
    /// What only one side has, and then a table for each set of changes.
    pub fn document(self, entries: &[DiffEntry], old_name: &str, new_name: &str) -> Vec<Block> {
        let mut blocks = Vec::new();
        for kind in [
            EntryKind::FailedDriver,
            EntryKind::Platform,
            EntryKind::Device,
        ] {
            let (removed, added) = removed_and_added(entries, kind);
            for what in describe_each(kind, &removed) {
                blocks.push(Block::item(
                    Tone::Bad,
                    "-",
                    format!("{what}: only in {old_name}"),
                ));
            }
            for what in describe_each(kind, &added) {
                blocks.push(Block::item(
                    Tone::Good,
                    "+",
                    format!("{what}: only in {new_name}"),
                ));
            }
        }
        for shared in share_changes(entries, self.rules) {
            let heads = ["Attribute", old_name, new_name].map(Text::from).to_vec();
            let rows = shared
                .changes
                .iter()
                .flat_map(|change| change_rows(change, self.view));
            blocks.push(Block::heading(heading(&shared)));
            blocks.push(Block::Table(heads, rows.collect()));
        }
        blocks
    }

    /// One group of a fleet. The first is the largest, which the others are compared with.
    pub fn group(self, position: usize, hosts: &GroupHosts, entries: &[DiffEntry]) -> Vec<Block> {
        let number = position + 1;
        let title = format!("Group {number}: {}", count(hosts.all.len(), "machine"));
        let mut blocks = Vec::new();
        if position == 0 {
            blocks.push(Block::title(format!("{title}, the reference")));
            blocks.push(Block::paragraph(first_hosts(
                hosts.all.iter().copied(),
                NAMED_IN_LARGEST_GROUP,
            )));
        } else {
            blocks.push(Block::title(title));
            blocks.push(Block::paragraph(host_ranges(hosts.all.iter().copied())));
        }
        if !hosts.damaged.is_empty() {
            let damaged = host_ranges(hosts.damaged.iter().copied());
            blocks.push(Block::paragraph(format!(
                "With a damaged report: {damaged}"
            )));
        }
        if position > 0 && entries.is_empty() {
            blocks.push(Block::paragraph(
                "These files have too few values to tell which group they belong to.",
            ));
        }
        blocks.extend(self.document(entries, "group 1", &format!("group {number}")));
        blocks
    }
}

/// `name_of` gives the file of a source.
pub fn slow_devices<'a>(
    slow: &[SlowFigure],
    name_of: impl Fn(usize) -> &'a str,
    view: View,
) -> Vec<Block> {
    let heads = ["Machine", "Device", "Figure", "Measured", "Usual"];
    let mut rows = Vec::new();
    for figure in slow {
        let place = figure.device.place;
        let device = format!(
            "{}:{} {}",
            place.platform,
            place.device,
            figure.device.name()
        );
        rows.push(vec![
            Tone::Plain.of(name_of(place.source)),
            Tone::Plain.of(device),
            Tone::Plain.of(view.label(&figure.property)),
            Tone::Bad.of(view.answer(&figure.property, figure.answer).text),
            view.answer(&figure.property, figure.usual),
        ]);
    }
    vec![
        Block::title("More than a fifth slower than most of their model"),
        Block::Table(heads.map(Text::from).to_vec(), rows),
    ]
}

pub fn fleet_totals(machines: usize, groups: usize, has_slow_devices: bool) -> String {
    if groups == 1 && has_slow_devices {
        format!(
            "{} in 1 group, and not all devices are equally fast.",
            count(machines, "machine")
        )
    } else if groups == 1 && machines > 1 {
        format!("All {machines} machines agree.")
    } else {
        format!(
            "{} in {}.",
            count(machines, "machine"),
            count(groups, "group")
        )
    }
}

fn removed_and_added(
    entries: &[DiffEntry],
    kind: EntryKind,
) -> (Vec<&EntrySubject>, Vec<&EntrySubject>) {
    let mut removed = Vec::new();
    let mut added = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == kind) {
        match &entry.status {
            EntryStatus::Removed(subject) => removed.push(subject),
            EntryStatus::Added(subject) => added.push(subject),
            EntryStatus::Changed { .. } => {}
        }
    }
    (removed, added)
}

/// A phrase for each subject that came or went. All devices of one type share a phrase.
fn describe_each(kind: EntryKind, subjects: &[&EntrySubject]) -> Vec<String> {
    let mut phrases = Vec::new();
    for alike in subjects.chunk_by(|left, right| left.device_type == right.device_type) {
        if is_every_device_of_a_type(alike) {
            phrases.push(several_devices(alike));
            continue;
        }
        for subject in alike {
            let mut phrase = format!("{} {}", kind_name(kind), title(subject));
            if let Some(address) = &subject.pci_address {
                phrase += &format!(" at {address}");
            }
            phrases.push(phrase);
        }
    }
    phrases
}

fn heading(shared: &SharedChanges) -> String {
    if shared.kind == EntryKind::Machine {
        return kind_name(shared.kind).to_owned();
    }
    let [(old, new)] = shared.subjects.as_slice() else {
        // The numbers are those of the new side, which in a fleet is the group being described.
        let subjects: Vec<_> = shared.subjects.iter().map(|(_, new)| *new).collect();
        return several_devices(&subjects);
    };
    let mut heading = format!("{} {}", kind_name(shared.kind), title(old));
    if (&old.index, &old.name) != (&new.index, &new.name) {
        heading += &format!(" → {}", title(new));
    }
    heading
}

fn is_every_device_of_a_type(subjects: &[&EntrySubject]) -> bool {
    let first = subjects[0];
    subjects.len() > 1 && first.device_type.is_some() && subjects.len() == first.devices_of_type
}

/// Such as `all 10 GPUs (NVIDIA H200)`, or `2 of 10 GPUs (NVIDIA H200), numbered 0:1, 0:4`.
fn several_devices(subjects: &[&EntrySubject]) -> String {
    let first = subjects[0];
    let constant = first.device_type.and_then(|name| DEVICE_TYPES.named(name));
    let mut devices = count(
        first.devices_of_type,
        constant.map_or("device", |known| known.words),
    );
    if subjects.iter().all(|subject| subject.name == first.name) {
        devices += &format!(" ({})", name(first));
    }
    if is_every_device_of_a_type(subjects) {
        return format!("all {devices}");
    }
    let indexes: Vec<_> = subjects
        .iter()
        .filter_map(|subject| subject.index.as_deref())
        .collect();
    format!(
        "{} of {devices}, numbered {}",
        subjects.len(),
        indexes.join(", ")
    )
}

fn kind_name(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::Machine => "machine",
        EntryKind::Platform => "platform",
        EntryKind::Device => "device",
        EntryKind::FailedDriver => "failed driver",
    }
}

fn name(subject: &EntrySubject) -> &str {
    subject.name.as_deref().unwrap_or("(no name)")
}

fn title(subject: &EntrySubject) -> String {
    match &subject.index {
        Some(index) => format!("{index} {}", name(subject)),
        None => name(subject).to_owned(),
    }
}
