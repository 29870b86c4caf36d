//! The counts and headings of a listing, which every program words in its own way.

use crate::import::format::{LineMeaning, ReportLine};

/// Words that may stand in a count, as in `Number of OpenCL devices` or `2 platforms found`.
#[rustfmt::skip]
const WORDS_IN_COUNTS: [&str; 13] = [
    "number", "of", "opencl", "available", "capable", "found", "detected", "there", "are", "is", "total",
    "supporting", "s",
];
/// Words that may stand in a heading, as in `Device ID: 0` or `CL_DEVICE_TYPE_GPU[0]`.
const WORDS_IN_HEADINGS: [&str; 9] = [
    "id",
    "info",
    "index",
    "opencl",
    "cl",
    "type",
    "cpu",
    "gpu",
    "accelerator",
];
const LONGEST_LINE: usize = 100;
/// A greater number after `Device ID` identifies the model.
const MOST_DEVICES: usize = 64;

pub fn recognize(text: &str) -> Option<ReportLine<'_>> {
    if text.len() > LONGEST_LINE {
        return None;
    }
    // oclDeviceQuery goes on with the name of the platform.
    let wording = text
        .split(" on:")
        .next()
        .unwrap_or(text)
        .to_ascii_lowercase();
    let mut numbers = Vec::new();
    let mut subjects = Vec::new();
    let mut other_words = Vec::new();
    for word in wording
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if let Ok(number) = word.parse::<usize>() {
            numbers.push(number);
        } else if word.starts_with("device") || word.starts_with("platform") {
            subjects.push(word);
        } else {
            other_words.push(word);
        }
    }
    let has_only = |allowed: &[&str]| other_words.iter().all(|word| allowed.contains(word));
    let counts = ["of", "found", "detected", "there"]
        .iter()
        .any(|word| other_words.contains(word));
    let meaning = match (&subjects[..], &numbers[..]) {
        (["platform" | "platforms"], &[count]) if counts && has_only(&WORDS_IN_COUNTS) => {
            LineMeaning::PlatformCount(count)
        }
        (["device" | "devices"], &[count]) if counts && has_only(&WORDS_IN_COUNTS) => {
            LineMeaning::DeviceCount(count)
        }
        (["device"], &[number] | &[number, _])
            if number < MOST_DEVICES && has_only(&WORDS_IN_HEADINGS) =>
        {
            LineMeaning::NextDevice
        }
        _ => return None,
    };
    let mut line = ReportLine::new(text, "", meaning);
    line.is_ambiguous = true;
    Some(line)
}
