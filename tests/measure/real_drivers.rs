//! Real drivers, whose kernels give the right results unless they are told not to.

use std::fs;
use std::process::{Child, Command};

use serde_json::Value;

use super::{TIMEOUT, assert_has_no_figure, figures, measure, pocl};
use crate::support::{Machine, RealDriver, Runnable, Terminal};

const ON_EVERY_DEVICE: [&str; 6] = [
    "fp32_speed",
    "int32_speed",
    "memory_bandwidth",
    "upload_speed",
    "download_speed",
    "launch_latency",
];

#[track_caller]
fn assert_is_whole(measurement: &Value) {
    assert_eq!(measurement["status"], "ok", "{measurement}");
    let figures = figures(measurement);
    assert!(
        ON_EVERY_DEVICE.iter().all(|key| figures.contains(key)),
        "{measurement}"
    );

    let chart = measurement["bandwidth_by_size"].as_array().unwrap();
    for (doublings, point) in chart.iter().enumerate() {
        assert_eq!(point["bytes"], 16_384_u64 << doublings);
    }
    let largest = chart.last().unwrap();
    assert_eq!(
        largest["bytes_per_second"],
        measurement["values"]["memory_bandwidth"]
    );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Mesa")]
fn each_device_gets_the_figures_of_its_own_types() {
    let measurements = measure(&pocl().with(RealDriver::Rusticl), TIMEOUT, 0);
    assert_eq!(measurements.len(), 2);
    for measurement in &measurements {
        assert_is_whole(measurement);
        let is_rusticl = measurement["name"].as_str().unwrap().contains("llvmpipe");
        assert_eq!(figures(measurement).contains(&"fp64_speed"), !is_rusticl);
        assert!(measurement["fp32_peak"].is_null(), "a CPU has no estimate");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn a_simulator_gets_little_work_and_finds_no_fault_in_the_kernels() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .env("OCLGRIND_CHECK_API", "1")
        .env("OCLGRIND_LOG", "oclgrind.log");
    assert_is_whole(&measure(&machine, TIMEOUT, 0)[0]);
    let log = fs::read_to_string(machine.path("oclgrind.log")).unwrap();
    assert_eq!(log, "");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn a_wrong_result_takes_the_earlier_figures_with_it() {
    for (variable, value, figure) in [
        // It then runs only the first and the last work-group of a launch.
        ("OCLGRIND_QUICK", "1", "while measuring"),
        (
            "OCLGRIND_BUILD_OPTIONS",
            "-Dmax=min",
            "while measuring memory-bandwidth",
        ),
    ] {
        let machine = Machine::new()
            .with(RealDriver::Oclgrind)
            .env(variable, value);
        let measurement = &measure(&machine, TIMEOUT, 1)[0];
        assert_has_no_figure(measurement, "failed", "a wrong result");
        assert_has_no_figure(measurement, "failed", figure);
    }
}

/// A shell for each core that does nothing but loop, until this is dropped.
struct Load(Vec<Child>);

impl Load {
    fn start() -> Self {
        let cores = std::thread::available_parallelism().unwrap().get();
        let start = |_| {
            Command::new("sh")
                .args(["-c", "while :; do :; done"])
                .spawn()
                .unwrap()
        };
        Self((0..cores).map(start).collect())
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        for shell in &mut self.0 {
            let _ = shell.kill();
            let _ = shell.wait();
        }
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader and Oclgrind")]
fn a_busy_device_is_called_so_and_a_redacted_snapshot_does_not_say_by_whom() {
    let machine = Machine::new().with(RealDriver::Oclgrind);
    let load = Load::start();
    let save = ["save", "--measure", "--timeout", TIMEOUT, "saved.json"];
    machine.clexplore(&save).run().exits(0);
    drop(load);

    let shown = machine
        .clexplore(&["measure", "--from", "saved.json", "--json"])
        .run();
    let measurement = &shown.exits(0).json()["measurements"][0];
    assert_eq!(measurement["busy"], true);
    assert_eq!(measurement["remarks"][0]["code"], "busy");
    // Which processes are the busiest depends on what else this machine is doing.
    let busiest = measurement["sensors"]["processes"][0]["name"]
        .as_str()
        .unwrap();
    assert!(
        measurement["remarks"][0]["text"]
            .as_str()
            .unwrap()
            .contains(busiest)
    );

    let redact = ["save", "--redact", "--from", "saved.json", "-"];
    let redacted = machine.clexplore(&redact).run().exits(0);
    redacted.prints("fp32_speed").omits("\"processes\"");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn only_the_selected_devices_are_measured_with_progress_on_a_terminal() {
    let machine = pocl()
        .with_mock("other", "runs")
        .env("CLEXPLORE_WORKER_LOG", "workers.log");
    let command = machine.clexplore(&["measure", "-d", "cpu", "--timeout", TIMEOUT]);
    let mut terminal = Terminal::start(&command, 160, 50);
    assert!(terminal.sees("Bandwidth by size").ends().success());
    assert!(String::from_utf8_lossy(&terminal.output).contains(": fp32-speed "));
    assert!(!terminal.text().contains("measuring"));

    let log = fs::read_to_string(machine.path("workers.log")).unwrap();
    assert_eq!(log.matches("{\"Measure\":").count(), 1);
}
