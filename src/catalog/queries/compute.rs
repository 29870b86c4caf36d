//! The processors of a device, and how work is divided among them.

use crate::catalog::Condition::{BuiltKernel, Gpu, Revision};
use crate::catalog::Variation::PerUnit;
use crate::catalog::Width::{Pointer, U32, U64};
use crate::catalog::constants::{
    AFFINITY_DOMAINS, DOT_PRODUCT_ACCELERATION, DOT_PRODUCT_INPUTS, FISSION_DOMAINS, FISSION_TYPES,
    INTEL_FEATURES, PARTITION_TYPES,
};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit, Version};

#[rustfmt::skip]
pub static COMPUTE: Section = Section { title: "Compute", scope: Scope::Device, queries: &[
    row(0x1002, "CL_DEVICE_MAX_COMPUTE_UNITS", Kind::UINT, "Compute units",
        "Each runs whole work-groups, so launch at least this many groups to fill the device.").since(1, 0),
    row(0x100C, "CL_DEVICE_MAX_CLOCK_FREQUENCY", Kind::UINT, "Max clock",
        "The highest configured clock; the real one moves with load and heat.").since(1, 0).unit(Unit::Megahertz),
    row(0x4040, "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", Kind::UINT, "SIMDs per compute unit",
        "Vector units in a compute unit, each running wavefronts of its own.")
        .with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4041, "CL_DEVICE_SIMD_WIDTH_AMD", Kind::UINT, "SIMD width",
        "Work-items that one vector unit processes in a cycle.").with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4042, "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", Kind::UINT, "SIMD instruction width",
        "Operations packed into one instruction; above 1 on the old VLIW chips.")
        .with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4252, "CL_DEVICE_NUM_SLICES_INTEL", Kind::UINT, "Slices",
        "The largest building blocks of an Intel GPU, each made of sub-slices.")
        .with(&["cl_intel_device_attribute_query"]),
    row(0x4253, "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", Kind::UINT, "Sub-slices per slice",
        "The most in any slice; a work-group that uses local memory stays on one sub-slice.")
        .with(&["cl_intel_device_attribute_query"]),
    row(0x4254, "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", Kind::UINT, "EUs per sub-slice",
        "The most execution units that share one sub-slice's caches.").with(&["cl_intel_device_attribute_query"]),
    row(0x4255, "CL_DEVICE_NUM_THREADS_PER_EU_INTEL", Kind::UINT, "Threads per EU",
        "Hardware threads resident on an execution unit; each runs one sub-group.")
        .with(&["cl_intel_device_attribute_query"]),
    row(0x4002, "CL_DEVICE_REGISTERS_PER_BLOCK_NV", Kind::UINT, "Registers per work-group",
        "32-bit registers shared by a group's work-items, so a hungry kernel gets smaller groups.")
        .with(&["cl_nv_device_attribute_query"]),
    row(0x41EB, "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", Kind::Numbers(U32), "Register allocations",
        "The values that the build option -fregister-allocation accepts.")
        .with(&["cl_arm_scheduling_controls"]).when(Revision("cl_arm_scheduling_controls", Version::new(0, 3, 0))),
    row(0x40BF, "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", Kind::ULONG, "Compute unit mask",
        "A bit for each core present; arm_get_core_id() can skip numbers.").with(&["cl_arm_core_id"]).unit(Unit::Hex),
    row(0x4256, "CL_DEVICE_FEATURE_CAPABILITIES_INTEL", Kind::Bits(&INTEL_FEATURES), "Matrix instructions",
        "Dot product and matrix instructions that the hardware has.").with(&["cl_intel_device_attribute_query"]),
    row(0x1073, "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", Kind::Bits(&DOT_PRODUCT_INPUTS),
        "Integer dot product",
        "The forms of 8-bit input that the integer dot() functions take.")
        .aka(&["CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES"]).since(3, 1).with(&["cl_khr_integer_dot_product"]),
    row(0x1074, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR",
        Kind::BoolStruct(&DOT_PRODUCT_ACCELERATION), "Fast 8-bit dot products",
        "Which dot products of char4 vectors beat code that you would write yourself.")
        .aka(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT"]).since(3, 1)
        .with(&["cl_khr_integer_dot_product"]).when(Revision("cl_khr_integer_dot_product", Version::new(2, 0, 0))),
    row(0x1075, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR",
        Kind::BoolStruct(&DOT_PRODUCT_ACCELERATION), "Fast packed dot products",
        "Which dot products of bytes packed in a uint beat code that you would write yourself.")
        .aka(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED"]).since(3, 1)
        .with(&["cl_khr_integer_dot_product"]).when(Revision("cl_khr_integer_dot_product", Version::new(2, 0, 0))),
]};

#[rustfmt::skip]
pub static WORK_GROUPS: Section = Section { title: "Work-groups", scope: Scope::Device, queries: &[
    row(0x1004, "CL_DEVICE_MAX_WORK_GROUP_SIZE", Kind::SIZE, "Max work-group size",
        "The product of the local sizes can't exceed this; a given kernel may allow less.").since(1, 0),
    row(0x1005, "CL_DEVICE_MAX_WORK_ITEM_SIZES", Kind::Numbers(Pointer), "Max work-item sizes",
        "The limit on the local size in each dimension; it does not limit the global size.")
        .aka(&["CL_DEVICE_MAX_WORK_GROUP_SIZES"]).since(1, 0),
    row(0x1003, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", Kind::UINT, "Work-item dimensions",
        "How many dimensions the range of a kernel launch can have.").since(1, 0),
    row(0x1067, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", Kind::SIZE, "Preferred size multiple",
        "Make work-group sizes a multiple of this, or some lanes stay idle.").since(3, 0),
    row(0x11B3, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", Kind::SIZE, "Kernel's size multiple",
        "The work-group size multiple that the driver prefers for a small kernel, really built.")
        .since(1, 0).when(BuiltKernel),
    row(0x4003, "CL_DEVICE_WARP_SIZE_NV", Kind::UINT, "Warp size",
        "Work-items that are scheduled together; branches that split them cost time.")
        .with(&["cl_nv_device_attribute_query"]),
    row(0x4043, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", Kind::UINT, "Wavefront width",
        "Work-items that run in lockstep; branches that split them cost time.")
        .with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4030, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", Kind::SIZE, "Preferred work-group size",
        "The work-group size that AMD's driver recommends.").with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x4031, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", Kind::SIZE, "Hardware work-group limit",
        "The size that a kernel can reach by declaring reqd_work_group_size.")
        .with(&["cl_amd_device_attribute_query"]).when(Gpu),
    row(0x1065, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", Kind::Bool, "Non-uniform work-groups",
        "If so, the global size need not be a multiple of the local size.").since(3, 0),
    row(0x1068, "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", Kind::Bool, "Work-group collectives",
        "Whether kernels have built-in reduce, scan and broadcast across a work-group.").since(3, 0),
    row(0x105C, "CL_DEVICE_MAX_NUM_SUB_GROUPS", Kind::UINT, "Max sub-groups",
        "The most sub-groups in one work-group; 0 means that there are no sub-groups.").since(2, 1),
    row(0x4108, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", Kind::Numbers(Pointer), "Sub-group sizes",
        "The sizes that a kernel can demand with intel_reqd_sub_group_size.")
        .with(&["cl_intel_required_subgroup_size"]),
    row(0x105D, "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", Kind::Bool, "Independent sub-groups",
        "If so, a sub-group can wait for another in its work-group without deadlock.").since(2, 1),
    row(0x2035, "CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", Kind::UINT, "Max named barriers",
        "Barriers that a work-group can have for only some of its sub-groups.")
        .with(&["cl_khr_subgroup_named_barrier"]),
    row(0x41EA, "CL_DEVICE_MAX_WARP_COUNT_ARM", Kind::UINT, "Max warps per compute unit",
        "No kernel keeps more warps than this on one core.")
        .with(&["cl_arm_scheduling_controls"]).when(Revision("cl_arm_scheduling_controls", Version::new(0, 4, 0))),
]};

#[rustfmt::skip]
pub static PARTITIONING: Section = Section { title: "Partitioning", scope: Scope::Device, queries: &[
    row(0x1043, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", Kind::UINT, "Max sub-devices",
        "How many parts clCreateSubDevices can split the device into.").since(1, 2),
    row(0x1044, "CL_DEVICE_PARTITION_PROPERTIES", Kind::Enums(&PARTITION_TYPES, Pointer), "Partition types",
        "The ways to split the device into sub-devices.").since(1, 2),
    row(0x1045, "CL_DEVICE_PARTITION_AFFINITY_DOMAIN", Kind::Bits(&AFFINITY_DOMAINS), "Affinity domains",
        "The shared caches or memory nodes along which the device can be split.").since(1, 2),
    row(0x1046, "CL_DEVICE_PARTITION_TYPE", Kind::Enums(&PARTITION_TYPES, Pointer), "Partitioned by",
        "How this sub-device was made; a whole device has nothing here.").since(1, 2),
    row(0x1047, "CL_DEVICE_REFERENCE_COUNT", Kind::UINT, "Reference count",
        "How often a sub-device is retained; a whole device always says 1.").since(1, 2).varies(PerUnit),
    row(0x1042, "CL_DEVICE_PARENT_DEVICE", Kind::Handle, "Parent device",
        "The device that a sub-device was split from, as a pointer within one process.").since(1, 2),
    row(0x4055, "CL_DEVICE_PARTITION_TYPES_EXT", Kind::Enums(&FISSION_TYPES, U64), "Fission types",
        "The ways to split the device with the extension that came before OpenCL 1.2.")
        .with(&["cl_ext_device_fission"]),
    row(0x4056, "CL_DEVICE_AFFINITY_DOMAINS_EXT", Kind::Enums(&FISSION_DOMAINS, U64), "Fission domains",
        "The shared caches or memory nodes along which clCreateSubDevicesEXT can split.")
        .with(&["cl_ext_device_fission"]),
    row(0x4058, "CL_DEVICE_PARTITION_STYLE_EXT", Kind::Enums(&FISSION_TYPES, U64), "Fission style",
        "How clCreateSubDevicesEXT made this sub-device; a whole device has nothing here.")
        .with(&["cl_ext_device_fission"]),
    row(0x4057, "CL_DEVICE_REFERENCE_COUNT_EXT", Kind::UINT, "Fission reference count",
        "How often a sub-device from clCreateSubDevicesEXT is retained.")
        .with(&["cl_ext_device_fission"]).varies(PerUnit),
    row(0x4054, "CL_DEVICE_PARENT_DEVICE_EXT", Kind::Handle, "Fission parent",
        "The device that clCreateSubDevicesEXT split, as a pointer within one process.")
        .with(&["cl_ext_device_fission"]),
]};
