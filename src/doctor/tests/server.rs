//! A GPU server whose driver is named only in `OCL_ICD_FILENAMES`, with CUDA's loader before the distribution's.

use super::rig::Rig;
use crate::doctor::Severity::{Error, Note};
use crate::doctor::examine::plan;
use crate::doctor::facts::Facts;
use crate::snapshot::{LoaderFamily, TrialKind};

const CUDA_LOADER: &str = "/usr/local/cuda/lib64/libOpenCL.so.1";
const DRIVER: &str = "/usr/local/nvidia/lib64/libnvidia-opencl.so.1";

/// With all that Linux shows, and with next to nothing under `/sys` and `/proc`.
fn servers(variable: bool, cuda_wins: bool) -> [Rig; 2] {
    [false, true].map(|sparse| {
        let mut rig = Rig::nvidia();
        rig.tree
            .remove("/etc/OpenCL/vendors/1.icd")
            .remove("/usr/lib/libnvidia-opencl.so.1")
            .library(DRIVER);
        rig.tree
            .library(CUDA_LOADER)
            .file("/etc/ld.so.conf.d/cuda.conf", "/usr/local/cuda/lib64\n");
        let driver = &mut rig.snapshot.drivers[1];
        driver.registration = "OCL_ICD_FILENAMES".to_owned();
        driver.library = DRIVER.to_owned();
        if variable {
            rig.tree.set("OCL_ICD_FILENAMES", DRIVER);
        }
        if let Some(loader) = rig.snapshot.loader.as_mut().filter(|_| cuda_wins) {
            loader.path = Some(CUDA_LOADER.to_owned());
            loader.family = Some(LoaderFamily::Khronos);
        }
        if sparse {
            rig.tree.remove("/sys").remove("/proc");
        }
        rig
    })
}

#[test]
fn as_it_stands_all_is_clear() {
    for mut rig in servers(true, true) {
        rig.tree.set("CUDA_VISIBLE_DEVICES", "0");
        rig.try_all(None).assert_only(Note, "loader-shadowed");
    }
}

#[test]
fn ocl_icd_ignores_the_variable() {
    for mut rig in servers(true, false) {
        rig.unregister().try_all(Some(TrialKind::LoaderVariable));
        // CUDA's loader and the library by itself both find the GPU too.
        let trials = &mut rig.snapshot.trials;
        let cure = trials
            .iter()
            .find(|trial| trial.change == TrialKind::LoaderVariable);
        let devices = cure.unwrap().devices.clone();
        for kind in [TrialKind::OtherLoader, TrialKind::UnusedLibrary] {
            let trial = trials.iter_mut().find(|trial| trial.change == kind);
            trial.unwrap().devices = devices.clone();
        }
        let fix = rig.assert_only(Error, "loader-ignores-variable");
        assert_eq!(fix[1], format!("export OCL_ICD_VENDORS={DRIVER}"));
        assert_eq!(rig.findings().len(), 1);
    }
}

#[test]
fn without_the_variable_the_driver_is_not_registered() {
    for mut rig in servers(false, true) {
        let fix = rig
            .unregister()
            .try_all(Some(TrialKind::UnusedLibrary))
            .assert_only(Error, "not-registered");
        assert_eq!(
            fix,
            [format!(
                r"printf '%s\n' {DRIVER} | sudo tee /etc/OpenCL/vendors/nvidia.icd"
            )]
        );
    }
}

#[test]
fn an_empty_variable_hides_the_gpu() {
    for mut rig in servers(true, true) {
        rig.lose_gpu().tree.set("CUDA_VISIBLE_DEVICES", "");
        let fix = rig
            .try_all(Some(TrialKind::Unhidden))
            .assert_only(Error, "hidden-by-variable");
        assert_eq!(fix, ["unset CUDA_VISIBLE_DEVICES"]);
    }
}

#[test]
fn a_loader_that_finds_less_than_another_is_blamed() {
    for mut rig in servers(true, true) {
        let fix = rig
            .lose_gpu()
            .try_all(Some(TrialKind::OtherLoader))
            .assert_only(Error, "loader-shadowed");
        assert_eq!(fix, ["export LD_PRELOAD=/usr/lib/libOpenCL.so.1"]);
    }
}

#[test]
fn a_healthy_server_costs_no_further_process() {
    let [mut rig, _] = servers(true, true);
    rig.tree
        .set("CUDA_VISIBLE_DEVICES", "0")
        .set("LD_LIBRARY_PATH", "/usr/local/cuda/lib64");
    let snapshot = rig.with_host();
    for round in [plan::first_round, plan::second_round, plan::last_round] {
        assert_eq!(round(&Facts::new(&snapshot, &[])), []);
    }
}
