//! What a snapshot says that belongs to no platform: its origin, the loader and the drivers.

use super::drivers::{known_fields, problems, status};
use crate::doctor::{LIST_ADAPTERS, packages};
use crate::document::block::{Block, Field, Tone};
use crate::document::safe_text::count;
use crate::snapshot::{IgnoreReason, Origin, Snapshot, file_name};

pub const SAMPLE: &str = "SAMPLE, not this machine";

/// Such as `3 platforms, 2 devices, 1 problem`.
pub fn totals(snapshot: &Snapshot) -> String {
    let mut parts = vec![
        count(snapshot.platforms.len(), "platform"),
        count(snapshot.devices().count(), "device"),
    ];
    let problems = problems(snapshot).len();
    if problems > 0 {
        parts.push(count(problems, "problem"));
    }
    if !snapshot.warnings.is_empty() {
        parts.push(count(snapshot.warnings.len(), "warning"));
    }
    parts.join(", ")
}

/// The loader, the drivers, and whatever else belongs to no platform.
pub fn about(snapshot: &Snapshot) -> Vec<Block> {
    let sections = [
        ("Warnings", warning_fields(snapshot)),
        ("Report", report_fields(snapshot)),
        ("Loader", loader_fields(snapshot)),
        ("Drivers", driver_fields(snapshot)),
        ("Other lines", other_fields(snapshot)),
    ];
    let mut blocks = Vec::new();
    for (title, fields) in sections {
        if !fields.is_empty() {
            blocks.push(Block::heading(title));
            blocks.push(Block::Fields(fields));
        }
    }
    blocks
}

fn warning_fields(snapshot: &Snapshot) -> Vec<Field> {
    let field = |warning: &String| Field::toned("Warning", Tone::Warning.of(warning.as_str()));
    snapshot.warnings.iter().map(field).collect()
}

fn report_fields(snapshot: &Snapshot) -> Vec<Field> {
    let program = match snapshot.origin {
        Origin::Clexplore => return Vec::new(),
        Origin::Clinfo => "clinfo",
        Origin::ClinfoRaw => "clinfo --raw",
        Origin::ClinfoJson => "clinfo --json",
        Origin::AmdClinfo => "AMD's clinfo",
        Origin::Oclinfo => "oclinfo",
        Origin::Listing => "a program that lists CL_ names",
        Origin::Unknown => "an unknown program",
    };
    vec![Field::new("Written by", program)]
}

fn loader_fields(snapshot: &Snapshot) -> Vec<Field> {
    let Some(loader) = &snapshot.loader else {
        return Vec::new();
    };
    let error = loader.error.as_ref().map(|error| &error.message);
    let mut fields = known_fields(&[
        ("Loader name", loader.name.as_ref()),
        ("Loader vendor", loader.vendor.as_ref()),
        ("Loader version", loader.version.as_ref()),
        ("Loader supports", loader.opencl_version.as_ref()),
        ("Loader file", loader.path.as_ref()),
        ("Vendors folder", loader.vendors_folder.as_ref()),
        ("Not loaded", error),
    ]);
    if snapshot.indexes_inferred {
        let remark = Tone::Warning.of("inferred, since the drivers do not load together");
        fields.push(Field::toned("Platform indexes", remark));
    }
    fields
}

/// The drivers that work come first.
fn driver_fields(snapshot: &Snapshot) -> Vec<Field> {
    let mut fields = Vec::new();
    for driver in snapshot.drivers.iter().filter(|driver| !driver.failed()) {
        let state = format!("{} ({})", status(driver), driver.library);
        fields.push(Field::new(driver.name(), state));
    }
    for problem in problems(snapshot) {
        let name = match problem.driver {
            Some(position) => snapshot.drivers[position].name(),
            None => "All together",
        };
        let state = format!("{}: {}", problem.what_happened, problem.detail);
        fields.push(Field::toned(name, Tone::Bad.of(state)));
    }
    for entry in snapshot
        .loader
        .iter()
        .flat_map(|loader| &loader.ignored_drivers)
    {
        let state = format!("{} ({})", why_ignored(entry.reason), entry.library);
        fields.push(Field::new(file_name(&entry.library), state));
    }
    fields
}

fn why_ignored(reason: IgnoreReason) -> &'static str {
    match reason {
        IgnoreReason::Disabled => "disabled in the registry",
        IgnoreReason::NotADword | IgnoreReason::OversizedValue => {
            "ignored, since its registry entry has the wrong type"
        }
        IgnoreReason::AfterOversizedValue => {
            "ignored, since an earlier registry entry has the wrong type"
        }
        IgnoreReason::Elevated => "ignored, since this program runs as an administrator",
        IgnoreReason::Unknown => "ignored by the loader",
    }
}

fn other_fields(snapshot: &Snapshot) -> Vec<Field> {
    let extras = snapshot.extras.iter();
    extras
        .map(|extra| Field::new(&*extra.label, &*extra.value))
        .collect()
}

/// Why there is no device, and for a live machine what to install.
pub fn why_empty(snapshot: &Snapshot, is_live: bool) -> Vec<Block> {
    if let Some(blocks) = crate::doctor::view::known_cause(snapshot) {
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
