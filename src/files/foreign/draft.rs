//! A snapshot in the making. Readers say what they meet, in order, and this finds its place.

use super::record::{Fact, Record};
use super::run::{Run, Section};
use super::{ForeignError, Limit, paste};
use crate::catalog::QueryId;
use crate::model::{Extra, Loader, Origin, Snapshot};

pub const NO_START: &str =
    "the report lacks its start, so its indexes may not be those of the machine";
pub const CUT_OFF: &str = "the report is cut off or filtered, so some of it is not recorded";

#[derive(Default)]
pub struct Draft {
    run: Run,
    /// Platforms met since the last device. Only what follows tells a list's entry from a section's heading.
    unplaced: Vec<Record>,
    earlier_runs: usize,
    warnings: Vec<String>,
    counts: Counts,
}

/// Of all runs together.
#[derive(Clone, Copy, Default)]
struct Counts {
    devices: usize,
    items: usize,
    extras: usize,
}

impl Draft {
    pub fn within_limits(&self) -> Result<(), ForeignError> {
        // Until it is placed, a platform may be there twice: in the list and as a heading.
        Limit::PLATFORMS.check(
            self.run
                .sections
                .len()
                .max(self.run.listed.len())
                .max(self.unplaced.len().div_ceil(2)),
        )?;
        Limit::DEVICES.check(self.counts.devices)?;
        Limit::ITEMS.check(self.counts.items)?;
        Ok(Limit::EXTRAS.check(self.counts.extras)?)
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The section that is being read, unless another platform has been named since.
    pub fn section(&self) -> Option<&Section> {
        self.run
            .sections
            .last()
            .filter(|_| self.unplaced.is_empty() && !self.run.is_over)
    }

    pub fn device(&self) -> Option<&Record> {
        self.section()?.devices.last()
    }

    pub fn has_platform(&self) -> bool {
        !self.unplaced.is_empty() || self.section().is_some()
    }

    /// Begins a run, which replaces any earlier one.
    pub fn begin_run(&mut self, announced: Option<usize>) {
        if !self.run.is_empty() || !self.unplaced.is_empty() {
            *self = Self {
                earlier_runs: self.earlier_runs + 1,
                counts: self.counts,
                ..Self::default()
            };
        }
        self.run.announced = announced;
    }

    /// What follows belongs to no platform.
    pub fn end_platforms(&mut self) {
        self.place_platforms(false);
        self.run.is_over = true;
    }

    pub fn loader(&mut self) -> &mut Loader {
        self.end_platforms();
        self.run.loader.get_or_insert_default()
    }

    pub fn list_platform(&mut self, index: usize) {
        self.unplaced.push(Record::at(Some(index)));
    }

    /// A fact that says nothing of its place.
    pub fn add_to_list(&mut self, fact: Fact) {
        if self.run.is_over && !self.run.is_empty() {
            self.begin_run(None);
        }
        self.run.is_over = false;
        if self
            .unplaced
            .last()
            .is_none_or(|record| record.is_platform_before(fact.id))
        {
            self.unplaced.push(Record::default());
        }
        self.counts.items += fact.size();
        let last = self.unplaced.len() - 1;
        self.unplaced[last].add(fact);
    }

    pub fn open_section(&mut self, index: Option<usize>) -> &mut Section {
        self.place_platforms(false);
        let previous = self
            .run
            .sections
            .last()
            .and_then(|section| section.platform.index);
        if self.run.is_over || index.is_some() && index <= previous {
            self.begin_run(None);
        }
        self.run.is_over = false;
        self.run.sections.push(Section::of(Record::at(index)));
        self.current_section()
    }

    pub fn add_to_section(&mut self, fact: Fact) {
        self.counts.items += fact.size();
        self.current_section().platform.add(fact);
    }

    pub fn announce_devices(&mut self, count: usize) {
        let section = self.current_section();
        if section.announced.is_some() || !section.devices.is_empty() {
            self.open_section(None);
        }
        self.current_section().announced = Some(count);
    }

    pub fn open_device(&mut self, index: Option<usize>) {
        self.current_section().devices.push(Record::at(index));
        self.counts.devices += 1;
    }

    pub fn add_to_device(&mut self, fact: Fact) {
        if self.device().is_none() {
            self.open_device(None);
        }
        self.counts.items += fact.size();
        if let Some(device) = self.current_section().devices.last_mut() {
            device.add(fact);
        }
    }

    /// Keeps a line that is not understood with the device, or else the platform, that is being read.
    pub fn add_extra(&mut self, label: &str, value: &str) {
        let section = self.run.sections.last_mut().filter(|_| !self.run.is_over);
        let open =
            section.map(|section| section.devices.last_mut().unwrap_or(&mut section.platform));
        let extras = self
            .unplaced
            .last_mut()
            .or(open)
            .map_or(&mut self.run.extras, |record| &mut record.extras);
        extras.push(Extra {
            label: label.to_owned(),
            value: value.to_owned(),
        });
        self.counts.extras += 1;
    }

    pub fn add_section_extra(&mut self, label: &str, value: &str) {
        self.current_section().platform.extras.push(Extra {
            label: label.to_owned(),
            value: value.to_owned(),
        });
        self.counts.extras += 1;
    }

    /// Keeps a line that has no label, such as a driver's message. A prompt is no part of the report.
    pub fn add_stray(&mut self, line: &str) {
        if !paste::is_prompt(line) {
            self.add_extra(line.trim(), "");
        }
    }

    fn current_section(&mut self) -> &mut Section {
        self.place_platforms(true);
        if self.run.sections.is_empty() {
            self.run.sections.push(Section::default());
        }
        let last = self.run.sections.len() - 1;
        &mut self.run.sections[last]
    }

    /// Splits the platforms that were met into entries of the list and headings of sections.
    fn place_platforms(&mut self, devices_follow: bool) {
        if self.unplaced.is_empty() {
            return;
        }
        let mut listed = std::mem::take(&mut self.unplaced);
        let headings = listed.split_off(self.list_length(&listed, devices_follow));
        let is_known = |entry: &Record| {
            self.run
                .sections
                .iter()
                .any(|old| old.is_for(entry) == Some(true))
        };
        if listed.first().is_some_and(is_known) {
            self.begin_run(None);
        }
        if headings.is_empty() && devices_follow {
            // Devices without a heading are a platform's only if there is no other to choose.
            let is_alone = listed.len() == 1;
            self.run
                .sections
                .push(Section::of(listed.pop_if(|_| is_alone).unwrap_or_default()));
        }
        self.run.listed.extend(listed);
        self.run
            .sections
            .extend(headings.into_iter().map(Section::of));
    }

    /// The list is followed by bare names that repeat it, as far as sections have begun.
    fn list_length(&self, met: &[Record], devices_follow: bool) -> usize {
        let described = met
            .iter()
            .rposition(|record| !record.is_only_a_name())
            .map_or(0, |last| last + 1);
        if !self.run.sections.is_empty() || !self.run.listed.is_empty() {
            return described;
        }
        let repeats = |length: &usize| {
            met[*length..]
                .iter()
                .zip(met)
                .all(|(a, b)| a.platform_name() == b.platform_name())
        };
        let unrepeated = if devices_follow { described } else { met.len() };
        (described.max(met.len().div_ceil(2))..met.len())
            .find(repeats)
            .unwrap_or(unrepeated)
    }

    /// `last` is the query with which a whole device ends, in a format that has one.
    pub fn finish(
        mut self,
        origin: Origin,
        last: Option<QueryId>,
    ) -> Result<Snapshot, ForeignError> {
        self.place_platforms(false);
        self.within_limits()?;
        if self.earlier_runs > 0 {
            self.warn(format!(
                "the file holds {} runs, and this is the last one",
                self.earlier_runs + 1
            ));
        }
        if last.is_some() && self.run.announced.is_none() {
            self.warn(NO_START);
        }
        if last.is_some_and(|last| self.run.stops_before(last)) {
            self.warn(CUT_OFF);
        }
        let Self {
            mut run,
            mut warnings,
            ..
        } = self;
        let platforms = run.take_platforms(&mut warnings);
        Ok(Snapshot {
            origin,
            warnings,
            platforms,
            loader: run.loader,
            extras: run.extras,
            ..Snapshot::default()
        })
    }
}
