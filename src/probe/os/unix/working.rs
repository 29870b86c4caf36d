//! What a worker does to its own process.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::process::{Resource, Rlimit, Signal, getpid, kill_process_group, setrlimit};

pub const NULL_DEVICE: &CStr = c"/dev/null";

pub fn duplicate_stream(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Makes the process ready for drivers that crash.
pub fn prepare_worker() {
    // A crash is expected here, and must leave no core file behind.
    let nothing = Rlimit {
        current: Some(0),
        maximum: Some(0),
    };
    let _ = setrlimit(Resource::Core, nothing);

    // A driver that waits for a signal must get it, whatever our parent had blocked.
    // SAFETY: all zeroes are a valid signal set, which lives through both calls.
    unsafe {
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const none, std::ptr::null_mut());
    }
}

/// Ends this process, and those that its drivers started, without running any driver's code.
pub fn end_family() -> ! {
    // The supervisor made this process the leader of a group. A worker that someone started by
    // hand may lead none, and then this fails and harms no other process.
    let _ = kill_process_group(getpid(), Signal::KILL);
    exit_at_once(1)
}

pub fn exit_at_once(status: u8) -> ! {
    // SAFETY: `_exit` takes no pointers.
    unsafe { libc::_exit(status.into()) }
}
