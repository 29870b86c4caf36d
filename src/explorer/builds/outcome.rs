//! What came of building one program on one kind of device, in the words that the explorer needs.

use std::sync::Arc;

use crate::doctor::Severity;
use crate::document::{Block, Text, machine};
use crate::explorer::health::{Fix, Problem};
use crate::kernels::view::{excess_warnings, first_error, log_lines, status_span};
use crate::kernels::{DeviceBuild, excesses};
use crate::snapshot::{Build, BuildStatus, Device, DevicePlace};

pub struct BuildOutcome {
    /// The identical devices that it stands for. There is at least one.
    pub devices: Vec<(DevicePlace, Arc<Device>)>,
    pub build: Build,
    /// The error with its line of the source, as that was at the time.
    pub first_error: Vec<Block>,
    pub kernels_over_limit: usize,
    pub problem: Option<Problem>,
}

impl BuildOutcome {
    pub fn new(result: &DeviceBuild, file: &str, source: usize) -> Self {
        let device = result.devices.first.device;
        let kernels = result.build.kernels.iter();
        let over_limit = kernels.filter(|kernel| !excesses(kernel, device).is_empty());
        let over_limit: Vec<&str> = over_limit.map(|kernel| kernel.name.as_str()).collect();
        let first_error = first_error(&result.build);

        let label = match over_limit.as_slice() {
            _ if result.build.status != BuildStatus::Ok => Some(format!("{file} does not build")),
            [] => None,
            names => Some(format!("{} cannot launch", names.join(", "))),
        };
        let devices = result.devices.all();
        Self {
            devices: devices
                .map(|at| (DevicePlace::of(source, at), Arc::new(at.device.clone())))
                .collect(),
            build: result.build.clone(),
            kernels_over_limit: over_limit.len(),
            problem: label.map(|label| problem(&label, result, &first_error)),
            first_error,
        }
    }
}

fn problem(label: &str, result: &DeviceBuild, first_error: &[Block]) -> Problem {
    let at = result.devices.first;
    let summary = Text::from(format!("{label} on {}", machine::device_title(at)));
    let mut document = vec![
        Block::title(summary.clone()),
        Block::Paragraph(status_span(&result.build)),
    ];
    document.extend(excess_warnings(&result.build.kernels, at.device));
    document.extend_from_slice(first_error);
    let log = log_lines(&result.build);
    if !log.is_empty() {
        document.extend([Block::heading("The whole log"), Block::Code(log)]);
    }
    Problem {
        severity: Severity::Error,
        label: format!("{} {label}", at.address()).into(),
        summary,
        fix: Fix::default(),
        document,
        is_about_build: true,
    }
}
