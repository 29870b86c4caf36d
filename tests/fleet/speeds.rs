//! Measured speeds and sensors as properties of saved machines.

use serde_json::{Value, json};

use super::{gpu_of, run_on};
use crate::support::{Machine, saved_machine};

fn measured(teraflops: f64, temperature: f64) -> Value {
    let mut machine = saved_machine();
    let values = json!({
        "fp32_speed": teraflops * 1e12,
        "memory_bandwidth": 4.34e12,
        "launch_latency": temperature * 2e-7,
    });
    gpu_of(&mut machine)["measurement"] =
        json!({ "status": "ok", "busy": false, "values": values });
    gpu_of(&mut machine)["sensors"] = json!({ "temperature": temperature, "load": temperature });
    machine
}

/// Three nodes whose figures differ by noise, and `n4`.
fn nodes_with(fourth: Value) -> Machine {
    Machine::new()
        .file("nodes/n1", measured(65.2, 45.0))
        .file("nodes/n2", measured(64.0, 80.0))
        .file("nodes/n3", measured(66.0, 31.0))
        .file("nodes/n4", fourth)
}

#[test]
fn figures_are_read_and_compared_in_their_units() {
    let machine = nodes_with(measured(40.0, 50.0));
    let run = |line: &str| run_on(&machine, &format!("clexplore -d gpu {line}"));
    assert_eq!(run("get fp32-speed nodes/n1").stdout, "65200000000000\n");
    assert_eq!(run("get temperature nodes/n1").stdout, "45\n");
    run("get fp16-speed nodes/n1")
        .exits(1)
        .says("not supported");
    run("get int32-speed nodes/n1")
        .exits(1)
        .says("not recorded");
    for (requirement, status) in [
        ("fp32-speed>=50TFLOPS", 0),
        ("fp32-speed>=65.3 TFLOPS", 1),
        ("fp32-speed>6.5e13", 0),
        ("memory-bandwidth>=4.3TB/s", 0),
        ("memory-bandwidth>=4TiB/s", 1),
        ("launch-latency<10us", 0),
        ("launch-latency<8e-6", 1),
        ("launch-latency<1", 0),
        ("temperature<50°C", 0),
        ("load<45%", 1),
        ("fp32-speed>=50GB/s", 2),
        ("memory-bandwidth>=50TFLOPS", 2),
    ] {
        run(&format!("check '{requirement}' --from nodes/n1")).exits(status);
    }
    run("table nodes --columns fp32-speed,launch-latency --sort fp32-speed")
        .prints("n4 0:0 40.0 TFLOPS 10.0 µs\nn2 0:0 64.0 TFLOPS");
    run("common nodes").prints("Single-precision speed 40.0 TFLOPS n4 0:0");
}

#[test]
fn noise_and_sensors_are_no_difference() {
    let machine = nodes_with(measured(53.0, 90.0));
    for line in ["nodes", "nodes --all", "nodes/n1 nodes/n4 --all"] {
        run_on(&machine, &format!("clexplore diff {line}")).exits(0);
    }
    run_on(&nodes_with(saved_machine()), "clexplore diff nodes").exits(0);
}

#[test]
fn a_node_that_is_more_than_a_fifth_slower_than_its_model_is_named() {
    let machine = nodes_with(measured(50.0, 45.0));
    run_on(&machine, "clexplore diff nodes")
        .exits(1)
        .prints("nodes/n4 0:0 NVIDIA H200 Single-precision speed 50.0 TFLOPS 65.2 TFLOPS")
        .omits("n2");
    let json = run_on(&machine, "clexplore diff nodes --json").json();
    assert_eq!(json["same"], false);
    assert_eq!(json["slow"][0]["source"], "nodes/n4");
    assert_eq!(json["slow"][0]["name"], "fp32_speed");
    run_on(&machine, "clexplore diff nodes/n1 nodes/n4")
        .exits(1)
        .prints("65.2 TFLOPS 50.0 TFLOPS");
    run_on(&machine, "clexplore diff nodes --ignore fp32-speed").exits(0);
}

#[test]
fn a_device_that_was_busy_is_not_called_slow() {
    let mut busy = measured(26.0, 45.0);
    gpu_of(&mut busy)["measurement"]["busy"] = true.into();
    let machine = nodes_with(busy);
    run_on(&machine, "clexplore diff nodes")
        .exits(0)
        .says("not compared: nodes/n4");
    run_on(&machine, "clexplore diff nodes/n1 nodes/n4").exits(0);
}

#[test]
fn a_node_whose_measurement_crashed_is_named_once() {
    let mut crashed = saved_machine();
    gpu_of(&mut crashed)["measurement"] = json!({ "status": "crashed", "detail": "SIGSEGV" });
    let run = run_on(&nodes_with(crashed), "clexplore diff nodes").exits(1);
    assert_eq!(
        run.stdout.matches("crashed: SIGSEGV").count(),
        1,
        "{}",
        run.stdout
    );
}

#[test]
fn fastest_selects_by_the_measured_speed_on_each_machine() {
    let mut with_fast_cpu = measured(0.5, 45.0);
    with_fast_cpu["platforms"][1]["devices"][0]["measurement"] =
        json!({ "status": "ok", "values": { "fp32_speed": 8e11 } });
    let machine = nodes_with(with_fast_cpu).file("unmeasured", saved_machine());
    run_on(&machine, "clexplore table nodes -d fastest --columns type")
        .exits(0)
        .prints("n3 0:0 GPU\nn4 1:0 CPU\n");
    run_on(&machine, "clexplore diff nodes/n4 -d fastest -d 1:0").exits(0);
    run_on(&machine, "clexplore get name unmeasured -d fastest")
        .exits(1)
        .says("unmeasured holds no speeds");
}
