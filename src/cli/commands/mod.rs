//! The list of commands. Each has a file of its own, with its arguments and a `run` function.

pub mod batch;
mod check;
mod completions;
mod diff;
mod doctor;
mod explain;
pub mod explore;
mod get;
mod inputs;
mod list;
mod man;
mod save;
mod show;

use clap::Subcommand;

use super::options::Common;
use super::verdict::{Outcome, Verdict};
use super::{foreign, output};
use crate::files::json;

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
    Diff(diff::DiffArgs),
    /// Tell whether a device meets requirements
    Check(check::CheckArgs),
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

impl Command {
    pub fn run(self, common: &Common) -> Outcome {
        match self {
            Self::List(args) => list::run(&args, common),
            Self::Show(args) => show::run(&args, common),
            Self::Get(args) => get::run(&args, common),
            Self::Explain(args) => explain::run(&args, common),
            Self::Save(args) => save::run(&args, common),
            Self::Diff(args) => diff::run(&args, common),
            Self::Check(args) => check::run(&args, common),
            Self::Doctor(args) => doctor::run(&args, common),
            Self::Completions { shell } => completions::run(shell),
            Self::Man => man::run(),
            Self::Schema => output::print(json::schema()).map(|()| Verdict::Yes),
            Self::Oclinfo(args) => foreign::oclinfo(&args, common),
        }
    }
}
