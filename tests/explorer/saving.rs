//! Saving a snapshot with `s`.

use std::fs;

use super::{desk, open_gpu};
use crate::support::keys::{CTRL_U, ENTER};
use crate::support::{Machine, Runnable, Terminal, saved_machine};

#[test]
fn it_never_overwrites_without_asking() {
    let desk = desk().file("clexplore.json", "precious");
    let mut explorer = open_gpu(&desk, 100, 30);
    explorer.press("s").press(ENTER);
    explorer.sees("clexplore.json exists. Overwrite it? y/n");
    explorer.press(ENTER).sees("q quit");
    let kept = fs::read_to_string(desk.path("clexplore.json")).unwrap();
    assert_eq!(kept, "precious");

    explorer.press("s").press(ENTER).sees("Overwrite it?");
    explorer.press("y").sees("Saved clexplore.json");
    let saved = desk.clexplore(&["--json", "clexplore.json"]).run().json();
    assert_eq!(saved, saved_machine());
}

#[test]
fn a_failure_is_shown() {
    let desk = desk();
    let mut explorer = open_gpu(&desk, 100, 30);
    explorer.press("s").press(CTRL_U).press("no/such.json");
    explorer.press(ENTER).sees("cannot write no/such.json");
}

#[test]
fn a_save_is_finished_after_quitting() {
    let machine = Machine::new();
    let mut explorer = Terminal::start(&machine.clexplore(&["-d", "gpu"]), 80, 24);
    explorer.sees("No device matches -d");
    assert!(explorer.press("s").press(ENTER).press("q").ends().success());
    let saved = machine.clexplore(&["--json", "clexplore.json"]).run();
    assert!(saved.json()["host"].is_object());
}
