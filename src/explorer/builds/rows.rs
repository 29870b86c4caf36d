//! The rows that `--kernel` adds: how each device built the user's program, and what its kernels need.

use super::{Builds, ProgramBuilds};
use crate::catalog::KernelQuery;
use crate::document::count;
use crate::document::rows::{AttributeRow, BuildRow, Cell, RowKey, RowSection};
use crate::kernels::view::kernel_answer;
use crate::snapshot::{Build, BuildStatus, Device, DevicePlace};

impl Builds {
    /// There are none unless one of the devices is in this machine.
    pub fn rows(&self, places: &[DevicePlace], devices: &[&Device]) -> Vec<AttributeRow> {
        let mut rows = Vec::new();
        if places.iter().all(|place| place.source != self.source) {
            return rows;
        }
        for (position, program) in self.programs.iter().enumerate() {
            let mut add_row = |row: BuildRow, title: &str| {
                let with_devices = places.iter().zip(devices);
                let cells = with_devices.map(|(place, device)| program.cell(&row, *place, device));
                let cells = cells.collect();
                let section = RowSection::Kernels {
                    title: title.into(),
                };
                rows.push(AttributeRow::new(
                    RowKey::Build(row, position),
                    section,
                    cells,
                ));
            };
            for row in [BuildRow::Status, BuildRow::Time, BuildRow::Log] {
                add_row(row, &format!("Kernels of {}", program.file));
            }
            for name in program.kernel_names(places, devices) {
                for query in KernelQuery::ALL {
                    let row = BuildRow::Kernel {
                        name: name.to_owned(),
                        query,
                    };
                    add_row(row, &format!("Kernel {name}"));
                }
            }
        }
        rows
    }
}

impl ProgramBuilds {
    /// An `#ifdef` can give a program different kernels on different devices.
    fn kernel_names(&self, places: &[DevicePlace], devices: &[&Device]) -> Vec<&str> {
        let mut names = Vec::new();
        for (place, device) in places.iter().zip(devices) {
            if let Some(outcome) = self.on(*place, device) {
                names.extend(
                    outcome
                        .build
                        .kernels
                        .iter()
                        .map(|kernel| kernel.name.as_str()),
                );
            }
        }
        // Drivers list kernels in different orders, and builds end in any order.
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn cell(&self, row: &BuildRow, place: DevicePlace, device: &Device) -> Cell {
        let Some(result) = self.result_on(place, device) else {
            return Cell::NotRecorded;
        };
        let build = &result.outcome.build;
        match row {
            BuildRow::Status if result.is_stale => Cell::NotRecorded,
            BuildRow::Status => Cell::Built(build.status),
            BuildRow::Time => build.time.map_or(Cell::Blank("none"), Cell::Seconds),
            BuildRow::Log => log_cell(build),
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

/// The first error of a failed build stands below the row, so only the log's length is said here.
fn log_cell(build: &Build) -> Cell {
    let mut lines = build.log.lines().filter(|line| !line.trim().is_empty());
    match (lines.next(), lines.count()) {
        (None, _) => Cell::Blank("empty"),
        (Some(_), more) if build.status != BuildStatus::Ok => Cell::Words(count(more + 1, "line")),
        (Some(only), 0) => Cell::Words(only.to_owned()),
        (Some(first), _) => Cell::Words(format!("{first} …")),
    }
}
