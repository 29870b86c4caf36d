//! On a live machine, the properties that are asked for decide what the probe does.

use super::{TIMEOUT, pocl};
use crate::support::{RealDriver, Runnable};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_speed_or_a_sensor_is_measured_or_read_when_it_is_asked_for() {
    let machine = pocl();
    let run = |line: &str| {
        machine
            .shell(&format!("clexplore --timeout {TIMEOUT} {line}"))
            .run()
    };
    run("check 'fp32-speed>0' 'launch-latency>0' 'memory-in-use>0' works").exits(0);
    let kernel = machine.shell("uname -r").run().stdout;
    assert_eq!(run("get kernel-version").exits(0).stdout, kernel);
    run("show --json").exits(0).omits("measurement");
}

/// The mock's kernels do nothing, so it gets no figure whatever the speed of this machine.
#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind and clinfo")]
fn fastest_is_a_device_whose_results_were_right() {
    let machine = crate::support::Machine::new()
        .with_mock("mock", "")
        .with(RealDriver::Oclgrind);
    let line = format!("clexplore --timeout {TIMEOUT} run -d fastest -- clinfo -l");
    let run = machine
        .shell(&line)
        .run()
        .exits(0)
        .prints("Oclgrind Simulator");
    assert_eq!(run.stdout.matches("Device #").count(), 1, "{}", run.stdout);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn save_records_the_self_test_only_when_asked() {
    let machine = pocl();
    let run = |line: &str| {
        machine
            .shell(&format!("clexplore --timeout {TIMEOUT} {line}"))
            .run()
    };
    run("save plain.json").exits(0);
    run("check --works --from plain.json")
        .exits(1)
        .prints("not recorded");
    run("save --works tested.json").exits(0);
    run("check --works --from tested.json").exits(0);
}
