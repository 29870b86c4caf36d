//! The few words that other commands and the explorer say when there is no device at all.

use super::advice::packages;
use super::advice::windows::LIST_ADAPTERS;
use super::{FindingCode, Severity, diagnose};
use crate::document::Block;
use crate::snapshot::Snapshot;

/// Why there is no device, and for a live machine what to install.
pub fn why_empty(snapshot: &Snapshot, is_live: bool) -> Vec<Block> {
    if let Some(blocks) = known_cause(snapshot) {
        return blocks;
    }
    let loader = snapshot.loader.as_ref();
    if let Some(error) = loader.and_then(|loader| loader.error.as_ref()) {
        let reason = format!("No OpenCL loader could be opened ({error}).");
        let on_linux = "Install the loader and a driver; PoCL runs on any CPU:";
        return what_to_install(&reason, on_linux, &[packages::LOADER, packages::POCL]);
    }
    if !snapshot.platforms.is_empty() {
        return vec![Block::paragraph("No platform has a device.")];
    }
    if !is_live {
        return vec![Block::paragraph("The report holds no OpenCL platform.")];
    }
    if !snapshot.warnings.is_empty() {
        // The failure is our own, so it is no reason to install anything.
        return vec![Block::paragraph(
            "clexplore could not ask the drivers, so it does not know which platforms there are.",
        )];
    }
    let reason = "The OpenCL loader found no platform.";
    let on_linux = "Install your GPU's OpenCL driver, or PoCL for the CPU:";
    what_to_install(reason, on_linux, &[packages::POCL])
}

/// The reason, followed by the advice that fits this system.
fn what_to_install(reason: &str, on_linux: &str, needed: &[packages::Package]) -> Vec<Block> {
    let with_reason = |advice: &str| Block::paragraph(format!("{reason} {advice}"));
    if cfg!(target_os = "linux") {
        vec![with_reason(on_linux), package_commands(needed)]
    } else if cfg!(windows) {
        let advice = "Install the current graphics driver from your GPU's maker, which brings \
                      OpenCL with it. This command shows which GPU and which driver you have:";
        vec![with_reason(advice), Block::code(LIST_ADAPTERS)]
    } else if cfg!(target_os = "macos") {
        vec![with_reason(
            "OpenCL is part of macOS, so there is nothing to install.",
        )]
    } else {
        vec![with_reason(
            "Install the OpenCL driver from your GPU's maker.",
        )]
    }
}

fn package_commands(needed: &[packages::Package]) -> Block {
    // A line for each package is short enough to fit in the explorer's pane.
    let mut debian = "# Debian, Ubuntu\n".to_owned();
    let mut fedora = "# Fedora\n".to_owned();
    let mut arch = "# Arch\n".to_owned();
    for package in needed {
        debian += &format!("sudo apt install {}\n", package.debian);
        fedora += &format!("sudo dnf install {}\n", package.fedora);
        arch += &format!("sudo pacman -S {}\n", package.arch);
    }
    Block::code(&[debian, fedora, arch].concat())
}

/// Why a snapshot has no device, if it shows a cause. To install a driver would then not help.
fn known_cause(snapshot: &Snapshot) -> Option<Vec<Block>> {
    let diagnosis = diagnose(snapshot, &[]);
    let cause = diagnosis.findings.first()?;
    let is_just_absent = matches!(
        cause.code,
        FindingCode::NoUsableDevice | FindingCode::NoLoader
    );
    if cause.severity != Severity::Error || is_just_absent {
        return None;
    }
    let sentence = format!("There is no OpenCL device. {}.", cause.summary);
    Some(vec![Block::paragraph(sentence)])
}
