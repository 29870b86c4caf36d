//! The load of the processors, the memory in use and the busiest processes, from Linux's `/proc`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Instant;

use super::Counter;
use crate::probe::host::system_files::SystemFiles;
use crate::snapshot::{DeviceUser, Sensors, file_name};

/// The unit of the times in `/proc`, on every processor that Linux runs on today.
const TICKS_PER_SECOND: f64 = 100.0;
/// A process that uses less than this part of one core is not named.
const LEAST_SHARE_OF_CORE: f64 = 0.05;
const MOST_NAMED: usize = 8;
/// Going through all processes is slow where there are thousands, so it gets a small part of the time.
const PAUSE_PER_SCAN_TIME: u32 = 150;

#[derive(Default)]
pub struct CpuMeter {
    ticks: Counter<Ticks>,
    scanner: ProcessScanner,
}

/// The time of all cores together.
#[derive(Clone, Copy, Default)]
struct Ticks {
    working: u64,
    all: u64,
}

#[derive(Default)]
struct ProcessScanner {
    /// Each process's name and ticks, by its id.
    ticks: Counter<HashMap<u32, (String, u64)>>,
    busiest: Vec<DeviceUser>,
    next_scan: Option<Instant>,
}

impl CpuMeter {
    pub fn read(&mut self, files: &SystemFiles) -> Sensors {
        let mut sensors = memory(files).unwrap_or_default();
        let Some(change) = self.ticks.change(|| ticks(files)) else {
            return sensors;
        };
        let working = change.after.working.saturating_sub(change.before.working) as f64;
        let all = change.after.all.saturating_sub(change.before.all) as f64;
        if all == 0.0 {
            // Some sandboxes make up a file that never changes.
            return sensors;
        }
        sensors.load = Some((100.0 * working / all).round().min(100.0));

        let working_cores = working / TICKS_PER_SECOND / change.time.as_secs_f64();
        if working_cores < LEAST_SHARE_OF_CORE {
            self.scanner = ProcessScanner::default();
        } else {
            self.scanner.scan_if_due(files);
        }
        sensors.processes = Some(self.scanner.busiest.clone());
        sensors
    }
}

impl ProcessScanner {
    fn scan_if_due(&mut self, files: &SystemFiles) {
        if self.next_scan.is_some_and(|due| Instant::now() < due) {
            return;
        }
        let scan_time = std::cell::Cell::default();
        let change = self.ticks.change(|| {
            let began = Instant::now();
            let processes = processes(files);
            scan_time.set(began.elapsed());
            Some(processes)
        });
        self.next_scan = Some(Instant::now() + scan_time.get() * PAUSE_PER_SCAN_TIME);
        let Some(change) = change else { return };

        let least = LEAST_SHARE_OF_CORE * TICKS_PER_SECOND * change.time.as_secs_f64();
        let mut busy = Vec::new();
        for (pid, (name, ticks)) in change.after {
            let earlier = change.before.get(&pid).map_or(0, |(_, ticks)| *ticks);
            let used = ticks.saturating_sub(earlier);
            if used as f64 >= least && pid != std::process::id() {
                busy.push((Reverse(used), pid, name));
            }
        }
        busy.sort();
        let user = |(_, pid, name)| DeviceUser {
            pid,
            name: Some(name),
        };
        self.busiest = busy.into_iter().take(MOST_NAMED).map(user).collect();
    }
}

fn ticks(files: &SystemFiles) -> Option<Ticks> {
    let text = files.read("/proc/stat")?;
    let line = text.lines().next()?.strip_prefix("cpu ")?;
    let columns: Vec<u64> = line
        .split_whitespace()
        .map_while(|word| word.parse().ok())
        .collect();
    // The later columns are part of these. `stolen` is what other virtual machines took.
    let &[
        user,
        nice,
        system,
        idle,
        waiting,
        interrupts,
        soft_interrupts,
        stolen,
    ] = columns.first_chunk()?;
    let working = user + nice + system + interrupts + soft_interrupts + stolen;
    Some(Ticks {
        working,
        all: working + idle + waiting,
    })
}

fn memory(files: &SystemFiles) -> Option<Sensors> {
    let text = files.read("/proc/meminfo")?;
    let bytes = |label| {
        let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
        let kibibytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
        kibibytes.checked_mul(1024)
    };
    let total = bytes("MemTotal:")?;
    Some(Sensors {
        memory_total: Some(total),
        memory_in_use: bytes("MemAvailable:").map(|available| total.saturating_sub(available)),
        ..Sensors::default()
    })
}

fn processes(files: &SystemFiles) -> HashMap<u32, (String, u64)> {
    let process = |folder: &String| {
        let pid = file_name(folder).parse().ok()?;
        let text = files.read(&format!("{folder}/stat"))?;
        // The name is in brackets, and may hold brackets and spaces itself.
        let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
        let mut times = rest.split_whitespace().skip(11).map(str::parse::<u64>);
        let (user, system) = (times.next()?.ok()?, times.next()?.ok()?);
        Some((pid, (name.to_owned(), user + system)))
    };
    files.entries("/proc").iter().filter_map(process).collect()
}
