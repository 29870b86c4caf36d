//! The optional features of OpenCL C, by the macros that announce them.

use super::row::{Extension, row};

#[rustfmt::skip]
pub static FEATURES: &[Extension] = &[
    row("__opencl_c_3d_image_writes", "Kernels can write to 3D images."),
    row("__opencl_c_atomic_order_acq_rel", "Atomics with acquire and release ordering."),
    row("__opencl_c_atomic_order_seq_cst", "Atomics that all work-items see in one order."),
    row("__opencl_c_atomic_scope_all_devices", "Atomics that order memory across the host and all devices."),
    row("__opencl_c_atomic_scope_device", "Atomics that order memory across the whole device."),
    row("__opencl_c_device_enqueue", "Kernels can launch kernels without the host.")
        .synonyms(&["dynamic parallelism"]),
    row("__opencl_c_fp64", "Arithmetic on double, the 64-bit float.")
        .synonyms(&["double", "doubles", "float64"]),
    row("__opencl_c_generic_address_space", "One pointer type for global, local and private memory."),
    row("__opencl_c_images", "Images and samplers.")
        .synonyms(&["textures"]),
    row("__opencl_c_int64", "The 64-bit integers long and ulong.")
        .synonyms(&["long"]),
    row("__opencl_c_integer_dot_product_input_4x8bit", "Dot products of vectors of four bytes."),
    row("__opencl_c_integer_dot_product_input_4x8bit_packed", "Dot products of four bytes packed in a uint."),
    row("__opencl_c_kernel_clock_scope_device", "Kernels can read a clock that the whole device shares."),
    row("__opencl_c_kernel_clock_scope_sub_group", "Kernels can read a clock that a sub-group shares."),
    row("__opencl_c_kernel_clock_scope_work_group", "Kernels can read a clock that a work-group shares."),
    row("__opencl_c_pipes", "First-in, first-out pipes between kernels."),
    row("__opencl_c_program_scope_global_variables", "Global variables that keep their values between launches."),
    row("__opencl_c_read_write_images", "One kernel can both read and write an image."),
    row("__opencl_c_subgroups", "Work-items that run together, like a warp, with collective functions.")
        .synonyms(&["warp", "wavefront", "sub-groups"]),
    row("__opencl_c_work_group_collective_functions", "Reduce, scan and broadcast across a work-group.")
        .synonyms(&["workgroup"]),
    row("__opencl_c_ext_image_raw10_raw12", "Images of packed 10-bit and 12-bit values from camera sensors."),
    row("__opencl_c_ext_image_unorm_int_2_101010", "Images with channels of 2, 10, 10 and 10 bits."),
    row("__opencl_c_ext_image_unsigned_10x6_12x4_14x2", "Images with 10, 12 or 14 bits in each 16-bit channel."),
    row("__opencl_c_ext_fp16_global_atomic_add", "Atomic addition of halves in global memory."),
    row("__opencl_c_ext_fp16_global_atomic_load_store", "Atomic load, store and exchange of halves in global memory."),
    row("__opencl_c_ext_fp16_global_atomic_min_max", "Atomic minimum and maximum of halves in global memory."),
    row("__opencl_c_ext_fp16_local_atomic_add", "Atomic addition of halves in local memory."),
    row("__opencl_c_ext_fp16_local_atomic_load_store", "Atomic load, store and exchange of halves in local memory."),
    row("__opencl_c_ext_fp16_local_atomic_min_max", "Atomic minimum and maximum of halves in local memory."),
    row("__opencl_c_ext_fp32_global_atomic_add", "Atomic addition of floats in global memory."),
    row("__opencl_c_ext_fp32_global_atomic_min_max", "Atomic minimum and maximum of floats in global memory."),
    row("__opencl_c_ext_fp32_local_atomic_add", "Atomic addition of floats in local memory."),
    row("__opencl_c_ext_fp32_local_atomic_min_max", "Atomic minimum and maximum of floats in local memory."),
    row("__opencl_c_ext_fp64_global_atomic_add", "Atomic addition of doubles in global memory."),
    row("__opencl_c_ext_fp64_global_atomic_min_max", "Atomic minimum and maximum of doubles in global memory."),
    row("__opencl_c_ext_fp64_local_atomic_add", "Atomic addition of doubles in local memory."),
    row("__opencl_c_ext_fp64_local_atomic_min_max", "Atomic minimum and maximum of doubles in local memory."),
];
