//! Reads which faults the mock driver is to have, and acts them out.

use std::ffi::{CStr, c_char, c_void};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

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
    safe fn sleep(seconds: u32) -> u32;
    safe fn raise(signal: i32) -> i32;
    safe fn exit(status: i32) -> !;
    safe fn _exit(status: i32) -> !;
}

static FAULTS: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string(own_path().with_extension("faults")).unwrap_or_default());

fn own_path() -> PathBuf {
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

pub fn has(fault: &str) -> bool {
    FAULTS.split_whitespace().any(|word| word == fault)
}

pub fn device_count() -> usize {
    let count = FAULTS
        .split_whitespace()
        .find_map(|word| word.strip_prefix("devices="));
    count.map_or(1, |count| count.parse().unwrap())
}

pub fn is_rival_loaded() -> bool {
    fs::read_to_string("/proc/self/maps").is_ok_and(|maps| maps.contains("librival.so"))
}

/// Takes a lock that one process at a time can have, and keeps it.
pub fn holds_the_lock() -> bool {
    static LOCK: LazyLock<File> =
        LazyLock::new(|| File::create(own_path().with_extension("lock")).unwrap());
    LOCK.try_lock().is_ok()
}

pub fn abort_saying(words: &str) -> ! {
    let _ = writeln!(io::stderr(), "{words}");
    std::process::abort()
}

/// Does whatever the faults say should happen at this moment.
pub fn misbehave(moment: &str) {
    if has("noisy") {
        let _ = io::stdout().write_all(b"\"End\"\nmock noise on stdout\x1b[2J\n");
        let _ = io::stderr().write_all(b"mock noise on stderr\n");
    }
    for word in FAULTS.split_whitespace() {
        match word.split_once('-') {
            Some((misbehaviour, when)) if when == moment => act_out(misbehaviour),
            _ => {}
        }
    }
}

fn act_out(misbehaviour: &str) {
    match misbehaviour {
        "crash" => crash(),
        "hang" => thread::sleep(Duration::from_secs(3600)),
        "slow" => thread::sleep(Duration::from_millis(1500)),
        "lag" => thread::sleep(Duration::from_millis(200)),
        "dawdle" => thread::sleep(Duration::from_millis(1)),
        "exit" => exit(0),
        "abort" => abort_saying("mock: giving up"),
        "killed" => {
            raise(SIGKILL);
        }
        "garble" => write_to_every_file(b"this is no message\n"),
        "fork" => leave_a_helper(),
        "bomb" => {
            thread::spawn(crash_later);
        }
        _ => {}
    }
}

fn crash() {
    // SAFETY: none. This is the crash.
    unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(0) }
}

fn crash_later() {
    thread::sleep(Duration::from_millis(300));
    crash();
}

fn write_to_every_file(bytes: &[u8]) {
    for descriptor in 3..16 {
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
