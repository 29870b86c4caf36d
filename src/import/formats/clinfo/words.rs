//! clinfo's words for constants.

use crate::import::format::FlagLabels;
use crate::import::values::ConstantWords;

pub const SINGLE_FP: &FlagLabels = &FlagLabels::all_required(FP);

/// The specification defines the last bit for single precision alone, and clinfo 3 follows it.
pub const OTHER_FP: &FlagLabels = &FlagLabels {
    flags: FP,
    required: FP.len() - 1,
};

const FP: ConstantWords = &[
    ("Denormals", "CL_FP_DENORM"),
    ("Infinity and NANs", "CL_FP_INF_NAN"),
    ("Round to nearest", "CL_FP_ROUND_TO_NEAREST"),
    ("Round to zero", "CL_FP_ROUND_TO_ZERO"),
    ("Round to infinity", "CL_FP_ROUND_TO_INF"),
    ("IEEE754-2008 fused multiply-add", "CL_FP_FMA"),
    ("Support is emulated in software", "CL_FP_SOFT_FLOAT"),
    (
        "Correctly-rounded divide and sqrt operations",
        "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
    ),
];

/// clinfo prints the bits for global memory twice, and those for local memory never.
pub const FP_ATOMICS: &FlagLabels = &FlagLabels::all_required(&[
    (
        "Global Load/Store",
        "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT",
    ),
    ("Global Add", "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"),
    ("Global Min/Max", "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"),
    (
        "Global Load/Store",
        "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT",
    ),
    ("Global Add", "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT"),
    ("Global Min/Max", "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"),
]);

pub const SVM: &FlagLabels = &FlagLabels::all_required(&[
    (
        "Coarse-grained buffer sharing",
        "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER",
    ),
    (
        "Fine-grained buffer sharing",
        "CL_DEVICE_SVM_FINE_GRAIN_BUFFER",
    ),
    (
        "Fine-grained system sharing",
        "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM",
    ),
    ("Atomics", "CL_DEVICE_SVM_ATOMICS"),
]);

pub const QUEUE: &FlagLabels = &FlagLabels::all_required(&[
    (
        "Out-of-order execution",
        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
    ),
    ("Profiling", "CL_QUEUE_PROFILING_ENABLE"),
]);

pub const EXECUTION: &FlagLabels = &FlagLabels::all_required(&[
    ("Run OpenCL kernels", "CL_EXEC_KERNEL"),
    ("Run native kernels", "CL_EXEC_NATIVE_KERNEL"),
]);

#[rustfmt::skip]
pub const WORDS: ConstantWords = &[
    ("Default", "CL_DEVICE_TYPE_DEFAULT"),
    ("CPU", "CL_DEVICE_TYPE_CPU"),
    ("GPU", "CL_DEVICE_TYPE_GPU"),
    ("Accelerator", "CL_DEVICE_TYPE_ACCELERATOR"),
    ("Custom", "CL_DEVICE_TYPE_CUSTOM"),

    ("none specified", "0"),
    ("NONE SPECIFIED", "0"),

    ("Local", "CL_LOCAL"),
    ("Global", "CL_GLOBAL"),
    ("Read-Only", "CL_READ_ONLY_CACHE"),
    ("Read/Write", "CL_READ_WRITE_CACHE"),

    ("equally", "CL_DEVICE_PARTITION_EQUALLY"),
    ("equally", "CL_DEVICE_PARTITION_EQUALLY_EXT"),
    ("by counts", "CL_DEVICE_PARTITION_BY_COUNTS"),
    ("by counts", "CL_DEVICE_PARTITION_BY_COUNTS_EXT"),
    ("by affinity domain", "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN"),
    ("by affinity domain", "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT"),
    ("by names (Intel)", "CL_DEVICE_PARTITION_BY_NAMES_INTEL"),
    ("by names (Intel)", "CL_DEVICE_PARTITION_BY_NAMES_EXT"),
    ("CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", "CL_DEVICE_PARTITION_BY_NAMES_EXT"),

    ("NUMA", "CL_DEVICE_AFFINITY_DOMAIN_NUMA"),
    ("L4 cache", "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE"),
    ("L3 cache", "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE"),
    ("L2 cache", "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE"),
    ("L1 cache", "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE"),
    ("next partitionable", "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"),
    ("next partitionalbe", "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"),
    ("NUMA", "CL_AFFINITY_DOMAIN_NUMA_EXT"),
    ("L4 cache", "CL_AFFINITY_DOMAIN_L4_CACHE_EXT"),
    ("L3 cache", "CL_AFFINITY_DOMAIN_L3_CACHE_EXT"),
    ("L2 cache", "CL_AFFINITY_DOMAIN_L2_CACHE_EXT"),
    ("L1 cache", "CL_AFFINITY_DOMAIN_L1_CACHE_EXT"),
    ("next fissionable", "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT"),

    ("relaxed", "CL_DEVICE_ATOMIC_ORDER_RELAXED"),
    ("acquire/release", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"),
    ("sequentially-consistent", "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"),
    ("work-item scope", "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM"),
    ("work-group scope", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"),
    ("device scope", "CL_DEVICE_ATOMIC_SCOPE_DEVICE"),
    ("all-devices scope", "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"),

    ("supported", "CL_DEVICE_QUEUE_SUPPORTED"),
    ("replaceable default queue", "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"),

    ("kernel printf", "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR"),
    ("device side enqueue", "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR"),
    ("simultaneous use", "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR"),
    ("out of order", "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"),

    ("Global Offset", "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR"),
    ("Local Offset", "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR"),
    ("Local Size", "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR"),
    ("Arguments", "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR"),
    ("Exec Info", "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR"),

    ("Context", "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR"),

    ("Controlled Success", "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM"),
    ("Controlled Failurure", "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM"),
    ("Query", "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM"),

    ("USM access", "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL"),
    ("USM atomic access", "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL"),
    ("USM concurrent access", "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL"),
    ("USM concurrent atomic access", "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL"),

    ("Kernel batching", "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM"),
    ("Work-group batch size", "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM"),
    ("Work-group batch size modifier", "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM"),
    ("Deferred flush", "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM"),
    ("Register allocation", "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM"),
    ("Warp throttling", "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM"),
    ("Compute unit batch queue size", "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM"),
    ("Compute unit limit", "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM"),

    ("Opaque FD", "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"),
    ("Opaqe Win32", "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR"),
    ("Opaque Win32 KMT", "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR"),
    // The registry has withdrawn these four names.
    ("D3D11 Texture", "0x2063"),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", "0x2063"),
    ("D3D11 Texture KMT", "0x2064"),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", "0x2064"),
    ("D3D12 Heap", "0x2065"),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", "0x2065"),
    ("D3D12 Resource", "0x2066"),
    ("CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", "0x2066"),
    ("DMA buffer", "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"),

    ("Binary", "CL_SEMAPHORE_TYPE_BINARY_KHR"),

    ("Opaque FD", "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"),
    ("Opaque Win32", "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR"),
    ("Opaque Win32 KMT", "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR"),
    ("Sync FD", "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"),
    ("D3D12 Fence", "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR"),

    ("DP4A", "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL"),
    ("DPAS", "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL"),

    // clinfo gives the names of the core for Arm's bits.
    ("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER_ARM"),
    ("CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER_ARM"),
    ("CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM_ARM"),
    ("CL_DEVICE_SVM_ATOMICS", "CL_DEVICE_SVM_ATOMICS_ARM"),

    ("CL_EGL_DISPALY_KHR", "CL_EGL_DISPLAY_KHR"),
    ("GL", "CL_GL_CONTEXT_KHR"),
    ("EGL", "CL_EGL_DISPLAY_KHR"),
    ("GLX", "CL_GLX_DISPLAY_KHR"),
    ("WGL", "CL_WGL_HDC_KHR"),
    ("CGL", "CL_CGL_SHAREGROUP_KHR"),
    ("D3D9 (KHR)", "CL_CONTEXT_ADAPTER_D3D9_KHR"),
    ("D3D9Ex (KHR)", "CL_CONTEXT_ADAPTER_D3D9EX_KHR"),
    ("DXVA (KHR)", "CL_CONTEXT_ADAPTER_DXVA_KHR"),
    ("D3D10", "CL_CONTEXT_D3D10_DEVICE_KHR"),
    ("D3D11", "CL_CONTEXT_D3D11_DEVICE_KHR"),
    ("D3D9 (INTEL)", "CL_CONTEXT_D3D9_DEVICE_INTEL"),
    ("D3D9Ex (INTEL)", "CL_CONTEXT_D3D9EX_DEVICE_INTEL"),
    ("DXVA (INTEL)", "CL_CONTEXT_DXVA_DEVICE_INTEL"),
    ("VA-API", "CL_CONTEXT_VA_API_DISPLAY_INTEL"),
];
