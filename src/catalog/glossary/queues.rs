//! Constants for queues, command buffers and semaphores.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("clGetCommandQueueInfo", Some("OpenCL 1.0"), &[
        ("0x1090", "CL_QUEUE_CONTEXT", "Asks for the queue's context."),
        ("0x1091", "CL_QUEUE_DEVICE", "Asks for the queue's device."),
        ("0x1092", "CL_QUEUE_REFERENCE_COUNT", "Asks how often the queue is retained."),
        ("0x1093", "CL_QUEUE_PROPERTIES", "Asks for the queue's property bits, or sets them in a new queue."),
    ]),
    family("clGetCommandQueueInfo", Some("OpenCL 2.0"), &[
        ("0x1094", "CL_QUEUE_SIZE", "Asks for the bytes of a queue on the device, or sets them in a new one."),
    ]),
    family("clGetCommandQueueInfo", Some("OpenCL 2.1"), &[
        ("0x1095", "CL_QUEUE_DEVICE_DEFAULT", "Asks for the default queue on the device."),
    ]),
    family("clGetCommandQueueInfo", Some("OpenCL 3.0"), &[
        ("0x1098", "CL_QUEUE_PROPERTIES_ARRAY", "Asks for the list of properties that the queue was made with."),
    ]),
    family("cl_command_queue_properties", None, &[
        ("1 << 30", "CL_QUEUE_RESERVED_QCOM", "Reserved by Qualcomm."),
    ]),
    family("cl_queue_properties", Some("cl_khr_priority_hints"), &[
        ("0x1096", "CL_QUEUE_PRIORITY_KHR", "A hint on how urgent the queue's work is."),
    ]),
    family("cl_queue_properties", Some("cl_khr_throttle_hints"), &[
        ("0x1097", "CL_QUEUE_THROTTLE_KHR", "A hint on how much power the queue's work may draw."),
    ]),
    family("cl_queue_properties", Some("cl_intel_command_queue_families"), &[
        ("0x418C", "CL_QUEUE_FAMILY_INTEL", "The family of engines that runs the queue."),
        ("0x418D", "CL_QUEUE_INDEX_INTEL", "Which engine of the family runs the queue."),
    ]),
    family("cl_queue_properties", Some("cl_arm_job_slot_selection"), &[
        ("0x41E1", "CL_QUEUE_JOB_SLOT_ARM", "The hardware slot that takes the queue's work."),
    ]),
    family("cl_queue_properties", Some("cl_arm_scheduling_controls"), &[
        ("0x41E7", "CL_QUEUE_KERNEL_BATCHING_ARM", "Whether kernels are gathered until a flush."),
        ("0x41EC", "CL_QUEUE_DEFERRED_FLUSH_ARM", "Whether another thread does the work of flushing."),
        ("0x41F3", "CL_QUEUE_COMPUTE_UNIT_LIMIT_ARM", "The most compute units that the queue may use."),
    ]),
    family("cl_queue_properties", Some("cl_img_scheduling_controls"), &[
        ("0x4223", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_IMG",
            "The order in which work-groups start."),
        ("0x4224", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_ARBITRATION_ALGORITHM_IMG",
            "How work-groups are shared among compute units."),
        ("0x422B", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_EXECUTE_COUNT_IMG",
            "How many work-groups are handed out at a time."),
    ]),
    family("cl_queue_properties", None, &[
        ("0x4225", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG",
            "Start work-groups row by row."),
        ("0x4226", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG",
            "Start work-groups along a Z-shaped curve."),
        ("0x4227", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG",
            "Start work-groups along a Z-shaped curve in two dimensions."),
        ("0x4228", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG",
            "Start work-groups along a Z-shaped curve in three dimensions."),
        ("0x4229", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG",
            "Hand out work-groups as compute units need them."),
        ("0x422A", "CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG",
            "Hand work-groups to compute units in turn."),
    ]),
    family("cl_queue_priority_khr", Some("cl_khr_priority_hints"), &[
        ("1 << 0", "CL_QUEUE_PRIORITY_HIGH_KHR", "Run before other queues' work."),
        ("1 << 1", "CL_QUEUE_PRIORITY_MED_KHR", "Run with ordinary urgency."),
        ("1 << 2", "CL_QUEUE_PRIORITY_LOW_KHR", "Run after other queues' work."),
    ]),
    family("cl_queue_throttle_khr", Some("cl_khr_throttle_hints"), &[
        ("1 << 0", "CL_QUEUE_THROTTLE_HIGH_KHR", "Run at full speed, whatever the power."),
        ("1 << 1", "CL_QUEUE_THROTTLE_MED_KHR", "Balance speed and power."),
        ("1 << 2", "CL_QUEUE_THROTTLE_LOW_KHR", "Run on as little power as possible."),
    ]),
    family("cl_command_buffer_properties_khr", Some("cl_khr_command_buffer"), &[
        ("0x1293", "CL_COMMAND_BUFFER_FLAGS_KHR", "The flags of a new command buffer."),
    ]),
    family("cl_command_buffer_properties_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("0x12B7", "CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR",
            "Promises about later changes to any of its launches."),
    ]),
    family("cl_command_buffer_flags_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("1 << 0", "CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR",
            "The command buffer may be enqueued again before it has finished."),
        ("1 << 1", "CL_COMMAND_BUFFER_MUTABLE_KHR", "Recorded launches may be changed later."),
    ]),
    family("cl_command_buffer_flags_khr", Some("cl_khr_command_buffer_multi_device"), &[
        ("1 << 2", "CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR", "Its devices must synchronize without the host."),
    ]),
    family("clGetCommandBufferInfoKHR", Some("cl_khr_command_buffer"), &[
        ("0x1294", "CL_COMMAND_BUFFER_QUEUES_KHR", "Asks for the queues that it records to."),
        ("0x1295", "CL_COMMAND_BUFFER_NUM_QUEUES_KHR", "Asks how many queues it records to."),
        ("0x1296", "CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR", "Asks how often the command buffer is retained."),
        ("0x1297", "CL_COMMAND_BUFFER_STATE_KHR", "Asks whether it is still recording or can be enqueued."),
        ("0x1298", "CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR", "Asks for the properties that it was made with."),
        ("0x1299", "CL_COMMAND_BUFFER_CONTEXT_KHR", "Asks for the command buffer's context."),
    ]),
    family("cl_command_buffer_state_khr", Some("cl_khr_command_buffer"), &[
        ("0", "CL_COMMAND_BUFFER_STATE_RECORDING_KHR", "Commands can still be added."),
        ("1", "CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR", "It can be enqueued."),
    ]),
    family("cl_command_buffer_state_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("2", "CL_COMMAND_BUFFER_STATE_FINALIZED_KHR",
            "Recording has ended, but some kernel arguments are not set yet."),
    ]),
    family("cl_command_properties_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("0x12B1", "CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR", "The parts of this launch that may be changed later."),
        ("0x12B8", "CL_MUTABLE_DISPATCH_ASSERTS_KHR", "Promises about later changes to this launch."),
    ]),
    family("cl_mutable_dispatch_asserts_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("1 << 0", "CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR",
            "No change will raise the number of work-groups."),
    ]),
    family("cl_command_buffer_update_type_khr", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("0", "CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR", "The update is a cl_mutable_dispatch_config_khr."),
    ]),
    family("clGetMutableCommandInfoKHR", Some("cl_khr_command_buffer_mutable_dispatch"), &[
        ("0x12A0", "CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR", "Asks for the queue that the command was recorded to."),
        ("0x12A1", "CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR", "Asks for the command buffer that holds the command."),
        ("0x12A2", "CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR", "Asks for the properties that it was recorded with."),
        ("0x12AD", "CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR", "Asks what kind of command it is."),
        ("0x12A3", "CL_MUTABLE_DISPATCH_KERNEL_KHR", "Asks for the launch's kernel."),
        ("0x12A4", "CL_MUTABLE_DISPATCH_DIMENSIONS_KHR", "Asks for the launch's number of dimensions."),
        ("0x12A5", "CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR", "Asks for the launch's global offset."),
        ("0x12A6", "CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR", "Asks for the launch's global size."),
        ("0x12A7", "CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR", "Asks for the launch's local size."),
    ]),
    family("clGetSemaphoreInfoKHR", Some("cl_khr_semaphore"), &[
        ("0x2039", "CL_SEMAPHORE_CONTEXT_KHR", "Asks for the semaphore's context."),
        ("0x203A", "CL_SEMAPHORE_REFERENCE_COUNT_KHR", "Asks how often the semaphore is retained."),
        ("0x203B", "CL_SEMAPHORE_PROPERTIES_KHR", "Asks for the properties that it was made with."),
        ("0x203C", "CL_SEMAPHORE_PAYLOAD_KHR", "Asks for its value, which is 1 for a signalled binary semaphore."),
    ]),
    family("clGetSemaphoreInfoKHR", Some("cl_khr_external_semaphore"), &[
        ("0x2054", "CL_SEMAPHORE_EXPORTABLE_KHR", "Asks whether another API can be given the semaphore."),
    ]),
    family("cl_semaphore_properties_khr", Some("cl_khr_semaphore"), &[
        ("0x203D", "CL_SEMAPHORE_TYPE_KHR", "The kind of semaphore."),
        ("0x2053", "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR", "Starts the list of devices that may use the semaphore."),
        ("0", "CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR", "Ends the list of devices that may use the semaphore."),
    ]),
    family("cl_semaphore_properties_khr", Some("cl_khr_external_semaphore"), &[
        ("0x203F", "CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", "Starts the list of handles that it may be exported as."),
        ("0", "CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR", "Ends the list of handles that it may be exported as."),
    ]),
];
