//! Why a program could not be examined.

use std::io;

use crate::doctor::examine::conditions::TrialError;
use crate::probe::ProbeError;

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("cannot run {name}")]
    CannotRun { name: String, source: io::Error },
    #[error("there is no running process with the id {0}")]
    NoProcess(u32),
    #[error("cannot make a temporary folder for the program's output")]
    NoFolder(#[source] io::Error),
    #[error(
        "cannot set up the watcher, which needs a folder of this user's that code can run from"
    )]
    NoWatcher(#[source] io::Error),
    #[error(transparent)]
    Probe(#[from] ProbeError),
    #[error(transparent)]
    Trial(#[from] TrialError),
}
