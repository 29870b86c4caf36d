//! Constants that describe queues, command buffers and scheduling.

use crate::catalog::constant::{Group, constant};

#[rustfmt::skip]
pub static QUEUE_PROPERTIES: Group = Group::bits("cl_command_queue_properties", "OpenCL 1.0", &[
    constant(1 << 0, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "out-of-order",
        "Commands may run in any order that their events allow."),
    constant(1 << 1, "CL_QUEUE_PROFILING_ENABLE", "profiling",
        "Events record when their commands were queued, started and ended."),
    constant(1 << 2, "CL_QUEUE_ON_DEVICE", "on device", "Kernels fill the queue, not the host.").added_by("OpenCL 2.0"),
    constant(1 << 3, "CL_QUEUE_ON_DEVICE_DEFAULT", "default on device",
        "The queue is the one that get_default_queue() gives to kernels.").added_by("OpenCL 2.0"),
    constant(1 << 29, "CL_QUEUE_NO_SYNC_OPERATIONS_INTEL", "no sync operations",
        "The queue gives up synchronizing operations to be faster.").added_by("cl_intel_queue_no_sync_operations"),
    constant(1 << 31, "CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL", "on the calling thread",
        "Commands run on the host thread that enqueues them.").added_by("cl_intel_exec_by_local_thread"),
]);

#[rustfmt::skip]
pub static QUEUE_CAPABILITIES: Group =
    Group::bits("cl_command_queue_capabilities_intel", "cl_intel_command_queue_families", &[
    constant(0, "CL_QUEUE_DEFAULT_CAPABILITIES_INTEL", "everything",
        "The queue can do all that an ordinary queue can."),
    constant(1 << 0, "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL", "own events",
        "Commands can make events for use in the same queue."),
    constant(1 << 1, "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL", "cross-queue events",
        "Commands can make events for use in other queues."),
    constant(1 << 2, "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL", "own waits",
        "Commands can wait for events of the same queue."),
    constant(1 << 3, "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL", "cross-queue waits",
        "Commands can wait for events of other queues."),
    constant(1 << 8, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL", "transfer buffers",
        "The queue can read, write and copy buffers."),
    constant(1 << 9, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL", "transfer rectangles",
        "The queue can read, write and copy rectangles of buffers."),
    constant(1 << 10, "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL", "map buffers", "The queue can map and unmap buffers."),
    constant(1 << 11, "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL", "fill buffers",
        "The queue can fill buffers with a pattern."),
    constant(1 << 12, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL", "transfer images",
        "The queue can read, write and copy images."),
    constant(1 << 13, "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL", "map images", "The queue can map and unmap images."),
    constant(1 << 14, "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL", "fill images",
        "The queue can fill images with a colour."),
    constant(1 << 15, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL", "buffer to image",
        "The queue can copy a buffer into an image."),
    constant(1 << 16, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL", "image to buffer",
        "The queue can copy an image into a buffer."),
    constant(1 << 24, "CL_QUEUE_CAPABILITY_MARKER_INTEL", "markers", "The queue takes markers."),
    constant(1 << 25, "CL_QUEUE_CAPABILITY_BARRIER_INTEL", "barriers", "The queue takes barriers."),
    constant(1 << 26, "CL_QUEUE_CAPABILITY_KERNEL_INTEL", "kernels", "The queue runs kernels."),
]);

#[rustfmt::skip]
pub static DEVICE_ENQUEUE: Group = Group::bits("cl_device_device_enqueue_capabilities", "OpenCL 3.0", &[
    constant(1 << 0, "CL_DEVICE_QUEUE_SUPPORTED", "supported",
        "Kernels can launch kernels through queues on the device."),
    constant(1 << 1, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT", "replaceable default queue",
        "The host can change which queue kernels get by default."),
]);

/// The last of these was withdrawn in revision 0.9.6.
#[rustfmt::skip]
pub static EARLY_COMMAND_BUFFER_CAPABILITIES: Group =
    Group::bits("cl_device_command_buffer_capabilities_khr", "cl_khr_command_buffer", &[
    constant(1 << 0, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "printf", "Recorded kernels may call printf."),
    constant(1 << 1, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "device-side enqueue",
        "Recorded kernels may launch other kernels."),
    constant(1 << 2, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR", "simultaneous use",
        "A command buffer can be enqueued again before it has finished.")
        .added_by("cl_khr_command_buffer_mutable_dispatch"),
    constant(1 << 4, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR", "several queues",
        "One command buffer can record to several queues.").added_by("cl_khr_command_buffer_multi_device"),
    constant(1 << 3, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", "out-of-order",
        "Out-of-order queues can record; a query of its own says so since revision 0.9.6."),
]);

pub static COMMAND_BUFFER_CAPABILITIES: Group = Group {
    constants: EARLY_COMMAND_BUFFER_CAPABILITIES
        .constants
        .split_last()
        .unwrap()
        .1,
    ..EARLY_COMMAND_BUFFER_CAPABILITIES
};

#[rustfmt::skip]
pub static PLATFORM_COMMAND_BUFFER_CAPABILITIES: Group =
    Group::bits("cl_platform_command_buffer_capabilities_khr", "cl_khr_command_buffer_multi_device", &[
    constant(1 << 0, "CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR", "universal sync",
        "Recorded commands can wait for those of any queue."),
    constant(1 << 1, "CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR", "remap queues",
        "A command buffer can be copied for other queues."),
    constant(1 << 2, "CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR", "automatic remap",
        "The driver can choose the queue for each copied command."),
]);

#[rustfmt::skip]
pub static MUTABLE_DISPATCH_FIELDS: Group =
    Group::bits("cl_mutable_dispatch_fields_khr", "cl_khr_command_buffer_mutable_dispatch", &[
    constant(1 << 0, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR", "global offset",
        "A recorded launch's global offset can be changed."),
    constant(1 << 1, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR", "global size",
        "A recorded launch's global size can be changed."),
    constant(1 << 2, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR", "local size",
        "A recorded launch's local size can be changed."),
    constant(1 << 3, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR", "arguments", "A recorded launch's arguments can be changed."),
    constant(1 << 4, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR", "execution info",
        "What clSetKernelExecInfo set for a recorded launch can be changed."),
]);

#[rustfmt::skip]
pub static ARM_SCHEDULING: Group =
    Group::bits("cl_device_scheduling_controls_capabilities_arm", "cl_arm_scheduling_controls", &[
    constant(1 << 0, "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM", "kernel batching",
        "A queue can choose whether kernels are sent in batches."),
    constant(1 << 1, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM", "batch size",
        "A kernel can set how many work-groups go to a core at once."),
    constant(1 << 2, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM", "batch size modifier",
        "A kernel can scale the batch size that the driver chose."),
    constant(1 << 3, "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM", "deferred flush",
        "A queue can leave the work of flushing to another thread."),
    constant(1 << 4, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM", "register allocation",
        "A build option sets the registers for each work-item."),
    constant(1 << 5, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM", "warp throttling",
        "A kernel can limit its warps on each core."),
    constant(1 << 6, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM", "batch queue size",
        "A kernel can limit the batches that wait on each core."),
    constant(1 << 7, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM", "compute unit limit",
        "A queue can limit how many cores it uses."),
]);

#[rustfmt::skip]
pub static IMG_SCHEDULING: Group =
    Group::bits("cl_device_scheduling_controls_capabilities_img", "cl_img_scheduling_controls", &[
    constant(1 << 0, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG", "linear order",
        "Work-groups can be started row by row."),
    constant(1 << 1, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG", "Morton order",
        "Work-groups can be started along a Z-shaped curve."),
    constant(1 << 2, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG", "2D Morton order",
        "Work-groups can be started along a Z-shaped curve in two dimensions."),
    constant(1 << 3, "CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG", "3D Morton order",
        "Work-groups can be started along a Z-shaped curve in three dimensions."),
    constant(1 << 8, "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG", "on demand",
        "Work-groups can be handed out as compute units need them."),
    constant(1 << 9, "CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG", "round robin",
        "Work-groups can be handed to compute units in turn."),
    constant(1 << 10, "CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG", "execute count",
        "A queue can set how many work-groups are handed out at a time."),
]);

#[rustfmt::skip]
pub static TERMINATION: Group = Group::bits("cl_device_terminate_capability_khr", "cl_khr_terminate_context", &[
    constant(1 << 0, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR", "context", "A whole context can be terminated."),
]);

#[rustfmt::skip]
pub static ARM_TERMINATION: Group =
    Group::bits("cl_device_controlled_termination_capabilities_arm", "cl_arm_controlled_kernel_termination", &[
    constant(1 << 0, "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM", "with success",
        "A kernel can stop itself and count as complete."),
    constant(1 << 1, "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM", "with failure",
        "A kernel can stop itself and count as failed."),
    constant(1 << 2, "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM", "reason query",
        "An event can tell why its kernel ended."),
]);
