//! Reads sensors, at once and then whenever the parent asks.
//!
//! This is a worker's job because NVML is a driver's library, and because a file of a GPU that has
//! hung can block its reader for ever.

mod cpu;
mod nvidia;
mod pci;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::{Duration, Instant};

use self::cpu::CpuMeter;
use self::nvidia::NvidiaLibrary;
use self::pci::PciMeter;
use super::channel::Channel;
use crate::probe::host::system_files::SystemFiles;
use crate::probe::protocol::{Message, SensorSource};
use crate::snapshot::Sensors;

/// A counter is watched for at least this long, which is ten of the kernel's ticks.
const SHORTEST_WINDOW: Duration = Duration::from_millis(100);

struct Meters {
    files: SystemFiles,
    cpu: CpuMeter,
    /// By PCI address.
    cards: BTreeMap<String, PciMeter>,
    nvidia: NvidiaLibrary,
}

/// The last look at a counter that only ever rises, such as that of the energy used.
#[derive(Default)]
struct Counter<T> {
    last_look: Option<(Instant, T)>,
}

/// Two looks at a counter.
struct Change<T> {
    before: T,
    after: T,
    time: Duration,
}

pub fn serve(sources: &[Option<SensorSource>], requests: &Receiver<()>, channel: &Channel) {
    let mut meters = Meters::new(SystemFiles::new(BTreeMap::new()));
    loop {
        channel.send_now(&Message::Sensors(meters.read_all(sources)));
        if requests.recv().is_err() {
            return;
        }
    }
}

impl Meters {
    fn new(files: SystemFiles) -> Self {
        Self {
            files,
            cpu: CpuMeter::default(),
            cards: BTreeMap::new(),
            nvidia: NvidiaLibrary::default(),
        }
    }

    /// Hardware that several drivers offer is read once.
    fn read_all(&mut self, sources: &[Option<SensorSource>]) -> Vec<Option<Sensors>> {
        let distinct: BTreeSet<_> = sources.iter().flatten().collect();
        let mut readings = BTreeMap::new();
        for source in distinct {
            let reading = self.read(source);
            if reading != Sensors::default() {
                readings.insert(source, reading);
            }
        }
        let reading_of = |source: &Option<SensorSource>| readings.get(source.as_ref()?).cloned();
        sources.iter().map(reading_of).collect()
    }

    fn read(&mut self, source: &SensorSource) -> Sensors {
        let (address, is_nvidia) = match source {
            SensorSource::Cpu => return self.cpu.read(&self.files),
            SensorSource::Card { address, is_nvidia } => (address, *is_nvidia),
        };
        let card = self.cards.entry(address.clone()).or_default();
        let mut sensors = card.read(&self.files, address);
        if is_nvidia && !sensors.asleep {
            self.nvidia.add_readings(&self.files, address, &mut sensors);
        }
        sensors
    }
}

impl<T: Clone> Counter<T> {
    /// The change since the last look. The first time, this looks twice.
    fn change(&mut self, look: impl Fn() -> Option<T>) -> Option<Change<T>> {
        let (since, before) = match self.last_look.take() {
            Some(last_look) => last_look,
            None => (Instant::now(), look()?),
        };
        thread::sleep(SHORTEST_WINDOW.saturating_sub(since.elapsed()));
        let now = Instant::now();
        let after = look()?;
        self.last_look = Some((now, after.clone()));
        Some(Change {
            before,
            after,
            time: now - since,
        })
    }
}
