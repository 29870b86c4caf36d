//! The way from a GPU to its driver, broken at one place after another.

use std::sync::Arc;

use super::rig::{ARC, COFFEE_LAKE, H200, NAVI, POLARIS, Rig, SLOT};
use crate::doctor::Severity::{Error, Note, Warning};
use crate::snapshot::{ErrorCode, Failure, Loader, SelfTest, Snapshot, Stage, TrialKind};

const OTHER_SLOT: &str = "0000:02:00.0";

fn fail_build(rig: &mut Rig, log: &str) {
    let test = SelfTest {
        stage: Stage::BuildKernel,
        failure: Some(Failure::error(ErrorCode(-11))),
        log: log.to_owned(),
    };
    Arc::make_mut(&mut rig.snapshot.platforms[1].devices[0]).self_test = Some(test);
}

#[test]
fn displays_that_cannot_compute_are_a_note() {
    for (ids, driver) in [
        ((0x1a03, 0x2000), "ast"),
        ((0x1af4, 0x1050), "virtio"),
        ((0x1002, 0x515e), "radeon"),
        ((0x8086, 0x3582), "i915"),
    ] {
        let rig = Rig::plain();
        rig.tree
            .gpu(SLOT, ids, driver)
            .render_node("renderD128", SLOT)
            .restrict("/dev/dri/renderD128");
        rig.assert_only(Note, "display-only");
    }
}

#[test]
fn a_loader_without_its_short_name_is_a_note() {
    let rig = Rig::plain();
    rig.tree.remove("/usr/lib/libOpenCL.so");
    assert_eq!(
        rig.assert_only(Note, "no-loader-link"),
        ["sudo apt install ocl-icd-opencl-dev"]
    );
}

#[test]
fn a_driver_without_its_hardware_is_no_finding() {
    let mut rig = Rig::intel(ARC);
    rig.lose_gpu()
        .tree
        .remove(&format!("/sys/bus/pci/devices/{SLOT}"))
        .remove("/dev/dri");
    assert_eq!(rig.try_all(None).findings(), []);
}

#[test]
fn a_gpu_without_a_runtime_gets_its_distributions_package() {
    let mut rig = Rig::nvidia();
    rig.unregister()
        .tree
        .remove("/usr/lib/libnvidia-opencl.so.1");
    for (release, command) in [
        (
            "ID=linuxmint\nID_LIKE=\"ubuntu debian\"",
            "sudo apt install libnvidia-compute-580",
        ),
        ("ID=fedora", "sudo dnf install xorg-x11-drv-nvidia-cuda"),
    ] {
        rig.tree.file("/etc/os-release", release);
        assert_eq!(rig.assert_only(Error, "no-runtime"), [command]);
    }
}

#[test]
fn a_second_gpu_without_a_runtime_is_a_warning() {
    let rig = Rig::nvidia();
    rig.tree
        .gpu(OTHER_SLOT, ARC, "xe")
        .render_node("renderD128", OTHER_SLOT);
    assert_eq!(
        rig.assert_only(Warning, "no-runtime"),
        ["sudo apt install intel-opencl-icd"]
    );
}

#[test]
fn rocm_is_found_in_its_own_folder() {
    let mut rig = Rig::amd(NAVI);
    rig.unregister()
        .tree
        .remove("/usr/lib/libamdocl64.so")
        .library("/opt/rocm/lib/libamdocl64.so");
    let fix =
        [r"printf '%s\n' /opt/rocm/lib/libamdocl64.so | sudo tee /etc/OpenCL/vendors/amdocl64.icd"];
    assert_eq!(rig.assert_only(Error, "not-registered"), fix);
    assert_eq!(
        rig.try_all(Some(TrialKind::UnusedLibrary))
            .assert_only(Error, "not-registered"),
        fix
    );
}

#[test]
fn a_closed_node_is_blamed_only_when_its_gpu_is_missing() {
    for (mut rig, node) in [
        (Rig::intel(ARC), "/dev/dri/renderD128"),
        (Rig::amd(NAVI), "/dev/kfd"),
        (Rig::nvidia(), "/dev/nvidiactl"),
    ] {
        rig.tree.restrict(node);
        rig.assert_quiet();
        assert_eq!(
            rig.lose_gpu()
                .try_all(None)
                .assert_only(Error, "node-permission"),
            [r#"sudo usermod -aG render "$USER""#]
        );
    }
}

#[test]
fn two_causes_give_two_findings() {
    let mut rig = Rig::intel(ARC);
    rig.unregister()
        .tree
        .remove("/usr/lib/libigdrcl.so")
        .restrict("/dev/dri/renderD128");
    assert_eq!(
        Vec::from_iter(rig.findings().iter().map(|finding| finding.code.name())),
        ["no-runtime", "node-permission"]
    );
}

#[test]
fn a_gpu_needs_its_own_kernel_driver() {
    let mut rig = Rig::amd(NAVI);
    rig.lose_gpu()
        .tree
        .remove("/dev")
        .remove(&format!("/sys/bus/pci/devices/{SLOT}/driver"));
    assert_eq!(
        rig.assert_only(Error, "no-kernel-driver"),
        [
            "sudo modprobe amdgpu",
            "sudo dmesg | grep -iwE 'amdgpu|kfd|segfault'"
        ]
    );
    rig.tree.gpu(SLOT, NAVI, "vfio-pci");
    rig.assert_only(Warning, "no-kernel-driver");
}

#[test]
fn a_gpu_kept_for_a_virtual_machine_is_a_note_beside_one_that_works() {
    let rig = Rig::amd(NAVI);
    rig.tree.gpu(OTHER_SLOT, H200, "vfio-pci");
    rig.assert_only(Note, "no-kernel-driver");
}

#[test]
fn nvidia_needs_its_uvm_module() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu().assert_only(Error, "gpu-not-listed");
    rig.tree.remove("/dev/nvidia-uvm");
    assert_eq!(
        rig.assert_only(Error, "nvidia-uvm"),
        ["sudo nvidia-modprobe -c 0 -u"]
    );
}

#[test]
fn a_suspend_is_blamed_only_when_the_gpu_is_missing() {
    let mut rig = Rig::nvidia();
    rig.tree.file("/sys/power/suspend_stats/success", "2\n");
    rig.assert_quiet();
    assert_eq!(
        rig.lose_gpu().assert_only(Error, "nvidia-uvm")[0],
        "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm"
    );
}

#[test]
fn nvidias_module_and_library_must_match() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu().nvidia_module("575.57.08");
    rig.assert_only(Error, "nvidia-version-mismatch");
    assert_eq!(
        rig.findings()[0].summary,
        "NVIDIA's kernel module is 575.57.08, and its library is 580.95.05"
    );
}

#[test]
fn nvvm_is_blamed_only_when_it_is_absent_and_a_build_fails() {
    let mut rig = Rig::nvidia();
    rig.tree.remove("/usr/lib/libnvidia-nvvm.so.4");
    rig.assert_quiet();
    fail_build(&mut rig, "");
    rig.assert_only(Error, "nvidia-no-nvvm");
    rig.tree.library("/usr/lib/libnvidia-nvvm.so.4");
    rig.assert_only(Error, "self-test-failed");
}

#[test]
fn clover_needs_libclc() {
    let mut rig = Rig::plain();
    rig.gpu(SLOT, NAVI, "amdgpu", "libMesaOpenCL.so.1");
    rig.assert_quiet();
    fail_build(
        &mut rig,
        "cannot open file '/usr/lib/clc/gfx1100-amdgcn-mesa-mesa3d.bc': No such file",
    );
    rig.assert_only(Error, "clover-no-libclc");
    assert_eq!(
        rig.findings()[0].culprit,
        "/usr/lib/clc/gfx1100-amdgcn-mesa-mesa3d.bc"
    );
}

#[test]
fn wsl_is_blamed_only_without_a_gpu() {
    let (works, lacks) = (Rig::intel(ARC), Rig::plain());
    for rig in [&works, &lacks] {
        rig.tree
            .pci(SLOT, 0x03_0200, (0x1414, 0x008e))
            .node("/dev/dxg");
    }
    works.assert_quiet();
    lacks.assert_only(Warning, "wsl-no-gpu");
}

#[test]
fn rusticl_is_told_the_gpus_own_driver() {
    let mut rig = Rig::plain();
    rig.gpu(SLOT, NAVI, "amdgpu", "libRusticlOpenCL.so.1");
    rig.tree.render_node("renderD128", SLOT);
    rig.try_all(None).assert_quiet();
    rig.lose_gpu().try_all(Some(TrialKind::RusticlEnabled));
    assert_eq!(
        rig.assert_only(Error, "rusticl-off"),
        ["export RUSTICL_ENABLE=radeonsi"]
    );
}

#[test]
fn rocm_is_asked_for_polaris_and_else_gives_way_to_rusticl() {
    let mut rig = Rig::amd(POLARIS);
    rig.without_pocl();
    rig.lose_gpu().try_all(Some(TrialKind::RocmPreVega));
    assert_eq!(
        rig.assert_only(Error, "rocm-pre-vega"),
        ["export ROC_ENABLE_PRE_VEGA=1"]
    );
    let fix = rig.try_all(None).assert_only(Error, "rocm-skips-gpu");
    assert_eq!(
        fix[..2],
        [
            "sudo apt install mesa-opencl-icd",
            "export RUSTICL_ENABLE=radeonsi"
        ]
    );
}

#[test]
fn rocm_cannot_have_what_the_kernel_skipped() {
    let mut rig = Rig::amd(NAVI);
    rig.lose_gpu().assert_only(Error, "gpu-not-listed");
    rig.tree.remove("/sys/class/kfd/kfd/topology/nodes/1");
    rig.assert_only(Error, "rocm-skips-gpu");
}

#[test]
fn intels_driver_is_too_old_for_the_kernel_or_too_new_for_the_gpu() {
    let mut rig = Rig::intel(COFFEE_LAKE);
    rig.without_pocl();
    let fix = rig
        .lose_gpu()
        .try_all(Some(TrialKind::IntelAddressSpace))
        .assert_only(Error, "intel-new-kernel");
    assert_eq!(
        fix,
        [
            "export NEOReadDebugKeys=1",
            "export OverrideGpuAddressSpace=48"
        ]
    );
    rig.try_all(None).assert_only(Error, "intel-legacy");
    Rig::intel(ARC)
        .lose_gpu()
        .try_all(None)
        .assert_only(Error, "gpu-not-listed");
}

#[test]
fn one_gpu_under_two_platforms_is_a_note() {
    let mut rig = Rig::amd(NAVI);
    rig.gpu(SLOT, NAVI, "amdgpu", "libRusticlOpenCL.so.1");
    rig.assert_only(Note, "listed-twice");
}

#[test]
fn a_loader_is_installed_if_absent_and_reinstalled_if_damaged() {
    let mut rig = Rig::plain();
    let fail = |rig: &mut Rig, error: &str| {
        let loader = Loader {
            error: Some(serde_json::from_value(serde_json::json!({ "error": error })).unwrap()),
            ..Loader::default()
        };
        rig.snapshot = Snapshot {
            loader: Some(loader),
            ..Snapshot::default()
        };
        rig.try_all(None).assert_only(Error, "no-loader")
    };
    rig.tree.file("/usr/lib/libOpenCL.so.1", "");
    assert_eq!(
        fail(&mut rig, "/usr/lib/libOpenCL.so.1: file too short"),
        ["sudo apt reinstall ocl-icd-libopencl1"]
    );
    rig.tree.remove("/usr/lib/libOpenCL.so.1");
    assert_eq!(
        fail(&mut rig, "libOpenCL.so.1: No such file or directory"),
        ["sudo apt install ocl-icd-libopencl1"]
    );
}

#[test]
fn rocm_is_told_of_a_sibling_chip_only_if_that_helps() {
    const NAVI_22: (u16, u16) = (0x1002, 0x73df);
    let mut rig = Rig::amd(NAVI_22);
    rig.lose_gpu()
        .try_all(None)
        .assert_only(Error, "gpu-not-listed");
    rig.try_all(Some(TrialKind::RocmOverride));
    assert_eq!(
        rig.assert_only(Error, "rocm-needs-override"),
        ["export HSA_OVERRIDE_GFX_VERSION=10.3.0"]
    );
}

#[test]
fn an_override_that_is_left_in_a_profile_is_tried_without() {
    let mut rig = Rig::amd(NAVI);
    rig.lose_gpu()
        .tree
        .set("HSA_OVERRIDE_GFX_VERSION", "12.0.1");
    rig.try_all(Some(TrialKind::Untuned));
    assert_eq!(
        rig.assert_only(Error, "broken-by-variable"),
        ["unset HSA_OVERRIDE_GFX_VERSION"]
    );
}

#[test]
fn an_unused_integrated_gpu_is_a_warning() {
    let rig = Rig::plain();
    rig.tree
        .gpu(SLOT, COFFEE_LAKE, "i915")
        .render_node("renderD128", SLOT);
    rig.assert_only(Warning, "no-runtime");
}

#[test]
fn a_compiler_that_lacks_the_chip_is_too_old() {
    let mut rig = Rig::amd(NAVI);
    fail_build(&mut rig, "error: unknown target CPU 'generic'");
    rig.assert_only(Error, "compiler-too-old");
}

#[test]
fn a_missing_header_gets_the_package_of_its_own_clang() {
    let mut rig = Rig::amd(NAVI);
    fail_build(
        &mut rig,
        "could not find file '/usr/lib/clang/17/include/opencl-c-base.h'",
    );
    let commands = rig.assert_only(Error, "build-file-missing");
    assert_eq!(commands[0], "sudo apt install libclang-common-17-dev");
}

#[test]
fn a_healthy_gpu_gets_no_trial_whatever_else_is_installed() {
    let mut rig = Rig::nvidia();
    rig.idle_driver("libRusticlOpenCL.so.1");
    rig.tree
        .library("/usr/lib/libigdrcl.so")
        .gpu("0000:02:00.0", H200, "nvidia");
    rig.tree.set("CUDA_VISIBLE_DEVICES", "0");
    rig.try_all(None);
    let kinds: Vec<_> = rig
        .snapshot
        .trials
        .iter()
        .map(|trial| trial.change)
        .collect();
    assert_eq!(kinds, [TrialKind::NormalExit]);
}
