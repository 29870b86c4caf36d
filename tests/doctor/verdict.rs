//! The ticks, the counts and the verdict tell one story, and tell it briefly.

use crate::support::{Machine, Run, Runnable};

fn beside_a_sound_driver(faults: &str, arguments: &[&str]) -> Run {
    let machine = Machine::new()
        .with_mock("sound", "")
        .with_mock("bad", faults);
    machine
        .clexplore(&[&["doctor", "--timeout=2"], arguments].concat())
        .run()
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_devices_of_a_failing_driver_are_not_usable() {
    let run = beside_a_sound_driver("crash-queries devices=4", &["--no-self-test"]).exits(1);
    let run = run
        .prints("! Devices:")
        .prints("4 devices not usable")
        .prints("1 usable device.");
    assert_eq!(run.stdout.matches("It crashes in").count(), 4);
    run.prints("more, which --json lists");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_fault_at_start_up_is_said_to_cost_every_device() {
    let run = beside_a_sound_driver("crash-load", &[])
        .prints("1 of 2 loaded; bad.icd crashes while loading");
    run.prints("1 device out of reach")
        .prints("had to be loaded alone")
        .prints("0 usable devices.");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_fault_is_counted_at_the_link_that_reports_it() {
    beside_a_sound_driver("crash-context", &[])
        .prints("✓ Drivers: 2 of 2 loaded")
        .prints("✗ Test kernel:");
    beside_a_sound_driver("crash-exit", &[])
        .prints("! Drivers: 2 of 2 loaded; bad.icd crashes at exit");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_device_that_is_left_out_of_the_report_is_not_counted_as_usable() {
    beside_a_sound_driver("", &["-d", "0:0"])
        .prints("passed on 0 of 1 device")
        .prints("0 usable devices.");
}

#[test]
fn a_selector_that_matches_nothing_is_the_verdict() {
    let mut saved = crate::support::saved_machine();
    let doctor = |saved: &serde_json::Value, selector| {
        crate::support::clexplore(&["doctor", "-", "-d", selector])
            .run_with_input(saved.to_string())
            .exits(1)
    };
    doctor(&saved, "abacus")
        .prints("No device matches 'abacus'. No other fault;")
        .omits("All clear");
    saved["platforms"]
        .as_array_mut()
        .unwrap()
        .retain(|platform| !platform.to_string().contains("TYPE_GPU"));
    saved["host"]["gpus"] =
        serde_json::json!([{"address": "0000:01:00.0", "vendor_id": 0x10de, "device_id": 1}]);
    doctor(&saved, "gpu")
        .prints("No device matches 'gpu': OpenCL lists no GPU, though the PCI bus has NVIDIA");
    saved["host"]["gpus"] = serde_json::json!([]);
    doctor(&saved, "gpu").prints("the PCI bus has none");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_note_is_one_line_until_more_is_asked_for() {
    let run = beside_a_sound_driver("devices=0", &["--no-self-test"]);
    run.prints("· Mock platform has no device [empty-platform]\n")
        .omits("bad.icd.disabled");
    let run = beside_a_sound_driver("devices=0", &["--no-self-test", "--notes"]);
    run.prints("note[empty-platform]")
        .prints("bad.icd.disabled");
}
