//! A context on one device, and the programs and kernels that are built in it.

use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use opencl3::context::Context;
use opencl3::kernel::{CL_KERNEL_FUNCTION_NAME, Kernel};
use opencl3::memory::cl_image_format;
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::{cl_kernel, cl_program};

use super::loader::{DeviceHandle, Route};
use super::reply::{self, InfoCall, failure, failure_from_status, status};
use crate::snapshot::{ErrorCode, Failure};

const CL_CONTEXT_PLATFORM: isize = 0x1084;

pub struct DeviceContext {
    device: DeviceHandle,
    pub(super) context: ManuallyDrop<Context>,
}

/// A program that has been built for one device.
pub struct BuiltProgram {
    device: DeviceHandle,
    raw: cl_program,
}

pub struct KernelHandle {
    device: DeviceHandle,
    pub(super) kernel: ManuallyDrop<Kernel>,
}

pub struct BuildFailure {
    pub failure: Failure,
    pub log: String,
}

impl DeviceContext {
    pub fn create(device: DeviceHandle) -> Result<Self, Failure> {
        let platform = device.platform.raw.expose_provenance().cast_signed();
        let properties = [CL_CONTEXT_PLATFORM, platform, 0];
        let devices = [device.raw];
        let context = match device.platform.route {
            Route::Direct(platform) => {
                Context::new(platform.create_context(device.raw, &properties)?, &devices)
            }
            Route::Loader => {
                Context::from_devices(&devices, &properties, None, null_mut()).map_err(failure)?
            }
        };
        Ok(Self {
            device,
            context: ManuallyDrop::new(context),
        })
    }

    pub(super) fn runtime(&self) -> &'static cl3::OpenClRuntime {
        self.device.platform.loader.0
    }

    /// The channel order and the data type of each format.
    pub fn image_formats(&self, image_type: u32, access: u64) -> Result<Vec<(u32, u32)>, Failure> {
        let runtime = self.runtime();
        let context = self.context.get();
        let blank = cl_image_format {
            image_channel_order: 0,
            image_channel_data_type: 0,
        };
        let formats = reply::list(blank, |room, list, count| {
            status(
                runtime.clGetSupportedImageFormats(context, access, image_type, room, list, count),
            )
        })?;
        let as_pair =
            |format: cl_image_format| (format.image_channel_order, format.image_channel_data_type);
        Ok(formats.into_iter().map(as_pair).collect())
    }

    pub fn build_source(&self, source: &str, options: &CStr) -> Result<BuiltProgram, BuildFailure> {
        let raw = cl3::program::create_program_with_source(self.context.get(), &[source]);
        self.build(raw.map_err(failure_from_status)?, options)
    }

    /// For a device of OpenCL 2.1 or later.
    pub fn build_spirv(&self, module: &[u8], options: &CStr) -> Result<BuiltProgram, BuildFailure> {
        let raw = cl3::program::create_program_with_il(self.context.get(), module);
        self.build(raw.map_err(failure_from_status)?, options)
    }

    /// For an older device that has cl_khr_il_program.
    pub fn build_spirv_by_extension(
        &self,
        module: &[u8],
        options: &CStr,
    ) -> Result<BuiltProgram, BuildFailure> {
        type Create =
            unsafe extern "system" fn(*mut c_void, *const u8, usize, *mut i32) -> *mut c_void;
        let platform = self.device.platform;
        let address = platform.extension_function(c"clCreateProgramWithILKHR");
        // SAFETY: this is the signature that the extension gives the function, and null is `None`.
        let create = unsafe { std::mem::transmute::<*mut c_void, Option<Create>>(address) };
        let create = create.ok_or(Failure::error(ErrorCode::COMPILER_NOT_AVAILABLE))?;

        let mut code = 0;
        // SAFETY: the context is this platform's, and the pointer and the length are the module's.
        let raw = unsafe {
            create(
                self.context.get(),
                module.as_ptr(),
                module.len(),
                &raw mut code,
            )
        };
        reply::check(code)?;
        self.build(raw, options)
    }

    fn build(&self, raw: cl_program, options: &CStr) -> Result<BuiltProgram, BuildFailure> {
        let program = BuiltProgram {
            device: self.device,
            raw,
        };
        // The `build` of `opencl3` would go on to ask what an OpenCL 1.1 driver does not know.
        match cl3::program::build_program(raw, &[self.device.raw], options, None, null_mut()) {
            Ok(()) => Ok(program),
            Err(code) => Err(BuildFailure {
                failure: failure_from_status(code),
                log: program.log(),
            }),
        }
    }
}

impl BuiltProgram {
    /// What the compiler said.
    pub fn log(&self) -> String {
        let runtime = self.device.platform.loader.0;
        let info = InfoCall::new(|query, room, buffer, size| {
            status(runtime.clGetProgramBuildInfo(
                self.raw,
                self.device.raw,
                query,
                room,
                buffer,
                size,
            ))
        });
        match info.fetch_log(CL_PROGRAM_BUILD_LOG) {
            Ok(bytes) => reply::text(&bytes),
            Err(failure) => format!("[the log cannot be read: {}]", failure.detail),
        }
    }

    pub fn kernels(&self) -> Result<Vec<KernelHandle>, Failure> {
        let runtime = self.device.platform.loader.0;
        let listed = reply::list_objects(|room, list, count| {
            status(runtime.clCreateKernelsInProgram(self.raw, room, list, count))
        })?;
        Ok(listed.into_iter().map(|raw| self.adopt(raw)).collect())
    }

    pub(super) fn kernel(&self, name: &CStr) -> Result<KernelHandle, Failure> {
        let raw = cl3::kernel::create_kernel(self.raw, name);
        Ok(self.adopt(raw.map_err(failure_from_status)?))
    }

    fn adopt(&self, raw: cl_kernel) -> KernelHandle {
        KernelHandle {
            device: self.device,
            kernel: ManuallyDrop::new(Kernel::new(raw)),
        }
    }
}

impl KernelHandle {
    pub fn name(&self) -> String {
        let runtime = self.device.platform.loader.0;
        let info = InfoCall::new(|query, room, buffer, size| {
            status(runtime.clGetKernelInfo(self.kernel.get(), query, room, buffer, size))
        });
        reply::text(&info.fetch(CL_KERNEL_FUNCTION_NAME).unwrap_or_default())
    }

    /// The call that tells how the kernel fits its device.
    pub fn work_group_info(&self) -> InfoCall<'_> {
        let runtime = self.device.platform.loader.0;
        InfoCall::new(|query, room, buffer, size| {
            status(runtime.clGetKernelWorkGroupInfo(
                self.kernel.get(),
                self.device.raw,
                query,
                room,
                buffer,
                size,
            ))
        })
    }
}

impl From<Failure> for BuildFailure {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            log: String::new(),
        }
    }
}
