//! Constants that describe a device and the ways to split it.

use crate::catalog::constant::{Group, constant};

#[rustfmt::skip]
pub static DEVICE_TYPES: Group = Group::bits("cl_device_type", "OpenCL 1.0", &[
    constant(1 << 0, "CL_DEVICE_TYPE_DEFAULT", "default",
        "The device that a platform offers when no type is asked for."),
    constant(1 << 1, "CL_DEVICE_TYPE_CPU", "CPU",
        "A general-purpose processor, usually the one that runs the host program."),
    constant(1 << 2, "CL_DEVICE_TYPE_GPU", "GPU", "A graphics processor."),
    constant(1 << 3, "CL_DEVICE_TYPE_ACCELERATOR", "accelerator", "A dedicated processor such as an FPGA or a DSP."),
    constant(1 << 4, "CL_DEVICE_TYPE_CUSTOM", "custom",
        "Special hardware that supports only a part of OpenCL, such as built-in kernels.").added_by("OpenCL 1.2"),
]);

#[rustfmt::skip]
pub static EXECUTION_CAPABILITIES: Group = Group::bits("cl_device_exec_capabilities", "OpenCL 1.0", &[
    constant(1 << 0, "CL_EXEC_KERNEL", "OpenCL kernels", "The device runs OpenCL kernels."),
    constant(1 << 1, "CL_EXEC_NATIVE_KERNEL", "native kernels",
        "The device runs host functions given to clEnqueueNativeKernel."),
]);

#[rustfmt::skip]
pub static KERNEL_CLOCKS: Group = Group::bits("cl_device_kernel_clock_capabilities_khr", "cl_khr_kernel_clock", &[
    constant(1 << 0, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR", "device",
        "Kernels can read a clock that the whole device shares."),
    constant(1 << 1, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR", "work-group",
        "Kernels can read a clock that a work-group shares."),
    constant(1 << 2, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR", "sub-group",
        "Kernels can read a clock that a sub-group shares."),
]);

#[rustfmt::skip]
pub static PARTITION_TYPES: Group = Group::values("cl_device_partition_property", "OpenCL 1.2", &[
    constant(0x1086, "CL_DEVICE_PARTITION_EQUALLY", "equally",
        "Split into as many sub-devices of a given size as fit."),
    constant(0x1087, "CL_DEVICE_PARTITION_BY_COUNTS", "by counts",
        "Split into sub-devices with the listed numbers of compute units."),
    constant(0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN", "by affinity domain",
        "Split into sub-devices that each share a cache or memory node."),
    constant(0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL", "by names", "Make a sub-device of the listed compute units.")
        .added_by("cl_intel_device_partition_by_names"),
]);

#[rustfmt::skip]
pub static AFFINITY_DOMAINS: Group = Group::bits("cl_device_affinity_domain", "OpenCL 1.2", &[
    constant(1 << 0, "CL_DEVICE_AFFINITY_DOMAIN_NUMA", "NUMA", "Compute units on one memory node stay together."),
    constant(1 << 1, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE", "L4 cache",
        "Compute units that share a level 4 cache stay together."),
    constant(1 << 2, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE", "L3 cache",
        "Compute units that share a level 3 cache stay together."),
    constant(1 << 3, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE", "L2 cache",
        "Compute units that share a level 2 cache stay together."),
    constant(1 << 4, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE", "L1 cache",
        "Compute units that share a level 1 cache stay together."),
    constant(1 << 5, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE", "next partitionable",
        "Split at the outermost level that can be split."),
]);

#[rustfmt::skip]
pub static FISSION_TYPES: Group = Group::values("cl_device_partition_property_ext", "cl_ext_device_fission", &[
    constant(0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT", "equally",
        "Split into as many sub-devices of a given size as fit."),
    constant(0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT", "by counts",
        "Split into sub-devices with the listed numbers of compute units."),
    constant(0x4052, "CL_DEVICE_PARTITION_BY_NAMES_EXT", "by names", "Make a sub-device of the listed compute units."),
    constant(0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT", "by affinity domain",
        "Split into sub-devices that each share a cache or memory node."),
]);

#[rustfmt::skip]
pub static FISSION_DOMAINS: Group = Group::values("cl_device_partition_property_ext", "cl_ext_device_fission", &[
    constant(0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT", "L1 cache",
        "Compute units that share a level 1 cache stay together."),
    constant(0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT", "L2 cache",
        "Compute units that share a level 2 cache stay together."),
    constant(0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT", "L3 cache",
        "Compute units that share a level 3 cache stay together."),
    constant(0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT", "L4 cache",
        "Compute units that share a level 4 cache stay together."),
    constant(0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT", "NUMA", "Compute units on one memory node stay together."),
    constant(0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT", "next fissionable",
        "Split at the outermost level that can be split."),
]);
