//! Judges whether an entry is whole when the text stops after it, at a cut or at the end of the file.

use super::entry::{Completeness, ReportEntry};
use crate::catalog::query;
use crate::import::format::{LineFormat, LineMeaning};
use crate::import::paste::line::LineEnd;
use crate::import::runs::builder::RunBuilder;

/// Judges the entry with which a passage ends, where a paste may have stopped too early.
pub fn review_last_entry(entry: &mut ReportEntry, format: &LineFormat, builder: &mut RunBuilder) {
    let ends_with_whole_row = entry.has_rows() && entry.text.ends_with(')');
    let last_line_is_whole = entry.last_line.end != LineEnd::EndOfFile
        || ends_with_whole_row
        || entry.is_visibly_whole();
    if last_line_is_whole {
        if entry.has_rows() {
            doubt_further_lines(entry, builder);
        }
    } else if entry.text.is_empty() || !could_end_report(entry, format, builder) {
        entry.completeness = Completeness::MayLackEnd;
    } else if entry.head.meaning.query().is_some() {
        // Pasting often drops the last line break, so the value is kept.
        let line = entry.last_line.number;
        let label = entry.head.label;
        builder.warnings().add(format!(
            "the file ends without a line break, so {label:?} at line {line} may be cut short"
        ));
    }
}

/// Notes that a list with a line for each item may have gone on, unless it is known to be whole.
pub fn doubt_further_lines(entry: &mut ReportEntry, builder: &RunBuilder) {
    let is_one_query = matches!(entry.head.meaning, LineMeaning::Query(_));
    let could_go_on = entry.is_single_row() || entry.has_several_lines() || entry.text.is_empty();
    let is_undoubted = entry.completeness == Completeness::Whole;
    if is_one_query && could_go_on && is_undoubted && !has_every_extension(entry, builder) {
        entry.completeness = Completeness::MayLackLines;
    }
}

/// Whether an undamaged report could have this entry as its last one.
fn could_end_report(entry: &ReportEntry, format: &LineFormat, builder: &RunBuilder) -> bool {
    if builder.is_filtered() {
        return true;
    }
    if matches!(entry.head.meaning, LineMeaning::Loader(_)) {
        return is_opencl_version(&entry.text);
    }
    let run = builder.run();
    let lacks_sections = run.announced.is_some() && !run.has_every_section();
    let lacks_devices = builder
        .section()
        .is_some_and(|section| section.announced.is_some() && !section.is_full());
    let last_query = format.last_device_query();
    let ends_device = last_query.is_none() || last_query == entry.head.meaning.query();
    ends_device && !lacks_sections && !lacks_devices || has_every_extension(entry, builder)
}

/// Whether it is a list of extensions with versions, and as long as the device's list without them.
fn has_every_extension(entry: &ReportEntry, builder: &RunBuilder) -> bool {
    if entry.head.meaning.query() != Some(query!("CL_DEVICE_EXTENSIONS_WITH_VERSION")) {
        return false;
    }
    let facts = entry.facts_if_whole().unwrap_or_default();
    let versioned = facts.first().and_then(|fact| fact.answer.exact_value());
    let plain = builder
        .device()
        .and_then(|device| device.value(query!("CL_DEVICE_EXTENSIONS")));
    match (plain, versioned) {
        (Some(plain), Some(versioned)) => versioned.names().count() >= plain.names().count(),
        _ => false,
    }
}

/// Whether the text is a whole version such as `OpenCL 3.0`, with which the loader's lines end.
fn is_opencl_version(text: &str) -> bool {
    let version = text.strip_prefix("OpenCL ").unwrap_or_default();
    matches!(version.as_bytes(), [_, b'.', _])
}
