//! What `y` and `Y` put on the clipboard.

use serde_json::{Value, json};

use super::{desk, go_to_section, open_gpu, start};
use crate::support::{Machine, saved_machine};

#[test]
fn y_copies_the_exact_value() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    assert_eq!(
        go_to_section(&mut explorer, "Memory").copies("y"),
        "150109880320"
    );
    explorer.sees("Copied 150109880320");
}

#[test]
fn a_summary_is_copied_as_labelled_markdown() {
    let report = open_gpu(&desk(), 80, 24).copies("Y");
    for line in [
        "## NVIDIA H200 · GPU · OpenCL 3.0 · driver 580.178.04",
        "Platform: NVIDIA CUDA. System: ",
        "| Work-group | 1024 (1024 × 1024 × 64), in warps of 32 |",
        "| Types | ✗ fp16 · ✓ fp64 · ✓ int64 |",
        "From clexplore ",
    ] {
        assert!(report.contains(line), "{line} is not in:\n{report}");
    }
    assert!(!report.contains("Cache line"));
}

#[test]
fn a_comparison_has_a_column_for_each_device() {
    let report = start(&desk(), &["h200.json"], 80, 24).copies("Y");
    assert!(
        report.contains("| Attribute | NVIDIA H200 · GPU · NVIDIA CUDA | "),
        "{report}"
    );
    assert!(report.contains("| Compute units | 132 | 16 |"), "{report}");
}

const UUID: &str = "5eb63bbb-e01e-4ed0-93cb-22bb8f5acdc3";

fn private_machine() -> Value {
    let mut machine = super::with_gpu(json!({ "CL_DEVICE_UUID_KHR": UUID }));
    machine["host"]["user"] = "quillon".into();
    machine["host"]["name"] = "zebulon7".into();
    machine["host"]["home"] = "/home/quillon".into();
    machine["platforms"][0]["devices"][0]["extras"] =
        json!([{ "label": "Ask Xanthippe", "value": "room 12" }]);
    machine["drivers"].as_array_mut().unwrap().push(json!({
        "registration": "/home/quillon/vendors/gone.icd",
        "library": "/home/quillon/libgone.so",
        "status": "not_loaded",
        "error": "/home/quillon/libgone.so: cannot open shared object file: No such file or directory",
    }));
    machine
}

#[test]
fn no_screen_gives_away_a_name_or_a_serial_number() {
    let desk = Machine::new()
        .file("zebulon7.json", private_machine())
        .file("yellowstone.json", saved_machine());
    for files in [
        &["zebulon7.json"][..],
        &["zebulon7.json", "yellowstone.json"],
    ] {
        let mut explorer = start(&desk, files, 120, 50);
        let mut copied = String::new();
        for _ in 0..9 {
            copied += &explorer.copies("Yj");
        }
        copied += &explorer.copies("o]]]]]]]]]]Y");
        copied += &explorer.click("0:0 ✓").copies("Y");
        copied += &explorer.copies("o/device uuid\rtY");
        for label in ["## Diagnosis", "## Problem", "Device UUID", "Devices by"] {
            assert!(copied.contains(label), "{label} is not in:\n{copied}");
        }
        for secret in ["quillon", "zebulon", "yellowstone", "Xanthippe", "5eb63bbb"] {
            assert!(!copied.contains(secret), "{secret} is in:\n{copied}");
        }
    }
}

#[test]
fn of_the_commands_for_several_distributions_y_copies_one_at_a_time() {
    let mut machine = saved_machine();
    machine["host"].take();
    machine["trials"] = json!([]);
    machine["platforms"][1]["devices"][0]["self_test"] = json!({
        "stage": "build",
        "failure": { "kind": "error", "detail": "CL_BUILD_PROGRAM_FAILURE" },
        "log": "fatal error: cannot open file '/usr/lib/clc/gfx1012-amdgcn-mesa-mesa3d.bc': No such file or directory",
    });
    let mut explorer = start(
        &Machine::new().file("pc.json", machine),
        &["pc.json"],
        120,
        30,
    );
    assert!(explorer.copies("y").starts_with("sudo apt install libclc"));
    explorer.sees("1 of 3 (y for another system)");
    assert_eq!(explorer.copies("y"), "sudo dnf install libclc");
}
