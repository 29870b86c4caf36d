//! A value goes to its own device, and a fault to its own cause.

use serde_json::json;

use super::{CLOCK, assert_pocl_is_whole, beside_pocl, driver, mock_devices, show_deep};
use crate::support::{Machine, Runnable};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_admits_one_process_keeps_its_own_values() {
    for (fault, status, clock) in [
        ("slow-query", "ok", json!(1234)),
        ("hang-query", "timed_out", json!(null)),
        ("crash-query", "crashed", json!(null)),
    ] {
        let snapshot = show_deep(&beside_pocl(&format!("exclusive {fault}")), "json").json();
        assert_pocl_is_whole(&snapshot);
        assert_eq!(driver(&snapshot, "faulty.icd")["status"], status, "{fault}");
        let memories: Vec<_> = snapshot["platforms"]
            .as_array()
            .unwrap()
            .iter()
            .map(|platform| &platform["devices"][0]["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"])
            .collect();
        assert_eq!(memories, [8_u64 << 30, 1 << 30], "{fault}");
        let device = &mock_devices(&snapshot)[0];
        assert_eq!(device["attributes"][CLOCK], clock, "{fault}");
        assert!(device["not_recorded"].is_null(), "{fault}: {device}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_crash_in_a_drivers_own_thread_is_not_pinned_on_the_driver_that_was_being_called() {
    let machine = Machine::new()
        .with_mock("bomber", "bomb-load")
        .with_mock("bystander", "slow-query");
    let run = machine.clexplore(&["show", "--json"]).run().exits(0);
    let snapshot = run.says("bomber.icd crashed: SIGSEGV while idle").json();
    assert_eq!(driver(&snapshot, "bystander.icd")["status"], "ok");
    for platform in snapshot["platforms"].as_array().unwrap() {
        assert_eq!(platform["devices"][0]["attributes"][CLOCK], 1234);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_crash_that_no_driver_repeats_alone_is_no_drivers() {
    let machine = Machine::new()
        .with_mock("shy", "aborts-beside-rival")
        .with_mock("rival", "");
    let snapshot = machine.clexplore(&["show", "--json"]).run().exits(0).json();
    assert_eq!(snapshot["joint_fault"]["detail"], "SIGABRT");
    assert_eq!(driver(&snapshot, "shy.icd")["status"], "ok");
    assert_eq!(driver(&snapshot, "rival.icd")["status"], "ok");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_worker_that_is_killed_or_garbled_is_our_own_failure() {
    for (fault, words) in [
        ("killed-query", "was ended by SIGKILL"),
        ("garble-query", "sent a garbled message"),
    ] {
        let machine = Machine::new()
            .with_mock("faulty", fault)
            .with_mock("sound", "");
        let run = machine.clexplore(&["show", "--json"]).run().exits(0);
        let snapshot = run
            .says(&format!("clexplore's worker process {words}"))
            .json();
        assert!(snapshot["joint_fault"].is_null(), "{fault}");
        for file in ["faulty.icd", "sound.icd"] {
            assert_eq!(driver(&snapshot, file)["status"], "ok", "{fault}");
        }
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn our_own_failure_never_passes_for_a_machine_without_drivers() {
    let machine = Machine::new().with_mock("faulty", "killed-load");
    let run = machine.clexplore(&["list"]).run().exits(2);
    let run = run.says("clexplore's worker process was ended by SIGKILL");
    assert!(!run.stderr.contains("install"), "{run:?}");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_crash_after_a_slow_call_is_pinned_on_its_driver() {
    // While the context is being made, a replacement finishes the device without one.
    let machine = Machine::new().with_mock("faulty", "compiler slow-context crash-build");
    let arguments = ["show", "--deep", "--json", "--timeout", "5"];
    let snapshot = machine.clexplore(&arguments).run().exits(0).json();
    assert_eq!(driver(&snapshot, "faulty.icd")["status"], "crashed");
    assert!(snapshot["joint_fault"].is_null(), "{snapshot}");
}
