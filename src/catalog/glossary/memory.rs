//! Constants for buffers, pipes and shared memory.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("cl_mem_flags", Some("OpenCL 1.0"), &[
        ("1 << 3", "CL_MEM_USE_HOST_PTR", "Use the given host memory as the storage; the device may cache it."),
        ("1 << 4", "CL_MEM_ALLOC_HOST_PTR", "Allocate memory that the host can reach, which often makes mapping fast."),
        ("1 << 5", "CL_MEM_COPY_HOST_PTR", "Start with a copy of the given host memory."),
    ]),
    family("cl_mem_flags", Some("OpenCL 1.2"), &[
        ("1 << 7", "CL_MEM_HOST_WRITE_ONLY", "The host will only write the object."),
        ("1 << 8", "CL_MEM_HOST_READ_ONLY", "The host will only read the object."),
        ("1 << 9", "CL_MEM_HOST_NO_ACCESS", "The host will neither read nor write the object."),
    ]),
    family("cl_mem_flags", Some("cl_ext_immutable_memory_objects"), &[
        ("1 << 6", "CL_MEM_IMMUTABLE_EXT", "Nothing may change the object once it is made."),
    ]),
    family("cl_mem_flags", Some("cl_intel_mem_force_host_memory"), &[
        ("1 << 20", "CL_MEM_FORCE_HOST_MEMORY_INTEL", "Keep the object in host memory."),
    ]),
    family("cl_mem_flags", Some("cl_intel_planar_yuv"), &[
        ("1 << 24", "CL_MEM_NO_ACCESS_INTEL", "Kernels will not use the planar image itself, only its planes."),
        ("1 << 25", "CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL", "Planes may have access flags that their image lacks."),
    ]),
    family("cl_mem_flags", Some("cl_img_cached_allocations"), &[
        ("1 << 26", "CL_MEM_USE_UNCACHED_CPU_MEMORY_IMG", "Use memory that the CPU does not cache."),
        ("1 << 27", "CL_MEM_USE_CACHED_CPU_MEMORY_IMG", "Use memory that the CPU caches."),
    ]),
    family("cl_mem_flags", Some("cl_img_use_gralloc_ptr"), &[
        ("1 << 28", "CL_MEM_USE_GRALLOC_PTR_IMG", "The host pointer is an Android gralloc buffer."),
    ]),
    family("cl_mem_flags", Some("cl_qcom_ext_host_ptr"), &[
        ("1 << 29", "CL_MEM_EXT_HOST_PTR_QCOM", "The host pointer is a struct that describes the memory."),
    ]),
    family("cl_mem_flags", Some("cl_arm_protected_memory_allocation"), &[
        ("1 << 36", "CL_MEM_PROTECTED_ALLOC_ARM", "Allocate protected memory, which the host can't read."),
    ]),
    family("cl_mem_flags", None, &[
        ("1 << 21", "CL_MEM_RESERVED21_INTEL", "Reserved by Intel."),
        ("1 << 22", "CL_MEM_RESERVED22_INTEL", "Reserved by Intel."),
        ("1 << 32", "CL_MEM_RESERVED0_ARM", "Reserved by Arm."),
        ("1 << 33", "CL_MEM_RESERVED1_ARM", "Reserved by Arm."),
        ("1 << 34", "CL_MEM_RESERVED2_ARM", "Reserved by Arm."),
        ("1 << 35", "CL_MEM_RESERVED3_ARM", "Reserved by Arm."),
        ("1 << 37", "CL_MEM_RESERVED0_QCOM", "Reserved by Qualcomm."),
        ("1 << 38", "CL_MEM_RESERVED1_QCOM", "Reserved by Qualcomm."),
        ("1 << 39", "CL_MEM_RESERVED2_QCOM", "Reserved by Qualcomm."),
        ("1 << 40", "CL_MEM_RESERVED3_QCOM", "Reserved by Qualcomm."),
    ]),
    family("cl_mem_properties", Some("cl_khr_external_memory"), &[
        ("0x2051", "CL_MEM_DEVICE_HANDLE_LIST_KHR", "Starts the list of devices that may use imported memory."),
        ("0", "CL_MEM_DEVICE_HANDLE_LIST_END_KHR", "Ends the list of devices that may use imported memory."),
    ]),
    family("cl_mem_properties", Some("cl_img_mem_properties"), &[
        ("0x40D7", "CL_MEM_ALLOC_FLAGS_IMG", "Flags for where and how the memory is allocated."),
    ]),
    family("cl_mem_properties", Some("cl_intel_create_mem_object_properties"), &[
        ("0x4218", "CL_MEM_LOCALLY_UNCACHED_RESOURCE_INTEL", "Asks that the device not cache the object."),
        ("0x4219", "CL_MEM_DEVICE_ID_INTEL", "The device that the object is meant for."),
    ]),
    family("cl_mem_properties", Some("cl_ext_buffer_device_address"), &[
        ("0x5000", "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT", "Gives the buffer a fixed address on each device."),
    ]),
    family("cl_mem_properties_intel", Some("cl_intel_unified_shared_memory"), &[
        ("0x4195", "CL_MEM_ALLOC_FLAGS_INTEL", "Flags for where and how the memory is allocated."),
    ]),
    family("cl_mem_properties_intel", Some("cl_intel_mem_alloc_buffer_location"), &[
        ("0x419E", "CL_MEM_ALLOC_BUFFER_LOCATION_INTEL", "Which of the device's kinds of global memory to use."),
    ]),
    family("cl_mem_properties_intel", Some("cl_intel_mem_channel_property"), &[
        ("0x4213", "CL_MEM_CHANNEL_INTEL", "Which memory channel to put the buffer on."),
    ]),
    family("cl_mem_object_type", Some("OpenCL 1.0"), &[
        ("0x10F0", "CL_MEM_OBJECT_BUFFER", "A plain run of bytes."),
    ]),
    family("cl_mem_object_type", Some("OpenCL 2.0"), &[
        ("0x10F7", "CL_MEM_OBJECT_PIPE", "A first-in, first-out queue of packets between kernels."),
    ]),
    family("cl_buffer_create_type", Some("OpenCL 1.1"), &[
        ("0x1220", "CL_BUFFER_CREATE_TYPE_REGION", "A sub-buffer is given by its offset and size."),
    ]),
    family("cl_map_flags", Some("OpenCL 1.0"), &[
        ("1 << 0", "CL_MAP_READ", "The host will read the mapped region."),
        ("1 << 1", "CL_MAP_WRITE", "The host will change the mapped region."),
    ]),
    family("cl_map_flags", Some("OpenCL 1.2"), &[
        ("1 << 2", "CL_MAP_WRITE_INVALIDATE_REGION",
            "The host will overwrite the region, so its contents need no copy."),
    ]),
    family("cl_mem_migration_flags", Some("OpenCL 1.2"), &[
        ("1 << 0", "CL_MIGRATE_MEM_OBJECT_HOST", "Move the objects to the host."),
        ("1 << 1", "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED", "Move the objects without their contents."),
    ]),
    family("cl_mem_migration_flags", Some("cl_ext_migrate_memobject"), &[
        ("1 << 0", "CL_MIGRATE_MEM_OBJECT_HOST_EXT", "Move the objects to the host."),
    ]),
    family("clGetMemObjectInfo", Some("OpenCL 1.0"), &[
        ("0x1100", "CL_MEM_TYPE", "Asks whether the object is a buffer, an image or a pipe."),
        ("0x1101", "CL_MEM_FLAGS", "Asks for the flags that the object was made with."),
        ("0x1102", "CL_MEM_SIZE", "Asks for the object's size in bytes."),
        ("0x1103", "CL_MEM_HOST_PTR", "Asks for the pointer given with CL_MEM_USE_HOST_PTR."),
        ("0x1104", "CL_MEM_MAP_COUNT", "Asks how many mappings of the object are open."),
        ("0x1105", "CL_MEM_REFERENCE_COUNT", "Asks how often the object is retained."),
        ("0x1106", "CL_MEM_CONTEXT", "Asks for the object's context."),
    ]),
    family("clGetMemObjectInfo", Some("OpenCL 1.1"), &[
        ("0x1107", "CL_MEM_ASSOCIATED_MEMOBJECT", "Asks for the object that this one is laid over."),
        ("0x1108", "CL_MEM_OFFSET", "Asks where a sub-buffer starts in its parent."),
    ]),
    family("clGetMemObjectInfo", Some("OpenCL 2.0"), &[
        ("0x1109", "CL_MEM_USES_SVM_POINTER", "Asks whether the buffer lies in shared virtual memory."),
    ]),
    family("clGetMemObjectInfo", Some("cl_arm_shared_virtual_memory"), &[
        ("0x40B7", "CL_MEM_USES_SVM_POINTER_ARM", "Asks whether the buffer lies in shared virtual memory."),
    ]),
    family("clGetMemObjectInfo", Some("OpenCL 3.0"), &[
        ("0x110A", "CL_MEM_PROPERTIES", "Asks for the properties that the object was made with."),
    ]),
    family("clGetMemObjectInfo", Some("cl_ext_buffer_device_address"), &[
        ("0x5001", "CL_MEM_DEVICE_ADDRESS_EXT", "Asks for the buffer's address on each device."),
    ]),
    family("clGetMemObjectInfo", Some("cl_khr_dx9_media_sharing"), &[
        ("0x2028", "CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR", "Asks for the kind of adapter behind the object."),
        ("0x2029", "CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR", "Asks for the DirectX 9 surface behind the object."),
    ]),
    family("clGetMemObjectInfo", Some("cl_khr_d3d10_sharing"), &[
        ("0x4015", "CL_MEM_D3D10_RESOURCE_KHR", "Asks for the Direct3D 10 resource behind the object."),
    ]),
    family("clGetMemObjectInfo", Some("cl_khr_d3d11_sharing"), &[
        ("0x401E", "CL_MEM_D3D11_RESOURCE_KHR", "Asks for the Direct3D 11 resource behind the object."),
    ]),
    family("clGetMemObjectInfo", Some("cl_intel_dx9_media_sharing"), &[
        ("0x4027", "CL_MEM_DX9_RESOURCE_INTEL", "Asks for the DirectX 9 resource behind the object."),
        ("0x4074", "CL_MEM_DX9_SHARED_HANDLE_INTEL", "Asks for the shared handle of that DirectX 9 resource."),
    ]),
    family("clGetMemObjectInfo", Some("cl_intel_va_api_media_sharing"), &[
        ("0x4098", "CL_MEM_VA_API_MEDIA_SURFACE_INTEL", "Asks for the VA-API surface behind the object."),
    ]),
    family("clGetPipeInfo", Some("OpenCL 2.0"), &[
        ("0x1120", "CL_PIPE_PACKET_SIZE", "Asks for the bytes in one packet."),
        ("0x1121", "CL_PIPE_MAX_PACKETS", "Asks how many packets the pipe holds."),
    ]),
    family("clGetPipeInfo", Some("OpenCL 3.0"), &[
        ("0x1122", "CL_PIPE_PROPERTIES", "Asks for the properties that the pipe was made with."),
    ]),
    family("cl_svm_mem_flags", Some("OpenCL 2.0"), &[
        ("1 << 10", "CL_MEM_SVM_FINE_GRAIN_BUFFER", "Host and device share the memory without mapping."),
        ("1 << 11", "CL_MEM_SVM_ATOMICS", "Atomics on the memory work between host and device."),
    ]),
    family("cl_svm_mem_flags", Some("cl_arm_shared_virtual_memory"), &[
        ("1 << 10", "CL_MEM_SVM_FINE_GRAIN_BUFFER_ARM", "Host and device share the memory without mapping."),
        ("1 << 11", "CL_MEM_SVM_ATOMICS_ARM", "Atomics on the memory work between host and device."),
    ]),
    family("cl_svm_alloc_properties_khr", Some("cl_khr_unified_svm"), &[
        ("0x2078", "CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR", "The device that the memory is for."),
        ("0x2079", "CL_SVM_ALLOC_ACCESS_FLAGS_KHR", "The ways in which the memory will not be used."),
        ("0x207A", "CL_SVM_ALLOC_ALIGNMENT_KHR", "The least alignment, in bytes."),
    ]),
    family("cl_svm_alloc_properties_khr", Some("cl_img_unified_svm_external_memory_dma_buf"), &[
        ("0x4220", "CL_SVM_ALLOC_EXTERNAL_MEMORY_DMA_BUF_VIRTUAL_ADDRESS_IMG", "The address for an imported dma-buf."),
        ("0x4221", "CL_SVM_ALLOC_EXTERNAL_MEMORY_DMA_BUF_IMG", "The dma-buf to import."),
    ]),
    family("cl_svm_alloc_access_flags_khr", Some("cl_khr_unified_svm"), &[
        ("1 << 0", "CL_SVM_ALLOC_ACCESS_HOST_NOREAD_KHR", "The host will not read the memory."),
        ("1 << 1", "CL_SVM_ALLOC_ACCESS_HOST_NOWRITE_KHR", "The host will not write the memory."),
        ("1 << 8", "CL_SVM_ALLOC_ACCESS_DEVICE_NOREAD_KHR", "Kernels will not read the memory."),
        ("1 << 9", "CL_SVM_ALLOC_ACCESS_DEVICE_NOWRITE_KHR", "Kernels will not write the memory."),
    ]),
    family("clGetSVMPointerInfoKHR", Some("cl_khr_unified_svm"), &[
        ("0x2088", "CL_SVM_INFO_TYPE_INDEX_KHR", "Asks which of the platform's SVM types the allocation has."),
        ("0x2089", "CL_SVM_INFO_CAPABILITIES_KHR", "Asks what can be done with the allocation."),
        ("0x208A", "CL_SVM_INFO_PROPERTIES_KHR", "Asks for the properties that it was made with."),
        ("0x208B", "CL_SVM_INFO_ACCESS_FLAGS_KHR", "Asks for the allocation's access flags."),
        ("0x419B", "CL_SVM_INFO_BASE_PTR_KHR", "Asks where the allocation starts."),
        ("0x419C", "CL_SVM_INFO_SIZE_KHR", "Asks for the allocation's size in bytes."),
        ("0x419D", "CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR", "Asks which device the allocation is for."),
    ]),
    family("cl_mem_alloc_flags_intel", Some("cl_intel_unified_shared_memory"), &[
        ("1 << 0", "CL_MEM_ALLOC_WRITE_COMBINED_INTEL", "Favour writes by the host, at the cost of its reads."),
        ("1 << 1", "CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL", "Shared memory should start on the device."),
        ("1 << 2", "CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL", "Shared memory should start on the host."),
    ]),
    family("clGetMemAllocInfoINTEL", Some("cl_intel_unified_shared_memory"), &[
        ("0x419A", "CL_MEM_ALLOC_TYPE_INTEL", "Asks whether a pointer is to host, device or shared memory."),
        ("0x419B", "CL_MEM_ALLOC_BASE_PTR_INTEL", "Asks where the allocation starts."),
        ("0x419C", "CL_MEM_ALLOC_SIZE_INTEL", "Asks for the allocation's size in bytes."),
        ("0x419D", "CL_MEM_ALLOC_DEVICE_INTEL", "Asks which device the allocation is for."),
    ]),
    family("cl_unified_shared_memory_type_intel", Some("cl_intel_unified_shared_memory"), &[
        ("0x4196", "CL_MEM_TYPE_UNKNOWN_INTEL", "The pointer is not to unified shared memory."),
        ("0x4197", "CL_MEM_TYPE_HOST_INTEL", "Memory that stays on the host."),
        ("0x4198", "CL_MEM_TYPE_DEVICE_INTEL", "Memory that stays on one device."),
        ("0x4199", "CL_MEM_TYPE_SHARED_INTEL", "Memory that migrates between host and devices."),
    ]),
    family("cl_mem_ext_host_ptr.allocation_type", Some("cl_qcom_ion_host_ptr"), &[
        ("0x40A8", "CL_MEM_ION_HOST_PTR_QCOM", "The memory comes from Android's ION allocator."),
    ]),
    family("cl_mem_ext_host_ptr.allocation_type", Some("cl_qcom_android_native_buffer_host_ptr"), &[
        ("0x40C6", "CL_MEM_ANDROID_NATIVE_BUFFER_HOST_PTR_QCOM", "The memory is an Android native buffer."),
    ]),
    family("cl_mem_ext_host_ptr.host_cache_policy", Some("cl_qcom_ext_host_ptr"), &[
        ("0x40A4", "CL_MEM_HOST_UNCACHED_QCOM", "The host does not cache the memory."),
        ("0x40A5", "CL_MEM_HOST_WRITEBACK_QCOM", "The host caches reads and writes."),
        ("0x40A6", "CL_MEM_HOST_WRITETHROUGH_QCOM", "The host caches the memory and writes to it at once."),
        ("0x40A7", "CL_MEM_HOST_WRITE_COMBINING_QCOM", "The host gathers its writes into bursts."),
    ]),
    family("cl_mem_ext_host_ptr.host_cache_policy", Some("cl_qcom_ext_host_ptr_iocoherent"), &[
        ("0x40A9", "CL_MEM_HOST_IOCOHERENT_QCOM", "The GPU sees what is in the host's caches."),
    ]),
    family("clImportMemoryARM", Some("cl_arm_import_memory"), &[
        ("0x40B2", "CL_IMPORT_TYPE_ARM", "The kind of memory to import."),
    ]),
    family("clImportMemoryARM", Some("cl_arm_import_memory_host"), &[
        ("0x40B3", "CL_IMPORT_TYPE_HOST_ARM", "Import ordinary memory of this process."),
    ]),
    family("clImportMemoryARM", Some("cl_arm_import_memory_dma_buf"), &[
        ("0x40B4", "CL_IMPORT_TYPE_DMA_BUF_ARM", "Import a Linux dma-buf."),
        ("0x41E3", "CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM",
            "Whether the driver keeps a dma-buf in step with the host's view."),
    ]),
    family("clImportMemoryARM", Some("cl_arm_import_memory_protected"), &[
        ("0x40B5", "CL_IMPORT_TYPE_PROTECTED_ARM", "Whether the imported memory is protected."),
    ]),
    family("clImportMemoryARM", Some("cl_arm_import_memory_android_hardware_buffer"), &[
        ("0x41E2", "CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM", "Import an AHardwareBuffer."),
        ("0x41EF", "CL_IMPORT_ANDROID_HARDWARE_BUFFER_PLANE_INDEX_ARM",
            "Which plane of the hardware buffer to import."),
        ("0x41F0", "CL_IMPORT_ANDROID_HARDWARE_BUFFER_LAYER_INDEX_ARM",
            "Which layer of the hardware buffer to import."),
        ("SIZE_MAX", "CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM", "As a size: import all of the allocation."),
    ]),
];
