//! Reads which faults the mock driver is to have, and acts them out.

use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use super::system::{self, own_path};

unsafe extern "C" {
    safe fn exit(status: i32) -> !;
}

static FAULTS: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string(own_path().with_extension("faults")).unwrap_or_default());

pub fn has(fault: &str) -> bool {
    FAULTS.split_whitespace().any(|word| word == fault)
}

pub fn device_count() -> usize {
    let count = FAULTS
        .split_whitespace()
        .find_map(|word| word.strip_prefix("devices="));
    count.map_or(1, |count| count.parse().unwrap())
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
        "bomb" => {
            thread::spawn(crash_later);
        }
        other => system::act_out(other),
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
