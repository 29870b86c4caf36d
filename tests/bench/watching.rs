//! What the watcher of `doctor -- PROGRAM` costs a program that does little but launch kernels.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::measure::{clexplore, command, percentile, ratio, row};

const ROUNDS: usize = 11;
/// The shell times clpeak, so that the diagnosis afterwards does not count.
const TIMED: &str = "TIMEFORMAT=%R
    { time clpeak --kernel-latency --platform 0 --device 0 &> /dev/null; } 2> seconds";

pub fn run() {
    let folder = TempDir::new().unwrap();
    let run_timed = |mut command: Command| {
        command.current_dir(&folder).env("LC_ALL", "C");
        let output = command.stdin(Stdio::null()).output().unwrap();
        let seconds = fs::read_to_string(folder.path().join("seconds")).unwrap();
        (seconds.trim().parse::<f64>().unwrap() * 1000.0, output)
    };
    let alone = || command("bash", &["-c", TIMED]);
    let doctor = ["doctor", "--json", "--no-self-test", "--timeout", "600"];
    let watched = || clexplore(&[&doctor[..], &["--", "bash", "-c", TIMED]].concat());

    // This fills the driver's kernel cache.
    let (_, output) = run_timed(alone());
    assert!(output.status.success(), "this part needs clpeak");
    let (mut times_alone, mut times_watched, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        // The second run follows a context at once, as the watched one does. NVIDIA starts faster then.
        run_timed(alone());
        times_alone.push(run_timed(alone()).0);
        let (time, output) = run_timed(watched());
        let diagnosis: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        times_watched.push(time);
        counts.push(diagnosis["usage"]["devices"][0]["launches"].to_string());
    }
    counts.dedup();
    let (watched, alone) = (percentile(times_watched, 50), percentile(times_alone, 50));
    ratio(
        "`clpeak --kernel-latency`, watched / alone",
        watched,
        alone,
        "1.05",
    );
    row("its launches that were counted", counts.join(", "), "20002");
}
