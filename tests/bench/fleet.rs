//! `diff`, `table` and `common` on a folder of snapshots, against jq's time to parse them.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::measure::{self, clexplore, command, ratio, row};
use crate::support::Runnable;

/// Each command, with its targets for 1,000 and for 10,000 snapshots.
const COMMANDS: [(&str, &str, &str); 3] = [
    ("diff", "1.0", "about 10, 200 MB"),
    ("table", "0.5", "about 10, 300 MB"),
    ("common", "0.5", "about 10, 300 MB"),
];

pub fn run() {
    let sample = clexplore(&["save", "--demo", "-"]).run().exits(0).stdout;
    let folder = TempDir::new().unwrap();
    let folder = folder.path();

    let paths = write_nodes(folder, &sample, 0..1000);
    let [diff, table, common, jq] = measure::medians(3, || {
        let [diff, table, common] = COMMANDS.map(|(name, ..)| on_folder(name, folder));
        [diff, table, common, jq_empty(&paths)]
    });
    let times = [diff, table, common];
    let kilobytes = sample.len() / 1000;
    for ((name, target, _), time) in COMMANDS.into_iter().zip(times) {
        let what = format!("`{name}` of 1,000 snapshots of {kilobytes} kB / `jq empty`");
        ratio(&what, time, jq, target);
    }

    write_nodes(folder, &sample, 1000..10_000);
    for ((name, _, target), time_of_1000) in COMMANDS.into_iter().zip(times) {
        let (time, megabytes) = time_and_peak_memory(on_folder(name, folder));
        let measured = format!(
            "{:.1} times as long, {megabytes:.0} MB",
            time / time_of_1000
        );
        row(&format!("`{name}` of 10,000"), measured, target);
    }
}

/// As in a real fleet, each node's memory size is its own, and one in a hundred has an older driver.
pub fn write_nodes(folder: &Path, sample: &str, nodes: Range<u64>) -> Vec<PathBuf> {
    const GPU_MEMORY: u64 = 150_109_880_320;
    assert!(sample.contains(&GPU_MEMORY.to_string()));
    let mut paths = Vec::new();
    for node in nodes {
        let own_memory = GPU_MEMORY - 4096 * node;
        let mut snapshot = sample.replacen(&GPU_MEMORY.to_string(), &own_memory.to_string(), 1);
        if node % 100 == 17 {
            snapshot = snapshot.replacen(
                r#""CL_DRIVER_VERSION": ""#,
                r#""CL_DRIVER_VERSION": "old "#,
                1,
            );
        }
        let path = folder.join(format!("node{node}.json"));
        fs::write(&path, snapshot).unwrap();
        paths.push(path);
    }
    // Otherwise the kernel is still writing these files while the next command is timed.
    command("sync", &[]).run().exits(0);
    paths
}

fn on_folder(name: &str, folder: &Path) -> Command {
    let mut command = clexplore(&[name]);
    command.arg(folder);
    command
}

fn jq_empty(paths: &[PathBuf]) -> Command {
    let mut jq = command("jq", &["empty"]);
    jq.args(paths);
    jq
}

/// In milliseconds and megabytes.
fn time_and_peak_memory(mut command: Command) -> (f64, f64) {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut megabytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        megabytes = measure::peak_megabytes(child.id()).unwrap_or(megabytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    (measure::milliseconds(start), megabytes)
}
