//! Constants for sharing with graphics and video APIs.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("cl_gl_object_type", Some("cl_khr_gl_sharing"), &[
        ("0x2000", "CL_GL_OBJECT_BUFFER", "The object was made from an OpenGL buffer."),
        ("0x2001", "CL_GL_OBJECT_TEXTURE2D", "The object was made from an OpenGL 2D texture."),
        ("0x2002", "CL_GL_OBJECT_TEXTURE3D", "The object was made from an OpenGL 3D texture."),
        ("0x2003", "CL_GL_OBJECT_RENDERBUFFER", "The object was made from an OpenGL renderbuffer."),
        ("0x200E", "CL_GL_OBJECT_TEXTURE2D_ARRAY", "The object was made from an OpenGL array of 2D textures."),
        ("0x200F", "CL_GL_OBJECT_TEXTURE1D", "The object was made from an OpenGL 1D texture."),
        ("0x2010", "CL_GL_OBJECT_TEXTURE1D_ARRAY", "The object was made from an OpenGL array of 1D textures."),
        ("0x2011", "CL_GL_OBJECT_TEXTURE_BUFFER", "The object was made from an OpenGL buffer texture."),
    ]),
    family("clGetGLTextureInfo", Some("cl_khr_gl_sharing"), &[
        ("0x2004", "CL_GL_TEXTURE_TARGET", "Asks for the target of the texture behind the image."),
        ("0x2005", "CL_GL_MIPMAP_LEVEL", "Asks which mipmap level of the texture the image is."),
    ]),
    family("clGetGLTextureInfo", Some("cl_khr_gl_msaa_sharing"), &[
        ("0x2012", "CL_GL_NUM_SAMPLES", "Asks how many samples each pixel of the texture has."),
    ]),
    family("clGetGLContextInfoKHR", Some("cl_khr_gl_sharing"), &[
        ("0x2006", "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR", "Asks which device runs an OpenGL context now."),
        ("0x2007", "CL_DEVICES_FOR_GL_CONTEXT_KHR", "Asks which devices can share with an OpenGL context."),
    ]),
    family("cl_egl_image_properties_khr", Some("cl_intel_egl_image_yuv"), &[
        ("0x4107", "CL_EGL_YUV_PLANE_INTEL", "Which plane of a YUV image to share."),
    ]),
    family("cl_dx9_media_adapter_type_khr", Some("cl_khr_dx9_media_sharing"), &[
        ("0x2020", "CL_ADAPTER_D3D9_KHR", "The adapter is a Direct3D 9 device."),
        ("0x2021", "CL_ADAPTER_D3D9EX_KHR", "The adapter is a Direct3D 9Ex device."),
        ("0x2022", "CL_ADAPTER_DXVA_KHR", "The adapter is a DXVA device."),
    ]),
    family("cl_dx9_media_adapter_set_khr", Some("cl_khr_dx9_media_sharing"), &[
        ("0x2023", "CL_PREFERRED_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR",
            "List the devices that share best with the adapter."),
        ("0x2024", "CL_ALL_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR", "List all devices that can share with the adapter."),
    ]),
    family("clGetDeviceIDsFromD3D10KHR", Some("cl_khr_d3d10_sharing"), &[
        ("0x4010", "CL_D3D10_DEVICE_KHR", "The object given is a Direct3D 10 device."),
        ("0x4011", "CL_D3D10_DXGI_ADAPTER_KHR", "The object given is a DXGI adapter."),
        ("0x4012", "CL_PREFERRED_DEVICES_FOR_D3D10_KHR",
            "List the devices that share best with the Direct3D 10 object."),
        ("0x4013", "CL_ALL_DEVICES_FOR_D3D10_KHR", "List all devices that can share with the Direct3D 10 object."),
    ]),
    family("clGetDeviceIDsFromD3D11KHR", Some("cl_khr_d3d11_sharing"), &[
        ("0x4019", "CL_D3D11_DEVICE_KHR", "The object given is a Direct3D 11 device."),
        ("0x401A", "CL_D3D11_DXGI_ADAPTER_KHR", "The object given is a DXGI adapter."),
        ("0x401B", "CL_PREFERRED_DEVICES_FOR_D3D11_KHR",
            "List the devices that share best with the Direct3D 11 object."),
        ("0x401C", "CL_ALL_DEVICES_FOR_D3D11_KHR", "List all devices that can share with the Direct3D 11 object."),
    ]),
    family("clGetDeviceIDsFromDX9INTEL", Some("cl_intel_dx9_media_sharing"), &[
        ("0x4022", "CL_D3D9_DEVICE_INTEL", "The object given is a Direct3D 9 device."),
        ("0x4070", "CL_D3D9EX_DEVICE_INTEL", "The object given is a Direct3D 9Ex device."),
        ("0x4071", "CL_DXVA_DEVICE_INTEL", "The object given is a DXVA device."),
        ("0x4024", "CL_PREFERRED_DEVICES_FOR_DX9_INTEL", "List the devices that share best with the DirectX 9 object."),
        ("0x4025", "CL_ALL_DEVICES_FOR_DX9_INTEL", "List all devices that can share with the DirectX 9 object."),
    ]),
    family("clGetDeviceIDsFromVA_APIMediaAdapterINTEL", Some("cl_intel_va_api_media_sharing"), &[
        ("0x4094", "CL_VA_API_DISPLAY_INTEL", "The object given is a VA-API display."),
        ("0x4095", "CL_PREFERRED_DEVICES_FOR_VA_API_INTEL", "List the devices that share best with the display."),
        ("0x4096", "CL_ALL_DEVICES_FOR_VA_API_INTEL", "List all devices that can share with the display."),
    ]),
];
