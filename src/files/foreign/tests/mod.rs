//! The samples describe one made-up machine, in every format.

mod damage;
mod formats;
mod limits;
mod messes;
mod structure;

use serde_json::{Value as Json, json};

use super::read;
use crate::model::Snapshot;

const HUMAN: &str = include_str!("samples/human.txt");
const RAW: &str = include_str!("samples/raw.txt");
const JSON: &str = include_str!("samples/json.txt");
const AMD: &str = include_str!("samples/amd.txt");
const OCLINFO: &str = include_str!("samples/oclinfo.txt");
const SAMPLES: [&str; 5] = [HUMAN, RAW, JSON, AMD, OCLINFO];

#[track_caller]
fn snapshot(text: &str) -> Snapshot {
    read(text).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

/// The attributes of the first device.
#[track_caller]
fn attributes(text: &str) -> Json {
    json!(snapshot(text).platforms[0].devices[0].attributes)
}

/// Every answer under its address, as in `0:0 CL_DEVICE_NAME`.
fn answers(snapshot: &Snapshot) -> serde_json::Map<String, Json> {
    let platforms = snapshot
        .platforms
        .iter()
        .map(|platform| (platform.index.to_string(), json!(platform)));
    let devices = snapshot
        .devices()
        .map(|at| (at.address(), json!(at.device)));
    let mut answers = serde_json::Map::new();
    for (address, subject) in platforms.chain(devices) {
        for map in [
            &subject["attributes"],
            &subject["failures"],
            &subject["unadvertised"]["attributes"],
        ] {
            let entries = map.as_object().into_iter().flatten();
            answers.extend(
                entries.map(|(name, answer)| (format!("{address} {name}"), answer.clone())),
            );
        }
    }
    answers
}

/// Each platform and each device, by address and name.
fn outline(snapshot: &Snapshot) -> Vec<String> {
    use crate::model::Subject;
    let mut lines = Vec::new();
    for platform in &snapshot.platforms {
        lines.push(format!(
            "{} {}",
            platform.index,
            platform.name().unwrap_or("?")
        ));
        lines.extend(
            platform
                .devices()
                .map(|at| format!("{} {}", at.address(), at.device.name().unwrap_or("?"))),
        );
    }
    lines
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(number, line)| change(number, line) + "\n")
        .collect()
}
