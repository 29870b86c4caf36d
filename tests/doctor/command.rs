//! What the command prints and saves, and how it ends.

use std::fs;

use crate::support::{Machine, Runnable, Terminal, clexplore};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_chain_shows_where_it_breaks() {
    let machine = Machine::new().register("old.icd", "/opt/libold.so");
    let run = machine
        .clexplore(&["doctor"])
        .run()
        .exits(1)
        .prints("✓ Loader:")
        .prints("✗ Drivers:");
    run.prints("error[library-missing]")
        .prints("0 usable devices.");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_saved_machine_gets_the_same_diagnosis_elsewhere() {
    let machine = Machine::new()
        .with_mock("sound", "")
        .with_mock("bad", "abort-exit")
        .register("old.icd", "/libold.so");
    let live = machine
        .clexplore(&["doctor", "--no-self-test", "--save", "seen.json"])
        .run();
    let saved = fs::read(machine.path("seen.json")).unwrap();
    assert_eq!(
        clexplore(&["doctor", "-"])
            .run_with_input(saved)
            .exits(live.code)
            .stdout,
        live.stdout
    );
    live.prints("driver-fault").prints("library-missing");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_part_of_a_machine_is_not_taken_for_a_loss() {
    let machine = Machine::new()
        .with_mock("a", "devices=2")
        .with_mock("b", "");
    let part = machine
        .clexplore(&["save", "-", "-d", "0:0"])
        .run()
        .exits(0)
        .stdout;
    clexplore(&["doctor", "-"]).run_with_input(part).exits(0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_block_for_a_bug_report_is_redacted_markdown() {
    let machine = Machine::new()
        .register("old.icd", "/home/mwalker/*x*/libold.so")
        .env("API_KEY", "hunter2");
    let run = machine
        .clexplore(&[
            "doctor",
            "--format",
            "markdown",
            "--redact",
            "--save",
            "seen.json",
        ])
        .run();
    run.exits(1)
        .prints("## Diagnosis")
        .prints(r"/home/user/\*x\*/libold.so")
        .omits("mwalker")
        .omits("- ·")
        .prints("\n**1 error; 0 usable devices.**\n");
    let saved = fs::read_to_string(machine.path("seen.json")).unwrap();
    assert!(!saved.contains("mwalker") && !saved.contains("hunter2"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_drivers_text_cannot_act_on_the_terminal() {
    let machine = Machine::new().with_mock("mock", "nasty-name noisy crash-context");
    machine
        .clexplore(&["doctor"])
        .run()
        .exits(1)
        .prints("mock noise")
        .omits("\x1b")
        .omits("\x07")
        .omits("\u{9b}");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_terminal_is_told_what_is_going_on() {
    let machine = Machine::new().with_mock("mock", "hang-query");
    Terminal::start(&machine.clexplore(&["doctor"]), 80, 24).sees("Waiting for mock.icd");
}

#[test]
fn wrong_usage_is_no_diagnosis() {
    clexplore(&["doctor", "/no/such/file"])
        .run()
        .exits(2)
        .says("/no/such/file");
    clexplore(&["doctor", "--save", "-"])
        .run()
        .exits(2)
        .says("--save");
}

#[test]
fn explain_lists_the_codes() {
    let run = clexplore(&["explain", "codes"]).run().exits(0);
    run.prints("no-kernel-driver").prints("self-test-failed");
    let listed = clexplore(&["explain", "codes", "--json"]).run().json();
    assert_eq!(listed["matches"][0]["kind"], "doctor code");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_long_library_path_is_no_fault() {
    let folders = (0..1000).map(|number| format!("/opt/software/linux-x86_64/package{number}/lib"));
    let path = Vec::from_iter(folders).join(":");
    let machine = Machine::new()
        .with_mock("sound", "")
        .env("LD_LIBRARY_PATH", &path);
    super::findings::doctor_without_kernels(&machine).has_no_problem();
}
