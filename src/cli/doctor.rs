use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;

use super::args::{Common, Format};
use super::output::{self, Status};
use super::source::Source;
use super::{Outcome, Verdict, save};
use crate::analysis::doctor::{Severity, diagnose};
use crate::analysis::redact::redact;
use crate::files;
use crate::model::{Snapshot, Stage};
use crate::present::doctor::document;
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
    /// Remove host and user names, home paths and UUIDs
    #[arg(long)]
    redact: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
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
            ..if args.save.is_some() { save::EXTENT } else { Extent::default() }
        };
        Ok(probe::examine(common.timeout, extent, |doing| status.show(doing))?)
    })?;
    source.warn_of_sample();
    source.warn_of_file();
    let selected = source.select(&common.devices);
    let selects_nothing = selected.platforms.is_empty() && !common.devices.is_empty();

    let snapshot = if args.redact { redact(&source.snapshot) } else { source.snapshot };
    let diagnosis = diagnose(&with_self_tests_of(&selected, snapshot.clone()));
    match common.format(args.format) {
        Format::Json => output::print_json(&diagnosis)?,
        format => output::print_document(&document(&diagnosis), format)?,
    }
    if let Some(path) = &args.save {
        save::write(path, &snapshot)?;
    }
    Ok(Verdict::from(diagnosis.count(Severity::Error) == 0 && !selects_nothing))
}

/// Forgets how kernels fared on the other devices. They stay listed, or they would count as missing.
fn with_self_tests_of(selected: &Snapshot, mut snapshot: Snapshot) -> Snapshot {
    for platform in &mut snapshot.platforms {
        let kept = selected.platforms.iter().find(|kept| kept.index == platform.index);
        for device in &mut platform.devices {
            if kept.is_some_and(|kept| kept.devices.iter().any(|it| it.index == device.index)) {
                continue;
            }
            let device = Arc::make_mut(device);
            device.self_test = None;
            device.failures = device.failures.only(|id| !id.needs_kernel());
            if let Some(driver) = platform.driver.and_then(|index| snapshot.drivers.get_mut(index)) {
                driver.faults.retain(|it| it.call.device != Some(device.index) || it.call.stage < Stage::CreateContext);
            }
        }
    }
    snapshot
}
