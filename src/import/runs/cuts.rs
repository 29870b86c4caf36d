//! Removes what a cut in the middle of a report has left without a certain owner.
//!
//! The lines after a cut look like those before it, but they may describe another device. `counts`
//! says whether anything is missing, and `gaps` says where. If nothing is, the cut stayed within one
//! device, which keeps its values. [`resolve_sections`] lists the steps for all other cases.

use super::counts::{Missing, Sequel};
use super::gaps::{SkipCounts, first_cut};
use super::record::{Gap, Record, RecordStart};
use super::run::{PlatformSection, ReportRun, RunWarnings};
use crate::import::format::Arrangement;

/// Removes from the list of platforms what may belong to an entry whose start was cut out.
pub fn resolve_list(run: &mut ReportRun) {
    let missing = match run.list_lacks_entries() {
        true => Missing::Yes,
        false => Missing::by_count(run.announced, run.listed.len()),
    };
    for entry in &mut run.listed {
        let mut skips = entry.gaps.clone();
        let is_filtered = entry.is_abridged() && skips.len() > 1;
        skips.retain(|gap| !is_filtered && !gap.is_at_start());
        if let Some(cut) = first_cut(entry, &skips, missing) {
            truncate(entry, &cut, &mut run.warnings);
        }
        entry.gaps.clear();
    }
    let is_fixed = run.format.arrangement == Arrangement::Fixed;
    run.list_is_cut = missing == Missing::Yes && is_fixed && !run.listed.is_empty();
    // If no cut has shown so far, any entry may end with another's lines.
    if run.list_is_cut && !run.warnings.is_incomplete {
        for entry in &mut run.listed {
            doubt(entry, &mut run.warnings);
        }
    }
}

pub fn resolve_sections(
    run: &mut ReportRun,
    sections: &mut Vec<PlatformSection>,
    platform_count: Option<usize>,
) {
    let sequels: Vec<Sequel> = (0..sections.len())
        .map(|position| Sequel::of(position, sections, run, platform_count))
        .collect();
    for (section, sequel) in sections.iter_mut().zip(&sequels) {
        note_early_ends(section, sequel, run);
    }
    let skip_counts = SkipCounts::of(sections);

    for (position, sequel) in sequels.iter().enumerate() {
        let section = &mut sections[position];
        drop_tails(section, sequel, &mut run.warnings);
        // For each cut, the position of the first device after it.
        let mut cuts = Vec::from_iter(cut_heading(section, sequel, &mut run.warnings));
        cuts.extend(cut_devices(
            section,
            sequel,
            &skip_counts,
            &mut run.warnings,
        ));
        cuts.dedup();
        if !cuts.is_empty() {
            place_later_devices(sections, position, &cuts, sequel, &mut run.warnings);
        } else if hides_a_cut(section, sequel, run) {
            doubt_section(sections, position, sequel, &mut run.warnings);
        }
    }
}

/// Gives a gap to each device that stops early although the report goes on.
fn note_early_ends(section: &mut PlatformSection, sequel: &Sequel, run: &ReportRun) {
    let device_count = section.devices.len();
    for (position, device) in section.devices.iter_mut().enumerate() {
        let report_goes_on = position + 1 < device_count || sequel.goes_on;
        let ends_with_mark = device.marks().any(|mark| device.ends_with(mark));
        if report_goes_on && run.stops_early(device) && !ends_with_mark {
            device.note_early_end();
        }
    }
}

/// Drops each *tail*, which is the end of a device whose start is missing.
fn drop_tails(section: &mut PlatformSection, sequel: &Sequel, warnings: &mut RunWarnings) {
    // If the counts add up with them, the tails are devices that lack only their first lines.
    let tails_are_devices = sequel.platform_is_missing == Missing::No
        && section.announced == Some(section.devices.len());
    // Where no device has its start, a filter has removed that line from all of them.
    let mut has_seen_start = false;
    for device in std::mem::take(&mut section.devices) {
        has_seen_start |= device.start == RecordStart::Seen;
        let is_tail = device.start == RecordStart::Missing && has_seen_start;
        let is_quoted = device.start == RecordStart::AfterOtherText;
        if let Some(previous) = section.devices.last_mut().filter(|_| is_tail || is_quoted) {
            // A tail is noticed at its first repeated query. Its lines before that went to the previous device.
            let is_joint = |gap: &&Gap| gap.is_mark() || previous.ends_with(gap);
            if let Some(joint) = previous.gaps.iter().find(is_joint).cloned() {
                truncate(previous, &joint, warnings);
            }
            previous.note_cut_mark(is_tail.then_some(device.first_line));
        }
        if is_quoted || is_tail && !tails_are_devices {
            warnings.add_unplaced(device.first_line, device.last_line);
        } else {
            section.devices.push(device);
        }
    }
}

/// Deals with a mark between the platform's own lines and its first device.
fn cut_heading(
    section: &mut PlatformSection,
    sequel: &Sequel,
    warnings: &mut RunWarnings,
) -> Option<usize> {
    let platform = &mut section.platform;
    let cut = first_cut(platform, &[], sequel.platform_is_missing)?;
    // A platform that was paired with the list has its values from there.
    if platform.first_line < cut.line && cut.line < platform.last_line {
        truncate(platform, &cut, warnings);
    }
    Some(0)
}

/// Ends each device at its first cut, and gives the positions of the devices that follow those cuts.
fn cut_devices(
    section: &mut PlatformSection,
    sequel: &Sequel,
    skip_counts: &SkipCounts,
    warnings: &mut RunWarnings,
) -> Vec<usize> {
    let missing = section.device_is_missing().max(sequel.platform_is_missing);
    let mut cuts = Vec::new();
    for mut device in std::mem::take(&mut section.devices) {
        let mut skips = skip_counts.unusual_in(&device);
        // A report that is shortened all through and then stops may simply have been cut off.
        if device.is_abridged() && skips.len() > 1 && !sequel.goes_on {
            skips.clear();
        }
        let cut = first_cut(&device, &skips, missing);
        if let Some(cut) = &cut {
            truncate(&mut device, cut, warnings);
        }
        warn_of_skips(&mut device, &skips, warnings);

        let is_announced = section.announced.is_some() && cut.is_none();
        if device.has_answers() || device.index.is_some() || is_announced {
            section.devices.push(device);
        }
        if cut.is_some() {
            cuts.push(section.devices.len());
        }
    }
    cuts
}

/// Warns of unmarked cuts in a device that is otherwise whole, and removes the values they fell in.
fn warn_of_skips(device: &mut Record, skips: &[Gap], warnings: &mut RunWarnings) {
    if device.is_abridged() {
        return;
    }
    for skip in skips {
        device.remove_rows_in(skip);
        if !skip.is_at_start() {
            let line = skip.line;
            warnings.add_missing(format!(
                "lines seem to be missing at line {line} or soon after it"
            ));
        }
    }
}

/// Gives the devices after a section's first cut their indexes, or moves them to another platform.
fn place_later_devices(
    sections: &mut Vec<PlatformSection>,
    position: usize,
    cuts: &[usize],
    sequel: &Sequel,
    warnings: &mut RunWarnings,
) {
    let section = &mut sections[position];
    let first = cuts[0];
    let Some(line) = section.devices.get(first).map(|device| device.first_line) else {
        return;
    };
    warnings.add(format!(
        "the devices from line {line} on follow a cut, so their indexes may not be those of the machine"
    ));
    if sequel.platform_is_missing == Missing::No || !section.has_heading() {
        if cuts.len() == 1 {
            section.number_from_end(first);
        }
        return;
    }
    // They belong to the last platform that was skipped if the next section follows them, or if no
    // other platform has room for them.
    let skipped = sequel.skipped_platforms;
    let was_full = section.announced.is_some_and(|count| first >= count);
    let devices = section.devices.split_off(first);
    if cuts.len() == 1 && (skipped > 0 && sequel.goes_on || skipped == 1 && was_full) {
        sections[position + skipped].devices = devices;
    } else {
        sections.push(PlatformSection::without_heading(devices));
    }
}

/// Whether the counts prove a cut in a section that shows none.
///
/// Someone may have removed whole devices. But a cut from one device to the same place in another
/// looks no different, and leaves a device with the other's values.
fn hides_a_cut(section: &PlatformSection, sequel: &Sequel, run: &ReportRun) -> bool {
    let Some(last) = section.devices.last() else {
        return false;
    };
    let lacks_any = sequel.lacks_section || section.device_is_missing() == Missing::Yes;
    let ends_within_value = last.last_query.is_some_and(|id| last.value(id).is_none());
    let lacks_end = run.stops_early(last) || ends_within_value || run.format.has_appendix;
    let is_cut_off = lacks_end && !sequel.goes_on;
    lacks_any && !section.has_mark && !is_cut_off
}

/// Removes all that such a cut may have taken from another device or platform.
fn doubt_section(
    sections: &mut Vec<PlatformSection>,
    position: usize,
    sequel: &Sequel,
    warnings: &mut RunWarnings,
) {
    let mut devices = std::mem::take(&mut sections[position].devices);
    // One cut spoils one device, so two that agree are whole.
    let has_twin = |one: &Record| {
        let mut alike = devices.iter().filter(|other| one.is_twin_of(other));
        alike.nth(1).is_some()
    };
    let have_twins: Vec<bool> = devices.iter().map(has_twin).collect();
    for (device, has_twin) in devices.iter_mut().zip(have_twins) {
        if !has_twin {
            doubt(device, warnings);
        }
    }
    // Where no list has the lost platform, the cut may also lie among this one's own lines.
    if sequel.lacks_section && sequel.skipped_platforms == 0 {
        doubt(&mut sections[position].platform, warnings);
    }
    if sequel.lacks_section && sections[position].has_heading() {
        sections.push(PlatformSection::without_heading(devices));
    } else {
        sections[position].devices = devices;
    }
}

/// Keeps only the first entry, which says whose record it is.
fn doubt(record: &mut Record, warnings: &mut RunWarnings) {
    if record.keep_entries_before(1) {
        let (first, last) = (record.first_line + 1, record.last_line);
        warnings.add_missing(format!(
            "lines {first} to {last} are not recorded: the counts show a cut, and the text does not \
             show where; if you know, put a line `[...]` there"
        ));
    }
}

fn truncate(record: &mut Record, cut: &Gap, warnings: &mut RunWarnings) {
    if record.keep_entries_before(cut.positions.start) {
        warnings.is_incomplete = true;
        warnings.add_unplaced(cut.line, record.last_line);
    }
}
