//! What the kernel shows outranks what a table suggests, and the report marks just that.

use super::rig::{ARC, COFFEE_LAKE, H200, NAVI, POLARIS, Rig, SLOT};
use crate::doctor::Severity::{Error, Warning};
use crate::doctor::{Link, LinkState, diagnose};
use crate::snapshot::TrialKind;

const INTEGRATED_SLOT: &str = "0000:00:02.0";

#[test]
fn a_card_that_the_kernel_skipped_is_not_said_to_be_dropped() {
    let mut rig = Rig::amd(POLARIS);
    rig.lose_gpu()
        .tree
        .remove("/sys/class/kfd/kfd/topology/nodes/1");
    let commands = rig.assert_only(Warning, "rocm-skips-gpu");
    assert!(
        rig.findings()[0]
            .evidence
            .concat()
            .contains("has skipped it")
    );
    // The kernel logs that at the level `info`.
    assert_eq!(commands[0], "sudo dmesg | grep -iwE 'amdgpu|kfd|segfault'");
}

#[test]
fn a_virtual_function_is_no_gpu() {
    let rig = Rig::intel(ARC);
    let function = "0000:01:00.1";
    rig.tree.pci(function, 0x03_0000, ARC).link(
        &format!("/sys/bus/pci/devices/{function}/physfn"),
        &format!("/sys/bus/pci/devices/{SLOT}"),
    );
    assert_eq!(rig.findings(), []);
}

#[test]
fn a_card_is_powered_off_only_if_it_does_not_answer() {
    let rig = Rig::nvidia_without_module();
    let folder = format!("/sys/bus/pci/devices/{SLOT}");
    rig.tree.file(&format!("{folder}/power_state"), "D3cold");
    rig.tree.file(&format!("{folder}/config"), [0xde, 0x10]);
    rig.assert_only(Error, "no-kernel-driver");
    rig.tree.file(&format!("{folder}/config"), [0xff; 64]);
    assert_eq!(rig.assert_only(Warning, "gpu-powered-off"), [""; 0]);
}

#[test]
fn modprobe_reads_several_folders_and_the_first_file_of_a_name() {
    for folder in ["/lib", "/usr/lib", "/run"] {
        let rig = Rig::nvidia_without_module();
        let file = format!("{folder}/modprobe.d/off.conf");
        rig.tree.file(&file, "alias nvidia off\n");
        let culprit = || diagnose(&rig.with_host(), &[]).findings.remove(0).culprit;
        assert!(culprit().ends_with(&file));
        rig.tree.file("/etc/modprobe.d/off.conf", "");
        assert!(!culprit().contains("off.conf"));
    }
}

#[test]
fn the_card_comes_before_the_integrated_gpu() {
    let mut rig = Rig::amd(NAVI);
    rig.without_pocl()
        .lose_gpu()
        .tree
        .gpu(INTEGRATED_SLOT, COFFEE_LAKE, "i915");
    rig.tree.render_node("renderD129", INTEGRATED_SLOT);
    let codes = Vec::from_iter(rig.findings().iter().map(|finding| finding.code.name()));
    assert_eq!(codes, ["gpu-not-listed", "no-runtime"]);
}

#[test]
fn a_marked_link_says_what_it_stops() {
    let rig = Rig::intel(ARC);
    rig.tree.pci("0000:02:00.0", 0x03_0000, H200);
    let mut chain = diagnose(&rig.with_host(), &[]).chain;
    chain.retain(|check| check.state != LinkState::Ok);
    assert_eq!(
        Vec::from_iter(chain.iter().map(|check| check.link)),
        [Link::KernelDriver]
    );
    assert_eq!(
        chain[0].detail,
        "stops NVIDIA 10de:2335 at 0000:02:00.0 (found: i915)"
    );
}

#[test]
fn a_container_is_told_its_own_way_to_set_a_variable() {
    for (mark, option) in [
        ("/.dockerenv", "`-e ROC_ENABLE_PRE_VEGA=1`"),
        ("/.singularity.d", "`--env ROC_ENABLE_PRE_VEGA=1`"),
    ] {
        let mut rig = Rig::amd(POLARIS);
        rig.tree.file(mark, "");
        rig.lose_gpu().try_all(Some(TrialKind::RocmPreVega));
        assert!(rig.advice().contains(option), "{}", rig.advice());
    }
}

#[test]
fn a_package_that_a_release_lacks_gets_no_command() {
    let mut rig = Rig::amd(NAVI);
    rig.unregister().tree.remove("/usr/lib/libamdocl64.so");
    rig.tree.file("/etc/os-release", "ID=debian\nVERSION_ID=12");
    assert!(
        !rig.assert_only(Error, "no-runtime")
            .concat()
            .contains("rocm")
    );
    assert!(rig.advice().contains("AMD's own repository"));
}
