//! What a worker does to its own process.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;

use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

pub const NULL_DEVICE: &CStr = c"NUL";

pub fn duplicate_stream(stream: impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Makes the process ready for drivers that crash, which must open no dialog box.
pub fn prepare_worker() {
    // SAFETY: the call takes no pointers, and any mode is valid.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    }
}

/// Ends this process without running any driver's code. The job object ends the rest.
pub fn end_family() -> ! {
    exit_at_once(1)
}

/// Every gentler way to end, even `_exit`, still runs the clean-up code of each DLL.
pub fn exit_at_once(status: u8) -> ! {
    // SAFETY: the handle of the current process is always valid.
    unsafe {
        TerminateProcess(GetCurrentProcess(), status.into());
    }
    std::process::abort()
}
