//! `diff` of many machines. Files are read twice, the second time only one of each group, so that few are in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, bail};
use serde_json::json;

use super::args::{Common, Format};
use super::output::{self, Status};
use super::{Outcome, source};
use crate::analysis::diff::fleet::{self, Digest, Group};
use crate::analysis::diff::{Entry, Rules};
use crate::analysis::select::{Selector, narrow};
use crate::model::Snapshot;
use crate::present::{self, Block, count};

/// Each thread holds a file, which may be large.
const MOST_THREADS: usize = 4;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Fleet<'a> {
    paths: Vec<PathBuf>,
    selectors: &'a [Selector],
    /// What came through a pipe, and cannot be read again.
    kept: HashMap<usize, Snapshot>,
    unreadable: Vec<(usize, anyhow::Error)>,
}

pub fn run(arguments: &[PathBuf], rules: &Rules, format: Format, common: &Common) -> Outcome {
    let mut paths = Vec::new();
    for argument in arguments {
        if argument.is_dir() { collect_files(argument, &mut paths)? } else { paths.push(argument.clone()) }
    }
    if paths.is_empty() {
        bail!("there is no file in {}", arguments[0].display());
    }
    let mut fleet = Fleet { paths, selectors: &common.devices, kept: HashMap::new(), unreadable: Vec::new() };
    let digests = fleet.digest_all(rules);
    let groups = fleet::join_agreeing(fleet::group(digests), rules, |member| fleet.load(member))?;
    fleet.unreadable.iter().for_each(|(_, error)| output::error(error));
    fleet.print(&groups, rules, format, common)?;
    if !fleet.unreadable.is_empty() {
        bail!("{} of {} could not be read", fleet.unreadable.len(), count(fleet.paths.len(), "file"));
    }
    Ok((groups.len() == 1).into())
}

/// All files in and below a folder but hidden ones, with `node9` before `node10`.
fn collect_files(folder: &Path, paths: &mut Vec<PathBuf>) -> anyhow::Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        (name.replace(|c: char| c.is_ascii_digit(), ""), name.len(), name)
    });
    for entry in entries {
        if entry.file_type()?.is_dir() { collect_files(&entry.path(), paths)? } else { paths.push(entry.path()) }
    }
    Ok(())
}

impl Fleet<'_> {
    fn name(&self, member: usize) -> String {
        source::name_of(&self.paths[member])
    }

    fn load(&self, member: usize) -> anyhow::Result<Snapshot> {
        match self.kept.get(&member) {
            Some(snapshot) => Ok(snapshot.clone()),
            None => Ok(narrow(source::read(&self.paths[member])?, self.selectors)),
        }
    }

    fn digest_all(&mut self, rules: &Rules) -> Vec<(usize, Digest)> {
        let next = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        let fleet = &*self;
        let digest = |member| {
            let mut snapshot = fleet.load(member)?;
            let warnings = std::mem::take(&mut snapshot.warnings);
            anyhow::Ok((
                Digest::of(&snapshot, rules),
                warnings,
                (!fleet.paths[member].is_file()).then(|| Box::new(snapshot)),
            ))
        };
        let mut results = thread::scope(|scope| {
            for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) {
                let (sender, next, digest) = (sender.clone(), &next, &digest);
                let members = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let members = members.take_while(|member| *member < fleet.paths.len());
                scope.spawn(move || {
                    members.map(|member| (member, digest(member))).try_for_each(|it| sender.send(it).ok())
                });
            }
            drop(sender);
            let (mut status, mut shown) = (Status::default(), Instant::now());
            let progress = receiver.into_iter().enumerate().map(|(done, result)| {
                if shown.elapsed() > PROGRESS_INTERVAL {
                    status.show(format!("read {done} of {} files", fleet.paths.len()));
                    shown = Instant::now();
                }
                result
            });
            progress.collect::<Vec<_>>()
        });

        results.sort_by_key(|(member, _)| *member);
        let mut digests = Vec::new();
        for (member, result) in results {
            match result {
                Ok((digest, warnings, kept)) => {
                    warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", self.name(member))));
                    self.kept.extend(kept.map(|snapshot| (member, *snapshot)));
                    digests.push((member, digest));
                }
                Err(error) => self.unreadable.push((member, error)),
            }
        }
        digests
    }

    /// Prints each group as soon as it is compared.
    fn print(&self, groups: &[Group], rules: &Rules, format: Format, common: &Common) -> anyhow::Result<()> {
        let largest = groups.first().into_iter().flat_map(|group| &group.examples);
        let examples: Vec<_> = largest.map(|member| self.load(*member)).collect::<Result<_, _>>()?;
        let differences = |position: usize, group: &Group| -> anyhow::Result<Vec<Entry>> {
            let members = if position == 0 { &[][..] } else { &group.examples };
            let found = members.iter().map(|member| Ok(fleet::differences(&examples, &self.load(*member)?, rules)));
            found
                .into_iter()
                .find(|entries: &anyhow::Result<_>| !entries.as_ref().is_ok_and(Vec::is_empty))
                .unwrap_or(Ok(Vec::new()))
        };
        let names = |group: &Group| group.members.iter().map(|member| self.name(*member)).collect::<Vec<_>>();
        let machines = groups.iter().map(|group| group.members.len()).sum();

        if format == Format::Json {
            let group = |(position, group)| {
                let differences = serde_json::value::to_raw_value(&differences(position, group)?)?;
                anyhow::Ok(JsonGroup { files: names(group), differences })
            };
            let unreadable = self
                .unreadable
                .iter()
                .map(|(member, error)| json!({ "file": self.name(*member), "error": error.root_cause().to_string() }));
            return output::print_json(&JsonFleet {
                same: groups.len() == 1,
                machines,
                groups: groups.iter().enumerate().map(group).collect::<Result<_, _>>()?,
                unreadable: unreadable.collect(),
            });
        }
        output::print_document(&[Block::paragraph(present::diff::fleet_totals(machines, groups.len()))], format)?;
        for (position, group) in groups.iter().enumerate().filter(|_| groups.len() > 1) {
            let entries = differences(position, group)?;
            output::print("\n")?;
            output::print_document(&present::diff::group(position, &names(group), &entries, common.view()), format)?;
        }
        Ok(())
    }
}

#[derive(serde::Serialize)]
struct JsonFleet {
    same: bool,
    machines: usize,
    groups: Vec<JsonGroup>,
    unreadable: Vec<serde_json::Value>,
}

#[derive(serde::Serialize)]
struct JsonGroup {
    files: Vec<String>,
    /// Kept as text, which is a fraction of the size.
    differences: Box<serde_json::value::RawValue>,
}
