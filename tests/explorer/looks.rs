//! What the screen says of a device, and how it is laid out and coloured.

use serde_json::json;
use vt100::Color;

use super::{desk, open_gpu, start, with_gpu};
use crate::support::{Machine, Runnable, Terminal, attributes, saved_machine};

const PLAIN_BLUE: Color = Color::Idx(4);

#[test]
fn a_wide_screen_shows_the_meanings() {
    let mut explorer = open_gpu(&desk(), 200, 60);
    explorer.sees("Largest allocation 34.95 GiB No single buffer can be larger.");
}

#[test]
fn a_narrow_screen_keeps_the_model() {
    let machine = with_gpu(json!({ "CL_DEVICE_NAME": "NVIDIA GeForce RTX 3050" }));
    let desk = Machine::new().file("pc.json", machine);
    let mut explorer = start(&desk, &["pc.json"], 80, 24);
    explorer.sees("0:0 ✓ RTX 3050").sees("RTX 3050 Xeon");
}

#[test]
fn the_board_and_every_type_are_named() {
    let machine = with_gpu(json!({
        "CL_DEVICE_NAME": "gfx1150",
        "CL_DEVICE_BOARD_NAME_AMD": "AMD Radeon 890M",
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_CPU", "CL_DEVICE_TYPE_GPU"],
    }));
    let desk = Machine::new().file("h200.json", machine);
    let mut explorer = open_gpu(&desk, 160, 30);
    explorer.sees("0:0 ✓ Radeon 890M CPU/GPU");
    explorer.sees("┌ AMD Radeon 890M (gfx1150) · CPU/GPU · ");
    let listed = desk.clexplore(&["list", "h200.json"]).run();
    listed.prints("0:0 CPU/GPU gfx1150 (AMD Radeon 890M)");
}

/// A report that rounded the memory size, and whose list of extensions ends early.
fn imprecise_report() -> Machine {
    let mut machine = saved_machine();
    let gpu = attributes(&mut machine, 0).as_object_mut().unwrap();
    gpu.remove("CL_DEVICE_EXTENSIONS");
    gpu.remove("CL_DEVICE_EXTENSIONS_WITH_VERSION");
    let gpu = &mut machine["platforms"][0]["devices"][0];
    gpu["cut_short"] = json!({ "CL_DEVICE_EXTENSIONS": ["cl_khr_icd"] });
    gpu["rounded"] = json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 5_000_000 });
    Machine::new().file("h200.json", machine)
}

#[test]
fn rounded_sizes_and_short_lists_are_shown_as_such() {
    let mut explorer = open_gpu(&imprecise_report(), 120, 30);
    explorer.sees("Global memory ≈139.80 GiB");
    explorer.sees("Types fp16 unknown ✓ fp64");
    explorer.press("e").sees("▶ Extensions list cut short");
    explorer.sees("cl_khr_icd ✓ yes");
    explorer.press("/cl_khr_fp16").sees("cl_khr_fp16 unknown");
}

#[test]
fn show_and_its_csv_say_so_too() {
    let desk = imprecise_report();
    let show = |format| {
        let arguments = ["show", "h200.json", "-d", "gpu", "--format", format];
        desk.clexplore(&arguments).run().exits(0)
    };
    show("text")
        .prints("Global memory ≈139.80 GiB")
        .prints("Extensions list cut short");
    show("csv")
        .prints(",150109880320,bytes,approximate")
        .prints("CL_DEVICE_EXTENSIONS,Extensions,,,cut short");
}

#[test]
fn it_keeps_to_the_terminals_own_colours_and_shows_the_selection_without_any() {
    let desk = desk();
    for no_color in ["", "1"] {
        let mut command = desk.clexplore(&["h200.json"]);
        let mut explorer = Terminal::start(command.env("NO_COLOR", no_color), 80, 24);
        let screen = explorer.sees("q quit").screen();
        let mut colors = Vec::new();
        let mut selected = String::new();
        for row in 0..24 {
            for cell in (0..80).filter_map(|column| screen.cell(row, column)) {
                assert_eq!(cell.bgcolor(), Color::Default);
                colors.push(cell.fgcolor());
                if cell.inverse() {
                    selected += cell.contents();
                }
            }
        }
        colors.retain(|color| *color != Color::Default);
        assert!(colors.iter().all(|color| matches!(color, Color::Idx(..16))));
        assert!(!colors.contains(&PLAIN_BLUE));
        assert_eq!(colors.is_empty(), !no_color.is_empty());
        assert_eq!(selected.replace(' ', ""), "▶Overview");
    }
}
