//! `clexplore --kernel`, through a real pseudo-terminal.

use std::fs;

use crate::support::keys::{DOWN, ENTER, ESCAPE};
use crate::support::{Machine, RealDriver, Runnable, Terminal};

const COPY: &str = "kernel void copy(global int *a) { a[0] = a[1] + AMOUNT; }\n";
const GREEDY: &str = "kernel void greedy(global float *a) {
    local float tile[10000];
    tile[get_local_id(0)] = a[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[0] = tile[(int)a[1]];
}
";

fn explore(machine: &Machine) -> Terminal {
    let command = machine.clexplore(&["--kernel", "mine.cl", "-D", "AMOUNT=1"]);
    Terminal::start(&command, 140, 40)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn an_edit_is_built_again_and_enter_shows_the_log() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .file("mine.cl", COPY);
    let mut explorer = explore(&machine);
    explorer.sees("✓ built").sees("Kernel copy");

    fs::write(machine.path("mine.cl"), "\nkernel void copy() { oops; }\n").unwrap();
    explorer
        .press("r")
        .sees("✗ 1 build failed")
        .loses("Kernel copy");
    explorer
        .press(ENTER)
        .sees("mine.cl:2:22: error: use of undeclared identifier 'oops'");
    explorer.press(ESCAPE).sees("r build again");

    fs::write(machine.path("mine.cl"), GREEDY).unwrap();
    explorer
        .press("r")
        .sees("! 39.06 KiB of 32 KiB")
        .loses("failed");

    fs::remove_file(machine.path("mine.cl")).unwrap();
    explorer.press("r").sees("cannot build mine.cl");
    assert!(explorer.text().contains("Kernel greedy"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn the_overview_has_a_result_for_each_device_even_if_a_compiler_crashes() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .with_mock("bad", "compiler crash-build")
        .file("mine.cl", COPY);
    let mut explorer = explore(&machine);
    explorer
        .sees("Kernels of mine.cl")
        .sees("✓ built")
        .sees("✗ crashed");
    explorer.sees("not built");
    explorer.press("t").sees("Devices by Build");
    explorer
        .press(DOWN)
        .press(ENTER)
        .sees("✗ crashed")
        .loses("✓ built");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn without_a_terminal_it_prints_what_build_prints() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .file("mine.cl", GREEDY);
    let run = machine.clexplore(&["--kernel", "mine.cl"]).run();
    run.exits(1).prints("greedy is over a limit");
}

#[test]
fn what_cannot_be_built_is_refused_before_the_explorer_opens() {
    let machine = Machine::new().file("mine.cl", COPY);
    for (arguments, message) in [
        (&["--kernel", "absent.cl"][..], "cannot build absent.cl"),
        (&["--kernel", "-"], "needs a regular file"),
        (&["--kernel", "mine.cl", "--demo"], "needs this machine"),
        (&["--kernel", "mine.cl", "report.txt"], "needs this machine"),
        (
            &["--kernel=mine.cl", "list"],
            "is an option of the explorer",
        ),
        (&["-D", "AMOUNT=1"], "--kernel <FILE>"),
    ] {
        machine.clexplore(arguments).run().exits(2).says(message);
    }
}
