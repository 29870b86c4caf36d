//! Matches each section of a run with its entry in the list of platforms.

use std::collections::VecDeque;

use super::record::Record;
use super::run::{PlatformSection, ReportRun};
use crate::snapshot::{Extra, Value};

/// Takes the run's platforms out of it, as one section for each, in the order of the machine.
pub fn pair_sections(run: &mut ReportRun) -> Vec<PlatformSection> {
    if lacks_link_to_list(run) {
        return without_list(run);
    }
    let list_is_whole = run.announced == Some(run.listed.len());
    let list_lacks_entries = run.list_lacks_entries();
    let mut entries = VecDeque::from(std::mem::take(&mut run.listed));
    let mut sections = VecDeque::from(std::mem::take(&mut run.sections));
    let mut paired = Vec::new();
    let mut unmatched = Vec::new();
    while let Some(mut section) = sections.pop_front() {
        let each_entry_has_section = !list_lacks_entries && entries.len() == sections.len() + 1;
        // A platform that was cut from the list may have the same suffix as one that is left.
        let is_unmatchable = list_lacks_entries && has_only_suffix(&section);
        match find_entry(&section, &entries, each_entry_has_section).filter(|_| !is_unmatchable) {
            Some(position) => {
                paired.extend(entries.drain(..position).map(only_listed));
                let entry = entries.pop_front().unwrap_or_default();
                let heading = std::mem::replace(&mut section.platform, entry);
                // The entry's own gaps have been dealt with. Those of the heading concern the devices.
                section.platform.gaps = heading.gaps.clone();
                section.platform.absorb(heading);
                paired.push(section);
            }
            // It must not push the listed platforms away from their indexes.
            None if list_is_whole => unmatched.push(section),
            None => paired.push(section),
        }
    }
    paired.extend(entries.into_iter().map(only_listed));
    paired.extend(unmatched);
    paired
}

fn find_entry(
    section: &PlatformSection,
    entries: &VecDeque<Record>,
    each_entry_has_section: bool,
) -> Option<usize> {
    let mut matches = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        // With nothing to compare, the order decides.
        let is_next_in_order = position == 0 && each_entry_has_section;
        // An entry without its name was cut, and so may others with the same suffix have been.
        let is_cut = entry.platform_name().is_none() && section.platform.platform_name().is_some();
        if section.is_for(entry).unwrap_or(is_next_in_order) && (!is_cut || is_next_in_order) {
            matches.push(position);
        }
    }
    // Of two platforms with one suffix, either could be the one whose section is missing.
    let is_ambiguous = has_only_suffix(section) && matches.len() > 1 && !each_entry_has_section;
    matches.first().copied().filter(|_| !is_ambiguous)
}

fn has_only_suffix(section: &PlatformSection) -> bool {
    section.platform.platform_name().is_none() && section.platform.index.is_none()
}

fn only_listed(entry: Record) -> PlatformSection {
    PlatformSection {
        is_only_listed: true,
        ..PlatformSection::new(entry)
    }
}

/// Whether tags name the sections only by suffixes that the list does not give, and some platforms
/// have no section. Nothing then shows which platforms those are.
fn lacks_link_to_list(run: &ReportRun) -> bool {
    let has_no_link = |section: &PlatformSection| {
        let mut entries = run.listed.iter();
        section.suffix.is_some()
            && section.platform.index.is_none()
            && entries.all(|entry| section.is_for(entry).is_none())
    };
    let some_lack_sections = (1..run.listed.len()).contains(&run.sections.len());
    some_lack_sections && run.sections.iter().all(has_no_link)
}

/// Keeps the number of platforms, and moves what the list says about them to the machine's extras.
fn without_list(run: &mut ReportRun) -> Vec<PlatformSection> {
    let entries = std::mem::take(&mut run.listed);
    let mut sections = std::mem::take(&mut run.sections);
    sections.resize_with(entries.len(), PlatformSection::default);
    let last_line = entries.last().map_or(0, |entry| entry.last_line);
    run.warnings.add_unplaced(entries[0].first_line, last_line);
    for entry in entries {
        let (facts, extras) = entry.into_contents();
        for fact in facts {
            if let Some(Value::Text(text)) = fact.answer.exact_value() {
                run.extras.push(Extra {
                    label: fact.id.name.to_owned(),
                    value: text.clone(),
                });
            }
        }
        run.extras.extend(extras);
    }
    sections
}
