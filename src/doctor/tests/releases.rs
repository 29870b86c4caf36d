//! A driver is blamed for its age, or a GPU for its own, only as far as the release is known.

use super::rig::{ARC, COFFEE_LAKE, NAVI, Rig, SLOT};
use crate::doctor::Severity::{Error, Note, Warning};

const BATTLEMAGE: (u16, u16) = (0x8086, 0xe20b);
const HASWELL: (u16, u16) = (0x8086, 0x0412);
const KEPLER: (u16, u16) = (0x10de, 0x128b);
const BLACKWELL: (u16, u16) = (0x10de, 0x2b85);
const CAPE_VERDE: (u16, u16) = (0x1002, 0x683d);
const OTHER_SLOT: &str = "0000:02:00.0";

#[test]
fn intels_driver_has_dropped_an_old_gpu_from_24_35_on() {
    let mut rig = Rig::intel(COFFEE_LAKE);
    rig.lose_gpu()
        .package("intel-opencl-icd", "22.43.24595.41-1");
    rig.assert_only(Warning, "gpu-not-listed");
    rig.package("intel-opencl-icd", "24.35.30872.22");
    rig.assert_only(Warning, "intel-legacy");
}

#[test]
fn a_release_from_before_the_gpu_is_named() {
    let mut intel = Rig::intel(BATTLEMAGE);
    intel
        .tree
        .file("/usr/lib/libigdrcl.so", "\x0023.43.027642\0");
    intel.lose_gpu().assert_only(Error, "driver-too-old");

    let mut amd = Rig::amd(NAVI);
    amd.lose_gpu().package("rocm-opencl-icd", "5.2.3-2");
    amd.assert_only(Error, "driver-too-old");
}

#[test]
fn nvidias_series_must_fit_the_card_in_both_directions() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu().tree.gpu(SLOT, KEPLER, "nvidia");
    rig.assert_only(Warning, "gpu-too-old");
    assert!(rig.advice().contains("470"));

    rig.tree.gpu(SLOT, BLACKWELL, "nvidia");
    rig.snapshot.drivers[1].path = Some("/usr/lib/libnvidia-opencl.so.550.1".to_owned());
    rig.nvidia_module("550.1");
    rig.assert_only(Error, "driver-too-old");
}

#[test]
fn a_card_that_rocm_never_had_is_sent_to_rusticl() {
    let mut rig = Rig::amd(CAPE_VERDE);
    rig.without_pocl()
        .lose_gpu()
        .tree
        .gpu(SLOT, CAPE_VERDE, "radeon")
        .remove("/dev/kfd");
    let commands = rig.assert_only(Error, "rocm-skips-gpu");
    assert_eq!(commands[1], "export RUSTICL_ENABLE=radeonsi");
}

#[test]
fn a_gpu_that_no_driver_serves_is_no_error_beside_a_working_device() {
    let beside_cpu = Rig::plain();
    beside_cpu.tree.gpu(SLOT, HASWELL, "i915");
    beside_cpu.assert_only(Warning, "gpu-too-old");

    let beside_gpu = Rig::nvidia();
    beside_gpu.tree.gpu(OTHER_SLOT, HASWELL, "i915");
    beside_gpu.assert_only(Note, "gpu-too-old");
}

#[test]
fn an_arc_card_needs_i915_or_a_large_bar() {
    let mut forced = Rig::intel(ARC);
    forced.lose_gpu().tree.gpu(SLOT, ARC, "xe");
    forced.assert_only(Error, "wrong-kernel-driver");

    let mut small = Rig::intel(BATTLEMAGE);
    small.lose_gpu().prints("WARNING: small BAR");
    small.assert_only(Error, "intel-small-bar");
    assert_eq!(small.findings()[0].log, "WARNING: small BAR");
}
