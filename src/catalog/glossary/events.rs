//! Constants for events, and for the commands that they stand for.

use super::family::{ConstantFamily, family};

#[rustfmt::skip]
pub(super) static FAMILIES: &[ConstantFamily] = &[
    family("clGetEventInfo", Some("OpenCL 1.0"), &[
        ("0x11D0", "CL_EVENT_COMMAND_QUEUE", "Asks for the event's queue; a user event has none."),
        ("0x11D1", "CL_EVENT_COMMAND_TYPE", "Asks what kind of command the event stands for."),
        ("0x11D2", "CL_EVENT_REFERENCE_COUNT", "Asks how often the event is retained."),
        ("0x11D3", "CL_EVENT_COMMAND_EXECUTION_STATUS",
            "Asks how far the command has got; a negative answer is an error."),
    ]),
    family("clGetEventInfo", Some("OpenCL 1.1"), &[
        ("0x11D4", "CL_EVENT_CONTEXT", "Asks for the event's context."),
    ]),
    family("clGetEventInfo", Some("cl_arm_controlled_kernel_termination"), &[
        ("0x41ED", "CL_EVENT_COMMAND_TERMINATION_REASON_ARM", "Asks why the command ended."),
    ]),
    family("CL_EVENT_COMMAND_EXECUTION_STATUS", Some("OpenCL 1.0"), &[
        ("0x0", "CL_COMPLETE", "The command has finished."),
        ("0x1", "CL_RUNNING", "The device is working on the command."),
        ("0x2", "CL_SUBMITTED", "The command has been sent to the device."),
        ("0x3", "CL_QUEUED", "The command still waits on the host; clFlush sends it."),
    ]),
    family("CL_EVENT_COMMAND_EXECUTION_STATUS", Some("cl_img_safety_mechanisms"), &[
        ("0x40DD", "CL_ECC_RECOVERED_IMG", "The command has finished, and a memory error was corrected meanwhile."),
    ]),
    family("cl_command_termination_reason_arm", Some("cl_arm_controlled_kernel_termination"), &[
        ("0", "CL_COMMAND_TERMINATION_COMPLETION_ARM", "The command ran to its end."),
        ("1", "CL_COMMAND_TERMINATION_CONTROLLED_SUCCESS_ARM", "The kernel stopped itself and reported success."),
        ("2", "CL_COMMAND_TERMINATION_CONTROLLED_FAILURE_ARM", "The kernel stopped itself and reported failure."),
        ("3", "CL_COMMAND_TERMINATION_ERROR_ARM", "An error ended the command."),
    ]),
    family("clGetEventProfilingInfo", Some("OpenCL 1.0"), &[
        ("0x1280", "CL_PROFILING_COMMAND_QUEUED", "Asks when the command was enqueued, in nanoseconds."),
        ("0x1281", "CL_PROFILING_COMMAND_SUBMIT", "Asks when the command was sent to the device, in nanoseconds."),
        ("0x1282", "CL_PROFILING_COMMAND_START", "Asks when the command started to run, in nanoseconds."),
        ("0x1283", "CL_PROFILING_COMMAND_END", "Asks when the command finished, in nanoseconds."),
    ]),
    family("clGetEventProfilingInfo", Some("OpenCL 2.0"), &[
        ("0x1284", "CL_PROFILING_COMMAND_COMPLETE", "Asks when the command and all kernels that it launched finished."),
    ]),
    family("cl_command_type", Some("OpenCL 1.0"), &[
        ("0x11F0", "CL_COMMAND_NDRANGE_KERNEL", "A launch of a kernel over a range."),
        ("0x11F1", "CL_COMMAND_TASK", "A launch of a kernel as one work-item."),
        ("0x11F2", "CL_COMMAND_NATIVE_KERNEL", "A call of a host function."),
        ("0x11F3", "CL_COMMAND_READ_BUFFER", "A copy from a buffer to the host."),
        ("0x11F4", "CL_COMMAND_WRITE_BUFFER", "A copy from the host to a buffer."),
        ("0x11F5", "CL_COMMAND_COPY_BUFFER", "A copy between buffers."),
        ("0x11F6", "CL_COMMAND_READ_IMAGE", "A copy from an image to the host."),
        ("0x11F7", "CL_COMMAND_WRITE_IMAGE", "A copy from the host to an image."),
        ("0x11F8", "CL_COMMAND_COPY_IMAGE", "A copy between images."),
        ("0x11F9", "CL_COMMAND_COPY_IMAGE_TO_BUFFER", "A copy from an image to a buffer."),
        ("0x11FA", "CL_COMMAND_COPY_BUFFER_TO_IMAGE", "A copy from a buffer to an image."),
        ("0x11FB", "CL_COMMAND_MAP_BUFFER", "A mapping of a buffer for the host."),
        ("0x11FC", "CL_COMMAND_MAP_IMAGE", "A mapping of an image for the host."),
        ("0x11FD", "CL_COMMAND_UNMAP_MEM_OBJECT", "The end of a mapping."),
        ("0x11FE", "CL_COMMAND_MARKER", "A point that completes after other commands, and holds none back."),
        ("0x11FF", "CL_COMMAND_ACQUIRE_GL_OBJECTS", "OpenCL takes over OpenGL objects."),
        ("0x1200", "CL_COMMAND_RELEASE_GL_OBJECTS", "OpenCL hands back OpenGL objects."),
    ]),
    family("cl_command_type", Some("OpenCL 1.1"), &[
        ("0x1201", "CL_COMMAND_READ_BUFFER_RECT", "A copy from a rectangle of a buffer to the host."),
        ("0x1202", "CL_COMMAND_WRITE_BUFFER_RECT", "A copy from the host to a rectangle of a buffer."),
        ("0x1203", "CL_COMMAND_COPY_BUFFER_RECT", "A copy of a rectangle between buffers."),
        ("0x1204", "CL_COMMAND_USER", "An event that the host program completes itself."),
    ]),
    family("cl_command_type", Some("OpenCL 1.2"), &[
        ("0x1205", "CL_COMMAND_BARRIER", "A point that holds later commands back until others complete."),
        ("0x1206", "CL_COMMAND_MIGRATE_MEM_OBJECTS", "A move of buffers or images to a device or the host."),
        ("0x1207", "CL_COMMAND_FILL_BUFFER", "A fill of a buffer with a pattern."),
        ("0x1208", "CL_COMMAND_FILL_IMAGE", "A fill of an image with a colour."),
    ]),
    family("cl_command_type", Some("cl_ext_migrate_memobject"), &[
        ("0x4040", "CL_COMMAND_MIGRATE_MEM_OBJECT_EXT", "A move of buffers or images to a device or the host."),
    ]),
    family("cl_command_type", Some("OpenCL 2.0"), &[
        ("0x1209", "CL_COMMAND_SVM_FREE", "A release of shared virtual memory."),
        ("0x120A", "CL_COMMAND_SVM_MEMCPY", "A copy of shared virtual memory."),
        ("0x120B", "CL_COMMAND_SVM_MEMFILL", "A fill of shared virtual memory with a pattern."),
        ("0x120C", "CL_COMMAND_SVM_MAP", "A mapping of shared virtual memory for the host."),
        ("0x120D", "CL_COMMAND_SVM_UNMAP", "The end of a mapping of shared virtual memory."),
    ]),
    family("cl_command_type", Some("cl_arm_shared_virtual_memory"), &[
        ("0x40BA", "CL_COMMAND_SVM_FREE_ARM", "A release of shared virtual memory."),
        ("0x40BB", "CL_COMMAND_SVM_MEMCPY_ARM", "A copy of shared virtual memory."),
        ("0x40BC", "CL_COMMAND_SVM_MEMFILL_ARM", "A fill of shared virtual memory with a pattern."),
        ("0x40BD", "CL_COMMAND_SVM_MAP_ARM", "A mapping of shared virtual memory for the host."),
        ("0x40BE", "CL_COMMAND_SVM_UNMAP_ARM", "The end of a mapping of shared virtual memory."),
    ]),
    family("cl_command_type", Some("cl_khr_egl_image"), &[
        ("0x202D", "CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR", "OpenCL takes over EGL images."),
        ("0x202E", "CL_COMMAND_RELEASE_EGL_OBJECTS_KHR", "OpenCL hands back EGL images."),
        ("0x202F", "CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR", "An event that follows an EGL fence."),
    ]),
    family("cl_command_type", Some("cl_khr_dx9_media_sharing"), &[
        ("0x202B", "CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR", "OpenCL takes over DirectX 9 surfaces."),
        ("0x202C", "CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR", "OpenCL hands back DirectX 9 surfaces."),
    ]),
    family("cl_command_type", Some("cl_khr_d3d10_sharing"), &[
        ("0x4017", "CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR", "OpenCL takes over Direct3D 10 resources."),
        ("0x4018", "CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR", "OpenCL hands back Direct3D 10 resources."),
    ]),
    family("cl_command_type", Some("cl_khr_d3d11_sharing"), &[
        ("0x4020", "CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR", "OpenCL takes over Direct3D 11 resources."),
        ("0x4021", "CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR", "OpenCL hands back Direct3D 11 resources."),
    ]),
    family("cl_command_type", Some("cl_intel_dx9_media_sharing"), &[
        ("0x402A", "CL_COMMAND_ACQUIRE_DX9_OBJECTS_INTEL", "OpenCL takes over DirectX 9 resources."),
        ("0x402B", "CL_COMMAND_RELEASE_DX9_OBJECTS_INTEL", "OpenCL hands back DirectX 9 resources."),
    ]),
    family("cl_command_type", None, &[
        ("0x402A", "CL_COMMAND_ACQUIRE_D3D9_OBJECTS_INTEL", "OpenCL takes over Direct3D 9 resources."),
        ("0x402B", "CL_COMMAND_RELEASE_D3D9_OBJECTS_INTEL", "OpenCL hands back Direct3D 9 resources."),
    ]),
    family("cl_command_type", Some("cl_intel_va_api_media_sharing"), &[
        ("0x409A", "CL_COMMAND_ACQUIRE_VA_API_MEDIA_SURFACES_INTEL", "OpenCL takes over VA-API surfaces."),
        ("0x409B", "CL_COMMAND_RELEASE_VA_API_MEDIA_SURFACES_INTEL", "OpenCL hands back VA-API surfaces."),
    ]),
    family("cl_command_type", Some("cl_img_use_gralloc_ptr"), &[
        ("0x40D2", "CL_COMMAND_ACQUIRE_GRALLOC_OBJECTS_IMG", "OpenCL takes over gralloc buffers."),
        ("0x40D3", "CL_COMMAND_RELEASE_GRALLOC_OBJECTS_IMG", "OpenCL hands back gralloc buffers."),
    ]),
    family("cl_command_type", Some("cl_khr_external_memory"), &[
        ("0x2047", "CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR", "OpenCL takes over imported memory."),
        ("0x2048", "CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR", "OpenCL hands back imported memory."),
    ]),
    family("cl_command_type", Some("OpenCL 3.0"), &[
        ("0x120E", "CL_COMMAND_SVM_MIGRATE_MEM", "A move of shared virtual memory to a device or the host."),
    ]),
    family("cl_command_type", Some("cl_khr_command_buffer"), &[
        ("0x12A8", "CL_COMMAND_COMMAND_BUFFER_KHR", "A replay of a command buffer."),
    ]),
    family("cl_command_type", Some("cl_khr_gl_event"), &[
        ("0x200D", "CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR", "An event that follows an OpenGL fence."),
    ]),
    family("cl_command_type", Some("cl_khr_semaphore"), &[
        ("0x2042", "CL_COMMAND_SEMAPHORE_WAIT_KHR", "A wait for semaphores."),
        ("0x2043", "CL_COMMAND_SEMAPHORE_SIGNAL_KHR", "A signal of semaphores."),
    ]),
    family("cl_command_type", Some("cl_img_generate_mipmap"), &[
        ("0x40D6", "CL_COMMAND_GENERATE_MIPMAP_IMG", "The making of an image's mipmap levels."),
    ]),
    family("cl_command_type", Some("cl_intel_unified_shared_memory"), &[
        ("0x4204", "CL_COMMAND_MEMFILL_INTEL", "A fill of unified shared memory with a pattern."),
        ("0x4205", "CL_COMMAND_MEMCPY_INTEL", "A copy of unified shared memory."),
        ("0x4206", "CL_COMMAND_MIGRATEMEM_INTEL", "A move of unified shared memory."),
        ("0x4207", "CL_COMMAND_MEMADVISE_INTEL", "A hint on how unified shared memory will be used."),
    ]),
    family("cl_command_type", Some("cl_intel_program_scope_host_pipe"), &[
        ("0x4214", "CL_COMMAND_READ_HOST_PIPE_INTEL", "A read from a pipe by the host."),
        ("0x4215", "CL_COMMAND_WRITE_HOST_PIPE_INTEL", "A write to a pipe by the host."),
    ]),
];
