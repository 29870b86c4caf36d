//! Constants for images and samplers.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("clGetImageInfo", Some("OpenCL 1.0"), &[
        ("0x1110", "CL_IMAGE_FORMAT", "Asks for the image's channel order and type."),
        ("0x1111", "CL_IMAGE_ELEMENT_SIZE", "Asks for the bytes in one pixel."),
        ("0x1112", "CL_IMAGE_ROW_PITCH", "Asks for the bytes from one row to the next."),
        ("0x1113", "CL_IMAGE_SLICE_PITCH", "Asks for the bytes from one slice or array element to the next."),
        ("0x1114", "CL_IMAGE_WIDTH", "Asks for the width in pixels."),
        ("0x1115", "CL_IMAGE_HEIGHT", "Asks for the height in pixels; a 1D image says 0."),
        ("0x1116", "CL_IMAGE_DEPTH", "Asks for the depth in pixels; all but 3D images say 0."),
    ]),
    family("clGetImageInfo", Some("OpenCL 1.2"), &[
        ("0x1117", "CL_IMAGE_ARRAY_SIZE", "Asks how many images an array holds."),
        ("0x1118", "CL_IMAGE_BUFFER", "Asks for the buffer that the image is laid over."),
        ("0x1119", "CL_IMAGE_NUM_MIP_LEVELS", "Asks how many mipmap levels the image has."),
        ("0x111A", "CL_IMAGE_NUM_SAMPLES", "Asks how many samples each pixel has."),
    ]),
    family("clGetImageInfo", Some("cl_khr_dx9_media_sharing"), &[
        ("0x202A", "CL_IMAGE_DX9_MEDIA_PLANE_KHR", "Asks which plane of a DirectX 9 surface the image is."),
    ]),
    family("clGetImageInfo", Some("cl_khr_d3d10_sharing"), &[
        ("0x4016", "CL_IMAGE_D3D10_SUBRESOURCE_KHR", "Asks which part of a Direct3D 10 texture the image is."),
    ]),
    family("clGetImageInfo", Some("cl_khr_d3d11_sharing"), &[
        ("0x401F", "CL_IMAGE_D3D11_SUBRESOURCE_KHR", "Asks which part of a Direct3D 11 texture the image is."),
    ]),
    family("clGetImageInfo", Some("cl_intel_dx9_media_sharing"), &[
        ("0x4075", "CL_IMAGE_DX9_PLANE_INTEL", "Asks which plane of a DirectX 9 surface the image is."),
    ]),
    family("clGetImageInfo", Some("cl_intel_va_api_media_sharing"), &[
        ("0x4099", "CL_IMAGE_VA_API_PLANE_INTEL", "Asks which plane of a VA-API surface the image is."),
    ]),
    family("clGetImageRequirementsInfoEXT", Some("cl_ext_image_requirements_info"), &[
        ("0x1290", "CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT", "Asks what the row pitch must be a multiple of."),
        ("0x1292", "CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT",
            "Asks how the memory under such an image must be aligned."),
        ("0x12B2", "CL_IMAGE_REQUIREMENTS_SIZE_EXT", "Asks how many bytes such an image needs."),
        ("0x12B3", "CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT", "Asks how wide such an image can be."),
        ("0x12B4", "CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT", "Asks how high such an image can be."),
        ("0x12B5", "CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT", "Asks how deep such an image can be."),
        ("0x12B6", "CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT", "Asks how long an array of such images can be."),
    ]),
    family("clGetImageRequirementsInfoEXT", Some("cl_ext_image_from_buffer"), &[
        ("0x1291", "CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT",
            "Asks what the slice pitch must be a multiple of."),
    ]),
    family("clGetDeviceImageInfoQCOM", Some("cl_qcom_ext_host_ptr"), &[
        ("0x40A2", "CL_IMAGE_ROW_ALIGNMENT_QCOM", "Asks what the row pitch must be a multiple of."),
        ("0x40A3", "CL_IMAGE_SLICE_ALIGNMENT_QCOM", "Asks what the slice pitch must be a multiple of."),
    ]),
    family("cl_channel_order", None, &[
        ("0x40D0", "CL_NV21", "The old name of CL_NV21_IMG."),
        ("0x40D1", "CL_YV12", "The old name of CL_YV12_IMG."),
    ]),
    family("cl_mipmap_filter_mode_img", Some("cl_img_generate_mipmap"), &[
        ("0x0", "CL_MIPMAP_FILTER_ANY_IMG", "The driver chooses how to shrink each level."),
        ("0x1", "CL_MIPMAP_FILTER_BOX_IMG", "Each level averages the pixels of the one before."),
    ]),
    family("clGetSamplerInfo", Some("OpenCL 1.0"), &[
        ("0x1150", "CL_SAMPLER_REFERENCE_COUNT", "Asks how often the sampler is retained."),
        ("0x1151", "CL_SAMPLER_CONTEXT", "Asks for the sampler's context."),
    ]),
    family("clGetSamplerInfo", Some("OpenCL 3.0"), &[
        ("0x1158", "CL_SAMPLER_PROPERTIES", "Asks for the properties that the sampler was made with."),
    ]),
    family("cl_sampler_properties", Some("OpenCL 1.0"), &[
        ("0x1152", "CL_SAMPLER_NORMALIZED_COORDS", "Whether coordinates run from 0 to 1 instead of counting pixels."),
        ("0x1153", "CL_SAMPLER_ADDRESSING_MODE", "What a read outside the image gives."),
        ("0x1154", "CL_SAMPLER_FILTER_MODE", "What a read between pixels gives."),
    ]),
    family("cl_sampler_properties", Some("OpenCL 2.0"), &[
        ("0x1155", "CL_SAMPLER_MIP_FILTER_MODE", "What a read between mipmap levels gives."),
        ("0x1156", "CL_SAMPLER_LOD_MIN", "The lowest level of detail to read."),
        ("0x1157", "CL_SAMPLER_LOD_MAX", "The highest level of detail to read."),
    ]),
    family("cl_sampler_properties", Some("cl_khr_mipmap_image"), &[
        ("0x1155", "CL_SAMPLER_MIP_FILTER_MODE_KHR", "What a read between mipmap levels gives."),
        ("0x1156", "CL_SAMPLER_LOD_MIN_KHR", "The lowest level of detail to read."),
        ("0x1157", "CL_SAMPLER_LOD_MAX_KHR", "The highest level of detail to read."),
    ]),
    family("cl_addressing_mode", Some("OpenCL 1.0"), &[
        ("0x1130", "CL_ADDRESS_NONE", "You promise never to read outside the image."),
        ("0x1131", "CL_ADDRESS_CLAMP_TO_EDGE", "Reads outside give the nearest pixel of the edge."),
        ("0x1132", "CL_ADDRESS_CLAMP", "Reads outside give the border colour."),
        ("0x1133", "CL_ADDRESS_REPEAT", "The image repeats like tiles."),
    ]),
    family("cl_addressing_mode", Some("OpenCL 1.1"), &[
        ("0x1134", "CL_ADDRESS_MIRRORED_REPEAT", "The image repeats, with every other copy mirrored."),
    ]),
    family("cl_filter_mode", Some("OpenCL 1.0"), &[
        ("0x1140", "CL_FILTER_NEAREST", "A read gives the nearest pixel."),
        ("0x1141", "CL_FILTER_LINEAR", "A read blends the pixels around it."),
    ]),
];
