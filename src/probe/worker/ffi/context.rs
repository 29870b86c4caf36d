//! A context on one device, and the programs and kernels that are built in it.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use opencl3::context::Context;
use opencl3::kernel::Kernel;
use opencl3::memory::cl_image_format;
use opencl3::program::{CL_PROGRAM_BUILD_LOG, Program};

use super::loader::DeviceHandle;
use super::reply::{self, InfoCall, failure, status};
use crate::model::{ErrorCode, Failure};

const CL_CONTEXT_PLATFORM: isize = 0x1084;

pub struct DeviceContext {
    device: DeviceHandle,
    pub(super) context: ManuallyDrop<Context>,
}

/// A program that has been built for one device.
pub struct BuiltProgram {
    device: DeviceHandle,
    program: ManuallyDrop<Program>,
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
        let context =
            Context::from_devices(&[device.raw], &properties, None, null_mut()).map_err(failure)?;
        Ok(Self {
            device,
            context: ManuallyDrop::new(context),
        })
    }

    /// The channel order and the data type of each format.
    pub fn image_formats(&self, image_type: u32, access: u64) -> Result<Vec<(u32, u32)>, Failure> {
        let runtime = self.device.platform.loader.0;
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
        let program = Program::create_from_source(&self.context, source).map_err(failure)?;
        self.build(program, options)
    }

    fn build(&self, program: Program, options: &CStr) -> Result<BuiltProgram, BuildFailure> {
        let built = BuiltProgram {
            device: self.device,
            program: ManuallyDrop::new(program),
        };
        // `Program::build` would go on to ask what an OpenCL 1.1 driver does not know.
        let devices = [self.device.raw];
        match cl3::program::build_program(built.program.get(), &devices, options, None, null_mut())
        {
            Ok(()) => Ok(built),
            Err(code) => Err(BuildFailure {
                failure: Failure::error(ErrorCode(code)),
                log: built.log(),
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
                self.program.get(),
                self.device.raw,
                query,
                room,
                buffer,
                size,
            ))
        });
        reply::text(&info.fetch(CL_PROGRAM_BUILD_LOG).unwrap_or_default())
    }

    pub(super) fn kernel(&self, name: &str) -> Result<KernelHandle, Failure> {
        let kernel = Kernel::create(&self.program, name).map_err(failure)?;
        Ok(KernelHandle {
            device: self.device,
            kernel: ManuallyDrop::new(kernel),
        })
    }
}

impl KernelHandle {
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
