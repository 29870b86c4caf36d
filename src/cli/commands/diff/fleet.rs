//! `diff` of many machines. Files are read twice, the second time only one of each group, so that few are in memory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, bail};
use serde_json::json;

use crate::analysis::diff::fleet::{self, Group};
use crate::analysis::diff::{Digest, Entry, Rules};
use crate::analysis::select::{Selector, narrow};
use crate::cli::commands::diff;
use crate::cli::options::{Common, OutputFormat};
use crate::cli::output::{self, Status};
use crate::cli::source;
use crate::cli::verdict::Outcome;
use crate::model::Snapshot;
use crate::present::{self, Block, View, count};

/// Each thread holds a file, which may be large.
const MOST_THREADS: usize = 4;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Fleet<'a> {
    paths: Vec<PathBuf>,
    selectors: &'a [Selector],
    run: Option<std::num::NonZeroUsize>,
    /// What came through a pipe, and cannot be read again.
    kept: HashMap<usize, Snapshot>,
    /// The reports with a warning, such as that they are cut off.
    damaged: HashSet<usize>,
    unreadable: Vec<(usize, anyhow::Error)>,
}

/// What is left of a file after the first reading.
struct Reading {
    digest: Digest,
    warnings: Vec<String>,
    kept: Option<Box<Snapshot>>,
}

pub fn run(arguments: &[PathBuf], rules: &Rules, format: OutputFormat, common: &Common) -> Outcome {
    let mut paths = Vec::new();
    for argument in arguments {
        if argument.is_dir() {
            collect_files(argument, &mut paths)?
        } else {
            paths.push(argument.clone())
        }
    }
    if paths.is_empty() {
        bail!("there is no file in {}", arguments[0].display());
    }
    let mut fleet = Fleet {
        paths,
        selectors: &common.devices,
        run: common.run,
        kept: HashMap::new(),
        damaged: HashSet::new(),
        unreadable: Vec::new(),
    };
    let digests = fleet.digest_all(rules);
    if !common.devices.is_empty()
        && fleet.unreadable.is_empty()
        && digests.iter().all(|(_, it)| it.answers == 0)
    {
        output::note(
            "-d matches no device of any machine; `clexplore list FILE` shows what one has",
        );
        return diff::nothing_selected(format);
    }
    let groups = fleet::join_agreeing(fleet::group(digests), rules, |member| fleet.load(member))?;
    fleet
        .unreadable
        .iter()
        .for_each(|(_, error)| output::error(error));
    for member in groups.iter().flat_map(|group| &group.sparse) {
        output::warn(format_args!(
            "{}: it records less than half of what its group does",
            fleet.name(*member)
        ));
    }
    match format {
        OutputFormat::Json => fleet.print_json(&groups, rules)?,
        _ => fleet.print_document(&groups, rules, format, common.view())?,
    }
    if !fleet.unreadable.is_empty() {
        bail!(
            "{} of {} could not be read",
            fleet.unreadable.len(),
            count(fleet.paths.len(), "file")
        );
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
        (
            name.replace(|c: char| c.is_ascii_digit(), ""),
            name.len(),
            name,
        )
    });
    for entry in entries {
        if entry.file_type()?.is_dir() {
            collect_files(&entry.path(), paths)?
        } else {
            paths.push(entry.path())
        }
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
            None => Ok(narrow(
                source::read(&self.paths[member], self.run)?,
                self.selectors,
            )),
        }
    }

    fn read(&self, member: usize, rules: &Rules) -> anyhow::Result<Reading> {
        let snapshot = self.load(member)?;
        Ok(Reading {
            digest: Digest::of(&snapshot, rules),
            warnings: snapshot.warnings.clone(),
            kept: (!self.paths[member].is_file()).then(|| Box::new(snapshot)),
        })
    }

    /// Reads all files, side by side, with progress on a terminal.
    fn read_all(&self, rules: &Rules) -> Vec<(usize, anyhow::Result<Reading>)> {
        let (total, next) = (self.paths.len(), &AtomicUsize::new(0));
        let (sender, receiver) = mpsc::channel();
        let mut readings = Vec::new();
        thread::scope(|scope| {
            let threads = thread::available_parallelism()
                .map_or(1, usize::from)
                .min(MOST_THREADS);
            for sender in std::iter::repeat_n(sender, threads) {
                scope.spawn(move || {
                    let members = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    members
                        .take_while(|at| *at < total)
                        .try_for_each(|at| sender.send((at, self.read(at, rules))).ok())
                });
            }
            let (mut status, mut shown) = (Status::default(), Instant::now());
            for reading in receiver {
                readings.push(reading);
                if shown.elapsed() > PROGRESS_INTERVAL {
                    status.show(format!("read {} of {total} files", readings.len()));
                    shown = Instant::now();
                }
            }
        });
        readings.sort_by_key(|(member, _)| *member);
        readings
    }

    fn digest_all(&mut self, rules: &Rules) -> Vec<(usize, Digest)> {
        let mut digests = Vec::new();
        for (member, reading) in self.read_all(rules) {
            match reading {
                Ok(Reading {
                    digest,
                    warnings,
                    kept,
                }) => {
                    warnings.iter().for_each(|warning| {
                        output::warn(format_args!("{}: {warning}", self.name(member)))
                    });
                    self.damaged
                        .extend((!warnings.is_empty()).then_some(member));
                    self.kept.extend(kept.map(|snapshot| (member, *snapshot)));
                    digests.push((member, digest));
                }
                Err(error) => self.unreadable.push((member, error)),
            }
        }
        digests
    }

    /// A machine that seems to lack a device may only have a report that is cut off.
    fn label(&self, member: usize) -> String {
        self.name(member)
            + if self.damaged.contains(&member) {
                " (damaged report)"
            } else {
                ""
            }
    }

    /// Each group with how it differs from the first, worked out only as it is needed.
    fn compared<'g>(
        &self,
        groups: &'g [Group],
        rules: &Rules,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<(&'g Group, Vec<Entry>)>>> {
        let largest = groups.first().into_iter().flat_map(|group| &group.examples);
        let reference: Vec<_> = largest
            .map(|member| self.load(*member))
            .collect::<Result<_, _>>()?;
        Ok(groups.iter().map(move |group| {
            for member in &group.examples {
                let entries = fleet::differences(&reference, &self.load(*member)?, rules);
                if !entries.is_empty() {
                    return Ok((group, entries));
                }
            }
            Ok((group, Vec::new()))
        }))
    }

    fn print_document(
        &self,
        groups: &[Group],
        rules: &Rules,
        format: OutputFormat,
        view: View,
    ) -> anyhow::Result<()> {
        let totals = vec![Block::paragraph(present::fleet::diff::fleet_totals(
            machines(groups),
            groups.len(),
        ))];
        let details = self
            .compared(groups, rules)?
            .enumerate()
            .filter(|_| groups.len() > 1)
            .map(|(position, compared)| {
                let (group, entries) = compared?;
                let labels: Vec<_> = group
                    .members
                    .iter()
                    .map(|member| self.label(*member))
                    .collect();
                Ok(present::fleet::diff::group(
                    position, &labels, &entries, view,
                ))
            });
        output::print_documents([Ok(totals)].into_iter().chain(details), format)
    }

    fn print_json(&self, groups: &[Group], rules: &Rules) -> anyhow::Result<()> {
        let compared = self.compared(groups, rules)?.map(|compared| {
            let (group, entries) = compared?;
            Ok(JsonGroup {
                files: group
                    .members
                    .iter()
                    .map(|member| self.name(*member))
                    .collect(),
                differences: serde_json::value::to_raw_value(&entries)?,
            })
        });
        let unreadable = self
            .unreadable
            .iter()
            .map(|(member, error)| json!({ "file": self.name(*member), "error": error.root_cause().to_string() }));
        output::print_json(&JsonFleet {
            same: groups.len() == 1,
            machines: machines(groups),
            groups: compared.collect::<anyhow::Result<_>>()?,
            unreadable: unreadable.collect(),
        })
    }
}

fn machines(groups: &[Group]) -> usize {
    groups.iter().map(|group| group.members.len()).sum()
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
