//! Measures this machine's devices and reads their sensors. Each runs on a thread of its own.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::explorer::Update;
use crate::probe::{self, SensorReader};
use crate::snapshot::select::Selector;
use crate::snapshot::{DevicePlace, Snapshot};

const READING_INTERVAL: Duration = Duration::from_secs(1);
/// A cursor that only passes over a device starts no worker for it.
const DELAY_BEFORE_READING: Duration = Duration::from_millis(100);

/// Reports each figure as it arrives.
pub fn measure(
    mut machine: Snapshot,
    places: &[DevicePlace],
    timeout: Duration,
    report: impl Fn(Update),
) {
    let source = places[0].source;
    let selector = |place: &DevicePlace| format!("{}:{}", place.platform, place.device).parse();
    let selectors: Vec<Selector> = places.iter().flat_map(selector).collect();
    probe::measure(&mut machine, &selectors, timeout, |at| {
        if let Some(measurement) = at.device.measurement.clone() {
            report(Update::Measured {
                place: DevicePlace::of(source, at),
                measurement,
                sensors: at.device.sensors.clone(),
            });
        }
    });
    report(Update::MeasuringEnded);
}

/// Reads one device's sensors once a second, until the sender of `stop` is dropped.
pub fn read_sensors(
    machine: &Snapshot,
    place: DevicePlace,
    stop: &Receiver<()>,
    report: impl Fn(Update),
) {
    let is_stopped_within = |time| stop.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
    if is_stopped_within(DELAY_BEFORE_READING) {
        return;
    }
    let is_meant = |at: &_| DevicePlace::of(place.source, *at) == place;
    let mut reader = SensorReader::start(machine.devices().filter(is_meant));
    let mut is_first = true;
    loop {
        let start = Instant::now();
        let sensors = reader.read().pop().flatten();
        let has_no_sensors = is_first && sensors.is_none();
        report(Update::Sensed {
            place,
            sensors: sensors.unwrap_or_default(),
            is_first,
        });
        is_first = false;
        if has_no_sensors || is_stopped_within(READING_INTERVAL.saturating_sub(start.elapsed())) {
            return;
        }
    }
}
