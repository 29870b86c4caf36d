//! The Overview of one machine, its problems, and the list of devices.

use serde_json::{Value, json};

use super::{desk, start, with_copies_of_gpu};
use crate::support::keys::{ENTER, ESCAPE};
use crate::support::{Machine, Runnable, saved_machine};

/// The saved machine without its CPU.
fn only_gpus(copies: u64) -> Value {
    let mut machine = with_copies_of_gpu(copies);
    machine["platforms"].as_array_mut().unwrap().truncate(1);
    machine["drivers"].as_array_mut().unwrap().truncate(1);
    machine["trials"] = json!([]);
    machine
}

fn with_missing_library(mut machine: Value) -> Value {
    machine["drivers"].as_array_mut().unwrap().push(json!({
        "registration": "/etc/OpenCL/vendors/gone.icd",
        "library": "libgone.so",
        "status": "not_loaded",
        "error": "libgone.so: cannot open shared object file: No such file or directory",
    }));
    machine
}

#[test]
fn distinct_devices_get_a_column_each() {
    let desk = Machine::new().file("h200.json", with_copies_of_gpu(3));
    let mut explorer = start(&desk, &["h200.json"], 120, 30);
    for line in [
        "▶ Overview",
        "3 × NVIDIA H200 Intel Xeon Processor",
        "0:0–0:2 NVIDIA CUDA 1:0 PoCL",
        "▶ Type GPU CPU",
        "Compute units 132 ━━━━━━━━━━━ 16↓ ━╸┄",
        "Half (fp16) ✗ no ✗ no",
        "Double (fp64) ✓ yes ✓ yes",
    ] {
        explorer.sees(line);
    }
    explorer.press("c").sees("CL_DEVICE_MAX_COMPUTE_UNITS 132");
}

#[test]
fn it_opens_on_the_only_kind_of_device_unless_there_is_a_problem() {
    let desk = Machine::new()
        .file("well.json", only_gpus(2))
        .file("ill.json", with_missing_library(only_gpus(2)));
    start(&desk, &["well.json"], 100, 30).sees("▶ Name NVIDIA H200");
    let mut explorer = start(&desk, &["ill.json"], 100, 30);
    explorer.sees("2 devices · ! 1 problem").sees("┌ Overview");
}

#[test]
fn a_problem_shows_its_cause_and_y_copies_the_fix() {
    let desk = Machine::new().file("ill.json", with_missing_library(saved_machine()));
    let mut explorer = start(&desk, &["ill.json"], 140, 40);
    explorer.sees("libgone.so").sees("y copies the fix");
    explorer.press("y").sees("Copied the fix: ");
    explorer.sees("mv /etc/OpenCL/vendors/gone.icd /etc/OpenCL/vendors/gone.icd.disabled");
    assert!(String::from_utf8_lossy(&explorer.output).contains("\x1b]52;c;"));

    explorer.press("ly").sees("Copied CL_DEVICE_TYPE_GPU");
    explorer.press("p").sees("┌ Problem").sees("Culprit:");
    explorer.press("y").sees("Copied the fix: ");
}

#[test]
fn a_report_without_a_device_does_not_look_healthy() {
    let mut machine = saved_machine();
    machine["platforms"][0]["devices"] = json!([]);
    machine["platforms"][1]["devices"] = json!([]);
    let desk = Machine::new().file("empty.json", machine);
    let mut explorer = start(&desk, &["empty.json"], 120, 30);
    explorer.sees("0 devices · ! ");
    explorer.sees("No OpenCL device was found.");
}

#[test]
fn an_empty_platform_of_a_report_is_explained_as_far_as_the_report_allows() {
    let mut machine = saved_machine();
    machine["platforms"][1]["devices"] = json!([]);
    let desk = Machine::new().file("h200.json", machine);
    let report = desk.clexplore(&["--raw", "h200.json"]).run().stdout;
    let desk = desk.file("clinfo.txt", report);
    let mut explorer = start(&desk, &["clinfo.txt", "-d", "gpu"], 140, 30);
    explorer.sees("PoCL: found no device");
    explorer.press("j").sees("(no devices)").sees("│ · ");
}

#[test]
fn t_lists_the_devices_by_the_selected_attribute() {
    let mut explorer = start(&desk(), &["h200.json"], 120, 30);
    explorer.press("/local memory").press(ENTER);
    explorer.sees("▶ Local memory");
    explorer.press("t").sees("Devices by Local memory");
    explorer.sees("▶ 1:0 Intel Xeon Processor 2 MiB ━━━");
    explorer.sees("0:0 NVIDIA H200 48 KiB↓ ╸");
    explorer.press(ESCAPE).sees("┌ Overview");

    explorer.press("tj").press(ENTER).sees("┌ 0:0 NVIDIA H200");
    explorer.sees("▶ Local memory 48 KiB");
}

#[test]
fn brackets_sort_the_list_by_another_attribute() {
    let mut explorer = start(&desk(), &["h200.json"], 120, 30);
    explorer.press("t").sees("Devices by Type");
    explorer.press("]]]]").sees("Devices by Compute units");
    explorer.sees("▶ 0:0 NVIDIA H200 132");
}
