//! Searching with `/`.

use super::{desk, go_to_section, open_gpu, start};
use crate::support::keys::{CTRL_U, DOWN, ENTER, ESCAPE};
use crate::support::saved_machine;

#[test]
fn it_narrows_at_each_key_and_counts_in_the_tree() {
    let mut explorer = open_gpu(&desk(), 140, 30);
    explorer.press("/FP16").sees("cl_khr_fp16 ✗ no");
    explorer.sees("NVIDIA H200 0 ").loses("Compute units");
    explorer.press(CTRL_U).press("pci_bus");
    explorer.sees("▶ cl_khr_pci_bus_info ✓ 1.0.0");
    explorer.sees("PCI address").sees("NVIDIA H200 3 ");
    // `q` and `c` are letters here.
    explorer.press(CTRL_U).press("queue cl_ out-of");
    explorer.sees("▶ Queue properties");
    explorer.press(CTRL_U).press("zzz").sees("Nothing matches");
}

#[test]
fn it_finds_exact_values_and_enter_keeps_the_filter() {
    let mut explorer = open_gpu(&desk(), 140, 30);
    explorer.press("/alloc 3752747").sees("· 1/1");
    explorer.press(ENTER).sees("Esc clear");
    explorer.press("c").sees("▶ CL_DEVICE_MAX_MEM_ALLOC");
    explorer.press(ESCAPE).sees("CL_DEVICE_LOCAL_MEM_SIZE");
    explorer.sees("▶ CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

#[test]
fn it_takes_the_words_that_people_use() {
    let mut explorer = open_gpu(&desk(), 120, 30);
    explorer.press("/");
    for (typed, best_match) in [
        ("workgroup", "Max work-group size"),
        ("ecc", "Error correction"),
        ("vram", "Global memory"),
        ("cores", "Compute units"),
        ("warp", "Warp or sub-group size 32"),
        ("svm", "SVM ✓ yes"),
        ("double", "Double (fp64) ✓ yes"),
    ] {
        explorer.press(CTRL_U).press(typed);
        explorer.sees(&format!("/{typed} · 1/"));
        explorer.sees(&format!("▶ {best_match}"));
    }
}

#[test]
fn real_hits_come_first_then_missing_extensions_then_descriptions() {
    let mut explorer = open_gpu(&desk(), 140, 60);
    explorer.press("/printf").sees("/printf · 1/");
    let screen = explorer.sees("cl_arm_printf ✗").text();
    assert!(screen.find("▶ Printf buffer").unwrap() < screen.find("cl_arm_printf").unwrap());

    // Only the description of the largest allocation has these words.
    explorer.press(CTRL_U).press("single buffer larger");
    explorer.sees("▶ Largest allocation").sees("NVIDIA H200 0 ");
}

#[test]
fn leaving_without_choosing_returns_to_the_row_from_before() {
    let mut explorer = open_gpu(&desk(), 120, 30);
    go_to_section(&mut explorer, "Memory").press("j");
    explorer.press("/warp").sees("▶ Warp or sub-group size");
    explorer
        .press(ESCAPE)
        .sees("▶ Largest allocation")
        .sees("Global memory");

    explorer
        .press("/warp")
        .press(DOWN)
        .press(DOWN)
        .sees("▶ Warp size");
    explorer.press(ESCAPE).sees("q quit");
    explorer.sees("▶ Warp size");
}

#[test]
fn image_formats_are_found_by_whole_words() {
    let mut explorer = open_gpu(&desk(), 140, 50);
    // The cell says `uint8/16/32`, and the CPU's heading says `all types`.
    explorer.press("/rgba uint32 3d write").sees("▶ RGBA");
    explorer.sees("Processor 1 ");
    explorer.press(CTRL_U).press("bgra int16");
    explorer.sees("Nothing matches");
}

#[test]
fn on_the_overview_it_gives_a_matrix() {
    let mut explorer = start(&desk(), &["h200.json"], 120, 30);
    explorer.press("/pci_bus_info");
    explorer.sees("▶ cl_khr_pci_bus_info ✓ 1.0.0 ✗ not supported");
}

#[test]
fn the_plain_answer_comes_first_and_rows_stay_under_their_headings() {
    let mut explorer = open_gpu(&desk(), 120, 40);
    explorer.press("/fp16").sees("▶ Half (fp16) ✗ no");
    explorer.press(CTRL_U).press("atomic").sees("/atomic");
    let screen = explorer.sees("Extensions for atomics").text();
    assert_eq!(screen.matches("Atomics ─").count(), 1, "{screen}");
}

#[test]
fn image_formats_that_a_report_lacks_are_not_called_missing() {
    let mut machine = saved_machine();
    machine["platforms"][0]["devices"][0]["image_formats"].take();
    let mut explorer = open_gpu(&desk().file("h200.json", machine), 120, 30);
    explorer
        .press("/rgba half")
        .sees("▶ Image formats not recorded");
}
