//! Reads any format that has one entry to a line.

mod ending;
mod entry;

use entry::Entry;

use super::draft::Draft;
use super::format::{Field, Format, Line, Survey, Tag, gap};
use super::paste::{self, wrap};
use super::record::{Fact, Record};
use super::{ForeignError, Limit};
use crate::catalog::{QueryId, Scope, query};
use crate::model::{Origin, Snapshot};

/// Parts of a report whose lines look like those of a device, and describe none.
#[derive(Clone, Copy, PartialEq)]
enum Aside {
    NullPlatform,
    OfflineDevices,
}

struct Reader<'a> {
    format: &'a Format,
    is_collapsed: bool,
    /// Of the longest line.
    width: usize,
    draft: Draft,
    /// The entry to which the next line may add.
    open: Option<Entry<'a>>,
    aside: Option<Aside>,
    previous: &'a str,
}

pub fn read(format: &Format, survey: &Survey, text: &str) -> Result<Snapshot, ForeignError> {
    let mut reader = Reader {
        format,
        is_collapsed: survey.is_collapsed,
        width: text.lines().map(wrap::columns).max().unwrap_or(0),
        draft: Draft::default(),
        open: None,
        aside: None,
        previous: "",
    };
    for (number, line) in text.split_inclusive('\n').enumerate() {
        Limit::VALUE_BYTES.check(line.len())?;
        if number < survey.preamble {
            reader.keep(line.trim());
        } else {
            reader.read(line.trim(), line.ends_with('\n'));
        }
        reader.previous = line.trim_end();
        Limit::VALUE_BYTES.check(reader.open.as_ref().map_or(0, |entry| entry.text.len()))?;
        reader.draft.within_limits()?;
    }
    reader.close_last(text.ends_with('\n'));
    reader.draft.finish(format.origin, format.last)
}

impl<'a> Reader<'a> {
    fn read(&mut self, text: &'a str, has_line_break: bool) {
        let known = (self.format.recognize)(text).filter(|line| !self.is_sentence(line));
        if self
            .open
            .as_mut()
            .is_some_and(|entry| entry.take(text, known.as_ref(), self.format.words))
        {
            return;
        }
        let is_message = known.is_none() && (gap(text).is_none() || !has_line_break);
        if let Some(entry) = self.open.take_if(|entry| !(is_message && entry.has_rows())) {
            self.close(&entry);
            if is_message && self.may_go_on(&entry.line, text) {
                self.draft.warn(format!(
                    "lines seem to be wrapped, so {:?} may lack its end",
                    entry.line.label
                ));
            }
        }
        match known {
            Some(line) if self.is_aside(&line) => self.keep_extra(line.label, line.value),
            Some(line) => self.begin(line),
            None => self.keep(text),
        }
    }

    /// Whether `next` could as well be the rest of a text as a message, in a file with no list to show its wrapping.
    fn may_go_on(&self, line: &Line, next: &str) -> bool {
        let is_full =
            wrap::WIDTHS.contains(&self.width) && wrap::is_full(self.previous, next, self.width);
        line.is_text() && is_full && !paste::is_prompt(next)
    }

    /// Text that merely begins with a label's words, where the real lines are in columns.
    fn is_sentence(&self, line: &Line) -> bool {
        line.is_text()
            && !line.is_aligned
            && !self.is_collapsed
            && self.format.origin == Origin::Clinfo
    }

    fn is_aside(&mut self, line: &Line) -> bool {
        let names_platform =
            matches!(line.field, Field::Query(id) if id.scope() == Scope::Platform);
        let is_over = match self.aside {
            Some(Aside::NullPlatform) => {
                names_platform && !self.previous.trim_start().starts_with("clCreate")
            }
            _ => names_platform || matches!(line.field, Field::NullPlatform),
        };
        if is_over || matches!(line.field, Field::PlatformCount | Field::Loader(_)) {
            self.aside = None;
        }
        self.aside.is_some() && !matches!(line.field, Field::Heading)
    }

    fn keep(&mut self, text: &str) {
        match Line::unknown(text) {
            line if line.value.is_empty() || paste::is_prompt(text) => self.draft.add_stray(text),
            line => self.keep_extra(line.label, line.value),
        }
    }

    fn keep_extra(&mut self, label: &str, value: &str) {
        if self.aside == Some(Aside::OfflineDevices) {
            self.draft.add_section_extra(label, value);
        } else {
            self.draft.add_extra(label, value);
        }
    }

    fn begin(&mut self, mut line: Line<'a>) {
        if let Some(tag) = line.tag {
            self.follow(tag, line.field);
        }
        match (line.field, line.count()) {
            (Field::PlatformCount, Some(count)) => self.draft.begin_run(Some(count)),
            (Field::DeviceCount, Some(count)) => self.draft.announce_devices(count),
            (Field::OfflineCount, _) => {
                self.aside = Some(Aside::OfflineDevices);
                self.keep_extra(line.label, line.value);
            }
            (Field::Platform(index), _) => {
                self.draft.open_section(Some(index));
                name(query!("CL_PLATFORM_NAME"), &line)
                    .into_iter()
                    .for_each(|name| self.draft.add_to_section(name));
            }
            (Field::Device(index), _) => {
                self.draft.open_device(Some(index));
                name(query!("CL_DEVICE_NAME"), &line)
                    .into_iter()
                    .for_each(|name| self.draft.add_to_device(name));
            }
            (Field::NullPlatform, _) => {
                self.draft.end_platforms();
                self.aside = Some(Aside::NullPlatform);
                if !line.value.is_empty() {
                    self.keep_extra(line.label, line.value);
                }
            }
            (Field::Heading, _) => {}
            (Field::Either(of_platform, of_device), _) => {
                let in_platform = self.draft.has_platform() && self.draft.device().is_none();
                line.field = Field::Query(if in_platform { of_platform } else { of_device });
                self.open = Some(Entry::new(line));
            }
            _ => self.open = Some(Entry::new(line)),
        }
    }

    /// Moves to where a tag says. Two platforms may share a suffix, so a step back begins the next one.
    fn follow(&mut self, tag: Tag<'a>, field: Field) {
        if matches!(field, Field::Loader(_)) {
            return;
        }
        let device = self.draft.device();
        let repeats =
            |record: &Record| matches!(field, Field::Query(id) if record.would_repeat(id));
        let steps_back = match (tag.device, device) {
            (Some(_), Some(device)) => {
                tag.device < device.index || tag.device == device.index && repeats(device)
            }
            (Some(_), None) => false,
            (None, _) => self
                .draft
                .section()
                .is_some_and(|section| repeats(&section.platform)),
        };
        if steps_back
            || self
                .draft
                .section()
                .is_none_or(|section| section.suffix.as_deref() != Some(tag.suffix))
        {
            // clinfo numbers the platforms that have no suffix.
            let index = tag
                .suffix
                .strip_prefix('P')
                .and_then(|index| index.parse().ok());
            self.draft.open_section(index).suffix = Some(tag.suffix.to_owned());
        }
        if tag.device.is_some() && tag.device != self.draft.device().and_then(|device| device.index)
        {
            self.draft.open_device(tag.device);
        }
    }

    fn close(&mut self, entry: &Entry) {
        let line = &entry.line;
        // oclinfo prints the same for an empty value as for none.
        let says_nothing = self.format.origin == Origin::Oclinfo && entry.text.is_empty();
        // `grep` keeps the row that has the label, and drops the others.
        let may_lack_rows = entry.is_single_row() && self.is_filtered();
        let facts = entry.facts(self.format.words).filter(|_| !may_lack_rows);
        if let Field::Loader(part) = line.field {
            *part(self.draft.loader()) = Some(entry.text.clone());
        } else if !says_nothing && !facts.is_some_and(|facts| self.store(line, facts)) {
            self.keep_extra(line.label, &entry.as_written());
        }
    }

    /// Whether the lines that announce platforms and devices are missing, as after `grep`.
    fn is_filtered(&self) -> bool {
        self.draft.run().announced.is_none()
            && self
                .draft
                .section()
                .is_none_or(|section| section.announced.is_none())
    }

    /// Whether the facts have a place.
    fn store(&mut self, line: &Line, facts: Vec<Fact>) -> bool {
        let Some(id) = facts.first().map(|fact| fact.id) else {
            return true;
        };
        let is_placed = line.tag.is_some()
            || self
                .draft
                .section()
                .is_some_and(|section| section.platform.index.is_some());
        let add = match id.scope() {
            Scope::Platform if is_placed => Draft::add_to_section,
            Scope::Platform => Draft::add_to_list,
            Scope::Device if line.tag.is_some() || self.make_room(line, id) => Draft::add_to_device,
            Scope::Device => return false,
        };
        facts
            .into_iter()
            .for_each(|fact| add(&mut self.draft, fact));
        true
    }

    /// Opens the next device if the query begins one. False if the line is some other program's.
    fn make_room(&mut self, line: &Line, id: QueryId) -> bool {
        let (section, device) = (self.draft.section(), self.draft.device());
        let is_first = self.format.first == Some(id);
        if device.is_some_and(|device| !device.would_repeat(id) && (!is_first || device.is_empty()))
        {
            return true;
        }
        let is_finished = device
            .zip(self.format.last)
            .is_some_and(|(device, last)| device.has(last));
        let may_begin = if line.is_common_word() {
            self.draft.has_platform() && self.is_filtered() && !is_finished
        } else {
            is_first || section.is_none_or(|section| !section.is_full())
        };
        let begins = may_begin && !self.draft.run().is_over;
        if begins {
            self.draft.open_device(None);
        }
        begins
    }
}

fn name(id: QueryId, heading: &Line) -> Option<Fact> {
    Fact::read(id, heading.value, &[]).filter(|_| !heading.value.is_empty())
}
