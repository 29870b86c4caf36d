//! The small kernel of the self-test. Only our own kernels are ever run, because only their source
//! is known to stay inside its buffers.

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use opencl3::command_queue::CommandQueue;
use opencl3::error_codes::ClError;
use opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY, ClMem};
use opencl3::types::CL_BLOCKING;

use super::context::{BuildFailure, DeviceContext, KernelHandle};
use super::reply::{InfoCall, failure};
use crate::snapshot::Failure;

const SOURCE: &str = include_str!("../../../../assets/self-test.cl");
const KERNEL_NAME: &CStr = c"self_test";
/// How many work-items run, each of which writes one result.
pub const SELF_TEST_ITEMS: usize = 64;

pub struct SelfTestKernel<'a> {
    context: &'a DeviceContext,
    handle: KernelHandle,
}

impl<'a> SelfTestKernel<'a> {
    pub fn build(context: &'a DeviceContext) -> Result<Self, BuildFailure> {
        let handle = context.build_source(SOURCE, c"")?.kernel(KERNEL_NAME)?;
        Ok(Self { context, handle })
    }

    pub fn work_group_info(&self) -> InfoCall<'_> {
        self.handle.work_group_info()
    }

    pub fn run(&self, seed: u32) -> Result<[u32; SELF_TEST_ITEMS], Failure> {
        self.launch(seed).map_err(failure)
    }

    fn launch(&self, seed: u32) -> Result<[u32; SELF_TEST_ITEMS], ClError> {
        let context = &self.context.context;
        let kernel = &self.handle.kernel;
        // OpenCL 1.0's way of making a queue is the only one that every driver has.
        let queue = ManuallyDrop::new(CommandQueue::create_default(context, 0)?);
        let mut results = [0; SELF_TEST_ITEMS];
        // SAFETY: the arguments are those of the kernel's source, and the buffer holds an item for
        // each work-item. The read blocks until it has filled `results`, which is as long.
        unsafe {
            let buffer =
                Buffer::<u32>::create(context, CL_MEM_WRITE_ONLY, SELF_TEST_ITEMS, null_mut())?;
            let buffer = ManuallyDrop::new(buffer);
            kernel.set_arg(0, &buffer.get())?;
            kernel.set_arg(1, &seed)?;
            let run = queue.enqueue_nd_range_kernel(
                kernel.get(),
                1,
                null(),
                &SELF_TEST_ITEMS,
                null(),
                &[],
            )?;
            let run = ManuallyDrop::new(run);
            let read =
                queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut results, &[run.get()])?;
            std::mem::forget(read);
        }
        Ok(results)
    }
}
