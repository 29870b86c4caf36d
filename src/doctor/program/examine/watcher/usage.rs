//! Sums up the log's entries on devices and calls.

use std::collections::BTreeMap;

use super::format::{Kind, Purpose};
use super::log::{Entry, Moment, WatcherLog};
use crate::catalog::{QueryId, Scope, constants};
use crate::snapshot::{
    DeviceAt, DeviceUsage, ErrorCode, FailedCall, ProgramDevice, Request, Snapshot, Usage,
    build_log,
};

const CL_DEVICE_TYPE_GPU: u64 = 1 << 2;
const CL_DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

/// How many of the last queries to a device are kept.
const LAST_QUERIES: usize = 3;
const MOST_FAILED_CALLS: usize = 64;
const LONGEST_TEXT: usize = 16_000;

/// What tells a device from the others in all of a program's processes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct DeviceKey<'a> {
    platform: &'a str,
    position: Option<u64>,
    name: &'a str,
    is_gpu: bool,
}

impl WatcherLog {
    /// It is `None` if no call of OpenCL was seen. Devices get the addresses that they have in `machine`.
    pub fn usage(&self, machine: &Snapshot) -> Option<Usage> {
        self.of_kind(Kind::Began).next()?;
        let summary = Summary::new(self, machine);
        let (devices, passed_over) = summary.devices();
        let mut failed_calls = summary.failed_calls();
        // What the program did not get over must not be crowded out.
        failed_calls.sort_by_key(|call| call.is_overcome);
        let is_cut_short = self.is_cut_short || failed_calls.len() > MOST_FAILED_CALLS;
        failed_calls.truncate(MOST_FAILED_CALLS);
        Some(Usage {
            asked_for: self.types_asked_for(),
            devices,
            passed_over,
            failed_calls,
            unfinished_calls: self.unfinished_calls(),
            is_cut_short,
        })
    }

    fn types_asked_for(&self) -> Vec<String> {
        let types = self.of_kind(Kind::AskedForType);
        // A program may give -1 for all types, which is the number that stands for no number.
        let all_bits = types.fold(0, |bits, entry| bits | entry.number(0).unwrap_or(u64::MAX));
        if all_bits & CL_DEVICE_TYPE_ALL == CL_DEVICE_TYPE_ALL {
            return vec!["CL_DEVICE_TYPE_ALL".to_owned()];
        }
        let types = constants::DEVICE_TYPES.constants.iter();
        let asked = types.filter(|constant| constant.value & all_bits != 0);
        asked.map(|constant| constant.name.to_owned()).collect()
    }

    fn unfinished_calls(&self) -> Vec<String> {
        let mut open_calls: BTreeMap<&str, u64> = BTreeMap::new();
        for entry in self.of_kind(Kind::Began) {
            *open_calls.entry(entry.text(0)).or_default() += entry.count;
        }
        for entry in self.of_kind(Kind::Returned) {
            let open = open_calls.entry(entry.text(0)).or_default();
            *open = open.saturating_sub(entry.count);
        }
        open_calls.retain(|_, open| *open > 0 && !self.is_cut_short);
        open_calls.into_keys().map(String::from).collect()
    }

    fn device_key(&self, entry: &Entry, position: usize) -> Option<DeviceKey<'_>> {
        let device = self.entry(entry.reference(position)?)?;
        Some(DeviceKey {
            platform: device.text(1).trim(),
            position: device.number(1),
            name: device.text(0).trim(),
            is_gpu: device.number(0).unwrap_or(0) & CL_DEVICE_TYPE_GPU != 0,
        })
    }
}

struct Summary<'a> {
    log: &'a WatcherLog,
    machine: &'a Snapshot,
    /// Where a driver does not tell an object's device, it is this one, which has all the contexts.
    sole_device: Option<DeviceKey<'a>>,
    last_build: BTreeMap<Option<DeviceKey<'a>>, Moment>,
    last_success: BTreeMap<&'a str, Moment>,
    last_launch: Option<Moment>,
}

impl<'a> Summary<'a> {
    fn new(log: &'a WatcherLog, machine: &'a Snapshot) -> Self {
        let contexts = log.of_kind(Kind::MadeContext);
        let mut in_use: Vec<_> = contexts.map(|entry| log.device_key(entry, 0)).collect();
        in_use.dedup();
        let mut summary = Self {
            log,
            machine,
            sole_device: in_use.pop().flatten().filter(|_| in_use.is_empty()),
            last_build: BTreeMap::new(),
            last_success: BTreeMap::new(),
            last_launch: log.of_kind(Kind::Launched).map(|entry| entry.last).max(),
        };
        for entry in log.of_kind(Kind::Built) {
            let device = summary.device_of(entry, 0);
            note_latest(&mut summary.last_build, device, entry.last);
            note_latest(&mut summary.last_build, None, entry.last);
        }
        for entry in log.of_kind(Kind::Returned) {
            if entry.number(0) == Some(1) {
                note_latest(&mut summary.last_success, entry.text(0), entry.last);
            }
        }
        summary
    }

    fn device_of(&self, entry: &Entry, position: usize) -> Option<DeviceKey<'a>> {
        self.log.device_key(entry, position).or(self.sole_device)
    }

    /// The devices that were used, and the others.
    fn devices(&self) -> (Vec<DeviceUsage>, Vec<DeviceUsage>) {
        let mut devices: BTreeMap<DeviceKey, DeviceUsage> = BTreeMap::new();
        for kind in [Kind::Listed, Kind::MadeContext, Kind::Built, Kind::Launched] {
            for entry in self.log.of_kind(kind) {
                let key = self.device_of(entry, 0).unwrap_or_default();
                let usage = devices.entry(key).or_default();
                match kind {
                    Kind::MadeContext => usage.contexts += entry.count,
                    Kind::Built => usage.builds += entry.count,
                    Kind::Launched => usage.launches += entry.count,
                    _ => {}
                }
            }
        }
        let mut questions: Vec<_> = self.log.of_kind(Kind::Asked).collect();
        questions.sort_by_key(|entry| entry.last);
        for entry in questions.into_iter().rev() {
            if let Some(key) = self.log.device_key(entry, 0)
                && let Some(usage) = devices.get_mut(&key)
                && !usage.has_had_work()
                && usage.last_asked.len() < LAST_QUERIES
                && let Some(name) = entry.number(1).map(query_name)
                && !usage.last_asked.contains(&name)
            {
                usage.last_asked.insert(0, name);
            }
        }

        let mut all = Vec::new();
        for (key, mut usage) in devices {
            usage.device = self.describe(key);
            let place = self
                .find(key)
                .map(|at| (at.platform.index, at.device.index));
            all.push((place, usage));
        }
        all.sort_by_key(|(place, _)| *place);
        let is_used = |usage: &DeviceUsage| usage.contexts > 0 || usage.has_had_work();
        all.into_iter().map(|(_, usage)| usage).partition(is_used)
    }

    /// Twins are told apart by their position.
    fn find(&self, key: DeviceKey) -> Option<DeviceAt<'a>> {
        let is_named = |name: Option<&str>, wanted: &str| name.map(str::trim) == Some(wanted);
        let mut alike: Vec<_> = self.machine.devices().collect();
        alike.retain(|at| is_named(at.device.name(), key.name));
        alike.retain(|at| key.platform.is_empty() || is_named(at.platform.name(), key.platform));
        let is_in_place = |at: &&DeviceAt| Some(at.device.index as u64) == key.position;
        let only = alike.first().filter(|_| alike.len() == 1);
        alike.iter().find(is_in_place).or(only).copied()
    }

    fn describe(&self, key: DeviceKey) -> ProgramDevice {
        ProgramDevice {
            name: key.name.to_owned(),
            platform: key.platform.to_owned(),
            gpu: key.is_gpu,
            address: self.find(key).map(|at| at.address()),
        }
    }

    /// Each process has entries of its own, so those that tell the same are put together.
    fn failed_calls(&self) -> Vec<FailedCall> {
        let mut alike: BTreeMap<_, Vec<&Entry>> = BTreeMap::new();
        for entry in self.log.of_kind(Kind::Refused) {
            let texts = [0, 1, 2].map(|position| entry.text(position));
            let key = (texts, entry.number(1), self.log.device_key(entry, 2));
            alike.entry(key).or_default().push(entry);
        }
        let mut groups: Vec<_> = alike.into_values().collect();
        groups.sort_by_key(|entries| entries[0].id);
        let calls = groups.iter().map(|entries| self.failed_call(entries));
        calls.collect()
    }

    fn failed_call(&self, entries: &[&Entry]) -> FailedCall {
        let first = entries[0];
        let function = first.text(0);
        let request = match first.number(0).and_then(Purpose::from_word) {
            Some(Purpose::Context) => Request::Context,
            Some(Purpose::Build) => Request::Build,
            Some(Purpose::Buffer) => Request::Buffer,
            Some(Purpose::Launch) => Request::Launch,
            _ => Request::Other,
        };
        let device = match request {
            Request::Context => self.log.device_key(first, 2),
            _ => self.device_of(first, 2),
        };
        let progress = match request {
            Request::Build => self.last_build.get(&device).copied(),
            _ => self
                .last_launch
                .max(self.last_success.get(function).copied()),
        };
        let has_got_further = progress > entries.iter().map(|entry| entry.last).max();
        // A program that has built kernels has a context. If it then asks for another by type
        // alone, as clinfo does, it is looking for further devices and lacks none.
        let is_looking_around =
            request == Request::Context && device.is_none() && !self.last_build.is_empty();
        let sizes_from = |start| (start..start + 3).map_while(|axis| first.number(axis));
        FailedCall {
            function: function.to_owned(),
            request,
            error: error_name(first.number(1).unwrap_or_default() as i32),
            count: entries.iter().map(|entry| entry.count).sum(),
            is_overcome: has_got_further || is_looking_around,
            device: device.map(|key| self.describe(key)),
            options: first
                .text(2)
                .trim()
                .chars()
                .take(LONGEST_TEXT / 4)
                .collect(),
            log: build_log::shortened(first.text(3).trim(), LONGEST_TEXT),
            bytes: first.number(3),
            kernel: first.text(1).chars().take(LONGEST_TEXT / 4).collect(),
            kernel_work_group: first.number(4),
            kernel_local_memory: first.number(5),
            global_size: sizes_from(6).collect(),
            local_size: sizes_from(9).collect(),
        }
    }
}

fn note_latest<K: Ord>(latest: &mut BTreeMap<K, Moment>, key: K, moment: Moment) {
    let known = latest.entry(key).or_insert(moment);
    *known = moment.max(*known);
}

fn query_name(number: u64) -> String {
    let query = QueryId::in_scope(Scope::Device).find(|id| u64::from(id.number) == number);
    query.map_or_else(|| format!("{number:#06x}"), |id| id.name.to_owned())
}

fn error_name(code: i32) -> String {
    constants::error_name(code).map_or_else(|| ErrorCode(code).to_string(), String::from)
}
