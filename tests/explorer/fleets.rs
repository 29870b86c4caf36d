//! Several files, and folders too large to keep in memory.

use std::fs;

use serde_json::{Value, json};

use super::{desk, start, with_gpu};
use crate::support::keys::{ENTER, RIGHT};
use crate::support::{Machine, Runnable, Terminal, attributes, saved_machine};

/// Forty nodes, of which the last two have an old driver, and one unreadable file.
fn nodes() -> Machine {
    let mut desk = Machine::new().file("nodes/gpu141.json", "ssh: no route to host");
    for number in 101..=140 {
        let machine = with_gpu(json!({
            "CL_DRIVER_VERSION": if number > 138 { "535.0" } else { "580.1" },
            "CL_DEVICE_UUID_KHR": format!("00000000-0000-0000-0000-{number:012}"),
        }));
        desk = desk.file(&format!("nodes/gpu{number}.json"), machine);
    }
    desk
}

fn open_nodes(desk: &Machine) -> Terminal {
    let mut explorer = start(desk, &["nodes"], 160, 40);
    explorer.sees("41 files · 80 devices of 3 kinds · 1 warning");
    explorer
}

#[test]
fn identical_devices_share_a_column_that_names_their_hosts() {
    let desk = nodes();
    let mut explorer = open_nodes(&desk);
    for line in [
        "All 38 × NVIDIA H200 2 × NVIDIA H200 40 × Xeon Processor",
        "80 devices gpu[101-138] gpu[139-140] gpu[101-140]",
        "Differs in Driver version",
        "Driver differs by device 580.1 535.0* 5.0+debian",
        "Compute units 16 132",
        "fp64 ✓ all ✓ yes",
        "! gpu141: cannot read nodes/gpu141.json",
    ] {
        explorer.sees(line);
    }
    // One card's UUID is not that of its whole column.
    explorer
        .press("/device uuid")
        .sees("Device UUID differs by device differs by device");
}

#[test]
fn the_list_leads_into_a_file_of_a_large_folder() {
    let desk = nodes();
    let mut explorer = open_nodes(&desk);
    explorer.press("/driver version").press(ENTER).press("t");
    explorer.sees("Devices by Driver version").sees("1/80");
    explorer
        .press(&"j".repeat(40))
        .sees("▶ gpu139 0:0 NVIDIA H200 535.0");
    explorer
        .press(ENTER)
        .sees("clexplore · gpu139 · ✓ both devices work");
    explorer.sees("▶ Driver version 535.0");
}

#[test]
fn a_search_for_a_hosts_name_leads_to_that_machine() {
    let desk = nodes();
    let mut explorer = open_nodes(&desk);
    explorer
        .press("/GPU139")
        .sees("Enter goes to the machine gpu139.");
    explorer
        .press(ENTER)
        .sees("clexplore · gpu139 · ✓ both devices work");
}

#[test]
fn a_folded_file_opens_and_r_reads_the_folder_again() {
    let desk = nodes();
    let mut explorer = open_nodes(&desk);
    explorer.press("j").sees("0:0 GPU NVIDIA H200 · OpenCL 3.0");
    explorer.press(RIGHT).press("jj").sees("┌ NVIDIA H200");
    fs::write(desk.path("nodes/gpu141.json"), saved_machine().to_string()).unwrap();
    explorer.press("r").sees("Read 41 files again.");
    explorer.press("o").sees("41 files · 82 devices of 4 kinds");
}

#[test]
fn a_selector_finds_its_device_in_a_large_folder() {
    let desk = nodes();
    let mut explorer = start(&desk, &["nodes", "-d", "cpu"], 120, 30);
    explorer.sees("clexplore · gpu101").sees("· CPU · ");
}

/// The saved machine, as a report that lacks the GPU's extensions and its local memory.
fn cut_off() -> Value {
    let mut cut_off = saved_machine();
    let gpu = attributes(&mut cut_off, 0).as_object_mut().unwrap();
    for name in ["EXTENSIONS", "EXTENSIONS_WITH_VERSION", "LOCAL_MEM_SIZE"] {
        gpu.remove(&format!("CL_DEVICE_{name}"));
    }
    cut_off
}

#[test]
fn a_shared_column_claims_nothing_for_a_device_that_was_not_recorded() {
    let desk = desk().file("cut.json", cut_off());
    let mut explorer = start(&desk, &["h200.json", "cut.json"], 160, 40);
    explorer.sees("2 × NVIDIA H200");
    explorer.sees("Local memory 48 KiB 1 unknown 48 KiB 1 unknown");
    explorer.sees("fp16 ✗ 0 of 4 1 unknown ✗ no 1 unknown ✗ no");
    explorer.press("/half (fp16)").press(ENTER).press("tG");
    explorer.sees("▶ cut 0:0 NVIDIA H200 unknown");
}

#[test]
fn unknown_is_never_counted_as_no() {
    let mut cut_off = cut_off();
    attributes(&mut cut_off, 0)["CL_DRIVER_VERSION"] = "535.0".into();
    let desk = desk().file("cut.json", cut_off);
    let mut explorer = start(&desk, &["h200.json", "cut.json"], 160, 40);
    explorer.sees("Local memory 48 KiB 1 unknown");
    explorer.press("/cl_khr_fp64");
    explorer.sees("▶ cl_khr_fp64 3 of 4 1 unknown ✓ 1.0.0 not recorded ✓ 1.0.0");
}

#[test]
fn an_unreadable_file_is_an_error_only_if_it_is_alone() {
    let desk = desk().file("bad.json", "no report");
    let mut explorer = start(&desk, &["h200.json", "bad.json"], 120, 30);
    explorer.sees("1 warning").sees("bad: cannot read bad.json");

    let mut alone = Terminal::start(&desk.clexplore(&["bad.json"]), 120, 30);
    assert_eq!(alone.sees("cannot read bad.json").ends().exit_code(), 2);
}

#[test]
fn without_a_terminal_a_folder_is_printed() {
    let desk = Machine::new()
        .file("nodes/a.json", saved_machine())
        .file("nodes/b.json", "no report");
    let printed = desk.clexplore(&["nodes"]).run().exits(0);
    printed
        .prints("==> nodes/a.json <==")
        .prints("Device 0:0 NVIDIA H200")
        .says("warning: cannot read nodes/b.json");
}

#[test]
fn a_file_that_has_vanished_does_not_keep_the_others_from_being_read_again() {
    let desk = desk().file("a.json", saved_machine());
    let mut explorer = start(&desk, &["a.json", "h200.json"], 160, 40);
    fs::remove_file(desk.path("a.json")).unwrap();
    let renamed = with_gpu(json!({ "CL_DEVICE_NAME": "Replacement" }));
    let _desk = desk.file("h200.json", renamed);
    explorer
        .press("r")
        .sees("cannot read a.json")
        .sees("Replacement");
}
