//! Builds the runs of a file from what a reader meets, in the order in which it meets it.

use super::finish::finish_run;
use super::record::{EntryPlace, Record, RecordStart};
use super::run::{PlatformSection, ReportRun, RunWarnings};
use crate::catalog::query;
use crate::import::choice::FoundRun;
use crate::import::fact::Fact;
use crate::import::format::{Arrangement, LineFormat};
use crate::import::limit::Limit;
use crate::snapshot::{Extra, Loader};

/// What all the runs of a file hold together, for the limits.
#[derive(Default)]
pub struct FileTotals {
    runs: usize,
    platforms: usize,
    devices: usize,
    items: usize,
    pub extras: usize,
}

/// Builds the runs of one passage.
pub struct RunBuilder<'a> {
    run: ReportRun,
    /// Platforms met since the last device. Only what follows shows whether one is an entry of the
    /// list or the heading of a section.
    unplaced: Vec<Record>,
    /// The line of a mark such as `[...]` that no entry has followed yet.
    cut_mark: Option<usize>,
    /// The line that is being read.
    pub line: usize,
    finished: Vec<FoundRun>,
    totals: &'a mut FileTotals,
}

impl FileTotals {
    pub fn check_limits(&self) -> Result<(), Limit> {
        Limit::RUNS.check(self.runs)?;
        Limit::PLATFORMS_IN_ALL_RUNS.check(self.platforms)?;
        Limit::DEVICES.check(self.devices)?;
        Limit::ITEMS.check(self.items)?;
        Limit::EXTRAS.check(self.extras)
    }
}

impl<'a> RunBuilder<'a> {
    pub fn new(format: &'static LineFormat, line: usize, totals: &'a mut FileTotals) -> Self {
        Self {
            run: ReportRun::new(format, line),
            unplaced: Vec::new(),
            cut_mark: None,
            line,
            finished: Vec::new(),
            totals,
        }
    }

    pub fn check_limits(&self) -> Result<(), Limit> {
        // Until it is placed, a platform may be there twice: in the list and as a heading.
        Limit::PLATFORMS.check(self.unplaced.len().div_ceil(2))?;
        Limit::PLATFORMS.check(self.run.listed.len())?;
        Limit::PLATFORMS.check(self.run.sections.len())?;
        self.totals.check_limits()
    }

    pub fn finish(mut self) -> Result<Vec<FoundRun>, Limit> {
        self.place_platforms(false);
        self.check_limits()?;
        self.begin_run(None);
        self.totals.check_limits()?;
        Ok(self.finished)
    }

    pub fn run(&self) -> &ReportRun {
        &self.run
    }

    pub fn warnings(&mut self) -> &mut RunWarnings {
        &mut self.run.warnings
    }

    /// The section that is being read, unless another platform has been named since.
    pub fn section(&self) -> Option<&PlatformSection> {
        let is_open = self.unplaced.is_empty() && !self.run.is_past_devices;
        self.run.sections.last().filter(|_| is_open)
    }

    pub fn device(&self) -> Option<&Record> {
        self.section()?.devices.last()
    }

    /// The device that is being read, or else the platform.
    pub fn current_record(&mut self) -> Option<&mut Record> {
        if !self.unplaced.is_empty() || self.run.is_past_devices {
            return self.unplaced.last_mut();
        }
        let section = self.run.sections.last_mut()?;
        Some(section.devices.last_mut().unwrap_or(&mut section.platform))
    }

    pub fn has_platform(&self) -> bool {
        !self.unplaced.is_empty() || self.section().is_some()
    }

    /// Whether the lines that count platforms and devices are missing, as they are after `grep`.
    pub fn is_filtered(&self) -> bool {
        let counts_devices = self
            .section()
            .is_some_and(|section| section.announced.is_some());
        self.run.announced.is_none() && !counts_devices
    }

    /// Ends the run that is being read, if there is one, and begins the next.
    pub fn begin_run(&mut self, announced: Option<usize>) {
        self.place_platforms(false);
        if !self.run.is_empty() {
            let next = ReportRun::new(self.run.format, self.line);
            let found = finish_run(std::mem::replace(&mut self.run, next));
            self.totals.runs += 1;
            self.totals.platforms += found.snapshot.platforms.len();
            self.finished.push(found);
        }
        self.cut_mark = None;
        self.run.is_past_devices = false;
        self.run.announced = announced;
    }

    /// Notes that what follows belongs to no platform.
    pub fn end_platforms(&mut self) {
        self.place_platforms(false);
        self.take_cut_mark();
        self.run.is_past_devices = true;
    }

    pub fn loader(&mut self) -> &mut Loader {
        self.end_platforms();
        self.run.loader.get_or_insert_default()
    }

    pub fn note_cut_mark(&mut self) {
        if self.has_platform() || self.run.announced.is_some() {
            self.cut_mark.get_or_insert(self.line);
        }
        if let Some(section) = self.run.sections.last_mut() {
            section.has_mark |= !self.run.is_past_devices;
        }
    }

    pub fn follows_cut_mark(&self) -> bool {
        self.cut_mark.is_some()
    }

    /// A mark counts only if the report goes on after it, which is when this is called.
    fn take_cut_mark(&mut self) -> Option<usize> {
        let line = self.cut_mark.take()?;
        if !self.run.is_past_devices {
            let warning = format!("line {line} marks a cut, so some of the report is not recorded");
            self.run.warnings.add_missing(warning);
        }
        Some(line)
    }

    pub fn list_platform(&mut self, index: usize) {
        self.unplaced.push(Record::new(Some(index), self.line));
    }

    /// Adds a platform's entry that does not say which platform it belongs to.
    pub fn add_to_list(&mut self, place: EntryPlace, facts: Vec<Fact>) {
        if self.is_after_run(&facts) {
            self.begin_run(None);
        }
        let order = self.run.format.platform_order;
        let cut_mark = self.take_cut_mark();
        let goes_on = |record: &Record| {
            let rank = order.iter().position(|id| *id == place.id);
            let steps_back = rank.is_some_and(|rank| rank == 0 || rank < record.next_rank());
            record.index.is_some() || !record.has(place.id) && !steps_back
        };
        let open = self.unplaced.pop_if(|record| goes_on(record));
        // A mark between two entries of the list lies within neither.
        let cut_mark = cut_mark.filter(|_| open.is_some());
        let mut record = open.unwrap_or_else(|| Record::new(None, place.line));
        record.note_cut_mark(cut_mark);
        self.count_items(&facts);
        record.add_entry(place, facts, order);
        self.unplaced.push(record);
    }

    /// Whether the run has no room for the platform that these facts are about.
    fn is_after_run(&self, facts: &[Fact]) -> bool {
        if self.run.is_past_devices {
            return true;
        }
        if !self.unplaced.is_empty() || self.run.sections.is_empty() || self.listing_has_room() {
            return false;
        }
        let is_name = |fact: &&Fact| fact.id == query!("CL_PLATFORM_NAME");
        let name = facts
            .iter()
            .find(is_name)
            .and_then(|fact| fact.answer.exact_value());
        let has_name = |record: &&Record| name.is_some() && record.platform_name() == name;
        let listed_count = self.run.listed.iter().filter(has_name).count();
        let headings = self.run.sections.iter().map(|section| &section.platform);
        let is_described = listed_count > 0 && headings.filter(has_name).count() >= listed_count;
        is_described || self.run.announced.is_some() && self.run.has_every_section()
    }

    /// Whether this is a listing whose last platform may have further devices.
    fn listing_has_room(&self) -> bool {
        let last = self.run.sections.last();
        self.run.format.arrangement == Arrangement::AnyOrder
            && last.is_some_and(|last| !last.is_full())
    }

    pub fn open_section(&mut self, index: Option<usize>) -> &mut PlatformSection {
        self.place_platforms(false);
        let previous_index = self
            .run
            .sections
            .last()
            .and_then(|section| section.platform.index);
        let starts_over = index.is_some() && index <= previous_index;
        let is_beyond_count = self.run.announced.is_some() && self.run.has_every_section();
        if self.run.is_past_devices || starts_over || is_beyond_count && index.is_none() {
            self.begin_run(None);
        }
        self.take_cut_mark();
        let platform = Record::new(index, self.line);
        self.run.sections.push(PlatformSection::new(platform));
        self.current_section()
    }

    /// Notes that the order of the sections does not show which platforms they belong to.
    pub fn forget_section_indexes(&mut self) {
        for section in &mut self.run.sections {
            section.platform.index = None;
            section.is_unpaired = true;
        }
    }

    pub fn add_to_section(&mut self, place: EntryPlace, facts: Vec<Fact>) {
        self.count_items(&facts);
        let cut_mark = self.take_cut_mark();
        let order = self.run.format.platform_order;
        let platform = &mut self.current_section().platform;
        platform.note_cut_mark(cut_mark);
        platform.add_entry(place, facts, order);
    }

    pub fn announce_devices(&mut self, count: usize) {
        let section = self.current_section();
        if section.announced.is_some() || !section.devices.is_empty() {
            self.open_section(None);
        }
        self.current_section().announced = Some(count);
    }

    pub fn open_device(&mut self, index: Option<usize>, start: RecordStart) {
        // A heading has a count of devices below it. Without one, the last name that was met may as
        // well begin an entry of the list, whose other lines were cut out.
        let is_in_list = self.run.is_before_sections()
            && self.unplaced.iter().any(|record| !record.is_only_a_name());
        if is_in_list && self.unplaced.len() > 1 {
            self.place_platforms(false);
        }
        let mut device = Record::new(index, self.line);
        device.start = start;
        let cut_mark = self.take_cut_mark();
        let section = self.current_section();
        // The cut ends the previous device or, before the first one, the section's heading.
        let previous = section.devices.last_mut().unwrap_or(&mut section.platform);
        previous.note_cut_mark(cut_mark);
        section.devices.push(device);
        self.totals.devices += 1;
    }

    /// Adds an entry to the device that was opened last.
    pub fn add_to_device(&mut self, place: EntryPlace, facts: Vec<Fact>) {
        self.count_items(&facts);
        let cut_mark = self.take_cut_mark();
        let order = self.run.format.device_order;
        if let Some(device) = self.current_section().devices.last_mut() {
            device.note_cut_mark(cut_mark);
            device.add_entry(place, facts, order);
        }
    }

    /// Keeps a line that is not understood with the device or the platform that is being read.
    pub fn add_extra(&mut self, extra: Extra) {
        self.totals.extras += 1;
        // After a cut, the line may be another device's.
        let follows_cut = self.follows_cut_mark();
        match self.current_record() {
            Some(record) if !follows_cut => record.add_extra(extra),
            _ => self.run.extras.push(extra),
        }
    }

    pub fn add_section_extra(&mut self, extra: Extra) {
        self.totals.extras += 1;
        self.current_section().platform.add_extra(extra);
    }

    fn count_items(&mut self, facts: &[Fact]) {
        self.totals.items += facts.iter().map(Fact::item_count).sum::<usize>();
    }

    fn current_section(&mut self) -> &mut PlatformSection {
        self.place_platforms(true);
        if self.run.sections.is_empty() {
            self.run.sections.push(PlatformSection::default());
        }
        let last = self.run.sections.len() - 1;
        &mut self.run.sections[last]
    }

    /// Splits the platforms that were met into entries of the list and headings of sections.
    fn place_platforms(&mut self, devices_follow: bool) {
        if self.unplaced.is_empty() {
            return;
        }
        let mut entries = std::mem::take(&mut self.unplaced);
        // Two platforms may be alike, and then a count shows that another one is due.
        let awaits_platform = self.run.announced.is_some() && !self.run.has_every_section();
        if devices_follow
            && self.listing_has_room()
            && let ([entry], Some(section)) = (&entries[..], self.run.sections.last_mut())
            && entry.is_twin_of(&section.platform)
            && (!awaits_platform || section.announced.is_some())
        {
            section.is_named_again = true;
            return;
        }
        let mut headings = entries.split_off(self.list_length(&entries, devices_follow));
        if self.starts_list_again(&entries) {
            self.begin_run(None);
            self.run.first_line = entries[0].first_line;
        }
        if headings.is_empty() && devices_follow {
            // Devices without a heading are a platform's only if there is no other to choose.
            let has_others = self.run.format.arrangement == Arrangement::Fixed
                && self.run.announced.is_some_and(|announced| announced > 1);
            let is_only_choice = entries.len() == 1 && !has_others;
            headings.push(entries.pop_if(|_| is_only_choice).unwrap_or_default());
        }
        self.run.listed.extend(entries);
        let sections = headings.into_iter().map(PlatformSection::new);
        self.run.sections.extend(sections);
    }

    /// Whether the entries describe a platform that the run has already had a section for.
    fn starts_list_again(&self, entries: &[Record]) -> bool {
        // Two platforms may have the same name, and a count shows that another one is due.
        let awaits_platform =
            self.run.format.arrangement == Arrangement::AnyOrder && self.run.announced.is_some();
        let Some(entry) = entries.first().filter(|_| !awaits_platform) else {
            return false;
        };
        let mut sections = self.run.sections.iter();
        sections.any(|section| section.is_for(entry) == Some(true))
    }

    /// How many of the platforms are entries of the list. The rest are headings, which give only the
    /// names again, in the same order.
    fn list_length(&self, platforms: &[Record], devices_follow: bool) -> usize {
        let last_described = platforms
            .iter()
            .rposition(|record| !record.is_only_a_name());
        let described_count = last_described.map_or(0, |last| last + 1);
        if !self.run.sections.is_empty() || !self.run.listed.is_empty() {
            return described_count;
        }
        let shortest_list = described_count.max(platforms.len().div_ceil(2));
        for length in shortest_list..platforms.len() {
            let mut pairs = platforms[length..].iter().zip(platforms);
            if pairs.all(|(heading, entry)| heading.platform_name() == entry.platform_name()) {
                return length;
            }
        }
        // A listing may name all platforms, and then describe the devices of any one of them.
        if devices_follow && self.run.format.arrangement != Arrangement::AnyOrder {
            described_count
        } else {
            platforms.len()
        }
    }
}
