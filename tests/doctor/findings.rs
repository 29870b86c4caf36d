//! Runs `doctor --json`, and asserts on its findings.

use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Machine, PROGRAM, Runnable};

/// The codes of the problems that the machine under the tests has by itself.
///
/// A real GPU is missing from every vendors folder that the tests make, and is rightly reported. Just
/// those codes are let through, so every other finding fails a test on any machine.
static CODES_OF_THIS_MACHINE: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let findings = doctor_without_kernels(&Machine::new().with_mock("sound", ""));
    findings
        .problems()
        .map(|problem| problem["code"].clone())
        .collect()
});

/// For the mock driver, which cannot make a context.
pub fn doctor_without_kernels(machine: &Machine) -> Findings {
    Findings::of(&mut machine.clexplore(&["doctor", "--json", "--no-self-test"]))
}

pub fn doctor(machine: &Machine) -> Findings {
    Findings::of(&mut machine.clexplore(&["doctor", "--json"]))
}

/// The path of a mock driver's library.
pub fn library(machine: &Machine, mock: &str) -> String {
    path_in(machine, &format!("lib{mock}.so"))
}

pub fn path_in(machine: &Machine, name: &str) -> String {
    machine.path(name).display().to_string()
}

pub struct Findings(Vec<Value>);

impl Findings {
    /// Also asserts that the exit status is 1 just if there is an error.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let run = command.run();
        let findings = run.json()["findings"].as_array().unwrap().clone();
        let has_error = findings
            .iter()
            .any(|finding| finding["severity"] == "error");
        run.exits(has_error.into());
        Self(findings)
    }

    /// The errors and the warnings.
    fn problems(&self) -> impl Iterator<Item = &Value> {
        self.0
            .iter()
            .filter(|finding| finding["severity"] != "note")
    }

    #[track_caller]
    pub fn has_no_problem(&self) {
        self.has_no_problem_but(None);
    }

    #[track_caller]
    fn has_no_problem_but(&self, expected: Option<&Value>) {
        let mut others = self.problems().filter(|problem| Some(*problem) != expected);
        let unexpected = others.find(|problem| !CODES_OF_THIS_MACHINE.contains(&problem["code"]));
        assert_eq!(unexpected, None, "{:#?}", self.0);
    }

    /// Asserts that there is this finding, and no other error or warning.
    #[track_caller]
    pub fn only(&self, severity: &str, code: &str) -> ReportedFinding {
        let is_expected =
            |finding: &&Value| finding["severity"] == severity && finding["code"] == code;
        let Some(found) = self.0.iter().find(is_expected) else {
            panic!("no {severity} {code} in {:#?}", self.0);
        };
        self.has_no_problem_but(Some(found));
        ReportedFinding(found.clone())
    }
}

pub struct ReportedFinding(pub Value);

impl ReportedFinding {
    #[track_caller]
    pub fn has(self, key: &str, text: &str) -> Self {
        let is_there = self.0[key].to_string().contains(text);
        assert!(is_there, "no {text:?} in the {key} of {:#}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(self, key: &str, text: &str) -> Self {
        let is_there = self.0[key].to_string().contains(text);
        assert!(!is_there, "{text:?} is in the {key} of {:#}", self.0);
        self
    }

    /// Pastes the first step of the fix into a shell, and asserts that `doctor` is content in that shell.
    #[track_caller]
    pub fn is_cured_by_its_fix(&self, machine: &Machine) {
        self.is_cured_for(machine, "--no-self-test");
    }

    /// As [`Self::is_cured_by_its_fix`], with these arguments for the second `doctor`.
    #[track_caller]
    pub fn is_cured_for(&self, machine: &Machine, arguments: &str) {
        // The files are the test's own, so `sudo` has nothing to do.
        let mut script = "sudo() { \"$@\"; }\n{\n".to_owned();
        for line in self.0["fix"][0]["commands"].as_array().unwrap() {
            script += &format!("{}\n", line.as_str().unwrap());
        }
        script += &format!("}} >&2\nexec \"$0\" doctor --json {arguments}");
        Findings::of(&mut machine.command("sh", &["-ec", &script, PROGRAM])).has_no_problem();
    }
}
