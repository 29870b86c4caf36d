//! ARM boards, where the maker's library and Mesa each need their own kernel driver.

use super::rig::Rig;
use crate::doctor::Severity::Error;
use crate::snapshot::TrialKind;

#[test]
fn rusticls_value_comes_from_the_kernel_driver() {
    for (kernel_driver, value) in [
        ("panthor", "panfrost"),
        ("msm_dpu", "freedreno"),
        ("v3d", "v3d"),
    ] {
        let export = format!("export RUSTICL_ENABLE={value}");
        let mut rig = Rig::board(kernel_driver);
        let commands = rig.assert_only(Error, "no-runtime");
        assert_eq!(commands, ["sudo apt install mesa-opencl-icd", &export]);

        rig.board_driver("libRusticlOpenCL.so.1").assert_quiet();
        rig.lose_gpu().try_all(Some(TrialKind::RusticlEnabled));
        assert_eq!(rig.assert_only(Error, "rusticl-off"), [export]);
    }
}

#[test]
fn libmali_is_asked_for_only_under_arms_kernel_driver() {
    let rig = Rig::board("mali");
    rig.assert_only(Error, "no-runtime");
    assert!(rig.advice().contains("Install Arm's libmali"));

    let mut rig = Rig::board("panfrost");
    rig.board_driver("libmali.so.1").lose_gpu().try_all(None);
    rig.assert_only(Error, "wrong-kernel-driver");
}

#[test]
fn libmali_is_found_under_any_name_and_registered() {
    let library = "/usr/lib/libmali-x11/libmali-valhall-g610.so";
    let rig = Rig::board("mali");
    rig.tree.library(library);
    let commands = rig.assert_only(Error, "not-registered");
    assert!(commands.concat().contains(library));
}

#[test]
fn libmali_for_another_chip_is_taken_at_its_word() {
    let mut rig = Rig::board("mali");
    rig.board_driver("libmali.so.1").lose_gpu();
    rig.assert_only(Error, "gpu-not-listed");
    rig.prints("ERROR: The DDK is not compatible with any of the Mali GPUs");
    rig.assert_only(Error, "wrong-kernel-driver");
}

#[test]
fn the_oldest_boards_have_no_driver_to_install() {
    for kernel_driver in ["lima", "vc4-drm"] {
        Rig::board(kernel_driver).assert_only(Error, "gpu-too-old");
    }
}
