//! Constants for the loader, devices and contexts.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("clGetICDLoaderInfoOCLICD", Some("cl_loader_info"), &[
        ("1", "CL_ICDL_OCL_VERSION", "Asks for the OpenCL version that the loader supports."),
        ("2", "CL_ICDL_VERSION", "Asks for the loader's own version."),
        ("3", "CL_ICDL_NAME", "Asks for the loader's name."),
        ("4", "CL_ICDL_VENDOR", "Asks who makes the loader."),
    ]),
    family("clGetLayerInfo", Some("cl_loader_layers"), &[
        ("0x4240", "CL_LAYER_API_VERSION", "Asks which version of the layer interface a layer speaks."),
        ("0x4241", "CL_LAYER_NAME", "Asks for a layer's name."),
    ]),
    family("cl_layer_api_version", Some("cl_loader_layers"), &[
        ("100", "CL_LAYER_API_VERSION_100", "The first version of the layer interface."),
    ]),
    family("cl_layer_properties", Some("cl_loader_layers"), &[
        ("((cl_layer_properties)0)", "CL_LAYER_PROPERTIES_LIST_END", "Ends a list of layer properties."),
    ]),
    family("cl_device_type", Some("OpenCL 1.0"), &[
        ("0xFFFFFFFF", "CL_DEVICE_TYPE_ALL", "Selects devices of any type."),
    ]),
    family("cl_device_type", None, &[
        ("1 << 32", "CL_DEVICE_TYPE_RESERVED0_QCOM", "Reserved by Qualcomm."),
    ]),
    family("cl_khronos_vendor_id", Some("OpenCL 1.0"), &[
        ("0x10004", "CL_KHRONOS_VENDOR_ID_CODEPLAY", "Codeplay's CL_DEVICE_VENDOR_ID."),
        ("0x10006", "CL_KHRONOS_VENDOR_ID_POCL", "PoCL's CL_DEVICE_VENDOR_ID."),
    ]),
    family("cl_device_partition_property", Some("OpenCL 1.2"), &[
        ("0x0", "CL_DEVICE_PARTITION_BY_COUNTS_LIST_END", "Ends a list of sub-device sizes."),
    ]),
    family("cl_device_partition_property", Some("cl_intel_device_partition_by_names"), &[
        ("-1", "CL_PARTITION_BY_NAMES_LIST_END_INTEL", "Ends a list of compute units."),
    ]),
    family("cl_device_partition_property_ext", Some("cl_ext_device_fission"), &[
        ("((cl_device_partition_property_ext)0)", "CL_PROPERTIES_LIST_END_EXT", "Ends a list of partition properties."),
        ("((cl_device_partition_property_ext)0)", "CL_PARTITION_BY_COUNTS_LIST_END_EXT",
            "Ends a list of sub-device sizes."),
        ("((cl_device_partition_property_ext)0 - 1)", "CL_PARTITION_BY_NAMES_LIST_END_EXT",
            "Ends a list of compute units."),
    ]),
    family("clGetContextInfo", Some("OpenCL 1.0"), &[
        ("0x1080", "CL_CONTEXT_REFERENCE_COUNT", "Asks how often the context is retained."),
        ("0x1081", "CL_CONTEXT_DEVICES", "Asks for the context's devices."),
        ("0x1082", "CL_CONTEXT_PROPERTIES", "Asks for the properties that the context was made with."),
    ]),
    family("clGetContextInfo", Some("OpenCL 1.1"), &[
        ("0x1083", "CL_CONTEXT_NUM_DEVICES", "Asks how many devices the context has."),
    ]),
    family("clGetContextInfo", Some("cl_khr_d3d10_sharing"), &[
        ("0x402C", "CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR",
            "Asks whether Direct3D 10 resources marked as shared are faster."),
    ]),
    family("clGetContextInfo", Some("cl_khr_d3d11_sharing"), &[
        ("0x402D", "CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR",
            "Asks whether Direct3D 11 resources marked as shared are faster."),
    ]),
    family("cl_context_properties", Some("OpenCL 1.0"), &[
        ("0x1084", "CL_CONTEXT_PLATFORM", "The platform to make the context on."),
    ]),
    family("cl_context_properties", Some("OpenCL 1.2"), &[
        ("0x1085", "CL_CONTEXT_INTEROP_USER_SYNC", "Whether you synchronize with the graphics API yourself."),
    ]),
    family("cl_context_properties", Some("cl_khr_initialize_memory"), &[
        ("0x2030", "CL_CONTEXT_MEMORY_INITIALIZE_KHR", "Which kinds of memory are cleared before a kernel runs."),
    ]),
    family("cl_context_properties", Some("cl_khr_terminate_context"), &[
        ("0x2032", "CL_CONTEXT_TERMINATE_KHR", "Whether clTerminateContextKHR may end the context."),
    ]),
    family("cl_context_properties", Some("cl_arm_printf"), &[
        ("0x40B0", "CL_PRINTF_CALLBACK_ARM", "The function that receives what kernels print."),
        ("0x40B1", "CL_PRINTF_BUFFERSIZE_ARM", "The size of the buffer for what kernels print."),
    ]),
    family("cl_context_properties", Some("cl_img_safety_mechanisms"), &[
        ("0x40D9", "CL_CONTEXT_SAFETY_PROPERTIES_IMG", "The safety mechanisms to turn on."),
    ]),
    family("cl_context_properties", Some("cl_intel_driver_diagnostics"), &[
        ("0x4106", "CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL", "Which performance hints go to the context's callback."),
    ]),
    family("cl_context_properties", Some("cl_qcom_perf_hint"), &[
        ("0x40C2", "CL_CONTEXT_PERF_HINT_QCOM", "How the context should trade speed against power."),
    ]),
    family("cl_context_memory_initialize_khr", Some("cl_khr_initialize_memory"), &[
        ("1 << 0", "CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR", "Clear local memory."),
        ("1 << 1", "CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR", "Clear private memory."),
    ]),
    family("cl_context_safety_properties_img", Some("cl_img_safety_mechanisms"), &[
        ("1 << 0", "CL_CONTEXT_WORKGROUP_PROTECTION_IMG", "Have the device check work-groups for hardware faults."),
        ("1 << 1", "CL_CONTEXT_ENHANCED_EVENT_EXECUTION_STATUS_IMG",
            "Have events report faults and memory errors in detail."),
    ]),
    family("cl_diagnostic_verbose_level_intel", Some("cl_intel_driver_diagnostics"), &[
        ("0xff", "CL_CONTEXT_DIAGNOSTICS_LEVEL_ALL_INTEL", "Report every hint."),
        ("1 << 0", "CL_CONTEXT_DIAGNOSTICS_LEVEL_GOOD_INTEL", "Report uses that are good for speed."),
        ("1 << 1", "CL_CONTEXT_DIAGNOSTICS_LEVEL_BAD_INTEL", "Report uses that are bad for speed."),
        ("1 << 2", "CL_CONTEXT_DIAGNOSTICS_LEVEL_NEUTRAL_INTEL", "Report facts that are neither good nor bad."),
    ]),
    family("cl_perf_hint_qcom", Some("cl_qcom_perf_hint"), &[
        ("0x40C3", "CL_PERF_HINT_HIGH_QCOM", "Favour speed."),
        ("0x40C4", "CL_PERF_HINT_NORMAL_QCOM", "Balance speed and power."),
        ("0x40C5", "CL_PERF_HINT_LOW_QCOM", "Favour low power."),
    ]),
];
