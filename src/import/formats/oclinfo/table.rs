//! oclinfo's lines in their order, and its words for constants.

use crate::catalog::{QueryId, query};
use crate::import::values::ConstantWords;

pub const PLATFORM_COUNT: &str = "Platform(s)";
pub const DEVICE_COUNT: &str = "Device(s)";

/// A label with its query.
pub type OclinfoRow = (&'static str, QueryId);

pub const PLATFORM: &[OclinfoRow] = &[
    ("Platform name", query!("CL_PLATFORM_NAME")),
    ("OpenCL version", query!("CL_PLATFORM_VERSION")),
    ("Platform vendor", query!("CL_PLATFORM_VENDOR")),
    ("OpenCL profile", query!("CL_PLATFORM_PROFILE")),
    ("Extensions", query!("CL_PLATFORM_EXTENSIONS")),
];

#[rustfmt::skip]
pub const DEVICE: &[OclinfoRow] = &[
    ("Address space size", query!("CL_DEVICE_ADDRESS_BITS")),
    ("Device is available", query!("CL_DEVICE_AVAILABLE")),
    ("Compiler is available", query!("CL_DEVICE_COMPILER_AVAILABLE")),
    ("Double precision floating-point capability", query!("CL_DEVICE_DOUBLE_FP_CONFIG")),
    ("Little endian device", query!("CL_DEVICE_ENDIAN_LITTLE")),
    ("Error correction support", query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT")),
    ("Execution capabilities", query!("CL_DEVICE_EXECUTION_CAPABILITIES")),
    ("Extensions", query!("CL_DEVICE_EXTENSIONS")),
    ("Size of global memory cache (in bytes)", query!("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE")),
    ("Type of global memory cache", query!("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE")),
    ("Size of global memory cache line (in bytes)", query!("CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE")),
    ("Size of global device memory (in bytes)", query!("CL_DEVICE_GLOBAL_MEM_SIZE")),
    ("Half precision floating-point capability", query!("CL_DEVICE_HALF_FP_CONFIG")),
    ("Images are supported", query!("CL_DEVICE_IMAGE_SUPPORT")),
    ("Max height of 2D image (in pixels)", query!("CL_DEVICE_IMAGE2D_MAX_HEIGHT")),
    ("Max width of 2D image (in pixels)", query!("CL_DEVICE_IMAGE2D_MAX_WIDTH")),
    ("Max depth of 3D image (in pixels)", query!("CL_DEVICE_IMAGE3D_MAX_DEPTH")),
    ("Max height of 3D image (in pixels)", query!("CL_DEVICE_IMAGE3D_MAX_HEIGHT")),
    ("Max width of 3D image (in pixels)", query!("CL_DEVICE_IMAGE3D_MAX_WIDTH")),
    ("Size of local memory arena (in bytes)", query!("CL_DEVICE_LOCAL_MEM_SIZE")),
    ("Type of local memory", query!("CL_DEVICE_LOCAL_MEM_TYPE")),
    ("Maximum configured clock frequency (in MHz)", query!("CL_DEVICE_MAX_CLOCK_FREQUENCY")),
    ("The number of parallel compute cores", query!("CL_DEVICE_MAX_COMPUTE_UNITS")),
    ("Max number of __constant arguments in a kernel", query!("CL_DEVICE_MAX_CONSTANT_ARGS")),
    ("Max size of a constant buffer allocation (in bytes)", query!("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE")),
    ("Max size of memory object allocation (in bytes)", query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE")),
    ("Max size of kernel arguments (in bytes)", query!("CL_DEVICE_MAX_PARAMETER_SIZE")),
    ("Max number of simultaneously read image objects", query!("CL_DEVICE_MAX_READ_IMAGE_ARGS")),
    ("Maximum number of samplers", query!("CL_DEVICE_MAX_SAMPLERS")),
    ("Maximum number of work-items in a work-group", query!("CL_DEVICE_MAX_WORK_GROUP_SIZE")),
    ("Maximum dimensions that specify work-item IDs", query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS")),
    ("Maximum number of work-items in each dimension", query!("CL_DEVICE_MAX_WORK_ITEM_SIZES")),
    ("Max number of simultaneously written image objects", query!("CL_DEVICE_MAX_WRITE_IMAGE_ARGS")),
    ("Alignment of the base address of any allocated memory object (in bits)", query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN")),
    ("Minimum alignment for any data type (in bytes)", query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE")),
    ("Device name", query!("CL_DEVICE_NAME")),
    ("Preferred native vector width size for char type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR")),
    ("Preferred native vector width size for short type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT")),
    ("Preferred native vector width size for int type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT")),
    ("Preferred native vector width size for long type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG")),
    ("Preferred native vector width size for float type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT")),
    ("Preferred native vector width size for double type", query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE")),
    ("OpenCL profile", query!("CL_DEVICE_PROFILE")),
    ("Resolution of device timer (in nanoseconds)", query!("CL_DEVICE_PROFILING_TIMER_RESOLUTION")),
    ("Supported command-queue properties", query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES")),
    ("Single precision floating-point capability", query!("CL_DEVICE_SINGLE_FP_CONFIG")),
    ("OpenCL device type", query!("CL_DEVICE_TYPE")),
    ("Vendor name", query!("CL_DEVICE_VENDOR")),
    ("Device vendor identifier", query!("CL_DEVICE_VENDOR_ID")),
    ("OpenCL version", query!("CL_DEVICE_VERSION")),
    ("OpenCL software driver version", query!("CL_DRIVER_VERSION")),
];

pub const WORDS: ConstantWords = &[
    ("denorms are supported", "CL_FP_DENORM"),
    ("INF and NaNs are supported", "CL_FP_INF_NAN"),
    (
        "round to nearest even rounding mode supported",
        "CL_FP_ROUND_TO_NEAREST",
    ),
    (
        "round to zero rounding mode supported",
        "CL_FP_ROUND_TO_ZERO",
    ),
    (
        "round to +ve and -ve infinity rounding modes supported",
        "CL_FP_ROUND_TO_INF",
    ),
    ("IEEE754-2008 fused multiply-add is supported", "CL_FP_FMA"),
    (
        "basic floating-point operations are implemented in software",
        "CL_FP_SOFT_FLOAT",
    ),
    (
        "divide and sqrt are correctly rounded",
        "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
    ),
    (
        "The OpenCL device can execute OpenCL kernels",
        "CL_EXEC_KERNEL",
    ),
    (
        "The OpenCL device can execute native kernels",
        "CL_EXEC_NATIVE_KERNEL",
    ),
    ("None", "CL_NONE"),
    ("Read-Only cache", "CL_READ_ONLY_CACHE"),
    ("Read-Write cache", "CL_READ_WRITE_CACHE"),
    ("Local memory storage", "CL_LOCAL"),
    ("Global memory storage", "CL_GLOBAL"),
    (
        "The commands are executed out-of-order",
        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
    ),
    (
        "The profiling of commands is enabled",
        "CL_QUEUE_PROFILING_ENABLE",
    ),
    ("Default", "CL_DEVICE_TYPE_DEFAULT"),
    ("CPU", "CL_DEVICE_TYPE_CPU"),
    ("GPU", "CL_DEVICE_TYPE_GPU"),
    ("Accelerator", "CL_DEVICE_TYPE_ACCELERATOR"),
    ("Custom", "CL_DEVICE_TYPE_CUSTOM"),
];

/// The queries of the rows, in their order.
pub const fn queries_of<const LENGTH: usize>(rows: &[OclinfoRow]) -> [QueryId; LENGTH] {
    let mut ids = [rows[0].1; LENGTH];
    let mut position = 0;
    while position < LENGTH {
        ids[position] = rows[position].1;
        position += 1;
    }
    ids
}

/// The name that a query has in OpenCL 1.0, which oclinfo goes by.
pub fn cl_name(id: QueryId) -> &'static str {
    if id == query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES") {
        "CL_DEVICE_QUEUE_PROPERTIES"
    } else {
        id.name
    }
}
