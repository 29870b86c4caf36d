//! Moving about in one device, and comparing marked devices.

use serde_json::json;

use super::{desk, go_to_section, open_gpu, start, with_copies_of_gpu, with_gpu};
use crate::support::keys::{DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP};
use crate::support::{Machine, Terminal, attributes};

#[test]
fn the_first_screen_answers_the_usual_questions() {
    let mut explorer = open_gpu(&desk(), 80, 24);
    for fact in [
        "clexplore · h200.json · ✓ both devices work",
        "0:0 ✓ H200",
        "NVIDIA H200 · GPU · OpenCL 3.0 · driver 580.178.04",
        "Work-group 1024 (1024 × 1024 × 64), in warps of 32",
        "Compute units 132 at 1980 MHz",
        "Global memory 139.80 GiB, 34.95 GiB in one buffer",
        "Local memory 48 KiB, dedicated",
        "OpenCL C 1.0–1.2, 3.0 ✗ SPIR-V",
        "Types ✗ fp16 ✓ fp64 ✓ int64",
        "Cooperation ✗ sub-groups",
        "Atomics ✓ 64-bit ✗ float",
        "SVM ✓ coarse ✗ fine ✗ system",
        "Images ✓ up to 32768 × 32768",
        "Extensions 24",
    ] {
        explorer.sees(fact);
    }
    explorer.sees("←→ pane [] section / search c CL names Y copy report ? help q quit");
    assert!(explorer.press("q").ends().success());
}

#[test]
fn another_device_keeps_the_selected_attribute() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    go_to_section(&mut explorer, "Memory").sees("▶ Global memory 139.80 GiB");
    explorer.press(DOWN).sees("▶ Largest allocation 34.95 GiB");
    explorer.sees("CL_DEVICE_MAX_MEM_ALLOC_SIZE · ");
    explorer.sees("37527470080 bytes. No single buffer");
    explorer.press(LEFT).press(DOWN).sees("The pocl project");
    explorer.press(DOWN).sees("▶ Largest allocation 32 GiB");
}

#[test]
fn arrows_fold_the_tree_and_letters_jump() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.press("jj").press(LEFT).press(LEFT);
    explorer.sees("▸ PoCL").loses("1:0 ✓");
    explorer.press(RIGHT).sees("1:0 ✓");
    explorer.press(UP).press("\tG").sees("› Identity");
    explorer.press("[[").sees("› Extensions");
    explorer.press("g").sees("› Summary");
    explorer.press("e").sees("▶ cl_khr_fp64 ✓ 1.0.0");
    explorer.press("o").sees("┌ Overview");
}

#[test]
fn c_switches_the_view_and_u_the_sizes() {
    let mut explorer = open_gpu(&desk(), 120, 30);
    explorer.press("u").sees("Global memory 150109880320 bytes");
    explorer.press("u").sees("Global memory 139.80 GiB");
    explorer.press("c").sees("CL_DEVICE_WARP_SIZE_NV 32");
    explorer.sees("CL_DEVICE_LOCAL_MEM_TYPE CL_LOCAL");
    explorer.sees("CL_DEVICE_GLOBAL_MEM_SIZE 150109880320 ");
    explorer
        .press("u")
        .sees("CL_DEVICE_GLOBAL_MEM_SIZE 139.80 GiB");
    explorer.press("c").sees("in warps of 32");
}

#[test]
fn a_lists_what_is_missing_and_enter_shows_a_whole_value() {
    let mut explorer = open_gpu(&desk(), 100, 40);
    explorer.press("a").sees("Wavefront width not supported");
    explorer.press("a").loses("Wavefront width");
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
fn arrows_reach_the_compared_devices_that_do_not_fit() {
    let desk = Machine::new().file("h200.json", with_copies_of_gpu(8));
    let mut explorer = open_gpu(&desk, 80, 24);
    explorer.press(&" j".repeat(7)).press("\t");
    explorer.sees("Comparing 8 devices").sees("‹ 6 more");
    explorer.press(LEFT).sees("‹ 5 more").sees("1 more ›");
    explorer.press(RIGHT).sees("‹ 6 more");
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
        .sees("≠ Driver 580.178.04 535.0* 580.178.04 5.0+debian ");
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
    explorer.sees("≠ Driver 580.178.04 535.0");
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
    explorer.press("c").sees("CL_DEVICE_MAX_COMPUTE_UNITS 132");
    explorer.press("Gk").sees("Written by clinfo --raw");
    assert!(explorer.press("q").ends().success());
}
