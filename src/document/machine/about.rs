//! What a snapshot says that belongs to no platform: its origin, the loader and the drivers.

use super::drivers::{known_fields, problems, status};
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
        IgnoreReason::AwaitsRestart => "ignored until Windows is restarted",
        IgnoreReason::Unknown => "ignored by the loader",
    }
}

fn other_fields(snapshot: &Snapshot) -> Vec<Field> {
    let extras = snapshot.extras.iter();
    extras
        .map(|extra| Field::new(&*extra.label, &*extra.value))
        .collect()
}
