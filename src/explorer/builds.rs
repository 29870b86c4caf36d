//! The rows that `--kernel` adds: how each device built the user's program, and what its kernels need.

use std::collections::HashMap;
use std::sync::Arc;

use crate::catalog::{KernelQuery, query};
use crate::document::rows::{AttributeRow, BuildRow, Cell, RowKey, RowSection};
use crate::kernels::DeviceBuild;
use crate::kernels::view::kernel_answer;
use crate::snapshot::{Build, BuildStatus, Device, DevicePlace, Value};

/// The builds of the user's program on this machine, as far as they have come.
#[derive(Clone, Debug)]
pub struct ProgramBuilds {
    /// The program's file, as the user typed it.
    pub file: Arc<str>,
    /// This machine's position among the explorer's sources.
    pub source: usize,
    pub is_complete: bool,
    by_place: HashMap<DevicePlace, (DeviceIdentity, Arc<Build>)>,
}

/// A later probe may number the devices differently, so a build remembers what it was made on.
type DeviceIdentity = [Option<Value>; 2];

fn identity_of(device: &Device) -> DeviceIdentity {
    [query!("CL_DEVICE_NAME"), query!("CL_DRIVER_VERSION")].map(|id| device.value(id).cloned())
}

impl ProgramBuilds {
    pub fn not_started(file: &str, source: usize) -> Self {
        Self {
            file: file.into(),
            source,
            is_complete: false,
            by_place: HashMap::new(),
        }
    }

    /// Records a build for each of the identical devices that it stands for.
    pub fn add(&mut self, result: &DeviceBuild) {
        let build = Arc::new(result.build.clone());
        for at in result.devices.all() {
            let place = DevicePlace::of(self.source, at);
            let entry = (identity_of(at.device), Arc::clone(&build));
            self.by_place.insert(place, entry);
        }
    }

    pub fn on(&self, place: DevicePlace, device: &Device) -> Option<&Build> {
        let (identity, build) = self.by_place.get(&place)?;
        (*identity == identity_of(device)).then_some(build)
    }

    /// On how many devices the build has not succeeded.
    pub fn failures(&self) -> usize {
        let builds = self.by_place.values();
        builds
            .filter(|(_, build)| build.status != BuildStatus::Ok)
            .count()
    }

    /// There are none unless one of the devices is in this machine.
    pub fn rows(&self, places: &[DevicePlace], devices: &[&Device]) -> Vec<AttributeRow> {
        if places.iter().all(|place| place.source != self.source) {
            return Vec::new();
        }
        let mut rows = Vec::new();
        let mut add_row = |row: BuildRow, section: &RowSection| {
            let with_devices = places.iter().zip(devices);
            let cells = with_devices.map(|(place, device)| self.cell(&row, *place, device));
            let cells = cells.collect();
            let key = RowKey::Build(row);
            rows.push(AttributeRow::new(key, section.clone(), cells));
        };

        let section = RowSection::Kernels {
            title: format!("Kernels of {}", self.file).into(),
        };
        for row in [BuildRow::Status, BuildRow::Time, BuildRow::Log] {
            add_row(row, &section);
        }
        for name in self.kernel_names(places, devices) {
            let section = RowSection::Kernels {
                title: format!("Kernel {name}").into(),
            };
            for query in KernelQuery::ALL {
                let name = name.to_owned();
                add_row(BuildRow::Kernel { name, query }, &section);
            }
        }
        rows
    }

    /// An `#ifdef` can give a program different kernels on different devices.
    fn kernel_names(&self, places: &[DevicePlace], devices: &[&Device]) -> Vec<&str> {
        let mut names = Vec::new();
        for (place, device) in places.iter().zip(devices) {
            if let Some(build) = self.on(*place, device) {
                names.extend(build.kernels.iter().map(|kernel| kernel.name.as_str()));
            }
        }
        // Drivers list kernels in different orders, and builds end in any order.
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn cell(&self, row: &BuildRow, place: DevicePlace, device: &Device) -> Cell {
        let Some(build) = self.on(place, device) else {
            return Cell::NotRecorded;
        };
        match row {
            BuildRow::Status => Cell::Built(build.status),
            BuildRow::Time => build.time.map_or(Cell::Blank("none"), Cell::Seconds),
            BuildRow::Log => log_cell(&build.log),
            BuildRow::Kernel { .. } if build.status != BuildStatus::Ok => Cell::Blank("not built"),
            BuildRow::Kernel { name, query } => {
                let mut kernels = build.kernels.iter();
                match kernels.find(|kernel| kernel.name == *name) {
                    Some(kernel) => Cell::Kernel(kernel_answer(kernel, *query, device)),
                    None => Cell::Blank("not defined"),
                }
            }
        }
    }
}

/// The log's first line, which is most often the first error or warning.
fn log_cell(log: &str) -> Cell {
    let mut lines = log.lines().filter(|line| !line.trim().is_empty());
    match (lines.next(), lines.next()) {
        (None, _) => Cell::Blank("empty"),
        (Some(only), None) => Cell::Words(only.to_owned()),
        (Some(first), Some(_)) => Cell::Words(format!("{first} …")),
    }
}
