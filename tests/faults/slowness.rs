//! A slow driver is cut off at the timeout, and a driver with many devices is not.

use serde_json::json;

use super::{CLOCK, driver, mock_devices};
use crate::support::{Machine, Runnable, Terminal};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn slow_drivers_are_named_and_keep_what_they_answered() {
    let machine = Machine::new()
        .with_mock("first", "lag-queries devices=2")
        .with_mock("second", "lag-queries")
        .with_mock("sound", "");
    let run = machine
        .clexplore(&["show", "--json", "--timeout", "4"])
        .run()
        .exits(0);
    let run = run
        .says("first.icd ran out of time")
        .says("second.icd ran out of time");
    let snapshot = run.json();
    assert_eq!(driver(&snapshot, "first.icd")["status"], "too_slow");
    assert_eq!(driver(&snapshot, "sound.icd")["status"], "ok");

    let devices = mock_devices(&snapshot);
    assert_eq!(
        devices[0]["attributes"]["CL_DEVICE_VERSION"],
        "OpenCL 1.2 mock"
    );
    assert_eq!(devices[1]["attributes"]["CL_DEVICE_NAME"], "Mock GPU 1");
    assert_eq!(
        devices[1]["failures"][CLOCK]["detail"],
        "the driver was too slow"
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_healthy_driver_is_shown_while_a_slow_one_is_waited_for() {
    let machine = Machine::new()
        .with_mock("slow", "hang-queries")
        .with_mock("sound", "devices=2");
    let command = machine.clexplore(&["--timeout", "600"]);
    let mut explorer = Terminal::start(&command, 120, 40);
    explorer
        .sees("… Mock GPU 1")
        .sees("for slow.icd, which is answering");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn many_devices_may_take_longer_than_the_timeout() {
    // Each of some 4,000 calls takes a millisecond or more.
    let machine = Machine::new().with_mock("server", "dawdle-queries devices=32");
    let snapshot = machine
        .clexplore(&["show", "--json", "--timeout", "3"])
        .run()
        .exits(0)
        .json();
    assert_eq!(driver(&snapshot, "server.icd")["status"], "ok");
    let devices = mock_devices(&snapshot);
    assert_eq!(devices.len(), 32);
    for device in devices {
        assert_eq!(device["attributes"][CLOCK], 1234);
        assert_eq!(device["failures"], json!({}));
    }
}
