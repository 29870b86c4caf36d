//! Where a command's snapshot comes from: this machine, a file or the sample.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::options::Common;
use super::output::{self, Status};
use crate::analysis::select::{Selector, narrow};
use crate::files;
use crate::model::Snapshot;
use crate::present::{Block, Tone, machine};
use crate::probe::{self, Extent};

pub const THIS_MACHINE: &str = "this machine";

pub struct Source {
    pub name: String,
    pub is_live: bool,
    pub snapshot: Snapshot,
}

pub fn name_of(path: &Path) -> String {
    if files::is_stdin(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// For columns and trees, where room is short: the file's own name, unless one of the others has it too.
pub fn short_name(path: &Path, all: &[PathBuf]) -> String {
    let is_unique = all
        .iter()
        .filter(|other| other.file_name() == path.file_name())
        .count()
        == 1;
    name_of(
        path.file_name()
            .filter(|_| is_unique && path.is_file())
            .map_or(path, Path::new),
    )
}

pub fn read(path: &Path, run: Option<NonZeroUsize>) -> anyhow::Result<Snapshot> {
    if path.is_dir() {
        bail!(
            "cannot read {}: it is a folder, which only `clexplore diff` takes",
            path.display()
        );
    }
    files::read(path, run).with_context(|| format!("cannot read {}", name_of(path)))
}

impl Source {
    /// `extent` matters only for this machine.
    pub fn open(file: Option<&Path>, extent: Extent, common: &Common) -> anyhow::Result<Self> {
        Self::open_with(file, common, || {
            let mut status = Status::default();
            let options = probe::Options::new(common.timeout, extent);
            Ok(probe::run(&options, |progress| {
                match progress.waits.first() {
                    Some(wait) => status.show(format!("waiting for {}", machine::awaited(wait))),
                    None => status.clear(),
                }
            })?)
        })
    }

    /// `probe` is called unless a file or the sample was asked for.
    pub fn open_with(
        file: Option<&Path>,
        common: &Common,
        probe: impl FnOnce() -> anyhow::Result<Snapshot>,
    ) -> anyhow::Result<Self> {
        match file {
            Some(path) if common.demo => {
                bail!("--demo and {} are two sources; give one", name_of(path))
            }
            Some(path) => Self::file(path, common),
            None if common.demo => Self::sample(),
            None => Ok(Self {
                name: THIS_MACHINE.to_owned(),
                is_live: true,
                snapshot: probe()?,
            }),
        }
    }

    pub fn sample() -> anyhow::Result<Self> {
        Ok(Self {
            name: "the sample".to_owned(),
            is_live: false,
            snapshot: files::sample()?,
        })
    }

    pub fn file(path: &Path, common: &Common) -> anyhow::Result<Self> {
        Ok(Self {
            name: name_of(path),
            is_live: false,
            snapshot: read(path, common.run)?,
        })
    }

    /// Warns of a sample, a damaged file and failed drivers.
    pub fn warn(&self) {
        self.warn_of_sample();
        self.warn_of_file();
        self.warn_of_drivers();
    }

    /// For output that has no place of its own to say so.
    pub fn warn_of_sample(&self) {
        if self.snapshot.sample {
            output::warn(format_args!("this is a {}", machine::SAMPLE));
        }
    }

    pub fn warn_of_file(&self) {
        self.snapshot
            .warnings
            .iter()
            .for_each(|warning| output::warn(format_args!("{}: {warning}", self.name)));
    }

    pub fn warn_of_drivers(&self) {
        machine::problems(&self.snapshot)
            .iter()
            .for_each(|problem| output::warn(problem.line()));
    }

    /// Says why there is no device, and where to learn more about that or a failed driver.
    pub fn point_to_doctor(&self) {
        let has_devices = self.snapshot.has_devices();
        if !has_devices {
            output::tell(&machine::why_empty(&self.snapshot, self.is_live));
        }
        if !has_devices || !machine::problems(&self.snapshot).is_empty() {
            let file = if self.is_live { "" } else { " FILE" };
            output::note(format_args!(
                "Run `clexplore doctor{file}` for the cause and the fix."
            ));
        }
    }

    /// What `-d` selects, after saying what it does not find.
    pub fn select(&self, selectors: &[Selector]) -> Snapshot {
        self.warn_of_unmatched(selectors);
        narrow(self.snapshot.clone(), selectors)
    }

    pub fn warn_of_unmatched(&self, selectors: &[Selector]) {
        let missing: Vec<_> = selectors
            .iter()
            .filter(|it| !it.selects_any(&self.snapshot))
            .map(|it| format!("'{it}'"))
            .collect();
        if !missing.is_empty() && self.snapshot.has_devices() {
            let complaint = format!(
                "no device in {} matches {}; there are:",
                self.name,
                missing.join(" or ")
            );
            let devices = self
                .snapshot
                .devices()
                .map(|at| machine::device_line(at).into());
            output::tell(&[
                Block::Paragraph(Tone::Warning.of(complaint)),
                Block::Code(devices.collect()),
            ]);
        }
    }

    /// Warns, points to the doctor and selects, as the commands that print answers do.
    pub fn warn_and_select(&self, selectors: &[Selector]) -> Snapshot {
        self.warn();
        self.point_to_doctor();
        self.select(selectors)
    }
}
