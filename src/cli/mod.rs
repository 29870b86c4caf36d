//! The command line: arguments, dispatch and the exit status.

#[cfg(test)]
mod agreement;
mod args;
mod commands;
pub mod completions;
mod foreign;
mod help;
pub mod man;

use std::process::ExitCode;

use clap::CommandFactory;

use self::args::Cli;
use crate::command::output;
use crate::command::verdict::Outcome;
use crate::explorer;

/// The exit status for wrong usage, and for anything else that keeps a command from answering.
const ERROR_STATUS: u8 = 2;

pub fn main() -> ExitCode {
    let outcome = run();
    crate::command::scratch::remove_scratch_folders();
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
        None => explorer::command::run(&cli.explore, &cli.common),
    }
}
