//! Drivers that crash, hang or refuse, alone or beside another.

use super::findings::{Findings, doctor, doctor_without_kernels};
use crate::support::{Machine, Runnable};

fn beside_a_sound_driver(faults: &str) -> Machine {
    Machine::new()
        .with_mock("sound", "")
        .with_mock("bad", faults)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_dies_is_named_with_its_step_and_its_last_words() {
    for (faults, severity, evidence, log) in [
        ("crash-load", "error", "crashes while loading (SIGSEGV)", ""),
        (
            "exit-platforms",
            "error",
            "ends the program while listing platforms",
            "",
        ),
        (
            "abort-devices",
            "error",
            "crashes while listing devices (SIGABRT)",
            "giving up",
        ),
        (
            "crash-query",
            "error",
            "in CL_DEVICE_MAX_CLOCK_FREQUENCY on device 0",
            "",
        ),
        ("crash-exit", "warning", "crashes at exit", ""),
    ] {
        let machine = beside_a_sound_driver(faults);
        let finding = doctor_without_kernels(&machine)
            .only(severity, "driver-fault")
            .has("culprit", "libbad.so");
        finding
            .has("evidence", evidence)
            .has("log", log)
            .is_cured_by_its_fix(&machine);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_call_that_hung_is_not_made_again() {
    for (faults, severity) in [
        ("hang-load", "error"),
        ("hang-query", "error"),
        ("hang-exit", "warning"),
    ] {
        let machine = beside_a_sound_driver(faults);
        let arguments = [
            "doctor",
            "--json",
            "--no-self-test",
            "--timeout=2",
            "--save=seen.json",
        ];
        Findings::of(&mut machine.clexplore(&arguments))
            .only(severity, "driver-fault")
            .has("summary", "hangs");
        let seen = machine.command("cat", &["seen.json"]).run().json();
        let mut faults = seen["trials"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|trial| trial.get("fault"));
        assert!(
            faults.all(|fault| fault["stage"] == "exit"),
            "{:#}",
            seen["trials"]
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn drivers_that_abort_together_are_named_and_the_bystander_is_not() {
    let machine = beside_a_sound_driver("aborts-beside-rival").with_mock("rival", "");
    let finding = doctor_without_kernels(&machine).only("error", "drivers-fail-together");
    assert!(!finding.0["culprit"].to_string().contains("sound"));
    finding
        .has("culprit", "bad.icd")
        .has("culprit", "rival.icd")
        .has("evidence", "LLVM")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_loses_its_devices_beside_another_is_named() {
    let machine = Machine::new()
        .with_mock("shy", "devices=2 hides-beside-rival")
        .with_mock("rival", "");
    let finding = doctor_without_kernels(&machine)
        .only("warning", "driver-conflict")
        .has("culprit", "libshy.so");
    finding
        .has("evidence", "rival.icd")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_platform_without_devices_is_a_note_and_one_that_refuses_is_not() {
    doctor_without_kernels(&beside_a_sound_driver("devices=0")).only("note", "empty-platform");
    doctor_without_kernels(&beside_a_sound_driver("refuses-devices"))
        .only("warning", "devices-not-listed");
    doctor_without_kernels(&Machine::new().with_mock("idle", "devices=0"))
        .only("error", "no-usable-device");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_context_that_fails_on_many_devices_is_one_finding() {
    for (faults, detail) in [
        ("devices=3", "CL_OUT_OF_RESOURCES"),
        ("devices=3 crash-context", "SIGSEGV"),
    ] {
        let finding =
            doctor(&Machine::new().with_mock("mock", faults)).only("error", "self-test-failed");
        finding
            .has("summary", "while creating a context")
            .has("evidence", detail)
            .has("evidence", "0:2");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_selector_limits_the_self_test_alone() {
    let machine = Machine::new().with_mock("mock", "devices=2 crash-context");
    let findings = Findings::of(&mut machine.clexplore(&["doctor", "--json", "-d", "0:1"]));
    let finding = findings
        .only("error", "self-test-failed")
        .has("evidence", "0:1");
    assert!(!finding.0["evidence"].to_string().contains("0:0"));
}
