//! Measures how fast a device reads ever more of a buffer. `assets/measure/memory.cl` has the kernels.

use std::time::Duration;

use super::arithmetic::sum_below;
use super::shape::{PAGE_BYTES, Shape, power_of_two_within};
use super::trials::{Bench, Effort, Trial};
use crate::catalog::query;
use crate::probe::worker::ffi::DeviceBuffer;
use crate::snapshot::{Device, Failure, Value};

const MIB: u64 = 1 << 20;
const SMALLEST_SIZE: u64 = 16 << 10;
/// Reading this takes the fastest GPUs half a millisecond, so the gap between two launches hardly counts.
const LARGEST_SIZE: u64 = 2048 * MIB;
/// The system takes long to hand out memory, so a device that shares the host's gets less.
const SIZE_IN_HOST_MEMORY: u64 = 512 * MIB;
/// Twice the largest cache of a GPU. Drivers report a smaller one, or none.
const BEYOND_GPU_CACHES: u64 = 256 * MIB;
/// No more is tried on a device that takes this long for its data, as a simulator soon does.
const LONGEST_PASS: f64 = 0.1;
/// In seconds.
const LONGEST_LAUNCH: f64 = 0.01;

const EFFORT_FOR_CHART: Effort = Effort {
    trial: Duration::from_millis(1),
    patience: 1,
    limit: Duration::from_millis(10),
};
/// For the smallest size, which starts from no known rate, and for the largest, which gives the figure.
const FULL_EFFORT: Effort = Effort {
    trial: Duration::from_millis(4),
    patience: 4,
    limit: Duration::from_millis(150),
};

/// How large a buffer may be.
pub struct Room {
    pub bytes: u64,
    /// Less than this may be read from a cache.
    beyond_caches: u64,
}

/// A buffer whose start has been filled with the known words.
pub struct Data {
    pub buffer: DeviceBuffer,
    pub filled: u64,
    /// The latest rate, in bytes a second.
    rate: f64,
}

impl Room {
    /// A quarter of what is free, or less. `free` is what the sensors said.
    pub fn on(device: &Device, free: Option<u64>) -> Self {
        let number = |id| device.number(id).unwrap_or(0);
        let cache = number(query!("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"));
        let is_cpu = device.has_type("CL_DEVICE_TYPE_CPU") == Some(true);
        let is_integrated = !is_cpu && number(query!("CL_DEVICE_HOST_UNIFIED_MEMORY")) != 0;
        let wanted = if is_cpu || is_integrated {
            cache
                .saturating_mul(4)
                .clamp(SIZE_IN_HOST_MEMORY, LARGEST_SIZE)
        } else {
            LARGEST_SIZE
        };
        let when_idle = wanted
            .min(number(query!("CL_DEVICE_GLOBAL_MEM_SIZE")) / 4)
            .min(number(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE")));

        // An integrated GPU's sensors count only the little memory that is set aside for it.
        let free = free.or(free_by_query(device)).filter(|_| !is_integrated);
        let allowed = free.map_or(when_idle, |free| when_idle.min(free / 4));
        let bytes = power_of_two_within(allowed.max(SMALLEST_SIZE));
        let is_crowded = bytes < power_of_two_within(when_idle);
        let unreported_cache = if is_crowded { BEYOND_GPU_CACHES } else { 0 };
        Self {
            bytes,
            beyond_caches: cache.saturating_mul(2).max(unreported_cache),
        }
    }

    /// Whether the rate at this size is the memory's own.
    pub fn is_beyond_caches(&self, bytes: u64) -> bool {
        bytes >= self.beyond_caches
    }
}

fn free_by_query(device: &Device) -> Option<u64> {
    match device.value(query!("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"))? {
        Value::Numbers(kibibytes) => Some(kibibytes.first()?.saturating_mul(1024)),
        _ => None,
    }
}

/// Doubles the size until the room or the time is used up, and tells `report` of each size and its rate.
pub fn sweep(
    bench: &mut Bench,
    shape: &Shape,
    room: &Room,
    mut report: impl FnMut(u64, f64),
) -> Result<Data, Failure> {
    let mut data = Data {
        buffer: bench.announced(|| bench.kernels.allocate(room.bytes))?,
        filled: 0,
        rate: 0.0,
    };
    let mut bytes = SMALLEST_SIZE;
    loop {
        let is_last = bytes == room.bytes || data.is_slow_for(bytes);
        let effort = if is_last || bytes == SMALLEST_SIZE {
            FULL_EFFORT
        } else {
            EFFORT_FOR_CHART
        };
        data.fill_up_to(bench, bytes)?;
        data.rate = bench.best_rate(effort, data.rate, |bench, work| {
            data.read(bench, shape, work)
        })?;
        report(bytes, data.rate);
        if is_last {
            return Ok(data);
        }
        bytes *= 2;
    }
}

impl Data {
    fn is_slow_for(&self, bytes: u64) -> bool {
        self.rate > 0.0 && bytes as f64 / self.rate > LONGEST_PASS
    }

    /// The most bytes for one launch, which is a power of two.
    fn launch_limit(&self) -> u64 {
        let by_time = (self.rate * LONGEST_LAUNCH) as u64;
        power_of_two_within(by_time.clamp(SMALLEST_SIZE, LARGEST_SIZE))
    }

    fn fill_up_to(&mut self, bench: &mut Bench, bytes: u64) -> Result<(), Failure> {
        while self.filled < bytes {
            let more = self.launch_limit().min(bytes - self.filled);
            // The words are checked when they are read.
            bench.time(0, |kernels| {
                kernels.enqueue_fill(&self.buffer, pages(self.filled), pages(more))
            })?;
            self.filled += more;
        }
        Ok(())
    }

    /// Reads all that is filled, as often as comes near to `work` bytes. Every size here is a
    /// power of two, so each is a whole multiple of the smaller ones.
    fn read(&self, bench: &mut Bench, shape: &Shape, work: f64) -> Result<Trial, Failure> {
        let per_group = u64::from(shape.pages_per_group()) * PAGE_BYTES;
        let all = (work as u64)
            .next_power_of_two()
            .max(self.filled)
            .max(per_group);
        let per_launch = match self.rate {
            // The work grows step by step while no rate is known, so it is safe in one launch.
            0.0 => all.min(LARGEST_SIZE),
            _ => self.launch_limit().clamp(per_group, all),
        };

        let passes = all / self.filled;
        let sum_of_pass = sum_below(u128::from(self.filled / 16)) + 1;
        let time = bench.time((u128::from(passes) * sum_of_pass) as u32, |kernels| {
            let groups = (per_launch / per_group) as u32;
            (0..all / per_launch).try_for_each(|launch| {
                let first_page = pages(launch * per_launch % self.filled);
                kernels.enqueue_add(&self.buffer, pages(self.filled), first_page, groups)
            })
        })?;
        Ok(Trial {
            work: all as f64,
            time,
        })
    }
}

fn pages(bytes: u64) -> u32 {
    (bytes / PAGE_BYTES) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpu(memory: u64) -> Device {
        let mut device = Device::default();
        let attributes = &mut device.attributes;
        attributes.insert(query!("CL_DEVICE_GLOBAL_MEM_SIZE"), Value::Number(memory));
        attributes.insert(
            query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
            Value::Number(memory / 4),
        );
        device
    }

    #[test]
    fn a_buffer_takes_a_quarter_of_the_free_memory_at_most() {
        for (memory, free, bytes, gives_figure) in [
            (80_000, None, 2048, true),
            (8_000, Some(7_000), 1024, true),
            (8_000, Some(1_100), 256, true),
            (8_000, Some(300), 64, false),
            (512, Some(512), 128, true),
        ] {
            let room = Room::on(&gpu(memory * MIB), free.map(|free| free * MIB));
            assert_eq!(room.bytes / MIB, bytes, "{memory} {free:?}");
            assert_eq!(
                room.is_beyond_caches(room.bytes),
                gives_figure,
                "{memory} {free:?}"
            );
        }
    }
}
