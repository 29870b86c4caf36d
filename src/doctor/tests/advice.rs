//! The same fault gets the advice that can work where the user is.

use super::rig::{ARC, H200, NAVI, Rig, SLOT};
use crate::doctor::Severity::{Error, Warning};
use crate::doctor::advice::access;
use crate::snapshot::{DeviceNode, Host, Sandbox};

/// A machine with this card and no driver for it.
fn without_driver(ids: (u16, u16), kernel_driver: &str, os_release: &str) -> Rig {
    let rig = Rig::plain();
    rig.tree
        .gpu(SLOT, ids, kernel_driver)
        .render_node("renderD128", SLOT);
    rig.tree.file("/etc/os-release", os_release);
    rig
}

#[test]
fn each_distribution_gets_its_own_way_to_install() {
    let suse = without_driver(ARC, "i915", "ID=opensuse-tumbleweed");
    assert_eq!(
        suse.assert_only(Error, "no-runtime"),
        ["sudo zypper install intel-opencl"]
    );

    let nixos = without_driver(ARC, "i915", "ID=nixos");
    assert!(
        nixos
            .advice()
            .contains("extraPackages = [ pkgs.intel-compute-runtime ]")
    );

    let debian_13 = without_driver(ARC, "i915", "ID=debian\nVERSION_ID=13");
    let commands = debian_13.assert_only(Error, "no-runtime");
    assert!(!commands.concat().contains("intel-opencl-icd"));
}

#[test]
fn a_card_from_before_gcn_needs_r600() {
    let rig = without_driver((0x1002, 0x6779), "radeon", "ID=debian");
    assert_eq!(
        rig.assert_only(Warning, "no-runtime")[1],
        "export RUSTICL_ENABLE=r600"
    );
}

#[test]
fn inside_flatpak_and_snap_no_package_is_advised() {
    let flatpak = without_driver(NAVI, "amdgpu", "ID=debian");
    flatpak
        .tree
        .file("/.flatpak-info", "[Application]\nname=org.example.App\n");
    assert_eq!(
        flatpak.assert_only(Warning, "no-runtime"),
        ["flatpak override --user --env=RUSTICL_ENABLE=radeonsi org.example.App"]
    );

    let snap = without_driver(NAVI, "amdgpu", "ID=ubuntu");
    snap.tree.file("/meta/snap.yaml", "");
    assert_eq!(snap.assert_only(Warning, "no-runtime"), [""; 0]);
}

#[test]
fn an_unmapped_group_is_not_to_be_joined() {
    let node = DeviceNode {
        mode: 0o660,
        group_id: 65534,
        group: Some("nogroup".to_owned()),
        ..DeviceNode::default()
    };
    let host = Host {
        sandbox: Some(Sandbox::Lxc),
        ..Host::default()
    };
    let step = access::open_up(&node, &host);
    assert!(step.commands.is_empty() && step.advice.contains("lxc.idmap"));
}

#[test]
fn secure_boot_is_named_only_where_the_kernel_insists_on_signatures() {
    let rig = Rig::nvidia_without_module();
    rig.tree
        .file("/sys/kernel/security/lockdown", "[none] integrity");
    rig.assert_only(Error, "no-kernel-driver");
    rig.tree
        .file("/sys/kernel/security/lockdown", "none [integrity]");
    rig.assert_only(Error, "secure-boot");
}

#[test]
fn a_blacklisted_module_is_named_with_its_file() {
    let rig = Rig::nvidia_without_module();
    rig.tree
        .file("/etc/modprobe.d/off.conf", "blacklist nvidia\n");
    rig.assert_only(Warning, "no-kernel-driver");
    assert!(rig.findings()[0].culprit.contains("off.conf"));
}

#[test]
fn nvidias_control_node_is_made_without_the_uvm_option() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu().tree.gpu(SLOT, H200, "nvidia").remove("/dev");
    assert_eq!(
        rig.assert_only(Error, "node-missing")[0],
        "sudo nvidia-modprobe -c 0"
    );
}

#[test]
fn a_driver_that_was_set_aside_is_not_also_absent() {
    let mut rig = Rig::amd(NAVI);
    rig.unregister().tree.remove("/usr/lib/libamdocl64.so");
    rig.tree.file(
        "/etc/OpenCL/vendors/amdocl64.icd.disabled",
        "/opt/rocm/libamdocl64.so",
    );
    rig.try_all(None).assert_only(Warning, "icd-malformed");
}

#[test]
fn an_active_conda_environment_is_named_until_it_sees_the_system() {
    let mut rig = Rig::plain();
    rig.tree.set("CONDA_PREFIX", "/opt/conda");
    rig.assert_quiet();
    rig.tree.library("/opt/conda/lib/libOpenCL.so.1");
    rig.assert_only(Warning, "conda-loader");
    rig.tree.link(
        "/opt/conda/etc/OpenCL/vendors/ocl-icd-system",
        "/etc/OpenCL/vendors",
    );
    rig.assert_quiet();
}
