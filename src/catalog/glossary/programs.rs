//! Constants for programs and kernels.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("clGetProgramInfo", Some("OpenCL 1.0"), &[
        ("0x1160", "CL_PROGRAM_REFERENCE_COUNT", "Asks how often the program is retained."),
        ("0x1161", "CL_PROGRAM_CONTEXT", "Asks for the program's context."),
        ("0x1162", "CL_PROGRAM_NUM_DEVICES", "Asks how many devices the program is for."),
        ("0x1163", "CL_PROGRAM_DEVICES", "Asks which devices the program is for."),
        ("0x1164", "CL_PROGRAM_SOURCE", "Asks for the program's source, as one string."),
        ("0x1165", "CL_PROGRAM_BINARY_SIZES", "Asks for the size of each device's binary."),
        ("0x1166", "CL_PROGRAM_BINARIES", "Asks for each device's binary, which you can cache to skip later builds."),
    ]),
    family("clGetProgramInfo", Some("OpenCL 1.2"), &[
        ("0x1167", "CL_PROGRAM_NUM_KERNELS", "Asks how many kernels the built program has."),
        ("0x1168", "CL_PROGRAM_KERNEL_NAMES", "Asks for the kernels' names, separated by semicolons."),
    ]),
    family("clGetProgramInfo", Some("OpenCL 2.1"), &[
        ("0x1169", "CL_PROGRAM_IL", "Asks for the intermediate language that the program was made from."),
    ]),
    family("clGetProgramInfo", Some("cl_khr_il_program"), &[
        ("0x1169", "CL_PROGRAM_IL_KHR", "Asks for the intermediate language that the program was made from."),
    ]),
    family("clGetProgramInfo", Some("OpenCL 2.2"), &[
        ("0x116A", "CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT", "Asks whether global variables have constructors to run."),
        ("0x116B", "CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT", "Asks whether global variables have destructors to run."),
    ]),
    family("clGetProgramInfo", Some("cl_intel_program_scope_host_pipe"), &[
        ("0x4216", "CL_PROGRAM_NUM_HOST_PIPES_INTEL", "Asks how many pipes join the program to the host."),
        ("0x4217", "CL_PROGRAM_HOST_PIPE_NAMES_INTEL", "Asks for the names of the pipes that join it to the host."),
    ]),
    family("clGetProgramBuildInfo", Some("OpenCL 1.0"), &[
        ("0x1181", "CL_PROGRAM_BUILD_STATUS", "Asks how the last build for a device went."),
        ("0x1182", "CL_PROGRAM_BUILD_OPTIONS", "Asks for the options of the last build."),
        ("0x1183", "CL_PROGRAM_BUILD_LOG", "Asks for the compiler's errors and warnings."),
    ]),
    family("clGetProgramBuildInfo", Some("OpenCL 1.2"), &[
        ("0x1184", "CL_PROGRAM_BINARY_TYPE", "Asks whether the binary is an object, a library or an executable."),
    ]),
    family("clGetProgramBuildInfo", Some("OpenCL 2.0"), &[
        ("0x1185", "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE",
            "Asks for the bytes that program-scope variables take."),
    ]),
    family("cl_build_status", Some("OpenCL 1.0"), &[
        ("0", "CL_BUILD_SUCCESS", "The last build worked."),
        ("-1", "CL_BUILD_NONE", "No build has been tried."),
        ("-2", "CL_BUILD_ERROR", "The last build failed."),
        ("-3", "CL_BUILD_IN_PROGRESS", "A build is under way."),
    ]),
    family("cl_program_binary_type", Some("OpenCL 1.2"), &[
        ("0x0", "CL_PROGRAM_BINARY_TYPE_NONE", "There is no binary."),
        ("0x1", "CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT", "The binary is compiled but not linked."),
        ("0x2", "CL_PROGRAM_BINARY_TYPE_LIBRARY", "The binary is a library to link into other programs."),
        ("0x4", "CL_PROGRAM_BINARY_TYPE_EXECUTABLE", "The binary is ready to make kernels from."),
    ]),
    family("cl_program_binary_type", Some("cl_khr_spir"), &[
        ("0x40E1", "CL_PROGRAM_BINARY_TYPE_INTERMEDIATE", "The binary is SPIR that must still be compiled."),
    ]),
    family("clGetKernelInfo", Some("OpenCL 1.0"), &[
        ("0x1190", "CL_KERNEL_FUNCTION_NAME", "Asks for the kernel's name."),
        ("0x1191", "CL_KERNEL_NUM_ARGS", "Asks how many arguments the kernel takes."),
        ("0x1192", "CL_KERNEL_REFERENCE_COUNT", "Asks how often the kernel is retained."),
        ("0x1193", "CL_KERNEL_CONTEXT", "Asks for the kernel's context."),
        ("0x1194", "CL_KERNEL_PROGRAM", "Asks for the kernel's program."),
    ]),
    family("clGetKernelInfo", Some("OpenCL 1.2"), &[
        ("0x1195", "CL_KERNEL_ATTRIBUTES", "Asks for the attributes written in the kernel's source."),
    ]),
    family("clGetKernelInfo", Some("cl_arm_scheduling_controls"), &[
        ("0x41E9", "CL_KERNEL_MAX_WARP_COUNT_ARM",
            "Asks for the most warps that the kernel can keep on a compute unit."),
    ]),
    family("clGetKernelArgInfo", Some("OpenCL 1.2"), &[
        ("0x1196", "CL_KERNEL_ARG_ADDRESS_QUALIFIER", "Asks for an argument's address space."),
        ("0x1197", "CL_KERNEL_ARG_ACCESS_QUALIFIER", "Asks whether an image argument is read, written or both."),
        ("0x1198", "CL_KERNEL_ARG_TYPE_NAME", "Asks for the name of an argument's type."),
        ("0x1199", "CL_KERNEL_ARG_TYPE_QUALIFIER", "Asks whether an argument is const, restrict, volatile or a pipe."),
        ("0x119A", "CL_KERNEL_ARG_NAME", "Asks for an argument's name."),
    ]),
    family("clGetKernelArgInfo", None, &[
        ("0x4210", "CL_KERNEL_ARG_HOST_ACCESSIBLE_PIPE_INTEL",
            "Asks whether an argument is a pipe that the host can use."),
    ]),
    family("cl_kernel_arg_address_qualifier", Some("OpenCL 1.2"), &[
        ("0x119B", "CL_KERNEL_ARG_ADDRESS_GLOBAL", "The argument points to __global memory."),
        ("0x119C", "CL_KERNEL_ARG_ADDRESS_LOCAL", "The argument points to __local memory."),
        ("0x119D", "CL_KERNEL_ARG_ADDRESS_CONSTANT", "The argument points to __constant memory."),
        ("0x119E", "CL_KERNEL_ARG_ADDRESS_PRIVATE", "The argument is passed by value."),
    ]),
    family("cl_kernel_arg_access_qualifier", Some("OpenCL 1.2"), &[
        ("0x11A0", "CL_KERNEL_ARG_ACCESS_READ_ONLY", "The argument is read_only."),
        ("0x11A1", "CL_KERNEL_ARG_ACCESS_WRITE_ONLY", "The argument is write_only."),
        ("0x11A2", "CL_KERNEL_ARG_ACCESS_READ_WRITE", "The argument is read_write."),
        ("0x11A3", "CL_KERNEL_ARG_ACCESS_NONE", "The argument is neither an image nor a pipe."),
    ]),
    family("cl_kernel_arg_type_qualifier", Some("OpenCL 1.2"), &[
        ("0", "CL_KERNEL_ARG_TYPE_NONE", "The argument's type has no qualifier."),
        ("1 << 0", "CL_KERNEL_ARG_TYPE_CONST", "The argument points to const data."),
        ("1 << 1", "CL_KERNEL_ARG_TYPE_RESTRICT", "The argument is a restrict pointer."),
        ("1 << 2", "CL_KERNEL_ARG_TYPE_VOLATILE", "The argument points to volatile data."),
    ]),
    family("cl_kernel_arg_type_qualifier", Some("OpenCL 2.0"), &[
        ("1 << 3", "CL_KERNEL_ARG_TYPE_PIPE", "The argument is a pipe."),
    ]),
    family("clGetKernelWorkGroupInfo", Some("OpenCL 1.2"), &[
        ("0x11B5", "CL_KERNEL_GLOBAL_WORK_SIZE",
            "Asks for the largest global size of a built-in kernel or custom device."),
    ]),
    family("clGetKernelWorkGroupInfo", Some("cl_intel_required_subgroup_size"), &[
        ("0x4109", "CL_KERNEL_SPILL_MEM_SIZE_INTEL",
            "Asks for the memory that the kernel uses when registers run out."),
    ]),
    family("clGetKernelWorkGroupInfo", Some("cl_intel_kernel_allocations_info"), &[
        ("0x425A", "CL_KERNEL_ALLOCATIONS_INFO_INTEL", "Asks for the ranges of memory that the kernel uses."),
    ]),
    family("clGetKernelSubGroupInfo", Some("OpenCL 2.1"), &[
        ("0x2033", "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", "Asks for the largest sub-group at a given local size."),
        ("0x2034", "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", "Asks how many sub-groups a given local size makes."),
        ("0x11B8", "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
            "Asks which local size makes a given number of sub-groups."),
        ("0x11B9", "CL_KERNEL_MAX_NUM_SUB_GROUPS", "Asks for the most sub-groups in a work-group of this kernel."),
        ("0x11BA", "CL_KERNEL_COMPILE_NUM_SUB_GROUPS",
            "Asks for the number of sub-groups that the kernel demands, or 0."),
    ]),
    family("clGetKernelSubGroupInfo", Some("cl_khr_subgroups"), &[
        ("0x2033", "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR",
            "Asks for the largest sub-group at a given local size."),
        ("0x2034", "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR", "Asks how many sub-groups a given local size makes."),
    ]),
    family("clGetKernelSubGroupInfo", Some("cl_intel_required_subgroup_size"), &[
        ("0x410A", "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL", "Asks for the kernel's intel_reqd_sub_group_size, or 0."),
    ]),
    family("clSetKernelExecInfo", Some("OpenCL 2.0"), &[
        ("0x11B6", "CL_KERNEL_EXEC_INFO_SVM_PTRS",
            "The shared allocations that the kernel reaches through stored pointers."),
        ("0x11B7", "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM",
            "Whether the kernel may follow pointers into any host memory."),
    ]),
    family("clSetKernelExecInfo", Some("cl_khr_unified_svm"), &[
        ("0x11BB", "CL_KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS_KHR",
            "Whether the kernel may follow pointers into unlisted shared memory."),
    ]),
    family("clSetKernelExecInfo", Some("cl_arm_scheduling_controls"), &[
        ("0x41E5", "CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM", "How many work-groups go to a core at once."),
        ("0x41E6", "CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM",
            "Scales the batch size that the driver chose."),
        ("0x41E8", "CL_KERNEL_EXEC_INFO_WARP_COUNT_LIMIT_ARM", "The most warps to keep on a compute unit."),
        ("0x41F1", "CL_KERNEL_EXEC_INFO_COMPUTE_UNIT_MAX_QUEUED_BATCHES_ARM",
            "The most batches that may wait on a compute unit."),
    ]),
    family("clSetKernelExecInfo", Some("cl_intel_unified_shared_memory"), &[
        ("0x4200", "CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL",
            "Whether the kernel may follow pointers into any host allocation."),
        ("0x4201", "CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL",
            "Whether the kernel may follow pointers into any device allocation."),
        ("0x4202", "CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL",
            "Whether the kernel may follow pointers into any shared allocation."),
        ("0x4203", "CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL",
            "The unified allocations that the kernel reaches through stored pointers."),
    ]),
    family("clSetKernelExecInfo", Some("cl_ext_buffer_device_address"), &[
        ("0x5002", "CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT",
            "The device addresses that the kernel reaches through stored pointers."),
    ]),
    family("clSetKernelExecInfoARM", Some("cl_arm_shared_virtual_memory"), &[
        ("0x40B8", "CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM",
            "The shared allocations that the kernel reaches through stored pointers."),
        ("0x40B9", "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM",
            "Whether the kernel may follow pointers into any host memory."),
    ]),
];
