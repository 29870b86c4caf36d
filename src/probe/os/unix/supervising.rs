//! Starting and ending workers, and reading how they ended.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};

use humansize::{BINARY, format_size};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group, setsid};

use crate::probe::event::WorkerExit;
use crate::snapshot::{Failure, FailureKind};

/// The signals that a process gets for its own mistakes. Any other comes from a person, the
/// out-of-memory killer, a resource limit or a sandbox.
const CRASH_SIGNALS: [i32; 6] = [
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGABRT,
    libc::SIGTRAP,
];

/// A worker and the processes that its drivers started. Dropping this kills them all.
pub struct ProcessFamily(Pid);

impl ProcessFamily {
    pub fn of(worker: &Child) -> io::Result<Self> {
        Ok(Self(Pid::from_child(worker)))
    }
}

impl Drop for ProcessFamily {
    fn drop(&mut self) {
        // This fails when all of them have ended already.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// A command that starts this very program, away from the terminal and in a group of its own.
pub fn worker_command(tracer: &[String]) -> io::Result<Command> {
    keep_exit_statuses();
    let mut command = Command::new(own_program()?);
    command.arg0("clexplore");
    if let [program, arguments @ ..] = tracer {
        command = Command::new(program);
        command.args(arguments).arg(own_program()?);
    }
    // The hook also makes the standard library use `fork`. With `vfork`, a Ctrl-Z that stops the
    // child before its `exec` would freeze this process in a state that `fg` cannot end.
    // SAFETY: `setsid` is async-signal-safe, and the hook does nothing else.
    unsafe {
        command.pre_exec(|| Ok(setsid().map(drop)?));
    }
    Ok(command)
}

/// A parent may have left SIGCHLD ignored. The system would then throw away our workers' statuses.
fn keep_exit_statuses() {
    // SAFETY: the default action needs no handler, and nothing else here uses this signal.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

/// The file of the running program, even after an upgrade has replaced or removed it.
#[cfg(target_os = "linux")]
fn own_program() -> io::Result<PathBuf> {
    // The kernel's link still leads to the old file. The ordinary path is better while it
    // exists, because it gives the process its name in `top`.
    let path = std::env::current_exe()?;
    Ok(if path.exists() {
        path
    } else {
        PathBuf::from("/proc/self/exe")
    })
}

#[cfg(not(target_os = "linux"))]
fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn worker_exit(status: ExitStatus) -> WorkerExit {
    match (status.signal(), status.code()) {
        (Some(signal), _) if CRASH_SIGNALS.contains(&signal) => {
            WorkerExit::Failed(Failure::new(FailureKind::Crashed, signal_name(signal)))
        }
        (Some(signal), _) => WorkerExit::FromOutside(signal_name(signal)),
        (None, Some(0) | None) => WorkerExit::Success,
        (None, Some(code)) => WorkerExit::Failed(Failure::new(
            FailureKind::Exited,
            format!("exit status {code}"),
        )),
    }
}

fn signal_name(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => name.to_owned(),
        None => format!("signal {signal}"),
    }
}

/// Describes each resource limit that is so low that a healthy driver may fail under it.
pub fn tight_limits() -> Vec<String> {
    const GIB: u64 = 1 << 30;
    const MIB: u64 = 1 << 20;
    let sizes = [
        (Resource::As, 4 * GIB, "of address space (ulimit -v)"),
        (Resource::Data, GIB, "of data (ulimit -d)"),
        (Resource::Stack, MIB, "of stack (ulimit -s)"),
        (Resource::Fsize, 16 * MIB, "in a file (ulimit -f)"),
    ];
    let counts = [
        (Resource::Nofile, 64, "open files (ulimit -n)"),
        (Resource::Nproc, 128, "processes and threads (ulimit -u)"),
    ];

    let mut descriptions = Vec::new();
    for (resource, enough, unit) in sizes {
        if let Some(limit) = limit_below(resource, enough) {
            descriptions.push(format!("{} {unit}", format_size(limit, BINARY)));
        }
    }
    for (resource, enough, unit) in counts {
        if let Some(limit) = limit_below(resource, enough) {
            descriptions.push(format!("{limit} {unit}"));
        }
    }
    descriptions
}

fn limit_below(resource: Resource, enough: u64) -> Option<u64> {
    getrlimit(resource).current.filter(|limit| *limit < enough)
}
