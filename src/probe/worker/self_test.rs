//! Runs a small kernel and checks its result.

use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_WRITE_ONLY, ClMem};
use opencl3::types::CL_BLOCKING;

use super::context::failure;
use crate::model::{Failure, FailureKind, SelfTest, Stage};

pub const SOURCE: &str = include_str!("../../../assets/self-test.cl");
pub const KERNEL_NAME: &str = "self_test";
const ITEMS: usize = 64;
const SEED: u32 = 0x5eed_0001;

/// Fails if the kernel does not run. A kernel that runs and is wrong is a result.
pub fn run(context: &Context, kernel: &Kernel) -> Result<SelfTest, Failure> {
    let results = launch(context, kernel).map_err(failure)?;
    let expected = (0..).map(|item: u32| (item, item * item + SEED));
    let wrong = expected
        .zip(results)
        .find(|((_, expected), result)| expected != result);
    let failure = wrong.map(|((item, expected), result)| {
        Failure::new(
            FailureKind::BadReply,
            format!("work-item {item} gave {result:#x}, not {expected:#x}"),
        )
    });
    Ok(SelfTest {
        stage: Stage::VerifyResult,
        failure,
        log: String::new(),
    })
}

fn launch(context: &Context, kernel: &Kernel) -> Result<[u32; ITEMS], ClError> {
    // OpenCL 1.0's way of making a queue is the only one that every driver has.
    let queue = ManuallyDrop::new(CommandQueue::create_default(context, 0)?);
    let mut results = [0; ITEMS];
    // SAFETY: the arguments are those of the kernel's source, the buffer holds an item for each work-item, and the
    // read blocks until it has filled `results`, which is as long as the buffer.
    unsafe {
        let buffer = ManuallyDrop::new(Buffer::<u32>::create(
            context,
            CL_MEM_WRITE_ONLY,
            ITEMS,
            null_mut(),
        )?);
        kernel.set_arg(0, &buffer.get())?;
        kernel.set_arg(1, &SEED)?;
        let run = ManuallyDrop::new(queue.enqueue_nd_range_kernel(
            kernel.get(),
            1,
            null(),
            &ITEMS,
            null(),
            &[],
        )?);
        std::mem::forget(queue.enqueue_read_buffer(
            &buffer,
            CL_BLOCKING,
            0,
            &mut results,
            &[run.get()],
        )?);
    }
    Ok(results)
}
