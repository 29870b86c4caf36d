//! What the probe does differently on each operating system.
//!
//! `unix` and `windows` offer the same functions. In each, `supervising` serves the process that
//! the user started, `working` serves a worker, and `libraries` asks the dynamic linker.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub use system::libraries::{LOADER_NAME, file_holding, file_of_loaded, read_word};
pub use system::supervising::{ProcessFamily, tight_limits, worker_command, worker_exit};
pub use system::working::{duplicate_stream, end_family, prepare_worker};

/// Whether a loader can be told to load one driver alone. Those of Windows and macOS cannot.
pub const CAN_LOAD_ONE_DRIVER: bool = cfg!(all(unix, not(target_os = "macos")));

/// Leaves the drivers nothing to read, and sends what they print to standard error.
pub fn detach_stdio() -> std::io::Result<()> {
    // SAFETY: the path is a C string, and only the standard descriptors are replaced, which stay
    // open.
    let failed = unsafe {
        let nothing = libc::open(system::working::NULL_DEVICE.as_ptr(), libc::O_RDONLY);
        libc::dup2(nothing, 0) < 0 || libc::dup2(2, 1) < 0
    };
    if failed {
        Err(std::io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Ends this process at once, without running any driver's clean-up code.
pub fn exit_without_unloading() -> ! {
    // SAFETY: a null stream asks `fflush` for all streams, so that what a driver printed with
    // `printf` is not lost. `_exit` takes no pointers.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(0)
    }
}
