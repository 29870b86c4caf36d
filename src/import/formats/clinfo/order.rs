//! The queries that every version of clinfo prints for every platform and device, in its order.
//!
//! A query that depends on a version or an extension is not here, and neither is one that has moved.

use crate::catalog::{QueryId, query};

#[rustfmt::skip]
pub const PLATFORM_ORDER: &[QueryId] = &[
    query!("CL_PLATFORM_NAME"),
    query!("CL_PLATFORM_VENDOR"),
    query!("CL_PLATFORM_VERSION"),
    query!("CL_PLATFORM_PROFILE"),
    query!("CL_PLATFORM_EXTENSIONS"),
];

#[rustfmt::skip]
pub const DEVICE_ORDER: &[QueryId] = &[
    query!("CL_DEVICE_NAME"),
    query!("CL_DEVICE_VENDOR"),
    query!("CL_DEVICE_VENDOR_ID"),
    query!("CL_DEVICE_VERSION"),
    query!("CL_DRIVER_VERSION"),
    query!("CL_DEVICE_OPENCL_C_VERSION"),
    query!("CL_DEVICE_TYPE"),
    query!("CL_DEVICE_PROFILE"),
    query!("CL_DEVICE_MAX_COMPUTE_UNITS"),
    query!("CL_DEVICE_MAX_CLOCK_FREQUENCY"),
    query!("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"),
    query!("CL_DEVICE_MAX_WORK_ITEM_SIZES"),
    query!("CL_DEVICE_MAX_WORK_GROUP_SIZE"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT"),
    query!("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"),
    query!("CL_DEVICE_SINGLE_FP_CONFIG"),
    query!("CL_DEVICE_ADDRESS_BITS"),
    query!("CL_DEVICE_GLOBAL_MEM_SIZE"),
    query!("CL_DEVICE_ERROR_CORRECTION_SUPPORT"),
    query!("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    query!("CL_DEVICE_HOST_UNIFIED_MEMORY"),
    query!("CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"),
    query!("CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
    query!("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE"),
    query!("CL_DEVICE_IMAGE_SUPPORT"),
    query!("CL_DEVICE_LOCAL_MEM_TYPE"),
    query!("CL_DEVICE_MAX_CONSTANT_ARGS"),
    query!("CL_DEVICE_MAX_PARAMETER_SIZE"),
    query!("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
    query!("CL_DEVICE_PROFILING_TIMER_RESOLUTION"),
    query!("CL_DEVICE_EXECUTION_CAPABILITIES"),
    query!("CL_DEVICE_EXTENSIONS"),
];
