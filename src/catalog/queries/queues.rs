//! How commands reach a device, and how it works with other APIs and devices.

use crate::catalog::Combine::{Any, Highest, Lowest, Never, Same, Shared};
use crate::catalog::Condition::{Gpu, Nonzero, Revision};
use crate::catalog::Variation::PerUnit;
use crate::catalog::Width::U32;
use crate::catalog::constants::{
    ARM_TERMINATION, COMMAND_BUFFER_CAPABILITIES, DEVICE_ENQUEUE,
    EARLY_COMMAND_BUFFER_CAPABILITIES, IMG_SCHEDULING, INTEROP_APIS, MEMORY_HANDLES,
    MUTABLE_DISPATCH_FIELDS, QUEUE_PROPERTIES, SEMAPHORE_HANDLES, SEMAPHORE_TYPES, TERMINATION,
};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit, Version};

#[rustfmt::skip]
pub static QUEUES: Section = Section { title: "Queues", scope: Scope::Device, queries: &[
    row(0x102A, "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", Kind::Bits(&QUEUE_PROPERTIES), Shared, "Queue properties",
        "What you can ask for when creating a command queue on the host.")
        .aliases(&["CL_DEVICE_QUEUE_PROPERTIES"]).since(1, 0).synonyms(&["streams", "out-of-order", "profiling"]),
    row(0x1025, "CL_DEVICE_PROFILING_TIMER_RESOLUTION", Kind::SIZE, Highest, "Profiling resolution",
        "The tick of the clock that times events; nothing shorter can be measured.")
        .since(1, 0).unit(Unit::Nanoseconds),
    row(0x4036, "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", Kind::ULONG, Never, "Profiling timer offset",
        "Add this to an event's time to get the time since 1970.")
        .extensions(&["cl_amd_device_attribute_query"]).unit(Unit::Nanoseconds).varies(PerUnit),
    row(0x4005, "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", Kind::Bool, Any, "Kernel time limit",
        "If so, a watchdog ends long kernels, usually because the GPU drives a display.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["watchdog", "tdr"]),
    row(0x4004, "CL_DEVICE_GPU_OVERLAP_NV", Kind::Bool, Shared, "Copy while computing",
        "Whether a transfer can run at the same time as a kernel.").extensions(&["cl_nv_device_attribute_query"]),
    row(0x4007, "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", Kind::UINT, Lowest, "Copy engines",
        "With two or more, transfers in both directions can overlap a kernel.")
        .extensions(&["cl_nv_device_attribute_query"]).synonyms(&["dma"]),
    row(0x404C, "CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", Kind::UINT, Lowest, "Asynchronous queues",
        "Hardware queues that can feed the GPU side by side.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x404D, "CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", Kind::UINT, Lowest, "Max real-time queues",
        "How many queues can have compute units reserved for them.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x404E, "CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", Kind::UINT, Lowest, "Max real-time units",
        "How many compute units can be reserved for real-time queues.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x418B, "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", Kind::QueueFamilies, Same, "Queue families",
        "The kinds of engine, such as compute and copy, that a queue can be tied to.")
        .extensions(&["cl_intel_command_queue_families"]),
    row(0x41E0, "CL_DEVICE_JOB_SLOTS_ARM", Kind::UINT, Same, "Job slots",
        "A bit for each hardware slot that a queue can send its work to.")
        .extensions(&["cl_arm_job_slot_selection"]).unit(Unit::Hex),
    row(0x4222, "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG", Kind::Bits(&IMG_SCHEDULING), Shared,
        "Scheduling controls (IMG)",
        "The ways to choose the order in which work-groups run.").extensions(&["cl_img_scheduling_controls"]),
    row(0x1070, "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", Kind::Bits(&DEVICE_ENQUEUE), Shared, "Device-side enqueue",
        "Whether a kernel can launch other kernels without the host.")
        .since(3, 0).synonyms(&["dynamic parallelism", "nested parallelism"]),
    row(0x40DB, "CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG", Kind::Bits(&DEVICE_ENQUEUE), Shared,
        "Enqueue when protected",
        "The device-side enqueue left to a context with work-group protection.")
        .extensions(&["cl_img_safety_mechanisms"]),
    row(0x104E, "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", Kind::Bits(&QUEUE_PROPERTIES), Shared,
        "Device queue properties",
        "What you can ask for when creating a queue that kernels fill.").since(2, 0),
    row(0x104F, "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", Kind::UINT, Lowest, "Best device queue size",
        "Keep a queue that kernels fill within this size for speed.").since(2, 0).unit(Unit::Bytes),
    row(0x1050, "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", Kind::UINT, Lowest, "Max device queue size",
        "No queue that kernels fill can be larger.").since(2, 0).unit(Unit::Bytes),
    row(0x1051, "CL_DEVICE_MAX_ON_DEVICE_QUEUES", Kind::UINT, Lowest, "Max device queues",
        "How many queues that kernels fill one context can have on this device.").since(2, 0),
    row(0x1052, "CL_DEVICE_MAX_ON_DEVICE_EVENTS", Kind::UINT, Lowest, "Max device events",
        "How many events a queue that kernels fill can have in use.").since(2, 0),
    row(0x12A9, "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", Kind::Bits(&COMMAND_BUFFER_CAPABILITIES), Shared,
        "Command buffers",
        "What commands that are recorded once and replayed can do.")
        .extensions(&["cl_khr_command_buffer"])
        .earlier_layout("cl_khr_command_buffer", Version::new(0, 9, 6), Kind::Bits(&EARLY_COMMAND_BUFFER_CAPABILITIES))
        .synonyms(&["graphs"]),
    row(0x12AA, "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", Kind::Bits(&QUEUE_PROPERTIES), Any,
        "Command buffers require",
        "The properties that a queue must have to record a command buffer.").extensions(&["cl_khr_command_buffer"]),
    row(0x129A, "CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", Kind::Bits(&QUEUE_PROPERTIES), Shared,
        "Command buffers allow",
        "The properties that a queue may have and still record a command buffer.")
        .extensions(&["cl_khr_command_buffer"]).condition(Revision("cl_khr_command_buffer", Version::new(0, 9, 6))),
    row(0x12B0, "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", Kind::Bits(&MUTABLE_DISPATCH_FIELDS), Shared,
        "Mutable dispatch",
        "What can be changed in a recorded kernel launch between replays.")
        .extensions(&["cl_khr_command_buffer_mutable_dispatch"]),
    row(0x12AB, "CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR", Kind::UINT, Lowest, "Command buffer peer count",
        "How many devices this one can synchronize with in a command buffer, without the host.")
        .extensions(&["cl_khr_command_buffer_multi_device"]),
    row(0x12AC, "CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR", Kind::Devices, Never, "Command buffer peers",
        "The devices that this one can synchronize with in a command buffer, without the host.")
        .extensions(&["cl_khr_command_buffer_multi_device"]).varies(PerUnit)
        .condition(Nonzero("CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR")),
    row(0x2031, "CL_DEVICE_TERMINATE_CAPABILITY_KHR", Kind::Bits(&TERMINATION), Shared, "Context termination",
        "Whether clTerminateContextKHR can abandon work that is under way.").extensions(&["cl_khr_terminate_context"]),
    row(0x200F, "CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x", Kind::Bits(&TERMINATION), Shared, "Context termination (1.x)",
        "The same question under the number that the headers of OpenCL 1.2 gave it.")
        .extensions(&["cl_khr_terminate_context"]),
    row(0x41EE, "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM", Kind::Bits(&ARM_TERMINATION), Shared,
        "Kernel self-termination",
        "How a kernel can stop all of its own work-items early.").extensions(&["cl_arm_controlled_kernel_termination"]),
]};

#[rustfmt::skip]
pub static INTEROP: Section = Section { title: "Interop", scope: Scope::Device, queries: &[
    row(0x1048, "CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", Kind::Bool, Any, "Prefers manual sync",
        "If so, it is best to synchronize objects shared with OpenGL or Direct3D yourself.").since(1, 2),
    row(0x204F, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", Kind::Enums(&MEMORY_HANDLES, U32), Shared,
        "External memory import",
        "Handles through which another API's memory can be used without a copy.")
        .extensions(&["cl_khr_external_memory"]),
    row(0x2052, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
        Kind::Enums(&MEMORY_HANDLES, U32), Shared, "Linear image import",
        "Handles whose images are taken to lie row by row, unless something says otherwise.")
        .extensions(&["cl_khr_external_memory"]),
    row(0x204C, "CL_DEVICE_SEMAPHORE_TYPES_KHR", Kind::Enums(&SEMAPHORE_TYPES, U32), Shared, "Semaphore types",
        "The kinds of semaphore that queues can signal and wait for.").extensions(&["cl_khr_semaphore"]),
    row(0x204D, "CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", Kind::Enums(&SEMAPHORE_HANDLES, U32), Shared,
        "Semaphore import",
        "Handles through which another API's semaphore can be used here.").extensions(&["cl_khr_external_semaphore"]),
    row(0x204E, "CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", Kind::Enums(&SEMAPHORE_HANDLES, U32), Shared,
        "Semaphore export",
        "Handles through which a semaphore can be given to another API.").extensions(&["cl_khr_external_semaphore"]),
    row(0x4105, "CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL", Kind::UINT, Same, "Interop set count",
        "How many combinations of graphics and video APIs a context can share with.")
        .extensions(&["cl_intel_simultaneous_sharing"]),
    row(0x4104, "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", Kind::Enums(&INTEROP_APIS, U32), Same, "Interop sets",
        "The combinations of graphics and video APIs that one context can share with.")
        .extensions(&["cl_intel_simultaneous_sharing"]).condition(Nonzero("CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL")),
    row(0x4088, "CL_DEVICE_NUM_P2P_DEVICES_AMD", Kind::UINT, Never, "Peer count",
        "How many other GPUs this one can copy to without going through host memory.")
        .extensions(&["cl_amd_copy_buffer_p2p"]).varies(PerUnit),
    row(0x4089, "CL_DEVICE_P2P_DEVICES_AMD", Kind::Devices, Never, "Peers",
        "The GPUs that this one can copy to without going through host memory.")
        .extensions(&["cl_amd_copy_buffer_p2p"]).varies(PerUnit).condition(Nonzero("CL_DEVICE_NUM_P2P_DEVICES_AMD")),
]};
