//! The least that the OpenCL specification lets a device report, by version and profile.
//!
//! The numbers are those of the table of device queries and of the embedded profile's table. Today's
//! specification gives only the newest numbers, so the lower ones of 1.x come from those versions' own.

use super::minimum::Demand::{AtLeast, Bits, LargestType, Nothing, QuarterOfMemory};
use super::minimum::Prerequisite::{
    DeviceQueues, Doubles, Extension, GlobalVariables, Images, Pipes, ReadWriteImages,
};
use super::minimum::{Demand, DemandStep, Minimum, from, minimum};
use super::{QueryId, query};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

const NEAREST: &str = "CL_FP_ROUND_TO_NEAREST";
const TO_ZERO: &str = "CL_FP_ROUND_TO_ZERO";
const TO_INFINITY: &str = "CL_FP_ROUND_TO_INF";
const INF_NAN: &str = "CL_FP_INF_NAN";
const PROFILING: &str = "CL_QUEUE_PROFILING_ENABLE";
const RELAXED: &str = "CL_DEVICE_ATOMIC_ORDER_RELAXED";
const WORK_GROUP: &str = "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP";

const ALLOCATION_FROM_2_0: Demand = QuarterOfMemory {
    floor: 32 * MIB,
    cap: Some(GIB),
};
const IMAGE_2D: &[DemandStep] = &[from(1, 0, AtLeast(8192)), from(2, 0, AtLeast(16384))];
const ALWAYS_2048: &[DemandStep] = &[from(1, 0, AtLeast(2048))];
/// 3D images were optional in the embedded profile before OpenCL 2.0.
const EMBEDDED_IMAGE_3D: &[DemandStep] = &[from(2, 0, AtLeast(2048))];

/// The row for a query, if the specification demands anything of it.
pub fn minimum_of(id: QueryId) -> Option<&'static Minimum> {
    MINIMUMS.iter().find(|minimum| minimum.query == id)
}

#[rustfmt::skip]
pub static MINIMUMS: &[Minimum] = &[
    minimum("compute-units-minimum", query!("CL_DEVICE_MAX_COMPUTE_UNITS"), &[from(1, 0, AtLeast(1))]),
    minimum("work-group-size-minimum", query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"), &[from(1, 0, AtLeast(1))]),
    minimum("work-item-sizes-minimum", query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"), &[from(1, 0, AtLeast(1))]),
    minimum("work-item-dimensions-minimum", query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"), &[from(1, 0, AtLeast(3))]),
    minimum("sub-groups-minimum", query!("CL_DEVICE_MAX_NUM_SUB_GROUPS"),
        &[from(2, 1, AtLeast(1)), from(3, 0, Nothing), from(3, 1, AtLeast(1))]),
    minimum("named-barriers-minimum", query!("CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR"), &[from(1, 0, AtLeast(8))])
        .only_with(Extension("cl_khr_subgroup_named_barrier")),

    minimum("allocation-minimum", query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
        &[from(1, 0, QuarterOfMemory { floor: 128 * MIB, cap: None }), from(2, 0, ALLOCATION_FROM_2_0)])
        .embedded(&[from(1, 0, QuarterOfMemory { floor: MIB, cap: None }), from(2, 0, ALLOCATION_FROM_2_0)]),
    minimum("local-memory-minimum", query!("CL_DEVICE_LOCAL_MEM_SIZE"),
        &[from(1, 0, AtLeast(16 * KIB)), from(1, 1, AtLeast(32 * KIB))]).embedded(&[from(1, 0, AtLeast(KIB))]),
    minimum("constant-buffer-minimum", query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), &[from(1, 0, AtLeast(64 * KIB))])
        .embedded(&[from(1, 0, AtLeast(KIB))]),
    minimum("base-alignment-minimum", query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"), &[from(1, 1, LargestType(1024))]),
    minimum("data-alignment-minimum", query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"), &[from(1, 1, LargestType(128))]),
    minimum("global-variable-minimum", query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"), &[from(2, 0, AtLeast(64 * KIB))])
        .only_with(GlobalVariables),
    minimum("svm-bits", query!("CL_DEVICE_SVM_CAPABILITIES"),
        &[from(2, 0, Bits(&[&["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"]])), from(3, 0, Nothing)]),
    minimum("atomic-bits", query!("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES"), &[from(3, 0, Bits(&[&[RELAXED, WORK_GROUP]]))]),
    minimum("fence-bits", query!("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES"),
        &[from(3, 0, Bits(&[&[RELAXED, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", WORK_GROUP]]))]),

    minimum("half-precision-bits", query!("CL_DEVICE_HALF_FP_CONFIG"), &[from(1, 0, Bits(&[&[TO_ZERO], &[NEAREST, INF_NAN]]))])
        .only_with(Extension("cl_khr_fp16")),
    minimum("single-precision-bits", query!("CL_DEVICE_SINGLE_FP_CONFIG"), &[from(1, 0, Bits(&[&[NEAREST, INF_NAN]]))])
        .embedded(&[from(1, 0, Bits(&[&[NEAREST], &[TO_ZERO]]))]),
    minimum("double-precision-bits", query!("CL_DEVICE_DOUBLE_FP_CONFIG"), &[
        from(1, 0, Bits(&[&["CL_FP_DENORM", INF_NAN, NEAREST, TO_ZERO, TO_INFINITY, "CL_FP_FMA"]])),
        from(2, 0, Bits(&[&["CL_FP_DENORM", INF_NAN, NEAREST, "CL_FP_FMA"]])),
    ]).only_with(Doubles),

    minimum("image-2d-minimum", query!("CL_DEVICE_IMAGE2D_MAX_WIDTH"), IMAGE_2D).embedded(ALWAYS_2048).only_with(Images),
    minimum("image-2d-minimum", query!("CL_DEVICE_IMAGE2D_MAX_HEIGHT"), IMAGE_2D).embedded(ALWAYS_2048).only_with(Images),
    minimum("image-3d-minimum", query!("CL_DEVICE_IMAGE3D_MAX_WIDTH"), ALWAYS_2048).embedded(EMBEDDED_IMAGE_3D).only_with(Images),
    minimum("image-3d-minimum", query!("CL_DEVICE_IMAGE3D_MAX_HEIGHT"), ALWAYS_2048).embedded(EMBEDDED_IMAGE_3D).only_with(Images),
    minimum("image-3d-minimum", query!("CL_DEVICE_IMAGE3D_MAX_DEPTH"), ALWAYS_2048).embedded(EMBEDDED_IMAGE_3D).only_with(Images),
    minimum("image-buffer-minimum", query!("CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"), &[from(1, 2, AtLeast(65536))])
        .embedded(&[from(1, 2, AtLeast(2048))]).only_with(Images),
    minimum("image-array-minimum", query!("CL_DEVICE_IMAGE_MAX_ARRAY_SIZE"), &[from(1, 2, AtLeast(2048))])
        .embedded(&[from(1, 2, AtLeast(256))]).only_with(Images),
    minimum("read-images-minimum", query!("CL_DEVICE_MAX_READ_IMAGE_ARGS"), &[from(1, 0, AtLeast(128))])
        .embedded(&[from(1, 0, AtLeast(8))]).only_with(Images),
    // NVIDIA's and AMD's drivers still give what OpenCL 1.2 asked for, or a little more.
    minimum("write-images-minimum", query!("CL_DEVICE_MAX_WRITE_IMAGE_ARGS"), &[from(1, 0, AtLeast(8)), from(2, 0, AtLeast(64))])
        .embedded(&[from(1, 0, AtLeast(1)), from(2, 0, AtLeast(8))]).only_with(Images).tolerated_from(8),
    minimum("read-write-images-minimum", query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"), &[from(2, 0, AtLeast(64))])
        .embedded(&[from(2, 0, AtLeast(8))]).only_with(ReadWriteImages),
    minimum("samplers-minimum", query!("CL_DEVICE_MAX_SAMPLERS"), &[from(1, 0, AtLeast(16))])
        .embedded(&[from(1, 0, AtLeast(8))]).only_with(Images),

    minimum("host-queue-bits", query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), &[from(1, 0, Bits(&[&[PROFILING]]))]),
    minimum("device-queue-bits", query!("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES"),
        &[from(2, 0, Bits(&[&["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", PROFILING]]))]).only_with(DeviceQueues),
    minimum("device-queue-minimum", query!("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE"), &[from(2, 0, AtLeast(16 * KIB))])
        .only_with(DeviceQueues),
    minimum("device-queue-minimum", query!("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE"), &[from(2, 0, AtLeast(256 * KIB))])
        .embedded(&[from(2, 0, AtLeast(64 * KIB))]).only_with(DeviceQueues),
    minimum("device-queue-minimum", query!("CL_DEVICE_MAX_ON_DEVICE_QUEUES"), &[from(2, 0, AtLeast(1))]).only_with(DeviceQueues),
    minimum("device-queue-minimum", query!("CL_DEVICE_MAX_ON_DEVICE_EVENTS"), &[from(2, 0, AtLeast(1024))]).only_with(DeviceQueues),
    minimum("command-buffer-bits", query!("CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR"),
        &[from(1, 0, Bits(&[&[PROFILING]]))]).only_with(Extension("cl_khr_command_buffer")),

    minimum("execution-bits", query!("CL_DEVICE_EXECUTION_CAPABILITIES"), &[from(1, 0, Bits(&[&["CL_EXEC_KERNEL"]]))]),
    minimum("parameter-size-minimum", query!("CL_DEVICE_MAX_PARAMETER_SIZE"),
        &[from(1, 0, AtLeast(256)), from(1, 1, AtLeast(1024))]).embedded(&[from(1, 0, AtLeast(256))]),
    minimum("constant-arguments-minimum", query!("CL_DEVICE_MAX_CONSTANT_ARGS"), &[from(1, 0, AtLeast(8))])
        .embedded(&[from(1, 0, AtLeast(4))]),
    minimum("printf-buffer-minimum", query!("CL_DEVICE_PRINTF_BUFFER_SIZE"), &[from(1, 2, AtLeast(MIB))])
        .embedded(&[from(1, 2, AtLeast(KIB))]),
    minimum("pipe-minimum", query!("CL_DEVICE_MAX_PIPE_ARGS"), &[from(2, 0, AtLeast(16))]).only_with(Pipes),
    minimum("pipe-minimum", query!("CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS"), &[from(2, 0, AtLeast(1))]).only_with(Pipes),
    minimum("pipe-minimum", query!("CL_DEVICE_PIPE_MAX_PACKET_SIZE"), &[from(2, 0, AtLeast(1024))]).only_with(Pipes),
];
