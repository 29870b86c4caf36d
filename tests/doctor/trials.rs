//! Trials count devices rightly, and leave nothing behind however the program ends.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use super::findings::path_in;
use super::native;
use crate::support::{Machine, Runnable, Terminal, eventually};

/// Waits for ever, but only in a traced trial, and says so by making the file `waiting`.
const WAITS_IN_A_TRIAL: &str = r#"
    char *getenv(const char *); int pause(void), creat(const char *, int);
    __attribute__((constructor)) static void start(void) {
        if (getenv("LD_DEBUG_OUTPUT")) creat("waiting", 0600), pause();
    }"#;

/// A machine on which a trial keeps its folder, below `scratch`, until the timeout.
fn with_a_slow_trial() -> Machine {
    let machine = Machine::new();
    let driver = native::shared_library(&machine, "libwaiting.so", WAITS_IN_A_TRIAL, &[]);
    fs::create_dir(machine.path("scratch")).unwrap();
    let scratch = path_in(&machine, "scratch");
    machine
        .register("waiting.icd", driver)
        .env("TMPDIR", &scratch)
}

fn count_trial_folders(machine: &Machine) -> usize {
    fs::read_dir(machine.path("scratch")).unwrap().count()
}

fn wait_for_the_trial(machine: &Machine) {
    eventually("the trial is under way", || {
        machine.path("waiting").exists()
    });
    assert!(count_trial_folders(machine) > 0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn ending_doctor_during_a_trial_leaves_no_folder() {
    let machine = with_a_slow_trial();
    let mut doctor = machine
        .clexplore(&["doctor", "--timeout", "60"])
        .spawn()
        .unwrap();
    wait_for_the_trial(&machine);

    kill_process(Pid::from_child(&doctor), Signal::TERM).unwrap();
    assert_eq!(doctor.wait().unwrap().code(), None);
    assert_eq!(count_trial_folders(&machine), 0);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn ending_the_explorer_during_a_trial_leaves_no_folder() {
    for is_by_signal in [false, true] {
        let machine = with_a_slow_trial();
        let mut terminal = Terminal::start(&machine.clexplore(&["--timeout", "60"]), 100, 30);
        wait_for_the_trial(&machine);

        if is_by_signal {
            terminal.signal(libc::SIGTERM);
        } else {
            terminal.press("q");
        }
        terminal.ends();
        assert_eq!(count_trial_folders(&machine), 0);
    }
}

/// Lists a driver's platform twice when it is named in a variable too, as ocl-icd 2.3.5 does.
const DOUBLING_LOADER: &str = r#"
    char *getenv(const char *);
    void *dlsym(void *, const char *);
    int clGetPlatformIDs(unsigned room, void **list, unsigned *count) {
        int (*real)(unsigned, void **, unsigned *) = dlsym((void *) -1, "clGetPlatformIDs");
        int status = real(room, list, count);
        if (status == 0 && getenv("OCL_ICD_FILENAMES")) {
            if (count) *count = 2;
            if (room > 1) list[1] = list[0];
        }
        return status;
    }"#;

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_the_loader_lists_twice_when_it_is_alone_has_one_platform() {
    let machine = Machine::new()
        .with_mock("sound", "")
        .with_mock("bad", "crash-load");
    let options = ["-l:libOpenCL.so.1"];
    let loader = native::shared_library(&machine, "libdoubling.so", DOUBLING_LOADER, &options);
    let machine = machine.env("OPENCL_DYLIB_PATH", &loader);

    let seen = machine.clexplore(&["show", "--json"]).run().json();
    assert_eq!(seen["platforms"].as_array().unwrap().len(), 1);
}
