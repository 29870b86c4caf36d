use anyhow::anyhow;

use crate::cli::options::{Common, OutputFormat};
use crate::cli::output;
use crate::cli::verdict::{Outcome, Verdict};
use crate::present::explain::{self, Explanation};

const EXAMPLES: &str = "\
Examples:
  clexplore explain max-mem-alloc-size
  clexplore explain cl_khr_fp16
  clexplore explain -1001
  clexplore explain 0x1010";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name in any letter case, with or without CL_, or a number
    #[arg(allow_negative_numbers = true)]
    name: String,
}

pub fn run(args: &Args, common: &Common) -> Outcome {
    let found = explain::look_up(&args.name).map_err(|unknown| anyhow!(unknown))?;
    if common.json {
        output::print_json(&serde_json::json!({ "matches": found }))?;
    } else {
        output::print_document(
            &found
                .iter()
                .flat_map(Explanation::document)
                .collect::<Vec<_>>(),
            OutputFormat::Text,
        )?;
    }
    Ok(Verdict::Yes)
}
