//! Which files a build reads, which it leaves behind, and how it shows what is wrong in one.

use std::fs;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use super::compilers::all_compilers;
use super::{SIMPLE_KERNEL, builds, statuses};
use crate::support::RealDriver::{Oclgrind, Pocl, Rusticl};
use crate::support::{Machine, Runnable, eventually};

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn the_working_folder_is_the_last_place_for_a_header() {
    let includes = ["beside", "given", "in_text", "only_here"];
    let includes = includes.map(|name| format!("#include \"{name}.h\"\n"));
    let mut machine = all_compilers()
        .file("sub/k.cl", includes.concat() + SIMPLE_KERNEL)
        .file("only_here.h", "");
    for (folder, name) in [("sub", "beside"), ("one", "given"), ("two", "in_text")] {
        machine = machine
            .file(&format!("{folder}/{name}.h"), "")
            .file(&format!("{name}.h"), "#error the wrong header");
    }
    let arguments = ["sub/k.cl", "-I", "one", "--options", "-I two"];
    assert_eq!(statuses(&builds(&machine, &arguments, 0)), ["ok"; 4]);

    let machine = machine.file("sub/beside.h", "#error broken");
    for build in builds(&machine, &arguments, 1) {
        let log = build["log"].as_str().unwrap();
        let names_header = |line: &str| line.starts_with("sub/beside.h:1:2: error: broken");
        assert!(log.lines().any(names_header), "{log}");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn options_reach_the_driver_as_they_are_given() {
    let source = format!("#if N != 2\n#error\n#endif\n{SIMPLE_KERNEL}");
    let machine = Machine::new().with(Pocl).file("k.cl", source);
    builds(&machine, &["k.cl", "--options", "-DN=2 -I absent"], 0);
    // No driver reads single quotes as a shell does, so an application with these options fails.
    let builds = builds(&machine, &["k.cl", "--options", "-D 'N=1 + 1'"], 1);
    assert_eq!(statuses(&builds), ["failed"]);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Mesa")]
fn the_first_error_is_shown_with_its_line_behind_any_number_of_warnings() {
    let warnings = format!("#warning {}\n", "x".repeat(200)).repeat(400);
    let source = format!("{warnings}kernel void k() {{\n\tint a = nope;\n}}");
    let machine = Machine::new().with(Rusticl).file("k.cl", source);
    let mut command = machine.clexplore(&["build", "k.cl", "-D", "A", "--color", "always"]);
    let run = command.run().exits(1);
    assert!(
        run.stdout
            .contains("402 | int a = nope;\n        |         ^"),
        "{run:?}"
    );
    run.prints("31merror: use of undeclared identifier 'nope'")
        .prints("--> k.cl:402:10")
        .prints("\nk.cl:402:10: error: ")
        .prints("lines of the log are left out");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs Oclgrind")]
fn each_of_several_files_gets_its_own_result() {
    let machine = Machine::new()
        .with(Oclgrind)
        .file("bad.cl", "#include \"bad.h\"")
        .file("bad.h", "\nnope a;")
        .file("good.cl", SIMPLE_KERNEL);
    let run = machine.clexplore(&["build", "bad.cl", "good.cl"]).run();
    run.exits(1)
        .prints("bad.cl on 0:0")
        .prints("2 | nope a;")
        .prints("good.cl on 0:0")
        .prints("1 of 2 files failed: bad.cl");

    let builds = builds(&machine, &["bad.cl", "good.cl"], 1);
    let outcomes = builds.iter().map(|own| [&own["file"], &own["status"]]);
    let expected = [["bad.cl", "failed"], ["good.cl", "ok"]];
    assert_eq!(Vec::from_iter(outcomes), expected);
}

/// A machine with PoCL, whose cache and temporary files would go to the folder `written`.
fn with_one_folder_to_write_to() -> Machine {
    let machine = Machine::new().with(Pocl);
    let folder = machine.path("written").display().to_string();
    fs::create_dir(&folder).unwrap();
    machine
        .env("TMPDIR", &folder)
        .env("POCL_CACHE_DIR", &folder)
}

/// PoCL makes an empty file whenever it is loaded.
fn leftovers(machine: &Machine) -> String {
    let arguments = ["written", "-mindepth", "1", "!", "-empty"];
    machine.command("find", &arguments).run().stdout
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_build_leaves_nothing_behind_even_if_a_signal_ends_it() {
    let machine = with_one_folder_to_write_to().file("my kernels/k.cl", SIMPLE_KERNEL);
    builds(&machine, &["my kernels/k.cl"], 0);
    assert_eq!(leftovers(&machine), "");

    let machine = machine.file("my kernels/k.cl", "#include \"never.h\"");
    machine.command("mkfifo", &["my kernels/never.h"]).run();
    let mut command = machine.clexplore(&["build", "my kernels/k.cl"]);
    let mut build = command.process_group(0).spawn().unwrap();
    eventually("the build has begun", || {
        leftovers(&machine).contains(".cl")
    });
    kill_process_group(Pid::from_child(&build), Signal::TERM).unwrap();
    build.wait().unwrap();
    assert_eq!(leftovers(&machine), "");
}
