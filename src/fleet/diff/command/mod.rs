//! The `diff` command. It compares a pair of devices or machines, or sorts a fleet into groups.

mod fleet;
mod pair;

use std::path::PathBuf;

use super::DiffRules;
use crate::command::batch::refuse_repeated_stdin;
use crate::command::options::{Common, OutputFormat};
use crate::command::output;
use crate::command::verdict::Outcome;
use crate::snapshot::Property;
use crate::snapshot::property::Strictness;

const EXAMPLES: &str = "\
Examples:
  clexplore diff -d 0:0 -d 1:0       compare two devices of this machine
  clexplore diff last-month.json     compare a file with this machine
  clexplore diff old.txt new.txt     compare two machines
  clexplore diff nodes/              group a folder of machines, or three or more files";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct DiffArgs {
    /// Snapshots, reports or folders of them
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also report identifiers, PCI addresses, free memory, the kernel's version and memory sizes within 1%
    #[arg(short, long)]
    all: bool,
    /// Leave out a property, such as driver-version, cl_khr_fp16, fp32-speed or image-formats
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<String>,
    /// The output format
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

pub fn run(args: &DiffArgs, common: &Common) -> Outcome {
    let rules = rules(args)?;
    let format = common.format(args.format);
    refuse_repeated_stdin(&args.files)?;
    let is_fleet = args.files.len() > 2 || args.files.iter().any(|path| path.is_dir());
    let agree = if is_fleet {
        fleet::run(&args.files, &rules, format, common)?
    } else {
        pair::run(&args.files, &rules, format, common)?
    };
    // The answer is missing when `-d` selects nothing, which must not pass for agreement.
    if agree.is_none() && format == OutputFormat::Json {
        output::print_json(&serde_json::json!({ "same": false, "error": "nothing is selected" }))?;
    }
    Ok((agree == Some(true)).into())
}

fn rules(args: &DiffArgs) -> anyhow::Result<DiffRules> {
    let mut rules = DiffRules::new(if args.all {
        Strictness::Exact
    } else {
        Strictness::Model
    });
    for typed in &args.ignore {
        rules.ignore(Property::named(typed).map_err(anyhow::Error::msg)?);
    }
    Ok(rules)
}
