//! The definition of the command line. The parser, the help, the man page and the completions are
//! all made from it.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::bail;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use strsim::damerau_levenshtein;

use super::commands::Command;
use super::{foreign, help};
use crate::command::options::Common;
use crate::command::output;
use crate::explorer::command;
use crate::run;
use crate::snapshot::select::Selector;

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
  variables, such as OCL_ICD_VENDORS, as they would in any application.
  CLEXPLORE_WORKER_LOG names a file that gets each call into a driver and its answer.";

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
    let mut definition = with_devices_on_each_command(help::arrange(Cli::command()));
    let arguments = foreign::translate(arguments, &definition);
    let matches = definition
        .try_get_matches_from_mut(&arguments)
        .unwrap_or_else(|error| {
            if error.use_stderr() && is_for_eval(&arguments) {
                let _ = output::print(run::command::FAILING_LINE);
            }
            with_owner_of_option(error, &definition).exit()
        });
    let mut cli = Cli::from_arg_matches(&matches)?;
    cli.common.timeout_was_given =
        matches.value_source("timeout") == Some(ValueSource::CommandLine);
    match matches.subcommand() {
        Some((name, after_name)) => {
            refuse_explorers_values(name, &matches, &definition)?;
            let devices = after_name.get_many::<Selector>("devices");
            cli.common
                .devices
                .extend(devices.into_iter().flatten().cloned());
        }
        None => refuse_command_among_files(&matches, &definition)?,
    }
    Ok(cli)
}

fn is_for_eval(arguments: &[OsString]) -> bool {
    let own = || arguments.iter().take_while(|word| *word != "--");
    own().any(|word| word == "run") && own().any(|word| word == "--print")
}

/// If `-d` were global, one after the command would cancel one before it, instead of adding to it.
fn with_devices_on_each_command(definition: clap::Command) -> clap::Command {
    let is_devices = |option: &&clap::Arg| option.get_id() == "devices";
    let devices = definition.get_arguments().find(is_devices).cloned();
    let make_local = |option: clap::Arg| match is_devices(&&option) {
        true => option.global(false),
        false => option,
    };
    definition.mut_args(make_local).mut_subcommands(|command| {
        let has_own = command.get_arguments().any(|option| is_devices(&option));
        let missing = devices.clone().filter(|_| !has_own);
        command.args(missing).mut_args(make_local)
    })
}

/// Says which command takes an option that was given without one, as in `clexplore --brief`.
fn with_owner_of_option(mut error: clap::Error, definition: &clap::Command) -> clap::Error {
    let typed = error
        .get(ContextKind::InvalidArg)
        .map(ContextValue::to_string);
    let is_typed = |option: &clap::Arg| option.get_long().map(|long| format!("--{long}")) == typed;
    let mut commands = definition.get_subcommands();
    if error.kind() == ErrorKind::UnknownArgument
        && let Some(owner) = commands.find(|command| command.get_arguments().any(is_typed))
        && let Some(typed) = &typed
    {
        let tip = format!("it needs its command, as in `clexplore {owner} {typed}`");
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}

/// The command would ignore a file or a kernel that stands before it.
fn refuse_explorers_values(
    name: &str,
    matches: &ArgMatches,
    definition: &clap::Command,
) -> anyhow::Result<()> {
    for option in definition.get_arguments() {
        let id = option.get_id().as_str();
        let is_common = option.is_global_set() || id == "devices";
        if !is_common && option.get_action().takes_values() && matches.contains_id(id) {
            let what = option
                .get_long()
                .map_or("a file".into(), |long| format!("--{long}"));
            bail!(
                "{what} stands before the command; `clexplore {name} --help` shows what it takes"
            );
        }
    }
    Ok(())
}

/// The parser takes a command for a file if it is misspelled, or follows a file.
fn refuse_command_among_files(
    matches: &ArgMatches,
    definition: &clap::Command,
) -> anyhow::Result<()> {
    let files = matches.get_many::<PathBuf>("files").into_iter().flatten();
    for file in files.filter(|file| !file.exists()) {
        let typed = file.to_string_lossy();
        let names = definition.get_subcommands().map(clap::Command::get_name);
        match names
            .map(|name| (damerau_levenshtein(name, &typed), name))
            .min()
        {
            Some((0, name)) => bail!(
                "a file stands before the command; it goes after it, as `clexplore {name} --help` shows"
            ),
            // One letter in four may be wrong.
            Some((distance, name)) if distance <= name.len().div_ceil(4) => {
                bail!("'{typed}' is neither a file nor a command; did you mean `clexplore {name}`?")
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        with_devices_on_each_command(help::arrange(Cli::command())).debug_assert();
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
    fn other_tools_flags_are_translated_only_in_place_of_a_command() {
        for (line, translated) in [
            ("run -d gpu mpirun -np 4", "run -d gpu mpirun -np 4"),
            ("-d gpu show -a", "-d gpu show -a"),
            ("doctor -- clinfo -l", "doctor -- clinfo -l"),
            ("-l -- -a", "list --format=clinfo -- -a"),
            ("-d run -l -a --raw", "list --format=raw -d run"),
            ("--brief --human", "show --brief"),
            (
                "x --prop=run -A",
                "show --format=raw --deep x --prop=run --all",
            ),
            ("-ds -cl", "__oclinfo --device-fields --cl-names"),
        ] {
            let words = |line: &str| -> Vec<OsString> {
                let words = ["clexplore"].into_iter().chain(line.split(' '));
                words.map(OsString::from).collect()
            };
            assert_eq!(
                foreign::translate(words(line), &Cli::command()),
                words(translated)
            );
        }
    }
}
