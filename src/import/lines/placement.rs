//! Finds the platform or the device that an entry belongs to.
//!
//! A tag on the line says so outright. Otherwise an entry belongs to the device that is being read,
//! unless its query is the one with which a device begins, or one that the device has already answered.

use crate::catalog::{Kind, QueryId, Scope, query};
use crate::import::fact::{Fact, ReportedAnswer};
use crate::import::format::{Arrangement, LineFormat, OwnerTag, ReportLine};
use crate::import::runs::builder::RunBuilder;
use crate::import::runs::record::{EntryPlace, Record, RecordStart};
use crate::import::values;
use crate::snapshot::Value;

/// A driver's message takes a line or two. More text than that means that the report has stopped.
const LINES_THAT_INTERRUPT: usize = 3;

/// An entry that is ready to be stored.
pub struct PendingEntry<'a> {
    pub head: ReportLine<'a>,
    pub place: EntryPlace,
    /// It is empty if the value is not understood or says nothing.
    pub facts: Vec<Fact>,
    /// How many lines that are no part of the report stand right above it.
    pub other_lines_above: usize,
    pub follows_device_heading: bool,
}

/// How an entry relates to the device that is being read.
#[derive(PartialEq, Eq)]
enum DeviceRelation {
    Continues,
    BeginsNext(RecordStart),
    /// It is another program's line that has one of this format's labels.
    Unrelated,
}

/// Stores the entry with its owner, and says whether it has one.
pub fn store(builder: &mut RunBuilder, format: &LineFormat, mut entry: PendingEntry) -> bool {
    if entry.place.id.scope() == Scope::Platform {
        return store_for_platform(builder, format, entry);
    }
    if format.arrangement == Arrangement::AnyOrder {
        combine_with_line_above(builder, &mut entry);
    }
    let relation = match entry.head.tag {
        Some(tag) => follow_device_tag(builder, format, tag, &entry),
        None => relate_to_device(builder, format, &entry),
    };
    match relation {
        DeviceRelation::Unrelated => return false,
        DeviceRelation::Continues => {}
        DeviceRelation::BeginsNext(start) => {
            let begins_untagged = start == RecordStart::Seen && entry.head.tag.is_none();
            if begins_untagged && is_after_run(builder, entry.other_lines_above) {
                builder.begin_run(None);
            }
            builder.open_device(entry.head.tag.and_then(|tag| tag.device), start);
        }
    }
    builder.add_to_device(entry.place, entry.facts);
    true
}

fn store_for_platform(builder: &mut RunBuilder, format: &LineFormat, entry: PendingEntry) -> bool {
    let section = builder.section();
    let repeats = section.is_some_and(|section| section.platform.has(entry.place.id));
    let has_heading = section.is_some_and(|section| section.platform.index.is_some());
    let has_devices = section.is_some_and(|section| !section.devices.is_empty());
    // In a listing that began with a device, this could be that device's platform or the next one's.
    let is_unclear = format.arrangement == Arrangement::AnyOrder
        && has_devices
        && section.is_some_and(|section| !section.platform.has_answers() && !section.is_full())
        && builder.run().listed.is_empty();
    if is_unclear {
        builder
            .warnings()
            .add_unplaced(entry.place.line, entry.place.line);
        return false;
    }
    if let Some(tag) = entry.head.tag {
        follow_platform_tag(builder, tag, repeats || has_devices);
        builder.add_to_section(entry.place, entry.facts);
    } else if has_heading && !repeats && !has_devices {
        builder.add_to_section(entry.place, entry.facts);
    } else {
        builder.add_to_list(entry.place, entry.facts);
    }
    true
}

/// Moves to the section that a tag names. `starts_over` says that it cannot be the current one.
pub fn follow_platform_tag(builder: &mut RunBuilder, tag: OwnerTag, starts_over: bool) {
    let current_suffix = builder
        .section()
        .and_then(|section| section.suffix.as_deref());
    if starts_over || current_suffix != Some(tag.suffix) {
        builder.open_section(tag.platform).suffix = Some(tag.suffix.to_owned());
    }
}

/// Two platforms may share a suffix, so a step back to an earlier device begins the next platform.
fn follow_device_tag(
    builder: &mut RunBuilder,
    format: &LineFormat,
    tag: OwnerTag,
    entry: &PendingEntry,
) -> DeviceRelation {
    follow_platform_tag(builder, tag, false);
    let Some(device) = builder.device().filter(|device| device.index >= tag.device) else {
        return DeviceRelation::BeginsNext(RecordStart::Seen);
    };
    if device.index == tag.device && !is_repeat(device, entry) {
        return DeviceRelation::Continues;
    }
    // In an unfiltered report, the next platform would have begun with its own lines.
    let is_first = format.first_device_query() == Some(entry.place.id);
    if !is_first && !builder.is_filtered() && device.index == tag.device {
        return DeviceRelation::BeginsNext(RecordStart::Missing);
    }
    follow_platform_tag(builder, tag, true);
    DeviceRelation::BeginsNext(RecordStart::Seen)
}

fn relate_to_device(
    builder: &RunBuilder,
    format: &LineFormat,
    entry: &PendingEntry,
) -> DeviceRelation {
    let is_first = format.first_device_query() == Some(entry.place.id);
    let is_understood = !entry.facts.is_empty();
    let is_full = builder.section().is_some_and(|section| section.is_full());
    let is_past_devices = builder.run().is_past_devices;
    let has_only_heading = builder
        .device()
        .is_some_and(|device| device.entry_count() == 0);
    if is_first && !is_understood && !has_only_heading && (is_full || is_past_devices) {
        return DeviceRelation::Unrelated;
    }
    let Some(device) = builder.device() else {
        let is_listing = format.arrangement == Arrangement::AnyOrder;
        let has_no_place = entry.head.has_common_label() && !builder.has_platform();
        return if is_first || is_listing {
            DeviceRelation::BeginsNext(RecordStart::Seen)
        } else if is_past_devices || is_full || has_no_place || !is_understood {
            DeviceRelation::Unrelated
        } else {
            DeviceRelation::BeginsNext(RecordStart::Missing)
        };
    };
    if format.arrangement == Arrangement::AnyOrder {
        return relate_in_listing(builder, device, entry);
    }
    if is_first && device.entry_count() > 0 {
        return DeviceRelation::BeginsNext(RecordStart::Seen);
    }
    let is_finished = builder.run().is_finished(device);
    let is_interrupted = is_interrupted(device, format, entry, is_finished);
    if !is_interrupted && !is_repeat(device, entry) {
        DeviceRelation::Continues
    } else if !is_understood || entry.head.has_common_label() && (is_finished || is_interrupted) {
        DeviceRelation::Unrelated
    } else if is_interrupted {
        DeviceRelation::BeginsNext(RecordStart::AfterOtherText)
    } else {
        DeviceRelation::BeginsNext(RecordStart::Missing)
    }
}

/// In a listing, a device begins at a heading, or where the previous device's first query comes again.
fn relate_in_listing(
    builder: &RunBuilder,
    device: &Record,
    entry: &PendingEntry,
) -> DeviceRelation {
    let id = entry.place.id;
    if entry.follows_device_heading {
        return DeviceRelation::BeginsNext(RecordStart::Seen);
    }
    let mut devices = builder
        .section()
        .into_iter()
        .flat_map(|section| &section.devices);
    let last_with_start = devices.rfind(|device| device.start == RecordStart::Seen);
    let is_first_query = last_with_start.is_some_and(|device| device.first_query == Some(id));
    let is_repeat = is_repeat(device, entry);
    let is_same_answer = entry.facts.first().map(|fact| &fact.answer) == device.answer(id);
    if is_first_query && (is_repeat || device.start != RecordStart::Seen) {
        DeviceRelation::BeginsNext(RecordStart::Seen)
    } else if is_repeat && !is_same_answer {
        DeviceRelation::BeginsNext(RecordStart::Missing)
    } else {
        DeviceRelation::Continues
    }
}

/// Whether the device has already answered the entry's query, so that the entry is another's.
fn is_repeat(device: &Record, entry: &PendingEntry) -> bool {
    let (Some(earlier), Some(fact)) = (device.answer(entry.place.id), entry.facts.first()) else {
        return false;
    };
    // A program may print one query twice in a row, under an old name and a new one.
    let is_in_a_row = device.last_query == Some(entry.place.id) && device.entry_count() > 1;
    let agrees = *earlier == fact.answer || earlier.is_failure() || fact.answer.is_failure();
    !(is_in_a_row && agrees)
}

/// Whether the entry follows other text and does not take up the device where it stopped, as a line
/// that someone quotes further down in a thread does.
fn is_interrupted(
    device: &Record,
    format: &LineFormat,
    entry: &PendingEntry,
    is_finished: bool,
) -> bool {
    let id = entry.place.id;
    if device.start != RecordStart::Seen && !is_finished {
        return false;
    }
    if is_finished {
        return entry.other_lines_above > 0 && id != query!("CL_DEVICE_EXTENSIONS_WITH_VERSION");
    }
    let rank = format.device_order.iter().position(|other| *other == id);
    entry.other_lines_above >= LINES_THAT_INTERRUPT
        && rank.is_some_and(|rank| rank != device.next_rank())
}

/// Whether a device that begins here is no part of the run that is being read.
pub fn is_after_run(builder: &RunBuilder, other_lines_above: usize) -> bool {
    let is_full = builder.section().is_some_and(|section| section.is_full());
    let expects_platforms =
        builder.run().expected_platforms().is_some() && !builder.run().has_every_section();
    let follows_fragment = builder
        .device()
        .is_some_and(|device| device.start != RecordStart::Seen);
    let follows_whole_run =
        is_full && !expects_platforms && (other_lines_above > 0 || follows_fragment);
    builder.run().is_past_devices || follows_whole_run
}

/// Deals with a query that a listing prints on two lines in a row.
///
/// Some programs print a line for each bit that is set. Others have one label on two different
/// queries, and then nothing shows which line is right.
fn combine_with_line_above(builder: &mut RunBuilder, entry: &mut PendingEntry) {
    let id = entry.place.id;
    let is_in_a_row = builder
        .device()
        .is_some_and(|device| device.last_query == Some(id));
    let (true, false, [fact]) = (
        is_in_a_row,
        entry.follows_device_heading,
        &mut entry.facts[..],
    ) else {
        return;
    };
    let Some(device) = builder.current_record() else {
        return;
    };
    let Some(earlier) = device.answer(id).filter(|earlier| **earlier != fact.answer) else {
        return;
    };
    if let Some(all_bits) = merge_bits(id, earlier, &fact.answer) {
        device.remove(id);
        fact.answer = ReportedAnswer::Exact(all_bits);
    } else if device.entry_count() > 1 {
        device.remove(id);
        entry.facts.clear();
        let line = entry.place.line;
        builder.warnings().add(format!(
            "line {line} gives {} a second value, so neither is recorded",
            id.name
        ));
    }
}

fn merge_bits(id: QueryId, earlier: &ReportedAnswer, later: &ReportedAnswer) -> Option<Value> {
    if !matches!(id.kind, Kind::Bits(_)) {
        return None;
    }
    let mut names: Vec<&str> = earlier.exact_value()?.names().collect();
    names.extend(later.exact_value()?.names());
    values::parse(id, &names.join("|"), &[])
}
