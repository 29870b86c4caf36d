//! Probes under strace, and picks out the few failed system calls that may tell a cause.

#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::collections::HashSet;

use crate::probe::Options;
use crate::snapshot::Snapshot;

/// A driver gives up right after the call that matters, so these are taken from the end.
const MOST_CALLS: usize = 4;
const LONGEST_CALL: usize = 300;

/// How programs look around, wait and get interrupted.
const ROUTINE_ERRORS: [&str; 9] = [
    "ENOENT",
    "EEXIST",
    "ENOTDIR",
    "EISDIR",
    "EAGAIN",
    "EINTR",
    "ECHILD",
    "ESPIPE",
    "ETIMEDOUT",
];
/// Calls that fail in healthy programs, as when the C library tries a new one before an old one.
const ROUTINE_CALLS: [&str; 12] = [
    "arch_prctl",
    "clone3",
    "close",
    "faccessat2",
    "futex",
    "getcwd",
    "readlink",
    "readlinkat",
    "rseq",
    "rt_sigaction",
    "rt_sigreturn",
    "statx",
];

/// The probe's snapshot and the telling calls, unless strace is absent or may not trace.
#[cfg(target_os = "linux")]
pub fn probe(mut options: Options) -> Option<(Snapshot, Vec<String>)> {
    use std::fs::File;
    use std::io::Read;
    use std::os::fd::AsRawFd;

    use rustix::fs::{MemfdFlags, memfd_create};

    const LOG_LIMIT: u64 = 16 << 20;

    // The log is kept in memory, since a full or read-only disk may be the very cause.
    let log = File::from(memfd_create("strace", MemfdFlags::CLOEXEC).ok()?);
    let log_path = format!("/proc/{}/fd/{}", std::process::id(), log.as_raw_fd());
    // All threads, failed calls only, the file behind each descriptor, and none of the data.
    // With -D the worker stays our own child, so we see it die even if a helper of the driver lives on.
    let strace = [
        "strace", "-D", "-f", "-Z", "-y", "-s0", "-qq", "-A", "-o", &log_path,
    ];
    options.tracer = strace.map(String::from).into();
    let snapshot = crate::probe::run(&options, |_| {}).ok()?;

    let mut text = Vec::new();
    log.take(LOG_LIMIT).read_to_end(&mut text).ok()?;
    // Every program fails to find some file, so an empty log means that nothing was traced.
    (!text.is_empty()).then(|| (snapshot, telling_calls(&String::from_utf8_lossy(&text))))
}

#[cfg(not(target_os = "linux"))]
pub fn probe(_: Options) -> Option<(Snapshot, Vec<String>)> {
    None
}

fn telling_calls(log: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut calls = Vec::new();
    for line in log.lines().rev() {
        // A line is `PID NAME(ARGUMENTS) = -1 ERROR (WORDS)`.
        let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let Some((call, outcome)) = line.rsplit_once(" = -1 ") else {
            continue;
        };
        let (name, arguments) = call.trim_end().split_once('(').unwrap_or_default();
        let error = outcome.split(' ').next().unwrap_or_default();
        let asks_for_terminal = arguments.contains("TCGETS") || arguments.contains("TIOCGWINSZ");
        if name.is_empty()
            || ROUTINE_CALLS.contains(&name)
            || ROUTINE_ERRORS.contains(&error)
            || asks_for_terminal
        {
            continue;
        }
        // The working folder is the user's own business. Repeats differ in addresses and numbers.
        let arguments = without_working_folder(arguments);
        let call = format!("{name}({arguments}");
        let words = arguments.split(", ").filter(|word| !word.starts_with("0x"));
        let shape = String::from_iter(words).replace(|c: char| c.is_ascii_digit(), "");
        if calls.len() < MOST_CALLS && seen.insert((name, shape, error)) {
            let start = String::from_iter(call.chars().take(LONGEST_CALL));
            calls.insert(0, format!("{start} = -1 {outcome}"));
        }
    }
    calls
}

fn without_working_folder(arguments: &str) -> &str {
    let after = arguments
        .strip_prefix("AT_FDCWD<")
        .and_then(|rest| rest.split_once(">, "));
    after.map_or(arguments, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routine_failures_and_repeats_are_left_out() {
        let log = r#"7 openat(AT_FDCWD</home/a>, "/etc/x", O_RDONLY) = -1 ENOENT (No such file or directory)
7 ioctl(1</dev/null>, TCGETS, 0x7ffe0772ff20) = -1 ENOTTY (Inappropriate ioctl for device)
7 mkdir("/home", 0700)              = -1 EEXIST (File exists)
7 ioctl(5</dev/kfd>, AMDKFD_IOC_ACQUIRE_VM, 0x7ffe07a0) = -1 EINVAL (Invalid argument)
8 ioctl(6</dev/kfd>, AMDKFD_IOC_ACQUIRE_VM, 0x7ffe0fb0) = -1 EINVAL (Invalid argument)
7 openat(AT_FDCWD</home/a>, "/dev/mem", O_RDWR) = -1 EACCES (Permission denied)
7 mbind(0x55be1d359000, 4096, MPOL_BIND, [...], 64, 0) = -1 EINVAL (Invalid argument)
7 mbind(0x55be1d35b000, 4096, MPOL_BIND, [...], 64, 0) = -1 EINVAL (Invalid argument)
7 --- SIGABRT {si_signo=SIGABRT} ---"#;
        assert_eq!(
            telling_calls(log),
            [
                "ioctl(6</dev/kfd>, AMDKFD_IOC_ACQUIRE_VM, 0x7ffe0fb0) = -1 EINVAL (Invalid argument)",
                r#"openat("/dev/mem", O_RDWR) = -1 EACCES (Permission denied)"#,
                "mbind(0x55be1d35b000, 4096, MPOL_BIND, [...], 64, 0) = -1 EINVAL (Invalid argument)",
            ]
        );
    }
}
