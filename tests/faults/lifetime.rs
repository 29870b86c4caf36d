//! What happens while a driver hangs, and what is left afterwards.

use std::fs;

use super::beside_pocl;
use crate::support::{Machine, Runnable, Terminal, eventually, keys};

/// How many processes have this machine's faulty driver loaded.
fn holders(machine: &Machine) -> usize {
    let library = machine.path("libfaulty.so").display().to_string();
    let maps = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.path().join("maps")).ok());
    maps.filter(|maps| maps.contains(&library)).count()
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn keys_work_while_a_driver_is_waited_for() {
    let machine = beside_pocl("hang-load");
    let mut explorer = Terminal::start(&machine.clexplore(&["--timeout", "600"]), 100, 30);
    explorer
        .sees("· CPU · ")
        .sees("Waiting 3 s for faulty.icd, which is loading");
    explorer
        .press("c")
        .sees("CL_DEVICE_MAX_COMPUTE_UNITS")
        .press(keys::CTRL_C)
        .ends();
    eventually("the workers' end", || holders(&machine) == 0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn no_worker_outlives_a_killed_parent() {
    let machine = beside_pocl("hang-query");
    let mut parent = machine
        .clexplore(&["show", "--timeout", "600"])
        .spawn()
        .unwrap();
    eventually("a worker's start", || holders(&machine) > 0);
    parent.kill().unwrap();
    parent.wait().unwrap();
    eventually("the workers' end", || holders(&machine) == 0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn an_idle_explorer_holds_no_driver() {
    let machine = beside_pocl("");
    let mut explorer = Terminal::start(&machine.clexplore(&[]), 100, 30);
    explorer.sees("2 devices").loses("probing…");
    eventually("the workers' end", || holders(&machine) == 0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_drivers_helper_process_is_neither_waited_for_nor_left_behind() {
    for (faults, complaint) in [
        ("fork-load", ""),
        ("fork-load crash-query", "crashed: SIGSEGV"),
    ] {
        let machine = beside_pocl(faults);
        let run = machine
            .clexplore(&["save", "--timeout", "600", "saved.json"])
            .run();
        run.exits(0).says(complaint);
        eventually("the helpers' end", || holders(&machine) == 0);
    }
}

#[test]
fn a_hangup_restores_the_terminal() {
    let machine = Machine::new();
    let mut explorer = Terminal::start(&machine.clexplore(&["--demo"]), 100, 30);
    let status = explorer.sees("q quit").signal(libc::SIGHUP).ends();
    assert_eq!(status.signal(), Some("Hangup"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn time_in_which_we_were_stopped_counts_against_no_driver() {
    let machine = Machine::new().with_mock("faulty", "slow-query");
    let line =
        "clexplore list --timeout 3 & sleep 0.5; kill -STOP $!; sleep 3; kill -CONT $!; wait $!";
    assert_eq!(
        machine
            .shell(line)
            .run()
            .exits(0)
            .prints("Mock GPU 0")
            .stderr,
        ""
    );
}
