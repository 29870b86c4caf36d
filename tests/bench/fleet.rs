//! `diff` of a folder of snapshots, against jq's time to parse them.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::measure::{self, clexplore, command, ratio, row};
use crate::support::Runnable;

pub fn run() {
    let sample = clexplore(&["save", "--demo", "-"]).run().exits(0).stdout;
    let odd = sample.replacen(
        r#""CL_DRIVER_VERSION": ""#,
        r#""CL_DRIVER_VERSION": "old "#,
        1,
    );
    let folder = TempDir::new().unwrap();
    let write = |node: usize| {
        let path = folder.path().join(format!("node{node}.json"));
        fs::write(&path, if node % 100 == 17 { &odd } else { &sample }).unwrap();
        path
    };
    let diff = || {
        let mut diff = clexplore(&["diff"]);
        diff.arg(folder.path());
        diff
    };

    let paths: Vec<_> = (0..1000).map(write).collect();
    let jq = || {
        let mut jq = command("jq", &["empty"]);
        jq.args(&paths);
        jq
    };
    let [ours, theirs] = measure::medians(3, || [diff(), jq()]);
    ratio(
        &format!(
            "`diff` of 1,000 snapshots of {} kB / `jq empty`",
            sample.len() / 1000
        ),
        ours,
        theirs,
        "1.0",
    );

    (1000..10_000).map(write).for_each(drop);
    let (start, mut memory) = (Instant::now(), 0.0);
    let mut child = diff().stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        memory = measure::peak_megabytes(child.id()).unwrap_or(memory);
        std::thread::sleep(Duration::from_millis(5));
    }
    let times = measure::milliseconds(start) / ours;
    row(
        "`diff` of 10,000",
        format!("{times:.1} times as long, {memory:.0} MB"),
        "about 10, 200 MB",
    );
}
