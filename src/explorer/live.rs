//! What only this machine's devices can do: be measured on request, and show what they are doing now.
//!
//! A measurement goes into the device's snapshot, from where every view gets it. A reading of the
//! sensors is stale within a second, so it is kept here and reaches only that device's own table.

use std::collections::HashMap;
use std::sync::Arc;

use super::app::App;
use super::sources::Phase;
use super::views::table::Topic;
use crate::catalog::query;
use crate::document::rows::Cell;
use crate::snapshot::property::Derived;
use crate::snapshot::{Device, DevicePlace, Measurement, Sensors, Snapshot};

/// No screen has room for a longer history.
const MOST_LOADS_KEPT: usize = 60;

#[derive(Default)]
pub struct Live {
    /// The devices that wait until nothing else of clexplore's is using this machine.
    to_measure: Vec<DevicePlace>,
    is_measuring: bool,
    readings: HashMap<DevicePlace, Now>,
}

/// What a device's sensors said last.
#[derive(Clone, Default)]
pub struct Now {
    /// There is none before the first reading. A device without sensors has an empty one.
    pub sensors: Option<Sensors>,
    /// The load in each of the last seconds as a share of 1, with the latest last.
    pub loads: Vec<f64>,
}

impl Now {
    pub fn cell(&self, sensor: &'static Derived) -> Cell {
        let device = Device {
            sensors: self.sensors.clone(),
            ..Device::default()
        };
        Cell::of(sensor, &device)
    }
}

impl Live {
    pub fn now(&self, place: DevicePlace) -> Now {
        self.readings.get(&place).cloned().unwrap_or_default()
    }

    pub fn awaits_measurements(&self) -> bool {
        self.is_measuring || !self.to_measure.is_empty()
    }
}

impl App {
    /// Measures the devices of the table that are in this machine, or else all that are.
    pub(super) fn ask_to_measure(&mut self) {
        let Some(source) = self.sources.this_machine() else {
            return self.hint(
                "Only this machine can be measured. On another, run: clexplore save --measure FILE",
            );
        };
        if self.live.awaits_measurements() {
            return self.hint("A measurement is under way.");
        }
        if self.sources.list[source].is_probing() {
            return self.hint("The devices are still being listed.");
        }
        let snapshot = self.sources.list[source].snapshot.iter();
        let devices = snapshot.flat_map(|snapshot| snapshot.devices());
        let mut places: Vec<_> = devices.map(|at| DevicePlace::of(source, at)).collect();
        if let Topic::Devices(shown) = &self.table.topic {
            places.retain(|place| shown.contains(place));
        }
        if places.is_empty() {
            return self.hint("No device of this machine is shown here.");
        }
        for place in &places {
            self.set_measurement(*place, Measurement::default(), None);
        }
        self.live.to_measure = places;
        self.sources_changed();
    }

    /// The devices to measure now, with this machine's snapshot. The test kernel and the user's
    /// builds would slow them down, so those end first.
    pub fn take_due_measurements(&mut self) -> Option<(Vec<DevicePlace>, Arc<Snapshot>)> {
        let source = self.live.to_measure.first()?.source;
        let machine = &self.sources.list[source];
        if machine.phase != Phase::Ready || self.sources.awaits_builds(source) {
            return None;
        }
        self.live.is_measuring = true;
        Some((
            std::mem::take(&mut self.live.to_measure),
            machine.snapshot.clone()?,
        ))
    }

    pub(super) fn end_measuring(&mut self) {
        self.live.is_measuring = false;
    }

    pub(super) fn set_measurement(
        &mut self,
        place: DevicePlace,
        measurement: Measurement,
        sensors: Option<Sensors>,
    ) {
        if let Some(snapshot) = &mut self.sources.list[place.source].snapshot
            && let Some(device) = device_mut(Arc::make_mut(snapshot), place.platform, place.device)
        {
            device.measurement = Some(measurement);
            device.sensors = sensors;
        }
    }

    /// The device whose sensors are on the screen that was drawn last, and this machine's snapshot.
    pub fn sensed_device(&self) -> Option<(DevicePlace, &Arc<Snapshot>)> {
        let [column] = self.table.sheet.columns.as_slice() else {
            return None;
        };
        let machine = &self.sources.list[column.first.source];
        let is_wanted =
            self.geometry.shows_sensors && column.now.is_some() && !machine.is_probing();
        Some((column.first, machine.snapshot.as_ref()?)).filter(|_| is_wanted)
    }

    /// A history with a gap would mislead, so each new series of readings starts its own.
    pub(super) fn take_reading(&mut self, place: DevicePlace, sensors: Sensors, is_first: bool) {
        let now = self.live.readings.entry(place).or_default();
        if is_first {
            now.loads.clear();
        }
        now.loads
            .extend(sensors.load.map(|percent| percent / 100.0));
        now.loads
            .drain(..now.loads.len().saturating_sub(MOST_LOADS_KEPT));
        now.sensors = Some(sensors);
        if self.table.topic == Topic::Devices(vec![place]) {
            self.rebuild_table();
        }
    }
}

/// Gives the devices of a new snapshot what was measured of them before, if they are still the same.
pub fn keep_measurements(old: &Snapshot, new: &mut Snapshot) {
    for at in old.devices().filter(|at| at.device.measurement.is_some()) {
        if let Some(device) = device_mut(new, at.platform.index, at.device.index)
            && is_same_device(at.device, device)
        {
            device.measurement.clone_from(&at.device.measurement);
            device.sensors.clone_from(&at.device.sensors);
        }
    }
}

/// A later probe may number the devices differently, or find a new driver.
pub fn is_same_device(first: &Device, second: &Device) -> bool {
    let mut telling = [query!("CL_DEVICE_NAME"), query!("CL_DRIVER_VERSION")].into_iter();
    telling.all(|id| first.value(id) == second.value(id))
        && first.pci_address() == second.pci_address()
}

fn device_mut(snapshot: &mut Snapshot, platform: usize, device: usize) -> Option<&mut Device> {
    let platform = snapshot
        .platforms
        .iter_mut()
        .find(|own| own.index == platform)?;
    let device = platform
        .devices
        .iter_mut()
        .find(|own| own.index == device)?;
    Some(Arc::make_mut(device))
}
