//! The explorer, through a real pseudo-terminal.

mod browsing;
mod copying;
mod fleets;
mod looks;
mod machines;
mod overview;
mod picture;
mod saving;
mod search;
mod sections;
mod specification;
mod speed;
mod terminal;

use serde_json::{Value, json};

use crate::support::{Machine, Terminal, attributes, saved_machine};

/// A folder with `h200.json`, a real snapshot of a machine with an NVIDIA H200 and a CPU.
fn desk() -> Machine {
    Machine::new().file("h200.json", saved_machine())
}

/// Starts the explorer, and waits for its first frame.
fn start(desk: &Machine, arguments: &[&str], columns: u16, rows: u16) -> Terminal {
    let mut explorer = Terminal::start(&desk.clexplore(arguments), columns, rows);
    explorer.sees("? help");
    explorer
}

/// Opens `h200.json` on its GPU.
fn open_gpu(desk: &Machine, columns: u16, rows: u16) -> Terminal {
    start(desk, &["h200.json", "-d", "gpu"], columns, rows)
}

/// Clicks on a section in the left pane, which also moves the focus to the table.
fn go_to_section<'a>(explorer: &'a mut Terminal, name: &str) -> &'a mut Terminal {
    explorer
        .click(&format!("  {name}  "))
        .sees(&format!("› {name}"))
}

/// The saved machine, with some attributes of its GPU changed.
fn with_gpu(changes: Value) -> Value {
    let mut machine = saved_machine();
    for (name, value) in changes.as_object().unwrap() {
        attributes(&mut machine, 0)[name] = value.clone();
    }
    machine
}

/// The saved machine, with several copies of its GPU that differ by a byte of memory each.
fn with_copies_of_gpu(copies: u64) -> Value {
    let copy = |index: u64| {
        let mut machine = with_gpu(json!({ "CL_DEVICE_GLOBAL_MEM_SIZE": 150_109_880_320 + index }));
        let mut device = machine["platforms"][0]["devices"][0].take();
        device["index"] = index.into();
        device
    };
    let mut machine = saved_machine();
    machine["platforms"][0]["devices"] = (0..copies).map(copy).collect();
    machine
}
