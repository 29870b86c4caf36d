//! Notes what a launcher runs. If that never reports, `doctor` knows which file to look at.

use core::ffi::c_char;

use crate::format::{ADDRESS_VARIABLE, FILE_STEM, Kind};
use crate::linker::Original;
use crate::log;
use crate::redirect::{Registers, redirect};
use crate::system::{self, Environment, KeptErrno, text_at};

static EXECVE: Original = Original::new(c"execve");
static EXECV: Original = Original::new(c"execv");
static EXECVP: Original = Original::new(c"execvp");

/// These functions are called after `vfork`, where the dynamic linker must not be asked for them.
pub fn prepare() {
    for original in [&EXECVE, &EXECV, &EXECVP] {
        original.address();
    }
}

redirect!(execve => route_execve);
redirect!(execv => route_execv);
redirect!(execvp => route_execvp);

extern "C" fn route_execve(&[path, _, environment]: &Registers, _: usize) -> usize {
    // SAFETY: the third argument of `execve` is an environment.
    note(path, unsafe { Environment::at(environment) });
    EXECVE.address()
}

extern "C" fn route_execv(&[path, ..]: &Registers, _: usize) -> usize {
    note(path, Environment::own());
    EXECV.address()
}

extern "C" fn route_execvp(&[name, ..]: &Registers, _: usize) -> usize {
    note(name, Environment::own());
    EXECVP.address()
}

fn note(path: usize, environment: Environment) {
    if !log::is_open() {
        return;
    }
    let _errno = KeptErrno::new();
    let value_of = |name| environment.value_of(name).unwrap_or_default();
    let mut parts_of_preload = value_of(c"LD_PRELOAD").windows(FILE_STEM.len());
    let keeps_watcher = parts_of_preload.any(|part| part == FILE_STEM.as_bytes())
        && !value_of(ADDRESS_VARIABLE).is_empty();
    let mut buffer = [0; _];
    let texts = [
        // SAFETY: the first argument of each of these functions is a string.
        unsafe { text_at(path as *const c_char) },
        system::working_folder(&mut buffer),
        value_of(c"LD_LIBRARY_PATH"),
    ];
    log::tally(Kind::Starting, &[keeps_watcher.into()], &texts);
}
