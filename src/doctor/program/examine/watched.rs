//! What a program's run shows of its loader, its libraries and its variables.

use rustix::process::geteuid;

use super::launch::ProgramRun;
use super::observation::ProgramObservation;
use super::running::{self, RunningProcess};
use super::unwatched;
use crate::doctor::program::applications;
use crate::probe::host::system_files::OWN_WORD_SIZE;
use crate::snapshot::ProgramEvidence;

pub fn observe(run: &ProgramRun) -> ProgramObservation {
    // A process that lost the watcher, as after `env -i`, can be read about while it lives.
    let survivor = || {
        let user = run.survivors.iter().find(|pid| running::uses_opencl(**pid));
        Some(RunningProcess::find(*user?)?.observe())
    };
    let mut observation = principal(run).or_else(survivor).unwrap_or_default();
    let program = &mut observation.program;
    program.name = run.name.clone();
    program.state = run.state.clone();
    program.wait_end = Some(run.wait_end);
    if program.seen_through == ProgramEvidence::Nothing && !run.log.is_silent() {
        program.seen_through = ProgramEvidence::Watcher;
    }
    if program.applications.is_empty() {
        program.applications = applications::among([&run.name].into_iter());
    }
    if run.log.callers().is_empty() {
        add_silent_executables(&mut observation, run);
    }
    observation
}

fn principal(run: &ProgramRun) -> Option<ProgramObservation> {
    let executable = run.log.principal()?;
    let mut observation = ProgramObservation::default();
    let program = &mut observation.program;
    let files = executable.libraries.loaded.iter();
    program.applications = applications::among(files.chain([&executable.path]));
    program.seen_through = ProgramEvidence::Watcher;
    program.variables_are_known = true;

    let is_own_user = executable.user_id == geteuid().as_raw();
    if !is_own_user {
        program.user = Some(running::user_name(executable.user_id));
        observation.credentials = executable.credentials;
    }
    // Another user's choice of libraries is loaded with that user's rights, or not at all.
    if is_own_user || observation.credentials.is_some() {
        observation.variables = Some(executable.variables);
    }
    observation.working_folder = Some(executable.working_folder);
    observation.libraries = executable.libraries;
    Some(observation)
}

/// The watcher never runs in an executable that the dynamic linker cannot start.
fn add_silent_executables(observation: &mut ProgramObservation, run: &ProgramRun) {
    let silent = unwatched::find(&run.name, &run.log);
    let program = &mut observation.program;
    let unstartable = silent.iter().find(|own| own.start_error.is_some());
    let unstartable = unstartable.filter(|_| program.has_failed());
    if let Some(executable) = unstartable {
        program.start_error = executable.start_error.clone();
        observation.libraries.loaded = executable.libraries.clone();
    }
    if let Some(last) = unstartable.or(silent.first())
        && observation.variables.is_none()
    {
        program.other_word_size = last.word_size.filter(|bits| *bits != OWN_WORD_SIZE);
    }
    program.unwatched = silent.into_iter().map(|own| own.record).collect();
}
