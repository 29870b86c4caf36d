//! Real reports, read by the binary.

mod drivers;
mod shared;

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

use crate::support::Runnable;

fn clexplore() -> Command {
    crate::support::clexplore(&[])
}

/// What the command prints. It exits with 1 for a machine without a platform.
fn stdout(command: &mut Command) -> String {
    let run = command.run();
    assert!(matches!(run.code, 0 | 1), "{run:?}");
    run.stdout
}

fn json(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command)).unwrap()
}

/// The elements of the array under this key, if there is one.
fn each<'a>(parent: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    parent[list].as_array().into_iter().flatten()
}

/// Each platform and each device, with its address.
fn subjects(snapshot: &Value) -> Vec<(String, &Value)> {
    let mut subjects = Vec::new();
    for platform in each(snapshot, "platforms") {
        subjects.push((platform["index"].to_string(), platform));
        for device in each(platform, "devices") {
            subjects.push((format!("{}:{}", platform["index"], device["index"]), device));
        }
    }
    subjects
}

/// Every value and failure, under a key such as `0:0 CL_DEVICE_NAME`.
fn answers(snapshot: &Value) -> BTreeMap<String, Value> {
    let mut answers = BTreeMap::new();
    for (address, subject) in subjects(snapshot) {
        for map in ["attributes", "failures"] {
            for (name, answer) in subject[map].as_object().into_iter().flatten() {
                answers.insert(format!("{address} {name}"), answer.clone());
            }
        }
    }
    answers
}

/// Outside `--json`, clinfo 3 prints this bit for single precision alone.
fn without_unprinted_bit(mut answers: BTreeMap<String, Value>) -> BTreeMap<String, Value> {
    for (key, answer) in &mut answers {
        let is_affected = key.ends_with("DOUBLE_FP_CONFIG") || key.ends_with("HALF_FP_CONFIG");
        if is_affected && let Some(bits) = answer.as_array_mut() {
            bits.retain(|bit| bit != "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
        }
    }
    answers
}
