//! Words for how a build ended on one device.

use super::kernels::kernel_blocks;
use crate::document::builds::{seconds, status_word};
use crate::document::{Block, Span, Text, Tone, View, count, machine};
use crate::kernels::{DeviceBuild, IdenticalDevices};
use crate::snapshot::{Build, BuildStatus};

/// Such as `✓ built in 0.31 s`.
pub fn status_span(build: &Build) -> Span {
    let time = build
        .time
        .map(|time| format!(" in {}", seconds(time)))
        .unwrap_or_default();
    let word = status_word(build.status);
    let detail = &build.detail;
    match build.status {
        BuildStatus::Ok => Tone::Good.of(format!("✓ {word}{time}")),
        BuildStatus::Failed => Tone::Bad.of(format!("✗ {word}{time}: {detail}")),
        BuildStatus::Crashed => Tone::Bad.of(format!("✗ the compiler {word}: {detail}")),
        BuildStatus::TimedOut => Tone::Bad.of(format!("✗ {word}: {detail}")),
        BuildStatus::Unsupported => Tone::Warning.of(format!("✗ {word}: {detail}")),
    }
}

pub(super) fn group_title(group: &IdenticalDevices, file: Option<&str>) -> Block {
    // Two drivers for one device may give it the same name, so the platform is named too.
    let platform = machine::name(group.first.platform);
    let mut title = format!("{} · {platform}", machine::device_line(group.first));
    if !group.twins.is_empty() {
        let addresses: Vec<_> = group.twins.iter().map(|twin| twin.address()).collect();
        title += &format!(" (and the identical {})", addresses.join(", "));
    }
    match file {
        Some(file) => Block::title(format!("{file} on {title}")),
        None => Block::title(title),
    }
}

/// All about one build but its log, which the caller places. `file` goes in the title.
pub fn build_document(result: &DeviceBuild, file: Option<&str>, view: View) -> Vec<Block> {
    let DeviceBuild { devices, build } = result;
    let mut status = status_span(build);
    if build.status == BuildStatus::Ok {
        status = status.tone.of(format!(
            "{}, {}",
            status.text,
            count(build.kernels.len(), "kernel")
        ));
    }
    let mut blocks = vec![group_title(devices, file), Block::Paragraph(status)];
    if !build.kernels.is_empty() {
        blocks.extend(kernel_blocks(&build.kernels, devices.first.device, view));
    }
    blocks
}

/// The last line, where several files were built.
pub fn verdict(total: usize, failed_files: &[&str]) -> Block {
    Block::Verdict(match failed_files.len() {
        0 => Tone::Good.of(format!("All {total} files build, and fit their devices.")),
        failed => Tone::Bad.of(format!(
            "{failed} of {total} files failed: {}",
            failed_files.join(", ")
        )),
    })
}

pub fn log_lines(build: &Build) -> Vec<Text> {
    let lines = build.log.lines();
    lines
        .map(|line| Text::from(line.trim_end().replace('\t', "    ")))
        .collect()
}
