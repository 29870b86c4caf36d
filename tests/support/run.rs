//! Runs a command to its end.

use std::process::Command;

use serde_json::Value;

/// The binary, on a machine that has no driver registered.
pub fn clexplore(arguments: &[&str]) -> Command {
    let mut command = Command::new(super::PROGRAM);
    command
        .args(arguments)
        .env("OCL_ICD_VENDORS", "/nonexistent/")
        .env("LANG", "C.UTF-8");
    for variable in [
        "OCL_ICD_FILENAMES",
        "RUSTICL_ENABLE",
        "LP_CL",
        "NO_COLOR",
        "CLICOLOR",
        "CLICOLOR_FORCE",
    ] {
        command.env_remove(variable);
    }
    command
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub trait Runnable {
    fn run_with_input(&mut self, input: impl Into<Vec<u8>>) -> Run;

    fn run(&mut self) -> Run {
        self.run_with_input("")
    }
}

impl Runnable for Command {
    fn run_with_input(&mut self, input: impl Into<Vec<u8>>) -> Run {
        let command = std::mem::replace(self, Command::new("spent"));
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .output()
            .expect("the program starts");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Run {
            code: output.status.code().expect("no signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout:\n{}\nstderr:\n{}",
            self.stdout, self.stderr
        );
        self
    }

    /// Runs of spaces count as one.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            squeezed(&self.stdout).contains(text),
            "no {text:?} in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !squeezed(&self.stdout).contains(text),
            "{text:?} is in:\n{}",
            self.stdout
        );
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

pub fn squeezed(text: &str) -> String {
    text.split(' ')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
