//! The hidden command that oclinfo's flags, such as `-pds`, are translated to.

use std::path::PathBuf;

use anyhow::bail;

use crate::command::options::Common;
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::document::Text;
use crate::import::formats::oclinfo;
use crate::import::formats::oclinfo::Layout;
use crate::probe::Extent;

#[derive(clap::Args)]
#[command(override_usage = "clexplore [-np] [-nd] [-ps] [-ds] [-pds] [-cl] [FILE]")]
pub struct OclinfoArgs {
    file: Option<PathBuf>,
    #[arg(long)]
    platform_fields: bool,
    #[arg(long)]
    device_counts: bool,
    #[arg(long)]
    device_fields: bool,
}

/// Like oclinfo, it succeeds even where there is no platform.
pub fn run(args: &OclinfoArgs, common: &Common) -> Outcome {
    if common.json {
        bail!("oclinfo's flags have no JSON form; use --json without them");
    }
    let source = Source::open(args.file.as_deref(), Extent::default(), common)?;
    let snapshot = source.warn_and_select(&common.devices);
    let layout = Layout {
        platform_fields: args.platform_fields,
        device_counts: args.device_counts || args.device_fields,
        device_fields: args.device_fields,
        cl_names: common.cl_names,
    };
    let lines = oclinfo::write(&snapshot, layout)
        .into_iter()
        .map(|line| format!("{}\n", Text::from(line)));
    output::print(lines.collect::<String>())?;
    Ok(Verdict::Yes)
}
