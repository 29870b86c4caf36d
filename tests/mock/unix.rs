//! What the mock driver needs from Linux, and the faults that it has only there.

use std::ffi::{CStr, c_char, c_void};
use std::fs;
use std::path::PathBuf;

use super::faults::misbehave;

const SIGKILL: i32 = 9;

#[repr(C)]
struct DlInfo {
    file: *const c_char,
    rest: [usize; 3],
}

unsafe extern "C" {
    fn dladdr(address: *const c_void, info: *mut DlInfo) -> i32;
    fn write(descriptor: i32, bytes: *const u8, length: usize) -> isize;
    fn fork() -> i32;
    safe fn atexit(callback: extern "C" fn()) -> i32;
    safe fn isatty(descriptor: i32) -> i32;
    safe fn sleep(seconds: u32) -> u32;
    safe fn raise(signal: i32) -> i32;
    safe fn _exit(status: i32) -> !;
}

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = on_load;

extern "C" fn on_load() {
    misbehave("load");
    atexit(on_exit);
}

extern "C" fn on_exit() {
    misbehave("exit");
}

pub fn own_path() -> PathBuf {
    let mut info = DlInfo {
        file: std::ptr::null(),
        rest: [0; 3],
    };
    // SAFETY: the address is in this library, so `dladdr` fills in its file's name.
    let name = unsafe {
        dladdr(own_path as *const c_void, &raw mut info);
        CStr::from_ptr(info.file)
    };
    PathBuf::from(name.to_string_lossy().into_owned())
}

pub fn is_rival_loaded() -> bool {
    fs::read_to_string("/proc/self/maps").is_ok_and(|maps| maps.contains("librival.so"))
}

pub fn act_out(misbehaviour: &str) {
    match misbehaviour {
        "killed" => {
            raise(SIGKILL);
        }
        "garble" => write_to_every_file(b"this is no message\n"),
        "fork" => leave_a_helper(),
        _ => {}
    }
}

/// A terminal is left alone. It can only be another test's, which this process inherited by chance.
fn write_to_every_file(bytes: &[u8]) {
    for descriptor in (3..16).filter(|descriptor| isatty(*descriptor) == 0) {
        // SAFETY: the pointer and the length are those of the slice.
        unsafe { write(descriptor, bytes.as_ptr(), bytes.len()) };
    }
}

/// The helper inherits every open file, and lives far longer than any test.
fn leave_a_helper() {
    // SAFETY: the child calls only `sleep` and `_exit`, which are async-signal-safe.
    if unsafe { fork() } == 0 {
        sleep(3600);
        _exit(0);
    }
}
