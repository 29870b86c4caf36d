//! Constants that describe memory and atomics.

use crate::catalog::constant::{Constant, Group, constant};

const NONE: Constant = constant(
    0x0,
    "CL_NONE",
    "none",
    "There is no cache, or no local memory on a custom device.",
);

#[rustfmt::skip]
pub static CACHE_TYPES: Group = Group::values("cl_device_mem_cache_type", "OpenCL 1.0", &[
    NONE,
    constant(0x1, "CL_READ_ONLY_CACHE", "read-only", "Only reads of global memory are cached."),
    constant(0x2, "CL_READ_WRITE_CACHE", "read-write", "Reads and writes of global memory are cached."),
]);

#[rustfmt::skip]
pub static LOCAL_MEMORY_TYPES: Group = Group::values("cl_device_local_mem_type", "OpenCL 1.0", &[
    NONE,
    constant(0x1, "CL_LOCAL", "dedicated", "Local memory is fast storage of its own."),
    constant(0x2, "CL_GLOBAL", "in global memory", "Local memory is a part of global memory, and no faster."),
]);

#[rustfmt::skip]
pub static IMG_ALLOCATION_FLAGS: Group = Group::bits("cl_mem_alloc_flags_img", "cl_img_mem_properties", &[
    constant(1 << 0, "CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG", "relaxed limits",
        "The allocation may exceed the device's usual largest size."),
    constant(1 << 1, "CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG", "GPU write-combined",
        "The GPU gathers its writes to this memory into bursts."),
    constant(1 << 2, "CL_MEM_ALLOC_GPU_CACHED_IMG", "GPU cached", "The GPU caches this memory."),
    constant(1 << 3, "CL_MEM_ALLOC_CPU_LOCAL_IMG", "near the CPU",
        "Memory on the CPU's side that the GPU reaches too."),
    constant(1 << 4, "CL_MEM_ALLOC_GPU_LOCAL_IMG", "near the GPU",
        "Memory on the GPU's side that the CPU reaches too."),
    constant(1 << 5, "CL_MEM_ALLOC_GPU_PRIVATE_IMG", "GPU only", "Memory that only the GPU can reach."),
]);

#[rustfmt::skip]
pub static SVM_CAPABILITIES: Group = Group::bits("cl_device_svm_capabilities", "OpenCL 2.0", &[
    constant(1 << 0, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "coarse buffers",
        "Pointers from clSVMAlloc are shared, but the host must map them first."),
    constant(1 << 1, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "fine buffers",
        "Memory from clSVMAlloc is shared without mapping."),
    constant(1 << 2, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "system memory",
        "Kernels can use any host pointer, such as one from malloc."),
    constant(1 << 3, "CL_DEVICE_SVM_ATOMICS", "atomics", "Host and running kernels can synchronize through atomics."),
]);

#[rustfmt::skip]
pub static ARM_SVM_CAPABILITIES: Group =
    Group::bits("cl_device_svm_capabilities_arm", "cl_arm_shared_virtual_memory", &[
    constant(1 << 0, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER_ARM", "coarse buffers",
        "Pointers from clSVMAllocARM are shared, but the host must map them first."),
    constant(1 << 1, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER_ARM", "fine buffers",
        "Memory from clSVMAllocARM is shared without mapping."),
    constant(1 << 2, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM_ARM", "system memory",
        "Kernels can use any host pointer, such as one from malloc."),
    constant(1 << 3, "CL_DEVICE_SVM_ATOMICS_ARM", "atomics",
        "Host and running kernels can synchronize through atomics."),
]);

#[rustfmt::skip]
pub static SVM_TYPE_CAPABILITIES: Group = Group::bits("cl_svm_capabilities_khr", "cl_khr_unified_svm", &[
    constant(1 << 0, "CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR", "one address space",
        "A pointer means the same on the host and on devices."),
    constant(1 << 1, "CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR", "system-allocated",
        "The memory comes from the host's own allocator, such as malloc."),
    constant(1 << 2, "CL_SVM_CAPABILITY_DEVICE_OWNED_KHR", "device-owned", "The memory stays with one device."),
    constant(1 << 3, "CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR", "no device needed",
        "The memory can be allocated without naming a device."),
    constant(1 << 4, "CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR", "context access",
        "Other devices of the context can reach the memory."),
    constant(1 << 5, "CL_SVM_CAPABILITY_HOST_OWNED_KHR", "host-owned", "The memory stays with the host."),
    constant(1 << 6, "CL_SVM_CAPABILITY_HOST_READ_KHR", "host read",
        "The host can read the memory without mapping it."),
    constant(1 << 7, "CL_SVM_CAPABILITY_HOST_WRITE_KHR", "host write",
        "The host can write the memory without mapping it."),
    constant(1 << 8, "CL_SVM_CAPABILITY_HOST_MAP_KHR", "host map", "The host can reach the memory by mapping it."),
    constant(1 << 9, "CL_SVM_CAPABILITY_DEVICE_READ_KHR", "device read", "Kernels can read the memory."),
    constant(1 << 10, "CL_SVM_CAPABILITY_DEVICE_WRITE_KHR", "device write", "Kernels can write the memory."),
    constant(1 << 11, "CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR", "device atomics",
        "Kernels can use atomics on the memory."),
    constant(1 << 12, "CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR", "concurrent access",
        "Host and devices can use the memory at the same time."),
    constant(1 << 13, "CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR", "concurrent atomics",
        "Host and devices can use atomics on the memory at the same time."),
    constant(1 << 14, "CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR", "indirect access",
        "One switch lets a kernel reach such memory through stored pointers."),
]);

#[rustfmt::skip]
pub static USM_CAPABILITIES: Group =
    Group::bits("cl_device_unified_shared_memory_capabilities_intel", "cl_intel_unified_shared_memory", &[
    constant(1 << 0, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL", "access", "Kernels can read and write the memory."),
    constant(1 << 1, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL", "atomics",
        "Kernels can use atomics on the memory."),
    constant(1 << 2, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL", "concurrent access",
        "Others can use the memory while a kernel does."),
    constant(1 << 3, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL", "concurrent atomics",
        "Others can use atomics on the memory while a kernel does."),
]);

#[rustfmt::skip]
pub static ATOMIC_CAPABILITIES: Group = Group::bits("cl_device_atomic_capabilities", "OpenCL 3.0", &[
    constant(1 << 0, "CL_DEVICE_ATOMIC_ORDER_RELAXED", "relaxed",
        "Operations can be atomic without ordering other accesses."),
    constant(1 << 1, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "acquire-release",
        "The acquire and release memory orders are supported."),
    constant(1 << 2, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST", "sequentially consistent",
        "All work-items can see operations in one order."),
    constant(1 << 3, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "work-item scope",
        "A fence can order one work-item's own accesses to an image."),
    constant(1 << 4, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP", "work-group scope", "Ordering can hold across a work-group."),
    constant(1 << 5, "CL_DEVICE_ATOMIC_SCOPE_DEVICE", "device scope", "Ordering can hold across the device."),
    constant(1 << 6, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", "all-devices scope",
        "Ordering can hold across the host and all devices that share memory."),
]);

#[rustfmt::skip]
pub static FLOAT_ATOMICS: Group = Group::bits("cl_device_fp_atomic_capabilities_ext", "cl_ext_float_atomics", &[
    constant(1 << 0, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", "global load/store",
        "Atomic load, store and exchange in global memory."),
    constant(1 << 1, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT", "global add",
        "Atomic addition and subtraction in global memory."),
    constant(1 << 2, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", "global min/max",
        "Atomic minimum and maximum in global memory."),
    constant(1 << 16, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", "local load/store",
        "Atomic load, store and exchange in local memory."),
    constant(1 << 17, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT", "local add",
        "Atomic addition and subtraction in local memory."),
    constant(1 << 18, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT", "local min/max",
        "Atomic minimum and maximum in local memory."),
]);
