//! Probes all drivers together, as an application would, and one by one when that fails at start-up.

use std::cmp::Reverse;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::process::Event;
use super::relay::Relay;
use super::{Options, Progress};
use crate::model::{LoaderFamily, Platform, Snapshot, Subject};

/// The shortest time between two reports of progress.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);
/// Waking this much later than planned means that the process was suspended.
const SUSPENSION: Duration = Duration::from_secs(1);
/// Windows and macOS cannot be told to load just one driver.
pub const CAN_ISOLATE: bool = cfg!(all(unix, not(target_os = "macos")));

struct Supervisor<'a> {
    options: &'a Options,
    events: Sender<Event>,
    together: Relay,
    /// A relay for each driver, by its position in the snapshot, while `together` cannot start.
    apart: Vec<(usize, Relay)>,
}

pub fn run(options: &Options, mut watch: impl FnMut(Progress)) -> io::Result<Snapshot> {
    let (events, inbox) = mpsc::channel();
    let together = Relay::start(options.clone(), Duration::ZERO, events.clone())?;
    let mut supervisor = Supervisor {
        options,
        events,
        together,
        apart: Vec::new(),
    };
    let mut report_due: Option<Instant> = None;

    while let Some(deadline) = supervisor
        .relays()
        .filter_map(|relay| relay.next_deadline())
        .min()
    {
        let wake = report_due.map_or(deadline, |due| due.min(deadline));
        let event = inbox.recv_timeout(wake.saturating_duration_since(Instant::now()));
        let late = wake.elapsed();
        if late > SUSPENSION {
            supervisor.relays().for_each(|relay| relay.forgive(late));
        }
        let is_news = event.is_ok() || wake == deadline;
        if let Ok(event) = event
            && let Some(relay) = supervisor.relays().find(|relay| relay.owns(event.0))
        {
            relay.receive(event)?;
        }
        supervisor.relays().try_for_each(Relay::check_clocks)?;
        supervisor.split_or_join()?;

        if report_due.take_if(|due| *due <= Instant::now()).is_some() {
            watch(supervisor.progress());
        } else if is_news {
            report_due.get_or_insert_with(|| Instant::now() + REPORT_INTERVAL);
        }
    }
    Ok(supervisor.progress().snapshot)
}

impl Supervisor<'_> {
    fn relays(&mut self) -> impl Iterator<Item = &mut Relay> {
        std::iter::once(&mut self.together).chain(self.apart.iter_mut().map(|(_, relay)| relay))
    }

    fn split_or_join(&mut self) -> io::Result<()> {
        if self.together.started {
            self.apart.clear();
        } else if CAN_ISOLATE
            && self.options.alone.is_none()
            && self.apart.is_empty()
            && self.together.failed_to_start()
        {
            let waited = if self.together.is_done() {
                Duration::ZERO
            } else {
                self.together.patience()
            };
            for (index, driver) in self.together.assembly.loadable_drivers() {
                let options = Options {
                    alone: Some(driver.clone()),
                    ..self.options.clone()
                };
                self.apart
                    .push((index, Relay::start(options, waited, self.events.clone())?));
            }
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let mut snapshot = self.together.assembly.snapshot.clone();
        if self.apart.is_empty() {
            return Progress {
                snapshot,
                waits: self.together.waits().collect(),
            };
        }
        for (index, relay) in &self.apart {
            let part = &relay.assembly.snapshot;
            snapshot.drivers[*index] = part.drivers[0].clone();
            let platforms = part.platforms.iter().cloned();
            snapshot
                .platforms
                .extend(platforms.map(|platform| Platform {
                    driver: Some(*index),
                    ..platform
                }));
        }
        infer_indexes(&mut snapshot);
        let mut waits: Vec<_> = self
            .apart
            .iter()
            .flat_map(|(_, relay)| relay.waits())
            .collect();
        if waits.is_empty() {
            waits.extend(self.together.waits());
        }
        Progress { snapshot, waits }
    }
}

/// Numbers the platforms as the loader would if it got through.
fn infer_indexes(snapshot: &mut Snapshot) {
    if snapshot
        .loader
        .as_ref()
        .is_some_and(|loader| loader.family == Some(LoaderFamily::OclIcd))
    {
        snapshot.platforms.sort_by_cached_key(|platform| {
            let count = |kind| {
                platform
                    .devices
                    .iter()
                    .filter(|device| device.has_type(kind) == Some(true))
                    .count()
            };
            Reverse((
                count("CL_DEVICE_TYPE_GPU"),
                count("CL_DEVICE_TYPE_CPU"),
                platform.devices.len(),
            ))
        });
    }
    for (index, platform) in snapshot.platforms.iter_mut().enumerate() {
        platform.index = index;
    }
    snapshot.indexes_inferred = true;
}
