//! Floating point and vectors.

use crate::catalog::Combine::{Lowest, Shared};
use crate::catalog::constants::FP_CONFIG;
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section};

#[rustfmt::skip]
pub static FLOATING_POINT: Section = Section { title: "Floating point", scope: Scope::Device, queries: &[
    row(0x1033, "CL_DEVICE_HALF_FP_CONFIG", Kind::Bits(&FP_CONFIG), Shared, "Half precision",
        "What arithmetic on 16-bit floats supports.").extensions(&["cl_khr_fp16"]).synonyms(&["fp16", "float16", "halves"]),
    row(0x101B, "CL_DEVICE_SINGLE_FP_CONFIG", Kind::Bits(&FP_CONFIG), Shared, "Single precision",
        "What arithmetic on 32-bit floats supports; without denormals, tiny values become 0.")
        .since(1, 0).synonyms(&["fp32", "float32", "float", "denormals", "subnormals", "fma"]),
    row(0x1032, "CL_DEVICE_DOUBLE_FP_CONFIG", Kind::Bits(&FP_CONFIG), Shared, "Double precision",
        "What arithmetic on 64-bit floats supports; with nothing here, kernels can't use double.")
        .since(1, 2).extensions(&["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"])
        .synonyms(&["fp64", "float64", "doubles"]),
]};

#[rustfmt::skip]
pub static VECTOR_WIDTHS: Section = Section { title: "Vector widths", scope: Scope::Device, queries: &[
    row(0x1006, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", Kind::UINT, Lowest, "Preferred char width",
        "The vector length to use for char; 1 means that scalar code is as good.").since(1, 0),
    row(0x1007, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", Kind::UINT, Lowest, "Preferred short width",
        "The vector length to use for short; 1 means that scalar code is as good.").since(1, 0),
    row(0x1008, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", Kind::UINT, Lowest, "Preferred int width",
        "The vector length to use for int; 1 means that scalar code is as good.").since(1, 0),
    row(0x1009, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", Kind::UINT, Lowest, "Preferred long width",
        "The vector length to use for long; 1 means that scalar code is as good.").since(1, 0),
    row(0x1034, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", Kind::UINT, Lowest, "Preferred half width",
        "The vector length to use for half; 0 means no half precision.").since(1, 1),
    row(0x100A, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", Kind::UINT, Lowest, "Preferred float width",
        "The vector length to use for float; 1 means that scalar code is as good.").since(1, 0),
    row(0x100B, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", Kind::UINT, Lowest, "Preferred double width",
        "The vector length to use for double; 0 means no double precision.").since(1, 0),
    row(0x1036, "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", Kind::UINT, Lowest, "Native char width",
        "How many chars one machine instruction works on.").since(1, 1),
    row(0x1037, "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", Kind::UINT, Lowest, "Native short width",
        "How many shorts one machine instruction works on.").since(1, 1),
    row(0x1038, "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", Kind::UINT, Lowest, "Native int width",
        "How many ints one machine instruction works on.").since(1, 1),
    row(0x1039, "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", Kind::UINT, Lowest, "Native long width",
        "How many longs one machine instruction works on.").since(1, 1),
    row(0x103C, "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", Kind::UINT, Lowest, "Native half width",
        "How many halves one machine instruction works on; 0 means no half precision.").since(1, 1),
    row(0x103A, "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", Kind::UINT, Lowest, "Native float width",
        "How many floats one machine instruction works on.").since(1, 1).synonyms(&["simd", "avx", "neon"]),
    row(0x103B, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", Kind::UINT, Lowest, "Native double width",
        "How many doubles one machine instruction works on; 0 means no double precision.").since(1, 1),
]};
