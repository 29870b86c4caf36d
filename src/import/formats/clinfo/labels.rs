//! The labels of clinfo's output for people, and the queries behind them.

use super::spelling::read_value;
use super::words::{EXECUTION, FP_ATOMICS, OTHER_FP, QUEUE, SINGLE_FP, SVM};
use crate::catalog::query;
use crate::import::fact::Fact;
use crate::import::format::LineMeaning;
use crate::import::format::LineMeaning::{
    AbsentDevices, Decoration, Derived, Element, Flags, Loader, PartialFlags, Parts, Query,
};
use crate::import::labels::LabelRow;
use crate::import::values;

pub const LOADER_NAME: LineMeaning = Loader(|loader| &mut loader.name);
pub const LOADER_VENDOR: LineMeaning = Loader(|loader| &mut loader.vendor);
pub const LOADER_VERSION: LineMeaning = Loader(|loader| &mut loader.version);
pub const LOADER_PROFILE: LineMeaning = Loader(|loader| &mut loader.opencl_version);

const SIZE: LineMeaning = Element(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
const CORE_IDS: LineMeaning = Derived(query!("CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM"), core_ids);
const COMPUTE_CAPABILITY: LineMeaning = Parts(
    '.',
    &[
        query!("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"),
        query!("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"),
    ],
);
const GRAPHICS_IP: LineMeaning = Parts(
    '.',
    &[
        query!("CL_DEVICE_GFXIP_MAJOR_AMD"),
        query!("CL_DEVICE_GFXIP_MINOR_AMD"),
    ],
);

#[rustfmt::skip]
pub const LABELS: &[LabelRow] = &[
    ("Number of offine devices (AMD)", AbsentDevices),
    ("ICD loader properties", Decoration),
    ("ICD loader Name", LOADER_NAME),
    ("ICD loader Vendor", LOADER_VENDOR),
    ("ICD loader Version", LOADER_VERSION),
    ("ICD loader Profile", LOADER_PROFILE),

    ("Platform Name", Query(query!("CL_PLATFORM_NAME"))),
    ("Platform Vendor", Query(query!("CL_PLATFORM_VENDOR"))),
    ("Platform Version", Query(query!("CL_PLATFORM_VERSION"))),
    ("Platform Profile", Query(query!("CL_PLATFORM_PROFILE"))),
    ("Platform Extensions", Query(query!("CL_PLATFORM_EXTENSIONS"))),
    ("Platform Extensions with Version", Query(query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"))),
    ("Platform Numeric Version", Query(query!("CL_PLATFORM_NUMERIC_VERSION"))),
    ("Platform Extensions function suffix", Query(query!("CL_PLATFORM_ICD_SUFFIX_KHR"))),
    ("Platform Max metadata object keys (AMD)", Query(query!("CL_PLATFORM_MAX_KEYS_AMD"))),
    ("Platform Host timer resolution", Query(query!("CL_PLATFORM_HOST_TIMER_RESOLUTION"))),
    ("Platform External memory handle types", Query(query!("CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR"))),
    ("Platform Semaphore types", Query(query!("CL_PLATFORM_SEMAPHORE_TYPES_KHR"))),
    ("Platform External semaphore import types", Query(query!("CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR"))),
    ("Platform External semaphore export types", Query(query!("CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"))),
    ("Device Name", Query(query!("CL_DEVICE_NAME"))),
    ("Device Vendor", Query(query!("CL_DEVICE_VENDOR"))),
    ("Device Vendor ID", Query(query!("CL_DEVICE_VENDOR_ID"))),
    ("Device Version", Query(query!("CL_DEVICE_VERSION"))),
    ("Device Extensions", Query(query!("CL_DEVICE_EXTENSIONS"))),
    ("Device Extensions with Version", Query(query!("CL_DEVICE_EXTENSIONS_WITH_VERSION"))),
    ("Device UUID", Query(query!("CL_DEVICE_UUID_KHR"))),
    ("Driver UUID", Query(query!("CL_DRIVER_UUID_KHR"))),
    ("Valid Device LUID", Query(query!("CL_DEVICE_LUID_VALID_KHR"))),
    ("Device LUID", Query(query!("CL_DEVICE_LUID_KHR"))),
    ("Device Node Mask", Query(query!("CL_DEVICE_NODE_MASK_KHR"))),
    ("Device Numeric Version", Query(query!("CL_DEVICE_NUMERIC_VERSION"))),
    ("Driver Version", Query(query!("CL_DRIVER_VERSION"))),
    ("Device OpenCL C Version", Query(query!("CL_DEVICE_OPENCL_C_VERSION"))),
    ("Device OpenCL C Numeric Version", Query(query!("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR"))),
    ("Device OpenCL C all versions", Query(query!("CL_DEVICE_OPENCL_C_ALL_VERSIONS"))),
    ("Device OpenCL C features", Query(query!("CL_DEVICE_OPENCL_C_FEATURES"))),
    ("Device C++ for OpenCL Numeric Version", Query(query!("CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT"))),
    ("Latest conformance test passed", Query(query!("CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED"))),
    ("Device Type", Query(query!("CL_DEVICE_TYPE"))),
    ("Device Board Name (AMD)", Query(query!("CL_DEVICE_BOARD_NAME_AMD"))),
    ("Device PCI-e ID (AMD)", Query(query!("CL_DEVICE_PCIE_ID_AMD"))),
    ("Device Topology (AMD)", Query(query!("CL_DEVICE_TOPOLOGY_AMD"))),
    ("Device Topology (NV)", Derived(query!("CL_DEVICE_PCI_BUS_ID_NV"), nvidia_topology)),
    ("Device PCI bus info (KHR)", Query(query!("CL_DEVICE_PCI_BUS_INFO_KHR"))),
    ("Device Profile", Query(query!("CL_DEVICE_PROFILE"))),
    ("Device Available", Query(query!("CL_DEVICE_AVAILABLE"))),
    ("Compiler Available", Query(query!("CL_DEVICE_COMPILER_AVAILABLE"))),
    ("Linker Available", Query(query!("CL_DEVICE_LINKER_AVAILABLE"))),
    ("Max compute units", Query(query!("CL_DEVICE_MAX_COMPUTE_UNITS"))),
    ("Available core IDs (ARM)", CORE_IDS),
    ("Available job slots (ARM)", Derived(query!("CL_DEVICE_JOB_SLOTS_ARM"), job_slots)),
    ("SIMD per compute unit (AMD)", Query(query!("CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD"))),
    ("SIMD width (AMD)", Query(query!("CL_DEVICE_SIMD_WIDTH_AMD"))),
    ("SIMD instruction width (AMD)", Query(query!("CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD"))),
    ("Max clock frequency", Query(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"))),
    ("Compute Capability (NV)", COMPUTE_CAPABILITY),
    ("Graphics IP (AMD)", GRAPHICS_IP),
    ("Device IP (Intel)", Query(query!("CL_DEVICE_IP_VERSION_INTEL"))),
    ("Device ID (Intel)", Query(query!("CL_DEVICE_ID_INTEL"))),
    ("Slices (Intel)", Query(query!("CL_DEVICE_NUM_SLICES_INTEL"))),
    ("Sub-slices per slice (Intel)", Query(query!("CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL"))),
    ("EUs per sub-slice (Intel)", Query(query!("CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL"))),
    ("Threads per EU (Intel)", Query(query!("CL_DEVICE_NUM_THREADS_PER_EU_INTEL"))),
    ("Feature capabilities (Intel)", Query(query!("CL_DEVICE_FEATURE_CAPABILITIES_INTEL"))),
    ("Core Temperature (Altera)", Query(query!("CL_DEVICE_CORE_TEMPERATURE_ALTERA"))),
    ("Device Partition", Decoration),
    ("Max number of sub-devices", Query(query!("CL_DEVICE_PARTITION_MAX_SUB_DEVICES"))),
    ("Supported partition types", Query(query!("CL_DEVICE_PARTITION_PROPERTIES"))),
    ("Supported affinity domains", Query(query!("CL_DEVICE_PARTITION_AFFINITY_DOMAIN"))),
    ("Supported partition types (ext)", Query(query!("CL_DEVICE_PARTITION_TYPES_EXT"))),
    ("Supported affinity domains (ext)", Query(query!("CL_DEVICE_AFFINITY_DOMAINS_EXT"))),
    ("Max work item dimensions", Query(query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"))),
    ("Max work item sizes", Query(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"))),
    ("Max work group size", Query(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"))),
    ("Preferred work group size (AMD)", Query(query!("CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD"))),
    ("Max work group size (AMD)", Query(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD"))),
    ("Preferred work group size multiple (device)", Query(query!("CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"))),
    ("Preferred work group size multiple (kernel)", Query(query!("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"))),
    ("Warp size (NV)", Query(query!("CL_DEVICE_WARP_SIZE_NV"))),
    ("Wavefront width (AMD)", Query(query!("CL_DEVICE_WAVEFRONT_WIDTH_AMD"))),
    ("Max sub-groups per work group", Query(query!("CL_DEVICE_MAX_NUM_SUB_GROUPS"))),
    ("Max named sub-group barriers", Query(query!("CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR"))),
    ("Sub-group sizes (Intel)", Query(query!("CL_DEVICE_SUB_GROUP_SIZES_INTEL"))),
    ("Preferred / native vector sizes", Decoration),
    ("char", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR")])),
    ("short", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT")])),
    ("int", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT")])),
    ("long", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG")])),
    ("half", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF")])),
    ("float", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT")])),
    ("double", Parts('/', &[query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"), query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE")])),
    ("Half-precision Floating-point support", Flags(query!("CL_DEVICE_HALF_FP_CONFIG"), OTHER_FP)),
    ("Single-precision Floating-point support", Flags(query!("CL_DEVICE_SINGLE_FP_CONFIG"), SINGLE_FP)),
    ("Double-precision Floating-point support", Flags(query!("CL_DEVICE_DOUBLE_FP_CONFIG"), OTHER_FP)),
    ("Address bits", Parts(',', &[query!("CL_DEVICE_ADDRESS_BITS"), query!("CL_DEVICE_ENDIAN_LITTLE")])),
    ("External memory handle types", Query(query!("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR"))),
    ("External memory assume linear img handle types", Query(query!("CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR"))),
    ("Semaphore types", Query(query!("CL_DEVICE_SEMAPHORE_TYPES_KHR"))),
    ("External semaphore import types", Query(query!("CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR"))),
    ("External semaphore export types", Query(query!("CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR"))),
    ("Global memory size", Query(query!("CL_DEVICE_GLOBAL_MEM_SIZE"))),
    ("Global free memory (AMD)", Query(query!("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"))),
    ("Global memory channels (AMD)", Query(query!("CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD"))),
    ("Global memory banks per channel (AMD)", Query(query!("CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD"))),
    ("Global memory bank width (AMD)", Query(query!("CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD"))),
    ("Error Correction support", Query(query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT"))),
    ("Max memory allocation", Query(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"))),
    ("Unified memory for Host and Device", Query(query!("CL_DEVICE_HOST_UNIFIED_MEMORY"))),
    ("Integrated memory (NV)", Query(query!("CL_DEVICE_INTEGRATED_MEMORY_NV"))),
    ("Shared Virtual Memory (SVM) capabilities", Flags(query!("CL_DEVICE_SVM_CAPABILITIES"), SVM)),
    ("Shared Virtual Memory (SVM) capabilities (ARM)", Flags(query!("CL_DEVICE_SVM_CAPABILITIES_ARM"), SVM)),
    ("Unified Shared Memory (USM)", Decoration),
    ("Host USM capabilities (Intel)", Query(query!("CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL"))),
    ("Device USM capabilities (Intel)", Query(query!("CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL"))),
    ("Single-Device USM caps (Intel)", Query(query!("CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL"))),
    ("Cross-Device USM caps (Intel)", Query(query!("CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL"))),
    ("Shared System USM caps (Intel)", Query(query!("CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL"))),
    ("Minimum alignment for any data type", Query(query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"))),
    ("Alignment of base address", Query(query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"))),
    ("Page size (QCOM)", Query(query!("CL_DEVICE_PAGE_SIZE_QCOM"))),
    ("External memory padding (QCOM)", Query(query!("CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM"))),
    ("Preferred alignment for atomics", Decoration),
    ("SVM", Query(query!("CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT"))),
    ("Global", Query(query!("CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT"))),
    ("Local", Query(query!("CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT"))),
    ("Atomic memory capabilities", Query(query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"))),
    ("Atomic fence capabilities", Query(query!("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"))),
    ("Half-precision Floating-point atomic capabilities", PartialFlags(FP_ATOMICS)),
    ("Single-precision Floating-point atomic capabilities", PartialFlags(FP_ATOMICS)),
    ("Double-precision Floating-point atomic capabilities", PartialFlags(FP_ATOMICS)),
    ("Max size for global variable", Query(query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"))),
    ("Preferred total size of global vars", Query(query!("CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE"))),
    ("Global Memory cache type", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE"))),
    ("Global Memory cache size", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"))),
    ("Global Memory cache line size", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE"))),
    ("Image support", Query(query!("CL_DEVICE_IMAGE_SUPPORT"))),
    ("Max number of samplers per kernel", Query(query!("CL_DEVICE_MAX_SAMPLERS"))),
    ("Max size for 1D images from buffer", Query(query!("CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"))),
    ("Max 1D or 2D image array size", Query(query!("CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"))),
    ("Base address alignment for 2D image buffers", Query(query!("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT"))),
    ("Pitch alignment for 2D image buffers", Query(query!("CL_DEVICE_IMAGE_PITCH_ALIGNMENT"))),
    ("Max 2D image size", Parts('x', &[query!("CL_DEVICE_IMAGE2D_MAX_WIDTH"), query!("CL_DEVICE_IMAGE2D_MAX_HEIGHT")])),
    ("Max planar YUV image size", Derived(query!("CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL"), planar_height)),
    ("Max 3D image size", Parts('x', &[query!("CL_DEVICE_IMAGE3D_MAX_WIDTH"), query!("CL_DEVICE_IMAGE3D_MAX_HEIGHT"), query!("CL_DEVICE_IMAGE3D_MAX_DEPTH")])),
    ("Max number of read image args", Query(query!("CL_DEVICE_MAX_READ_IMAGE_ARGS"))),
    ("Max number of write image args", Query(query!("CL_DEVICE_MAX_WRITE_IMAGE_ARGS"))),
    ("Max number of read/write image args", Query(query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"))),
    ("Pipe support", Query(query!("CL_DEVICE_PIPE_SUPPORT"))),
    ("Max number of pipe args", Query(query!("CL_DEVICE_MAX_PIPE_ARGS"))),
    ("Max active pipe reservations", Query(query!("CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS"))),
    ("Max pipe packet size", Query(query!("CL_DEVICE_PIPE_MAX_PACKET_SIZE"))),
    ("Local memory type", Query(query!("CL_DEVICE_LOCAL_MEM_TYPE"))),
    ("Local memory size", Query(query!("CL_DEVICE_LOCAL_MEM_SIZE"))),
    ("Local memory size per CU (AMD)", Query(query!("CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD"))),
    ("Local memory banks (AMD)", Query(query!("CL_DEVICE_LOCAL_MEM_BANKS_AMD"))),
    ("Registers per block (NV)", Query(query!("CL_DEVICE_REGISTERS_PER_BLOCK_NV"))),
    ("Max number of constant args", Query(query!("CL_DEVICE_MAX_CONSTANT_ARGS"))),
    ("Max constant buffer size", Query(query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"))),
    ("Preferred constant buffer size (AMD)", Query(query!("CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD"))),
    ("Generic address space support", Query(query!("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT"))),
    ("Max size of kernel argument", Query(query!("CL_DEVICE_MAX_PARAMETER_SIZE"))),
    ("Max number of atomic counters", Query(query!("CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT"))),
    ("Queue properties", Flags(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), QUEUE)),
    ("Queue properties (on host)", Flags(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), QUEUE)),
    ("Device enqueue capabilities", Query(query!("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"))),
    ("Queue properties (on device)", Flags(query!("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES"), QUEUE)),
    ("Preferred size", Query(query!("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE"))),
    ("Max size", Query(query!("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE"))),
    ("Max queues on device", Query(query!("CL_DEVICE_MAX_ON_DEVICE_QUEUES"))),
    ("Max events on device", Query(query!("CL_DEVICE_MAX_ON_DEVICE_EVENTS"))),
    ("Device queue families", Query(query!("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"))),
    ("Command buffer capabilities", Query(query!("CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR"))),
    ("Required queue properties for command buffer", Flags(query!("CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR"), QUEUE)),
    ("Mutable dispatch capabilities", Query(query!("CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR"))),
    ("Terminate capability (1.2 define)", Query(query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x"))),
    ("Terminate capability (2.x and later)", Query(query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR"))),
    ("Controlled termination caps. (ARM)", Query(query!("CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM"))),
    ("Prefer user sync for interop", Query(query!("CL_DEVICE_PREFERRED_INTEROP_USER_SYNC"))),
    ("Number of simultaneous interops (Intel)", Query(query!("CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL"))),
    ("Simultaneous interops", Query(query!("CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL"))),
    ("Number of P2P devices (AMD)", Query(query!("CL_DEVICE_NUM_P2P_DEVICES_AMD"))),
    ("P2P devices (AMD)", Query(query!("CL_DEVICE_P2P_DEVICES_AMD"))),
    ("Profiling timer resolution", Query(query!("CL_DEVICE_PROFILING_TIMER_RESOLUTION"))),
    ("Profiling timer offset since Epoch (AMD)", Query(query!("CL_DEVICE_PROFILING_TIMER_OFFSET_AMD"))),
    ("Execution capabilities", Flags(query!("CL_DEVICE_EXECUTION_CAPABILITIES"), EXECUTION)),
    ("Non-uniform work-groups", Query(query!("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"))),
    ("Work-group collective functions", Query(query!("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"))),
    ("Sub-group independent forward progress", Query(query!("CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS"))),
    ("Thread trace supported (AMD)", Query(query!("CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD"))),
    ("Kernel execution timeout (NV)", Query(query!("CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV"))),
    ("Concurrent copy and kernel execution (NV)", Query(query!("CL_DEVICE_GPU_OVERLAP_NV"))),
    ("Number of async copy engines", Query(query!("CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV"))),
    ("Number of async queues (AMD)", Query(query!("CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD"))),
    ("Max real-time compute queues (AMD)", Query(query!("CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD"))),
    ("Max real-time compute units (AMD)", Query(query!("CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD"))),
    ("Scheduling controls (ARM)", Query(query!("CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM"))),
    ("Supported reg allocs (ARM)", Query(query!("CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM"))),
    ("Max warps/CU (ARM)", Query(query!("CL_DEVICE_MAX_WARP_COUNT_ARM"))),
    ("IL version", Query(query!("CL_DEVICE_IL_VERSION"))),
    ("ILs with version", Query(query!("CL_DEVICE_ILS_WITH_VERSION"))),
    ("SPIR versions", Query(query!("CL_DEVICE_SPIR_VERSIONS"))),
    ("printf() buffer size", Query(query!("CL_DEVICE_PRINTF_BUFFER_SIZE"))),
    ("Built-in kernels", Query(query!("CL_DEVICE_BUILT_IN_KERNELS"))),
    ("Built-in kernels with version", Query(query!("CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION"))),
    ("Motion Estimation accelerator version (Intel)", Query(query!("CL_DEVICE_ME_VERSION_INTEL"))),
    ("Device-side AVC Motion Estimation version", Query(query!("CL_DEVICE_AVC_ME_VERSION_INTEL"))),
    ("Supports texture sampler use", Query(query!("CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL"))),
    ("Supports preemption", Query(query!("CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL"))),

    // As earlier versions spell them.
    ("Platform Extensions' versions", Query(query!("CL_PLATFORM_EXTENSIONS_WITH_VERSION"))),
    ("Latest comfornace test passed", Query(query!("CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED"))),
    ("Available core IDs", CORE_IDS),
    ("NVIDIA Compute Capability", COMPUTE_CAPABILITY),
    ("GFXIP (AMD)", GRAPHICS_IP),
    ("Max work item size[0]", SIZE),
    ("Max work item size[1]", SIZE),
    ("Max work item size[2]", SIZE),
    ("Preferred work group size multiple", Query(query!("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"))),
    ("Free global memory (AMD)", Query(query!("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"))),
    ("Externa memory padding (QCOM)", Query(query!("CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM"))),
    ("Global Memory cache line", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE"))),
    ("Local memory syze", Query(query!("CL_DEVICE_LOCAL_MEM_SIZE"))),
    ("Local memory syze per CU (AMD)", Query(query!("CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD"))),
    ("Queue properties support", Flags(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), QUEUE)),
    ("Terminate capability", Query(query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR"))),
    ("Terminate capability (2.x define)", Query(query!("CL_DEVICE_TERMINATE_CAPABILITY_KHR"))),
    ("Number of simulataneous interops (Intel)", Query(query!("CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL"))),
    ("Simulataneous interops", Query(query!("CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL"))),
    ("Number of async copy engines (NV)", Query(query!("CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV"))),
    ("Number of offline devices (AMD)", AbsentDevices),
];

/// NVIDIA's slot holds the device in its upper bits and the function in its lower three.
fn nvidia_topology(text: &str) -> Option<Vec<Fact>> {
    let [domain, bus, device, function] = values::pci_address(text)?.map(u64::from);
    let mut facts = vec![
        Fact::number(query!("CL_DEVICE_PCI_BUS_ID_NV"), bus),
        Fact::number(query!("CL_DEVICE_PCI_SLOT_ID_NV"), device << 3 | function),
    ];
    let has_domain = text.matches(':').count() == 2;
    if has_domain {
        facts.push(Fact::number(query!("CL_DEVICE_PCI_DOMAIN_ID_NV"), domain));
    }
    Some(facts)
}

/// clinfo prints the width of 2D images here by mistake, so only the height is this query's.
fn planar_height(text: &str) -> Option<Vec<Fact>> {
    let (_, height) = text.split_once('x')?;
    let fact = read_value(query!("CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL"), height)?;
    Some(vec![fact])
}

fn core_ids(text: &str) -> Option<Vec<Fact>> {
    let id = query!("CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM");
    Some(vec![Fact::number(id, bit_mask(text)?)])
}

fn job_slots(text: &str) -> Option<Vec<Fact>> {
    let id = query!("CL_DEVICE_JOB_SLOTS_ARM");
    Some(vec![Fact::number(id, bit_mask(text)?)])
}

/// The number whose set bits are at the positions in a text such as `0-3, 8`.
fn bit_mask(text: &str) -> Option<u64> {
    let mut mask = 0;
    for range in text.split(',').map(str::trim) {
        let (lowest, highest) = range.split_once('-').unwrap_or((range, range));
        for position in lowest.parse().ok()?..=highest.parse().ok()? {
            mask |= 1_u64.checked_shl(position)?;
        }
    }
    Some(mask)
}
