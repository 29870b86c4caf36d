//! Floating point and vectors.

use crate::catalog::constants::FP_CONFIG;
use crate::catalog::query::row;
use crate::catalog::{Kind, Scope, Section};

#[rustfmt::skip]
pub static FLOATING_POINT: Section = Section { title: "Floating point", scope: Scope::Device, queries: &[
    row(0x1033, "CL_DEVICE_HALF_FP_CONFIG", Kind::Bits(&FP_CONFIG), "Half precision",
        "What arithmetic on 16-bit floats supports.").with(&["cl_khr_fp16"]),
    row(0x101B, "CL_DEVICE_SINGLE_FP_CONFIG", Kind::Bits(&FP_CONFIG), "Single precision",
        "What arithmetic on 32-bit floats supports; without denormals, tiny values become 0.").since(1, 0),
    row(0x1032, "CL_DEVICE_DOUBLE_FP_CONFIG", Kind::Bits(&FP_CONFIG), "Double precision",
        "What arithmetic on 64-bit floats supports; with nothing here, kernels can't use double.")
        .since(1, 2).with(&["cl_khr_fp64", "cl_amd_fp64", "cl_APPLE_fp64_basic_ops"]),
]};

#[rustfmt::skip]
pub static VECTOR_WIDTHS: Section = Section { title: "Vector widths", scope: Scope::Device, queries: &[
    row(0x1006, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", Kind::UINT, "Preferred char width",
        "The vector length to use for char; 1 means that scalar code is as good.").since(1, 0),
    row(0x1007, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", Kind::UINT, "Preferred short width",
        "The vector length to use for short; 1 means that scalar code is as good.").since(1, 0),
    row(0x1008, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", Kind::UINT, "Preferred int width",
        "The vector length to use for int; 1 means that scalar code is as good.").since(1, 0),
    row(0x1009, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", Kind::UINT, "Preferred long width",
        "The vector length to use for long; 1 means that scalar code is as good.").since(1, 0),
    row(0x1034, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", Kind::UINT, "Preferred half width",
        "The vector length to use for half; 0 means no half precision.").since(1, 1),
    row(0x100A, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", Kind::UINT, "Preferred float width",
        "The vector length to use for float; 1 means that scalar code is as good.").since(1, 0),
    row(0x100B, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", Kind::UINT, "Preferred double width",
        "The vector length to use for double; 0 means no double precision.").since(1, 0),
    row(0x1036, "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", Kind::UINT, "Native char width",
        "How many chars one machine instruction works on.").since(1, 1),
    row(0x1037, "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", Kind::UINT, "Native short width",
        "How many shorts one machine instruction works on.").since(1, 1),
    row(0x1038, "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", Kind::UINT, "Native int width",
        "How many ints one machine instruction works on.").since(1, 1),
    row(0x1039, "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", Kind::UINT, "Native long width",
        "How many longs one machine instruction works on.").since(1, 1),
    row(0x103C, "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", Kind::UINT, "Native half width",
        "How many halves one machine instruction works on; 0 means no half precision.").since(1, 1),
    row(0x103A, "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", Kind::UINT, "Native float width",
        "How many floats one machine instruction works on.").since(1, 1),
    row(0x103B, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", Kind::UINT, "Native double width",
        "How many doubles one machine instruction works on; 0 means no double precision.").since(1, 1),
]};
