//! The window's size, the mouse, and every way of leaving.

use std::fs;

use vt100::MouseProtocolMode;

use super::{desk, go_to_section, open_gpu, start};
use crate::support::keys::{CTRL_C, CTRL_Z};
use crate::support::{Terminal, eventually};

#[test]
fn it_follows_the_window_down_to_one_pane_and_to_nothing() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.resize(50, 12).sees("0:0 ✓ NVIDIA H200");
    explorer.loses("Summary");
    explorer.press("l").sees("[Summary]").loses("Devices");
    explorer.resize(1, 1).press("j?").resize(0, 0).press("?j");
    explorer.resize(200, 50).sees("Devices").sees("Sections");
    explorer.sees("Warp size");
}

#[test]
fn a_click_selects_a_row_a_section_or_a_device() {
    let mut explorer = start(&desk(), &["h200.json"], 120, 30);
    explorer.click("Clock").sees("▶ Clock");
    go_to_section(&mut explorer, "Memory").sees("▶ Global memory");
    explorer.click("1:0 PoCL").sees("· CPU · OpenCL");
    explorer.click("0:0 ✓").sees("┌ NVIDIA H200");
}

#[test]
fn the_wheel_scrolls_the_pane_under_the_pointer() {
    let mut explorer = open_gpu(&desk(), 100, 30);
    explorer.click("Compute units").sees("▶ Compute units");
    explorer.scroll_down("Types").sees("▶ OpenCL C");
    explorer.scroll_down("Diagnosis").sees("The pocl project");
}

#[test]
fn the_mouse_can_be_left_to_the_terminal() {
    let explorer = start(&desk(), &["--no-mouse", "h200.json"], 100, 30);
    let mode = explorer.screen().mouse_protocol_mode();
    assert_eq!(mode, MouseProtocolMode::None);
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    let desk = desk();
    let mut searching = open_gpu(&desk, 80, 24);
    assert!(searching.press("/x").press(CTRL_C).ends().success());
    for (signal, name) in [(libc::SIGTERM, "Terminated"), (libc::SIGINT, "Interrupt")] {
        let status = open_gpu(&desk, 80, 24).signal(signal).ends();
        assert_eq!(status.signal(), Some(name));
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_job_is_continued() {
    let mut explorer = open_gpu(&desk(), 80, 24);
    explorer.press("c").sees("CL_DEVICE_WARP_SIZE_NV");
    explorer.press(CTRL_Z).loses("Devices");
    let stat = format!("/proc/{}/stat", explorer.pid());
    eventually("the stop", || {
        fs::read_to_string(&stat).unwrap().contains(") T ")
    });
    explorer.wait_until("the shell's screen", Terminal::is_restored);
    explorer
        .signal(libc::SIGCONT)
        .sees("CL_DEVICE_WARP_SIZE_NV");
    assert!(explorer.sees("q quit").press("q").ends().success());
}
