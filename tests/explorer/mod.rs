//! The explorer, through a real pseudo-terminal.

mod picture;
mod terminal;

use std::fs;

use crate::support::keys::{CTRL_U, DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP};
use crate::support::{Machine, Runnable, Terminal, attributes, saved_machine};

fn desk() -> Machine {
    Machine::new().file("h200.json", saved_machine())
}

fn open(desk: &Machine, columns: u16, rows: u16) -> Terminal {
    let mut explorer = Terminal::start(&desk.clexplore(&["h200.json"]), columns, rows);
    explorer.sees("q quit");
    explorer
}

#[test]
fn the_first_screen_answers_the_usual_questions() {
    let mut explorer = open(&desk(), 80, 24);
    for fact in [
        "▶ Name NVIDIA H200",
        "Compute units 132",
        "Global memory 139.80 GiB",
        "Max work-group size 1024",
        "Precision single, double",
    ] {
        explorer.sees(fact);
    }
    explorer.sees("↑↓ move ←→ pane / search c CL names u sizes space compare ? help q quit");
    assert!(explorer.press("q").ends().success());
}

#[test]
fn arrows_browse_and_another_device_keeps_the_attribute() {
    let mut explorer = open(&desk(), 100, 30);
    explorer
        .press(RIGHT)
        .press("]]]]")
        .sees("▶ Global memory 139.80 GiB")
        .press(DOWN)
        .sees("▶ Largest allocation 34.95 GiB");
    explorer
        .sees("CL_DEVICE_MAX_MEM_ALLOC_SIZE · 0x1010 · since OpenCL 1.0")
        .sees("37527470080 bytes. No single buffer");
    explorer
        .press(LEFT)
        .press(DOWN)
        .sees("The pocl project")
        .press(DOWN)
        .sees("▶ Largest allocation 32 GiB");
    explorer
        .press(LEFT)
        .press(LEFT)
        .sees("▸ 1 Portable")
        .loses("1:0 CPU")
        .press(RIGHT)
        .sees("1:0 CPU");
    explorer
        .press(UP)
        .press("\tG")
        .sees("▶ cl_nv_")
        .press("g")
        .sees("▶ Name NVIDIA H200");
}

#[test]
fn c_switches_the_view_and_u_the_sizes() {
    let mut explorer = open(&desk(), 120, 30);
    explorer
        .press("u")
        .sees("Global memory 150109880320 bytes")
        .press("u")
        .sees("Global memory 139.80 GiB");
    explorer
        .press("c")
        .sees("CL_DEVICE_TYPE CL_DEVICE_TYPE_GPU")
        .sees("CL_DEVICE_GLOBAL_MEM_SIZE 150109880320 ");
    explorer
        .press("u")
        .sees("CL_DEVICE_GLOBAL_MEM_SIZE 139.80 GiB")
        .press("c")
        .sees("Type GPU");
}

#[test]
fn search_narrows_at_each_key_and_counts_in_the_tree() {
    let mut explorer = open(&desk(), 140, 30);
    explorer
        .press("/FP16")
        .sees("▶ cl_khr_fp16 not supported")
        .sees("NVIDIA H200 0 ")
        .loses("Compute units");
    explorer
        .press(CTRL_U)
        .press("pci_bus")
        .sees("▶ cl_khr_pci_bus_info 1.0.0")
        .sees("PCI address")
        .sees("NVIDIA H200 3 ");
    // By CL_ name and by exact value, in the plain view. `q` and `c` are letters here.
    explorer
        .press(CTRL_U)
        .press("queue cl_ out-of")
        .sees("▶ Queue properties");
    explorer
        .press(CTRL_U)
        .press("alloc 3752747")
        .sees("· 1/1")
        .press(ENTER)
        .sees("Esc clear")
        .press("c")
        .sees("▶ CL_DEVICE_MAX_MEM_ALLOC");
    explorer
        .press(ESCAPE)
        .sees("CL_DEVICE_LOCAL_MEM_SIZE")
        .sees("▶ CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    explorer.press("/zzz").sees("Nothing matches");
}

#[test]
fn image_formats_are_found_by_whole_words() {
    let mut explorer = open(&desk(), 140, 50);
    // The cell says `uint8/16/32` and the CPU's heading `all types`.
    explorer
        .press("/rgba uint32 3d write")
        .sees("▶ RGBA")
        .sees("Xeo… 1 ");
    explorer
        .press(CTRL_U)
        .press("bgra int16")
        .sees("Nothing matches");
    explorer
        .press(CTRL_U)
        .press("work group")
        .sees("cl_khr_work_group_uniform_arithmetic not supported");
    explorer.sees("▶ Registers per work-group");
}

#[test]
fn arrows_reach_the_compared_devices_that_do_not_fit() {
    let mut eight = saved_machine();
    let card = |index: u64| {
        let mut machine = saved_machine();
        attributes(&mut machine, 0)["CL_DEVICE_GLOBAL_MEM_SIZE"] = (150_109_880_320 + index).into();
        machine["platforms"][0]["devices"][0]["index"] = index.into();
        machine["platforms"][0]["devices"][0].take()
    };
    eight["platforms"][0]["devices"] = (0..8).map(card).collect();
    let mut explorer = open(&Machine::new().file("h200.json", eight), 80, 24);
    explorer
        .press(&" j".repeat(7))
        .press("d\t")
        .sees("Devices 5–8 of 8")
        .sees("150109880327");
    explorer
        .press(LEFT)
        .sees("Devices 4–7 of 8")
        .press(RIGHT)
        .sees("Devices 5–8 of 8");
}

#[test]
fn a_lists_what_is_missing_and_enter_shows_a_whole_value() {
    let mut explorer = open(&desk(), 100, 40);
    explorer
        .press("]a")
        .sees("Board name not supported")
        .press("a")
        .loses("Board name");
    explorer
        .press("/single_fp_config")
        .press(ENTER)
        .press(ENTER)
        .sees("• FMA: A multiplication")
        .press("q")
        .loses("• FMA");
    explorer
        .press("?")
        .sees("mark a device, to compare")
        .press(ESCAPE)
        .loses("mark a device");
}

#[test]
fn y_copies_the_exact_value() {
    let mut explorer = open(&desk(), 100, 30);
    explorer.press("]]]]y").sees("Copied 150109880320");
    assert!(String::from_utf8_lossy(&explorer.output).contains("\x1b]52;c;MTUwMTA5ODgwMzIw"));
}

#[test]
fn devices_of_two_files_stand_side_by_side() {
    let mut old = saved_machine();
    attributes(&mut old, 0)["CL_DRIVER_VERSION"] = "535.0".into();
    attributes(&mut old, 0)
        .as_object_mut()
        .unwrap()
        .remove("CL_DEVICE_MAX_COMPUTE_UNITS");
    let desk = desk().file("old.json", old);
    let mut explorer = Terminal::start(&desk.clexplore(&["h200.json", "old.json"]), 140, 40);
    explorer
        .sees("▾ old.json")
        .press(" jjjjjj ")
        .sees("Comparing 2 devices")
        .sees("≠ Driver version 580.178.04 535.0");
    explorer
        .sees(" Compute units 132 not recorded")
        .press("d")
        .loses("Compute units")
        .sees("differences · 1/1");
    explorer
        .press(ESCAPE)
        .loses("Comparing")
        .sees("Global memory");
}

#[test]
fn s_never_overwrites_without_asking() {
    let desk = desk().file("clexplore.json", "precious");
    let mut explorer = open(&desk, 100, 30);
    explorer
        .press("s")
        .press(ENTER)
        .sees("clexplore.json exists. Overwrite it? y/n")
        .press(ENTER)
        .sees("q quit");
    assert_eq!(
        fs::read_to_string(desk.path("clexplore.json")).unwrap(),
        "precious"
    );
    explorer
        .press("s")
        .press(ENTER)
        .sees("Overwrite it?")
        .press("y")
        .sees("Saved clexplore.json");
    assert_eq!(
        desk.clexplore(&["--json", "clexplore.json"]).run().json(),
        saved_machine()
    );
    explorer
        .press("s")
        .press(CTRL_U)
        .press("no/such.json")
        .press(ENTER)
        .sees("cannot write no/such.json");
}

#[test]
fn a_save_is_finished_after_quitting() {
    let machine = Machine::new();
    let mut explorer = Terminal::start(&machine.clexplore(&["-d", "gpu"]), 80, 24);
    assert!(
        explorer
            .sees("No device matches -d")
            .press("s")
            .press(ENTER)
            .press("q")
            .ends()
            .success()
    );
    assert!(
        machine
            .clexplore(&["--json", "clexplore.json"])
            .run()
            .json()["host"]
            .is_object()
    );
}

#[test]
fn a_report_on_standard_input_leaves_the_keyboard_working() {
    let desk = desk();
    let mut explorer = Terminal::start(
        &desk.shell("clexplore --raw h200.json | head -100 | clexplore -"),
        100,
        30,
    );
    explorer
        .sees("standard input")
        .sees("warning")
        .press("c")
        .sees("CL_DEVICE_NAME NVIDIA H200");
    explorer.press("Gk").sees("Written by clinfo --raw");
    assert!(explorer.press("q").ends().success());
}

#[test]
fn without_a_device_it_opens_on_the_diagnosis_and_offers_the_sample() {
    let machine = Machine::new();
    let mut explorer = Terminal::start(&machine.clexplore(&[]), 80, 24);
    explorer
        .sees("pocl-opencl-icd")
        .sees("Enter runs the diagnosis")
        .press(ENTER)
        .sees("GPU on the bus");
    explorer
        .press(DOWN)
        .press(ENTER)
        .sees("clexplore · SAMPLE, not this machine")
        .sees("Name NVIDIA H200");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn it_says_whether_the_loader_or_the_platform_is_missing() {
    let machine = Machine::new().file("broken/libOpenCL.so.1", "");
    Terminal::start(&machine.clexplore(&[]), 120, 30).sees("The OpenCL loader found no platform");
    let mut without_loader = machine.clexplore(&[]);
    Terminal::start(without_loader.env("LD_LIBRARY_PATH", "broken"), 120, 30)
        .sees("No OpenCL loader")
        .sees("ocl-icd-libopencl1");
}
