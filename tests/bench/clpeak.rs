//! `measure` against clpeak 1.1, on each device. `CLPEAK_2` names a clpeak 2 to compare with as well.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::commands::CACHE_VARIABLES;
use crate::measure::{clexplore, command, milliseconds, percentile, ratio, row, time};

const RUNS: usize = 5;

/// Each figure that both programs have: our key, the start of clpeak's heading, and the target.
const FIGURES: [(&str, &str, &str); 3] = [
    ("fp32_speed", "Single-precision", "1.0; GPU 0.98"),
    ("fp64_speed", "Double-precision", "1.0; GPU 0.98"),
    ("memory_bandwidth", "Global memory", "0.9; GPU 0.98"),
];
const TESTS: &str = "--compute-sp --compute-dp --global-bandwidth --kernel-latency";
const QUICKEST_TESTS_OF_2: &str = "--max-time 20 -w 1 --single-precision-compute \
    --double-precision-compute --global-memory-bandwidth --kernel-launch-latency";

/// What a program printed, and how many milliseconds it took.
struct Timed {
    output: String,
    time: f64,
}

pub fn run() {
    // This also fills the drivers' kernel caches.
    for device in measurements(&timed(clexplore(&["measure", "--json"]))) {
        compare(
            &device["platform"].to_string(),
            &device["device"].to_string(),
        );
    }
}

fn compare(platform: &str, device: &str) {
    let address = format!("{platform}:{device}");
    let measure = || clexplore(&["measure", "--json", "-d", &address]);
    let runs: Vec<_> = (0..RUNS).map(|_| timed(measure())).collect();
    let results: Vec<_> = runs.iter().flat_map(measurements).collect();
    let our_time = percentile(runs.iter().map(|run| run.time).collect(), 50);
    let busy_runs = results
        .iter()
        .filter(|result| result["busy"] == true)
        .count();
    let name = format!("{address} {}", results[0]["name"]);
    row(&name, format!("busy in {busy_runs} of {RUNS} runs"), "none");

    let cache = TempDir::new().unwrap();
    let cold_time = time(measure().envs(CACHE_VARIABLES.map(|name| (name, cache.path()))));
    let times = format!("{our_time:.0} ms; {cold_time:.0} ms with a cold cache");
    row("`measure`", times, "GPU 1000; 2500");

    let mut first = command("clpeak", &["-p", platform, "-d", device]);
    first.args(TESTS.split(' '));
    let mut peers = vec![("clpeak 1.1", timed_warm(first), "CPU 0.1")];
    if let Ok(program) = std::env::var("CLPEAK_2") {
        let mut second = command(
            &program,
            &["--cl-platform", platform, "--cl-device", device],
        );
        second.args(QUICKEST_TESTS_OF_2.split(' '));
        peers.push(("clpeak 2", timed_warm(second), "CPU 1.0"));
    }
    for (peer, run, target) in &peers {
        ratio(&format!("`measure` / {peer}"), our_time, run.time, target);
    }

    for (key, heading, target) in FIGURES {
        let value = |result: &Value| Some(result["values"][key].as_f64()? / 1e9);
        let Some(ours) = results.iter().map(value).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let [lowest, median, highest] = [0, 50, 100].map(|rank| percentile(ours.clone(), rank));
        for (peer, run, _) in &peers {
            let theirs = best_under(heading, &run.output);
            let measured = format!("{median:.1} / {theirs:.1} = {:.3}", median / theirs);
            row(&format!("{key} / {peer}'s best"), measured, target);
        }
        let spread = format!("{:.2}%", (highest - lowest) / median * 100.0);
        row(&format!("{key}, range of {RUNS} runs"), spread, "GPU 2%");
    }
}

fn timed(mut command: Command) -> Timed {
    std::thread::sleep(crate::measure::SETTLE);
    run_once(&mut command)
}

/// The second of two runs, since the first fills the kernel cache.
fn timed_warm(mut command: Command) -> Timed {
    run_once(&mut command);
    timed(command)
}

fn run_once(command: &mut Command) -> Timed {
    let start = Instant::now();
    let output = command.output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
    Timed {
        time: milliseconds(start),
        output: String::from_utf8_lossy(&output.stdout).into_owned(),
    }
}

fn measurements(run: &Timed) -> Vec<Value> {
    let json: Value = serde_json::from_str(&run.output).unwrap();
    json["measurements"].as_array().unwrap().clone()
}

/// clpeak prints a line such as `float4 : 64739.38` for each width of vector.
fn best_under(heading: &str, output: &str) -> f64 {
    let lines = output.lines().map(str::trim);
    let section = lines.skip_while(|line| !line.starts_with(heading)).skip(1);
    let values = section.map_while(|line| line.split_once(':')?.1.trim().parse().ok());
    values.fold(f64::NAN, f64::max)
}
