//! `clexplore --kernel`, through a real pseudo-terminal.

use std::fs;

use crate::support::keys::{DOWN, ENTER, ESCAPE};
use crate::support::{Machine, RealDriver, Runnable, Terminal, eventually};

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
fn each_save_is_built_and_its_first_error_is_shown_with_the_source() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .file("mine.cl", COPY);
    let mut explorer = explore(&machine);
    explorer.sees("✓ built").sees("Kernel copy");

    let broken = "#warning first\nkernel void copy() { oops; }\n";
    fs::write(machine.path("mine.cl"), broken).unwrap();
    explorer.sees("✗ 1 build failed").loses("Kernel copy");
    explorer
        .sees("error: use of undeclared identifier 'oops'")
        .sees("--> mine.cl:2:22");
    explorer.sees("kernel void copy() { oops; }");
    let log = explorer.copies("ly");
    assert!(
        log.contains("warning: first") && log.contains("'oops'"),
        "{log}"
    );
    explorer.press(ENTER).sees("The whole log:");
    explorer.press(ESCAPE).sees("r build again");

    fs::write(machine.path("mine.cl"), GREEDY).unwrap();
    explorer.sees("━ ! 39.06 KiB of 32 KiB").loses("failed");
    explorer.sees("✗ 1 kernel cannot launch · ! 1 problem");
    explorer
        .press("p")
        .sees("greedy cannot launch on 0:0 Oclgrind")
        .sees("40000 bytes");

    fs::remove_file(machine.path("mine.cl")).unwrap();
    explorer.sees("cannot build mine.cl");
    explorer.press("o").sees("Kernel greedy");
    fs::write(machine.path("mine.cl"), COPY).unwrap();
    explorer
        .sees("Kernel copy")
        .sees("✓ the device works")
        .loses("problem");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn of_several_files_the_one_whose_header_was_saved_is_built_again() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .file("a.cl", "#include \"outer.h\"\nkernel void NAME() {}\n")
        .file("outer.h", "#include \"deep/inner.h\"\n")
        .file("deep/inner.h", "#define NAME before\n")
        .file("b.cl", "kernel void other() {}\n");
    let mut explorer = Terminal::start(&machine.clexplore(&["--kernel", "a.cl", "b.cl"]), 140, 50);
    explorer
        .sees("Kernel before")
        .sees("Kernels of b.cl")
        .sees("Kernel other");
    fs::write(machine.path("deep/inner.h"), "#define NAME afterwards\n").unwrap();
    explorer
        .sees("Kernel afterwards")
        .sees("Kernel other")
        .loses("Kernel before");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn a_save_ends_the_build_that_it_replaces() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .file("mine.cl", COPY);
    // The compiler waits for ever to open a pipe that nobody writes to.
    machine.shell("mkfifo never.h").run().exits(0);
    let mut explorer = explore(&machine);
    explorer
        .sees("✓ the device works")
        .press("e")
        .loses("Now ─");
    eventually("no worker", || explorer.workers().is_empty());

    fs::write(machine.path("mine.cl"), "#include \"never.h\"\n").unwrap();
    explorer.sees("building…");
    eventually("a compiler", || explorer.workers().len() == 1);
    fs::write(machine.path("mine.cl"), COPY).unwrap();
    explorer.loses("building…");
    eventually("the end of the compiler", || explorer.workers().is_empty());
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
        (&["report.txt", "--kernel", "mine.cl"], "needs this machine"),
        (&["--kernel=mine.cl", "list"], "stands before the command"),
        (&["-D", "AMOUNT=1"], "--kernel <FILE>"),
    ] {
        machine.clexplore(arguments).run().exits(2).says(message);
    }
}
