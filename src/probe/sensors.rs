//! Reads devices' sensors, through a worker that stays for as long as they are wanted.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::event::{WorkerEvent, WorkerId};
use super::process::WorkerProcess;
use super::protocol::{Errand, Message, SensorSource};
use crate::catalog::query;
use crate::snapshot::{Device, DeviceAt, Sensors, Value, Vendor};

/// NVIDIA's library can take seconds to start where no program keeps the cards ready.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const QUEUE_LENGTH: usize = 16;

/// Dropping this ends its worker.
pub struct SensorReader {
    devices: usize,
    /// There is none if no device has sensors, or once it has failed.
    worker: Option<SensorWorker>,
}

struct SensorWorker {
    process: WorkerProcess,
    events: Receiver<(WorkerId, WorkerEvent)>,
    /// Whether it is making a reading that we have not taken yet.
    owes_reading: bool,
}

impl SensorReader {
    /// For devices of this machine. The first reading is begun at once.
    pub fn start<'a>(devices: impl IntoIterator<Item = DeviceAt<'a>>) -> Self {
        let sources: Vec<_> = devices.into_iter().map(|at| source_of(at.device)).collect();
        let devices = sources.len();
        let has_sensors = sources.iter().any(Option::is_some);
        let worker = has_sensors.then(|| SensorWorker::start(sources)).flatten();
        Self { devices, worker }
    }

    /// A reading for each device, or `None` where nothing can be read.
    ///
    /// This waits for the worker: a few milliseconds, and until a tenth of a second has passed since
    /// the last reading if a CPU's load is to be found.
    pub fn read(&mut self) -> Vec<Option<Sensors>> {
        match self.worker.as_mut().map(SensorWorker::read) {
            Some(Ok(readings)) if readings.len() == self.devices => return readings,
            // The answer may still come, for the next caller.
            Some(Err(RecvTimeoutError::Timeout)) => {}
            _ => self.worker = None,
        }
        vec![None; self.devices]
    }
}

impl SensorWorker {
    fn start(sources: Vec<Option<SensorSource>>) -> Option<Self> {
        let (sender, events) = mpsc::sync_channel(QUEUE_LENGTH);
        let errand = Errand::ReadSensors(sources);
        let process = WorkerProcess::start(WorkerId(0), &errand, &Vec::new(), &[], &sender).ok()?;
        Some(Self {
            process,
            events,
            owes_reading: true,
        })
    }

    fn read(&mut self) -> Result<Vec<Option<Sensors>>, RecvTimeoutError> {
        if !self.owes_reading {
            self.process.ask_again();
            self.owes_reading = true;
        }
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            // The events end when the worker does.
            let time_left = deadline.saturating_duration_since(Instant::now());
            if let (_, WorkerEvent::Message(Message::Sensors(readings))) =
                self.events.recv_timeout(time_left)?
            {
                self.owes_reading = false;
                return Ok(readings);
            }
        }
    }
}

/// A card is found by its address, never by its index, which differs from one library to the next.
fn source_of(device: &Device) -> Option<SensorSource> {
    if device.has_type("CL_DEVICE_TYPE_CPU") == Some(true) {
        return Some(SensorSource::Cpu);
    }
    let vendor = device.number(query!("CL_DEVICE_VENDOR_ID"));
    let address = device.pci_address().map(String::from);
    Some(SensorSource::Card {
        address: address.or_else(|| nvidias_address(device))?,
        is_nvidia: vendor.and_then(Vendor::with_pci_id) == Some(Vendor::Nvidia),
    })
}

/// NVIDIA's drivers told the address in queries of their own before there was a common one.
fn nvidias_address(device: &Device) -> Option<String> {
    let number = |id| u32::try_from(device.number(id)?).ok();
    let domain = number(query!("CL_DEVICE_PCI_DOMAIN_ID_NV")).unwrap_or(0);
    let bus = number(query!("CL_DEVICE_PCI_BUS_ID_NV"))?;
    let slot = number(query!("CL_DEVICE_PCI_SLOT_ID_NV"))?;
    match Value::pci_address(domain, bus, slot, 0) {
        Value::Text(address) => Some(address),
        _ => None,
    }
}
