//! Words for how a build ended on one device.

use super::kernels::kernel_blocks;
use crate::analysis::build::{DeviceBuild, DeviceGroup};
use crate::model::{Build, BuildStatus};
use crate::present::{Block, Span, Text, Tone, View, count, machine};

/// Such as `✓ built in 0.31 s`.
pub fn status_span(build: &Build) -> Span {
    let time = build
        .time
        .map(|time| format!(" in {:.2} s", time.as_secs_f64()))
        .unwrap_or_default();
    match build.status {
        BuildStatus::Ok => Tone::Good.of(format!("✓ built{time}")),
        BuildStatus::Failed => Tone::Bad.of(format!("✗ failed{time}: {}", build.detail)),
        BuildStatus::Crashed => Tone::Bad.of(format!("✗ the compiler crashed: {}", build.detail)),
        BuildStatus::TimedOut => Tone::Bad.of(format!("✗ timed out: {}", build.detail)),
        BuildStatus::Unsupported => Tone::Warning.of(format!("✗ unsupported: {}", build.detail)),
    }
}

pub(super) fn group_title(group: &DeviceGroup) -> Block {
    // Two drivers for one device may give it the same name, so the platform is named too.
    let platform = machine::name(group.first.platform);
    let mut title = format!("{} · {platform}", machine::device_line(group.first));
    if !group.twins.is_empty() {
        let addresses: Vec<_> = group.twins.iter().map(|twin| twin.address()).collect();
        title += &format!(" (and the identical {})", addresses.join(", "));
    }
    Block::title(title)
}

/// All about one build but its log, which the caller places.
pub fn build_document(result: &DeviceBuild, view: View) -> Vec<Block> {
    let DeviceBuild { devices, build } = result;
    let mut status = status_span(build);
    if build.status == BuildStatus::Ok {
        status = status.tone.of(format!(
            "{}, {}",
            status.text,
            count(build.kernels.len(), "kernel")
        ));
    }
    let mut blocks = vec![group_title(devices), Block::Paragraph(status)];
    if !build.kernels.is_empty() {
        blocks.extend(kernel_blocks(&build.kernels, devices.first.device, view));
    }
    blocks
}

pub fn log_lines(build: &Build) -> Vec<Text> {
    let lines = build.log.lines();
    lines
        .map(|line| Text::from(line.trim_end().replace('\t', "    ")))
        .collect()
}
