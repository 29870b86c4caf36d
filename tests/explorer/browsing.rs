//! Moving about in one device, and comparing marked devices.

use serde_json::json;

use super::{desk, open_gpu, start, with_copies_of_gpu, with_gpu};
use crate::support::keys::{DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP};
use crate::support::{Machine, Terminal, attributes};

#[test]
fn the_first_screen_answers_the_usual_questions() {
    let mut explorer = open_gpu(&desk(), 80, 24);
    for fact in [
        "▶ Name NVIDIA H200",
        "OpenCL C 1.0–1.2, 3.0",
        "Compute units 132",
        "Global memory 139.80 GiB",
        "Max work-group size 1024",
        "Precision single, double",
    ] {
        explorer.sees(fact);
    }
    explorer.sees("↑↓ move ←→ pane [] section / search c CL names t list ? help q quit");
    assert!(explorer.press("q").ends().success());
}

#[test]
fn another_device_keeps_the_selected_attribute() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.press(RIGHT).press("]]]]");
    explorer.sees("[Memory]").sees("▶ Global memory 139.80 GiB");
    explorer.press(DOWN).sees("▶ Largest allocation 34.95 GiB");
    explorer.sees("CL_DEVICE_MAX_MEM_ALLOC_SIZE · 0x1010 · since OpenCL 1.0");
    explorer.sees("37527470080 bytes. No single buffer");
    explorer.press(LEFT).press(DOWN).sees("The pocl project");
    explorer.press(DOWN).sees("▶ Largest allocation 32 GiB");
}

#[test]
fn arrows_fold_the_tree_and_letters_jump() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.press("jj").press(LEFT).press(LEFT);
    explorer.sees("▸ 1 PoCL").loses("1:0 CPU");
    explorer.press(RIGHT).sees("1:0 CPU");
    explorer.press(UP).press("\tG").sees("▶ cl_nv_");
    explorer.press("g").sees("▶ Name NVIDIA H200");
    explorer.press("e").sees("[Extensions]");
    explorer.sees("▶ cl_khr_3d_image_writes ✓ 1.0.0");
    explorer.press("o").sees("┌ Overview");
}

#[test]
fn c_switches_the_view_and_u_the_sizes() {
    let mut explorer = open_gpu(&desk(), 120, 30);
    explorer.press("u").sees("Global memory 150109880320 bytes");
    explorer.press("u").sees("Global memory 139.80 GiB");
    explorer
        .press("c")
        .sees("CL_DEVICE_TYPE CL_DEVICE_TYPE_GPU");
    explorer.sees("CL_DEVICE_GLOBAL_MEM_SIZE 150109880320 ");
    explorer
        .press("u")
        .sees("CL_DEVICE_GLOBAL_MEM_SIZE 139.80 GiB");
    explorer.press("c").sees("Type GPU");
}

#[test]
fn a_lists_what_is_missing_and_enter_shows_a_whole_value() {
    let mut explorer = open_gpu(&desk(), 100, 40);
    explorer.press("a").sees("Board name not supported");
    explorer.press("a").loses("Board name");
    explorer
        .press("/single_fp_config")
        .press(ENTER)
        .press(ENTER);
    explorer.sees("• FMA: A multiplication");
    explorer.press("q").loses("• FMA");
    explorer.press("?").sees("mark a device, to compare");
    explorer.press(ESCAPE).loses("mark a device");
}

#[test]
fn y_copies_the_exact_value() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.press("]]]]y").sees("Copied 150109880320");
    let output = String::from_utf8_lossy(&explorer.output);
    assert!(output.contains("\x1b]52;c;MTUwMTA5ODgwMzIw"));
}

#[test]
fn arrows_reach_the_compared_devices_that_do_not_fit() {
    let desk = Machine::new().file("h200.json", with_copies_of_gpu(8));
    let mut explorer = open_gpu(&desk, 80, 24);
    explorer.press(&" j".repeat(7)).press("d\t");
    explorer.sees("Comparing 8 devices").sees("‹ 5 more");
    // The sizes would look the same in GiB, so they are shown in bytes.
    explorer.sees("150109880327");
    explorer.press(LEFT).sees("‹ 4 more 1 more ›");
    explorer.press(RIGHT).sees("‹ 5 more");
}

#[test]
fn one_key_marks_all_devices() {
    let desk = Machine::new().file("h200.json", with_copies_of_gpu(9));
    let mut explorer = start(&desk, &["h200.json"], 120, 30);
    explorer.press("A").sees("Comparing 10 devices");
    explorer.press("A").loses("Comparing");
}

#[test]
fn the_odd_one_among_marked_devices_stands_out() {
    let mut machine = with_copies_of_gpu(3);
    machine["platforms"][0]["devices"][1]["attributes"]["CL_DRIVER_VERSION"] = "535.0".into();
    let desk = Machine::new().file("h200.json", machine);
    let mut explorer = open_gpu(&desk, 160, 30);
    explorer
        .press("A")
        .sees("≠ Driver version 580.178.04 535.0* 580.178.04 5.0+debian ");
}

#[test]
fn devices_of_two_files_stand_side_by_side() {
    let mut old = with_gpu(json!({ "CL_DRIVER_VERSION": "535.0" }));
    let old_gpu = attributes(&mut old, 0).as_object_mut().unwrap();
    old_gpu.remove("CL_DEVICE_MAX_COMPUTE_UNITS");
    let desk = desk().file("old.json", old);
    let mut explorer = start(&desk, &["h200.json", "old.json", "-d", "gpu"], 140, 40);
    explorer.sees("▾ old.json").press(" jjjjjj ");
    explorer.sees("Comparing 2 devices");
    explorer.sees("≠ Driver version 580.178.04 535.0");
    explorer.sees(" Compute units 132 not recorded");
    explorer.press("d").loses("Compute units");
    explorer.sees("differences · 1/1");
    explorer.press(ESCAPE).loses("Comparing");
    explorer.sees("Global memory");
}

#[test]
fn a_report_on_standard_input_leaves_the_keyboard_working() {
    let desk = desk();
    let pipeline = desk.shell("clexplore --raw h200.json | head -100 | clexplore -");
    let mut explorer = Terminal::start(&pipeline, 100, 30);
    explorer.sees("standard input").sees("warning");
    explorer.press("c").sees("CL_DEVICE_NAME NVIDIA H200");
    explorer.press("Gk").sees("Written by clinfo --raw");
    assert!(explorer.press("q").ends().success());
}
