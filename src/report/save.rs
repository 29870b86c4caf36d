//! `clexplore save`: writes a snapshot, which every command can read later or on another machine.

use std::path::PathBuf;

use anyhow::bail;

use crate::command::options::Common;
use crate::command::output::Status;
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::command::{redaction, saving};
use crate::doctor::examine;
use crate::probe::Extent;
use crate::snapshot::Snapshot;

const EXAMPLES: &str = "\
Examples:
  clexplore save before-upgrade.json
  ssh node17 clexplore save --works --measure - > node17.json
  clexplore save --redact --from mine.json for-the-bug-report.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SaveArgs {
    /// The file to write, or - for standard output
    file: PathBuf,
    /// Remove the names of users and hosts, private folders, UUIDs, and IP and MAC addresses
    #[arg(long)]
    redact: bool,
    /// Also build and run a small kernel on each device, and record whether it works
    #[arg(long, conflicts_with = "from")]
    works: bool,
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
    let mut source = Source::open_with(args.from.as_deref(), common, || {
        examine_machine(args.works, common)
    })?;
    // This comes after the trials of the examination, so that none of them disturbs it.
    if args.measure && !common.needs_speeds() {
        source.measure(&common.devices, common);
    }
    if args.redact {
        source.redact();
    }
    let snapshot = source.warn_and_select(&common.devices);
    // A machine without a platform is worth saving: `doctor FILE` explains it.
    if snapshot.platforms.is_empty() && !common.devices.is_empty() {
        return Ok(Verdict::No);
    }
    saving::write(&args.file, &snapshot)?;
    Ok(Verdict::Yes)
}

fn examine_machine(self_test: bool, common: &Common) -> anyhow::Result<Snapshot> {
    let mut status = Status::default();
    let extent = Extent {
        self_test,
        ..saving::EXTENT
    };
    let snapshot = examine::examine(common.timeout, extent, |activity| status.show(activity))?;
    Ok(snapshot)
}
