//! What a driver says and what the kernel refuses it, where nothing else explains its failure.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use super::findings::{Findings, doctor_without_kernels as doctor, path_in};
use super::native::driver_that_does;
use crate::support::{Machine, PROGRAM, Runnable};

const BAD_IOCTL: &str = r#"ioctl(open("/dev/null", O_RDWR), 0x1234, 0)"#;

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader and strace")]
fn just_the_telling_call_is_quoted() {
    let statements = format!(r#"open("/no/such/file", O_RDONLY); {BAD_IOCTL}; abort()"#);
    let machine = driver_that_does(Machine::new(), &statements);
    let finding = doctor(&machine).only("error", "driver-fault");
    assert_eq!(
        finding.0["refused_calls"].as_array().map(Vec::len),
        Some(1),
        "{:#}",
        finding.0
    );
    finding
        .has("refused_calls", "</dev/null>")
        .has("refused_calls", "ENOTTY")
        .lacks("fix", "strace");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn without_strace_its_command_is_the_next_step() {
    let machine = driver_that_does(Machine::new(), "abort()").env("PATH", "/nonexistent");
    let run = machine.clexplore(&["doctor"]).run().exits(1);
    assert_eq!(run.stderr, "");
    run.prints("Then: See what the kernel refuses")
        .prints("strace -f -Z clexplore list");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_drivers_message_leads_and_its_path_is_looked_at() {
    let statements = r#"fputs("no /opt/maker/firmware.bin\n", stderr); abort()"#;
    doctor(&driver_that_does(Machine::new(), statements))
        .only("error", "driver-fault")
        .has("summary", "no /opt/maker/firmware.bin")
        .has(
            "evidence",
            "firmware.bin, which the driver names, is not there",
        );
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_closed_file_that_a_driver_names_is_the_culprit() {
    let machine = Machine::new().file("licence", "");
    let licence = path_in(&machine, "licence");
    let statements =
        format!(r#"if (open("{licence}", O_RDONLY) < 0) perror("{licence}"), abort()"#);
    let machine = driver_that_does(machine, &statements);
    // Through another process, as a file that this one had open for writing could not be run at once.
    machine
        .command("cp", &[PROGRAM, "clexplore"])
        .run()
        .exits(0);
    fs::set_permissions(machine.path(""), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(&licence, Permissions::from_mode(0o000)).unwrap();

    let mut command = machine.command("./clexplore", &["doctor", "--json", "--no-self-test"]);
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    let finding = Findings::of(&mut command).only("error", "file-permission");
    finding.has("culprit", &licence).lacks("fix", "disable");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_temporary_folder_that_cannot_be_written_is_proved_at_any_step() {
    const NEEDS_FOLDER: &str = r#"
        #include <stdlib.h>
        #include <unistd.h>
        __attribute__((WHEN)) static void use_it(void) {
            if (access(getenv("TMPDIR"), W_OK)) abort();
        }"#;
    for (moment, severity) in [("constructor", "error"), ("destructor", "warning")] {
        let machine = Machine::new().with_mock("mock", "");
        let source = NEEDS_FOLDER.replace("WHEN", moment);
        let mock = super::findings::library(&machine, "mock");
        let driver = super::native::shared_library(&machine, "libneedy.so", &source, &[&mock]);
        let machine = machine
            .register("mock.icd", driver)
            .env("TMPDIR", "/proc/closed");
        doctor(&machine)
            .only(severity, "folder-read-only")
            .has("culprit", "/proc/closed")
            .is_cured_by_its_fix(&machine);
    }
}
