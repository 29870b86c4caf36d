//! `clexplore run`: starts a program that sees only the chosen devices.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, bail};

use super::settings::{self, Prober};
use crate::command::options::Common;
use crate::command::output::{self, Status};
use crate::command::source::Source;
use crate::command::verdict::{Outcome, Verdict};
use crate::doctor::{self, FindingCode, Severity};
use crate::probe::Extent;
use crate::snapshot::is_unsafe;
use crate::snapshot::loader_rules::EnvironmentChanges;
use crate::snapshot::select::missing_addresses;

/// What `--print` prints when it fails. `eval` ignores our exit status, and would succeed on nothing.
pub const FAILING_LINE: &str = "false\n";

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
    let changes = find_settings(common);
    match args.command.split_first() {
        Some((program, arguments)) if !args.print => start(program, arguments, &changes?),
        _ => {
            let lines = changes.and_then(|changes| shell_lines(&changes));
            output::print(lines.as_deref().unwrap_or(FAILING_LINE))?;
            lines.map(|_| Verdict::Yes)
        }
    }
}

fn find_settings(common: &Common) -> anyhow::Result<EnvironmentChanges> {
    if common.demo {
        bail!("`run` needs this machine's devices, so it cannot use the sample");
    }
    if common.devices.is_empty() {
        bail!("say which devices the program is to see, such as `-d gpu` or `-d 0:1`");
    }
    let mut prober = Prober::new(common.timeout);
    let source = Source::open_with(None, common, || prober.probe(&EnvironmentChanges::new()))?;
    source.warn();
    let selected = source.select(&common.devices);
    if !selected.has_devices() || !missing_addresses(&source.snapshot, &common.devices).is_empty() {
        tell_what_hides_devices(common)?;
        bail!("the program was not started, because a chosen device is not there");
    }
    let chosen: Vec<_> = selected.devices().collect();
    settings::find(&source.snapshot, &chosen, &mut prober)
}

/// Shows `doctor`'s findings. A note is among them only if it says what keeps a device away.
fn tell_what_hides_devices(common: &Common) -> anyhow::Result<()> {
    let mut status = Status::default();
    let machine = doctor::examine::examine(common.timeout, Extent::default(), |doing| {
        status.show(doing)
    })?;
    status.clear();
    for finding in doctor::diagnose(&machine, &[]).findings {
        let explains_loss = !finding.drivers.is_empty() || !finding.platforms.is_empty();
        let is_normal = finding.code == FindingCode::EmptyPlatform;
        if finding.severity != Severity::Note || explains_loss && !is_normal {
            output::tell(&doctor::view::finding(&finding));
        }
    }
    Ok(())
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
