//! Constants that describe a device's arithmetic.

use crate::catalog::constant::{Group, constant};

#[rustfmt::skip]
pub static FP_CONFIG: Group = Group::bits("cl_device_fp_config", "OpenCL 1.0", &[
    constant(1 << 0, "CL_FP_DENORM", "denormals", "Values too small to be normalized are kept, not turned into 0."),
    constant(1 << 1, "CL_FP_INF_NAN", "infinity and NaN", "Infinities and quiet NaNs are supported."),
    constant(1 << 2, "CL_FP_ROUND_TO_NEAREST", "round to nearest",
        "Results can be rounded to the nearest value, with ties to even."),
    constant(1 << 3, "CL_FP_ROUND_TO_ZERO", "round to zero", "Results can be rounded towards zero."),
    constant(1 << 4, "CL_FP_ROUND_TO_INF", "round to infinity", "Results can be rounded up or down."),
    constant(1 << 5, "CL_FP_FMA", "FMA", "A multiplication and an addition can be fused, with one rounding."),
    constant(1 << 6, "CL_FP_SOFT_FLOAT", "in software", "Basic arithmetic is emulated, so expect it to be slow.")
        .added_by("OpenCL 1.1"),
    constant(1 << 7, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "exact divide and sqrt",
        "A build option makes division and sqrt round as IEEE 754 demands.").added_by("OpenCL 1.2"),
]);

#[rustfmt::skip]
pub static INTEL_FEATURES: Group =
    Group::bits("cl_device_feature_capabilities_intel", "cl_intel_device_attribute_query", &[
    constant(1 << 0, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL", "DP4A",
        "One instruction accumulates the dot product of four bytes."),
    constant(1 << 1, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL", "DPAS",
        "Systolic units multiply and accumulate small matrices."),
]);

#[rustfmt::skip]
pub static DOT_PRODUCT_INPUTS: Group =
    Group::bits("cl_device_integer_dot_product_capabilities_khr", "cl_khr_integer_dot_product", &[
    constant(1 << 0, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR", "packed 4x8-bit",
        "Dot products take four bytes packed in a uint."),
    constant(1 << 1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR", "4x8-bit",
        "Dot products take vectors of four bytes."),
    constant(1 << 0, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED", "packed 4x8-bit",
        "Dot products take four bytes packed in a uint.").added_by("OpenCL 3.1"),
    constant(1 << 1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT", "4x8-bit",
        "Dot products take vectors of four bytes.").added_by("OpenCL 3.1"),
]);

/// The members of a struct, each by the bit of its position.
#[rustfmt::skip]
pub static DOT_PRODUCT_ACCELERATION: Group =
    Group::bits("cl_device_integer_dot_product_acceleration_properties_khr", "cl_khr_integer_dot_product", &[
    constant(1 << 0, "signed_accelerated", "signed", "Dot products of signed values are fast."),
    constant(1 << 1, "unsigned_accelerated", "unsigned", "Dot products of unsigned values are fast."),
    constant(1 << 2, "mixed_signedness_accelerated", "mixed", "Dot products of signed with unsigned values are fast."),
    constant(1 << 3, "accumulating_saturating_signed_accelerated", "saturating signed",
        "dot_acc_sat of signed values is fast."),
    constant(1 << 4, "accumulating_saturating_unsigned_accelerated", "saturating unsigned",
        "dot_acc_sat of unsigned values is fast."),
    constant(1 << 5, "accumulating_saturating_mixed_signedness_accelerated", "saturating mixed",
        "dot_acc_sat of signed with unsigned values is fast."),
]);
