//! The explorer, through a pseudo-terminal. Times include the terminal emulator's reading of each frame.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{self, SETTLE, clexplore, command, milliseconds, percentile, ratio, row};
use crate::support::{Runnable, Terminal, keys};

const IDLE: Duration = Duration::from_secs(3);

pub fn run() {
    first_frame();
    idle();
    [256, 2560].into_iter().for_each(many_devices);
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
        std::thread::sleep(SETTLE);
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
        .sees("Summary")
        .loses("probing…")
        .press("/fp")
        .sees("/fp")
        .press(keys::ENTER)
        .sees("Esc clear");
    std::thread::sleep(Duration::from_secs(1));
    let threads = || {
        fs::read_dir(format!("/proc/{}/task", explorer.pid()))
            .unwrap()
            .map(|task| task.unwrap().path())
    };
    let switches = || {
        threads()
            .filter_map(|task| measure::status_field(&task, "voluntary_ctxt_switches"))
            .sum::<u64>()
    };
    let before = switches();
    std::thread::sleep(IDLE);
    let is_child = |process: &fs::DirEntry| {
        measure::status_field(&process.path(), "PPid") == Some(explorer.pid().into())
    };
    let workers = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_child)
        .count();
    row(
        "idle for 3 s",
        format!("{} wake-ups, {workers} workers", switches() - before),
        "0, 0",
    );
    row(
        "the explorer's peak memory",
        format!("{:.1} MB", measure::peak_megabytes(explorer.pid()).unwrap()),
        "15 MB",
    );
}

/// The sample's first device many times over. Image formats are dropped beyond what fits in a file.
fn many_devices(count: usize) {
    let mut snapshot = clexplore(&["show", "--demo", "--json", "-d", "0"])
        .run()
        .exits(0)
        .json();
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
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("many.json"), snapshot.to_string()).unwrap();

    let start = Instant::now();
    let mut explorer = Terminal::start(clexplore(&["many.json"]).current_dir(&folder), 200, 50);
    explorer.sees("q quit");
    let opening = milliseconds(start);
    // A person takes this long to reach for a key.
    std::thread::sleep(Duration::from_millis(300));

    let browsing = [
        vec!["j"; 60],
        vec!["\x1b[6~", "c", "l"],
        vec!["j"; 30],
        vec!["]"; 8],
        vec!["u", "a", "a", "c", "h"],
    ];
    let typing = [
        "/",
        "m",
        "e",
        "m",
        " ",
        "s",
        "i",
        "\x7f",
        "\x7f",
        keys::CTRL_U,
        "f",
        "p",
        "1",
        "6",
        keys::ENTER,
    ];
    for (what, script) in [
        ("key", browsing.concat()),
        ("key of a search", typing.to_vec()),
    ] {
        let presses = script
            .iter()
            .cycle()
            .take(script.len() * (600 / script.len()));
        let times: Vec<_> = presses.map(|key| frame_time(&mut explorer, key)).collect();
        let measured = format!(
            "median {:.2} ms, 99th percentile {:.2} ms",
            percentile(times.clone(), 50),
            percentile(times, 99)
        );
        row(
            &format!("{what} to frame, {count} devices"),
            measured,
            if count == 256 { "4 ms" } else { "linear" },
        );
    }
    let memory = measure::peak_megabytes(explorer.pid()).unwrap();
    row(
        &format!("opening a file of {count} devices"),
        format!("{opening:.0} ms, {memory:.0} MB"),
        "linear",
    );
}

/// Each frame ends by hiding the cursor, or by showing and placing it.
fn frame_time(explorer: &mut Terminal, key: &str) -> f64 {
    std::thread::sleep(Duration::from_millis(5));
    let (start, before) = (Instant::now(), explorer.output.len());
    let is_finished = |frame: &[u8]| {
        frame.ends_with(b"\x1b[?25l")
            || frame.ends_with(b"H") && frame.windows(6).any(|it| it == b"\x1b[?25h")
    };
    explorer.press(key).wait_until("a frame", |terminal| {
        is_finished(&terminal.output[before..])
    });
    milliseconds(start)
}
