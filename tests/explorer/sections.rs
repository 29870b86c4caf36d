//! The sections of one device: what is folded, what is hidden, and how it is grouped.

use serde_json::json;
use vt100::Color;

use super::{desk, go_to_section, open_gpu, with_gpu};
use crate::support::Terminal;

const RED: Color = Color::Idx(1);

#[test]
fn what_says_one_thing_twice_is_folded_until_all_rows_are_asked_for() {
    for key in ["a", "c"] {
        let mut explorer = open_gpu(&desk(), 120, 60);
        go_to_section(&mut explorer, "Arithmetic");
        explorer.sees("Preferred vector width 1 for each of its types");
        go_to_section(&mut explorer, "Identity").sees("Compute capability 9.0");
        assert_eq!(explorer.text().matches("PCI").count(), 1);
        assert!(!explorer.text().contains("LUID"));

        explorer.press(key).loses("Compute capability 9.0");
        explorer.sees(if key == "a" {
            "PCI slot"
        } else {
            "PCI_SLOT_ID_NV"
        });
    }
}

#[test]
fn the_parts_of_a_pci_address_are_put_together() {
    let mut machine = with_gpu(json!({
        "CL_DEVICE_PCI_DOMAIN_ID_NV": 0,
        "CL_DEVICE_PCI_BUS_ID_NV": 0x3b,
        "CL_DEVICE_PCI_SLOT_ID_NV": 9,
    }));
    let gpu = crate::support::attributes(&mut machine, 0);
    gpu.as_object_mut()
        .unwrap()
        .remove("CL_DEVICE_PCI_BUS_INFO_KHR");
    let mut explorer = open_gpu(&desk().file("h200.json", machine), 120, 40);
    go_to_section(&mut explorer, "Identity").sees("PCI address 0000:3b:01.1");
}

#[test]
fn a_section_has_the_same_rows_at_every_height() {
    for rows in [24, 36, 80] {
        let mut explorer = open_gpu(&desk(), 120, rows);
        go_to_section(&mut explorer, "Work-groups").sees("▶ Max work-group size 1024");
    }
}

fn has_red(explorer: &Terminal) -> bool {
    let screen = explorer.screen();
    let (rows, columns) = screen.size();
    let mut places =
        (0..rows.get()).flat_map(|row| (0..columns.get()).map(move |column| (row, column)));
    places.any(|(row, column)| screen.cell(row, column).unwrap().fgcolor() == RED)
}

#[test]
fn red_is_only_for_what_a_program_would_miss() {
    let mut explorer = open_gpu(&desk(), 120, 30);
    explorer
        .press("/has a luid\r\t")
        .sees("Has a LUID no")
        .sees("Esc clear");
    assert!(!has_red(&explorer));
    explorer
        .press("/non-uniform work-groups\r")
        .sees("✗ no")
        .sees("Esc clear");
    explorer.press("\t").wait_until("a red cross", has_red);
}

#[test]
fn image_formats_are_a_grid() {
    let mut explorer = open_gpu(&desk(), 80, 60);
    go_to_section(&mut explorer, "Arithmetic").press("]");
    explorer.sees("snorm unorm int uint float");
    explorer.sees("8 16 8 16 8 16 32 8 16 32 16 32");
    explorer.sees("BGRA ✓ ✓ ✓ · ✓ · · ✓ · · · ·");
}

#[test]
fn extensions_are_grouped_by_purpose_and_explained_at_every_width() {
    for columns in [80, 200] {
        let mut explorer = open_gpu(&desk(), columns, 24);
        explorer.press("e").sees("Extensions for arithmetic");
        explorer.sees("Extensions for atomics");
        explorer.sees("Atomic add, subtract and exchange of 32-bit");
    }
}

#[test]
fn the_left_pane_keeps_its_width() {
    let mut explorer = open_gpu(&desk(), 80, 24);
    let corner = |explorer: &Terminal| explorer.screen().cell(1, 21).unwrap().contents() == "┐";
    for (keys, sign) in [
        ("Al", "Comparing"),
        ("/cl_khr", "/cl_khr"),
        ("\rt", "Devices by"),
    ] {
        explorer
            .press(keys)
            .sees(sign)
            .wait_until("the corner of the tree", corner);
    }
}
