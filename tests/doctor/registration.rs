//! `.icd` files and the libraries that they name.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use super::findings::{Findings, doctor_without_kernels as doctor, library};
use crate::support::{Machine, PROGRAM, Runnable};

/// With one mock driver, whose `.icd` file holds this text with the library in place of `{}`.
fn registered_as(text: &str) -> Machine {
    let machine = Machine::new().with_mock("mock", "");
    let text = text.replace("{}", &library(&machine, "mock"));
    machine.register("mock.icd", text)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_sound_file_is_no_finding() {
    for text in ["{}\n", "{}"] {
        doctor(&registered_as(text)).has_no_problem();
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn stray_characters_are_named_and_mended() {
    for (text, flaw) in [
        ("{}\r\n", "Windows line ending"),
        ("{} \n", "spaces"),
        ("\n{}\n", "blank line"),
        ("\u{feff}{}", "byte order"),
    ] {
        let machine = registered_as(text);
        let finding = doctor(&machine)
            .only("error", "icd-malformed")
            .has("culprit", "mock.icd")
            .has("summary", flaw);
        finding
            .has("evidence", "1 device appears")
            .is_cured_by_its_fix(&machine);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn an_empty_file_is_an_error_only_when_nothing_works() {
    doctor(&registered_as("")).only("error", "icd-malformed");
    let machine = registered_as("{}").register("empty.icd", "");
    doctor(&machine)
        .only("warning", "icd-malformed")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_wrong_suffix_is_mended() {
    for name in ["vendors/mock.txt", "vendors/mock", "vendors/mock.icd.bak"] {
        let machine = registered_as("{}");
        fs::rename(machine.path("vendors/mock.icd"), machine.path(name)).unwrap();
        doctor(&machine)
            .only("error", "icd-malformed")
            .has("culprit", name)
            .is_cured_by_its_fix(&machine);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_disabled_file_whose_library_is_gone_is_not_enabled_again() {
    for library in ["/opt/old/libold.so\n", "libold.so\n"] {
        let machine = Machine::new().register("old.icd.disabled", library);
        let run = machine.clexplore(&["doctor", "--notes"]).run();
        run.exits(1).omits("old.icd.disabled");
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_user_other_than_root_needs_to_read_the_file_and_its_folder() {
    for (closed, code) in [
        ("vendors/mock.icd", "icd-malformed"),
        ("vendors", "vendors-folder"),
    ] {
        let machine = registered_as("{}");
        let set_mode = |path, mode| {
            fs::set_permissions(machine.path(path), Permissions::from_mode(mode)).unwrap()
        };
        // Through another process, as a file that this one had open for writing could not be run at once.
        assert!(
            machine
                .command("cp", &[PROGRAM, "clexplore"])
                .status()
                .unwrap()
                .success()
        );
        set_mode("", 0o755);
        set_mode(closed, 0);
        let mut command = machine.command("./clexplore", &["doctor", "--json", "--no-self-test"]);
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        Findings::of(&mut command)
            .only("error", code)
            .has("culprit", closed)
            .has("fix", "sudo chmod a+r");
        set_mode(closed, 0o755);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_library_that_is_gone_is_told_from_one_that_it_needs() {
    let machine = registered_as("{}").register("old.icd", "/opt/old/libold.so\n");
    doctor(&machine)
        .only("warning", "library-missing")
        .has("summary", "libold.so")
        .is_cured_by_its_fix(&machine);

    let machine = registered_as("{}");
    let mut image = fs::read(library(&machine, "mock")).unwrap();
    let at = image
        .windows(9)
        .position(|name| name == b"libc.so.6")
        .unwrap();
    image[at..at + 9].copy_from_slice(b"libq.so.6");
    fs::write(library(&machine, "mock"), image).unwrap();
    doctor(&machine)
        .only("error", "dependency-missing")
        .has("culprit", "libq.so.6");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_damaged_library_gets_the_linkers_words() {
    let machine = registered_as("{}");
    fs::write(library(&machine, "mock"), "junk").unwrap();
    doctor(&machine)
        .only("error", "library-not-loaded")
        .has("evidence", "too short");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_loader_or_another_library_is_no_driver() {
    for (named, what) in [
        ("libOpenCL.so.1", "a loader"),
        ("libm.so.6", "no OpenCL driver"),
    ] {
        let machine = registered_as("{}").register("odd.icd", named);
        doctor(&machine)
            .only("warning", "icd-not-a-driver")
            .has("summary", what)
            .is_cured_by_its_fix(&machine);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_driver_that_is_registered_twice_is_a_note() {
    let machine = registered_as("{}");
    let library = library(&machine, "mock");
    doctor(&machine.register("again.icd", library))
        .only("note", "registered-twice")
        .has("evidence", "again.icd");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_files_name_is_no_command() {
    let machine = registered_as("{}").register("$(touch pwned) `touch pwned` 'x;.icd", "/gone.so");
    doctor(&machine)
        .only("warning", "library-missing")
        .is_cured_by_its_fix(&machine);
    assert!(!machine.path("pwned").exists());

    let machine = registered_as("{}").register("a\ntouch pwned\n.icd", "/gone.so");
    doctor(&machine)
        .only("warning", "library-missing")
        .has("fix", r#""commands":[]"#);
}
