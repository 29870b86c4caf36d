//! Containers, sandboxes and batch jobs, which keep GPUs away on purpose.

use super::rig::{ARC, H200, NAVI, Rig};
use crate::doctor::Severity::{Error, Note, Warning};
use crate::snapshot::{DriverStatus, LoadError, LoadErrorKind, TrialKind};

#[test]
fn a_sandbox_without_nodes_gets_the_flag_that_passes_them_in() {
    for (mut rig, mark, flags) in [
        (
            Rig::amd(NAVI),
            "/.dockerenv",
            "--device /dev/kfd --device /dev/dri",
        ),
        (Rig::intel(ARC), "/.flatpak-info", "--device=all"),
        (
            Rig::nvidia(),
            "/run/.containerenv",
            "--device nvidia.com/gpu=all",
        ),
    ] {
        rig.tree.file(mark, "");
        rig.assert_quiet();
        rig.lose_gpu().tree.remove("/dev");
        assert_eq!(
            rig.try_all(None).assert_only(Warning, "node-missing"),
            [flags]
        );
    }
}

#[test]
fn flatpaks_dri_permission_is_not_enough_for_rocm() {
    let mut rig = Rig::amd(NAVI);
    rig.lose_gpu()
        .tree
        .file("/.flatpak-info", "")
        .remove("/dev/kfd");
    rig.assert_only(Warning, "node-missing");
    assert_eq!(rig.findings()[0].culprit, "/dev/kfd");
}

#[test]
fn gpus_that_a_container_was_not_given_are_notes() {
    let rig = Rig::nvidia();
    rig.tree
        .file("/.dockerenv", "")
        .gpu("0000:02:00.0", H200, "nvidia");
    rig.assert_only(Note, "gpu-not-listed");
    rig.tree.gpu("0000:03:00.0", ARC, "i915");
    rig.assert_quiet();
}

#[test]
fn a_schedulers_variable_is_not_to_be_unset() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu()
        .tree
        .set("CUDA_VISIBLE_DEVICES", "")
        .set("SLURM_JOB_ID", "1");
    assert_eq!(
        rig.try_all(Some(TrialKind::Unhidden))
            .assert_only(Warning, "hidden-by-variable"),
        [""; 0]
    );
}

#[test]
fn a_container_gets_nvidias_libraries_from_its_host_and_not_from_a_package() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu()
        .tree
        .file("/.dockerenv", "")
        .remove("/dev")
        .remove("/usr/lib/libnvidia-opencl.so.1");
    let driver = &mut rig.snapshot.drivers[1];
    driver.status = DriverStatus::NotLoaded;
    driver.path = None;
    driver.error = Some(LoadError::new(
        LoadErrorKind::Linker,
        format!(
            "{}: cannot open shared object file: No such file or directory",
            driver.library
        ),
    ));
    assert!(rig.assert_only(Warning, "library-missing")[0].starts_with("--gpus all"));
}

#[test]
fn a_container_without_any_device_is_an_error() {
    let mut rig = Rig::amd(NAVI);
    rig.without_pocl()
        .lose_gpu()
        .tree
        .file("/.dockerenv", "")
        .remove("/dev");
    rig.assert_only(Error, "node-missing");
}

#[test]
fn docker_on_wsl_needs_the_node_and_the_libraries_of_windows() {
    let rig = Rig::plain();
    rig.tree
        .file("/.dockerenv", "")
        .pci("0000:01:00.0", 0x03_0200, (0x1414, 0x008e));
    let flags = ["--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl"];
    assert_eq!(rig.assert_only(Warning, "node-missing"), flags);

    rig.tree.node("/dev/dxg");
    assert_eq!(rig.assert_only(Warning, "node-missing"), flags);
    assert_eq!(rig.findings()[0].culprit, "/usr/lib/wsl");
}
