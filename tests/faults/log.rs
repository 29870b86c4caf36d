//! The log of what passes between clexplore and its workers.

use std::fs;

use super::CLOCK;
use crate::support::{Machine, Runnable};

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_log_shows_the_call_in_which_a_driver_crashed() {
    let machine = Machine::new()
        .with_mock("faulty", "crash-query noisy")
        .env("CLEXPLORE_WORKER_LOG", "workers.log");
    machine.clexplore(&["list"]).run().exits(0);

    let log = fs::read_to_string(machine.path("workers.log")).unwrap();
    let (before_crash, after) = log.split_once(" ended ").expect("a worker has ended");
    assert!(after.lines().next().unwrap().contains("SIGSEGV"), "{log}");
    let last_call = before_crash.lines().rfind(|line| line.contains("Begin"));
    assert!(last_call.unwrap().contains(CLOCK), "{log}");
    assert!(log.lines().next().unwrap().contains(" job {"), "{log}");
    assert!(log.contains("mock noise") && !log.contains('\x1b'), "{log}");
}

#[test]
fn a_log_that_cannot_be_written_is_an_error() {
    let machine = Machine::new().env("CLEXPLORE_WORKER_LOG", "no/such/folder/log");
    let run = machine.clexplore(&["list"]).run();
    run.exits(2)
        .says("CLEXPLORE_WORKER_LOG names no/such/folder/log");
}
