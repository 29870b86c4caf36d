//! The explorer, through a pseudo-terminal. Times include the terminal emulator's reading of each frame.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::fleet::write_nodes;
use crate::measure::{self, SETTLE, clexplore, command, milliseconds, percentile, ratio, row};
use crate::support::{Runnable, Terminal, keys};

const IDLE: Duration = Duration::from_secs(3);
/// A person takes this long to reach for a key.
const REACTION: Duration = Duration::from_millis(300);
const KEYS_MEASURED: usize = 600;
const PAGE_DOWN: &str = "\x1b[6~";
const BACKSPACE: &str = "\x7f";

pub fn run() {
    first_frame();
    idle();
    many_devices(256);
    many_devices(2560);
    folders();
}

fn first_frame() {
    // Opening a pipe that nobody writes to hangs the dynamic linker as a driver would.
    let folder = TempDir::new().unwrap();
    let library = folder.path().join("hung.so");
    command("mkfifo", &[]).arg(&library).run().exits(0);
    fs::write(
        folder.path().join("hung.icd"),
        library.as_os_str().as_encoded_bytes(),
    )
    .unwrap();
    let mut hung = clexplore(&[]);
    hung.env("OCL_ICD_VENDORS", folder.path().join(""));

    let times = (0..21).map(|_| {
        sleep(SETTLE);
        let start = Instant::now();
        let mut explorer = Terminal::start(&hung, 120, 40);
        explorer.sees("q quit");
        milliseconds(start)
    });
    let first_frame = percentile(times.collect(), 50);
    let [floor] = measure::medians(11, || [command("clinfo", &["-l"])]);
    ratio(
        "first frame with a hung driver / `clinfo -l`",
        first_frame,
        floor,
        "0.25",
    );
}

fn idle() {
    let mut explorer = Terminal::start(&clexplore(&[]), 120, 40);
    explorer
        .sees("Sections")
        .loses("probing…")
        .loses("testing…");
    measure_sensing(&mut explorer);
    explorer.press("/fp").sees("/fp");
    explorer.press(keys::ENTER).sees("Esc clear");
    measure_idling(&explorer, "idle for 3 s");
    let memory = measure::peak_megabytes(explorer.pid()).unwrap();
    row(
        "the explorer's peak memory",
        format!("{memory:.1} MB"),
        "15 MB",
    );
}

/// The share of a core that the explorer and its worker take while the Now rows are on the screen.
fn measure_sensing(explorer: &mut Terminal) {
    explorer.click("0:0 ").sees("Limits").loses("reading…");
    sleep(Duration::from_secs(1));
    let processes = [vec![explorer.pid()], explorer.workers()].concat();
    let running_time = || {
        processes
            .iter()
            .map(|pid| nanoseconds_on_cpu(*pid))
            .sum::<u64>()
    };
    let before = running_time();
    sleep(IDLE);
    let share = (running_time() - before) as f64 / IDLE.as_nanos() as f64;
    row(
        "showing a device's sensors",
        format!("{:.2}% of a core", share * 100.0),
        "2%",
    );
}

fn nanoseconds_on_cpu(pid: u32) -> u64 {
    let mut total = 0;
    for thread in fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let times = fs::read_to_string(thread.path().join("schedstat")).unwrap_or_default();
        total += times
            .split(' ')
            .next()
            .and_then(|time| time.parse().ok())
            .unwrap_or(0);
    }
    total
}

fn measure_idling(explorer: &Terminal, what: &str) {
    sleep(Duration::from_secs(1));
    let before = wake_ups(explorer.pid());
    sleep(IDLE);
    let wake_ups = wake_ups(explorer.pid()) - before;
    let workers = explorer.workers().len();
    row(
        what,
        format!("{wake_ups} wake-ups, {workers} workers"),
        "0, 0",
    );
}

/// How often the threads of a process have gone to sleep so far.
fn wake_ups(pid: u32) -> u64 {
    let mut total = 0;
    for thread in fs::read_dir(format!("/proc/{pid}/task")).unwrap() {
        let switches = measure::status_field(&thread.unwrap().path(), "voluntary_ctxt_switches");
        total += switches.unwrap_or(0);
    }
    total
}

/// The sample's first device many times over. Image formats are dropped beyond what fits in a file.
fn write_many_devices(path: &Path, count: usize) {
    let shown = clexplore(&["show", "--demo", "--json", "-d", "0"]).run();
    let mut snapshot = shown.exits(0).json();
    let device = snapshot["platforms"][0]["devices"][0].take();
    let copy = |index: usize| {
        let mut device = device.clone();
        device["index"] = index.into();
        if index >= 256 {
            device["image_formats"] = Value::Null;
        }
        device
    };
    snapshot["platforms"][0]["devices"] = (0..count).map(copy).collect();
    fs::write(path, snapshot.to_string()).unwrap();
}

fn many_devices(count: usize) {
    let folder = TempDir::new().unwrap();
    write_many_devices(&folder.path().join("many.json"), count);

    let start = Instant::now();
    let mut command = clexplore(&["many.json", "-d", "0:0"]);
    let mut explorer = Terminal::start(command.current_dir(&folder), 200, 50);
    explorer.sees("q quit");
    let opening = milliseconds(start);
    sleep(REACTION);

    let browsing = [
        vec!["j"; 60],
        vec![PAGE_DOWN, "c", "l"],
        vec!["j"; 30],
        vec!["]"; 8],
        vec!["u", "a", "a", "c", "h"],
    ];
    let where_measured = format!("{count} devices");
    measure_keys(&mut explorer, "key", &where_measured, &browsing.concat());
    measure_keys(&mut explorer, "key of a search", &where_measured, &typing());
    let memory = measure::peak_megabytes(explorer.pid()).unwrap();
    row(
        &format!("opening a file of {count} devices"),
        format!("{opening:.0} ms, {memory:.0} MB"),
        "linear",
    );
}

fn typing() -> Vec<&'static str> {
    let first = ["/", "m", "e", "m", " ", "s", "i", BACKSPACE, BACKSPACE];
    let second = [keys::CTRL_U, "f", "p", "1", "6", keys::ENTER];
    [&first[..], &second[..]].concat()
}

fn folders() {
    let sample = clexplore(&["save", "--demo", "-"]).run().exits(0).stdout;
    let folder = TempDir::new().unwrap();
    write_nodes(folder.path(), &sample, 0..1000);
    folder_of_nodes(folder.path(), 1000);
    write_nodes(folder.path(), &sample, 1000..10_000);
    folder_of_nodes(folder.path(), 10_000);
}

fn folder_of_nodes(folder: &Path, files: usize) {
    let start = Instant::now();
    let mut explorer = Terminal::start(clexplore(&[]).arg(folder), 200, 50);
    explorer.sees("q quit");
    let first_frame = milliseconds(start);
    explorer.sees("Summary");
    let first_overview = milliseconds(start);
    explorer.sees(&format!("{files} files · {} devices", 2 * files));
    let whole = milliseconds(start);
    row(
        &format!("a folder of {files}: first frame, first overview, all read"),
        format!("{first_frame:.0} ms, {first_overview:.0} ms, {whole:.0} ms"),
        "at once, then linear",
    );
    sleep(REACTION);

    // The Overview, the list of devices, and then the tree, where each step reads a file again.
    let browsing = [
        vec!["l"],
        vec!["j"; 7],
        vec!["t"],
        vec!["j"; 20],
        vec![PAGE_DOWN, "G", "t", "c", "e"],
        vec!["j"; 20],
        vec!["c", "g"],
        vec!["]"; 8],
        vec!["g", "\t"],
        vec!["j"; 40],
        vec![PAGE_DOWN, "o"],
    ];
    let where_measured = format!("{files} files");
    measure_keys(&mut explorer, "key", &where_measured, &browsing.concat());
    measure_keys(&mut explorer, "key of a search", &where_measured, &typing());
    let memory = measure::peak_megabytes(explorer.pid()).unwrap();
    row(
        &format!("peak memory with {files} files"),
        format!("{memory:.0} MB"),
        "300 MB",
    );
    measure_idling(&explorer, &format!("idle for 3 s with {files} files"));
}

/// Plays a script of keys several times, and reports the times from a key to its finished frame.
fn measure_keys(explorer: &mut Terminal, what: &str, where_measured: &str, script: &[&str]) {
    let mut times = Vec::new();
    for _ in 0..KEYS_MEASURED / script.len() {
        for key in script {
            times.push(frame_time(explorer, key));
        }
    }
    let median = percentile(times.clone(), 50);
    let slow = percentile(times, 99);
    row(
        &format!("{what} to frame, {where_measured}"),
        format!("median {median:.2} ms, 99th percentile {slow:.2} ms"),
        "4 ms",
    );
}

fn frame_time(explorer: &mut Terminal, key: &str) -> f64 {
    sleep(Duration::from_millis(5));
    let start = Instant::now();
    let before = explorer.output.len();
    explorer.press(key);
    explorer.wait_until("a frame", |terminal| {
        is_whole_frame(&terminal.output[before..])
    });
    milliseconds(start)
}

/// Each frame ends by hiding the cursor, or by showing and placing it.
fn is_whole_frame(output: &[u8]) -> bool {
    let shows_cursor = || output.windows(6).any(|bytes| bytes == b"\x1b[?25h");
    output.ends_with(b"\x1b[?25l") || (output.ends_with(b"H") && shows_cursor())
}
