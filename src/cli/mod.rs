//! The command line: arguments, output and the exit status. Only this layer prints.

mod args;
mod command_line;
mod commands;
mod foreign;
mod help;
mod options;
mod output;
mod redaction;
mod signals;
mod slips;
mod source;
mod verdict;

use std::process::ExitCode;

use clap::CommandFactory;

use self::args::Cli;
use self::verdict::Outcome;

/// The exit status for wrong usage, and for anything else that keeps a command from answering.
const ERROR_STATUS: u8 = 2;

pub fn main() -> ExitCode {
    let outcome = run();
    crate::probe::examine::remove_trial_folders();
    match outcome {
        Ok(verdict) => ExitCode::from(verdict as u8),
        Err(error) => {
            output::error(&error);
            ExitCode::from(ERROR_STATUS)
        }
    }
}

fn run() -> Outcome {
    // No shell of Windows expands `nodes\*.json`, so `wild` does that there.
    let cli = args::parse(wild::args_os().collect())?;
    output::choose_colors(cli.common.color);
    match cli.command {
        Some(command) => command.run(&cli.common, Cli::command),
        None => commands::explore::run(&cli.explore, &cli.common),
    }
}
