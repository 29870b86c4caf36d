//! A compiler that misbehaves costs its own result and no other.

use super::{SIMPLE_KERNEL, builds, statuses};
use crate::support::{Machine, RealDriver, Runnable};

fn with_mock(faults: &str) -> Machine {
    Machine::new()
        .with_mock("faulty", &format!("compiler {faults}"))
        .file("k.cl", SIMPLE_KERNEL)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn each_fault_has_its_status() {
    for (fault, status, detail) in [
        ("crash-build", "crashed", "SIGSEGV"),
        ("exit-build", "crashed", "exit status 0"),
        ("abort-context", "crashed", "SIGABRT"),
        ("killed-build", "crashed", "SIGKILL"),
        ("hang-build", "timed_out", "no answer in 4 s"),
        ("no-compiler", "unsupported", "the device has no compiler"),
    ] {
        let machine = with_mock(fault).with(RealDriver::Oclgrind);
        let builds = builds(&machine, &["k.cl", "--timeout", "4"], 1);
        assert!(statuses(&builds).contains(&"ok"), "{fault}: {builds:?}");
        let faulty = builds
            .iter()
            .find(|build| build["name"] == "Mock GPU 0")
            .unwrap();
        assert_eq!(faulty["status"], status, "{fault}");
        assert!(
            faulty["detail"].as_str().unwrap().contains(detail),
            "{faulty}"
        );
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_log_is_bounded_stays_text_and_is_shown_once() {
    let run = with_mock("devices=2")
        .clexplore(&["build", "k.cl"])
        .run()
        .exits(1);
    let run = run
        .prints(r"error: \u{1b}[2Jmock")
        .prints("lines of the log are left out")
        .prints("The log is the same as that of 0:0.");
    assert!(!run.stdout.contains('\x1b') && run.stdout.len() < 70_000);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_admits_one_process_builds_on_each_device_in_turn() {
    let builds = builds(&with_mock("exclusive slow-build devices=2"), &["k.cl"], 1);
    for build in builds {
        assert_eq!(build["detail"], "CL_BUILD_PROGRAM_FAILURE (-11)");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn identical_devices_share_one_build() {
    let machine = with_mock("twins devices=3");
    let run = machine
        .clexplore(&["build", "k.cl"])
        .run()
        .prints("(and the identical 0:1, 0:2)");
    assert_eq!(run.stdout.matches("✗ failed").count(), 1);
    let builds = builds(&machine, &["k.cl"], 1);
    let built_on: Vec<_> = builds
        .iter()
        .map(|build| build["built_on_device"].as_u64())
        .collect();
    assert_eq!(built_on, [None, Some(0), Some(0)]);
}
