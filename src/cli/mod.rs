//! Arguments, and a small file for each command. Only this layer prints, and it decides the exit code.

mod args;
mod check;
mod completions;
mod diff;
mod doctor;
mod explain;
mod explore;
mod fleet;
mod foreign;
mod get;
mod list;
mod man;
mod output;
mod save;
mod show;
mod signals;
mod source;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command};

/// What a command that ran to its end has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Yes = 0,
    No = 1,
}

impl From<bool> for Verdict {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

type Outcome = anyhow::Result<Verdict>;

pub fn main() -> ExitCode {
    match run() {
        Ok(verdict) => ExitCode::from(verdict as u8),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run() -> Outcome {
    let Cli {
        command,
        explore,
        common,
    } = Cli::parse_from(foreign::translate(std::env::args_os().collect())?);
    output::choose_colors(common.color);
    match command {
        None => explore::run(&explore, &common),
        Some(Command::List(args)) => list::run(&args, &common),
        Some(Command::Show(args)) => show::run(&args, &common),
        Some(Command::Get(args)) => get::run(&args, &common),
        Some(Command::Explain(args)) => explain::run(&args, &common),
        Some(Command::Save(args)) => save::run(&args, &common),
        Some(Command::Diff(args)) => diff::run(&args, &common),
        Some(Command::Check(args)) => check::run(&args, &common),
        Some(Command::Doctor(args)) => doctor::run(&args, &common),
        Some(Command::Completions { shell }) => completions::run(shell),
        Some(Command::Man) => man::run(),
        Some(Command::Schema) => output::print(crate::files::json::schema()).map(|()| Verdict::Yes),
        Some(Command::Oclinfo(args)) => foreign::oclinfo(&args, &common),
    }
}
