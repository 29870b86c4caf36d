//! The processors of a device, and how work is divided among them.

use crate::catalog::Combine::{Highest, Lowest, Never, Same, Shared};
use crate::catalog::Condition::{BuiltKernel, Gpu, HasBit, Revision};
use crate::catalog::Variation::PerUnit;
use crate::catalog::Width::{Pointer, U32, U64};
use crate::catalog::constants::{
    AFFINITY_DOMAINS, ARM_SCHEDULING, DOT_PRODUCT_ACCELERATION, DOT_PRODUCT_INPUTS,
    FISSION_DOMAINS, FISSION_TYPES, INTEL_FEATURES, PARTITION_TYPES,
};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit, Version};

const ARM_CONTROLS: &str = "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM";

#[rustfmt::skip]
pub static COMPUTE: Section = Section { title: "Compute", scope: Scope::Device, queries: &[
    row(0x1002, "CL_DEVICE_MAX_COMPUTE_UNITS", Kind::UINT, Lowest, "Compute units",
        "Each runs whole work-groups, so launch at least this many groups to fill the device.")
        .since(1, 0).synonyms(&["cores", "cu", "sm", "multiprocessors", "processors", "eu"]),
    row(0x100C, "CL_DEVICE_MAX_CLOCK_FREQUENCY", Kind::UINT, Lowest, "Max clock",
        "A clock rate that the driver chose to report; it need not be the highest or the current one.")
        .since(1, 0).unit(Unit::Megahertz).synonyms(&["speed", "mhz", "ghz"]),
    row(0x4040, "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", Kind::UINT, Lowest, "SIMDs per compute unit",
        "Vector units in a compute unit, each running wavefronts of its own.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4041, "CL_DEVICE_SIMD_WIDTH_AMD", Kind::UINT, Same, "SIMD width",
        "Work-items that one vector unit processes in a cycle.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4042, "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", Kind::UINT, Same, "SIMD instruction width",
        "Operations packed into one instruction; above 1 on the old VLIW chips.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4252, "CL_DEVICE_NUM_SLICES_INTEL", Kind::UINT, Lowest, "Slices",
        "The largest building blocks of an Intel GPU, each made of sub-slices.")
        .extensions(&["cl_intel_device_attribute_query"]),
    row(0x4253, "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", Kind::UINT, Lowest, "Sub-slices per slice",
        "The most in any slice; a work-group that uses local memory stays on one sub-slice.")
        .extensions(&["cl_intel_device_attribute_query"]),
    row(0x4254, "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", Kind::UINT, Lowest, "EUs per sub-slice",
        "The most execution units that share one sub-slice's caches.")
        .extensions(&["cl_intel_device_attribute_query"]).synonyms(&["execution units"]),
    row(0x4255, "CL_DEVICE_NUM_THREADS_PER_EU_INTEL", Kind::UINT, Lowest, "Threads per EU",
        "Hardware threads resident on an execution unit; each runs one sub-group.")
        .extensions(&["cl_intel_device_attribute_query"]),
    row(0x4002, "CL_DEVICE_REGISTERS_PER_BLOCK_NV", Kind::UINT, Lowest, "Registers per work-group",
        "32-bit registers shared by a group's work-items, so a hungry kernel gets smaller groups.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["workgroup", "regs"]),
    row(0x41E4, "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM", Kind::Bits(&ARM_SCHEDULING), Shared,
        "Scheduling controls (Arm)",
        "The ways to tune how kernels and work-groups are batched.").extensions(&["cl_arm_scheduling_controls"]),
    row(0x41EB, "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", Kind::Numbers(U32), Shared, "Register allocations",
        "The values that the build option -fregister-allocation accepts.")
        .extensions(&["cl_arm_scheduling_controls"])
        .condition(HasBit(ARM_CONTROLS, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM")),
    row(0x40BF, "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", Kind::ULONG, Same, "Compute unit mask",
        "A bit for each core present; arm_get_core_id() can skip numbers.")
        .extensions(&["cl_arm_core_id"]).unit(Unit::Hex),
    row(0x4256, "CL_DEVICE_FEATURE_CAPABILITIES_INTEL", Kind::Bits(&INTEL_FEATURES), Shared, "Matrix instructions",
        "Dot product and matrix instructions that the hardware has.")
        .extensions(&["cl_intel_device_attribute_query"]).synonyms(&["tensor", "xmx", "dpas", "dp4a"]),
    row(0x1073, "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", Kind::Bits(&DOT_PRODUCT_INPUTS), Shared,
        "Integer dot product",
        "The forms of 8-bit input that the integer dot() functions take.")
        .aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES"]).since(3, 1)
        .extensions(&["cl_khr_integer_dot_product"]).synonyms(&["dp4a", "int8"]),
    row(0x1074, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR",
        Kind::BoolStruct(&DOT_PRODUCT_ACCELERATION), Shared, "Fast 8-bit dot products",
        "Which dot products of char4 vectors beat code that you would write yourself.")
        .aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT"]).since(3, 1)
        .extensions(&["cl_khr_integer_dot_product"])
        .condition(Revision("cl_khr_integer_dot_product", Version::new(2, 0, 0))),
    row(0x1075, "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR",
        Kind::BoolStruct(&DOT_PRODUCT_ACCELERATION), Shared, "Fast packed dot products",
        "Which dot products of bytes packed in a uint beat code that you would write yourself.")
        .aliases(&["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED"]).since(3, 1)
        .extensions(&["cl_khr_integer_dot_product"])
        .condition(Revision("cl_khr_integer_dot_product", Version::new(2, 0, 0))),
]};

#[rustfmt::skip]
pub static WORK_GROUPS: Section = Section { title: "Work-groups", scope: Scope::Device, queries: &[
    row(0x1004, "CL_DEVICE_MAX_WORK_GROUP_SIZE", Kind::SIZE, Lowest, "Max work-group size",
        "The product of the local sizes can't exceed this; a given kernel may allow less.")
        .since(1, 0).synonyms(&["workgroup", "local size", "block size", "threads", "threadgroup", "largest group"]),
    row(0x1005, "CL_DEVICE_MAX_WORK_ITEM_SIZES", Kind::Numbers(Pointer), Lowest, "Max work-item sizes",
        "The limit on the local size in each dimension; it does not limit the global size.")
        .aliases(&["CL_DEVICE_MAX_WORK_GROUP_SIZES"]).since(1, 0)
        .synonyms(&["workgroup", "workitem", "local size", "block size", "threads"]),
    row(0x1003, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", Kind::UINT, Lowest, "Work-item dimensions",
        "How many dimensions the range of a kernel launch can have.")
        .since(1, 0).synonyms(&["workitem", "ndrange", "grid"]),
    row(0x1067, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", Kind::SIZE, Highest, "Preferred size multiple",
        "Make work-group sizes a multiple of this, or some lanes stay idle.")
        .since(3, 0).synonyms(&["workgroup", "warp", "wavefront", "simd"]),
    row(0x11B3, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", Kind::SIZE, Highest, "Kernel's size multiple",
        "The work-group size multiple that the driver prefers for a small kernel, really built.")
        .since(1, 1).condition(BuiltKernel).synonyms(&["workgroup", "warp", "wavefront", "simd"]),
    row(0x4003, "CL_DEVICE_WARP_SIZE_NV", Kind::UINT, Same, "Warp size",
        "Work-items that are scheduled together; branches that split them cost time.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["wavefront", "subgroup", "simd", "lanes"]),
    row(0x4043, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", Kind::UINT, Same, "Wavefront width",
        "Work-items that run in lockstep; branches that split them cost time.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu).synonyms(&["warp", "subgroup", "simd", "lanes"]),
    row(0x4030, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", Kind::SIZE, Same, "Preferred work-group size",
        "The work-group size that AMD's driver recommends.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu).synonyms(&["workgroup"]),
    row(0x4031, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", Kind::SIZE, Lowest, "Hardware work-group limit",
        "The size that a kernel can reach by declaring reqd_work_group_size.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu).synonyms(&["workgroup"]),
    row(0x1065, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", Kind::Bool, Shared, "Non-uniform work-groups",
        "If so, the global size need not be a multiple of the local size.")
        .since(3, 0).synonyms(&["workgroup", "nonuniform"]),
    row(0x1068, "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", Kind::Bool, Shared, "Work-group collectives",
        "Whether kernels have built-in reduce, scan and broadcast across a work-group.")
        .since(3, 0).synonyms(&["workgroup", "reduce", "scan", "broadcast"]),
    row(0x105C, "CL_DEVICE_MAX_NUM_SUB_GROUPS", Kind::UINT, Lowest, "Max sub-groups",
        "The most sub-groups in one work-group; 0 means that there are no sub-groups.")
        .since(2, 1).synonyms(&["subgroups", "warps", "wavefronts"]),
    row(0x4108, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", Kind::Numbers(Pointer), Shared, "Sub-group sizes",
        "The sizes that a kernel can demand with intel_reqd_sub_group_size.")
        .extensions(&["cl_intel_required_subgroup_size"]).synonyms(&["subgroup", "warp", "wavefront", "simd", "lanes"]),
    row(0x105D, "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", Kind::Bool, Shared, "Independent sub-groups",
        "If so, a sub-group can wait for another in its work-group without deadlock.")
        .since(2, 1).synonyms(&["subgroup"]),
    row(0x2035, "CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", Kind::UINT, Lowest, "Max named barriers",
        "Barriers that a work-group can have for only some of its sub-groups.")
        .extensions(&["cl_khr_subgroup_named_barrier"]),
    row(0x41EA, "CL_DEVICE_MAX_WARP_COUNT_ARM", Kind::UINT, Lowest, "Max warps per compute unit",
        "No kernel keeps more warps than this on one core.")
        .extensions(&["cl_arm_scheduling_controls"])
        .condition(HasBit(ARM_CONTROLS, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM")),
]};

#[rustfmt::skip]
pub static PARTITIONING: Section = Section { title: "Partitioning", scope: Scope::Device, queries: &[
    row(0x1043, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", Kind::UINT, Lowest, "Max sub-devices",
        "How many parts clCreateSubDevices can split the device into.")
        .since(1, 2).synonyms(&["subdevices", "fission"]),
    row(0x1044, "CL_DEVICE_PARTITION_PROPERTIES", Kind::Enums(&PARTITION_TYPES, Pointer), Shared, "Partition types",
        "The ways to split the device into sub-devices.").since(1, 2),
    row(0x1045, "CL_DEVICE_PARTITION_AFFINITY_DOMAIN", Kind::Bits(&AFFINITY_DOMAINS), Shared, "Affinity domains",
        "The shared caches or memory nodes along which the device can be split.").since(1, 2).synonyms(&["numa"]),
    row(0x1046, "CL_DEVICE_PARTITION_TYPE", Kind::Enums(&PARTITION_TYPES, Pointer), Same, "Partitioned by",
        "How this sub-device was made; a whole device has nothing here.").since(1, 2),
    row(0x1047, "CL_DEVICE_REFERENCE_COUNT", Kind::UINT, Never, "Reference count",
        "How often a sub-device is retained; a whole device always says 1.").since(1, 2).varies(PerUnit),
    row(0x1042, "CL_DEVICE_PARENT_DEVICE", Kind::Handle, Never, "Parent device",
        "The device that a sub-device was split from, as a pointer within one process.").since(1, 2),
    row(0x4055, "CL_DEVICE_PARTITION_TYPES_EXT", Kind::Enums(&FISSION_TYPES, U64), Shared, "Fission types",
        "The ways to split the device with the extension that came before OpenCL 1.2.")
        .extensions(&["cl_ext_device_fission"]),
    row(0x4056, "CL_DEVICE_AFFINITY_DOMAINS_EXT", Kind::Enums(&FISSION_DOMAINS, U64), Shared, "Fission domains",
        "The shared caches or memory nodes along which clCreateSubDevicesEXT can split.")
        .extensions(&["cl_ext_device_fission"]),
    row(0x4058, "CL_DEVICE_PARTITION_STYLE_EXT", Kind::Enums(&FISSION_TYPES, U64), Same, "Fission style",
        "How clCreateSubDevicesEXT made this sub-device; a whole device has nothing here.")
        .extensions(&["cl_ext_device_fission"]),
    row(0x4057, "CL_DEVICE_REFERENCE_COUNT_EXT", Kind::UINT, Never, "Fission reference count",
        "How often a sub-device from clCreateSubDevicesEXT is retained.")
        .extensions(&["cl_ext_device_fission"]).varies(PerUnit),
    row(0x4054, "CL_DEVICE_PARENT_DEVICE_EXT", Kind::Handle, Never, "Fission parent",
        "The device that clCreateSubDevicesEXT split, as a pointer within one process.")
        .extensions(&["cl_ext_device_fission"]),
]};
