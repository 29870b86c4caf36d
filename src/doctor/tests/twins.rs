//! A GPU that is lost while others of its model are listed.

use super::rig::{H200, NAVI, Rig, SLOT};
use crate::doctor::Severity::{Error, Note};
use crate::snapshot::TrialKind;

const OTHER_SLOT: &str = "0000:02:00.0";

fn with_a_lost_twin() -> Rig {
    let rig = Rig::nvidia();
    rig.tree
        .gpu(OTHER_SLOT, H200, "nvidia")
        .node("/dev/nvidia1");
    rig
}

#[test]
fn it_is_an_error_unless_something_explains_it() {
    with_a_lost_twin().assert_only(Error, "gpu-not-listed");
    for variable in [
        "SLURM_JOB_ID",
        "CUDA_VISIBLE_DEVICES",
        "NVIDIA_VISIBLE_DEVICES",
        "container",
    ] {
        let mut rig = with_a_lost_twin();
        rig.tree.set(variable, "0");
        rig.assert_only(Note, "gpu-not-listed");
    }
}

#[test]
fn a_variable_that_hides_nothing_explains_nothing() {
    let mut rig = with_a_lost_twin();
    rig.tree.set("CUDA_VISIBLE_DEVICES", "0,1");
    rig.try_all(None).assert_only(Error, "gpu-not-listed");
}

#[test]
fn it_is_an_error_whatever_the_cause() {
    let rig = with_a_lost_twin();
    let folder = format!("/sys/bus/pci/devices/{OTHER_SLOT}");
    rig.tree.file(&format!("{folder}/config"), [0xff; 64]);
    rig.assert_only(Error, "gpu-powered-off");
    assert!(rig.advice().contains("fallen off the bus"));

    let rig = Rig::amd(NAVI);
    rig.tree.pci(OTHER_SLOT, 0x03_0000, NAVI);
    rig.assert_only(Error, "no-kernel-driver");
}

#[test]
fn another_driver_for_the_listed_twin_is_no_cure() {
    let mut rig = Rig::amd(NAVI);
    rig.gpu(SLOT, NAVI, "amdgpu", "libRusticlOpenCL.so.1");
    rig.lose_gpu().tree.gpu(OTHER_SLOT, NAVI, "amdgpu");
    rig.try_all(Some(TrialKind::RusticlEnabled))
        .assert_only(Error, "gpu-not-listed");
}
