//! Finds the value of a driver's own variable that hides all its devices but the chosen ones.
//!
//! Each driver numbers its devices in its own way, and some count devices that OpenCL never shows.
//! So nothing here predicts what an entry means. The entries are tried, and those that help are kept.

use crate::snapshot::Runtime;
use crate::snapshot::loader_rules::Variables;

/// How many GPUs a driver may count and not offer.
const MOST_UNSEEN_DEVICES: usize = 4;

/// A variable that lists the devices which a driver is to offer.
pub struct DeviceVariable {
    pub name: &'static str,
    separator: &'static str,
    /// The names that it takes, the likeliest first. Without any, it takes numbers.
    names: &'static [&'static str],
    /// True when `NAME:0,2` picks some of the devices that a name stands for.
    numbers_follow_names: bool,
}

const fn numbered(name: &'static str) -> DeviceVariable {
    DeviceVariable {
        name,
        separator: ",",
        names: &[],
        numbers_follow_names: false,
    }
}

const CUDA: DeviceVariable = numbered("CUDA_VISIBLE_DEVICES");
const ROCM: DeviceVariable = numbered("ROCR_VISIBLE_DEVICES");
const AMD: DeviceVariable = numbered("GPU_DEVICE_ORDINAL");
const INTEL: DeviceVariable = numbered("ZE_AFFINITY_MASK");
#[rustfmt::skip]
const POCL: DeviceVariable = DeviceVariable {
    separator: " ",
    names: &["cpu", "pthread", "cuda", "level0", "vulkan", "cpu-minimal", "basic", "cpu-tbb"],
    ..numbered("POCL_DEVICES")
};
#[rustfmt::skip]
const RUSTICL: DeviceVariable = DeviceVariable {
    names: &["radeonsi", "iris", "asahi", "freedreno", "panfrost", "nouveau", "v3d", "zink", "llvmpipe"],
    numbers_follow_names: true,
    ..numbered("RUSTICL_ENABLE")
};

pub fn variables_of(runtime: Option<Runtime>) -> &'static [DeviceVariable] {
    match runtime {
        Some(Runtime::Nvidia) => &[CUDA],
        Some(Runtime::Rocm) => &[ROCM, AMD],
        Some(Runtime::IntelGpu) => &[INTEL],
        Some(Runtime::Pocl) => &[POCL],
        Some(Runtime::Rusticl) => &[RUSTICL],
        Some(_) => &[],
        // It may be one of those drivers under another name.
        None => &[CUDA, ROCM, AMD, INTEL],
    }
}

/// What is wanted of one driver.
pub struct Goal {
    pub device_count: usize,
    /// Where the chosen devices stand among the driver's.
    pub positions: Vec<usize>,
    /// Where each stands among those of its own name.
    pub ranks_among_twins: Vec<usize>,
    /// The UUIDs of those that have one.
    pub uuids: Vec<String>,
}

/// How far a value is from the goal.
#[derive(Clone, Copy)]
pub struct Distance {
    pub unwanted: usize,
    pub missing: usize,
}

/// Probes the driver with a value of the variable.
pub type Attempt<'a> = dyn FnMut(&str) -> anyhow::Result<Distance> + 'a;

/// A value that shows no unwanted device, and lacks this many of the chosen ones.
struct Progress {
    value: String,
    missing: usize,
}

impl DeviceVariable {
    /// `present` are the variables under which the devices were first seen.
    pub fn find_value(
        &self,
        goal: &Goal,
        present: &Variables,
        attempt: &mut Attempt,
    ) -> anyhow::Result<Option<String>> {
        let entries = self.entries(goal, present);
        let count = goal.positions.len();
        // The first entries are usually the right ones, and then one probe serves for all of them.
        if count > 1 && entries.len() >= count && self.names.is_empty() {
            let value = entries[..count].join(self.separator);
            let distance = attempt(&value)?;
            if distance.unwanted + distance.missing == 0 {
                return Ok(Some(value));
            }
        }
        let start = Progress {
            value: String::new(),
            missing: count,
        };
        let end = self.extend(start, &entries, goal, attempt)?;
        Ok((end.missing == 0).then_some(end.value))
    }

    /// The entries that are worth trying, the likeliest first.
    fn entries(&self, goal: &Goal, present: &Variables) -> Vec<String> {
        // If the variable is set, as in a batch job, the new value must name nothing beyond it.
        let value = present.get(self.name).map_or("", String::as_str);
        let mut entries: Vec<&str> = value.split(self.separator).map(str::trim).collect();
        entries.retain(|entry| !entry.is_empty());
        if self.numbers_follow_names {
            entries = entries
                .iter()
                .filter_map(|entry| entry.split(':').next())
                .collect();
            entries.retain(|name| name.parse::<usize>().is_err());
        }
        if entries.is_empty() {
            // PoCL offers one device for each time that a name is given.
            let repeats = if self.numbers_follow_names {
                1
            } else {
                goal.positions.len()
            };
            let names = self.names.iter();
            entries.extend(names.flat_map(|name| std::iter::repeat_n(name, repeats)));
        }
        let mut entries: Vec<String> = entries.into_iter().map(String::from).collect();
        if entries.is_empty() {
            entries = numbers(goal);
        }
        if self.names.is_empty() {
            entries = with_these_first(entries, &goal.positions);
        }
        if self.name == CUDA.name {
            // A UUID names the same GPU however the driver orders them.
            entries.splice(..0, goal.uuids.iter().map(|uuid| format!("GPU-{uuid}")));
        }
        entries
    }

    /// Adds each entry that brings a chosen device into sight, and no other.
    fn extend(
        &self,
        mut best: Progress,
        entries: &[String],
        goal: &Goal,
        attempt: &mut Attempt,
    ) -> anyhow::Result<Progress> {
        for entry in entries {
            let is_at_start = best.value.is_empty() || best.value.ends_with(':');
            let separator = if is_at_start { "" } else { self.separator };
            let value = format!("{}{separator}{entry}", best.value);
            let Distance { unwanted, missing } = attempt(&value)?;
            let is_number = entry.parse::<usize>().is_ok();
            if missing >= best.missing {
                continue;
            } else if unwanted == 0 {
                best = Progress { value, missing };
            } else if self.numbers_follow_names && !is_number {
                let start = Progress {
                    value: value + ":",
                    missing: best.missing,
                };
                let numbers = with_these_first(numbers(goal), &goal.ranks_among_twins);
                let narrowed = self.extend(start, &numbers, goal, attempt)?;
                if narrowed.missing < best.missing {
                    best = narrowed;
                }
            } else if is_number && unwanted + goal.positions.len() - missing == goal.device_count {
                // All devices are still there, so the driver does not read this variable.
                break;
            }
            if best.missing == 0 {
                break;
            }
        }
        Ok(best)
    }
}

fn numbers(goal: &Goal) -> Vec<String> {
    let numbers = 0..goal.device_count + MOST_UNSEEN_DEVICES;
    numbers.map(|number| number.to_string()).collect()
}

/// Twins that tell no UUID or address look alike to a probe, so only the order of trying picks the right one.
fn with_these_first(entries: Vec<String>, positions: &[usize]) -> Vec<String> {
    let mut entries: Vec<_> = entries.into_iter().enumerate().collect();
    entries.sort_by_key(|(position, _)| !positions.contains(position));
    entries.into_iter().map(|(_, entry)| entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches a driver of four devices, which offers those that `offered` gives for a value.
    /// Gives the setting, and the number of probes that it took.
    fn search(
        runtime: Option<Runtime>,
        present: &str,
        chosen: &[usize],
        offered: impl Fn(&str) -> Vec<usize>,
    ) -> (Option<String>, usize) {
        let variable = &variables_of(runtime)[0];
        let goal = Goal {
            device_count: 4,
            positions: chosen.to_vec(),
            ranks_among_twins: vec![0],
            uuids: chosen.iter().map(|device| format!("u{device}")).collect(),
        };
        let present = Variables::from([(variable.name.to_owned(), present.to_owned())]);
        let mut probes = 0;
        let mut attempt = |value: &str| {
            probes += 1;
            let seen = offered(value);
            Ok(Distance {
                unwanted: seen
                    .iter()
                    .filter(|device| !chosen.contains(device))
                    .count(),
                missing: chosen
                    .iter()
                    .filter(|device| !seen.contains(device))
                    .count(),
            })
        };
        let value = variable.find_value(&goal, &present, &mut attempt).unwrap();
        (
            value.map(|value| format!("{}={value}", variable.name)),
            probes,
        )
    }

    /// A driver for which each of the four devices has one of these entries.
    fn with_entries(names: [&'static str; 4]) -> impl Fn(&str) -> Vec<usize> {
        move |value| {
            let is_named =
                |device: &usize| value.split([',', ' ']).any(|entry| entry == names[*device]);
            (0..4).filter(is_named).collect()
        }
    }

    #[track_caller]
    fn assert_finds(found: (Option<String>, usize), setting: &str) {
        assert_eq!(found.0.as_deref(), Some(setting));
    }

    #[test]
    fn the_usual_numbering_takes_one_probe() {
        let by_uuid = with_entries(["GPU-u0", "GPU-u1", "GPU-u2", "GPU-u3"]);
        let found = search(Some(Runtime::Nvidia), "", &[1, 3], by_uuid);
        assert_eq!(
            found,
            (Some("CUDA_VISIBLE_DEVICES=GPU-u1,GPU-u3".into()), 1)
        );
        let found = search(
            Some(Runtime::IntelGpu),
            "",
            &[2],
            with_entries(["0", "1", "2", "3"]),
        );
        assert_eq!(found, (Some("ZE_AFFINITY_MASK=2".into()), 1));
    }

    #[test]
    fn a_driver_may_count_in_another_order_and_count_what_it_does_not_offer() {
        let driver = with_entries(["2", "1", "4", "5"]);
        assert_finds(
            search(Some(Runtime::Rocm), "", &[0, 3], driver),
            "ROCR_VISIBLE_DEVICES=2,5",
        );
        let without_uuids = with_entries(["1", "0", "2", "3"]);
        assert_finds(
            search(Some(Runtime::Nvidia), "", &[0], without_uuids),
            "CUDA_VISIBLE_DEVICES=1",
        );
    }

    #[test]
    fn a_jobs_share_is_narrowed_and_never_left() {
        let driver = |value: &str| {
            assert!(!value.contains(['0', '1', '2', '3']), "{value}");
            with_entries(["7", "6", "5", "4"])(value)
        };
        assert_finds(
            search(Some(Runtime::Rocm), "4,5,6,7", &[1, 3], driver),
            "ROCR_VISIBLE_DEVICES=4,6",
        );
    }

    #[test]
    fn pocl_takes_the_names_of_its_back_ends() {
        let driver = with_entries(["cpu", "cuda", "level0", "vulkan"]);
        assert_finds(
            search(Some(Runtime::Pocl), "", &[2], driver),
            "POCL_DEVICES=level0",
        );
    }

    #[test]
    fn rusticl_takes_numbers_after_a_name() {
        let driver = |value: &str| {
            let mut devices = Vec::from_iter(value.contains("iris").then_some(0));
            match value.split_once("radeonsi") {
                Some((_, rest)) if rest.starts_with(':') => {
                    let numbers = rest[1..]
                        .split(',')
                        .map_while(|entry| entry.parse::<usize>().ok());
                    devices.extend(
                        numbers
                            .filter(|number| *number < 3)
                            .map(|number| number + 1),
                    );
                }
                Some(_) => devices.extend(1..4),
                None => {}
            }
            devices
        };
        let rusticl = Some(Runtime::Rusticl);
        assert_finds(
            search(rusticl, "iris,radeonsi:0,1,2", &[2], driver),
            "RUSTICL_ENABLE=radeonsi:1",
        );
        assert_finds(
            search(rusticl, "", &[0, 1, 3], driver),
            "RUSTICL_ENABLE=radeonsi:0,2,iris",
        );
    }

    #[test]
    fn of_twins_that_look_alike_the_chosen_one_is_tried_first() {
        let goal = Goal {
            device_count: 3,
            positions: vec![2],
            ranks_among_twins: vec![1],
            uuids: Vec::new(),
        };
        let mut either_passes = |value: &str| {
            let unwanted = usize::from(value == "radeonsi");
            Ok(Distance {
                unwanted,
                missing: 0,
            })
        };
        for (variable, value) in [(INTEL, "2"), (RUSTICL, "radeonsi:1")] {
            let found = variable.find_value(&goal, &Variables::new(), &mut either_passes);
            assert_eq!(found.unwrap().unwrap(), value);
        }
    }

    #[test]
    fn a_variable_that_the_driver_ignores_is_given_up_at_once() {
        assert_eq!(
            search(Some(Runtime::IntelGpu), "", &[1], |_| vec![0, 1, 2, 3]),
            (None, 1)
        );
    }
}
