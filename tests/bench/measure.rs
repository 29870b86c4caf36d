//! Clocks, and the table's rows.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Lets the last run's drivers finish unloading, which clexplore does not wait for, so that no run pays for another.
pub const SETTLE: Duration = Duration::from_millis(150);

pub fn clexplore(arguments: &[&str]) -> Command {
    command(
        &std::env::var("CLEXPLORE").unwrap_or(crate::support::PROGRAM.to_owned()),
        arguments,
    )
}

pub fn command(program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// From the start to the exit, in milliseconds, with the output read through a pipe.
pub fn time(command: &mut Command) -> f64 {
    std::thread::sleep(SETTLE);
    let start = Instant::now();
    let output = command
        .stdin(Stdio::null())
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?}: {output:?}"
    );
    milliseconds(start)
}

pub fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn percentile(mut times: Vec<f64>, percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) * percent / 100]
}

/// The median time of each command. They take turns, so that a change in load hits all alike.
pub fn medians<const N: usize>(rounds: usize, commands: impl Fn() -> [Command; N]) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (own_times, mut command) in times.iter_mut().zip(commands()) {
            own_times.push(time(&mut command));
        }
    }
    times.map(|own_times| percentile(own_times, 50))
}

pub fn median_of(rounds: usize, command: impl Fn() -> Command) -> f64 {
    let [median] = medians(rounds, || [command()]);
    median
}

pub fn row(what: &str, measured: String, target: &str) {
    println!("| {what} | {measured} | {target} |");
}

pub fn ratio(what: &str, ours: f64, theirs: f64, target: &str) {
    row(
        what,
        format!("{ours:.1} ms / {theirs:.1} ms = {:.2}", ours / theirs),
        target,
    );
}

/// A field of a process's or a thread's `status` file.
pub fn status_field(folder: &std::path::Path, name: &str) -> Option<u64> {
    let status = std::fs::read_to_string(folder.join("status")).ok()?;
    let line = status
        .lines()
        .find(|line| line.split(':').next() == Some(name))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

/// The most memory that a running process has had.
pub fn peak_megabytes(pid: u32) -> Option<f64> {
    Some(status_field(format!("/proc/{pid}").as_ref(), "VmHWM")? as f64 * 1024.0 / 1e6)
}
