//! `diff` of many machines.
//!
//! Every file is read once and reduced to a digest. Then one machine of each group is read again to
//! show how the group differs, so that few snapshots are ever in memory.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::bail;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::command::batch::Batch;
use crate::command::hosts::host_ranges;
use crate::command::inputs::{UnreadableFile, read_batch};
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::document::{Block, count};
use crate::fleet::diff::clusters::Cluster;
use crate::fleet::diff::slow::{MeasuredDevice, SlowFigure, slow_figures};
use crate::fleet::diff::view::{DiffStyle, GroupHosts, fleet_totals, slow_devices};
use crate::fleet::diff::{DiffEntry, DiffRules, Digest, clusters, compare_machines};
use crate::snapshot::select::narrow;
use crate::snapshot::{Snapshot, Value};

/// The machines, each known by the position of its file in the batch.
struct Fleet<'a> {
    batch: Batch,
    rules: &'a DiffRules,
    common: &'a Common,
    digests: Vec<(usize, Digest)>,
    /// The snapshots that came through a pipe, and so cannot be read again.
    kept: HashMap<usize, Snapshot>,
    /// The machines whose reports have a warning, such as that they are cut off.
    damaged: HashSet<usize>,
    unreadable: Vec<UnreadableFile>,
    measured: Vec<MeasuredDevice>,
}

#[derive(Serialize)]
struct FleetJson<'a> {
    same: bool,
    machines: usize,
    groups: Vec<GroupJson<'a>>,
    slow: Vec<SlowJson<'a>>,
    unreadable: &'a [UnreadableFile],
}

#[derive(Serialize)]
struct SlowJson<'a> {
    source: &'a str,
    platform: usize,
    device: usize,
    name: String,
    /// It is `null` if the measurement failed.
    value: Option<Value>,
    usual: Option<Value>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    files: Vec<&'a str>,
    /// Kept as text, which takes a fraction of the memory.
    differences: Box<RawValue>,
}

/// Prints the groups and tells whether all machines agree, unless `-d` selects nothing.
pub fn run(
    arguments: &[PathBuf],
    rules: &DiffRules,
    format: OutputFormat,
    common: &Common,
) -> anyhow::Result<Option<bool>> {
    let grouping_rules = rules.without_speeds();
    let fleet = Fleet::read(Batch::collect(arguments)?, &grouping_rules, common);
    if fleet.has_nothing_selected() {
        output::note(
            "-d matches no device of any machine; `clexplore list FILE` shows what one has",
        );
        return Ok(None);
    }
    let groups = fleet.groups()?;
    for member in groups.iter().flat_map(|group| &group.sparse) {
        let name = fleet.name(*member);
        output::warn(format_args!(
            "{name}: it has less than half as many values as the others of its group"
        ));
    }
    fleet.warn_of_busy_devices();
    let slow = slow_figures(&fleet.measured, rules);
    match format {
        OutputFormat::Json => fleet.print_json(&groups, &slow)?,
        _ => fleet.print_document(&groups, &slow, format)?,
    }
    // A machine that could not be read may be the odd one, so this is neither yes nor no.
    if !fleet.unreadable.is_empty() {
        let files = count(fleet.batch.files.len(), "file");
        bail!("{} of {files} could not be read", fleet.unreadable.len());
    }
    Ok(Some(groups.len() == 1 && slow.is_empty()))
}

impl<'a> Fleet<'a> {
    fn read(batch: Batch, rules: &'a DiffRules, common: &'a Common) -> Self {
        let mut digests = Vec::new();
        let mut kept = HashMap::new();
        let mut damaged = HashSet::new();
        let mut measured = Vec::new();
        let with_digest = |snapshot| (Digest::of_machine(&snapshot, rules), snapshot);
        let unreadable = read_batch(&batch, common, with_digest, |member, (digest, snapshot)| {
            digests.push((member, digest));
            for mut device in MeasuredDevice::all_in(&snapshot) {
                device.place.source = member;
                measured.push(device);
            }
            if !snapshot.warnings.is_empty() {
                damaged.insert(member);
            }
            if !batch.files[member].path.is_file() {
                kept.insert(member, snapshot);
            }
        });
        Self {
            batch,
            rules,
            common,
            digests,
            kept,
            damaged,
            unreadable,
            measured,
        }
    }

    fn warn_of_busy_devices(&self) {
        let busy = self.measured.iter().filter(|device| device.was_busy);
        let files: Vec<_> = busy.map(|device| self.name(device.place.source)).collect();
        if !files.is_empty() {
            output::warn(format_args!(
                "a device was busy while it was measured, so its speed is not compared: {}",
                host_ranges(files)
            ));
        }
    }

    fn has_nothing_selected(&self) -> bool {
        !self.common.devices.is_empty()
            && self.unreadable.is_empty()
            && self.digests.iter().all(|(_, digest)| digest.answers == 0)
    }

    fn name(&self, member: usize) -> &str {
        &self.batch.files[member].name
    }

    fn load(&self, member: usize) -> anyhow::Result<Snapshot> {
        if let Some(snapshot) = self.kept.get(&member) {
            return Ok(snapshot.clone());
        }
        let snapshot = self.batch.files[member].read(self.common.run)?;
        Ok(narrow(snapshot, &self.common.devices))
    }

    fn groups(&self) -> anyhow::Result<Vec<Cluster>> {
        let digests = self
            .digests
            .iter()
            .map(|(member, digest)| (*member, digest));
        clusters::join_agreeing(
            clusters::by_digest(digests),
            |member| self.load(member),
            |first, second| compare_machines(first, second, self.rules).is_empty(),
        )
    }

    /// The examples of the largest group, which the other groups are compared with.
    fn reference(&self, groups: &[Cluster]) -> anyhow::Result<Vec<Snapshot>> {
        let examples = groups.first().into_iter().flat_map(|group| &group.examples);
        examples.map(|member| self.load(*member)).collect()
    }

    /// How a group differs from the reference, by the first pair of examples that shows a difference.
    fn differences(
        &self,
        reference: &[Snapshot],
        group: &Cluster,
    ) -> anyhow::Result<Vec<DiffEntry>> {
        for member in &group.examples {
            let machine = self.load(*member)?;
            for example in reference {
                let entries = compare_machines(example, &machine, self.rules);
                if !entries.is_empty() {
                    return Ok(entries);
                }
            }
        }
        Ok(Vec::new())
    }

    fn hosts(&self, group: &Cluster) -> GroupHosts<'_> {
        let mut hosts = GroupHosts::default();
        for member in &group.members {
            let host = self.name(*member);
            hosts.all.push(host);
            if self.damaged.contains(member) {
                hosts.damaged.push(host);
            }
        }
        hosts
    }

    fn print_document(
        &self,
        groups: &[Cluster],
        slow: &[SlowFigure],
        format: OutputFormat,
    ) -> anyhow::Result<()> {
        let totals = fleet_totals(self.digests.len(), groups.len(), !slow.is_empty());
        output::print_document(&[Block::paragraph(totals)], format)?;
        if groups.len() > 1 {
            self.print_groups(groups, format)?;
        }
        if !slow.is_empty() {
            let document = slow_devices(slow, |member| self.name(member), self.common.view());
            output::print("\n")?;
            output::print_document(&document, format)?;
        }
        Ok(())
    }

    fn print_groups(&self, groups: &[Cluster], format: OutputFormat) -> anyhow::Result<()> {
        let reference = self.reference(groups)?;
        let style = DiffStyle {
            rules: self.rules,
            view: self.common.view(),
        };
        for (position, group) in groups.iter().enumerate() {
            let entries = self.differences(&reference, group)?;
            output::print("\n")?;
            output::print_document(&style.group(position, &self.hosts(group), &entries), format)?;
        }
        Ok(())
    }

    fn slow_json(&self, figure: &SlowFigure) -> SlowJson<'_> {
        let place = figure.device.place;
        SlowJson {
            source: self.name(place.source),
            platform: place.platform,
            device: place.device,
            name: figure.property.key().into_owned(),
            value: figure.answer.value(),
            usual: figure.usual.value(),
        }
    }

    fn print_json(&self, groups: &[Cluster], slow: &[SlowFigure]) -> anyhow::Result<()> {
        let reference = self.reference(groups)?;
        let mut json_groups = Vec::new();
        for group in groups {
            json_groups.push(GroupJson {
                files: group
                    .members
                    .iter()
                    .map(|member| self.name(*member))
                    .collect(),
                differences: to_raw_value(&self.differences(&reference, group)?)?,
            });
        }
        output::print_json(&FleetJson {
            same: groups.len() == 1 && slow.is_empty(),
            machines: self.digests.len(),
            groups: json_groups,
            slow: slow.iter().map(|figure| self.slow_json(figure)).collect(),
            unreadable: &self.unreadable,
        })
    }
}
