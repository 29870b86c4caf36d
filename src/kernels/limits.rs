//! Checks what a built kernel needs against what its device has.
//!
//! Many compilers accept a kernel that is over a limit, and only the launch fails.

use crate::catalog::{KernelQuery, query};
use crate::snapshot::{BuiltKernel, Device, Value};

/// A need of a kernel that its device cannot meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    LocalMemory {
        bytes: u64,
        limit: u64,
    },
    /// The work-group that it requires has too many work-items.
    WorkGroup {
        items: u64,
        limit: u64,
    },
    /// The work-group that it requires is too long in one dimension, counting from 0.
    Dimension {
        dimension: usize,
        items: u64,
        limit: u64,
    },
}

impl Excess {
    /// The kernel's query whose value is too high.
    pub fn query(self) -> KernelQuery {
        match self {
            Self::LocalMemory { .. } => KernelQuery::LocalMemSize,
            Self::WorkGroup { .. } | Self::Dimension { .. } => KernelQuery::CompileWorkGroupSize,
        }
    }
}

/// The device's limit that belongs beside this value. OpenCL has none for private memory.
pub fn device_limit(device: &Device, query: KernelQuery) -> Option<u64> {
    match query {
        KernelQuery::WorkGroupSize => device.number(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")),
        KernelQuery::LocalMemSize => device.number(query!("CL_DEVICE_LOCAL_MEM_SIZE")),
        _ => None,
    }
}

pub fn excesses(kernel: &BuiltKernel, device: &Device) -> Vec<Excess> {
    let mut found = Vec::new();
    if let Some(bytes) = kernel.local_memory
        && let Some(limit) = device_limit(device, KernelQuery::LocalMemSize)
        && bytes > limit
    {
        found.push(Excess::LocalMemory { bytes, limit });
    }
    if let Some(sizes) = kernel.demanded_work_group() {
        found.extend(too_many_items(sizes, device).or_else(|| too_long(sizes, device)));
    }
    found
}

/// The work-items that a kernel requires and its own largest group, if it requires more.
///
/// Such a launch ought to fail. But NVIDIA's driver says 256 for every kernel and launches 1,024,
/// so this is no excess.
pub fn doubtful_group(kernel: &BuiltKernel, device: &Device) -> Option<(u64, u64)> {
    let sizes = kernel.demanded_work_group()?;
    let (items, largest) = (items_in(sizes), kernel.largest_work_group?);
    (items > largest && too_many_items(sizes, device).is_none()).then_some((items, largest))
}

fn items_in(sizes: &[u64]) -> u64 {
    sizes.iter().copied().fold(1, u64::saturating_mul)
}

fn too_many_items(sizes: &[u64], device: &Device) -> Option<Excess> {
    let items = items_in(sizes);
    let limit = device_limit(device, KernelQuery::WorkGroupSize)?;
    (items > limit).then_some(Excess::WorkGroup { items, limit })
}

fn too_long(sizes: &[u64], device: &Device) -> Option<Excess> {
    let Value::Numbers(limits) = device.value(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"))? else {
        return None;
    };
    for (dimension, (&items, &limit)) in sizes.iter().zip(limits).enumerate() {
        if items > limit {
            return Some(Excess::Dimension {
                dimension,
                items,
                limit,
            });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gpu() -> Device {
        let mut device = Device::default();
        let attributes = &mut device.attributes;
        attributes.insert(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"), Value::Number(1024));
        attributes.insert(
            query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
            Value::Numbers(vec![1024, 1024, 64]),
        );
        attributes.insert(query!("CL_DEVICE_LOCAL_MEM_SIZE"), Value::Number(49152));
        device
    }

    fn kernel(required: [u64; 3], local_memory: u64) -> BuiltKernel {
        BuiltKernel {
            required_work_group: Some(required.to_vec()),
            local_memory: Some(local_memory),
            ..BuiltKernel::default()
        }
    }

    #[test]
    fn a_kernel_may_use_all_of_a_limit() {
        assert_eq!(excesses(&kernel([16, 1, 64], 49152), &gpu()), []);
        assert_eq!(excesses(&kernel([0, 0, 0], 0), &gpu()), []);
    }

    #[test]
    fn each_limit_is_checked() {
        assert_eq!(
            excesses(&kernel([64, 32, 1], 49153), &gpu()),
            [
                Excess::LocalMemory {
                    bytes: 49153,
                    limit: 49152
                },
                Excess::WorkGroup {
                    items: 2048,
                    limit: 1024
                }
            ]
        );
        assert_eq!(
            excesses(&kernel([1, 1, 65], 0), &gpu()),
            [Excess::Dimension {
                dimension: 2,
                items: 65,
                limit: 64
            }]
        );
    }

    #[test]
    fn a_size_between_the_kernels_and_the_devices_largest_is_only_in_doubt() {
        let requiring = |items| BuiltKernel {
            largest_work_group: Some(256),
            ..kernel([items, 1, 1], 0)
        };
        let doubts = [256, 512, 2048].map(|items| doubtful_group(&requiring(items), &gpu()));
        assert_eq!(doubts, [None, Some((512, 256)), None]);
        assert_eq!(excesses(&requiring(512), &gpu()), []);
    }

    #[test]
    fn an_unknown_limit_is_not_exceeded() {
        assert_eq!(
            excesses(&kernel([4096, 1, 1], 1 << 30), &Device::default()),
            []
        );
    }
}
