//! `clexplore save`: writes a snapshot, which every command can read later or on another machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::command::atomic::Existing;
use crate::command::options::Common;
use crate::command::output::Status;
use crate::command::source::{Source, measuring_line};
use crate::command::verdict::{Outcome, Verdict};
use crate::command::{output, redaction};
use crate::document::machine;
use crate::import;
use crate::import::json;
use crate::probe::{self, Extent};
use crate::snapshot::{MeasurementStatus, Snapshot};

const EXAMPLES: &str = "\
Examples:
  clexplore save before-upgrade.json
  ssh node17 clexplore save --measure - > node17.json
  clexplore save --redact --from mine.json for-the-bug-report.json";

/// A snapshot holds everything but the self-test, since saving should run no kernel.
pub const EXTENT: Extent = Extent {
    deep: true,
    unadvertised: true,
    self_test: false,
    exit: false,
    measure: false,
    sensors: false,
};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SaveArgs {
    /// The file to write, or - for standard output
    file: PathBuf,
    /// Remove the names of users and hosts, private folders and UUIDs
    #[arg(long)]
    redact: bool,
    /// Also measure each device's speed, and read its sensors
    #[arg(long, conflicts_with = "from")]
    measure: bool,
    /// Save this snapshot or report instead of this machine
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

pub fn run(args: &SaveArgs, common: &Common) -> Outcome {
    if args.redact {
        redaction::begin();
    }
    if args.file.is_dir() {
        bail!("cannot write {}: it is a folder", args.file.display());
    }
    let mut source = Source::open_with(args.from.as_deref(), common, || examine(common))?;
    if args.measure && source.is_live {
        measure(&mut source.snapshot, common);
    }
    if args.redact {
        source.redact();
    }
    let snapshot = source.warn_and_select(&common.devices);
    // A machine without a platform is worth saving: `doctor FILE` explains it.
    if snapshot.platforms.is_empty() && !common.devices.is_empty() {
        return Ok(Verdict::No);
    }
    write(&args.file, &snapshot)?;
    Ok(Verdict::Yes)
}

fn examine(common: &Common) -> anyhow::Result<Snapshot> {
    let mut status = Status::default();
    let snapshot =
        crate::doctor::examine::examine(common.timeout, EXTENT, |activity| status.show(activity))?;
    Ok(snapshot)
}

/// This comes after the trials of the examination, so that none of them disturbs it.
fn measure(snapshot: &mut Snapshot, common: &Common) {
    let mut status = Status::default();
    probe::measure(snapshot, &common.devices, common.timeout, |at| {
        if let Some(line) = measuring_line(at) {
            return status.show(line);
        }
        status.clear();
        if let Some(own) = &at.device.measurement
            && own.status != MeasurementStatus::Ok
        {
            let outcome = format!("{}: {}", own.status.words(), own.detail);
            output::warn(format_args!(
                "device {} has no figures ({outcome})",
                at.address()
            ));
        }
    });
}

/// Writes to the file or, if it is `-`, to standard output.
pub fn write(path: &Path, snapshot: &Snapshot) -> anyhow::Result<()> {
    if import::is_stdin(path) {
        return output::print(json::write(snapshot));
    }
    write_file(path, snapshot, Existing::Replace)?;
    Status::leave(format_args!(
        "Saved {} to {}.",
        machine::totals(snapshot),
        path.display()
    ));
    Ok(())
}

pub fn write_file(path: &Path, snapshot: &Snapshot, existing: Existing) -> anyhow::Result<()> {
    crate::command::atomic::write_atomically(path, &json::write(snapshot), existing)
        .with_context(|| format!("cannot write {}", path.display()))
}
