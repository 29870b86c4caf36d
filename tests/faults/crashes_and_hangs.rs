//! A driver that crashes or hangs costs what it cannot answer, and nothing else.

use serde_json::json;

use super::{CLOCK, beside_pocl, driver, mock_devices, platform, survives};
use crate::support::{Machine, RealDriver, Runnable};

/// For a fault that keeps the loader from listing any platform.
fn assert_start_up_fault(fault: &str, status: &str, stage: &str, warning: &str) {
    let snapshot = survives(&beside_pocl(fault), &format!("faulty.icd {warning}"));
    let culprit = driver(&snapshot, "faulty.icd");
    assert_eq!(culprit["status"], status);
    assert_eq!(culprit["faults"][0]["stage"], stage);
    assert_eq!(snapshot["indexes_inferred"], true);
    // What it answered before the fault is kept.
    assert_eq!(
        platform(&snapshot, "Mock platform").is_some(),
        stage == "list_devices"
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn crash_while_loading() {
    assert_start_up_fault(
        "crash-load",
        "crashed",
        "load",
        "crashed: SIGSEGV while loading",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn hang_while_loading() {
    assert_start_up_fault(
        "hang-load",
        "timed_out",
        "load",
        "hung: no answer in 5 s while loading",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn exit_while_loading() {
    assert_start_up_fault(
        "exit-load",
        "exited",
        "load",
        "exited: exit status 0 while loading",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn crash_listing_platforms() {
    assert_start_up_fault(
        "crash-platforms",
        "crashed",
        "list_platforms",
        "crashed: SIGSEGV while listing platforms",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn hang_listing_platforms() {
    assert_start_up_fault(
        "hang-platforms",
        "timed_out",
        "list_platforms",
        "hung: no answer in 5 s while listing platforms",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn crash_listing_devices() {
    assert_start_up_fault(
        "crash-devices",
        "crashed",
        "list_devices",
        "crashed: SIGSEGV while listing devices",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn hang_listing_devices() {
    assert_start_up_fault(
        "hang-devices",
        "timed_out",
        "list_devices",
        "hung: no answer in 5 s while listing devices",
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn crash_on_one_query_loses_only_that_value() {
    let snapshot = survives(
        &beside_pocl("crash-query"),
        &format!("faulty.icd crashed: SIGSEGV while answering {CLOCK}"),
    );
    let device = &mock_devices(&snapshot)[0];
    assert_eq!(
        device["failures"][CLOCK],
        json!({ "kind": "crashed", "detail": "SIGSEGV" })
    );
    assert!(device["attributes"][CLOCK].is_null() && device["not_recorded"].is_null());
    assert_eq!(
        device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"],
        8_u64 << 30
    );
    assert!(snapshot["indexes_inferred"].is_null());
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_query_that_hangs_is_not_waited_for_on_each_of_256_devices() {
    // This takes some 50,000 calls, so nothing runs beside it and no figure of time is expected.
    let machine = Machine::new().with_mock("faulty", "hang-query devices=256");
    let run = machine
        .clexplore(&["show", "--json", "--timeout", "15"])
        .run();
    let snapshot = run.exits(0).says("faulty.icd hung: no answer in").json();
    let kinds: Vec<_> = mock_devices(&snapshot)
        .iter()
        .map(|device| &device["failures"][CLOCK]["kind"])
        .collect();
    assert_eq!(
        kinds,
        [["timed_out"; 2].as_slice(), &["skipped"; 254]].concat()
    );
    assert!(
        mock_devices(&snapshot)
            .iter()
            .all(|device| device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"].is_u64())
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_hangs_or_crashes_on_every_query_is_given_up() {
    for (fault, line, most_faults) in [
        ("hang-queries", "faulty.icd hung", 3),
        ("crash-queries", "faulty.icd crashed", 24),
    ] {
        let snapshot = survives(&beside_pocl(fault), line);
        assert_eq!(
            driver(&snapshot, "faulty.icd")["faults"]
                .as_array()
                .unwrap()
                .len(),
            most_faults
        );
        assert_eq!(
            mock_devices(&snapshot)[0]["attributes"],
            json!({ "CL_DEVICE_NAME": "Mock GPU 0" })
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn abort_on_creating_a_context_keeps_the_plain_values() {
    let snapshot = survives(
        &beside_pocl("abort-context"),
        "faulty.icd crashed: SIGABRT while creating a context",
    );
    assert_eq!(
        driver(&snapshot, "faulty.icd")["faults"][0]["output"],
        "mock: giving up"
    );
    let device = &mock_devices(&snapshot)[0];
    assert_eq!(device["attributes"][CLOCK], 1234);
    assert_eq!(device["image_formats_failure"]["detail"], "SIGABRT");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn harmless_faults_cost_nothing() {
    for fault in [
        "crash-exit",
        "hang-exit",
        "slow-load",
        "slow-query",
        "noisy",
    ] {
        let snapshot = survives(&beside_pocl(fault), "");
        assert_eq!(
            mock_devices(&snapshot)[0]["attributes"][CLOCK],
            1234,
            "{fault}"
        );
        assert!(snapshot["indexes_inferred"].is_null(), "{fault}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_driver_that_does_not_load_has_the_linkers_reason() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .register("gone.icd", "libgone.so\n");
    let snapshot = survives(
        &machine,
        "gone.icd did not load: libgone.so: cannot open shared object file",
    );
    assert_eq!(driver(&snapshot, "gone.icd")["status"], "not_loaded");
    machine
        .clexplore(&["list"])
        .run()
        .exits(0)
        .prints("✗ gone.icd did not load")
        .says("clexplore doctor");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and clinfo")]
fn indexes_are_those_that_an_application_sees() {
    let machine = beside_pocl("devices=256")
        .with_mock("bare", "devices=0")
        .with(RealDriver::Rusticl);
    let expected = machine.command("clinfo", &["-l"]).run().stdout;
    assert_eq!(machine.clexplore(&["-l"]).run().exits(0).stdout, expected);
    // With a driver that takes the loader down, they are those that it would see without that driver.
    assert_eq!(
        machine
            .with_mock("fatal", "crash-load")
            .clexplore(&["-l"])
            .run()
            .exits(0)
            .stdout,
        expected
    );
}
