//! The list of commands. Each has a file of its own, with its arguments and a `run` function.

mod audit;
pub mod batch;
mod build;
mod check;
mod common;
mod completions;
mod diff;
mod doctor;
mod explain;
pub mod explore;
mod get;
mod inputs;
mod list;
mod man;
mod oclinfo;
mod run;
mod save;
mod show;
mod table;

use clap::Subcommand;

use super::options::Common;
use super::verdict::{Outcome, Verdict};
use super::{foreign, output};
use crate::files::json;

#[derive(Subcommand)]
pub enum Command {
    /// List the platforms, the devices and any driver that failed
    List(list::ListArgs),
    /// Print a report of what each device can do
    Show(show::ShowArgs),
    /// Print one exact value for each device, for use in scripts
    Get(get::GetArgs),
    /// Explain a query, constant, extension, error or code of doctor
    Explain(explain::ExplainArgs),
    /// Save everything that is known about this machine as JSON
    Save(save::SaveArgs),
    /// Show what differs between devices, machines or a fleet
    Diff(diff::DiffArgs),
    /// Print a row for each device of any number of machines
    Table(table::TableArgs),
    /// Show what a program may rely on across all devices
    Common(common::CommonArgs),
    /// Check what devices report against the OpenCL specification
    Audit(audit::AuditArgs),
    /// Check whether there is a device that meets your requirements
    Check(check::CheckArgs),
    /// Say why a device is missing or broken, and how to fix it
    Doctor(doctor::DoctorArgs),
    /// Build your OpenCL C or SPIR-V on each device, and show what its kernels need
    Build(build::BuildArgs),
    /// Run a program so that it sees only the devices that you choose
    Run(run::RunArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Print the JSON schema of a snapshot
    Schema,
    // Its name is one that no report is likely to have.
    #[command(name = foreign::OCLINFO, hide = true)]
    Oclinfo(oclinfo::OclinfoArgs),
}

impl Command {
    /// `definition` gives the whole command line, from which the man page and the completions are made.
    pub fn run(self, common: &Common, definition: fn() -> clap::Command) -> Outcome {
        match self {
            Self::List(args) => list::run(&args, common),
            Self::Show(args) => show::run(&args, common),
            Self::Get(args) => get::run(&args, common),
            Self::Explain(args) => explain::run(&args, common),
            Self::Save(args) => save::run(&args, common),
            Self::Diff(args) => diff::run(&args, common),
            Self::Table(args) => table::run(&args, common),
            Self::Common(args) => common::run(&args, common),
            Self::Audit(args) => audit::run(&args, common),
            Self::Check(args) => check::run(&args, common),
            Self::Doctor(args) => doctor::run(&args, common),
            Self::Build(args) => build::run(&args, common),
            Self::Run(args) => run::run(&args, common),
            Self::Completions { shell } => completions::run(shell, &definition()),
            Self::Man => man::run(definition()),
            Self::Schema => output::print(json::schema()).map(|()| Verdict::Yes),
            Self::Oclinfo(args) => oclinfo::run(&args, common),
        }
    }
}
