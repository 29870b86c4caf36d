//! Examines the machine as one application sees it.
//!
//! First the application is watched, to learn its loader, its libraries and its variables. Then the
//! usual examination runs with all of those, so that every rule applies to the application's view.
//! Where that cannot be done, the machine is examined as it is, beside what the watching showed.

mod credentials;
mod environment;
mod error;
mod interrupts;
mod launch;
mod observation;
mod running;
mod unwatched;
mod watched;
mod watcher;

use std::thread;
use std::time::Duration;

use self::credentials::Credentials;
use self::error::ProgramError;
pub use self::launch::{ProgramRun, run};
use self::observation::ProgramObservation;
use self::running::RunningProcess;
use crate::doctor::examine::conditions::Conditions;
use crate::doctor::examine::rounds::{examine_under, make_trials};
use crate::probe::Extent;
use crate::probe::host::system::recorded_variables;
use crate::snapshot::{Snapshot, Trial, TrialKind};

/// Examines the view of a program that has been watched.
pub fn examine_run(
    run: &ProgramRun,
    timeout: Duration,
    extent: Extent,
    status: &mut (dyn FnMut(&str) + Send),
) -> Result<Snapshot, ProgramError> {
    let observation = watched::observe(run);
    let mut snapshot = examine_view(&observation, timeout, extent, status)?;
    let usage = run.log.usage(&snapshot);
    if let Some(host) = &mut snapshot.host
        && let Some(program) = &mut host.program
    {
        program.usage = usage;
        if let Some(credentials) = &observation.credentials {
            let nodes = host.nodes.iter().map(|node| node.path.clone());
            let closed = nodes.filter(|path| credentials.may_open(path) == Some(false));
            program.closed_nodes = closed.collect();
        }
    }
    Ok(snapshot)
}

/// Examines the view of a process that is running already. The process is only read about.
pub fn examine_process(
    pid: u32,
    timeout: Duration,
    extent: Extent,
    status: &mut (dyn FnMut(&str) + Send),
) -> Result<Snapshot, ProgramError> {
    let process = RunningProcess::find(pid).ok_or(ProgramError::NoProcess(pid))?;
    let mut snapshot = examine_view(&process.observe(), timeout, extent, status)?;
    if let Some(host) = &mut snapshot.host
        && let Some(program) = &mut host.program
    {
        process.note_unreachable_nodes(&host.nodes, program);
    }
    Ok(snapshot)
}

fn examine_view(
    observation: &ProgramObservation,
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
        view = as_user(observation.credentials.as_ref(), || {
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
