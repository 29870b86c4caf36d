//! Recognises the lines of clinfo's formats.

use std::sync::LazyLock;

use super::labels;
use crate::catalog::{QueryId, Scope, query};
use crate::import::format::{LineMeaning, OwnerTag, ReportLine, Separator, find_column_break};
use crate::import::labels::{LabelTable, count_line};

/// The distance from the start of a label to its value, on a line that is indented one more step.
const NESTED_LABEL_WIDTH: usize = 46;

/// A line of the output for people.
pub fn human(text: &str) -> Option<ReportLine<'_>> {
    static TABLE: LazyLock<LabelTable> =
        LazyLock::new(|| LabelTable::new(labels::LABELS.iter().copied()));
    let Some((label, rest, meaning)) = TABLE.find(text) else {
        return human_count(text).or_else(|| null_platform(text));
    };
    let mut line = ReportLine::new(label, rest, meaning);
    // With more words before the column of values, the line has a longer label that is not known.
    let has_longer_label = line.separator == Separator::Space && find_column_break(rest).is_some();
    if rest.starts_with(':') || has_longer_label {
        return None;
    }
    // Only the part on the null platform nests names. That tells them apart after `grep Name`.
    let is_nested = text.len() - line.value.len() == NESTED_LABEL_WIDTH;
    if is_nested && ["Platform Name", "Device Name"].contains(&label) {
        line.meaning = LineMeaning::Appendix { names_follow: true };
    }
    // Version 1 has a colon before each value.
    if let Some(value) = line.value.strip_prefix(':') {
        line.value = value.trim_start();
    }
    Some(line)
}

fn human_count(text: &str) -> Option<ReportLine<'_>> {
    let line = count_line(text, "Number of platforms", LineMeaning::PlatformCount)
        .or_else(|| count_line(text, "Number of devices", LineMeaning::DeviceCount))?;
    // A colon right after the label is the way of AMD's program.
    let has_colon = text
        .split_whitespace()
        .nth(2)
        .is_some_and(|word| word.ends_with(':'));
    (!has_colon).then_some(line)
}

/// The part "NULL platform behavior" tries calls without a platform, and names the devices it gets.
fn null_platform(text: &str) -> Option<ReportLine<'_>> {
    const CALLS: [&str; 4] = [
        "clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)",
        "clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)",
        "clCreateContext(NULL, ...)",
        "clCreateContextFromType(NULL, CL_DEVICE_TYPE_",
    ];
    const HEADING: &str = "NULL platform behavior";
    if !text.starts_with(HEADING) && !CALLS.iter().any(|call| text.starts_with(call)) {
        return None;
    }
    let end_of_call = text.find(") ").map(|bracket| bracket + 1);
    let (label, rest) = text.split_at(
        find_column_break(text)
            .or(end_of_call)
            .unwrap_or(text.len()),
    );
    let names_follow = text.starts_with("clCreateContextFromType") && !text.contains("No ");
    let mut line = ReportLine::new(label, rest, LineMeaning::Appendix { names_follow });
    // Version 2.0 prints this part in its raw output too.
    line.is_ambiguous = true;
    Some(line)
}

/// A line of `--raw`, such as `[NV/0]  CL_DEVICE_NAME  NVIDIA H200`.
pub fn raw(text: &str) -> Option<ReportLine<'_>> {
    let (tag, entry) = match text.strip_prefix('[') {
        Some(tagged) => {
            let (tag, entry) = tagged.split_once(']')?;
            (Some(parse_tag(tag)?), entry.trim_start())
        }
        None => (None, text),
    };
    let (name, rest) = entry.split_at(entry.find([' ', '\t']).unwrap_or(entry.len()));
    let count = || rest.split_whitespace().next()?.parse().ok();
    let meaning = match (name, meaning_of_name(name)) {
        ("#PLATFORMS", _) => LineMeaning::PlatformCount(count()?),
        ("#DEVICES", _) => LineMeaning::DeviceCount(count()?),
        ("#OFFDEVICES", _) => LineMeaning::AbsentDevices,
        (_, Some(meaning)) => meaning,
        (_, None) if tag.is_some() && name.starts_with("CL_") => LineMeaning::Other,
        (_, None) => return null_platform(text),
    };
    let is_tagged_for_device = tag.is_some_and(|tag| tag.device.is_some());
    let is_device_query = meaning.query().map(|id| id.scope() == Scope::Device);
    let has_sign = rest.trim_start().starts_with([':', '=']);
    if is_device_query == Some(!is_tagged_for_device) || has_sign && tag.is_none() {
        return None;
    }
    let mut line = ReportLine::new(name, rest, meaning);
    line.tag = tag;
    Some(line)
}

/// Reads `NV/0`, or `NV/*` for the platform itself.
fn parse_tag(tag: &str) -> Option<OwnerTag<'_>> {
    let (suffix, device) = tag.rsplit_once('/')?;
    let device = match device {
        "*" => None,
        // An offline device has a negative number.
        number => Some(number.trim_start_matches('-').parse().ok()?),
    };
    // A platform that has no suffix goes by its index.
    let platform = suffix
        .strip_prefix('P')
        .and_then(|index| index.parse().ok());
    Some(OwnerTag {
        suffix,
        platform,
        device,
    })
}

/// What a `CL_` name means in `--raw` and `--json`.
pub fn meaning_of_name(name: &str) -> Option<LineMeaning> {
    let id = match name {
        "CL_ICDL_NAME" => return Some(labels::LOADER_NAME),
        "CL_ICDL_VENDOR" => return Some(labels::LOADER_VENDOR),
        "CL_ICDL_VERSION" => return Some(labels::LOADER_VERSION),
        "CL_ICDL_OCL_VERSION" => return Some(labels::LOADER_PROFILE),
        "CL_DEVICE_COMPUTE_UNITS_BITFIELD" => query!("CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM"),
        "CL_DEVICE_TERMINATE_CAPABILITY_KHR_2x" => query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR"),
        _ if name.starts_with("CL_") => QueryId::named(name)?,
        _ => return None,
    };
    Some(LineMeaning::Query(id))
}

/// A line of `-l`: `Platform #0: NAME` or `+-- Device #0: NAME`.
pub fn list(text: &str) -> Option<ReportLine<'_>> {
    let entry = text.trim_start_matches(['`', '+', '-', '–', '—', ' ']);
    let (label, name) = entry.split_once(':')?;
    let meaning = match label.split_once(" #")? {
        ("Platform", index) => LineMeaning::Platform(index.parse().ok()?),
        ("Device", index) => LineMeaning::Device(index.parse().ok()?),
        ("Offline Device", _) => LineMeaning::AbsentDevices,
        _ => return None,
    };
    Some(ReportLine::after_colon(label, name, meaning))
}

/// A line of `--raw -l`: `0: NAME` or `0.0: NAME`.
pub fn raw_list(text: &str) -> Option<ReportLine<'_>> {
    let (label, name) = text.split_once(": ")?;
    let meaning = match label.split_once(['.', ':']) {
        Some((platform, device)) => {
            parse_index(platform)?;
            LineMeaning::Device(parse_index(device)?)
        }
        None => LineMeaning::Platform(parse_index(label)?),
    };
    let mut line = ReportLine::after_colon(label, name, meaning);
    // Any numbered list has lines like a platform's, and most times look like a later device's.
    line.is_ambiguous = !matches!(meaning, LineMeaning::Device(0));
    Some(line)
}

/// An index has no leading zero, which sets it apart from a time or a bus address.
fn parse_index(digits: &str) -> Option<usize> {
    let is_padded = digits.len() > 1 && digits.starts_with('0');
    if is_padded { None } else { digits.parse().ok() }
}
