//! The library that `doctor -- PROGRAM` preloads into a program, to see what it does with OpenCL.
//!
//! It stands in for some twenty functions of the API, passes each call on, and keeps a tally in
//! memory that it shares with `doctor`. So the tally is whole however the program ends.
//!
//! It lives in other people's programs. It keeps no descriptor, starts no thread, takes no lock of
//! its own and prints nothing, and where nobody listens it only passes calls on. `build.rs` compiles
//! it without the standard library.
#![allow(
    unsafe_code,
    reason = "it passes on the calls of a program that is written in C"
)]
#![no_std]
#![cfg(all(
    target_os = "linux",
    target_env = "gnu",
    target_pointer_width = "64",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]

mod calls;
mod connection;
mod devices;
mod exec;
mod format;
mod linker;
mod loaders;
mod log;
mod observers;
mod redirect;
mod surroundings;
mod system;
mod table;
mod thread;

use core::ffi::c_char;
use core::sync::atomic::{AtomicBool, Ordering};

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = start;

#[used]
#[unsafe(link_section = ".fini_array")]
static DESTRUCTOR: extern "C" fn() = linker::note_failed_open;

/// Other libraries' constructors may run before this one and call into it, so their calls start it too.
extern "C" fn start() {
    static HAS_STARTED: AtomicBool = AtomicBool::new(false);
    if HAS_STARTED.load(Ordering::Relaxed) || HAS_STARTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let _errno = system::KeptErrno::new();
    linker::prepare();
    exec::prepare();
    let is_linked_to_opencl = loaders::prepare();
    if let Some(memory) = connection::ask_for_log()
        && thread::prepare()
    {
        log::begin(memory, system::executable());
        if is_linked_to_opencl {
            surroundings::report();
        }
    }
}

/// AddressSanitizer refuses to start behind a preloaded library, unless it is told not to check.
#[unsafe(no_mangle)]
extern "C" fn __asan_default_options() -> *const c_char {
    format::SANITIZER_OPTION.as_ptr()
}

/// Cargo compiles this library too, for the lints alone, and then it needs no handler.
#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    system::abort()
}
