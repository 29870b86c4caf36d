//! The limits on images.

use crate::catalog::Combine::{Highest, Lowest, Shared};
use crate::catalog::Variation::Slight;
use crate::catalog::query::row;
use crate::catalog::{Condition, Kind, Scope, Section, Unit};

const HAS_IMAGES: Condition = Condition::Nonzero("CL_DEVICE_IMAGE_SUPPORT");

#[rustfmt::skip]
pub static IMAGES: Section = Section { title: "Images", scope: Scope::Device, queries: &[
    row(0x1016, "CL_DEVICE_IMAGE_SUPPORT", Kind::Bool, Shared, "Image support",
        "Whether kernels can use images and samplers at all.").since(1, 0).synonyms(&["textures"]),
    row(0x1011, "CL_DEVICE_IMAGE2D_MAX_WIDTH", Kind::SIZE, Lowest, "Max 2D image width",
        "No 2D image, and no 1D image outside a buffer, can be wider.")
        .since(1, 0).unit(Unit::Pixels).condition(HAS_IMAGES).synonyms(&["texture size"]),
    row(0x1012, "CL_DEVICE_IMAGE2D_MAX_HEIGHT", Kind::SIZE, Lowest, "Max 2D image height",
        "No 2D image can have more rows.")
        .since(1, 0).unit(Unit::Pixels).condition(HAS_IMAGES).synonyms(&["texture size"]),
    row(0x1013, "CL_DEVICE_IMAGE3D_MAX_WIDTH", Kind::SIZE, Lowest, "Max 3D image width",
        "No 3D image can be wider.")
        .since(1, 0).unit(Unit::Pixels).condition(HAS_IMAGES).synonyms(&["texture size", "volume"]),
    row(0x1014, "CL_DEVICE_IMAGE3D_MAX_HEIGHT", Kind::SIZE, Lowest, "Max 3D image height",
        "No 3D image can have more rows.")
        .since(1, 0).unit(Unit::Pixels).condition(HAS_IMAGES).synonyms(&["texture size", "volume"]),
    row(0x1015, "CL_DEVICE_IMAGE3D_MAX_DEPTH", Kind::SIZE, Lowest, "Max 3D image depth",
        "No 3D image can have more slices.")
        .since(1, 0).unit(Unit::Pixels).condition(HAS_IMAGES).synonyms(&["texture size", "volume"]),
    row(0x1040, "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", Kind::SIZE, Lowest, "Max 1D image buffer",
        "The longest 1D image that can be laid over a buffer.")
        .since(1, 2).unit(Unit::Pixels).condition(HAS_IMAGES).varies(Slight),
    row(0x1041, "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", Kind::SIZE, Lowest, "Max image array size",
        "The most images in one 1D or 2D image array.").since(1, 2).condition(HAS_IMAGES),
    row(0x100E, "CL_DEVICE_MAX_READ_IMAGE_ARGS", Kind::UINT, Lowest, "Max images to read",
        "How many read_only images one kernel can take.").since(1, 0).condition(HAS_IMAGES),
    row(0x100F, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS", Kind::UINT, Lowest, "Max images to write",
        "How many write_only images one kernel can take.").since(1, 0).condition(HAS_IMAGES),
    row(0x104C, "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", Kind::UINT, Lowest, "Max read-write images",
        "How many writable images one kernel can take; 0 means no read_write images.")
        .since(2, 0).condition(HAS_IMAGES),
    row(0x1018, "CL_DEVICE_MAX_SAMPLERS", Kind::UINT, Lowest, "Max samplers",
        "How many samplers one kernel can use.").since(1, 0).condition(HAS_IMAGES),
    row(0x104A, "CL_DEVICE_IMAGE_PITCH_ALIGNMENT", Kind::UINT, Highest, "Image pitch alignment",
        "The rows of a 2D image laid over a buffer must be a multiple of this apart.")
        .aliases(&["CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR"]).since(2, 0).extensions(&["cl_khr_image2d_from_buffer"])
        .unit(Unit::Pixels).condition(HAS_IMAGES),
    row(0x104B, "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", Kind::UINT, Highest, "Image base alignment",
        "Host memory under a 2D image laid over a buffer must be aligned to this.")
        .aliases(&["CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR"]).since(2, 0)
        .extensions(&["cl_khr_image2d_from_buffer"]).unit(Unit::Pixels).condition(HAS_IMAGES),
    row(0x417E, "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", Kind::SIZE, Lowest, "Max planar YUV width",
        "No NV12 video image can be wider.").extensions(&["cl_intel_planar_yuv"]).unit(Unit::Pixels),
    row(0x417F, "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", Kind::SIZE, Lowest, "Max planar YUV height",
        "No NV12 video image can have more rows.").extensions(&["cl_intel_planar_yuv"]).unit(Unit::Pixels),
]};
