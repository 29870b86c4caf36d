//! Constants that describe sharing with other APIs.

use crate::catalog::constant::{Group, constant};

#[rustfmt::skip]
pub static MEMORY_HANDLES: Group =
    Group::values("cl_external_memory_handle_type_khr", "cl_khr_external_memory_win32", &[
    constant(0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "opaque fd",
        "Memory behind a file descriptor that only compatible drivers understand.")
        .added_by("cl_khr_external_memory_opaque_fd"),
    constant(0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR", "Win32 handle",
        "Memory behind a Windows NT handle."),
    constant(0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR", "Win32 KMT handle",
        "Memory behind a global Windows handle that does not keep it alive."),
    constant(0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR", "dma-buf",
        "Memory behind a Linux dma-buf file descriptor.").added_by("cl_khr_external_memory_dma_buf"),
    constant(0x2069, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR", "Win32 name",
        "Memory behind the name of a Windows NT handle."),
    constant(0x2070, "CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR", "Android hardware buffer",
        "Memory of an AHardwareBuffer.").added_by("cl_khr_external_memory_android_hardware_buffer"),
]);

#[rustfmt::skip]
pub static SEMAPHORE_TYPES: Group = Group::values("cl_semaphore_type_khr", "cl_khr_semaphore", &[
    constant(1, "CL_SEMAPHORE_TYPE_BINARY_KHR", "binary",
        "A semaphore that is signalled or not, and that a wait resets."),
]);

#[rustfmt::skip]
pub static SEMAPHORE_HANDLES: Group =
    Group::values("cl_external_semaphore_handle_type_khr", "cl_khr_external_semaphore_win32", &[
    constant(0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR", "opaque fd",
        "A semaphore behind a file descriptor that only compatible drivers understand.")
        .added_by("cl_khr_external_semaphore_opaque_fd"),
    constant(0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR", "Win32 handle", "A semaphore behind a Windows NT handle."),
    constant(0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR", "Win32 KMT handle",
        "A semaphore behind a global Windows handle that does not keep it alive."),
    constant(0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR", "sync fd", "A Linux sync file or an Android fence.")
        .added_by("cl_khr_external_semaphore_sync_fd"),
    constant(0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR", "Direct3D 12 fence", "A handle to a fence of Direct3D 12.")
        .added_by("cl_khr_external_semaphore_dx_fence"),
    constant(0x2068, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR", "Win32 name",
        "A semaphore behind the name of a Windows NT handle."),
]);

/// Zero is named so that the sets after the first are kept.
#[rustfmt::skip]
pub static INTEROP_APIS: Group = Group::values("cl_context_properties", "cl_khr_gl_sharing", &[
    constant(0x0, "END_OF_SET", "end of set", "The APIs before this can be used together."),
    constant(0x2008, "CL_GL_CONTEXT_KHR", "OpenGL", "The OpenGL context to share objects with."),
    constant(0x2009, "CL_EGL_DISPLAY_KHR", "EGL", "The EGL display of the OpenGL context to share with."),
    constant(0x200A, "CL_GLX_DISPLAY_KHR", "GLX", "The X11 display of the OpenGL context to share with."),
    constant(0x200B, "CL_WGL_HDC_KHR", "WGL", "The Windows device context of the OpenGL context to share with."),
    constant(0x200C, "CL_CGL_SHAREGROUP_KHR", "CGL", "The macOS share group of the OpenGL context to share with."),
    constant(0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR", "Direct3D 9", "The Direct3D 9 device to share media surfaces with.")
        .added_by("cl_khr_dx9_media_sharing"),
    constant(0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR", "Direct3D 9Ex",
        "The Direct3D 9Ex device to share media surfaces with.").added_by("cl_khr_dx9_media_sharing"),
    constant(0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR", "DXVA", "The DXVA device to share media surfaces with.")
        .added_by("cl_khr_dx9_media_sharing"),
    constant(0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR", "Direct3D 10", "The Direct3D 10 device to share resources with.")
        .added_by("cl_khr_d3d10_sharing"),
    constant(0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR", "Direct3D 11", "The Direct3D 11 device to share resources with.")
        .added_by("cl_khr_d3d11_sharing"),
    constant(0x4026, "CL_CONTEXT_D3D9_DEVICE_INTEL", "Direct3D 9 (Intel)",
        "The Direct3D 9 device to share surfaces with.").added_by("cl_intel_dx9_media_sharing"),
    constant(0x4072, "CL_CONTEXT_D3D9EX_DEVICE_INTEL", "Direct3D 9Ex (Intel)",
        "The Direct3D 9Ex device to share surfaces with.").added_by("cl_intel_dx9_media_sharing"),
    constant(0x4073, "CL_CONTEXT_DXVA_DEVICE_INTEL", "DXVA (Intel)", "The DXVA device to share surfaces with.")
        .added_by("cl_intel_dx9_media_sharing"),
    constant(0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL", "VA-API", "The VA-API display to share video surfaces with.")
        .added_by("cl_intel_va_api_media_sharing"),
]);
