//! Words for the macros that a compiler defines.

use super::outcome::{group_title, status_span};
use crate::catalog::extensions;
use crate::document::{Block, Field, Tone};
use crate::kernels::{DeviceBuild, macros};
use crate::snapshot::BuildStatus;

pub fn macros_document(result: &DeviceBuild) -> Vec<Block> {
    let mut blocks = vec![group_title(&result.devices, None)];
    if result.build.status != BuildStatus::Ok {
        blocks.push(Block::Paragraph(status_span(&result.build)));
        return blocks;
    }
    let report = macros::report(result.devices.first.device, &result.build);

    if report.not_advertised.is_empty() && report.not_defined.is_empty() {
        blocks.push(Block::item(
            Tone::Good,
            "✓",
            "The macros agree with what the device advertises.",
        ));
    }
    for (names, complaint) in [
        (&report.not_advertised, "Defined, but not advertised"),
        (&report.not_defined, "Advertised, but not defined"),
    ] {
        if !names.is_empty() {
            blocks.push(Block::item(
                Tone::Warning,
                "!",
                format!("{complaint}: {}", names.join(", ")),
            ));
        }
    }

    let language = match report.language {
        Some(version) => format!("OpenCL C {}.{}", version.major, version.minor),
        None => "an OpenCL C that does not tell its version".to_owned(),
    };
    let (features, extensions): (Vec<_>, Vec<_>) = report
        .defined
        .into_iter()
        .partition(|name| extensions::is_feature(name));
    blocks.push(Block::Fields(vec![
        Field::new("Compiled as", language),
        Field::new("Extensions", list_or_none(&extensions)),
        Field::new("Features", list_or_none(&features)),
    ]));
    blocks
}

fn list_or_none(names: &[String]) -> String {
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(", ")
    }
}
