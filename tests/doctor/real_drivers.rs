//! PoCL, Mesa and Oclgrind, healthy and with one thing wrong.

use super::findings::{doctor, doctor_without_kernels};
use super::native;
use crate::support::RealDriver::{Clover, Oclgrind, Pocl, Rusticl};
use crate::support::{Machine, Runnable};

#[test]
#[cfg_attr(
    not(feature = "test-drivers"),
    ignore = "needs PoCL, Mesa and Oclgrind"
)]
fn healthy_drivers_get_an_all_clear() {
    let machine = Machine::new()
        .with(Pocl)
        .with(Rusticl)
        .with(Clover)
        .with(Oclgrind);
    machine
        .clexplore(&["doctor"])
        .run()
        .exits(0)
        .prints("passed on 4 of 4 devices")
        .prints("All clear: 4 usable");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Mesa")]
fn rusticl_is_an_error_only_when_it_is_all_there_is() {
    let machine = Machine::new().with(Rusticl).env("RUSTICL_ENABLE", "");
    let finding = doctor(&machine).only("error", "rusticl-off");
    finding
        .has("evidence", "With RUSTICL_ENABLE=llvmpipe, 1 device appears")
        .is_cured_by_its_fix(&machine);
    doctor(
        &Machine::new()
            .with(Rusticl)
            .env("RUSTICL_ENABLE", "lvmpipe"),
    )
    .only("error", "rusticl-off")
    .has("summary", "lvmpipe\\\", which");
    let machine = machine.with(Pocl);
    doctor(&machine).only("note", "rusticl-off");
    doctor(&machine.env("POCL_DEVICES", "none")).only("error", "hidden-by-variable");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn pocls_variable_is_blamed_only_when_it_hides_the_device() {
    doctor(&Machine::new().with(Pocl).env("GPU_DEVICE_ORDINAL", "")).has_no_problem();
    let machine = Machine::new().with(Pocl).env("POCL_DEVICES", "none");
    doctor(&machine)
        .only("error", "hidden-by-variable")
        .has("culprit", "POCL_DEVICES")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn pocl_needs_a_cache() {
    let machine = Machine::new()
        .with(Pocl)
        .env("POCL_CACHE_DIR", "/proc/closed");
    let scratch = machine.path("").display().to_string();
    let machine = machine.env("TMPDIR", &scratch);
    doctor(&machine)
        .only("error", "pocl-cache")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn pocl_needs_a_linker_even_with_the_kernel_in_its_cache() {
    let machine = Machine::new().with(Pocl);
    doctor(&machine).has_no_problem();
    let machine = machine.env("PATH", "/nonexistent");
    doctor(&machine)
        .only("error", "pocl-no-linker")
        .has("fix", "binutils");
    machine
        .clexplore(&["doctor"])
        .run()
        .prints("✓ Drivers: 1 of 1 loaded");
    doctor_without_kernels(&machine).has_no_problem();
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_failed_build_comes_with_its_log_and_a_wrong_result_is_noticed() {
    // The driver sets the variable itself, so that no trial can do without it.
    let spoiled = |flags: &str| {
        let source = format!(
            "int setenv(const char *, const char *, int);
            __attribute__((constructor)) void spoil(void) {{ setenv(\"POCL_EXTRA_BUILD_FLAGS\", \"{flags}\", 1); }}"
        );
        let machine = Machine::new();
        let pocl = native::shared_library(&machine, "libspoiled.so", &source, &["-l:libpocl.so.2"]);
        doctor(&machine.register("pocl.icd", pocl)).only("error", "self-test-failed")
    };
    spoiled("-Dseed=1")
        .has("evidence", "CL_BUILD_PROGRAM_FAILURE")
        .has("log", "error");
    spoiled("-Dget_global_id=get_global_offset").has("summary", "wrong result");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_variable_that_breaks_a_driver_is_proved_to() {
    let machine = Machine::new()
        .with(Pocl)
        .env("POCL_EXTRA_BUILD_FLAGS", "-Dseed=1");
    let finding = doctor(&machine).only("error", "broken-by-variable");
    finding
        .has("culprit", "POCL_EXTRA_BUILD_FLAGS")
        .has("link", "self_test")
        .is_cured_for(&machine, "");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn an_empty_folder_in_place_of_the_systems_is_blamed() {
    let machine = Machine::new();
    doctor(&machine)
        .only("error", "vendors-folder")
        .has("evidence", "appears")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_filled_folder_that_gives_no_device_gets_a_note_on_the_systems() {
    let machine = Machine::new().register("old.icd", "/opt/old/libold.so\n");
    doctor(&machine).only("error", "library-missing");
    // On a machine with a GPU the folder is an error, so only the words are checked.
    let run = machine.clexplore(&["doctor", "--notes"]).run();
    run.prints("OCL_ICD_VENDORS sends the loader to")
        .prints("Use the system's folder.");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn nothing_is_to_be_installed_where_the_systems_folder_has_a_device() {
    let machine = Machine::new().with_mock("mock", "devices=0");
    doctor(&machine)
        .only("error", "no-usable-device")
        .lacks("fix", "install")
        .is_cured_by_its_fix(&machine);
}
