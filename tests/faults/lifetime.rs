//! What happens while a driver hangs, and what is left afterwards.

use std::fs;

use super::beside_pocl;
use crate::support::{Machine, Terminal, eventually, keys};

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
        .sees("Type CPU")
        .sees("Waiting 3 s for faulty.icd, which is loading");
    explorer
        .press("c")
        .sees("CL_DEVICE_TYPE_CPU")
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
    explorer.sees("2 platforms, 2 devices").loses("probing…");
    eventually("the workers' end", || holders(&machine) == 0);
}
