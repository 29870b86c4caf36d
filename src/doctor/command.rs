//! The `doctor` command: examines this machine, a file or one program, and prints the diagnosis.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::program::command as program;
use super::view::{Notes, document};
use super::{Severity, diagnose};
use crate::command::options::{Common, OutputFormat};
use crate::command::output::Status;
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::command::{output, redaction, saving};
use crate::import;
use crate::probe::Extent;
use crate::snapshot::Snapshot;
use crate::snapshot::select::settle;

const EXAMPLES: &str = "\
It changes no setting and needs no root. With -d, kernels are reported on for
the chosen devices only. A program that it starts is never stopped. On a
terminal it is watched until it ends or until Ctrl-C, elsewhere until --timeout.

Examples:
  clexplore doctor                                this machine
  clexplore doctor -- darktable                   what this program does with OpenCL
  clexplore doctor --pid 4711                     what a running process sees
  clexplore doctor --format markdown --redact     the text for a bug report
  clexplore doctor theirs.json                    a machine that someone saved";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DoctorArgs {
    /// A snapshot or a report, or - for standard input [default: this machine]
    file: Option<PathBuf>,
    /// Diagnose what this running process sees
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "program"])]
    pid: Option<u32>,
    /// Do not build and run a small kernel on each device
    #[arg(long)]
    no_self_test: bool,
    /// Show the evidence and the fix of each note too
    #[arg(long)]
    notes: bool,
    /// Remove the names of users and hosts, private folders, UUIDs, and IP and MAC addresses
    #[arg(long)]
    redact: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    /// Also save all that was seen, so that `doctor FILE` can read it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start this program with its arguments, and watch what it does with OpenCL
    #[arg(last = true, value_name = "PROGRAM", conflicts_with = "file")]
    program: Vec<OsString>,
}

impl DoctorArgs {
    /// The file to read. It may stand after `--` too, as any file may.
    fn report(&self) -> Option<&Path> {
        match &self.program[..] {
            [word] if program::is_report(Path::new(word)) => Some(Path::new(word)),
            _ => self.file.as_deref(),
        }
    }

    fn extent(&self) -> Extent {
        let base = match self.save {
            Some(_) => saving::EXTENT,
            None => Extent::default(),
        };
        Extent {
            self_test: !self.no_self_test,
            ..base
        }
    }
}

pub fn run(args: &DoctorArgs, common: &Common) -> Outcome {
    if args.redact {
        redaction::begin();
    }
    if args.save.as_deref().is_some_and(import::is_stdin) {
        bail!("--save needs a file, since the diagnosis goes to standard output");
    }
    let names_program = args.pid.is_some() || !args.program.is_empty();
    if common.demo && names_program && args.report().is_none() {
        bail!("--demo shows a sample machine, on which no program can be examined");
    }
    let mut source = Source::open_with(args.report(), common, || examine(args, common))?;
    if args.redact {
        source.redact();
    }
    source.warn_of_sample();
    source.warn_of_file();
    source.warn_of_unmatched(&common.devices);

    let diagnosis = diagnose(&source.snapshot, &settle(&source.snapshot, &common.devices));
    let notes = if args.notes {
        Notes::Whole
    } else {
        Notes::Brief
    };
    match common.format(args.format) {
        OutputFormat::Json => output::print_json(&diagnosis)?,
        format => output::print_document(&document(&diagnosis, notes), format)?,
    }
    if let Some(path) = &args.save {
        saving::write(path, &source.snapshot)?;
    }
    let is_sound = diagnosis.count(Severity::Error) == 0 && diagnosis.no_match.is_none();
    Ok(Verdict::from(is_sound))
}

fn examine(args: &DoctorArgs, common: &Common) -> anyhow::Result<Snapshot> {
    if args.pid.is_some() || !args.program.is_empty() {
        return program::examine(args.pid, &args.program, common.timeout, args.extent());
    }
    let mut status = Status::default();
    Ok(crate::doctor::examine::examine(
        common.timeout,
        args.extent(),
        |doing| status.show(doing),
    )?)
}
