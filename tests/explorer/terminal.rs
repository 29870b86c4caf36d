//! Sizes, colours, the mouse, and every way of leaving.

use vt100::{Color, MouseProtocolMode};

use super::{desk, open};
use crate::support::keys::{CTRL_C, CTRL_Z};
use crate::support::{Terminal, eventually};

#[test]
fn it_follows_the_window_down_to_one_pane_and_to_nothing() {
    let mut explorer = open(&desk(), 100, 30);
    explorer
        .resize(50, 12)
        .sees("0:0 GPU NVIDIA H200")
        .loses("Summary")
        .press("l")
        .sees("Summary")
        .loses("Platforms");
    explorer.resize(1, 1).press("j?").resize(0, 0).press("?j");
    explorer
        .resize(200, 50)
        .sees("Platforms")
        .sees("▶ Vendor")
        .sees("Device UUID");
}

#[test]
fn the_wheel_scrolls_and_a_click_selects() {
    let mut explorer = open(&desk(), 100, 30);
    explorer
        .press("\x1b[<0;50;5M")
        .sees("▶ Type GPU")
        .press("\x1b[<65;50;5M")
        .sees("▶ OpenCL C version");
    explorer
        .press("\x1b[<0;10;6M")
        .sees("1:0 cpu-skylake")
        .press("\x1b[<64;10;6M")
        .sees("The pocl project");

    let desk = desk();
    let mut without = Terminal::start(&desk.clexplore(&["--no-mouse", "h200.json"]), 100, 30);
    assert_eq!(
        without.sees("q quit").screen().mouse_protocol_mode(),
        MouseProtocolMode::None
    );
}

#[test]
fn it_keeps_to_the_terminals_own_colours_and_shows_the_selection_without_any() {
    let desk = desk();
    for no_color in ["", "1"] {
        let mut explorer = Terminal::start(
            desk.clexplore(&["h200.json"]).env("NO_COLOR", no_color),
            80,
            24,
        );
        let screen = explorer.sees("q quit").screen();
        let cells: Vec<_> = (0..24)
            .flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)))
            .collect();
        assert!(cells.iter().all(|cell| cell.bgcolor() == Color::Default));
        assert!(
            cells
                .iter()
                .all(|cell| matches!(cell.fgcolor(), Color::Default | Color::Idx(..8)))
        );
        assert_eq!(
            cells.iter().any(|cell| cell.fgcolor() != Color::Default),
            no_color.is_empty()
        );
        let selected: String = cells
            .iter()
            .filter(|cell| cell.inverse())
            .map(|cell| cell.contents())
            .collect();
        assert_eq!(selected.trim(), "0:0 GPU NVIDIA H200");
    }
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    let desk = desk();
    assert!(
        open(&desk, 80, 24)
            .press("/x")
            .press(CTRL_C)
            .ends()
            .success()
    );
    for (signal, name) in [(libc::SIGTERM, "Terminated"), (libc::SIGINT, "Interrupt")] {
        assert_eq!(
            open(&desk, 80, 24).signal(signal).ends().signal(),
            Some(name)
        );
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_job_is_continued() {
    let mut explorer = open(&desk(), 80, 24);
    explorer
        .press("c")
        .sees("CL_DEVICE_TYPE")
        .press(CTRL_Z)
        .loses("Platforms");
    let stat = format!("/proc/{}/stat", explorer.pid());
    eventually("the stop", || {
        std::fs::read_to_string(&stat).unwrap().contains(") T ")
    });
    explorer.wait_until("the shell's screen", Terminal::is_restored);
    explorer
        .signal(libc::SIGCONT)
        .sees("CL_DEVICE_TYPE")
        .sees("q quit");
    assert!(explorer.press("q").ends().success());
}
