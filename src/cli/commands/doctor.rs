use std::path::PathBuf;

use anyhow::{Context, bail};

use super::save;
use crate::analysis::doctor::{Severity, diagnose};
use crate::analysis::redact::redact;
use crate::cli::options::{Common, OutputFormat};
use crate::cli::output::{self, Status};
use crate::cli::source::Source;
use crate::cli::verdict::{Outcome, Verdict};
use crate::files;
use crate::present::doctor::{Notes, document};
use crate::probe::{self, Extent};

const EXAMPLES: &str = "\
It changes no setting and needs no root. -d limits the self-test's report to some devices.

Examples:
  clexplore doctor
  clexplore doctor --format markdown --redact     for a bug report
  clexplore doctor theirs.json                    a machine that someone saved";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A snapshot or a report, or - for standard input [default: this machine]
    file: Option<PathBuf>,
    /// Do not build and run a small kernel on each device
    #[arg(long)]
    no_self_test: bool,
    /// Show the evidence and the fix of each note too
    #[arg(long)]
    notes: bool,
    /// Remove host and user names, home paths and UUIDs
    #[arg(long)]
    redact: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    /// Also write all that was seen, for `doctor FILE`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    if args.save.as_deref().is_some_and(files::is_stdin) {
        bail!("--save needs a file, since the diagnosis goes to standard output");
    }
    let source = Source::open_with(args.file.as_deref(), common, || {
        let mut status = Status::default();
        let extent = Extent {
            self_test: !args.no_self_test,
            ..if args.save.is_some() {
                save::EXTENT
            } else {
                Extent::default()
            }
        };
        Ok(probe::examine(common.timeout, extent, |doing| {
            status.show(doing)
        })?)
    })?;
    source.warn_of_sample();
    source.warn_of_file();
    source.warn_of_unmatched(&common.devices);

    let snapshot = if args.redact {
        redact(&source.snapshot)
    } else {
        source.snapshot
    };
    let diagnosis = diagnose(&snapshot, &common.devices)
        .with_context(|| format!("cannot diagnose {}", source.name))?;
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
        save::write(path, &snapshot)?;
    }
    Ok(Verdict::from(
        diagnosis.count(Severity::Error) == 0 && diagnosis.no_match.is_none(),
    ))
}
