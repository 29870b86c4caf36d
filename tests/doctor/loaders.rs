//! Loaders that are absent or broken, or that read their variables in another way.

use std::fs;

use super::findings::{doctor_without_kernels as doctor, library};
use crate::support::Machine;

/// With a mock driver that is in no vendors folder.
fn unregistered() -> (Machine, String) {
    let machine = Machine::new().with_mock("mock", "");
    fs::remove_file(machine.path("vendors/mock.icd")).unwrap();
    let library = library(&machine, "mock");
    (machine, library)
}

fn with_own_libraries(machine: Machine) -> Machine {
    let folder = machine.path("").display().to_string();
    machine.env("LD_LIBRARY_PATH", &folder)
}

pub fn under_nvidias_loader(machine: Machine) -> Machine {
    let folder = std::env::var("CLEXPLORE_TEST_NVIDIA_LOADER")
        .expect("the folder of NVIDIA's libOpenCL.so.1");
    machine.env("LD_LIBRARY_PATH", &folder)
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_file_in_the_loaders_place_is_named_and_passed_over() {
    for contents in [
        "",
        "no library, and long enough to hold the header of one, which is 64 bytes",
    ] {
        for search_path in [".", "/usr/lib/none:{}/"] {
            let machine = Machine::new()
                .with_mock("mock", "")
                .file("libOpenCL.so.1", contents);
            let (file, folder) = (machine.path("libOpenCL.so.1"), machine.path(""));
            let machine = machine.env(
                "LD_LIBRARY_PATH",
                &search_path.replace("{}", &folder.display().to_string()),
            );
            let finding = doctor(&machine)
                .only("error", "no-loader")
                .has("culprit", &file.display().to_string());
            assert!(!finding.0["fix"].to_string().contains("install"));
            finding
                .has("evidence", "LD_LIBRARY_PATH is")
                .has("evidence", "1 device appears")
                .is_cured_by_its_fix(&machine);
        }
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn another_library_in_the_loaders_place_is_named() {
    let machine = Machine::new().with_mock("mock", "");
    let file = machine.path("libOpenCL.so.1").display().to_string();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    fs::copy(
        maps.split_whitespace()
            .find(|word| word.contains("/libgcc_s"))
            .unwrap(),
        &file,
    )
    .unwrap();
    let machine = machine.env("OPENCL_DYLIB_PATH", &file);
    let finding = doctor(&machine)
        .only("error", "no-loader")
        .has("culprit", &file);
    finding
        .has("evidence", "OPENCL_DYLIB_PATH is")
        .is_cured_by_its_fix(&machine);

    let machine = with_own_libraries(machine.env("OPENCL_DYLIB_PATH", ""));
    doctor(&machine)
        .only("error", "no-loader")
        .has("culprit", &file)
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn ocl_icd_ignores_the_list_of_libraries() {
    let (machine, library) = unregistered();
    let machine = machine.env("OCL_ICD_FILENAMES", &library);
    let finding = doctor(&machine)
        .only("error", "loader-ignores-variable")
        .has("culprit", "OCL_ICD_FILENAMES");
    finding
        .has("evidence", "1 device appears")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn an_ignored_variable_that_costs_nothing_is_not_blamed() {
    let machine = Machine::new().with_mock("mock", "");
    let library = library(&machine, "mock");
    doctor(
        &machine
            .env("OCL_ICD_FILENAMES", &library)
            .env("CUDA_VISIBLE_DEVICES", ""),
    )
    .has_no_problem();
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_folder_that_does_not_exist_is_named() {
    for variable in ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"] {
        let machine = Machine::new()
            .env("OCL_ICD_VENDORS", "")
            .env(variable, "/no/such/folder");
        doctor(&machine)
            .only("error", "vendors-folder")
            .has("culprit", "/no/such/folder")
            .has("evidence", variable);
    }
}

#[test]
#[cfg_attr(not(feature = "test-drivers"), ignore = "needs a loader")]
fn a_known_driver_that_nothing_names_is_tried_and_registered() {
    let (machine, library) = unregistered();
    let machine = with_own_libraries(machine).with_mock("idle", "devices=0");
    fs::rename(library, machine.path("libamdocl64.so")).unwrap();
    let finding = doctor(&machine)
        .only("error", "not-registered")
        .has("culprit", "libamdocl64.so");
    finding
        .has("evidence", "1 device appears")
        .is_cured_by_its_fix(&machine);
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn nvidias_loader_reads_the_list_and_is_a_note() {
    let (machine, library) = unregistered();
    doctor(&under_nvidias_loader(machine).env("OCL_ICD_FILENAMES", &library))
        .only("note", "loader-shadowed");
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn nvidias_loader_wants_a_folder_with_a_slash() {
    for value in ["vendors", "vendors/mock.icd", "libmock.so"] {
        let machine = under_nvidias_loader(Machine::new().with_mock("mock", ""));
        let value = machine.path(value).display().to_string();
        let machine = machine.env("OCL_ICD_VENDORS", &value);
        doctor(&machine)
            .only("error", "loader-ignores-variable")
            .is_cured_by_its_fix(&machine);
    }
}

#[test]
#[cfg_attr(not(feature = "test-nvidia-loader"), ignore = "needs NVIDIA's loader")]
fn nvidias_loader_is_stricter_about_blank_lines() {
    let (machine, library) = unregistered();
    let machine = machine.register("mock.icd", format!("{library}\n\n"));
    doctor(&machine).has_no_problem();
    let machine = under_nvidias_loader(machine);
    doctor(&machine)
        .only("error", "icd-malformed")
        .has("summary", "blank line")
        .is_cured_by_its_fix(&machine);
}
