//! `doctor` through real loaders. The causes that need a GPU are tested on made-up trees, beside the rules.

mod command;
mod faults;
mod loaders;
mod real_drivers;
mod registration;
mod reports;
mod verdict;

use std::process::Command;

use serde_json::Value;

use crate::support::{Machine, Runnable};

/// For the mock driver, which cannot make a context.
fn doctor_without_kernels(machine: &Machine) -> Findings {
    Findings::of(&mut machine.clexplore(&["doctor", "--json", "--no-self-test"]))
}

fn doctor(machine: &Machine) -> Findings {
    Findings::of(&mut machine.clexplore(&["doctor", "--json"]))
}

struct Findings {
    all: Vec<Value>,
    /// A GPU under the tests is missing from every vendors folder that they make, and is rightly reported.
    host_has_gpu: bool,
}

impl Findings {
    fn of(command: &mut Command) -> Self {
        let run = command.run();
        let diagnosis = run.json();
        let all = diagnosis["findings"].as_array().unwrap().clone();
        run.exits(
            all.iter()
                .any(|finding| finding["severity"] == "error")
                .into(),
        );
        let mut hardware = diagnosis["chain"].as_array().unwrap()[..3].iter();
        Self {
            all,
            host_has_gpu: hardware
                .any(|link| link["state"] != "empty" && link["state"] != "unchecked"),
        }
    }

    /// Asserts that there are no errors or warnings but `count` of them.
    #[track_caller]
    fn problems(&self, count: usize) -> &Self {
        let problems = self
            .all
            .iter()
            .filter(|finding| finding["severity"] != "note");
        assert!(
            problems.count() == count || self.host_has_gpu,
            "{:#?}",
            self.all
        );
        self
    }

    #[track_caller]
    fn with(&self, severity: &str, code: &str) -> Finding {
        let found = self
            .all
            .iter()
            .find(|finding| finding["severity"] == severity && finding["code"] == code);
        Finding(
            found
                .unwrap_or_else(|| panic!("no {severity} {code} in {:#?}", self.all))
                .clone(),
        )
    }

    #[track_caller]
    fn only(&self, severity: &str, code: &str) -> Finding {
        self.problems(usize::from(severity != "note"))
            .with(severity, code)
    }
}

struct Finding(Value);

impl Finding {
    #[track_caller]
    fn has(self, key: &str, text: &str) -> Self {
        assert!(
            self.0[key].to_string().contains(text),
            "no {text:?} in the {key} of {:#}",
            self.0
        );
        self
    }

    /// Pastes the first step of the fix into a shell, and asserts that the doctor is content in that shell.
    #[track_caller]
    fn is_cured_by_its_fix(&self, machine: &Machine) {
        let commands = self.0["fix"][0]["commands"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line.as_str().unwrap());
        let fix = commands.collect::<Vec<_>>().join("\n");
        // The files are the test's own, so `sudo` has nothing to do.
        let script = format!(
            "sudo() {{ \"$@\"; }}\n{{\n{fix}\n}} >&2\nexec \"$0\" doctor --json --no-self-test"
        );
        Findings::of(&mut machine.command("sh", &["-ec", &script, crate::support::PROGRAM]))
            .problems(0);
    }
}

fn library(machine: &Machine, mock: &str) -> String {
    machine.path(&format!("lib{mock}.so")).display().to_string()
}
