//! What programs a device can build and run.

use crate::catalog::Combine::{Lowest, Oldest, Shared, SharedNames};
use crate::catalog::Condition::Gpu;
use crate::catalog::Variation::Slight;
use crate::catalog::Width::U32;
use crate::catalog::constants::{EXECUTION_CAPABILITIES, KERNEL_CLOCKS, SPIRV_CAPABILITIES};
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section, Unit};

#[rustfmt::skip]
pub static KERNELS: Section = Section { title: "Kernels and compiler", scope: Scope::Device, queries: &[
    row(0x1028, "CL_DEVICE_COMPILER_AVAILABLE", Kind::Bool, Shared, "Compiler available",
        "Without one, programs must come as binaries.").since(1, 0).synonyms(&["jit"]),
    row(0x103E, "CL_DEVICE_LINKER_AVAILABLE", Kind::Bool, Shared, "Linker available",
        "Whether separately compiled programs can be joined with clLinkProgram.").since(1, 2),
    row(0x1066, "CL_DEVICE_OPENCL_C_ALL_VERSIONS", Kind::NameVersions, Shared, "All OpenCL C versions",
        "The languages that -cl-std can select; without that option you get 1.x.")
        .since(3, 0).synonyms(&["language", "cl-std"]),
    row(0x105F, "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", Kind::Version, Oldest, "Numeric OpenCL C version",
        "The kernel language's version as numbers, so that programs need not parse text.")
        .extensions(&["cl_khr_extended_versioning"]),
    row(0x4230, "CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", Kind::Version, Oldest, "C++ for OpenCL version",
        "The language that you get with -cl-std=CLC++.").extensions(&["cl_ext_cxx_for_opencl"]),
    row(0x1029, "CL_DEVICE_EXECUTION_CAPABILITIES", Kind::Bits(&EXECUTION_CAPABILITIES), Shared,
        "Execution capabilities",
        "Whether the device runs host functions (native kernels) as well as OpenCL kernels.").since(1, 0),
    row(0x1017, "CL_DEVICE_MAX_PARAMETER_SIZE", Kind::SIZE, Lowest, "Max size of arguments",
        "The limit on all the arguments of one kernel together.")
        .since(1, 0).unit(Unit::Bytes).synonyms(&["args", "params"]),
    row(0x1021, "CL_DEVICE_MAX_CONSTANT_ARGS", Kind::UINT, Lowest, "Max constant arguments",
        "How many __constant arguments one kernel can take.").since(1, 0),
    row(0x1049, "CL_DEVICE_PRINTF_BUFFER_SIZE", Kind::SIZE, Lowest, "Printf buffer",
        "What a kernel prints beyond this may be lost.").since(1, 2).unit(Unit::Bytes),
    row(0x1069, "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", Kind::Bool, Shared, "Generic address space",
        "If so, one function can take pointers to global, local and private memory alike.").since(3, 0),
    row(0x105B, "CL_DEVICE_IL_VERSION", Kind::Items(' '), Shared, "Intermediate languages",
        "The precompiled formats, such as SPIR-V, that clCreateProgramWithIL takes.")
        .aliases(&["CL_DEVICE_IL_VERSION_KHR"]).since(2, 1).extensions(&["cl_khr_il_program"])
        .synonyms(&["spirv", "spir-v"]),
    row(0x1061, "CL_DEVICE_ILS_WITH_VERSION", Kind::NameVersions, Shared, "IL versions",
        "The intermediate languages again, with their versions as numbers.")
        .aliases(&["CL_DEVICE_ILS_WITH_VERSION_KHR"]).since(3, 0).extensions(&["cl_khr_extended_versioning"])
        .synonyms(&["spirv", "spir-v"]),
    row(0x40E0, "CL_DEVICE_SPIR_VERSIONS", Kind::Items(' '), Shared, "SPIR versions",
        "The versions accepted of the LLVM-based format that came before SPIR-V.").extensions(&["cl_khr_spir"]),
    row(0x12B9, "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR", Kind::TextPointers, Shared, "SPIR-V instruction sets",
        "The extended instruction sets that a SPIR-V module may import.")
        .aliases(&["CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS"]).since(3, 1).extensions(&["cl_khr_spirv_queries"]),
    row(0x12BA, "CL_DEVICE_SPIRV_EXTENSIONS_KHR", Kind::TextPointers, Shared, "SPIR-V extensions",
        "The extensions that a SPIR-V module may declare.")
        .aliases(&["CL_DEVICE_SPIRV_EXTENSIONS"]).since(3, 1).extensions(&["cl_khr_spirv_queries"]),
    row(0x12BB, "CL_DEVICE_SPIRV_CAPABILITIES_KHR", Kind::Enums(&SPIRV_CAPABILITIES, U32), Shared,
        "SPIR-V capabilities",
        "The capabilities that a SPIR-V module may declare.")
        .aliases(&["CL_DEVICE_SPIRV_CAPABILITIES"]).since(3, 1).extensions(&["cl_khr_spirv_queries"]),
    row(0x103F, "CL_DEVICE_BUILT_IN_KERNELS", Kind::Items(';'), Shared, "Built-in kernels",
        "Ready-made kernels, often fixed hardware, for clCreateProgramWithBuiltInKernels.").since(1, 2),
    row(0x1062, "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", Kind::NameVersions, SharedNames, "Built-in kernel versions",
        "The ready-made kernels again, each with its version.")
        .aliases(&["CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR"]).since(3, 0)
        .extensions(&["cl_khr_extended_versioning"]),
    row(0x1071, "CL_DEVICE_PIPE_SUPPORT", Kind::Bool, Shared, "Pipe support",
        "Whether kernels can pass packets to each other through first-in, first-out pipes.")
        .since(3, 0).synonyms(&["fifo", "channels"]),
    row(0x1055, "CL_DEVICE_MAX_PIPE_ARGS", Kind::UINT, Lowest, "Max pipe arguments",
        "How many pipes one kernel can take.").since(2, 0),
    row(0x1056, "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", Kind::UINT, Lowest, "Max pipe reservations",
        "How many reservations a work-item can hold on one pipe at a time.").since(2, 0),
    row(0x1057, "CL_DEVICE_PIPE_MAX_PACKET_SIZE", Kind::UINT, Lowest, "Max pipe packet",
        "No packet in a pipe can be larger.").since(2, 0).unit(Unit::Bytes).varies(Slight),
    row(0x1076, "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", Kind::Bits(&KERNEL_CLOCKS), Shared, "Kernel clocks",
        "The clocks that a kernel can read to time itself, by who shares them.").extensions(&["cl_khr_kernel_clock"]),
    row(0x4049, "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", Kind::Bool, Shared, "Thread trace",
        "Whether profilers can record the instructions that wavefronts run.")
        .extensions(&["cl_amd_device_attribute_query"]).condition(Gpu),
    row(0x407E, "CL_DEVICE_ME_VERSION_INTEL", Kind::UINT, Lowest, "Motion estimation version",
        "The generation of the built-in kernels that find motion between video frames.")
        .extensions(&["cl_intel_advanced_motion_estimation"]),
    row(0x410B, "CL_DEVICE_AVC_ME_VERSION_INTEL", Kind::UINT, Lowest, "AVC motion version",
        "The generation of the H.264 motion estimation functions that kernels can call.")
        .extensions(&["cl_intel_device_side_avc_motion_estimation"]),
    row(0x410C, "CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL", Kind::Bool, Shared, "AVC motion with samplers",
        "Whether a kernel that estimates motion can also sample images.")
        .extensions(&["cl_intel_device_side_avc_motion_estimation"]),
    row(0x410D, "CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL", Kind::Bool, Shared, "AVC motion preemption",
        "Whether a kernel that estimates motion can be interrupted for other work.")
        .extensions(&["cl_intel_device_side_avc_motion_estimation"]),
]};
