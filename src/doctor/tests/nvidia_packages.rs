//! No command may replace NVIDIA's kernel module with one that lacks the card.

use super::rig::{H200, Rig, SLOT};
use crate::doctor::Severity::Error;

const KEPLER: (u16, u16) = (0x10de, 0x128b);
const PASCAL: (u16, u16) = (0x10de, 0x1b80);
const BLACKWELL: (u16, u16) = (0x10de, 0x2b85);
const DEBIAN_12: &str = "ID=debian\nVERSION_ID=12";
const DEBIAN_13: &str = "ID=debian\nVERSION_ID=13";

/// A machine with this card, and of NVIDIA's driver at most the kernel module.
fn without_opencl(card: (u16, u16), module: Option<&str>, os_release: &str) -> Rig {
    let mut rig = Rig::plain();
    rig.without_pocl().tree.file("/etc/os-release", os_release);
    rig.tree.pci(SLOT, 0x03_0000, card);
    if let Some(version) = module {
        rig.tree
            .gpu(SLOT, card, "nvidia")
            .node("/dev/nvidia0")
            .node("/dev/nvidiactl");
        rig.tree.file("/sys/module/nvidia/version", version);
    }
    rig
}

#[test]
fn the_package_follows_the_loaded_series() {
    #[rustfmt::skip]
    let cases = [
        (KEPLER, "470.256.02", DEBIAN_12, Some("sudo apt install nvidia-tesla-470-opencl-icd")),
        (PASCAL, "470.256.02", DEBIAN_12, Some("sudo apt install nvidia-tesla-470-opencl-icd")),
        (PASCAL, "535.216.01", DEBIAN_12, Some("sudo apt install nvidia-opencl-icd")),
        (KEPLER, "470.256.02", "ID=fedora", Some("sudo dnf install xorg-x11-drv-nvidia-470xx-cuda")),
        (H200, "590.48.01", "ID=manjaro\nID_LIKE=arch", Some("sudo pacman -S opencl-nvidia")),
        (PASCAL, "580.95.05", "ID=arch", None),
        (PASCAL, "580.95.05", "ID=fedora", None),
        (BLACKWELL, "580.95.05", DEBIAN_13, None),
        (H200, "550.163.01", "ID=debian", None),
    ];
    for (card, module, os_release, command) in cases {
        let rig = without_opencl(card, Some(module), os_release);
        assert_eq!(
            rig.assert_only(Error, "no-runtime"),
            Vec::from_iter(command)
        );
        assert!(command.is_some() || rig.advice().contains(module));
    }
}

#[test]
fn without_a_module_the_package_follows_the_card() {
    #[rustfmt::skip]
    let cases = [
        (KEPLER, DEBIAN_12, Some("sudo apt install nvidia-tesla-470-opencl-icd"), "non-free"),
        (PASCAL, DEBIAN_13, Some("sudo apt install nvidia-opencl-icd"), "non-free"),
        (KEPLER, DEBIAN_13, None, "series 470"),
        (PASCAL, "ID=arch", None, "series 580"),
        (BLACKWELL, DEBIAN_13, None, "open kernel module"),
        ((0x10de, 0x4000), DEBIAN_13, None, "a series that has this GPU"),
    ];
    for (card, os_release, command, words) in cases {
        let rig = without_opencl(card, None, os_release);
        assert_eq!(
            rig.assert_only(Error, "no-kernel-driver"),
            Vec::from_iter(command)
        );
        assert!(rig.advice().contains(words), "{}", rig.advice());
    }
}

#[test]
fn blackwell_needs_the_open_module() {
    let mut rig = Rig::nvidia();
    rig.lose_gpu().tree.gpu(SLOT, BLACKWELL, "nvidia");
    rig.assert_only(Error, "gpu-not-listed");
    let banner = "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.95.05";
    rig.tree.file("/proc/driver/nvidia/version", banner);
    rig.assert_only(Error, "wrong-kernel-driver");
}
