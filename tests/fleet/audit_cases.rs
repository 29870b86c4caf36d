//! For each rule of `audit`, a copy of the saved machine that breaks it.

use serde_json::{Value, json};

use super::{gpu_of, gpu_with};
use crate::support::saved_machine;

/// A list that has one name in several versions.
pub fn versioned(name: &str, versions: &[&str]) -> Value {
    versions
        .iter()
        .map(|version| json!({ "name": name, "version": version }))
        .collect()
}

pub fn cases() -> Vec<(&'static str, Value)> {
    let mut cases = Vec::new();
    for (rule, values) in changed_values() {
        let mut named = json!({});
        for (name, value) in values.as_object().unwrap() {
            named[format!("CL_DEVICE_{name}")] = value.clone();
        }
        cases.push((rule, gpu_with(named)));
    }

    let mut refusing = gpu_with(json!({ "CL_DEVICE_PIPE_SUPPORT": null }));
    gpu_of(&mut refusing)["failures"]["CL_DEVICE_PIPE_SUPPORT"] =
        json!({ "kind": "error", "detail": "CL_INVALID_VALUE (-30)" });
    cases.push(("query-answered", refusing));

    let mut without_timer = saved_machine();
    let platform = &mut without_timer["platforms"][0]["attributes"];
    platform["CL_PLATFORM_VERSION"] = "OpenCL 2.1".into();
    platform["CL_PLATFORM_HOST_TIMER_RESOLUTION"] = 0.into();
    cases.push(("host-timer", without_timer));
    cases
}

/// The GPU's values to change, by their names without `CL_DEVICE_`.
#[rustfmt::skip]
fn changed_values() -> Vec<(&'static str, Value)> {
    let relaxed = "CL_DEVICE_ATOMIC_ORDER_RELAXED";
    vec![
        ("compute-units-minimum", json!({ "MAX_COMPUTE_UNITS": 0 })),
        ("work-group-size-minimum", json!({ "MAX_WORK_GROUP_SIZE": 0 })),
        ("work-item-sizes-minimum", json!({ "MAX_WORK_ITEM_SIZES": [1, 0, 1] })),
        ("work-item-dimensions-minimum", json!({ "MAX_WORK_ITEM_DIMENSIONS": 2 })),
        ("sub-groups-minimum", json!({ "VERSION": "OpenCL 3.1" })),
        ("named-barriers-minimum", json!({ "EXTENSIONS": ["cl_khr_subgroup_named_barrier"], "MAX_NAMED_BARRIER_COUNT_KHR": 7 })),
        ("allocation-minimum", json!({ "MAX_MEM_ALLOC_SIZE": (1 << 30) - 1 })),
        ("allocation-minimum", json!({ "VERSION": "OpenCL 1.2", "MAX_MEM_ALLOC_SIZE": 1 << 30 })),
        ("local-memory-minimum", json!({ "LOCAL_MEM_SIZE": 32767 })),
        ("constant-buffer-minimum", json!({ "MAX_CONSTANT_BUFFER_SIZE": 65535 })),
        ("base-alignment-minimum", json!({ "MEM_BASE_ADDR_ALIGN": 512 })),
        ("data-alignment-minimum", json!({ "MIN_DATA_TYPE_ALIGN_SIZE": 64 })),
        ("global-variable-minimum", json!({ "MAX_GLOBAL_VARIABLE_SIZE": 64000 })),
        ("global-variable-minimum", json!({ "VERSION": "OpenCL 2.0" })),
        ("image-2d-minimum", json!({ "IMAGE2D_MAX_HEIGHT": 8192 })),
        ("image-3d-minimum", json!({ "IMAGE3D_MAX_DEPTH": 2047 })),
        ("image-buffer-minimum", json!({ "IMAGE_MAX_BUFFER_SIZE": 65535 })),
        ("image-array-minimum", json!({ "IMAGE_MAX_ARRAY_SIZE": 2047 })),
        ("read-images-minimum", json!({ "MAX_READ_IMAGE_ARGS": 127 })),
        ("write-images-minimum", json!({ "MAX_WRITE_IMAGE_ARGS": 63 })),
        ("read-write-images-minimum", json!({ "MAX_READ_WRITE_IMAGE_ARGS": 63 })),
        ("samplers-minimum", json!({ "MAX_SAMPLERS": 15 })),
        ("device-queue-minimum", json!({ "DEVICE_ENQUEUE_CAPABILITIES": ["CL_DEVICE_QUEUE_SUPPORTED"] })),
        ("parameter-size-minimum", json!({ "MAX_PARAMETER_SIZE": 1023 })),
        ("constant-arguments-minimum", json!({ "MAX_CONSTANT_ARGS": 7 })),
        ("printf-buffer-minimum", json!({ "PRINTF_BUFFER_SIZE": 1024 })),
        ("pipe-minimum", json!({ "PIPE_SUPPORT": true })),

        ("svm-bits", json!({ "VERSION": "OpenCL 2.0", "SVM_CAPABILITIES": [] })),
        ("atomic-bits", json!({ "ATOMIC_MEMORY_CAPABILITIES": [relaxed] })),
        ("fence-bits", json!({ "ATOMIC_FENCE_CAPABILITIES": [relaxed, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"] })),
        ("half-precision-bits", json!({ "EXTENSIONS": ["cl_khr_fp16"], "HALF_FP_CONFIG": ["CL_FP_ROUND_TO_NEAREST"] })),
        ("single-precision-bits", json!({ "SINGLE_FP_CONFIG": ["CL_FP_ROUND_TO_NEAREST"] })),
        ("double-precision-bits", json!({ "DOUBLE_FP_CONFIG": ["CL_FP_FMA"] })),
        ("host-queue-bits", json!({ "QUEUE_ON_HOST_PROPERTIES": [] })),
        ("device-queue-bits", json!({ "VERSION": "OpenCL 2.0" })),
        ("execution-bits", json!({ "EXECUTION_CAPABILITIES": [] })),
        ("command-buffer-bits", json!({
            "EXTENSIONS": ["cl_khr_command_buffer"], "EXTENSIONS_WITH_VERSION": versioned("cl_khr_command_buffer", &["0.9.6"]),
            "COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR": [],
        })),

        ("profile-name", json!({ "PROFILE": "FULL" })),
        ("local-memory-type", json!({ "LOCAL_MEM_TYPE": "CL_NONE" })),
        ("address-bits", json!({ "ADDRESS_BITS": 48 })),
        ("single-type", json!({ "TYPE": ["CL_DEVICE_TYPE_DEFAULT", "CL_DEVICE_TYPE_GPU"] })),
        ("vendor-id", json!({ "VENDOR_ID": 0 })),
        ("work-item-sizes-count", json!({ "MAX_WORK_ITEM_SIZES": [1024, 1024] })),
        ("sub-devices-maximum", json!({ "PARTITION_MAX_SUB_DEVICES": 133 })),
        ("image-alignment", json!({ "IMAGE_PITCH_ALIGNMENT": 32 })),
        ("image-alignment", json!({ "EXTENSIONS": ["cl_khr_image2d_from_buffer"], "IMAGE_PITCH_ALIGNMENT": 48 })),
        ("node-mask", json!({ "LUID_VALID_KHR": true, "NODE_MASK_KHR": 3 })),
        ("semaphore-handles", json!({ "SEMAPHORE_IMPORT_HANDLE_TYPES_KHR": [], "SEMAPHORE_EXPORT_HANDLE_TYPES_KHR": [] })),
        ("linear-image-handles", json!({ "EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR": ["0x1234"] })),
        ("allocation-above-memory", json!({ "GLOBAL_MEM_SIZE": 1 << 30 })),

        ("version-format", json!({ "VERSION": "3.0 CUDA" })),
        ("version-format", json!({ "OPENCL_C_VERSION": "OpenCL 1.2" })),
        ("version-released", json!({ "VERSION": "OpenCL 1.3" })),
        ("numeric-version", json!({ "NUMERIC_VERSION": "1.2.0" })),
        ("c-version-minimum", json!({ "OPENCL_C_VERSION": "OpenCL C 1.1" })),
        ("c-versions-list", json!({ "OPENCL_C_ALL_VERSIONS": versioned("OpenCL C", &["1.2.0", "3.0.0"]) })),
        ("c-versions-list", json!({ "OPENCL_C_ALL_VERSIONS": versioned("C", &["1.0.0", "1.1.0", "1.2.0", "3.0.0"]) })),
        ("c-version-features", json!({ "OPENCL_C_VERSION": "OpenCL C 3.0" })),
        ("il-format", json!({ "IL_VERSION": ["SPIR-V"] })),
        ("spirv-minimum", json!({ "VERSION": "OpenCL 2.2", "IL_VERSION": ["SPIR-V_1.1"] })),
        ("lists-agree", json!({ "BUILT_IN_KERNELS": ["blur"], "BUILT_IN_KERNELS_WITH_VERSION": [] })),
        ("list-repeats", json!({ "EXTENSIONS_WITH_VERSION": versioned("cl_khr_icd", &["1.0.0", "2.0.0"]) })),
        ("required-extension", json!({ "EXTENSIONS": ["cl_khr_fp64"] })),
        ("required-extension", json!({ "VERSION": "OpenCL 2.0" })),
        ("required-extension", json!({ "VERSION": "OpenCL 3.1" })),

        ("compiler-required", json!({ "COMPILER_AVAILABLE": false })),
        ("linker-required", json!({ "LINKER_AVAILABLE": false })),
        ("doubles-extension", json!({ "DOUBLE_FP_CONFIG": [] })),
        ("doubles-need-int64", json!({ "PROFILE": "EMBEDDED_PROFILE" })),
        ("double-vector-width", json!({ "DOUBLE_FP_CONFIG": [], "EXTENSIONS": [] })),
        ("half-vector-width", json!({ "NATIVE_VECTOR_WIDTH_HALF": 2 })),
        ("sub-groups-extension", json!({ "EXTENSIONS": ["cl_khr_subgroups"] })),
        ("forward-progress", json!({ "SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS": true })),
        ("generic-address-space", json!({ "PIPE_SUPPORT": true })),
        ("replaceable-queue", json!({ "DEVICE_ENQUEUE_CAPABILITIES": ["CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"] })),
        ("unsupported-not-zero", json!({ "MAX_PIPE_ARGS": 16 })),
        ("atomic-hierarchy", json!({ "ATOMIC_MEMORY_CAPABILITIES": [relaxed, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"] })),
        ("feature-agreement", json!({ "IMAGE_SUPPORT": false })),
        ("feature-agreement", json!({ "GENERIC_ADDRESS_SPACE_SUPPORT": true })),
        ("feature-dependency", json!({ "OPENCL_C_FEATURES": versioned("__opencl_c_pipes", &["3.0.0"]) })),
    ]
}
