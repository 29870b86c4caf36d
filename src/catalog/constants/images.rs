//! Constants that describe image formats.

use crate::catalog::constant::{Group, constant};

#[rustfmt::skip]
pub static IMAGE_TYPES: Group = Group::values("cl_mem_object_type", "OpenCL 1.2", &[
    constant(0x10F4, "CL_MEM_OBJECT_IMAGE1D", "1D", "An image of one row."),
    constant(0x10F6, "CL_MEM_OBJECT_IMAGE1D_BUFFER", "1D buffer", "An image of one row, laid over a buffer."),
    constant(0x10F5, "CL_MEM_OBJECT_IMAGE1D_ARRAY", "1D array", "An array of images of one row."),
    constant(0x10F1, "CL_MEM_OBJECT_IMAGE2D", "2D", "An image with width and height.").added_by("OpenCL 1.0"),
    constant(0x10F3, "CL_MEM_OBJECT_IMAGE2D_ARRAY", "2D array", "An array of 2D images of one size."),
    constant(0x10F2, "CL_MEM_OBJECT_IMAGE3D", "3D", "An image with width, height and depth.").added_by("OpenCL 1.0"),
]);

#[rustfmt::skip]
pub static IMAGE_ACCESS: Group = Group::bits("cl_mem_flags", "OpenCL 1.0", &[
    constant(1 << 2, "CL_MEM_READ_ONLY", "read", "Kernels only read the object."),
    constant(1 << 1, "CL_MEM_WRITE_ONLY", "write", "Kernels only write the object."),
    constant(1 << 0, "CL_MEM_READ_WRITE", "read or write",
        "Kernels may read and write the object; this is the default."),
    constant(1 << 12, "CL_MEM_KERNEL_READ_AND_WRITE", "read and write",
        "Asks for the image formats that one kernel can both read and write.").added_by("OpenCL 2.0"),
]);

#[rustfmt::skip]
pub static CHANNEL_ORDERS: Group = Group::values("cl_channel_order", "OpenCL 1.0", &[
    constant(0x10B0, "CL_R", "R", "One channel: red."),
    constant(0x10B1, "CL_A", "A", "One channel: alpha."),
    constant(0x10B2, "CL_RG", "RG", "Two channels: red and green."),
    constant(0x10B3, "CL_RA", "RA", "Two channels: red and alpha."),
    constant(0x10B4, "CL_RGB", "RGB", "Red, green and blue, packed into one number."),
    constant(0x10B5, "CL_RGBA", "RGBA", "Four channels: red, green, blue and alpha."),
    constant(0x10B6, "CL_BGRA", "BGRA", "Four channels: blue, green, red and alpha."),
    constant(0x10B7, "CL_ARGB", "ARGB", "Four channels: alpha, red, green and blue."),
    constant(0x10B8, "CL_INTENSITY", "intensity", "One value that is read into all four channels."),
    constant(0x10B9, "CL_LUMINANCE", "luminance", "One value that is read into red, green and blue, with alpha 1."),
    constant(0x10BA, "CL_Rx", "Rx", "Red, and a channel that is ignored.").added_by("OpenCL 1.1"),
    constant(0x10BB, "CL_RGx", "RGx", "Red, green, and a channel that is ignored.").added_by("OpenCL 1.1"),
    constant(0x10BC, "CL_RGBx", "RGBx", "Red, green, blue, and a channel that is ignored.").added_by("OpenCL 1.1"),
    constant(0x10BD, "CL_DEPTH", "depth", "One channel of depth.").added_by("OpenCL 2.0"),
    constant(0x10BE, "CL_DEPTH_STENCIL", "depth-stencil", "Depth and stencil, shared with OpenGL.")
        .added_by("cl_khr_gl_depth_images"),
    constant(0x10BF, "CL_sRGB", "sRGB", "Red, green and blue in the sRGB colour space.").added_by("OpenCL 2.0"),
    constant(0x10C0, "CL_sRGBx", "sRGBx", "Red, green and blue in sRGB, and a channel that is ignored.")
        .added_by("OpenCL 2.0"),
    constant(0x10C1, "CL_sRGBA", "sRGBA", "Red, green and blue in sRGB, and alpha.").added_by("OpenCL 2.0"),
    constant(0x10C2, "CL_sBGRA", "sBGRA", "Blue, green and red in sRGB, and alpha.").added_by("OpenCL 2.0"),
    constant(0x10C3, "CL_ABGR", "ABGR", "Four channels: alpha, blue, green and red.").added_by("OpenCL 2.0"),
    constant(0x4076, "CL_YUYV_INTEL", "YUYV", "Packed 4:2:2 video in the order Y, U, Y, V.")
        .added_by("cl_intel_packed_yuv"),
    constant(0x4077, "CL_UYVY_INTEL", "UYVY", "Packed 4:2:2 video in the order U, Y, V, Y.")
        .added_by("cl_intel_packed_yuv"),
    constant(0x4078, "CL_YVYU_INTEL", "YVYU", "Packed 4:2:2 video in the order Y, V, Y, U.")
        .added_by("cl_intel_packed_yuv"),
    constant(0x4079, "CL_VYUY_INTEL", "VYUY", "Packed 4:2:2 video in the order V, Y, U, Y.")
        .added_by("cl_intel_packed_yuv"),
    constant(0x40D0, "CL_NV21_IMG", "NV21", "4:2:0 video: a plane of Y, then one of V and U in turn.")
        .added_by("cl_img_yuv_image"),
    constant(0x40D1, "CL_YV12_IMG", "YV12", "4:2:0 video: planes of Y, V and U.").added_by("cl_img_yuv_image"),
    constant(0x410E, "CL_NV12_INTEL", "NV12", "4:2:0 video: a plane of Y, then one of U and V in turn.")
        .added_by("cl_intel_planar_yuv"),
]);

#[rustfmt::skip]
pub static CHANNEL_TYPES: Group = Group::values("cl_channel_type", "OpenCL 1.0", &[
    constant(0x10D0, "CL_SNORM_INT8", "snorm8", "8 bits to a channel, read as a float from -1 to 1."),
    constant(0x10D1, "CL_SNORM_INT16", "snorm16", "16 bits to a channel, read as a float from -1 to 1."),
    constant(0x10D2, "CL_UNORM_INT8", "unorm8", "8 bits to a channel, read as a float from 0 to 1."),
    constant(0x10D3, "CL_UNORM_INT16", "unorm16", "16 bits to a channel, read as a float from 0 to 1."),
    constant(0x10D4, "CL_UNORM_SHORT_565", "unorm565", "Channels of 5, 6 and 5 bits in a short, read from 0 to 1."),
    constant(0x10D5, "CL_UNORM_SHORT_555", "unorm555", "Three channels of 5 bits in a short, read from 0 to 1."),
    constant(0x10D6, "CL_UNORM_INT_101010", "unorm101010", "Three channels of 10 bits in an int, read from 0 to 1."),
    constant(0x10D7, "CL_SIGNED_INT8", "int8", "A signed 8-bit integer to a channel."),
    constant(0x10D8, "CL_SIGNED_INT16", "int16", "A signed 16-bit integer to a channel."),
    constant(0x10D9, "CL_SIGNED_INT32", "int32", "A signed 32-bit integer to a channel."),
    constant(0x10DA, "CL_UNSIGNED_INT8", "uint8", "An unsigned 8-bit integer to a channel."),
    constant(0x10DB, "CL_UNSIGNED_INT16", "uint16", "An unsigned 16-bit integer to a channel."),
    constant(0x10DC, "CL_UNSIGNED_INT32", "uint32", "An unsigned 32-bit integer to a channel."),
    constant(0x10DD, "CL_HALF_FLOAT", "half", "A 16-bit float to a channel."),
    constant(0x10DE, "CL_FLOAT", "float", "A 32-bit float to a channel."),
    constant(0x10DF, "CL_UNORM_INT24", "unorm24", "24 bits of depth, read as a float from 0 to 1.")
        .added_by("cl_khr_gl_depth_images"),
    constant(0x10E0, "CL_UNORM_INT_101010_2", "unorm101010_2",
        "Channels of 10, 10, 10 and 2 bits in an int, read from 0 to 1.").added_by("OpenCL 2.1"),
    constant(0x10E1, "CL_UNORM_INT10X6_EXT", "unorm10x6", "10 bits and 6 of padding to a channel, read from 0 to 1.")
        .added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
    constant(0x10E3, "CL_UNSIGNED_INT_RAW10_EXT", "raw10", "Tightly packed 10-bit values from a camera sensor.")
        .added_by("cl_ext_image_raw10_raw12"),
    constant(0x10E4, "CL_UNSIGNED_INT_RAW12_EXT", "raw12", "Tightly packed 12-bit values from a camera sensor.")
        .added_by("cl_ext_image_raw10_raw12"),
    constant(0x10E5, "CL_UNORM_INT_2_101010_EXT", "unorm2_101010",
        "Channels of 2, 10, 10 and 10 bits in an int, read from 0 to 1.").added_by("cl_ext_image_unorm_int_2_101010"),
    constant(0x10E6, "CL_UNSIGNED_INT10X6_EXT", "uint10x6",
        "An unsigned 10-bit integer and 6 bits of padding to a channel.").added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
    constant(0x10E7, "CL_UNSIGNED_INT12X4_EXT", "uint12x4",
        "An unsigned 12-bit integer and 4 bits of padding to a channel.").added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
    constant(0x10E8, "CL_UNSIGNED_INT14X2_EXT", "uint14x2",
        "An unsigned 14-bit integer and 2 bits of padding to a channel.").added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
    constant(0x10E9, "CL_UNORM_INT12X4_EXT", "unorm12x4", "12 bits and 4 of padding to a channel, read from 0 to 1.")
        .added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
    constant(0x10EA, "CL_UNORM_INT14X2_EXT", "unorm14x2", "14 bits and 2 of padding to a channel, read from 0 to 1.")
        .added_by("cl_ext_image_unsigned_10x6_12x4_14x2"),
]);
