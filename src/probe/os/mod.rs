//! What the probe does differently on each operating system.
//!
//! `unix` and `windows` offer the same functions. In each, `supervising` serves the process that
//! the user started, `working` serves a worker, `libraries` asks the dynamic linker, and
//! `registrations` finds the drivers as the system's loader does.
#![allow(unsafe_code, reason = "it calls the system's C interface")]

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub use system::adapters::display_adapters;
pub use system::libraries::{LOADER_NAME, file_holding, file_of_loaded, open_driver, read_word};
pub use system::registrations::survey;
pub use system::supervising::{ProcessFamily, tight_limits, worker_command, worker_exit};
pub use system::working::{duplicate_stream, end_family, prepare_worker};

#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

/// Whether a worker can load one driver alone. The drivers of macOS are part of the system.
pub const CAN_LOAD_ONE_DRIVER: bool = !cfg!(target_os = "macos");
/// Whether variables can tell the loader which drivers to load. The loader of Windows always loads
/// all that are registered, so a worker for one driver has to go around it.
pub const CAN_RESTRICT_LOADER: bool = CAN_LOAD_ONE_DRIVER && !cfg!(windows);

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
    // `printf` is not lost.
    unsafe {
        libc::fflush(std::ptr::null_mut());
    }
    system::working::exit_at_once(0)
}
