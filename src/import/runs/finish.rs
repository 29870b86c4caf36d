//! Turns a run that has ended into a snapshot, with warnings about what it lacks.

use std::sync::Arc;

use super::cuts;
use super::pairing::pair_sections;
use super::record::RecordStart;
use super::run::{PlatformSection, ReportRun, RunWarnings};
use super::subjects::into_subject;
use crate::catalog::{QueryId, Scope, query};
use crate::import::choice::FoundRun;
use crate::import::format::Arrangement;
use crate::snapshot::{Device, Platform, Snapshot};

const DEVICE_NAME: QueryId = query!("CL_DEVICE_NAME");

pub fn finish_run(mut run: ReportRun) -> FoundRun {
    let arrangement = run.format.arrangement;
    if arrangement == Arrangement::Fixed {
        warn_of_missing_ends(&mut run);
    }
    if arrangement == Arrangement::AnyOrder {
        for section in &mut run.sections {
            resolve_uncertain_start(section, &mut run.warnings);
        }
    }
    let expected = run.expected_platforms();
    cuts::resolve_list(&mut run);
    let mut sections = pair_sections(&mut run);
    if let Some(announced) = run
        .announced
        .filter(|announced| *announced != sections.len())
    {
        let found = sections.len();
        let warning = format!("the report announces {announced} platform(s) and describes {found}");
        run.warnings.add_missing(warning);
    }
    cuts::resolve_sections(&mut run, &mut sections, expected);
    warn_of_missing_sections(&mut run, &sections);

    let mut platforms: Vec<Platform> = Vec::new();
    for section in sections {
        let next_index = platforms
            .last()
            .map_or(0, |last| last.index.saturating_add(1));
        platforms.push(finish_section(section, next_index, &mut run.warnings));
    }
    FoundRun {
        first_line: run.first_line,
        is_complete: arrangement == Arrangement::Fixed && !run.warnings.is_incomplete,
        snapshot: Snapshot {
            origin: run.format.origin,
            warnings: run.warnings.messages,
            platforms,
            loader: run.loader,
            extras: run.extras,
            ..Snapshot::default()
        },
    }
}

fn warn_of_missing_ends(run: &mut ReportRun) {
    if run.announced.is_none() {
        run.warnings.add_missing_start();
    }
    let last_device = run
        .sections
        .last()
        .and_then(|section| section.devices.last());
    let stops_in_device = last_device.is_some_and(|device| {
        !run.is_finished(device) && device.start != RecordStart::AfterOtherText
    });
    let lacks_sections = run.expected_platforms().is_some() && !run.has_every_section();
    if stops_in_device || lacks_sections && !run.is_past_devices {
        run.warnings.add_missing_end();
    }
}

/// A platform without a section would otherwise pass for one without devices.
fn warn_of_missing_sections(run: &mut ReportRun, sections: &[PlatformSection]) {
    if run.format.arrangement != Arrangement::Fixed || !run.is_past_devices {
        return;
    }
    for (position, section) in sections.iter().enumerate() {
        if section.is_only_listed {
            let warning = format!("the part about the devices of platform {position} is missing");
            run.warnings.add_missing(warning);
        }
    }
}

/// In a listing without headings, a device is taken to begin where the first query comes again. That
/// is wrong if the section lacks its start and begins in the middle of a device. Its last device is
/// then left with only the end of a device's lines.
fn resolve_uncertain_start(section: &mut PlatformSection, warnings: &mut RunWarnings) {
    let [first, .., last] = &section.devices[..] else {
        return;
    };
    let follows_cut = !section.platform.gaps.is_empty();
    let last_lacks_name = first.has(DEVICE_NAME) && !last.has(DEVICE_NAME);
    let last_is_shorter = last.entry_count() < first.entry_count();
    if follows_cut && last_is_shorter || last_lacks_name {
        warnings.add_unplaced(first.first_line, last.last_line);
        for device in &mut section.devices {
            device.keep_only(DEVICE_NAME);
        }
    }
}

fn finish_section(
    section: PlatformSection,
    next_index: usize,
    warnings: &mut RunWarnings,
) -> Platform {
    let index = section.platform.index.unwrap_or(next_index);
    let found = section.devices.len();
    if let Some(announced) = section.announced.filter(|announced| *announced != found) {
        warnings.add_missing(format!(
            "platform {index} announces {announced} device(s) and describes {found}"
        ));
    }
    let mut names = section
        .devices
        .iter()
        .map(|device| device.value(DEVICE_NAME));
    let first_name = names.next().flatten();
    if section.is_named_again && first_name.is_some() && names.any(|name| name == first_name) {
        warnings.add(format!(
            "platform {index} has a device twice, so the file may hold two runs"
        ));
    }
    let mut devices = Vec::new();
    let mut next_device_index = 0;
    for record in section.devices {
        let index = record.index.unwrap_or(next_device_index);
        next_device_index = index.saturating_add(1);
        devices.push(Arc::new(Device {
            index,
            subject: into_subject(record, Scope::Device, warnings),
            ..Device::default()
        }));
    }
    Platform {
        index,
        subject: into_subject(section.platform, Scope::Platform, warnings),
        devices,
        ..Platform::default()
    }
}
