//! `clexplore save`: writes a snapshot, which every command can read later or on another machine.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::cli::options::Common;
use crate::cli::output::{self, Status};
use crate::cli::redaction;
use crate::cli::source::Source;
use crate::cli::verdict::{Outcome, Verdict};
use crate::files::{self, Existing, json};
use crate::model::Snapshot;
use crate::present::machine;
use crate::probe::{self, Extent};

const EXAMPLES: &str = "\
Examples:
  clexplore save before-upgrade.json
  ssh node17 clexplore save - > node17.json
  clexplore save --redact --from mine.json for-the-bug-report.json";

/// A snapshot holds everything but the self-test, since saving should run no kernel.
pub const EXTENT: Extent = Extent {
    deep: true,
    unadvertised: true,
    self_test: false,
    exit: false,
};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SaveArgs {
    /// The file to write, or - for standard output
    file: PathBuf,
    /// Remove the names of users and hosts, private folders and UUIDs
    #[arg(long)]
    redact: bool,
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
    let snapshot = probe::examine(common.timeout, EXTENT, |activity| status.show(activity))?;
    Ok(snapshot)
}

/// Writes to the file or, if it is `-`, to standard output.
pub fn write(path: &Path, snapshot: &Snapshot) -> anyhow::Result<()> {
    if files::is_stdin(path) {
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
    files::write_atomically(path, &json::write(snapshot), existing)
        .with_context(|| format!("cannot write {}", path.display()))
}
