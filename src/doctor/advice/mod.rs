//! Fixes, worded for the place where the user is.
//!
//! The same fault has another cure on NixOS, inside Flatpak or in a container than on a plain Debian.
//! Rules say what has to happen, and these modules say how.

pub mod access;
pub mod drivers;
pub mod environment;
pub mod nvidia;
pub mod packages;
pub mod place;
pub mod registration;
mod shell;
pub mod windows;

use super::finding::FixStep;
use crate::snapshot::{Host, Vendor};

pub fn read_kernel_log(advice: &str, host: &Host) -> FixStep {
    if host.is_windows() {
        let step = FixStep::new(advice).adding("On Windows, see the Event Viewer.");
        return step.run("eventvwr.msc", &[]);
    }
    // Drivers log much that matters at the level `info`, so lines are chosen by their words.
    let mut words = Vec::new();
    for (vendor, own) in [
        (Vendor::Nvidia, "nvrm|nvidia"),
        (Vendor::Amd, "amdgpu|kfd"),
        (Vendor::Intel, "i915|xe"),
    ] {
        words.extend(host.gpus_of(vendor).next().map(|_| own));
    }
    words.extend(host.board_gpus.first().map(|_| "gpu|mali|drm"));
    words.push("segfault");
    FixStep::new(advice).run_as_root(host, "sudo dmesg | grep -iwE {}", &[&words.join("|")])
}

/// For a report or a file that lacks what it takes to name a cause.
pub fn ask_the_machine() -> FixStep {
    FixStep::new("This report cannot tell why. Ask the machine itself.")
        .run("clexplore doctor", &[])
}
