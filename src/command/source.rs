//! Where a command's snapshot comes from: this machine, a file or the sample.
//!
//! The warnings about a source are here too, so that every command words them alike.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, bail};

use super::options::Common;
use super::output::{self, Status};
use super::redaction;
use crate::document::{Block, Tone, count, machine};
use crate::import;
use crate::probe::{self, Extent};
use crate::snapshot::property::Basis;
use crate::snapshot::select::{Selector, narrow};
use crate::snapshot::{DeviceAt, Figure, MeasurementStatus, Property, Snapshot};

pub const THIS_MACHINE: &str = "this machine";

/// Says why a snapshot has no device, given whether it is this machine's.
type EmptyExplainer = fn(&Snapshot, bool) -> Vec<Block>;

/// Only `doctor` knows that, and the core imports no feature, so `main` puts its function here.
pub static WHY_EMPTY: OnceLock<EmptyExplainer> = OnceLock::new();

pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Whether it is this machine, just probed.
    pub is_live: bool,
    pub snapshot: Snapshot,
}

pub fn name_of(path: &Path) -> String {
    if import::is_stdin(path) {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The file's name without its folder, for columns and trees where room is short. The folder stays
/// if another of the files has the same name.
pub fn short_name(path: &Path, all: &[PathBuf]) -> String {
    let namesakes = all
        .iter()
        .filter(|other| other.file_name() == path.file_name());
    match path.file_name() {
        Some(name) if namesakes.count() == 1 && path.is_file() => name_of(Path::new(name)),
        _ => name_of(path),
    }
}

pub fn read(path: &Path, run: Option<NonZeroUsize>) -> anyhow::Result<Snapshot> {
    if path.is_dir() {
        bail!(
            "cannot read {}: it is a folder; the explorer, `diff`, `table` and `common` take folders",
            path.display()
        );
    }
    import::read(path, run).with_context(|| format!("cannot read {}", name_of(path)))
}

/// Probes this machine, and says on the terminal which driver it is waiting for.
fn probe_with_status(extent: Extent, common: &Common) -> anyhow::Result<Snapshot> {
    let mut status = Status::default();
    let mut options = probe::Options::new(common.timeout, extent);
    options.devices = common.devices.clone();
    // In that case, every device is measured afterwards.
    options.extent.measure &= !common.needs_speeds();
    if extent.self_test {
        // A kernel that PoCL cached earlier would hide that it can no longer build one.
        let no_cache = ("POCL_KERNEL_CACHE".to_owned(), Some("0".to_owned()));
        options.environment.push(no_cache);
    }
    let snapshot = probe::run(&options, |progress| {
        let mut devices = progress.snapshot.devices();
        match (progress.waits.first(), devices.find_map(measuring_line)) {
            (Some(wait), _) => status.show(format!("waiting for {}", machine::awaited(wait))),
            (None, Some(line)) => status.show(line),
            (None, None) => status.clear(),
        }
    })?;
    Ok(snapshot)
}

/// What to say of a device while it is being measured.
fn measuring_line(at: DeviceAt) -> Option<String> {
    let measurement = at.device.measurement.as_ref()?;
    if measurement.status != MeasurementStatus::Running {
        return None;
    }
    let mut line = format!("measuring {} {}", at.address(), machine::name(at.device));
    let with_value = |figure: Figure| Some((figure, measurement.figure(figure)?));
    if let Some((figure, value)) = Figure::ALL.into_iter().rev().find_map(with_value) {
        line += &format!(": {} {}", figure.name(), figure.unit().spell(value));
    }
    Some(line)
}

impl Source {
    /// Opens the file, or else the sample or this machine. `extent` matters only for this machine.
    pub fn open(file: Option<&Path>, extent: Extent, common: &Common) -> anyhow::Result<Self> {
        Self::open_with(file, common, || probe_with_status(extent, common))
    }

    /// Opens the file, or else the sample or this machine, which is asked just what it takes to
    /// answer these properties.
    pub fn open_for<'a>(
        file: Option<&Path>,
        properties: impl IntoIterator<Item = &'a Property>,
        common: &Common,
    ) -> anyhow::Result<Self> {
        let bases: Vec<_> = properties.into_iter().map(Property::basis).collect();
        let extent = Extent {
            deep: bases.contains(&Basis::Context),
            self_test: bases.contains(&Basis::SelfTest),
            measure: bases.contains(&Basis::Measurement),
            sensors: bases.contains(&Basis::Sensors),
            ..Extent::default()
        };
        let mut source = Self::open(file, extent, common)?;
        if bases.contains(&Basis::Machine) {
            source.look_at_host();
        }
        Ok(source)
    }

    /// Adds the facts about the machine, if it is this one.
    fn look_at_host(&mut self) {
        if self.is_live && self.snapshot.host.is_none() {
            self.snapshot.host = Some(probe::host::gather(&self.snapshot));
        }
    }

    /// `probe` is called unless a file or the sample was asked for.
    pub fn open_with(
        file: Option<&Path>,
        common: &Common,
        probe: impl FnOnce() -> anyhow::Result<Snapshot>,
    ) -> anyhow::Result<Self> {
        match file {
            Some(path) if common.demo => {
                bail!(
                    "--demo and {} cannot be used together; give one of them",
                    name_of(path)
                )
            }
            Some(path) => Self::file(path, common),
            None if common.demo => Self::sample(),
            None => {
                let mut source = Self {
                    name: THIS_MACHINE.to_owned(),
                    is_live: true,
                    snapshot: probe()?,
                };
                if common.needs_speeds() {
                    source.measure(&[], common);
                }
                Ok(source)
            }
        }
    }

    /// Measures the selected devices if this is this machine, and warns of figures that cannot be trusted.
    pub fn measure(&mut self, selectors: &[Selector], common: &Common) {
        if !self.is_live {
            return;
        }
        let mut status = Status::default();
        probe::measure(&mut self.snapshot, selectors, common.timeout, |at| {
            if let Some(line) = measuring_line(at) {
                return status.show(line);
            }
            status.clear();
            let address = at.address();
            match &at.device.measurement {
                Some(own) if own.status != MeasurementStatus::Ok => output::warn(format_args!(
                    "device {address} has no figures ({}: {})",
                    own.status.words(),
                    own.detail
                )),
                Some(own) if own.busy == Some(true) => output::warn(format_args!(
                    "device {address} was busy, so its figures are too low"
                )),
                _ => {}
            }
        });
    }

    pub fn sample() -> anyhow::Result<Self> {
        Ok(Self {
            name: "the sample".to_owned(),
            is_live: false,
            snapshot: import::sample()?,
        })
    }

    pub fn file(path: &Path, common: &Common) -> anyhow::Result<Self> {
        Ok(Self {
            name: name_of(path),
            is_live: false,
            snapshot: read(path, common.run)?,
        })
    }

    /// Removes what tells whose machine it is, and warns if that cannot be done with certainty.
    /// `redaction::begin` comes first, so that errors in opening the source are redacted too.
    pub fn redact(&mut self) {
        self.look_at_host();
        let redacted = redaction::redact_snapshot(&self.snapshot);
        self.snapshot = redacted.snapshot;
        if self.is_live || self.snapshot.sample {
            return;
        }
        // Reports are often named after their host.
        self.name = "the report".to_owned();
        if !redacted.had_names {
            output::warn(
                "the report does not record its user's and host's names, so every unusual folder \
                 name was replaced. A name elsewhere may be left; read the result before you share it.",
            );
        }
        if redacted.dropped_lines > 0 {
            output::warn(format_args!(
                "left out {} of the report that answer no query and may hold a name",
                count(redacted.dropped_lines, "line")
            ));
        }
    }

    /// Warns of a sample, a damaged file and failed drivers.
    pub fn warn(&self) {
        self.warn_of_sample();
        self.warn_of_file();
        self.warn_of_drivers();
    }

    /// Says that this is the sample, for output that has no place of its own to say so.
    pub fn warn_of_sample(&self) {
        if self.snapshot.sample {
            output::warn(format_args!("this is a {}", machine::SAMPLE));
        }
    }

    pub fn warn_of_file(&self) {
        for warning in &self.snapshot.warnings {
            output::warn(format_args!("{}: {warning}", self.name));
        }
    }

    pub fn warn_of_drivers(&self) {
        for problem in machine::problems(&self.snapshot) {
            output::warn(problem.line());
        }
    }

    /// Says why there is no device, and where to learn more about that or a failed driver.
    pub fn point_to_doctor(&self) {
        let has_devices = self.snapshot.has_devices();
        if !has_devices && let Some(why_empty) = WHY_EMPTY.get() {
            output::tell(&why_empty(&self.snapshot, self.is_live));
        }
        if !has_devices || !machine::problems(&self.snapshot).is_empty() {
            let file = if self.is_live { "" } else { " FILE" };
            output::note(format_args!(
                "Run `clexplore doctor{file}` for the cause and the fix."
            ));
        }
    }

    /// Gives what `-d` selects, after a warning about each selector that matches nothing.
    pub fn select(&self, selectors: &[Selector]) -> Snapshot {
        self.warn_of_unmatched(selectors);
        narrow(self.snapshot.clone(), selectors)
    }

    pub fn warn_of_unmatched(&self, selectors: &[Selector]) {
        let unmatched: Vec<_> = selectors
            .iter()
            .filter(|selector| !selector.selects_any(&self.snapshot))
            .map(|selector| format!("'{selector}'"))
            .collect();
        if unmatched.is_empty() || !self.snapshot.has_devices() {
            return;
        }
        if !self.is_live
            && selectors
                .iter()
                .any(|one| one.needs_speeds() && !one.selects_any(&self.snapshot))
        {
            output::note(format_args!(
                "{} holds no speeds; `clexplore save --measure` saves them.",
                self.name
            ));
        }
        let complaint = format!(
            "no device in {} matches {}; there are:",
            self.name,
            unmatched.join(" or ")
        );
        let devices = self.snapshot.devices().map(machine::device_line);
        output::tell(&[
            Block::Paragraph(Tone::Warning.of(complaint)),
            Block::Code(devices.map(Into::into).collect()),
        ]);
    }

    /// Warns, points to the doctor and selects, as the commands that print answers do.
    pub fn warn_and_select(&self, selectors: &[Selector]) -> Snapshot {
        self.warn();
        self.point_to_doctor();
        self.select(selectors)
    }
}
