//! Measures devices one at a time, each in a probe of its own, and reads their sensors.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::one_device::OneDevice;
use super::protocol::{MeasureTask, Task};
use super::runner;
use super::sensors::SensorReader;
use crate::snapshot::select::Selector;
use crate::snapshot::{Device, DeviceAt, Measurement, MeasurementStatus, Sensors, Snapshot};

/// In percent. A desktop that only shows its windows stays below this.
const BUSY_LOAD: f64 = 10.0;
/// A load lingers in the sensors, and may be that of our own last worker. So a device is called
/// busy only if it still is after this many further looks.
const FURTHER_LOOKS: usize = 4;
const PAUSE: Duration = Duration::from_millis(200);

/// The position of a platform in a snapshot, and that of a device in it.
type Position = (usize, usize);

/// Gives a measurement and a reading of the sensors to each selected device of this machine's
/// snapshot, or to all if there is no selector.
///
/// `watch` is told of the device when its turn comes, whenever a figure arrives, and at its end.
pub fn measure(
    snapshot: &mut Snapshot,
    selectors: &[Selector],
    timeout: Duration,
    mut watch: impl FnMut(DeviceAt),
) {
    measure_each(snapshot, selectors, timeout, |_, at| watch(at));
}

/// The same, where `watch` also gets the whole snapshot.
pub(super) fn measure_each(
    snapshot: &mut Snapshot,
    selectors: &[Selector],
    timeout: Duration,
    mut watch: impl FnMut(&Snapshot, DeviceAt),
) {
    let machine = snapshot.clone();
    let positions = selected(&machine, selectors);
    for (turn, &position) in positions.iter().enumerate() {
        let at = device_at(&machine, position);
        let mut report = |measurement: &Measurement, sensors: &Option<Sensors>| {
            let device = device_mut(snapshot, position);
            device.measurement = Some(Measurement {
                busy: sensors.as_ref().and_then(is_busy),
                ..measurement.clone()
            });
            device.sensors = sensors.clone();
            watch(snapshot, device_at(snapshot, position));
        };
        report(&Measurement::default(), &None);

        let mut reader = SensorReader::start([at]);
        let mut sensors = settled_reading(&mut reader);
        let mut probe = OneDevice::new(&machine, at, timeout);
        // The next device may be the same hardware under another driver.
        probe.options.until_workers_end = turn + 1 < positions.len();
        probe.options.device_task = Some(Task::Measure(MeasureTask {
            device: probe.place,
            free_memory: sensors.as_ref().and_then(Sensors::free_memory),
        }));
        let measurement = measure_one(&probe, |so_far| report(so_far, &sensors));

        if let Some(sensors) = &mut sensors {
            update_link(sensors, &mut reader);
        }
        report(&measurement, &sensors);
    }
}

/// Gives a reading of the sensors to each selected device that has some.
pub fn read_sensors(snapshot: &mut Snapshot, selectors: &[Selector]) {
    let positions = selected(snapshot, selectors);
    let devices = positions
        .iter()
        .map(|&position| device_at(snapshot, position));
    let readings = SensorReader::start(devices).read();
    for (position, reading) in positions.into_iter().zip(readings) {
        device_mut(snapshot, position).sensors = reading;
    }
}

fn measure_one(probe: &OneDevice, mut watch: impl FnMut(&Measurement)) -> Measurement {
    if let Some(measurement) = try_measuring(probe, &mut watch) {
        return measurement;
    }
    // A driver that admits one process at a time may still have had our last worker.
    thread::sleep(PAUSE);
    try_measuring(probe, &mut watch).unwrap_or_else(|| {
        Measurement::without_figures(MeasurementStatus::Failed, OneDevice::NOT_OFFERED)
    })
}

/// Gives `None` if the worker was not offered the device.
fn try_measuring(probe: &OneDevice, watch: &mut impl FnMut(&Measurement)) -> Option<Measurement> {
    let measurement_in =
        |seen: &Snapshot| probe.result_in(seen, |device| device.measurement.clone());
    let mut latest = Measurement::default();
    let outcome = runner::run(&probe.options, |progress| {
        if let Some(so_far) = measurement_in(&progress.snapshot)
            && so_far.status == MeasurementStatus::Running
            && so_far != latest
        {
            watch(&so_far);
            latest = so_far;
        }
    });
    let seen = match outcome {
        Ok(seen) => seen,
        Err(error) => {
            return Some(Measurement::without_figures(
                MeasurementStatus::Failed,
                error.to_string(),
            ));
        }
    };
    if let Some(measurement) = measurement_in(&seen)
        && measurement.status != MeasurementStatus::Running
    {
        return Some(measurement);
    }
    if let Some(fault) = seen.drivers.iter().flat_map(|driver| &driver.faults).next() {
        return Some(Measurement::from_failure(
            &fault.failure,
            fault.call.stage.activity(),
        ));
    }
    // The worker itself failed, as when the system kills it for want of memory.
    let own_failure = seen.warnings.first()?;
    Some(Measurement::without_figures(
        MeasurementStatus::Crashed,
        own_failure,
    ))
}

fn is_busy(sensors: &Sensors) -> Option<bool> {
    if sensors.asleep {
        return Some(false);
    }
    Some(sensors.load? > BUSY_LOAD)
}

fn settled_reading(reader: &mut SensorReader) -> Option<Sensors> {
    let mut reading = reader.read().pop()??;
    for _ in 0..FURTHER_LOOKS {
        if is_busy(&reading) != Some(true) {
            break;
        }
        thread::sleep(PAUSE);
        reading = reader.read().pop()??;
    }
    Some(reading)
}

/// An idle link can be slower and narrower than one at work, so it is read again after the transfers.
fn update_link(sensors: &mut Sensors, reader: &mut SensorReader) {
    if sensors.pcie_link == sensors.pcie_link_max {
        return;
    }
    if let Some(Some(after)) = reader.read().pop() {
        let links = sensors.pcie_link.into_iter().chain(after.pcie_link);
        sensors.pcie_link = links.max_by_key(|link| (link.lanes, link.generation));
    }
}

fn selected(snapshot: &Snapshot, selectors: &[Selector]) -> Vec<Position> {
    let mut positions = Vec::new();
    for (platform_position, platform) in snapshot.platforms.iter().enumerate() {
        for (device_position, at) in platform.devices().enumerate() {
            if selectors.is_empty() || selectors.iter().any(|selector| selector.selects(at)) {
                positions.push((platform_position, device_position));
            }
        }
    }
    positions
}

fn device_at(snapshot: &Snapshot, (platform, device): Position) -> DeviceAt<'_> {
    let platform = &snapshot.platforms[platform];
    DeviceAt {
        platform,
        device: &platform.devices[device],
    }
}

fn device_mut(snapshot: &mut Snapshot, (platform, device): Position) -> &mut Device {
    Arc::make_mut(&mut snapshot.platforms[platform].devices[device])
}
