//! The definition of the command line. The parser, the help, the man page and the completions are
//! all made from it.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};

use super::commands::Command;
use super::{command_line, help};
use crate::command::options::Common;
use crate::explorer::command;

const USAGE: &str = "clexplore [OPTIONS] [FILE]...\n       clexplore <COMMAND> [OPTIONS]";

const EXAMPLES: &str = "\
Examples:
  clexplore                                 explore this machine
  clexplore report.txt                      explore someone's clinfo output
  clexplore --kernel blur.cl -D RADIUS=4    explore with your kernels built on each device
  clexplore doctor                          find out why a GPU is missing
  clexplore show --brief -d gpu             print the GPU's main limits
  clexplore get max-compute-units -d 0:0    print one value for a script
  clexplore check type=gpu cl_khr_fp64      test for a GPU with doubles
  clexplore diff nodes/                     find the machines that differ

Flags of other tools:
  clinfo:   -l, --raw, --prop TEXT, -a
  oclinfo:  -np/--num-platforms, -nd/--num-devices, -ps/--platforms,
            -ds/--devices, -pds/--platforms-devices, -cl

Exit status:
  0  The command did its job, even if one driver failed beside a working one.
  1  The answer is no: there is no platform, something differs, or a check failed.
  2  The command line is wrong, or a file cannot be read or written.

Environment:
  NO_COLOR switches colours off. The loader and the drivers read their own
  variables, such as OCL_ICD_VENDORS, as they would in any application.";

/// Explore OpenCL platforms and devices
///
/// Without a command, clexplore opens its explorer on this machine or on the given reports. If the
/// output is not a terminal, it prints what `show` prints instead.
#[derive(Parser)]
#[command(version, args_override_self = true, max_term_width = 110)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub explore: command::ExploreArgs,
    #[command(flatten)]
    pub common: Common,
}

/// Ends the process if the arguments ask for help, or if the parser refuses them.
pub fn parse(arguments: Vec<OsString>) -> anyhow::Result<Cli> {
    let definition = help::arrange(Cli::command());
    let arguments = command_line::rewrite(arguments, &definition)?;
    let matches = definition.get_matches_from(arguments);
    let mut cli = Cli::from_arg_matches(&matches)?;
    cli.common.timeout_was_given =
        matches.value_source("timeout") == Some(ValueSource::CommandLine);
    Ok(cli)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        help::arrange(Cli::command()).debug_assert();
    }

    #[test]
    fn every_command_is_in_a_group_of_the_help() {
        let definition = Cli::command();
        let titles: Vec<_> = help::groups(&definition)
            .into_iter()
            .map(|(title, _)| title)
            .collect();
        assert!(
            !titles.contains(&help::UNGROUPED),
            "add the new command to GROUPS in src/cli/help.rs"
        );
    }

    #[test]
    fn a_build_gets_more_time_unless_a_timeout_is_given() {
        for (line, seconds) in [
            ("clexplore list", 120),
            ("clexplore list --timeout 15", 15),
            ("clexplore --timeout 3 list", 3),
            ("clexplore --timeout 3", 3),
        ] {
            let cli = parse(line.split(' ').map(OsString::from).collect()).unwrap();
            assert_eq!(cli.common.build_timeout().as_secs(), seconds, "{line}");
        }
    }

    #[test]
    fn what_follows_a_command_is_left_alone() {
        let mut definition = Cli::command();
        for name in ["doctor", "run", "build", "table", "common", "audit"] {
            if definition.find_subcommand(name).is_none() {
                definition = definition.subcommand(clap::Command::new(name));
            }
            let line = ["clexplore", name, "-a", "--", "clinfo", "-l", "list", "-h"];
            let line = line.map(OsString::from).to_vec();
            let rewritten = command_line::rewrite(line.clone(), &definition).unwrap();
            assert_eq!(rewritten, line);
        }
    }
}
