//! Goes through the lines of a passage, and hands each finished entry to the run that is being built.

use super::ending;
use super::entry::{Completeness, ReportEntry};
use super::placement::{self, PendingEntry};
use crate::catalog::{Kind, QueryId, Scope, query};
use crate::import::choice::FoundRun;
use crate::import::fact::Fact;
use crate::import::format::{
    Arrangement, LineFormat, LineMeaning, ReportLine, Separator, find_column_break,
};
use crate::import::limit::Limit;
use crate::import::paste::line::{LineEnd, TextLine};
use crate::import::paste::{signs, wrap};
use crate::import::runs::builder::{FileTotals, RunBuilder};
use crate::import::runs::record::{EntryPlace, RecordStart};
use crate::import::runs::run::PlatformSection;
use crate::import::values;
use crate::snapshot::Extra;

/// A part of a report whose lines look like a device's, and describe none of the machine's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SidePart {
    Appendix { names_follow: bool },
    AbsentDevices,
}

struct LineReader<'a, 'b> {
    format: &'a LineFormat,
    builder: RunBuilder<'b>,
    is_collapsed: bool,
    /// The least width at which the passage may have been wrapped.
    wrap_width: usize,
    /// The number of the last line that the format recognises.
    last_entry_line: usize,
    /// The entry to which the next line may add.
    open_entry: Option<ReportEntry<'a>>,
    side_part: Option<SidePart>,
    /// How many lines that are no part of the report have come since the last entry began.
    other_lines: usize,
    /// How many of those stood right above the open entry.
    other_lines_above_entry: usize,
    follows_device_heading: bool,
    has_warned_of_edge: bool,
}

/// Reads the runs in a passage. `is_collapsed` says that its runs of spaces have become single ones.
pub fn read_passage(
    lines: &[TextLine],
    format: &'static LineFormat,
    is_collapsed: bool,
    totals: &mut FileTotals,
) -> Result<Vec<FoundRun>, Limit> {
    let first_line = lines.first().map_or(0, |line| line.number);
    let last_entry = lines
        .iter()
        .rfind(|line| (format.recognize)(line.trimmed()).is_some());
    let widest_line = lines.iter().map(|line| line.width.columns).max();
    let mut reader = LineReader {
        format,
        builder: RunBuilder::new(format, first_line, totals),
        is_collapsed,
        wrap_width: widest_line.unwrap_or(0).min(wrap::NARROWEST_MAIL),
        last_entry_line: last_entry.map_or(0, |line| line.number),
        open_entry: None,
        side_part: None,
        other_lines: 0,
        other_lines_above_entry: 0,
        follows_device_heading: false,
        has_warned_of_edge: false,
    };
    for line in lines {
        reader.read_line(line);
        if let Some(entry) = &reader.open_entry {
            Limit::VALUE_BYTES.check(entry.text.len())?;
        }
        reader.builder.check_limits()?;
    }
    if let Some(mut entry) = reader.open_entry.take() {
        ending::review_last_entry(&mut entry, format, &mut reader.builder);
        reader.close(entry);
    }
    reader.builder.finish()
}

/// A line that no format knows, split where its value seems to begin.
pub fn extra_from_text(text: &str) -> Extra {
    let (label, value) = match find_column_break(text) {
        Some(end) => (text[..end].trim_end_matches([':', ' ']), text[end..].trim()),
        None => (text, ""),
    };
    Extra {
        label: label.to_owned(),
        value: value.to_owned(),
    }
}

impl<'a> LineReader<'a, '_> {
    fn read_line(&mut self, line: &'a TextLine) {
        let text = line.trimmed();
        let recognized = (self.format.recognize)(text).filter(|head| !self.is_sentence(head));
        if let Some(entry) = &mut self.open_entry
            && entry.take(line, recognized.as_ref())
        {
            return;
        }
        match recognized {
            Some(head) => {
                if let Some(entry) = self.open_entry.take() {
                    self.close(entry);
                }
                self.builder.line = line.number;
                self.begin(head, line);
                if !matches!(
                    head.meaning,
                    LineMeaning::Decoration | LineMeaning::NextDevice | LineMeaning::Other
                ) {
                    self.other_lines = 0;
                }
            }
            None if signs::is_cut_mark(text) => self.read_cut_mark(line),
            None => self.read_other_line(line),
        }
    }

    /// Whether it is a sentence that begins with a label's words, in a report that has columns.
    fn is_sentence(&self, head: &ReportLine) -> bool {
        self.format.has_value_column
            && !self.is_collapsed
            && head.is_free_text()
            && head.separator == Separator::Space
    }

    fn read_cut_mark(&mut self, line: &TextLine) {
        if let Some(mut entry) = self.open_entry.take() {
            ending::doubt_further_lines(&mut entry, &self.builder);
            self.close(entry);
        }
        self.builder.line = line.number;
        self.builder.note_cut_mark();
        self.keep(extra_from_text(line.trimmed()));
    }

    fn read_other_line(&mut self, line: &TextLine) {
        let text = line.trimmed();
        // A driver's message may come between the rows of an entry, which then stays open.
        let is_message = find_column_break(text).is_none() || line.end == LineEnd::EndOfFile;
        let closing = self
            .open_entry
            .take_if(|entry| !(is_message && entry.has_rows()));
        if let Some(mut entry) = closing {
            if is_message && self.may_be_wrapped(&entry, line) {
                entry.completeness = Completeness::MayLackEnd;
            }
            self.close(entry);
        }
        // Lines right after a cut are what is left of an entry, and no interruption.
        if !self.builder.follows_cut_mark() {
            self.other_lines += 1;
        }
        self.keep(extra_from_text(text));
    }

    /// Whether `next` may be the rest of the entry's value, although the two were not rejoined.
    fn may_be_wrapped(&self, entry: &ReportEntry, next: &TextLine) -> bool {
        let line = entry.last_line;
        // A capitalised word after the last entry is more likely a shell's `Aborted` or `Killed`.
        let is_last_word =
            next.number > self.last_entry_line && next.text.starts_with(char::is_uppercase);
        let width = self.wrap_width.max(line.width.columns);
        match entry.head.meaning.query().map(|id| id.kind) {
            Some(Kind::Items(' ')) => wrap::in_list(next) && !next.text.contains(": "),
            // Only these could end anywhere without a sign of it.
            Some(Kind::Text | Kind::Numbers(_) | Kind::Items(_)) if !is_last_word => {
                wrap::WRAP_WIDTHS.contains(&width)
                    && wrap::LinePair { line, next }.could_be_wrapped_at(width)
            }
            _ => false,
        }
    }

    fn keep(&mut self, extra: Extra) {
        if self.side_part == Some(SidePart::AbsentDevices) {
            self.builder.add_section_extra(extra);
        } else {
            self.builder.add_extra(extra);
        }
    }

    fn keep_line(&mut self, head: &ReportLine) {
        self.keep(Extra {
            label: head.label.to_owned(),
            value: head.value.to_owned(),
        });
    }

    fn begin(&mut self, mut head: ReportLine<'a>, line: &'a TextLine) {
        self.leave_side_part_at(&head);
        match head.meaning {
            LineMeaning::Decoration => {}
            LineMeaning::Appendix { names_follow } => {
                self.builder.end_platforms();
                self.side_part = Some(SidePart::Appendix { names_follow });
                if !head.value.is_empty() {
                    self.keep_line(&head);
                }
            }
            _ if self.side_part.is_some() => self.keep_line(&head),
            LineMeaning::Other => self.keep_line(&head),
            LineMeaning::PlatformCount(count) => self.builder.begin_run(Some(count)),
            LineMeaning::DeviceCount(count) => {
                if let Some(tag) = head.tag {
                    let has_devices = self.builder.device().is_some();
                    placement::follow_platform_tag(&mut self.builder, tag, has_devices);
                }
                self.builder.announce_devices(count);
            }
            LineMeaning::AbsentDevices => {
                self.side_part = Some(SidePart::AbsentDevices);
                self.keep_line(&head);
            }
            LineMeaning::NextDevice => self.follows_device_heading = true,
            LineMeaning::Platform(index) => {
                self.builder.open_section(Some(index));
                self.open_name(query!("CL_PLATFORM_NAME"), head, line);
            }
            LineMeaning::Device(index) => {
                if placement::is_after_run(&self.builder, self.other_lines) {
                    self.builder.begin_run(None);
                }
                self.builder.open_device(Some(index), RecordStart::Seen);
                self.open_name(query!("CL_DEVICE_NAME"), head, line);
            }
            // At the start of a report that lacks its headings, nothing shows which of the two it is.
            LineMeaning::PlatformOrDevice(..) if !self.builder.has_platform() => {
                self.builder
                    .warnings()
                    .add_unplaced(line.number, line.number);
                self.keep_line(&head);
            }
            LineMeaning::PlatformOrDevice(of_platform, of_device) => {
                let is_past_platform = |section: &PlatformSection| {
                    !section.devices.is_empty() || section.platform.has(of_platform)
                };
                let is_platforms = !self.builder.section().is_some_and(is_past_platform);
                head.meaning =
                    LineMeaning::Query(if is_platforms { of_platform } else { of_device });
                self.open(head, line);
            }
            _ => self.open(head, line),
        }
    }

    fn leave_side_part_at(&mut self, head: &ReportLine) {
        let query = head.meaning.query();
        let is_platforms = query.is_some_and(|id| id.scope() == Scope::Platform);
        let ends_part = match (head.meaning, self.side_part) {
            (
                LineMeaning::PlatformCount(_) | LineMeaning::Platform(_) | LineMeaning::Loader(_),
                _,
            ) => true,
            (_, Some(SidePart::Appendix { names_follow: true })) => {
                is_platforms && query != Some(query!("CL_PLATFORM_NAME"))
            }
            _ => is_platforms,
        };
        if ends_part {
            self.side_part = None;
        }
    }

    fn open(&mut self, head: ReportLine<'a>, line: &'a TextLine) {
        self.other_lines_above_entry = self.other_lines;
        self.open_entry = Some(ReportEntry::new(head, line, self.format));
    }

    /// Opens an entry for the name that a heading may carry.
    fn open_name(&mut self, id: QueryId, mut heading: ReportLine<'a>, line: &'a TextLine) {
        if !heading.value.is_empty() {
            heading.meaning = LineMeaning::Query(id);
            self.open(heading, line);
        }
    }

    fn close(&mut self, mut entry: ReportEntry) {
        self.builder.line = entry.first_line.number;
        // `grep` keeps the row that has the label, and drops the others.
        if entry.is_single_row() && self.builder.is_filtered() {
            ending::doubt_further_lines(&mut entry, &self.builder);
        }
        entry.review_completeness();
        if let LineMeaning::Loader(place_in) = entry.head.meaning {
            let loader = self.builder.loader();
            if entry.completeness == Completeness::Whole && !entry.text.is_empty() {
                *place_in(loader) = Some(entry.text);
            }
            return;
        }
        let facts = entry.facts();
        let is_understood = facts.is_some();
        let is_stored = match entry.head.meaning.query() {
            Some(id) => self.store(&entry, id, facts.unwrap_or_default()),
            None => false,
        };
        if entry.completeness != Completeness::Whole {
            self.warn_of_incomplete(&entry);
        } else if let Some(id) = entry
            .head
            .meaning
            .query()
            .filter(|_| is_stored && !is_understood)
            && values::should_be_readable(id, &entry.text)
        {
            let line = entry.first_line.number;
            self.builder
                .warnings()
                .add_unreadable(entry.head.label, line);
        }
        // Where a program prints nothing for a value, there is nothing to keep.
        let is_blank = entry.text.is_empty() && !entry.has_rows();
        if !(is_stored && (is_understood || is_blank)) {
            self.keep(entry.to_extra());
        }
    }

    fn store(&mut self, entry: &ReportEntry, id: QueryId, facts: Vec<Fact>) -> bool {
        let place = EntryPlace {
            id,
            line: entry.first_line.number,
            has_rows: entry.has_rows(),
        };
        // In a list of names, each heading has already opened its platform or device.
        if self.format.arrangement == Arrangement::NamesOnly {
            match id.scope() {
                Scope::Platform => self.builder.add_to_section(place, facts),
                Scope::Device => self.builder.add_to_device(place, facts),
            }
            return true;
        }
        let pending = PendingEntry {
            head: entry.head,
            place,
            facts,
            other_lines_above: self.other_lines_above_entry,
            follows_device_heading: std::mem::take(&mut self.follows_device_heading),
        };
        let is_stored = placement::store(&mut self.builder, self.format, pending);
        if !is_stored {
            // A line without an owner interrupts the report just as other text does.
            self.other_lines += self.other_lines_above_entry + 1;
        }
        is_stored
    }

    fn warn_of_incomplete(&mut self, entry: &ReportEntry) {
        let line = entry.first_line.number;
        let is_at_edge = [entry.first_line, entry.last_line]
            .iter()
            .any(|line| line.end == LineEnd::Cut);
        let warning = if !is_at_edge {
            let label = entry.head.label;
            format!("{label:?} at line {line} may be cut short, so it is not recorded as a whole")
        } else if !self.has_warned_of_edge {
            self.has_warned_of_edge = true;
            format!(
                "long lines are cut, first at line {line}, so their values are not recorded as a whole"
            )
        } else {
            return;
        };
        self.builder.warnings().add(warning);
    }
}
