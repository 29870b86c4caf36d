//! Drivers and libraries that are found by looking for them.

use super::rig::{COFFEE_LAKE, NAVI, Rig};
use crate::doctor::Severity::{Error, Note};
use crate::snapshot::{Driver, DriverStatus, LinkerError, LoadError, LoadErrorKind, TrialKind};

const OTHER_CLASS: u8 = if usize::BITS == 64 { 1 } else { 2 };

fn without_rocm() -> Rig {
    let mut rig = Rig::amd(NAVI);
    rig.unregister().tree.remove("/usr/lib/libamdocl64.so");
    rig
}

fn fail_to_find(driver: &mut Driver, file: &str) {
    let message = format!("{file}: cannot open shared object file: No such file or directory");
    driver.status = DriverStatus::NotLoaded;
    driver.path = None;
    driver.error = Some(LoadError::new(LoadErrorKind::Linker, message));
}

#[test]
fn a_driver_is_found_wherever_it_lies_and_is_proved() {
    for path in [
        "/opt/rocm/core-7.20/lib/opencl/libamdocl64.so.2",
        "/usr/local/amd/7/lib64/libamdocl64.so",
    ] {
        let mut rig = without_rocm();
        rig.tree.library(path);
        rig.try_all(Some(TrialKind::UnusedLibrary));
        let snapshot = rig.with_host();
        let finding = &crate::doctor::diagnose(&snapshot, &[]).findings[0];
        assert_eq!(
            (finding.code.name(), &*finding.culprit),
            ("not-registered", path)
        );
        assert!(finding.evidence[0].contains("1 device appears"));
    }
}

#[test]
fn a_driver_of_no_known_name_is_found_by_its_icd_file() {
    let mut rig = without_rocm();
    rig.tree
        .library("/opt/rocm/lib/libnew.so")
        .file("/opt/rocm/etc/OpenCL/vendors/new.icd", "libnew.so\n");
    let commands = rig
        .try_all(Some(TrialKind::UnusedLibrary))
        .assert_only(Error, "not-registered");
    assert!(commands[0].contains("/opt/rocm/lib/libnew.so"));
}

#[test]
fn a_find_that_does_not_load_is_not_to_be_registered() {
    let mut rig = without_rocm();
    rig.tree.library("/opt/rocm/lib/libamdocl64.so");
    for trial in &mut rig.try_all(None).snapshot.trials {
        trial.working_drivers.clear();
    }
    rig.assert_only(Error, "no-runtime");

    for trial in &mut rig.snapshot.trials {
        let file = "libtinfo.so.5".to_owned();
        trial.linker_error = Some(LinkerError::NotFound { file });
    }
    assert_eq!(
        rig.assert_only(Error, "dependency-missing")[0],
        "apt-file search libtinfo.so.5"
    );
}

#[test]
fn a_healthy_machine_is_not_searched() {
    let rig = Rig::amd(NAVI);
    rig.tree.library("/opt/rocm/lib/libamdocl64.so");
    let libraries = rig.with_host().host.unwrap().libraries;
    assert!(
        libraries
            .iter()
            .all(|library| !library.path.starts_with("/opt"))
    );
}

#[test]
fn the_other_versions_and_word_sizes_of_a_missing_library_are_named() {
    let mut rig = Rig::intel(COFFEE_LAKE);
    rig.without_pocl()
        .lose_gpu()
        .tree
        .library("/usr/lib/libigc.so.2");
    rig.tree.file(
        "/usr/lib32/libigc.so.1",
        [0x7f, b'E', b'L', b'F', OTHER_CLASS],
    );
    fail_to_find(&mut rig.snapshot.drivers[0], "libigc.so.1");
    rig.assert_only(Error, "dependency-missing");
    let evidence = rig.findings()[0].evidence.join(" ");
    assert!(evidence.contains("/usr/lib32/libigc.so.1 is there, and is for"));
    assert!(evidence.contains("cannot take its place: /usr/lib/libigc.so.2"));
}

#[test]
fn a_driver_for_the_other_word_size_is_never_to_be_disabled() {
    let other_build = [0x7f, b'E', b'L', b'F', OTHER_CLASS];
    let mut beside = Rig::amd(NAVI);
    beside.idle_driver("libamdocl32.so").lose_gpu();
    beside.tree.file("/usr/lib/libamdocl32.so", other_build);
    fail_to_find(&mut beside.snapshot.drivers[2], "libamdocl32.so");
    assert_eq!(beside.assert_only(Note, "other-word-size"), [""; 0]);

    let mut alone = Rig::amd(NAVI);
    alone
        .lose_gpu()
        .tree
        .file("/usr/lib/libamdocl64.so", other_build);
    fail_to_find(&mut alone.snapshot.drivers[1], "libamdocl64.so");
    assert_eq!(
        alone.assert_only(Error, "library-missing"),
        ["sudo apt install rocm-opencl-icd"]
    );
}
