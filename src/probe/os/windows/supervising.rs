//! Starting and ending workers, and reading how they ended.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION,
    STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::probe::event::WorkerExit;
use crate::snapshot::{Failure, FailureKind};

/// A worker and the processes that its drivers started, held in a job object. The system kills
/// them all when this is dropped or our process ends, even if one is stuck in a DLL's start-up.
pub struct ProcessFamily {
    _job: OwnedHandle,
}

impl ProcessFamily {
    pub fn of(worker: &Child) -> io::Result<Self> {
        let job = create_job()?;
        // SAFETY: both handles are open.
        let assigned =
            unsafe { AssignProcessToJobObject(job.as_raw_handle(), worker.as_raw_handle()) };
        check(assigned)?;
        Ok(Self { _job: job })
    }
}

/// A job object that kills its processes when its last handle is closed.
fn create_job() -> io::Result<OwnedHandle> {
    // SAFETY: null pointers ask for the default security and for no name.
    let handle = unsafe { CreateJobObjectW(null(), null()) };
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and nothing else owns it.
    let job = unsafe { OwnedHandle::from_raw_handle(handle) };

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the pointer and the size are those of the structure that this class takes.
    let stored = unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    };
    check(stored)?;
    Ok(job)
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// A command that starts this very program, in a group of its own that Ctrl-C does not reach.
pub fn worker_command(_tracer: &[String]) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

pub fn worker_exit(status: ExitStatus) -> WorkerExit {
    match status.code().unwrap_or_default() {
        0 => WorkerExit::Success,
        // A crash ends the process with the code of its exception, whose highest bit is set.
        code @ ..0 => WorkerExit::Failed(Failure::new(FailureKind::Crashed, exception_name(code))),
        code => WorkerExit::Failed(Failure::new(
            FailureKind::Exited,
            format!("exit status {code}"),
        )),
    }
}

fn exception_name(code: i32) -> String {
    let name = match code {
        STATUS_ACCESS_VIOLATION => "access violation",
        STATUS_HEAP_CORRUPTION => "heap corruption",
        STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        // Despite its name, this is the code of `abort` and of every other failed self-check.
        STATUS_STACK_BUFFER_OVERRUN => "abort",
        STATUS_STACK_OVERFLOW => "stack overflow",
        _ => "exception",
    };
    format!("{name} {code:#x}")
}

/// Windows has no limits like those of `ulimit`.
pub fn tight_limits() -> Vec<String> {
    Vec::new()
}
