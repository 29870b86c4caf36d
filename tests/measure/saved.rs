//! What is said about figures. A made-up measurement of a real H200 gives each remark its cause.

use serde_json::{Value, json};

use crate::support::{Machine, Run, Runnable, saved_machine};

/// The GPU's estimated peak is 66.9 TFLOPS.
fn show(fp32_speed: f64, busy: Value, sensors: Value, format: &str) -> Run {
    let mut snapshot = saved_machine();
    let gpu = &mut snapshot["platforms"][0]["devices"][0];
    gpu["sensors"] = sensors;
    gpu["measurement"] = json!({
        "status": "ok",
        "busy": busy,
        "values": { "fp32_speed": fp32_speed, "launch_latency": 9e-6 },
        "bandwidth_by_size": [{ "bytes": 65536, "bytes_per_second": 2.8e13 }],
    });
    let arguments = [
        "measure",
        "--from",
        "h200.json",
        "-d",
        "gpu",
        "--format",
        format,
    ];
    let machine = Machine::new().file("h200.json", snapshot);
    machine.clexplore(&arguments).run().exits(0)
}

fn link(lanes: u32) -> Value {
    json!({
        "pcie_link": { "generation": 1, "lanes": lanes },
        "pcie_link_max": { "generation": 5, "lanes": 16 },
    })
}

#[test]
fn a_healthy_card_gets_no_remark_although_its_idle_link_is_slow() {
    show(65.2e12, json!(false), link(16), "text")
        .prints("Single precision 65.2 TFLOPS, 97% of its estimated peak of 66.9 TFLOPS")
        .prints("Launch latency 9.00 µs")
        .prints("64 KiB 28.0 TB/s")
        .omits("Half precision")
        .omits("!");
}

#[test]
fn a_slow_figure_is_blamed_on_other_work_only_if_there_was_some() {
    let users =
        json!({ "load": 98.0, "processes": [{ "pid": 7, "name": "python3" }, { "pid": 8 }] });
    show(24e12, json!(true), users, "text")
        .prints("at 98% load")
        .prints("in use by python3, process 8.")
        .prints("only 35% of its estimated peak. The other work");
    show(24e12, json!(false), json!(null), "text")
        .prints("Likely causes are a power or clock limit")
        .omits("busy");
    show(24e12, json!(null), json!(null), "text").prints("Likely causes are another program");
}

#[test]
fn a_narrow_link_is_remarked_on_in_every_format() {
    for format in ["text", "markdown", "csv", "json"] {
        show(65.2e12, json!(false), link(4), format).prints("has 4 of the card's 16 lanes");
    }
}

#[test]
fn csv_has_exact_values_and_leaves_the_unknown_empty() {
    show(65.2e12, json!(null), json!(null), "csv")
        .prints("platform,device,name,status,busy,fp32_speed,fp64_speed,")
        .prints("0,0,NVIDIA H200,ok,,65200000000000,,,,,,,0.000009,66908160000000,,\n");
}

#[test]
fn a_file_without_measurements_is_refused() {
    let machine = Machine::new().file("h200.json", saved_machine());
    let run = machine.clexplore(&["measure", "--from", "h200.json"]).run();
    run.exits(2)
        .says("no measurement of device 0:0")
        .says("save --measure");
}
