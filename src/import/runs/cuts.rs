//! Decides what to do where the middle of a report was cut out.
//!
//! The lines after a cut look like those before it, but they may describe another device. The counts
//! in the report decide. If every platform and device is accounted for, the cut stayed within one
//! device and nothing changes. Otherwise the lines from the cut to the next device are not recorded.
//!
//! - A *gap* is any sign that lines are missing. It is a *mark*, such as `[...]`, or a *skip*, where
//!   a line that the program always prints is absent.
//! - A *cut* is a gap that may have taken the start of another device or platform with it.
//! - A *tail* is the end of a device whose start is missing.
//! - A *section* is a platform with its devices. In `clinfo --raw`, each of its lines begins with
//!   the platform's *suffix*, as in `[NV/0]`.
//! - A device is *abridged* if lines are missing all through it, as after `grep`.

use std::collections::HashMap;

use super::record::{Gap, GapKind, Record, RecordStart};
use super::run::{PlatformSection, ReportRun, RunWarnings};

/// Whether a platform or a device is missing from the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shortfall {
    RuledOut,
    /// The report has no count by which to tell.
    Possible,
    Certain,
}

/// What the rest of the run shows about one section.
struct SectionContext {
    missing_platforms: Shortfall,
    /// How many of the listed platforms right after this one have no section.
    next_platforms_lost: usize,
    /// True when the report goes on after this section, so that it was not merely cut off.
    end_is_seen: bool,
}

/// How many devices of the run have each kind of skip. A skip that several have is the work of a
/// filter or of the program itself, and no cut.
type SkipCounts = HashMap<GapKind, usize>;

/// Removes from the list of platforms what may belong to an entry whose start was cut out.
pub fn resolve_list(run: &mut ReportRun) {
    let shortfall = shortfall(run.announced, run.listed.len());
    for entry in &mut run.listed {
        let is_abridged = entry.is_abridged();
        let is_cut = |gap: &Gap| match gap.kind {
            GapKind::Marked => shortfall != Shortfall::RuledOut,
            GapKind::Skipped { .. } => {
                shortfall == Shortfall::Certain
                    && !is_before_first_line(gap)
                    && (!is_abridged || entry.gaps.len() == 1)
            }
        };
        if let Some(gap) = entry.gaps.iter().find(|gap| is_cut(gap)).cloned() {
            truncate(entry, &gap, &mut run.warnings);
        }
        entry.gaps.clear();
    }
}

/// Removes or moves what a cut has left without a certain owner.
pub fn resolve_sections(
    run: &mut ReportRun,
    sections: &mut Vec<PlatformSection>,
    platform_count: Option<usize>,
) {
    let contexts: Vec<SectionContext> = (0..sections.len())
        .map(|position| context_of(run, sections, position, platform_count))
        .collect();
    for (section, context) in sections.iter_mut().zip(&contexts) {
        note_early_ends(run, section, context);
    }
    let skip_counts = count_skips(sections);
    for (position, context) in contexts.iter().enumerate() {
        let section = &mut sections[position];
        let cuts = resolve_section(section, context, &skip_counts, &mut run.warnings);
        let Some(&first_after) = cuts.first() else {
            warn_of_hidden_cut(run, section, context);
            continue;
        };
        // A cut after the last device leaves nothing to place.
        if let Some(device) = section.devices.get(first_after) {
            let line = device.first_line;
            run.warnings.add(format!(
                "the devices from line {line} on follow a cut, so their indexes may not be those \
                 of the machine"
            ));
            place_later_devices(sections, position, &cuts, context);
        }
    }
}

/// Gives the devices after a section's first cut their indexes, or moves them to another platform.
fn place_later_devices(
    sections: &mut Vec<PlatformSection>,
    position: usize,
    cuts: &[usize],
    context: &SectionContext,
) {
    let section = &mut sections[position];
    let first_after = cuts[0];
    let has_one_cut = cuts.len() == 1;
    if context.missing_platforms == Shortfall::RuledOut || !has_identity(section) {
        if has_one_cut {
            number_from_end(section, first_after);
        }
        return;
    }
    // They belong to the last platform that was skipped if the next section follows them, or if no
    // other platform has room for them.
    let skipped = context.next_platforms_lost;
    let was_full = section
        .announced
        .is_some_and(|announced| first_after >= announced);
    let owner_is_known =
        has_one_cut && (skipped > 0 && context.end_is_seen || skipped == 1 && was_full);
    let devices = section.devices.split_off(first_after);
    if owner_is_known {
        sections[position + skipped].devices = devices;
    } else {
        sections.push(PlatformSection {
            devices,
            ..PlatformSection::default()
        });
    }
}

/// Warns when a device is missing although every device looks whole. Usually someone has removed it
/// as a whole, but a cut from one device to the same place in the next looks no different.
fn warn_of_hidden_cut(run: &mut ReportRun, section: &PlatformSection, context: &SectionContext) {
    let [first, ..] = &section.devices[..] else {
        return;
    };
    let lacks_devices = shortfall(section.announced, section.devices.len()) == Shortfall::Certain;
    let lacks_any =
        lacks_devices || context.missing_platforms == Shortfall::Certain && context.end_is_seen;
    let look_whole = section
        .devices
        .iter()
        .all(|device| run.is_finished(device) && device.gaps.is_empty());
    if lacks_any && look_whole && section.suffix.is_none() {
        let line = first.first_line;
        run.warnings.add(format!(
            "some lines are missing after line {line}, and the text does not show where; \
             if the gap starts within a device, the values after it belong to another device"
        ));
    }
}

/// Whether the missing lines are those with which the format begins a platform or a device.
fn is_before_first_line(gap: &Gap) -> bool {
    matches!(gap.kind, GapKind::Skipped { expected: 0, .. })
}

fn has_identity(section: &PlatformSection) -> bool {
    section.platform.has_answers() || section.platform.index.is_some()
}

fn shortfall(announced: Option<usize>, found: usize) -> Shortfall {
    match announced {
        Some(announced) if found < announced => Shortfall::Certain,
        Some(_) => Shortfall::RuledOut,
        None => Shortfall::Possible,
    }
}

fn context_of(
    run: &ReportRun,
    sections: &[PlatformSection],
    position: usize,
    platform_count: Option<usize>,
) -> SectionContext {
    let section = &sections[position];
    let later = &sections[position + 1..];
    let next_platforms_lost = later
        .iter()
        .take_while(|later| later.is_only_listed)
        .count();
    let skipped = &later[..next_platforms_lost];
    // The suffix on each line shows a change of platform, unless the two platforms share it.
    let could_pass_for_this =
        |other: &PlatformSection| section.has_suffix_of(&other.platform) != Some(false);
    // Without counts, the report was filtered, and the filter may have removed the headings.
    let has_counts = run.announced.is_some() || section.announced.is_some();
    let next_lacks_heading =
        has_identity(section) && later.first().is_some_and(|next| !has_identity(next));
    let missing_platforms =
        if has_counts && (next_lacks_heading || skipped.iter().any(could_pass_for_this)) {
            Shortfall::Certain
        } else if section.suffix.is_some() && platform_count.is_none() {
            Shortfall::RuledOut
        } else if !has_counts {
            Shortfall::Possible
        } else {
            shortfall(platform_count, sections.len())
        };
    SectionContext {
        missing_platforms,
        next_platforms_lost,
        end_is_seen: run.is_past_devices || next_platforms_lost < later.len(),
    }
}

/// Gives a gap to each device that stops early although the report goes on.
fn note_early_ends(run: &ReportRun, section: &mut PlatformSection, context: &SectionContext) {
    let has_order = !run.source.device_order.is_empty();
    let device_count = section.devices.len();
    for (position, device) in section.devices.iter_mut().enumerate() {
        let report_goes_on = position + 1 < device_count || context.end_is_seen;
        let is_marked =
            |gap: &Gap| gap.kind == GapKind::Marked && gap.positions.start == device.entry_count();
        if has_order
            && report_goes_on
            && !run.is_finished(device)
            && !device.gaps.iter().any(is_marked)
        {
            device.note_early_end();
        }
    }
}

fn count_skips(sections: &[PlatformSection]) -> SkipCounts {
    let mut counts = SkipCounts::new();
    for device in sections.iter().flat_map(|section| &section.devices) {
        for gap in &device.gaps {
            *counts.entry(gap.kind).or_default() += 1;
        }
    }
    counts
}

/// Removes what has no certain owner. Gives, for each cut that may have taken a device or a platform
/// with it, the position of the first device after that cut.
fn resolve_section(
    section: &mut PlatformSection,
    context: &SectionContext,
    skip_counts: &SkipCounts,
    warnings: &mut RunWarnings,
) -> Vec<usize> {
    let is_tail = find_tails(section);
    let whole_count = is_tail.iter().filter(|is_tail| !**is_tail).count();
    let missing_devices = match section.suffix {
        Some(_) => Shortfall::RuledOut,
        None => shortfall(section.announced, whole_count),
    };
    let section_shortfall = missing_devices.max(context.missing_platforms);
    // If the counts add up with them, the tails are the missing devices and lack only their starts.
    let tails_are_devices = context.missing_platforms == Shortfall::RuledOut
        && section.announced == Some(section.devices.len());

    let mut cuts = Vec::new();
    if resolve_heading(section, context, warnings) {
        cuts.push(0);
    }
    let mut kept = Vec::new();
    for (position, mut device) in std::mem::take(&mut section.devices).into_iter().enumerate() {
        let is_excess = section.announced == Some(kept.len()) && context.next_platforms_lost > 0;
        if is_tail[position] && !(tails_are_devices && device.start == RecordStart::Missing) {
            warnings.add_unplaced(device.first_line, device.last_line);
            if device.start == RecordStart::Missing && section_shortfall != Shortfall::RuledOut {
                cuts.push(kept.len());
            }
            continue;
        }
        if is_excess && cuts.is_empty() {
            cuts.push(kept.len());
        }
        let precedes_tail = is_tail.get(position + 1) == Some(&true);
        // A tail that counts as a device is the very one that seemed to be missing.
        let device_shortfall = if is_tail[position] {
            Shortfall::RuledOut
        } else {
            section_shortfall
        };
        let cut = find_cut(
            &device,
            device_shortfall,
            context,
            skip_counts,
            precedes_tail,
        );
        remove_uncertain_values(&mut device, cut.as_ref(), skip_counts, warnings);
        let is_announced = section.announced.is_some() && cut.is_none();
        if device.has_answers() || device.index.is_some() || is_announced {
            kept.push(device);
        }
        if cut.is_some() && device_shortfall != Shortfall::RuledOut {
            cuts.push(kept.len());
        }
    }
    section.devices = kept;
    cuts.dedup();
    cuts
}

fn remove_uncertain_values(
    device: &mut Record,
    cut: Option<&Gap>,
    skip_counts: &SkipCounts,
    warnings: &mut RunWarnings,
) {
    if let Some(gap) = cut {
        truncate(device, gap, warnings);
    }
    warn_of_skips(device, skip_counts, warnings);
}

/// Says whether a cut between the platform's own lines and its devices may have reached another platform.
fn resolve_heading(
    section: &mut PlatformSection,
    context: &SectionContext,
    warnings: &mut RunWarnings,
) -> bool {
    let platform = &mut section.platform;
    let mark = platform.gaps.iter().find(|gap| gap.kind == GapKind::Marked);
    let Some(gap) = mark
        .filter(|_| context.missing_platforms != Shortfall::RuledOut)
        .cloned()
    else {
        return false;
    };
    // A platform that was paired with the list has its values from there.
    if platform.first_line < gap.line && gap.line < platform.last_line {
        truncate(platform, &gap, warnings);
    }
    true
}

/// For each device, whether it is the end of one whose start is missing, after one that has a start.
/// Where no device has its start, a filter has removed that line from all of them.
fn find_tails(section: &PlatformSection) -> Vec<bool> {
    let mut has_seen_start = false;
    let mut is_tail = Vec::new();
    for device in &section.devices {
        is_tail.push(match device.start {
            RecordStart::Seen => false,
            RecordStart::Missing => has_seen_start,
            RecordStart::AfterOtherText => true,
        });
        has_seen_start |= device.start == RecordStart::Seen;
    }
    is_tail
}

/// The first gap after which the entries may be another device's.
fn find_cut(
    device: &Record,
    shortfall: Shortfall,
    context: &SectionContext,
    skip_counts: &SkipCounts,
    precedes_tail: bool,
) -> Option<Gap> {
    let skips = unusual_skips(device, skip_counts);
    // A report that is shortened all through and then stops may simply have been cut off.
    let skips_are_cuts = context.end_is_seen || skips.len() == 1 || !device.is_abridged();
    let mut cuts: Vec<&Gap> = Vec::new();
    if shortfall == Shortfall::Certain && skips_are_cuts {
        cuts.extend(skips);
    }
    for gap in &device.gaps {
        let is_last = gap.positions.end == device.entry_count();
        let is_marked = gap.kind == GapKind::Marked;
        if is_marked && shortfall != Shortfall::RuledOut || is_last && precedes_tail {
            cuts.push(gap);
        }
    }
    // A mark shows exactly where the lines are missing that the skip around it only hints at.
    let is_around_mark = |skip: &Gap| {
        let range = skip.positions.start..=skip.positions.end;
        let mut marks = device.gaps.iter().filter(|gap| gap.kind == GapKind::Marked);
        skip.kind != GapKind::Marked && marks.any(|mark| range.contains(&mark.positions.start))
    };
    cuts.retain(|gap| !is_around_mark(gap));
    cuts.into_iter()
        .min_by_key(|gap| gap.positions.start)
        .cloned()
}

fn unusual_skips<'a>(device: &'a Record, skip_counts: &SkipCounts) -> Vec<&'a Gap> {
    let is_unusual = |gap: &&Gap| gap.kind != GapKind::Marked && skip_counts[&gap.kind] == 1;
    device.gaps.iter().filter(is_unusual).collect()
}

/// Warns of unmarked cuts in a device that is otherwise whole, and removes the values they fell in.
fn warn_of_skips(device: &mut Record, skip_counts: &SkipCounts, warnings: &mut RunWarnings) {
    let has_mark = device.gaps.iter().any(|gap| gap.kind == GapKind::Marked);
    if has_mark || device.is_abridged() {
        return;
    }
    let skips: Vec<Gap> = unusual_skips(device, skip_counts)
        .into_iter()
        .cloned()
        .collect();
    for gap in skips {
        device.remove_rows_in(&gap);
        if !is_before_first_line(&gap) {
            let line = gap.line;
            warnings.add_missing(format!(
                "lines seem to be missing at line {line} or soon after it"
            ));
        }
    }
}

fn truncate(record: &mut Record, gap: &Gap, warnings: &mut RunWarnings) {
    if record.truncate_at(gap) {
        warnings.is_incomplete = true;
        warnings.add_unplaced(gap.line, record.last_line);
    }
}

/// The devices after the only cut of a section are its last ones, which gives them their indexes.
fn number_from_end(section: &mut PlatformSection, first_after_cut: usize) {
    let Some(announced) = section.announced else {
        return;
    };
    let missing_count = announced.saturating_sub(section.devices.len());
    for (position, device) in section.devices.iter_mut().enumerate().skip(first_after_cut) {
        device.index.get_or_insert(position + missing_count);
    }
}
