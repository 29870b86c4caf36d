//! What `--redact` does to a command's two streams.
//!
//! A command calls [`begin`] first, and `Source::redact` before it prints anything about the
//! snapshot. Standard output is then clean because it is made from the redacted snapshot. Standard
//! error also carries errors, paths and progress, so `output` passes all of it through [`scrub`].

use std::env;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::probe;
use crate::redact::{NameKind, RedactedSnapshot, Redactor};
use crate::snapshot::Snapshot;

/// The variables that tell who is running the program, also under `sudo` or in a batch job.
const VARIABLES: [(&str, NameKind); 13] = [
    ("USER", NameKind::User),
    ("LOGNAME", NameKind::User),
    ("USERNAME", NameKind::User),
    ("SUDO_USER", NameKind::User),
    ("DOAS_USER", NameKind::User),
    ("HOME", NameKind::Home),
    ("USERPROFILE", NameKind::Home),
    ("SUDO_HOME", NameKind::Home),
    ("HOST", NameKind::Host),
    ("HOSTNAME", NameKind::Host),
    ("COMPUTERNAME", NameKind::Host),
    ("USERDOMAIN", NameKind::Host),
    ("SLURMD_NODENAME", NameKind::Host),
];

/// It is global because the error that ends a command is printed after the command has returned.
static REDACTOR: Mutex<Option<Redactor>> = Mutex::new(None);

fn redactor() -> MutexGuard<'static, Option<Redactor>> {
    REDACTOR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, everything on standard error is redacted.
pub fn begin() {
    redactor().get_or_insert_with(with_local_names);
}

pub fn has_begun() -> bool {
    redactor().is_some()
}

/// Redacts a text if [`begin`] was called, and otherwise gives it back as it is.
pub fn scrub(text: &str) -> String {
    match &mut *redactor() {
        Some(redactor) => redactor.redact_text(text),
        None => text.to_owned(),
    }
}

/// The names that are found in the snapshot go from later messages too.
pub fn redact_snapshot(snapshot: &Snapshot) -> RedactedSnapshot {
    redactor()
        .get_or_insert_with(with_local_names)
        .redact_snapshot(snapshot)
}

/// This machine's names go even from a file, since people mostly redact their own.
pub fn with_local_names() -> Redactor {
    let mut redactor = Redactor::default();
    let host = probe::host::gather(&Snapshot::default());
    redactor.learn(NameKind::User, &host.user.unwrap_or_default());
    redactor.learn(NameKind::Host, &host.name.unwrap_or_default());
    for (variable, kind) in VARIABLES {
        if let Some(name) = env::var_os(variable) {
            redactor.learn(kind, &name.to_string_lossy());
        }
    }
    redactor
}
