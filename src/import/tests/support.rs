//! The samples, ways to damage a text, and ways to look at what was read.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value as Json, json};

use crate::import::{ReadError, parse};
use crate::snapshot::{Snapshot, Subject};

pub const HUMAN: &str = include_str!("samples/human.txt");
pub const RAW: &str = include_str!("samples/raw.txt");
pub const JSON: &str = include_str!("samples/json.txt");
pub const AMD: &str = include_str!("samples/amd.txt");
pub const OCLINFO: &str = include_str!("samples/oclinfo.txt");
pub const LISTING: &str = include_str!("samples/listing.txt");
pub const SAMPLES: [&str; 5] = [HUMAN, RAW, JSON, AMD, OCLINFO];

pub fn read(text: &str) -> Result<Snapshot, ReadError> {
    parse(text, None)
}

#[track_caller]
pub fn snapshot(text: &str) -> Snapshot {
    match read(text) {
        Ok(snapshot) => snapshot,
        Err(error) => panic!("{error}:\n{text}"),
    }
}

/// The attributes of the first device.
#[track_caller]
pub fn attributes(text: &str) -> Json {
    json!(snapshot(text).platforms[0].devices[0].attributes)
}

/// Every value and failure of a platform or a device, by the name of its query.
pub fn answers_of(subject: &Subject) -> Map<String, Json> {
    let mut answers = Map::new();
    let unadvertised = &subject.unadvertised.attributes;
    for (id, value) in subject.attributes.iter().chain(unadvertised.iter()) {
        answers.insert(id.name.to_owned(), json!(value));
    }
    for (id, failure) in subject.failures.iter() {
        answers.insert(id.name.to_owned(), json!(failure));
    }
    answers
}

/// Every answer under its address, as in `0:0 CL_DEVICE_NAME`.
pub fn answers(snapshot: &Snapshot) -> Map<String, Json> {
    let mut answers = Map::new();
    for platform in &snapshot.platforms {
        for (name, answer) in answers_of(platform) {
            answers.insert(format!("{} {name}", platform.index), answer);
        }
    }
    for at in snapshot.devices() {
        for (name, answer) in answers_of(at.device) {
            answers.insert(format!("{} {name}", at.address()), answer);
        }
    }
    answers
}

/// Each platform and each device, by address and name.
pub fn outline(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = Vec::new();
    for platform in &snapshot.platforms {
        lines.push(format!(
            "{} {}",
            platform.index,
            platform.name().unwrap_or("?")
        ));
        for at in platform.devices() {
            lines.push(format!(
                "{} {}",
                at.address(),
                at.device.name().unwrap_or("?")
            ));
        }
    }
    lines
}

#[track_caller]
pub fn assert_warns(snapshot: &Snapshot, words: &str) {
    let warnings = &snapshot.warnings;
    assert!(
        warnings.iter().any(|warning| warning.contains(words)),
        "no {words:?} in {warnings:?}"
    );
}

/// Changes each line. `change` also gets the position of the line.
pub fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    let mut changed = String::new();
    for (position, line) in text.lines().enumerate() {
        changed += &change(position, line);
        changed.push('\n');
    }
    changed
}

pub fn grep(text: &str, wanted: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| line.contains(wanted))
        .collect()
}

pub fn expand_tabs(line: &str) -> String {
    let mut expanded = String::new();
    for character in line.chars() {
        match character {
            '\t' => expanded += &" ".repeat(8 - expanded.len() % 8),
            _ => expanded.push(character),
        }
    }
    expanded
}

/// Breaks a line at the last column, as a terminal does.
pub fn fold(line: &str, width: usize) -> String {
    let line = expand_tabs(line);
    let pieces: Vec<_> = line
        .as_bytes()
        .chunks(width)
        .map(String::from_utf8_lossy)
        .collect();
    pieces.join("\n")
}

/// Breaks a line between words, as a mail program does.
pub fn wrap_words(line: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&expand_tabs(line), options)
}

/// Cuts each line off at the edge of a window.
pub fn cut_at_edge(text: &str, width: usize) -> String {
    each_line(text, |_, line| line.chars().take(width).collect())
}

/// Runs a check on the same random inputs each time.
pub fn for_each_case<S: Strategy>(count: u32, inputs: S, check: impl FnMut(S::Value)) {
    let mut runner = TestRunner::deterministic();
    let cases = (0..count).map(|_| inputs.new_tree(&mut runner).unwrap().current());
    cases.for_each(check);
}

/// How many of the devices' values were read, which shows a reader that avoids mistakes by refusing.
pub fn count_device_values(snapshot: &Snapshot) -> usize {
    snapshot
        .devices()
        .map(|at| answers_of(at.device).len())
        .sum()
}
