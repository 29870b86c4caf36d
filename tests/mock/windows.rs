//! What the mock driver needs from Windows, and the faults that it has only there.

use std::ffi::{c_char, c_void};
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::faults::misbehave;

const PROCESS_DETACH: u32 = 0;
const PROCESS_ATTACH: u32 = 1;

unsafe extern "system" {
    fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, room: u32) -> u32;
    fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
}

static MODULE: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// `at_exit` is null when the loader only lets go of the library.
#[unsafe(export_name = "DllMain")]
extern "system" fn on_event(module: *mut c_void, reason: u32, at_exit: *const c_void) -> i32 {
    MODULE.store(module, Ordering::Relaxed);
    match reason {
        PROCESS_ATTACH => misbehave("load"),
        PROCESS_DETACH if !at_exit.is_null() => misbehave("exit"),
        _ => {}
    }
    1
}

pub fn own_path() -> PathBuf {
    let mut name = [0; 1024];
    let module = MODULE.load(Ordering::Relaxed);
    // SAFETY: the module is this library, and the buffer has the stated room.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32) };
    PathBuf::from(String::from_utf16_lossy(&name[..length as usize]))
}

pub fn is_rival_loaded() -> bool {
    // SAFETY: the name is a C string.
    !unsafe { GetModuleHandleA(c"rival.dll".as_ptr()) }.is_null()
}

pub fn act_out(misbehaviour: &str) {
    if misbehaviour == "fork" {
        leave_a_helper();
    }
}

/// Windows cannot fork, so the helper is a program that loads this library and waits in it.
fn leave_a_helper() {
    let entry = format!("{},wait_as_helper", own_path().display());
    Command::new("rundll32.exe").arg(entry).spawn().unwrap();
}

#[unsafe(no_mangle)]
extern "system" fn wait_as_helper() {
    std::thread::sleep(std::time::Duration::from_secs(3600));
}
