//! A row for each platform and device query, in sections.

mod arithmetic;
mod compute;
mod identity;
mod images;
mod kernels;
mod memory;
mod platform;
mod queues;

use super::Section;

pub static SECTIONS: &[&Section] = &[
    &platform::PLATFORM,
    &platform::PLATFORM_EXTENSIONS,
    &identity::IDENTITY,
    &compute::COMPUTE,
    &compute::WORK_GROUPS,
    &memory::MEMORY,
    &memory::SHARED_MEMORY,
    &memory::ATOMICS,
    &arithmetic::FLOATING_POINT,
    &arithmetic::VECTOR_WIDTHS,
    &images::IMAGES,
    &queues::QUEUES,
    &kernels::KERNELS,
    &compute::PARTITIONING,
    &queues::INTEROP,
    &identity::FEATURES,
    &identity::EXTENSIONS,
];
