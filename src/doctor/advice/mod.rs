//! Fixes, worded for the place where the user is.
//!
//! The same fault has another cure on NixOS, inside Flatpak or in a container than on a plain Debian.
//! Rules say what has to happen, and these modules say how.

pub mod access;
pub mod drivers;
pub mod environment;
pub mod packages;
pub mod place;
pub mod registration;
mod shell;
pub mod windows;

use super::finding::FixStep;
use crate::snapshot::Host;

pub fn read_kernel_log(advice: &str, host: &Host) -> FixStep {
    if host.is_windows() {
        let step = FixStep::new(advice).adding("On Windows, see the Event Viewer.");
        return step.run("eventvwr.msc", &[]);
    }
    FixStep::new(advice).run_as_root(host, "sudo dmesg --level=err,warn", &[])
}

/// For a report or a file that lacks what it takes to name a cause.
pub fn ask_the_machine() -> FixStep {
    FixStep::new("This report cannot tell why. Ask the machine itself.")
        .run("clexplore doctor", &[])
}
