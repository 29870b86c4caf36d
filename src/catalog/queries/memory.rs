//! How much memory a device has, and how it is shared.

use crate::catalog::Combine::{Highest, Lowest, Never, Same, Shared, Weakest};
use crate::catalog::Condition::Gpu;
use crate::catalog::Variation::{PerUnit, Slight};
use crate::catalog::Width::Pointer;
use crate::catalog::constants::{
    ARM_SVM_CAPABILITIES, ATOMIC_CAPABILITIES, CACHE_TYPES, FLOAT_ATOMICS, IMG_ALLOCATION_FLAGS,
    LOCAL_MEMORY_TYPES, SVM_CAPABILITIES, SVM_TYPE_CAPABILITIES, USM_CAPABILITIES,
};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit};

#[rustfmt::skip]
pub static MEMORY: Section = Section { title: "Memory", scope: Scope::Device, queries: &[
    row(0x101F, "CL_DEVICE_GLOBAL_MEM_SIZE", Kind::ULONG, Lowest, "Global memory",
        "All the memory for buffers and images, not what is free now.")
        .since(1, 0).unit(Unit::Bytes).varies(Slight).synonyms(&["vram", "ram", "video memory", "hbm", "capacity"]),
    row(0x1010, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", Kind::ULONG, Lowest, "Largest allocation",
        "No single buffer can be larger.")
        .since(1, 0).unit(Unit::Bytes).varies(Slight).synonyms(&["buffer size", "malloc"]),
    row(0x4039, "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", Kind::Numbers(Pointer), Never, "Free memory",
        "What was free when asked: the total, then the largest block.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Kibibytes).condition(Gpu).varies(PerUnit)
        .synonyms(&["vram", "ram"]),
    row(0x1023, "CL_DEVICE_LOCAL_MEM_SIZE", Kind::ULONG, Lowest, "Local memory",
        "The most __local memory that one work-group can use.")
        .since(1, 0).unit(Unit::Bytes).synonyms(&["shared memory", "lds", "slm", "scratchpad"]),
    row(0x1022, "CL_DEVICE_LOCAL_MEM_TYPE", Kind::Enum(&LOCAL_MEMORY_TYPES),
        Weakest(&["CL_NONE", "CL_GLOBAL", "CL_LOCAL"]), "Local memory type",
        "Copying data into __local memory seldom pays unless that memory is dedicated.").since(1, 0),
    row(0x1020, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", Kind::ULONG, Lowest, "Constant buffer",
        "The largest buffer that a __constant argument can point to.").since(1, 0).unit(Unit::Bytes).varies(Slight),
    row(0x101C, "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", Kind::Enum(&CACHE_TYPES),
        Weakest(&["CL_NONE", "CL_READ_ONLY_CACHE", "CL_READ_WRITE_CACHE"]), "Cache type",
        "Whether reads and writes of global memory go through a cache.").since(1, 0),
    row(0x101E, "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", Kind::ULONG, Lowest, "Cache size",
        "Data that is used again and fits in this is spared the trip to global memory.")
        .since(1, 0).unit(Unit::Bytes).synonyms(&["l2", "l3", "llc"]),
    row(0x101D, "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", Kind::UINT, Highest, "Cache line",
        "Memory is fetched in pieces of this size, so keep neighbouring accesses together.")
        .since(1, 0).unit(Unit::Bytes).synonyms(&["coalescing"]),
    row(0x1035, "CL_DEVICE_HOST_UNIFIED_MEMORY", Kind::Bool, Shared, "Unified with host memory",
        "If so, mapping a buffer can save the copy between host and device.")
        .since(1, 1).synonyms(&["uma", "igpu", "integrated", "zero copy"]),
    row(0x4006, "CL_DEVICE_INTEGRATED_MEMORY_NV", Kind::Bool, Shared, "Integrated memory",
        "Whether the GPU uses the host's memory and has none of its own.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["uma", "igpu"]),
    row(0x1024, "CL_DEVICE_ERROR_CORRECTION_SUPPORT", Kind::Bool, Shared, "Error correction",
        "Whether flipped bits in global and constant memory are repaired (ECC).").since(1, 0).synonyms(&["ecc"]),
    row(0x100D, "CL_DEVICE_ADDRESS_BITS", Kind::UINT, Lowest, "Address width",
        "The size of a pointer and of size_t in kernels.")
        .since(1, 0).unit(Unit::Bits).synonyms(&["pointer size", "64-bit", "32-bit"]),
    row(0x1026, "CL_DEVICE_ENDIAN_LITTLE", Kind::Bool, Same, "Little-endian",
        "If the host's byte order differs, data must be swapped on the way.")
        .since(1, 0).synonyms(&["byte order", "endianness"]),
    row(0x1019, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", Kind::UINT, Highest, "Base address alignment",
        "Sub-buffers must start at a multiple of this; the driver gives it in bits.").since(1, 0).unit(Unit::Bits),
    row(0x101A, "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", Kind::UINT, Highest, "Data type alignment",
        "An alignment that suits every built-in type; deprecated since OpenCL 1.2.").since(1, 0).unit(Unit::Bytes),
    row(0x104D, "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", Kind::SIZE, Lowest, "Largest global variable",
        "The limit on one program-scope variable; 0 means that there can be none.")
        .since(2, 0).unit(Unit::Bytes).varies(Slight),
    row(0x1054, "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", Kind::SIZE, Lowest, "Global variable budget",
        "Program-scope variables may get slower once they total more than this.")
        .since(2, 0).unit(Unit::Bytes).varies(Slight),
    row(0x4033, "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", Kind::SIZE, Lowest, "Preferred constant buffer",
        "Keep __constant data within this size for the fastest access.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Bytes).condition(Gpu),
    row(0x4047, "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", Kind::UINT, Lowest, "Local memory per unit",
        "The work-groups on a compute unit share this, so it limits how many run at once.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Bytes).condition(Gpu).synonyms(&["lds"]),
    row(0x4048, "CL_DEVICE_LOCAL_MEM_BANKS_AMD", Kind::UINT, Lowest, "Local memory banks",
        "Work-items that reach different addresses in one bank must take turns.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4044, "CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", Kind::UINT, Lowest, "Memory channels",
        "Parallel paths to global memory; a stride that hits only one wastes the rest.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4045, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", Kind::UINT, Lowest, "Banks per memory channel",
        "The banks of global memory behind each channel.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x4046, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", Kind::UINT, Same, "Memory bank width",
        "How many consecutive bytes of global memory lie in one bank.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Bytes).condition(Gpu),
    row(0x40A1, "CL_DEVICE_PAGE_SIZE_QCOM", Kind::SIZE, Highest, "Page size",
        "Host memory that the device uses in place must be aligned to this.")
        .extensions(&["cl_qcom_ext_host_ptr"]).unit(Unit::Bytes),
    row(0x40A0, "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM", Kind::SIZE, Highest, "Host memory padding",
        "Add this much to the end of host memory that the device uses in place.")
        .extensions(&["cl_qcom_ext_host_ptr"]).unit(Unit::Bytes),
    row(0x40D8, "CL_DEVICE_MEMORY_CAPABILITIES_IMG", Kind::Bits(&IMG_ALLOCATION_FLAGS), Shared, "Allocation flags",
        "The kinds of memory region that a buffer can ask for.").extensions(&["cl_img_mem_properties"]),
    row(0x40DC, "CL_DEVICE_SAFETY_MEM_SIZE_IMG", Kind::ULONG, Lowest, "Protected memory",
        "Memory for contexts with work-group protection; 0 means no such protection.")
        .extensions(&["cl_img_safety_mechanisms"]).unit(Unit::Bytes).varies(Slight),
]};

#[rustfmt::skip]
pub static SHARED_MEMORY: Section = Section { title: "Shared virtual memory", scope: Scope::Device, queries: &[
    row(0x1053, "CL_DEVICE_SVM_CAPABILITIES", Kind::Bits(&SVM_CAPABILITIES), Shared, "Shared virtual memory",
        "How far host and kernels can use the same pointers.")
        .since(2, 0).extensions(&["cl_amd_svm"]).synonyms(&["unified memory", "managed memory"]),
    row(0x40B6, "CL_DEVICE_SVM_CAPABILITIES_ARM", Kind::Bits(&ARM_SVM_CAPABILITIES), Shared, "SVM (Arm)",
        "How far host and kernels can use the same pointers before OpenCL 2.0.")
        .extensions(&["cl_arm_shared_virtual_memory"]),
    row(0x1077, "CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR", Kind::BitsList(&SVM_TYPE_CAPABILITIES), Same, "SVM types",
        "What this device can do with each of the platform's types of shared virtual memory.")
        .extensions(&["cl_khr_unified_svm"]),
    row(0x40DA, "CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG", Kind::Bits(&SVM_CAPABILITIES), Shared,
        "SVM when protected",
        "The shared virtual memory left to a context with work-group protection.")
        .extensions(&["cl_img_safety_mechanisms"]),
    row(0x4190, "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", Kind::Bits(&USM_CAPABILITIES), Shared, "USM host memory",
        "What kernels can do with memory from clHostMemAllocINTEL.")
        .extensions(&["cl_intel_unified_shared_memory"]).synonyms(&["pinned memory"]),
    row(0x4191, "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", Kind::Bits(&USM_CAPABILITIES), Shared, "USM device memory",
        "What kernels can do with memory from clDeviceMemAllocINTEL.").extensions(&["cl_intel_unified_shared_memory"]),
    row(0x4192, "CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", Kind::Bits(&USM_CAPABILITIES), Shared,
        "USM shared memory",
        "What kernels can do with memory that migrates between the host and this device.")
        .extensions(&["cl_intel_unified_shared_memory"]).synonyms(&["unified memory", "managed memory"]),
    row(0x4193, "CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", Kind::Bits(&USM_CAPABILITIES), Shared,
        "USM cross-device memory",
        "What kernels can do with memory that migrates among several devices.")
        .extensions(&["cl_intel_unified_shared_memory"]),
    row(0x4194, "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", Kind::Bits(&USM_CAPABILITIES), Shared,
        "USM system memory",
        "What kernels can do with memory from plain malloc.").extensions(&["cl_intel_unified_shared_memory"]),
]};

#[rustfmt::skip]
pub static ATOMICS: Section = Section { title: "Atomics", scope: Scope::Device, queries: &[
    row(0x1063, "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", Kind::Bits(&ATOMIC_CAPABILITIES), Shared, "Atomic operations",
        "The memory orders and scopes that atomic operations accept.").since(3, 0),
    row(0x1064, "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", Kind::Bits(&ATOMIC_CAPABILITIES), Shared, "Atomic fences",
        "The memory orders and scopes that atomic_work_item_fence accepts.").since(3, 0),
    row(0x4233, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", Kind::Bits(&FLOAT_ATOMICS), Shared, "Atomics on half",
        "The atomic operations that work on 16-bit floats, by address space.").extensions(&["cl_ext_float_atomics"]),
    row(0x4231, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", Kind::Bits(&FLOAT_ATOMICS), Shared, "Atomics on float",
        "The atomic operations on 32-bit floats that need no compare-and-swap loop of yours.")
        .extensions(&["cl_ext_float_atomics"]),
    row(0x4232, "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", Kind::Bits(&FLOAT_ATOMICS), Shared, "Atomics on double",
        "The atomic operations on 64-bit floats that need no compare-and-swap loop of yours.")
        .extensions(&["cl_ext_float_atomics"]),
    row(0x1058, "CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", Kind::UINT, Highest, "SVM atomic alignment",
        "The best alignment for atomics shared with the host; 0 means the type's own size.")
        .since(2, 0).unit(Unit::Bytes),
    row(0x1059, "CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", Kind::UINT, Highest, "Global atomic alignment",
        "The best alignment for atomics in global memory; 0 means the type's own size.").since(2, 0).unit(Unit::Bytes),
    row(0x105A, "CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", Kind::UINT, Highest, "Local atomic alignment",
        "The best alignment for atomics in local memory; 0 means the type's own size.").since(2, 0).unit(Unit::Bytes),
    row(0x4032, "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", Kind::UINT, Lowest, "Max atomic counters",
        "How many hardware counters one kernel can take as arguments.")
        .extensions(&["cl_ext_atomic_counters_32", "cl_ext_atomic_counters_64"]),
]};
