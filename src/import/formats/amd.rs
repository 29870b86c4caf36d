//! The `clinfo` that comes with AMD's drivers, which shares only its name with the other one.

use std::sync::LazyLock;

use crate::catalog::{Kind, QueryId, query};
use crate::import::fact::Fact;
use crate::import::format::LineMeaning::{
    DeviceCount, Element, Flags, Other, PartialFlags, PlatformCount, Query,
};
use crate::import::format::{Arrangement, FlagLabels, LineFormat, LineMeaning, ReportLine};
use crate::import::labels::{LabelRow, LabelTable, count_line};
use crate::import::values;
use crate::import::values::ConstantWords;
use crate::snapshot::{Origin, Value};

pub static FORMAT: LineFormat = LineFormat {
    origin: Origin::AmdClinfo,
    recognize,
    read_value,
    line_starts: &[
        "Number of ",
        "Platform Name",
        "Platform V",
        "Device Type",
        "Max compute units",
        "Max work",
    ],
    arrangement: Arrangement::Fixed,
    platform_order: PLATFORM_ORDER,
    device_order: DEVICE_ORDER,
    has_appendix: false,
    has_value_column: false,
};

fn recognize(text: &str) -> Option<ReportLine<'_>> {
    static TABLE: LazyLock<LabelTable> = LazyLock::new(|| LabelTable::new(LABELS.iter().copied()));
    TABLE
        .find_with_colon(text)
        .or_else(|| count_line(text, "Number of platforms:", PlatformCount))
        .or_else(|| count_line(text, "Number of devices:", DeviceCount))
}

fn read_value(id: QueryId, text: &str) -> Option<Fact> {
    let value = match id.kind {
        Kind::AmdTopology => topology(text)?,
        _ => values::parse(id, text, WORDS)?,
    };
    Some(Fact::exact(id, value))
}

/// Reads `PCI[ B#-61, D#0, F#0 ]`, in which the bus is a signed byte.
fn topology(text: &str) -> Option<Value> {
    let fields = text.strip_prefix("PCI[")?.strip_suffix(']')?;
    let mut numbers = Vec::new();
    for field in fields.split(',') {
        let (_, digits) = field.split_once('#')?;
        numbers.push(digits.trim().parse::<i32>().ok()?.cast_unsigned());
    }
    match numbers[..] {
        [bus, device, function] => Some(Value::pci_address(0, bus & 0xff, device, function)),
        _ => None,
    }
}

#[rustfmt::skip]
const PLATFORM_ORDER: &[QueryId] = &[
    query!("CL_PLATFORM_PROFILE"),
    query!("CL_PLATFORM_VERSION"),
    query!("CL_PLATFORM_NAME"),
    query!("CL_PLATFORM_VENDOR"),
    query!("CL_PLATFORM_EXTENSIONS"),
];

#[rustfmt::skip]
const DEVICE_ORDER: &[QueryId] = &[
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_VENDOR_ID"),
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"),
    query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
    query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT"),
    query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"),
    query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"),
    query!("CL_DEVICE_ADDRESS_BITS"),
    query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    query!("CL_DEVICE_IMAGE_SUPPORT"),
    query!("CL_DEVICE_MAX_PARAMETER_SIZE"),
    query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"),
    query!("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE"),
    query!("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE"),
    query!("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"),
    query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
    query!("CL_DEVICE_MAX_CONSTANT_ARGS"),
    query!("CL_DEVICE_LOCAL_MEM_TYPE"),
    query!("CL_DEVICE_LOCAL_MEM_SIZE"),
    query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT"),
    query!("CL_DEVICE_HOST_UNIFIED_MEMORY"),
    query!("CL_DEVICE_PROFILING_TIMER_RESOLUTION"),
    query!("CL_DEVICE_ENDIAN_LITTLE"),
    query!("CL_DEVICE_AVAILABLE"),
    query!("CL_DEVICE_COMPILER_AVAILABLE"),
    query!("CL_DEVICE_EXECUTION_CAPABILITIES"),
    query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_VENDOR"),
    query!("CL_DRIVER_VERSION"),
    query!("CL_DEVICE_PROFILE"),
    query!("CL_DEVICE_VERSION"),
    query!("CL_DEVICE_EXTENSIONS"),
];

pub const WORDS: ConstantWords = &[
    ("Read only", "CL_READ_ONLY_CACHE"),
    ("Read/Write", "CL_READ_WRITE_CACHE"),
    ("Scratchpad", "CL_LOCAL"),
    ("Local", "CL_LOCAL"),
    ("Global", "CL_GLOBAL"),
    ("CL_DEVICE_TYPE_ACCRLERATOR", "CL_DEVICE_TYPE_ACCELERATOR"),
];

/// Two bits are never printed, and AMD's own GPUs set one of them.
const FP: &FlagLabels = &FlagLabels::all_required(&[
    ("Denorms", "CL_FP_DENORM"),
    ("Quiet NaNs", "CL_FP_INF_NAN"),
    ("Round to nearest even", "CL_FP_ROUND_TO_NEAREST"),
    ("Round to zero", "CL_FP_ROUND_TO_ZERO"),
    ("Round to +ve and infinity", "CL_FP_ROUND_TO_INF"),
    ("IEEE754-2008 fused multiply-add", "CL_FP_FMA"),
]);

const SVM: &FlagLabels = &FlagLabels::all_required(&[
    ("Coarse grain buffer", "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"),
    ("Fine grain buffer", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"),
    ("Fine grain system", "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"),
    ("Atomics", "CL_DEVICE_SVM_ATOMICS"),
]);

const EXECUTION: &FlagLabels = &FlagLabels::all_required(&[
    ("Execute OpenCL kernels", "CL_EXEC_KERNEL"),
    ("Execute native function", "CL_EXEC_NATIVE_KERNEL"),
]);

const QUEUE: &FlagLabels = &FlagLabels::all_required(&[
    ("Out-of-Order", "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"),
    ("Profiling", "CL_QUEUE_PROFILING_ENABLE"),
]);

const SIZE: LineMeaning = Element(query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"));

#[rustfmt::skip]
const LABELS: &[LabelRow] = &[
    ("Platform Profile", Query(query!("CL_PLATFORM_PROFILE"))),
    ("Platform Version", Query(query!("CL_PLATFORM_VERSION"))),
    ("Platform Name", Query(query!("CL_PLATFORM_NAME"))),
    ("Platform Vendor", Query(query!("CL_PLATFORM_VENDOR"))),
    ("Platform Extensions", Query(query!("CL_PLATFORM_EXTENSIONS"))),
    ("Device Type", Query(query!("CL_DEVICE_TYPE"))),
    ("Vendor ID", Query(query!("CL_DEVICE_VENDOR_ID"))),
    ("Device ID", Query(query!("CL_DEVICE_VENDOR_ID"))),
    ("Board name", Query(query!("CL_DEVICE_BOARD_NAME_AMD"))),
    ("Device Topology", Query(query!("CL_DEVICE_TOPOLOGY_AMD"))),
    ("Max compute units", Query(query!("CL_DEVICE_MAX_COMPUTE_UNITS"))),
    ("Max work items dimensions", Query(query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"))),
    ("Max work items[0]", SIZE),
    ("Max work items[1]", SIZE),
    ("Max work items[2]", SIZE),
    ("Max work group size", Query(query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"))),
    ("Preferred vector width char", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"))),
    ("Preferred vector width short", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT"))),
    ("Preferred vector width int", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT"))),
    ("Preferred vector width long", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG"))),
    ("Preferred vector width float", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT"))),
    ("Preferred vector width double", Query(query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"))),
    ("Native vector width char", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR"))),
    ("Native vector width short", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT"))),
    ("Native vector width int", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_INT"))),
    ("Native vector width long", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG"))),
    ("Native vector width float", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT"))),
    ("Native vector width double", Query(query!("CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE"))),
    ("Max clock frequency", Query(query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"))),
    ("Address bits", Query(query!("CL_DEVICE_ADDRESS_BITS"))),
    ("Max memory allocation", Query(query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"))),
    ("Image support", Query(query!("CL_DEVICE_IMAGE_SUPPORT"))),
    ("Max number of images read arguments", Query(query!("CL_DEVICE_MAX_READ_IMAGE_ARGS"))),
    ("Max number of images write arguments", Query(query!("CL_DEVICE_MAX_WRITE_IMAGE_ARGS"))),
    ("Max image 2D width", Query(query!("CL_DEVICE_IMAGE2D_MAX_WIDTH"))),
    ("Max image 2D height", Query(query!("CL_DEVICE_IMAGE2D_MAX_HEIGHT"))),
    ("Max image 3D width", Query(query!("CL_DEVICE_IMAGE3D_MAX_WIDTH"))),
    ("Max image 3D height", Query(query!("CL_DEVICE_IMAGE3D_MAX_HEIGHT"))),
    ("Max image 3D depth", Query(query!("CL_DEVICE_IMAGE3D_MAX_DEPTH"))),
    ("Max samplers within kernel", Query(query!("CL_DEVICE_MAX_SAMPLERS"))),
    ("Max size of kernel argument", Query(query!("CL_DEVICE_MAX_PARAMETER_SIZE"))),
    ("Alignment (bits) of base address", Query(query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"))),
    ("Minimum alignment (bytes) for any datatype", Query(query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"))),
    ("Single precision floating point capability", PartialFlags(FP)),
    ("Cache type", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE"))),
    ("Cache line size", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE"))),
    ("Cache size", Query(query!("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE"))),
    ("Global memory size", Query(query!("CL_DEVICE_GLOBAL_MEM_SIZE"))),
    ("Constant buffer size", Query(query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"))),
    ("Max number of constant args", Query(query!("CL_DEVICE_MAX_CONSTANT_ARGS"))),
    ("Local memory type", Query(query!("CL_DEVICE_LOCAL_MEM_TYPE"))),
    ("Local memory size", Query(query!("CL_DEVICE_LOCAL_MEM_SIZE"))),
    ("Max pipe arguments", Query(query!("CL_DEVICE_MAX_PIPE_ARGS"))),
    ("Max pipe active reservations", Query(query!("CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS"))),
    ("Max pipe packet size", Query(query!("CL_DEVICE_PIPE_MAX_PACKET_SIZE"))),
    ("Max global variable size", Query(query!("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"))),
    ("Max global variable preferred total size", Query(query!("CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE"))),
    ("Max read/write image args", Query(query!("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS"))),
    ("Max on device events", Query(query!("CL_DEVICE_MAX_ON_DEVICE_EVENTS"))),
    ("Queue on device max size", Query(query!("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE"))),
    ("Max on device queues", Query(query!("CL_DEVICE_MAX_ON_DEVICE_QUEUES"))),
    ("Queue on device preferred size", Query(query!("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE"))),
    ("SVM capabilities", Flags(query!("CL_DEVICE_SVM_CAPABILITIES"), SVM)),
    ("Preferred platform atomic alignment", Query(query!("CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT"))),
    ("Preferred global atomic alignment", Query(query!("CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT"))),
    ("Preferred local atomic alignment", Query(query!("CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT"))),
    ("Kernel Preferred work group size multiple", Query(query!("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"))),
    ("Error correction support", Query(query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT"))),
    ("Unified memory for Host and Device", Query(query!("CL_DEVICE_HOST_UNIFIED_MEMORY"))),
    ("Profiling timer resolution", Query(query!("CL_DEVICE_PROFILING_TIMER_RESOLUTION"))),
    ("Device endianess", Query(query!("CL_DEVICE_ENDIAN_LITTLE"))),
    ("Available", Query(query!("CL_DEVICE_AVAILABLE"))),
    ("Compiler available", Query(query!("CL_DEVICE_COMPILER_AVAILABLE"))),
    ("Execution capabilities", Flags(query!("CL_DEVICE_EXECUTION_CAPABILITIES"), EXECUTION)),
    ("Queue properties", Flags(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), QUEUE)),
    ("Queue on Host properties", Flags(query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"), QUEUE)),
    ("Queue on Device properties", Flags(query!("CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES"), QUEUE)),
    ("Platform ID", Other),
    ("Name", Query(query!("CL_DEVICE_NAME"))),
    ("Vendor", Query(query!("CL_DEVICE_VENDOR"))),
    ("Device OpenCL C version", Query(query!("CL_DEVICE_OPENCL_C_VERSION"))),
    ("Driver version", Query(query!("CL_DRIVER_VERSION"))),
    ("Profile", Query(query!("CL_DEVICE_PROFILE"))),
    ("Version", Query(query!("CL_DEVICE_VERSION"))),
    ("Extensions", Query(query!("CL_DEVICE_EXTENSIONS"))),
];
