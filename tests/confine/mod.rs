//! `clexplore run`, with clinfo as the program that looks.

use crate::support::{Machine, RealDriver, Run, Runnable};

fn with_own_cache(machine: Machine) -> Machine {
    let cache = machine.path("my cache").display().to_string();
    machine.env("XDG_CACHE_HOME", &cache)
}

fn three_drivers() -> Machine {
    let machine = Machine::new()
        .with(RealDriver::Pocl)
        .with(RealDriver::Rusticl)
        .with(RealDriver::Oclgrind);
    with_own_cache(machine)
}

/// The names of the devices in what `clinfo -l` printed.
fn device_names(run: &Run) -> Vec<&str> {
    let devices = run.stdout.lines().filter(|line| line.contains("Device #"));
    devices
        .filter_map(|line| Some(line.split_once(": ")?.1))
        .collect()
}

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa, Oclgrind and clinfo"
)]
fn the_program_sees_only_the_chosen_drivers() {
    let machine = three_drivers();
    let run = machine
        .shell("clexplore run -d oclgrind -- clinfo -l")
        .run()
        .exits(0);
    assert_eq!(device_names(&run), ["Oclgrind Simulator"]);
    let run = machine
        .shell("clexplore run -d oclgrind -d rusticl -- clinfo -l")
        .run()
        .exits(0);
    assert_eq!(device_names(&run.omits("Portable")).len(), 2);

    let run = machine
        .shell(r#"eval "$(clexplore run -d oclgrind --print)"; clinfo -l"#)
        .run();
    assert_eq!(device_names(&run), ["Oclgrind Simulator"]);
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn a_driver_that_is_named_in_a_variable_is_hidden_too() {
    let loader = std::env::var("CLEXPLORE_TEST_NVIDIA_LOADER").unwrap();
    let machine = with_own_cache(Machine::new().with(RealDriver::Oclgrind))
        .env("LD_LIBRARY_PATH", &loader)
        .env("OCL_ICD_FILENAMES", "libpocl.so.2");
    machine.shell("clexplore list").run().prints("Portable");
    machine
        .shell("clexplore run -d oclgrind -- clexplore list")
        .run()
        .prints("Oclgrind")
        .omits("Portable");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and clinfo")]
fn one_device_of_a_driver_is_chosen_by_the_drivers_own_variable() {
    let machine =
        with_own_cache(Machine::new().with(RealDriver::Pocl)).env("POCL_DEVICES", "pthread basic");
    let all = machine.shell("clinfo -l").run();
    for (index, name) in device_names(&all).into_iter().enumerate() {
        let run = machine
            .shell(&format!("clexplore run -d 0:{index} -- clinfo -l"))
            .run()
            .exits(0);
        assert_eq!(device_names(&run), [name]);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_program_is_not_started_when_it_would_see_more_or_less() {
    let machine = with_own_cache(Machine::new().with_mock("stubborn", "devices=2"));
    for (arguments, cause) in [
        ("-d 0:1", "it would also see Mock GPU 0"),
        ("-d cpu", "a chosen device is not there"),
        ("-d 0 -d 7:7", "a chosen device is not there"),
        ("", "say which devices"),
    ] {
        machine
            .shell(&format!("clexplore run {arguments} -- touch started"))
            .run()
            .exits(2)
            .says(cause);
        assert!(!machine.path("started").exists(), "{arguments}");
    }
    machine
        .shell("clexplore run -d 0 -- absent")
        .run()
        .exits(2)
        .says("cannot start absent");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn streams_arguments_signals_and_status_are_the_programs() {
    let machine = with_own_cache(Machine::new().with_mock("only", "exclusive"));
    let line = r#"echo in | clexplore run -d 0 -- sh -c 'cat; echo "$1" >&2; exit 7' - -l"#;
    let run = machine.shell(line).run().exits(7);
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("in\n", "-l\n"));
    machine
        .shell("clexplore run -d 0 -- sh -c 'kill -TERM $$'; echo $?")
        .run()
        .prints("143");
    // Our workers have let go of a driver that admits one process.
    machine
        .shell("clexplore run -d 0 -- clexplore list")
        .run()
        .prints("Mock GPU 0");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_home_that_cannot_be_written_does_not_matter() {
    let machine = Machine::new()
        .with_mock("first", "")
        .with_mock("second", "")
        .env("XDG_CACHE_HOME", "/dev/null");
    let run = machine
        .shell("TMPDIR=$PWD clexplore run -d 1 -- clexplore list")
        .run()
        .exits(0);
    assert_eq!(run.stdout.matches("Mock platform").count(), 1);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_failed_print_makes_eval_fail() {
    let machine = with_own_cache(Machine::new().with_mock("stubborn", "devices=2"));
    for arguments in ["-d cpu", "-d 0:1", "-d ''", "-d 0 --demo", ""] {
        let line = format!(r#"set -e; eval "$(clexplore run {arguments} --print)"; echo went on"#);
        machine.shell(&line).run().exits(1).omits("went on");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_hidden_device_gets_the_doctors_finding() {
    let machine = with_own_cache(Machine::new().with_mock("gpu", "heeds-variable"));
    let machine = machine.env("CUDA_VISIBLE_DEVICES", "-1");
    let run = machine.shell("clexplore run -d gpu -- true").run().exits(2);
    assert_eq!(run.says("unset CUDA_VISIBLE_DEVICES").stdout, "");
}

/// Only root can become another user. For anyone else, the program stays the same user.
#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Oclgrind and clinfo"
)]
fn a_program_that_becomes_another_user_keeps_its_device() {
    let machine = Machine::new()
        .with(RealDriver::Oclgrind)
        .with(RealDriver::Pocl);
    let line = "[ $(id -u) != 0 ] || drop='setpriv --reuid=65534 --regid=65534 --clear-groups'; \
        umask 077; XDG_CACHE_HOME=$PWD/private clexplore run -d oclgrind -- $drop clinfo -l";
    assert_eq!(
        device_names(&machine.shell(line).run()),
        ["Oclgrind Simulator"]
    );
}
