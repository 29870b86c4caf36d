//! One run of a program: a list of platforms, and then a section of devices for each of them.

use super::counts::Missing;
use super::record::Record;
use crate::catalog::query;
use crate::import::format::{Arrangement, LineFormat};
use crate::snapshot::{Extra, Loader, Value};

/// A damaged report could otherwise bury its values under warnings.
const MOST_WARNINGS: usize = 20;

pub struct ReportRun {
    pub format: &'static LineFormat,
    pub first_line: usize,
    /// How many platforms the report says that there are.
    pub announced: Option<usize>,
    pub listed: Vec<Record>,
    pub list_is_cut: bool,
    pub sections: Vec<PlatformSection>,
    pub loader: Option<Loader>,
    pub extras: Vec<Extra>,
    /// True once the report has gone on to what follows the last device.
    pub is_past_devices: bool,
    pub warnings: RunWarnings,
}

#[derive(Default)]
pub struct PlatformSection {
    pub platform: Record,
    /// What the tags of its lines call the platform.
    pub suffix: Option<String>,
    /// How many devices the report says that there are.
    pub announced: Option<usize>,
    pub devices: Vec<Record>,
    /// True for a platform that is in the list and has no section in the file.
    pub is_only_listed: bool,
    /// True when only its place could show whose section it is, and some sections are missing.
    pub is_unpaired: bool,
    /// True when a mark such as `[...]` stands in it or right after it.
    pub has_mark: bool,
    /// True when a listing describes the platform again above a further device.
    pub is_named_again: bool,
}

#[derive(Default)]
pub struct RunWarnings {
    pub messages: Vec<String>,
    /// True when the start, the end or a part of the middle is missing.
    pub is_incomplete: bool,
    /// The lines that the latest message names, if it is about lines without an owner.
    unplaced: Option<(usize, usize)>,
}

impl ReportRun {
    pub fn new(format: &'static LineFormat, first_line: usize) -> Self {
        Self {
            format,
            first_line,
            announced: None,
            listed: Vec::new(),
            list_is_cut: false,
            sections: Vec::new(),
            loader: None,
            extras: Vec::new(),
            is_past_devices: false,
            warnings: RunWarnings::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.announced.is_none() && self.listed.is_empty() && self.sections.is_empty()
    }

    /// How many platforms there should be, by the count or else by the list.
    pub fn expected_platforms(&self) -> Option<usize> {
        let has_list = !self.listed.is_empty() && self.format.arrangement == Arrangement::Fixed;
        self.announced.or(has_list.then_some(self.listed.len()))
    }

    /// In JSON, the count is the length of the list, and only a section too many shows it to be short.
    pub fn list_lacks_entries(&self) -> bool {
        self.announced
            .is_some_and(|count| self.listed.len() < count.max(self.sections.len()))
    }

    /// Whether a report with a count of platforms has not yet come to its first section.
    pub fn is_before_sections(&self) -> bool {
        self.announced.is_some() && self.sections.is_empty()
    }

    pub fn has_every_section(&self) -> bool {
        self.expected_platforms()
            .is_some_and(|expected| self.sections.len() >= expected)
    }

    /// Whether the device has the entry with which its format ends a device.
    pub fn is_finished(&self, device: &Record) -> bool {
        let order = self.format.device_order;
        order
            .last()
            .is_some_and(|last| device.has(*last) || device.next_rank() == order.len())
    }

    /// A listing has no such entry, so there an early end does not show.
    pub fn stops_early(&self, device: &Record) -> bool {
        !self.format.device_order.is_empty() && !self.is_finished(device)
    }
}

impl PlatformSection {
    pub fn new(platform: Record) -> Self {
        Self {
            platform,
            ..Self::default()
        }
    }

    /// The place of devices whose platform the text does not show.
    pub fn without_heading(devices: Vec<Record>) -> Self {
        Self {
            devices,
            ..Self::default()
        }
    }

    pub fn has_heading(&self) -> bool {
        self.platform.has_answers() || self.platform.index.is_some()
    }

    /// Where each line has a tag, none can pass for another device's, so it does not matter.
    pub fn device_is_missing(&self) -> Missing {
        match self.suffix {
            Some(_) => Missing::No,
            None => Missing::by_count(self.announced, self.devices.len()),
        }
    }

    /// Takes the devices from `first` on for the platform's last ones, which gives them their indexes.
    pub fn number_from_end(&mut self, first: usize) {
        let missing_count = self
            .announced
            .unwrap_or(0)
            .saturating_sub(self.devices.len());
        for (position, device) in self.devices.iter_mut().enumerate().skip(first) {
            device.index.get_or_insert(position + missing_count);
        }
    }

    /// Whether this is the section of an entry in the list, if they share anything by which to tell.
    pub fn is_for(&self, entry: &Record) -> Option<bool> {
        if let (Some(ours), Some(theirs)) = (self.platform.index, entry.index) {
            return Some(ours == theirs);
        }
        if let (Some(ours), Some(theirs)) = (self.platform.platform_name(), entry.platform_name()) {
            return Some(ours == theirs);
        }
        self.has_suffix_of(entry)
    }

    pub fn has_suffix_of(&self, entry: &Record) -> Option<bool> {
        match entry.value(query!("CL_PLATFORM_ICD_SUFFIX_KHR"))? {
            Value::Text(theirs) => Some(self.suffix.as_ref()? == theirs),
            _ => None,
        }
    }

    pub fn is_full(&self) -> bool {
        self.announced
            .is_some_and(|announced| self.devices.len() >= announced)
    }
}

impl RunWarnings {
    pub fn add(&mut self, message: impl Into<String>) {
        let message = message.into();
        self.unplaced = None;
        if self.messages.len() == MOST_WARNINGS {
            self.messages
                .push("there are more problems of these kinds, which are not listed".to_owned());
        } else if self.messages.len() < MOST_WARNINGS && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    /// Adds a warning about lines that the run lacks.
    pub fn add_missing(&mut self, message: impl Into<String>) {
        self.is_incomplete = true;
        self.add(message);
    }

    pub fn add_missing_start(&mut self) {
        self.add_missing(
            "the start of the report is missing, so its indexes may not be those of the machine",
        );
    }

    pub fn add_missing_end(&mut self) {
        self.add_missing("the report is cut off or filtered, so some of it is not recorded");
    }

    pub fn add_unreadable(&mut self, label: &str, line: usize) {
        self.add(format!(
            "the value of {label:?} at line {line} cannot be read, so it is not recorded"
        ));
    }

    /// Warns that the text does not show whose values these lines hold.
    pub fn add_unplaced(&mut self, mut first_line: usize, last_line: usize) {
        // Lines in a row share one warning.
        if let Some((earlier_first, earlier_last)) = self.unplaced
            && earlier_last + 1 == first_line
            && self.messages.len() < MOST_WARNINGS
        {
            self.messages.pop();
            first_line = earlier_first;
        }
        let lines = if first_line >= last_line {
            format!("line {last_line} is")
        } else {
            format!("lines {first_line} to {last_line} are")
        };
        self.add(format!(
            "{lines} not recorded, because the text does not show which device or platform is meant"
        ));
        self.unplaced = Some((first_line, last_line));
    }
}
