//! The Overview of one machine, its problems, and the list of devices.

use serde_json::{Value, json};

use super::{desk, start, with_copies_of_gpu, with_gpu};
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
        "All 3 × NVIDIA H200 Intel Xeon Processor",
        "4 devices 0:0–0:2 NVIDIA CUDA 1:0 PoCL",
        "GPU CPU",
        "━━━━━━━━ 139.80 GiB ━━━━━━━┄ 123.85 GiB",
        "Compute units 16 132 16 ",
        "fp16 ✗ none ✗ no ✗ no",
        "fp64 ✓ all ✓ yes ✓ yes",
    ] {
        explorer.sees(line);
    }
    explorer
        .press("c")
        .sees("CL_DEVICE_MAX_COMPUTE_UNITS 16 132");
}

#[test]
fn it_opens_on_the_only_kind_of_device_unless_there_is_a_problem() {
    let desk = Machine::new()
        .file("well.json", only_gpus(2))
        .file("ill.json", with_missing_library(only_gpus(2)));
    start(&desk, &["well.json"], 100, 30).sees("┌ NVIDIA H200 · GPU");
    let mut explorer = start(&desk, &["ill.json"], 100, 30);
    explorer
        .sees("both devices work · ! 1 problem")
        .sees("┌ Overview");
}

#[test]
fn a_problem_shows_its_cause_and_y_copies_the_fix() {
    let desk = Machine::new().file("ill.json", with_missing_library(saved_machine()));
    let mut explorer = start(&desk, &["ill.json"], 140, 40);
    explorer.sees("libgone.so").sees("y copies the fix");
    explorer.press("y").sees("Copied the fix: ");
    explorer.sees("mv /etc/OpenCL/vendors/gone.icd /etc/OpenCL/vendors/gone.icd.disabled");
    assert!(String::from_utf8_lossy(&explorer.output).contains("\x1b]52;c;"));

    explorer
        .press("/global memory\ry")
        .sees("Copied 150109880320");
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
    explorer.sees("no device · ! ");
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
    explorer.press("/global memory").press(ENTER);
    explorer.sees("▶ Global memory");
    explorer.press("t").sees("Devices by Global memory");
    explorer.sees("▶ 0:0 NVIDIA H200 ━━━").sees("━ 139.80 GiB");
    explorer.press(ESCAPE).sees("┌ Overview");

    explorer.press("tj").press(ENTER).sees("· CPU · OpenCL 3.0");
    explorer.sees("▶ Global memory 123.85 GiB");
}

#[test]
fn brackets_sort_the_list_by_another_attribute() {
    let mut explorer = start(&desk(), &["h200.json"], 120, 30);
    explorer
        .click("Local memory")
        .press("t")
        .sees("Devices by Local memory");
    explorer.press("]").sees("Devices by Max work-group size");
    explorer.sees("▶ 1:0 Intel Xeon Processor 4096");
}

#[test]
fn a_machine_with_one_device_has_no_overview_and_still_shows_its_problems() {
    let desk = Machine::new().file("ill.json", with_missing_library(only_gpus(1)));
    let mut explorer = start(&desk, &["ill.json"], 120, 36);
    explorer
        .sees("┌ NVIDIA H200 · GPU")
        .sees("y copies the fix");
    assert!(!explorer.text().contains("Overview"));
    explorer.press("p").sees("┌ Problem");
    explorer.press("o").sees("┌ NVIDIA H200 · GPU");
}

#[test]
fn three_devices_fit_a_small_screen_and_one_card_is_called_the_same() {
    let mut machine = saved_machine();
    let mut second_driver = machine["platforms"][0].clone();
    second_driver["index"] = 2.into();
    second_driver["attributes"]["CL_PLATFORM_NAME"] = "rusticl".into();
    second_driver["devices"][0]["attributes"]["CL_DRIVER_VERSION"] = "25.0".into();
    machine["platforms"]
        .as_array_mut()
        .unwrap()
        .push(second_driver);
    let desk = Machine::new().file("h200.json", machine);
    let mut explorer = start(&desk, &["h200.json"], 80, 24);
    explorer.sees("0:0 CUDA 2:0 rusticl 1:0 PoCL");
    explorer.sees("GPU the same GPU CPU");
    assert!(!explorer.text().contains("more ›"));
    explorer
        .resize(160, 40)
        .sees("the same GPU as 0:0")
        .sees("All ");
}

#[test]
fn two_devices_have_no_column_for_all() {
    let mut explorer = start(&desk(), &["h200.json"], 160, 40);
    explorer.sees("Compute units 132 16 ");
}

#[test]
fn a_clock_of_zero_is_unknown_and_only_speed_and_memory_have_bars() {
    let desk = Machine::new().file(
        "h200.json",
        with_gpu(json!({ "CL_DEVICE_MAX_CLOCK_FREQUENCY": 0 })),
    );
    let mut explorer = start(&desk, &["h200.json"], 120, 36);
    explorer.sees("Clock unknown 2100 MHz").sees("Driver 580");
    let screen = explorer.text();
    let with_bars: Vec<_> = screen.lines().filter(|line| line.contains('━')).collect();
    assert!(
        matches!(with_bars[..], [line] if line.contains("Global memory")),
        "{screen}"
    );
}
