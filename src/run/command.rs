//! `clexplore run`: starts a program that sees only the chosen devices.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, bail};

use super::confine::{ChosenDriver, SightCheck};
use super::{confine, vendors_folder};
use crate::command::options::Common;
use crate::command::output;
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::document::machine;
use crate::probe::{self, Extent};
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::select::missing_addresses;
use crate::snapshot::{DeviceAt, Snapshot, is_unsafe, loader_rules};

const EXAMPLES: &str = "\
Before it starts the program, it checks that the chosen devices and no others are visible. If that
cannot be arranged, it says so and exits with status 2. Otherwise the exit status is the program's.

Examples:
  clexplore run -d gpu -- darktable
  clexplore run -d 0:1 -- python3 train.py --epochs 3
  eval \"$(clexplore run -d rusticl --print)\"      for every program that this shell starts";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RunArgs {
    /// The program and its arguments, after --
    #[arg(
        value_name = "PROGRAM",
        trailing_var_arg = true,
        required_unless_present = "print"
    )]
    command: Vec<OsString>,
    /// Start nothing, and print the shell commands that set the variables
    #[arg(long)]
    print: bool,
}

pub fn run(args: &RunArgs, common: &Common) -> Outcome {
    if common.demo {
        bail!("`run` needs this machine's devices, so it cannot use the sample");
    }
    if common.devices.is_empty() {
        bail!("say which devices the program is to see, such as `-d gpu` or `-d 0:1`");
    }
    let source = Source::open_with(None, common, || {
        probe_with(&EnvironmentChanges::new(), common)
    })?;
    let selected = source.warn_and_select(&common.devices);
    if !selected.has_devices() || !missing_addresses(&source.snapshot, &common.devices).is_empty() {
        bail!("the program was not started, because a chosen device is not there");
    }

    let chosen: Vec<_> = selected.devices().collect();
    let changes = find_settings(&source.snapshot, &chosen, common)?;
    match args.command.split_first() {
        Some((program, arguments)) if !args.print => start(program, arguments, &changes),
        _ => output::print(shell_lines(&changes)?).map(|()| Verdict::Yes),
    }
}

/// Tries the guesses for each driver until a probe sees the chosen devices and no others.
fn find_settings(
    machine: &Snapshot,
    chosen: &[DeviceAt],
    common: &Common,
) -> anyhow::Result<EnvironmentChanges> {
    let mut drivers = confine::chosen_drivers(machine, chosen, &probe::own_variables());
    let mut folder_changes = EnvironmentChanges::new();
    if !drivers.is_empty() {
        let libraries: Vec<_> = drivers
            .iter()
            .map(|driver| driver.library.as_str())
            .collect();
        let folder =
            vendors_folder::holding(&libraries).context("cannot write a folder of .icd files")?;
        folder_changes = loader_rules::load_folder_alone(&folder);
    }

    loop {
        let mut changes = folder_changes.clone();
        for (variable, value) in drivers.iter().filter_map(|driver| driver.guesses.first()) {
            changes.insert(variable.to_string(), Some(value.clone()));
        }
        let seen = probe_with(&changes, common)?;

        let check = confine::check_sight(chosen, &seen);
        if check.unwanted.is_empty() && check.missing.is_empty() {
            return Ok(changes);
        }
        if !move_to_next_guesses(&mut drivers, machine, &seen, &check) {
            bail!("the program was not started, because {}", complaint(&check));
        }
    }
}

/// Waits for the workers' end too, so that the next process finds every device free, and the
/// program inherits no child.
fn probe_with(changes: &EnvironmentChanges, common: &Common) -> anyhow::Result<Snapshot> {
    let mut options = probe::Options::new(common.timeout, Extent::default());
    options.environment = changes.clone().into_iter().collect();
    options.until_workers_end = true;
    Ok(probe::run(&options, |_| {})?)
}

/// Drops the first guess of each driver whose devices are wrong, and says whether any had another.
fn move_to_next_guesses(
    drivers: &mut [ChosenDriver],
    machine: &Snapshot,
    seen: &Snapshot,
    check: &SightCheck,
) -> bool {
    let unwanted = check
        .unwanted
        .iter()
        .filter_map(|at| seen.driver_of(at.platform));
    let missing = check
        .missing
        .iter()
        .filter_map(|at| machine.driver_of(at.platform));
    let wrong: Vec<_> = unwanted
        .chain(missing)
        .map(|driver| &driver.library)
        .collect();

    let mut has_moved = false;
    for driver in drivers {
        if wrong.contains(&&driver.library) && driver.guesses.len() > 1 {
            driver.guesses.remove(0);
            has_moved = true;
        }
    }
    has_moved
}

fn complaint(check: &SightCheck) -> String {
    let names = |devices: &[DeviceAt]| {
        let names: Vec<_> = devices.iter().map(|at| machine::name(at.device)).collect();
        names.join(", ")
    };
    if check.unwanted.is_empty() {
        format!(
            "no setting was found that hides the other devices and keeps {}",
            names(&check.missing)
        )
    } else {
        format!(
            "it would also see {}, and no setting was found that hides it",
            names(&check.unwanted)
        )
    }
}

fn shell_lines(changes: &EnvironmentChanges) -> anyhow::Result<String> {
    let mut lines = String::new();
    for (name, value) in changes {
        lines += &match value {
            Some(value) if value.contains(is_unsafe) => {
                bail!("the value of {name} cannot be printed safely")
            }
            Some(value) => format!("export {name}={}\n", shlex::try_quote(value)?),
            None => format!("unset {name}\n"),
        };
    }
    Ok(lines)
}

fn start(program: &OsString, arguments: &[OsString], changes: &EnvironmentChanges) -> Outcome {
    let mut command = Command::new(program);
    command.args(arguments);
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Err(become_program(&mut command)).with_context(|| format!("cannot start {}", program.display()))
}

/// Replaces this process, so that the signals, the streams and the exit status are the program's.
/// It returns only with an error.
#[cfg(unix)]
fn become_program(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

/// Windows cannot replace a process, so this one waits and passes the exit status on.
#[cfg(windows)]
fn become_program(command: &mut Command) -> std::io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
