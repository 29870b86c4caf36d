//! How long `doctor` waits for a program, and who has the terminal meanwhile.

use std::fs;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{app, take};
use crate::support::RealDriver::Pocl;
use crate::support::{Machine, Runnable, Terminal, eventually, keys};

const ANNOUNCE_AND_WAIT: &str = "-DLAST=puts(\"waiting\"); fflush(0); pause()";

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn on_a_terminal_the_program_keeps_the_keyboard_past_the_timeout() {
    let machine = Machine::new().with_mock("mock", "");
    // The process that Ctrl-C is to end announces itself, so that the key cannot come too early.
    let script = "trap 'echo caught' INT; sh -c 'echo ready; exec sleep 60'; sleep 4; echo asking
                  read -r line; printf %s \"$line\" > got";
    let arguments = [
        "doctor",
        "--no-self-test",
        "--timeout",
        "3",
        "--",
        "sh",
        "-c",
        script,
    ];
    let mut terminal = Terminal::start(&machine.clexplore(&arguments), 120, 50);
    terminal.sees("ready").press(keys::CTRL_C).sees("caught");
    terminal.sees("asking").press("hello\r");
    terminal.sees("which exited with status 0").ends();
    assert_eq!(take(&machine, "got"), "hello");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn ctrl_c_ends_the_program_and_gives_the_diagnosis() {
    let machine = Machine::new().with(Pocl);
    app(&machine, &[ANNOUNCE_AND_WAIT]);
    let command = machine.clexplore(&["doctor", "--no-self-test", "--", "./app"]);
    let mut terminal = Terminal::start(&command, 120, 50);
    terminal.sees("waiting").press(keys::CTRL_C);
    terminal.sees("ended by SIGINT; watched until Ctrl-C");
    terminal.sees("launched 37 kernels").ends();
    assert!(!terminal.text().contains("program-crashed"));
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn elsewhere_a_daemon_is_waited_for_until_the_timeout_and_left_running() {
    let machine = Machine::new().with_mock("mock", "");
    let options = ["-DFIRST=if (daemon(1, 1)) abort()", "-DWITH_DEVICE=pause()"];
    app(&machine, &options);
    let line = "doctor --no-self-test --timeout 3 --save seen.json -- ./app";
    let run = machine.clexplore(&Vec::from_iter(line.split(' '))).run();

    let seen = machine.command("cat", &["seen.json"]).run().json();
    let pid = seen["host"]["program"]["state"]["pid"].as_i64().unwrap();
    let pid = Pid::from_raw(pid.try_into().unwrap()).unwrap();
    assert_eq!(kill_process(pid, Signal::KILL), Ok(()));
    run.says("left running")
        .prints("running as process")
        .prints("watched until --timeout ran out")
        .prints("no OpenCL device so far");
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    let machine = Machine::new();
    fs::create_dir(machine.path("tmp")).unwrap();
    for signal in [Signal::TERM, Signal::KILL] {
        let mut command = machine.clexplore(&["doctor", "--", "sh", "-c", ": > began; sleep 60"]);
        command.env("TMPDIR", machine.path("tmp")).process_group(0);
        let mut doctor = command.spawn().unwrap();
        eventually("the program has begun", || machine.path("began").exists());
        kill_process_group(Pid::from_child(&doctor), signal).unwrap();
        doctor.wait().unwrap();
        take(&machine, "began");
        assert_eq!(fs::read_dir(machine.path("tmp")).unwrap().count(), 0);
    }
}
