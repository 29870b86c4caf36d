//! The command line. It drives the parser, the help, the man page and the completions.

use std::path::Path;

use clap::{CommandFactory, Parser};

use super::commands::{Command, explore};
use super::options::Common;

const EXAMPLES: &str = "\
Examples:
  clexplore                                 explore this machine
  clexplore report.txt                      explore someone's clinfo output
  clexplore show --brief -d gpu             the GPU's main limits
  clexplore get max-compute-units -d 0:0    one bare value
  clexplore check type=gpu cl_khr_fp64      is there such a device?
  clexplore diff nodes/                     find the odd machine out
  clexplore doctor                          why is my GPU missing?

Flags of other tools:
  clinfo:   -l, --raw, --prop TEXT, -a
  oclinfo:  -np/--num-platforms, -nd/--num-devices, -ps/--platforms,
            -ds/--devices, -pds/--platforms-devices, -cl

Exit status:
  0  done, even if a driver failed beside a working one
  1  the answer is no: no platform, a difference, a requirement unmet
  2  wrong usage, or a file that cannot be read or written

Environment:
  NO_COLOR switches colours off. The loader and the drivers read their own
  variables, such as OCL_ICD_VENDORS, as they would in any application.";

/// Explore OpenCL platforms and devices
///
/// Without a command, opens the explorer on this machine or on the given reports, or prints what `show` prints if the
/// output is no terminal.
#[derive(Parser)]
#[command(version, args_override_self = true, after_help = EXAMPLES, max_term_width = 110, override_usage = "clexplore [OPTIONS] [FILE]...\n       clexplore <COMMAND> [OPTIONS]")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub explore: explore::Args,
    #[command(flatten)]
    pub common: Common,
}

/// Takes a file that does not exist for a command, if there is one of nearly that name.
pub fn refuse_misspelled_command(path: &Path) -> anyhow::Result<()> {
    let (command, typed) = (Cli::command(), path.to_string_lossy());
    let names = command
        .get_subcommands()
        .filter(|it| !it.is_hide_set())
        .map(clap::Command::get_name);
    match names.min_by_key(|name| strsim::damerau_levenshtein(name, &typed)) {
        Some(near) if strsim::damerau_levenshtein(near, &typed) <= near.len().div_ceil(4) => {
            anyhow::bail!(
                "'{typed}' is neither a file nor a command; did you mean `clexplore {near}`?"
            )
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }
}
