//! Drivers that fail while they are measured.

use super::{TIMEOUT, assert_has_no_figure, measure, pocl};
use crate::support::{Machine, Runnable};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn each_fault_gets_its_status_and_no_figure() {
    for (faults, status, detail) in [
        ("runs", "failed", "a wrong result (0x1 in place of"),
        ("runs crash-query", "failed", "while measuring fp32-speed"),
        ("runs exclusive", "failed", "while measuring fp32-speed"),
        (
            "runs crash-launch",
            "crashed",
            "SIGSEGV while running a kernel",
        ),
        (
            "runs exit-launch",
            "crashed",
            "exit status 0 while running a kernel",
        ),
        ("runs killed-launch", "crashed", "was ended by SIGKILL"),
        (
            "runs crash-build",
            "crashed",
            "SIGSEGV while building a kernel",
        ),
        ("compiler", "failed", "(input.cl:1:1: error: "),
        (
            "",
            "failed",
            "CL_OUT_OF_RESOURCES (-5) while creating a context",
        ),
        ("no-compiler", "unsupported", "it has no compiler"),
    ] {
        let machine = Machine::new().with_mock("faulty", faults);
        let measurement = &measure(&machine, TIMEOUT, 1)[0];
        assert_has_no_figure(measurement, status, detail);
        assert!(measurement["busy"].is_null(), "the mock has no sensors");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_launch_that_hangs_times_out() {
    let machine = Machine::new().with_mock("faulty", "runs hang-launch");
    let measurement = &measure(&machine, "3", 1)[0];
    assert_has_no_figure(measurement, "timed_out", "while running a kernel");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn the_other_devices_are_still_measured() {
    let machine = pocl().with_mock("faulty", "runs crash-launch devices=2");
    let measurements = measure(&machine, TIMEOUT, 1);
    let statuses: Vec<_> = measurements.iter().map(|own| &own["status"]).collect();
    assert_eq!(statuses, ["crashed", "crashed", "ok"]);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_drivers_words_stay_text_in_every_format() {
    let machine = Machine::new().with_mock("faulty", "compiler nasty-name");
    for format in ["text", "markdown", "csv"] {
        let run = machine.clexplore(&["measure", "--format", format]).run();
        let run = run.exits(1).prints("failed").omits("\x1b").omits("\x07");
        assert_eq!(run.stdout.contains("'=Mock"), format == "csv");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_snapshot_is_saved_with_a_warning_if_a_device_fails() {
    let machine = Machine::new().with_mock("faulty", "runs crash-launch");
    let run = machine.clexplore(&["save", "--measure", "-"]).run();
    let saved = run
        .exits(0)
        .says("device 0:0 has no figures (crashed: ")
        .json();
    assert_eq!(
        saved["platforms"][0]["devices"][0]["measurement"]["status"],
        "crashed"
    );
}

#[test]
fn a_machine_without_devices_is_a_no() {
    assert!(measure(&Machine::new(), TIMEOUT, 1).is_empty());
}
