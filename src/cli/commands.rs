//! The list of commands. Each has a module of its own, with its arguments and a `run` function.

use clap::Subcommand;

use super::{completions, foreign, man};
use crate::command::options::Common;
use crate::command::output;
use crate::command::verdict::{Outcome, Verdict};
use crate::fleet::{common, diff, table};
use crate::import::json;
use crate::report::{explain, get, list, oclinfo, save, show};
use crate::{audit, check, doctor, kernels, measure, run};

#[derive(Subcommand)]
pub enum Command {
    /// List the platforms, the devices and any driver that failed
    List(list::ListArgs),
    /// Print a report of what each device can do
    Show(show::command::ShowArgs),
    /// Print one exact value for each device, for use in scripts
    Get(get::GetArgs),
    /// Explain a query, constant, extension, error or code of doctor
    Explain(explain::command::ExplainArgs),
    /// Measure each device's speed, in about a second
    Measure(measure::command::MeasureArgs),
    /// Save everything that is known about this machine as JSON
    Save(save::SaveArgs),
    /// Show what differs between devices, machines or a fleet
    Diff(diff::command::DiffArgs),
    /// Print a row for each device of any number of machines
    Table(table::command::TableArgs),
    /// Show what a program may rely on across all devices
    Common(common::command::CommonArgs),
    /// Check what devices report against the OpenCL specification
    Audit(audit::command::AuditArgs),
    /// Check whether there is a device that meets your requirements
    Check(check::command::CheckArgs),
    /// Say why a device is missing or broken, and how to fix it
    Doctor(doctor::command::DoctorArgs),
    /// Build your OpenCL C or SPIR-V on each device, and show what its kernels need
    Build(kernels::command::BuildArgs),
    /// Run a program so that it sees only the devices that you choose
    Run(run::command::RunArgs),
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
            Self::Show(args) => show::command::run(&args, common),
            Self::Get(args) => get::run(&args, common),
            Self::Explain(args) => explain::command::run(&args, common),
            Self::Measure(args) => measure::command::run(&args, common),
            Self::Save(args) => save::run(&args, common),
            Self::Diff(args) => diff::command::run(&args, common),
            Self::Table(args) => table::command::run(&args, common),
            Self::Common(args) => common::command::run(&args, common),
            Self::Audit(args) => audit::command::run(&args, common),
            Self::Check(args) => check::command::run(&args, common),
            Self::Doctor(args) => doctor::command::run(&args, common),
            Self::Build(args) => kernels::command::run(&args, common),
            Self::Run(args) => run::command::run(&args, common),
            Self::Completions { shell } => completions::run(shell, &definition()),
            Self::Man => man::run(definition()),
            Self::Schema => output::print(json::SCHEMA).map(|()| Verdict::Yes),
            Self::Oclinfo(args) => oclinfo::run(&args, common),
        }
    }
}
