//! This machine: with real drivers, with broken ones, and with none.

use super::start;
use crate::support::keys::ENTER;
use crate::support::{Machine, RealDriver, Terminal};

#[test]
fn without_a_device_it_says_why_and_offers_the_sample() {
    let machine = Machine::new();
    let mut explorer = start(&machine, &[], 100, 40);
    explorer.sees("No OpenCL device was found.").sees("problem");
    explorer
        .loses("testing…")
        .press("Gk")
        .sees("GPU on the bus");
    explorer.press("j").press(ENTER);
    explorer.sees("clexplore · SAMPLE, not this machine");
    explorer.sees("┌ NVIDIA H200");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn it_says_that_the_loader_is_missing() {
    let machine = Machine::new().file("broken/libOpenCL.so.1", "");
    let mut command = machine.clexplore(&[]);
    let mut explorer = Terminal::start(command.env("LD_LIBRARY_PATH", "broken"), 120, 30);
    explorer.sees("[no-loader]");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Oclgrind")]
fn the_result_of_the_test_kernel_arrives_without_moving_a_row() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .with(RealDriver::Oclgrind);
    let mut explorer = start(&machine, &[], 120, 30);
    explorer.sees("┌ Overview").sees("1:0").loses("probing…");
    let line_of_last_row = |explorer: &mut Terminal| {
        let screen = explorer.sees("OpenCL C").text();
        screen.lines().position(|line| line.contains("OpenCL C"))
    };
    let before = line_of_last_row(&mut explorer);
    explorer.sees("Runs a kernel ✓ yes ✓ yes").loses("testing…");
    explorer.sees("✓ both devices work");
    assert_eq!(line_of_last_row(&mut explorer), before);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Mesa")]
fn an_empty_platform_says_why() {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .with(RealDriver::Rusticl);
    let mut command = machine.clexplore(&[]);
    let mut explorer = Terminal::start(command.env_remove("RUSTICL_ENABLE"), 140, 30);
    explorer.sees("rusticl: switched off").loses("testing…");
    explorer.press("j").sees("RUSTICL_ENABLE");
}
