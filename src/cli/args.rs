//! The command line. It drives the parser, the help, the man page and the completions.

use std::path::Path;
use std::time::Duration;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};

use super::{check, diff, doctor, explain, explore, foreign, get, list, save, show};
use crate::analysis::select::Selector;
use crate::present::View;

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

const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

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

#[derive(Subcommand)]
pub enum Command {
    /// Print a line for each platform, device and failed driver
    List(list::Args),
    /// Print a report
    Show(show::Args),
    /// Print one bare, exact value for each selected device
    Get(get::Args),
    /// Say what a query, constant, extension or error code means
    Explain(explain::Args),
    /// Write all that is known about this machine as JSON
    Save(save::Args),
    /// Show what differs between devices, machines or a fleet
    Diff(diff::Args),
    /// Tell whether a device meets requirements
    Check(check::Args),
    /// Say why a device is missing or broken, and how to fix it
    Doctor(doctor::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print the JSON schema of a snapshot
    Schema,
    // Its name is one that no report is likely to have.
    #[command(name = foreign::OCLINFO, hide = true)]
    Oclinfo(foreign::OclinfoArgs),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Only these devices: P:D, P, cpu, gpu, accelerator or part of a name
    #[arg(short, long = "device", value_name = "SELECTOR", global = true)]
    pub devices: Vec<Selector>,
    /// Show CL_ names and constants, and exact numbers
    #[arg(short, long, global = true)]
    pub cl_names: bool,
    /// Show sizes in bytes
    #[arg(long, global = true)]
    pub bytes: bool,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    pub color: ColorChoice,
    /// How long to wait for a driver
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds, global = true)]
    pub timeout: Duration,
    /// Use the built-in sample in place of this machine
    #[arg(long, global = true)]
    pub demo: bool,
}

/// The forms of a report that is a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Common {
    pub fn view(&self) -> View {
        View {
            api: self.cl_names,
            exact_sizes: self.cl_names || self.bytes,
        }
    }

    /// `--json` is short for `--format json`.
    pub fn format(&self, chosen: Format) -> Format {
        if self.json { Format::Json } else { chosen }
    }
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

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .filter(|it| !it.is_zero() && *it <= LONGEST_TIMEOUT)
        .ok_or("expected more than 0 and at most 86400 seconds")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Cli::command().debug_assert();
    }
}
