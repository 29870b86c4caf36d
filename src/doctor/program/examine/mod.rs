//! Examines the machine as one application sees it.
//!
//! First the application is watched, to learn its loader, its libraries and its variables. Then the
//! usual examination runs with all of those, so that every rule applies to the application's view.
//! Where that cannot be done, the machine is examined as it is, beside what the watching showed.

mod credentials;
mod environment;
mod error;
mod launch;
mod observation;
mod running;
mod script;

use std::ffi::OsString;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use self::credentials::Credentials;
use self::error::ProgramError;
use self::launch::LaunchedProgram;
use self::observation::ProgramObservation;
use self::running::RunningProcess;
use crate::doctor::examine::conditions::Conditions;
use crate::doctor::examine::rounds::{examine_under, make_trials};
use crate::probe::Extent;
use crate::probe::host::system::recorded_variables;
use crate::snapshot::{Program, Snapshot, Trial, TrialKind};

/// The outcome of examining a program that was started for the purpose.
pub struct ExaminedProgram {
    pub snapshot: Snapshot,
    /// The end of what it printed, unless that went straight to the terminal.
    pub output: String,
    /// The folder that it still writes its trace to, if it is still running.
    pub folder_in_use: Option<PathBuf>,
}

/// Starts a program and examines its view. The program is never stopped.
pub fn examine_command(
    command: &[OsString],
    timeout: Duration,
    extent: Extent,
    status: &mut (dyn FnMut(&str) + Send),
) -> Result<ExaminedProgram, ProgramError> {
    let mut launched = LaunchedProgram::start(command)?;
    launched.watch(timeout);
    let examined = examine_view(launched.observe(), None, timeout, extent, status);
    let ending = launched.finish();

    let mut snapshot = examined?;
    if let Some(program) = program_in(&mut snapshot) {
        program.state = ending.state;
    }
    Ok(ExaminedProgram {
        snapshot,
        output: ending.output,
        folder_in_use: ending.folder_in_use,
    })
}

/// Examines the view of a process that is running already. The process is only read about.
pub fn examine_process(
    pid: u32,
    timeout: Duration,
    extent: Extent,
    status: &mut (dyn FnMut(&str) + Send),
) -> Result<Snapshot, ProgramError> {
    let process = RunningProcess::find(pid).ok_or(ProgramError::NoProcess(pid))?;
    let credentials = process.credentials_to_take_on();
    let mut snapshot = examine_view(process.observe(), credentials, timeout, extent, status)?;
    if let Some(host) = &mut snapshot.host
        && let Some(program) = &mut host.program
    {
        process.note_unreachable_nodes(&host.nodes, program);
    }
    Ok(snapshot)
}

fn program_in(snapshot: &mut Snapshot) -> Option<&mut Program> {
    snapshot.host.as_mut()?.program.as_mut()
}

fn examine_view(
    observation: ProgramObservation,
    credentials: Option<&Credentials>,
    timeout: Duration,
    extent: Extent,
    status: &mut (dyn FnMut(&str) + Send),
) -> Result<Snapshot, ProgramError> {
    status("Loading the drivers without the program");
    let own_conditions = Conditions::of_this_process(timeout, extent);
    let baseline = own_conditions.make(Trial::new(TrialKind::WithoutProgram), &[])?;
    let mut program = observation.describe(&baseline);

    let mut view = None;
    if let Some(variables) = observation.variables_to_probe_with() {
        let mut conditions = Conditions::of_this_process(timeout, extent);
        conditions.files.variables = variables;
        program.own_variables = differing_variables(&own_conditions, &conditions);
        if program.other_word_size.is_none() {
            conditions.loader = program.loader.clone();
            let libraries = program.own_libraries.iter();
            conditions.libraries = libraries.map(|library| library.path.clone()).collect();
        }
        // A worker may well be unable to start with another program's libraries.
        let further_trials = with_shell_values(&own_conditions, &program.own_variables);
        view = as_user(credentials, || {
            let mut view = examine_under(&conditions, status).ok()?;
            if view.devices().count() < baseline.trial.devices.len() {
                make_trials(further_trials, &conditions, &mut view);
            }
            Some(view)
        });
        program.is_reproduced = view
            .as_ref()
            .is_some_and(|view| uses_loader(view, &conditions));
    }

    let mut snapshot = match view {
        Some(mut view) => {
            baseline.add_to(&mut view);
            view
        }
        None => examine_under(&own_conditions, status)?,
    };
    snapshot.host.get_or_insert_default().program = Some(program);
    Ok(snapshot)
}

fn uses_loader(view: &Snapshot, conditions: &Conditions) -> bool {
    let used = view.loader.as_ref().and_then(|loader| loader.path.as_ref());
    used.is_some() && used == conditions.loader.as_ref()
}

fn differing_variables(own: &Conditions, programs: &Conditions) -> Vec<String> {
    let mut names = recorded_variables();
    names.retain(|name| own.files.variable(name) != programs.files.variable(name));
    names.into_iter().map(String::from).collect()
}

/// A trial for each variable that the shell has and the program lacks, and one for all of them.
///
/// The other way round, a variable that only the program has is tried by the usual trials.
fn with_shell_values(shell: &Conditions, names: &[String]) -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut with_all = Trial::new(TrialKind::ShellVariable);
    for name in names {
        if let Some(value) = shell.files.variable(name) {
            trials.push(Trial::new(TrialKind::ShellVariable).setting(name, value));
            with_all = with_all.setting(name, value);
        }
    }
    if trials.len() > 1 {
        trials.push(with_all);
    }
    trials
}

/// Does the work as the program's user, where root is asking about another user.
///
/// Root must not run code that another user chose. On Linux each thread has credentials of its own,
/// which the threads and the processes that it starts inherit.
fn as_user(
    credentials: Option<&Credentials>,
    work: impl FnOnce() -> Option<Snapshot> + Send,
) -> Option<Snapshot> {
    let in_thread = || {
        if let Some(credentials) = credentials {
            credentials.take_on_in_this_thread().ok()?;
        }
        work()
    };
    let outcome = thread::scope(|scope| scope.spawn(in_thread).join());
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
