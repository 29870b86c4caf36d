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

const FLAGS: &str = "\
Flags of oclinfo:
  -np,  --num-platforms      print the number of platforms
  -nd,  --num-devices        also print each platform's number of devices
  -ps,  --platforms          print the platforms' fields
  -ds,  --devices            print the devices' fields
  -pds, --platforms-devices  print the fields of both
  -cl                        use CL_ names";

#[derive(clap::Args)]
#[command(after_help = FLAGS)]
#[command(override_usage = "clexplore [-np] [-nd] [-ps] [-ds] [-pds] [-cl] [FILE]")]
pub struct OclinfoArgs {
    /// Read this snapshot or report instead of this machine; - is standard input
    file: Option<PathBuf>,
    #[arg(long, hide = true)]
    platform_fields: bool,
    #[arg(long, hide = true)]
    device_counts: bool,
    #[arg(long, hide = true)]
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
