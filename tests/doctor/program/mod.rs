//! `doctor -- PROGRAM` and `doctor --pid N`.

mod harmless;
mod surroundings;
mod usage;
mod waiting;

use std::fs;

use serde_json::Value;

use super::findings::Findings;
use super::native;
use crate::support::{Machine, Run, Runnable};

const LINKED: &str = "-l:libOpenCL.so.1";

/// Compiles `app.c` as `app`, linked to the loader.
fn app(machine: &Machine, options: &[&str]) {
    app_named(machine, "app", &[&[LINKED], options].concat());
}

fn app_named(machine: &Machine, name: &str, options: &[&str]) {
    let options = [&["-pthread"], options].concat();
    native::compile(machine, name, include_str!("app.c"), &options);
}

fn doctor(machine: &Machine, arguments: &[&str]) -> Findings {
    let arguments = [&["doctor", "--json", "--no-self-test"], arguments].concat();
    Findings::of(&mut machine.clexplore(&arguments))
}

/// Waits long enough for a compiler on a busy machine.
const WATCH: [&str; 4] = ["doctor", "--no-self-test", "--timeout", "120"];

fn watch(machine: &Machine, command: &[&str]) -> Run {
    let arguments = [&WATCH[..], &["--json", "--"], command].concat();
    machine.clexplore(&arguments).run()
}

fn findings(machine: &Machine, command: &[&str]) -> Findings {
    let arguments = [&WATCH[..], &["--json", "--"], command].concat();
    Findings::of(&mut machine.clexplore(&arguments))
}

/// Takes the file that the program has written.
fn take(machine: &Machine, name: &str) -> String {
    let contents = fs::read_to_string(machine.path(name)).unwrap();
    fs::remove_file(machine.path(name)).unwrap();
    contents
}

fn launches(run: &Run) -> Value {
    run.json()["usage"]["devices"][0]["launches"].clone()
}

/// Asserts that all launches were counted, and that the program neither printed nor went wrong.
#[track_caller]
fn assert_counts(machine: &Machine, command: &[&str], expected: u64) {
    let run = watch(machine, command);
    assert_eq!(launches(&run), expected, "{command:?}: {run:?}");
    assert_eq!(take(machine, "result"), "37", "{command:?}");
    assert_eq!(run.stderr, "", "{command:?}");
}
