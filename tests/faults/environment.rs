//! What the process inherits, or what happens to its file, is no driver's fault.

use std::fs;

use super::driver;
use crate::support::{Machine, PROGRAM, RealDriver, Runnable, Terminal};

fn healthy() -> Machine {
    Machine::new().with_mock("sound", "")
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn what_a_preloaded_library_prints_is_no_message() {
    let source = r#"#include <unistd.h>
        __attribute__((constructor)) static void greet(void) { write(1, "{one\ntwo", 8); }"#;
    let machine = healthy().file("hook.c", source);
    machine
        .shell("cc -w -shared -fPIC hook.c -o hook.so")
        .run()
        .exits(0);
    let run = machine
        .shell("LD_PRELOAD=$PWD/hook.so clexplore list")
        .run();
    assert_eq!(run.exits(0).prints("Mock GPU 0").stderr, "");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn ignored_and_blocked_signals_change_no_verdict() {
    let machine = healthy().with_mock("faulty", "crash-query");
    for setting in ["--ignore-signal=CHLD", "--ignore-signal", "--block-signal"] {
        machine
            .shell(&format!("env {setting} clexplore save saved.json"))
            .run()
            .exits(0)
            .says("faulty.icd crashed: SIGSEGV");
        let snapshot = machine
            .clexplore(&["show", "--json", "saved.json"])
            .run()
            .json();
        assert_eq!(driver(&snapshot, "sound.icd")["status"], "ok", "{setting}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_fails_under_a_low_limit_is_not_blamed() {
    // PoCL's compiler alone needs more address space than this.
    let line = "ulimit -v 150000; MALLOC_ARENA_MAX=1 clexplore list";
    let run = Machine::new()
        .with(RealDriver::Pocl)
        .shell(line)
        .run()
        .exits(2)
        .says("ulimit -v");
    assert!(
        !run.stderr.contains("install") && !run.stderr.contains("pocl.icd"),
        "{run:?}"
    );

    let run = healthy().with(RealDriver::Pocl).shell(line).run().exits(0);
    run.prints("Mock GPU 0")
        .omits("did not load")
        .says("ulimit -v");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn too_few_files_to_start_a_worker_is_our_own_failure() {
    healthy()
        .shell("ulimit -n 6; clexplore list")
        .run()
        .exits(2)
        .says("clexplore's worker process cannot start");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_explorer_probes_again_after_its_file_was_replaced() {
    let machine = healthy();
    let copy = machine.path("copy");
    // In a process of its own, so that no other test's child inherits the file while it is open.
    machine.command("cp", &[PROGRAM, "copy"]).run().exits(0);
    let mut explorer = Terminal::start(&machine.command(copy.to_str().unwrap(), &[]), 120, 30);
    explorer.sees("┌ Mock GPU 0").loses("probing…");

    fs::write(machine.path("newer"), "#!/bin/false").unwrap();
    fs::rename(machine.path("newer"), &copy).unwrap();
    let _machine = machine.with_mock("added", "");
    explorer.press("r").sees("1:0 ");
}
