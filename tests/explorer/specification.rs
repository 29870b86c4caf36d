//! The specification's minimums, and the mark on a value that breaks one.

use serde_json::json;

use super::{desk, open_gpu, start, with_gpu};
use crate::support::keys::ENTER;

#[test]
fn the_strip_gives_the_minimum_of_the_selected_row() {
    let desk = desk();
    for (columns, rows) in [(80, 24), (160, 40)] {
        let mut explorer = open_gpu(&desk, columns, rows);
        explorer.press("/local_mem_size").press(ENTER);
        explorer.sees("requires at least 32 KiB");
        assert!(!explorer.text().contains("breaks"));
    }
}

#[test]
fn a_value_below_its_minimum_is_marked() {
    let small = with_gpu(json!({ "CL_DEVICE_LOCAL_MEM_SIZE": 1024 }));
    let desk = desk().file("small.json", small);
    let mut explorer = start(&desk, &["small.json"], 140, 40);
    explorer.sees("! Local memory");
    explorer.press("/local_mem_size").press(ENTER);
    explorer.sees("NVIDIA H200 breaks a rule: 1 KiB, and OpenCL 3.0 requires 32 KiB.");
    explorer.press(ENTER).sees("Source: OpenCL API");
}
