//! Faults that look like a driver's and are not: layers, other libraries, and folders.

use std::fs;

use super::findings::{doctor, doctor_without_kernels, path_in};
use super::native;
use crate::support::Machine;
use crate::support::RealDriver::{Clover, Pocl};

fn with_two_mocks(faults: &str) -> Machine {
    Machine::new()
        .with_mock("first", faults)
        .with_mock("second", faults)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL and Mesa")]
fn an_old_library_on_the_search_path_is_one_finding_and_no_driver_is_disabled() {
    let machine = Machine::new().with(Pocl).with(Clover);
    let library = native::old_libstdcxx(&machine);
    let folder = path_in(&machine, "old");
    let machine = machine.env("LD_LIBRARY_PATH", &folder);

    let finding = doctor_without_kernels(&machine).only("error", "library-shadowed");
    finding
        .has("culprit", &library)
        .lacks("fix", "disable")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn of_two_layers_the_one_that_crashes_is_named() {
    const CRASHING: &str = "
        void abort(void);
        int clGetLayerInfo(void) { abort(); }
        int clInitLayer(void) { abort(); }";
    let machine = with_two_mocks("");
    let harmless = native::shared_library(&machine, "libharmless.so", "int filler;", &[]);
    let crashing = native::shared_library(&machine, "libcrashing.so", CRASHING, &[]);
    let machine = machine.env("OPENCL_LAYERS", &format!("{harmless}:{crashing}"));

    let finding = doctor_without_kernels(&machine).only("error", "layer-fault");
    let finding = finding
        .has("culprit", &crashing)
        .lacks("culprit", &harmless);
    finding.lacks("fix", ".icd").is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn drivers_that_fail_alike_for_no_known_reason_are_not_blamed() {
    let machine = with_two_mocks("crash-devices");
    let finding = doctor_without_kernels(&machine).only("error", "drivers-fail-alike");
    finding.has("culprit", "not known").lacks("fix", "disable");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn an_innocent_layer_is_not_blamed_for_a_drivers_crash() {
    let machine = Machine::new().with_mock("bad", "crash-load");
    let layer = native::shared_library(&machine, "libharmless.so", "int filler;", &[]);
    doctor_without_kernels(&machine.env("OPENCL_LAYERS", &layer)).only("error", "driver-fault");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn the_missing_dependency_of_a_library_that_a_driver_opens_is_named() {
    let machine = native::driver_that_opens_a_part(Machine::new());
    let gone = native::shared_library(&machine, "libgone.so.5", "", &["-Wl,-soname,libgone.so.5"]);
    native::shared_library(&machine, "libpart.so", "", &[&gone]);
    fs::remove_file(gone).unwrap();

    let machine = machine.with_mock("sound", "");
    let finding = doctor_without_kernels(&machine).only("warning", "dependency-missing");
    finding
        .has("culprit", "libgone.so.5")
        .has("log", "no compiler today");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn an_absent_library_that_may_be_an_extra_is_not_blamed_and_the_driver_is_quoted() {
    let machine = native::driver_that_opens_a_part(Machine::new().with_mock("sound", ""));
    doctor_without_kernels(&machine)
        .only("note", "driver-message")
        .has("log", "no compiler today");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_crash_in_a_library_that_a_driver_opens_is_put_down_to_that_library() {
    const CRASHING: &str =
        "void abort(void); __attribute__((constructor)) void start(void) { abort(); }";
    let machine = native::driver_that_opens_a_part(Machine::new());
    native::shared_library(&machine, "libpart.so", CRASHING, &[]);
    doctor_without_kernels(&machine)
        .only("error", "driver-fault")
        .has("culprit", "libpart.so");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_loader_that_lacks_a_dependency_is_named_with_it() {
    let machine = Machine::new().with_mock("mock", "");
    let gone = native::shared_library(&machine, "libgone.so.3", "", &["-Wl,-soname,libgone.so.3"]);
    let loader = native::shared_library(&machine, "sdk/libOpenCL.so.1", "", &[&gone]);
    fs::copy(&loader, machine.path("sdk/libOpenCL.so")).unwrap();
    fs::remove_file(gone).unwrap();
    let folder = path_in(&machine, "sdk");
    let machine = machine.env("LD_LIBRARY_PATH", &folder);

    let finding = doctor_without_kernels(&machine).only("error", "no-loader");
    finding
        .has("culprit", &loader)
        .has("summary", "libgone.so.3")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_library_that_the_linker_misses_is_traced_to_its_package() {
    const LINKER: &str =
        "#!/bin/sh\necho 'ld: cannot find -lgcc: No such file or directory' >&2\nexit 1\n";
    let machine = Machine::new().with(Pocl).file("source/ld", LINKER);
    // Another process makes the copy, since a file that this one has written may not be run at once.
    let installed = machine
        .command("install", &["-D", "source/ld", "tools/ld"])
        .status();
    assert!(installed.unwrap().success());
    let tools = path_in(&machine, "tools");
    let machine = machine
        .env("COMPILER_PATH", &tools)
        .env("POCL_KERNEL_CACHE", "0");

    let finding = doctor(&machine).only("error", "build-file-missing");
    finding.has("culprit", "libgcc").has("fix", "gcc");
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs PoCL")]
fn a_preloaded_library_that_breaks_a_driver_is_named() {
    const HOOK: &str = "void abort(void); int hwloc_topology_init(void) { abort(); }";
    let machine = Machine::new().with(Pocl);
    let hook = native::shared_library(&machine, "libhook.so", HOOK, &[]);
    let machine = machine.env("LD_PRELOAD", &hook);

    let finding = doctor_without_kernels(&machine).only("error", "preload-fault");
    finding.has("culprit", &hook).is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_dependency_that_is_installed_off_the_search_path_is_found() {
    let machine = Machine::new().with_mock("sound", "");
    let needed = native::shared_library(
        &machine,
        "tools/lib/libneeded.so",
        "",
        &["-Wl,-soname,libneeded.so"],
    );
    let machine = native::driver_linked_to(machine, &[&needed]);

    let finding = doctor_without_kernels(&machine).only("warning", "dependency-off-path");
    finding
        .has("culprit", &needed)
        .has("fix", "ldconfig")
        .is_cured_by_its_fix(&machine);
}
