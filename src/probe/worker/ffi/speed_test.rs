//! Launches our own measuring kernels, and moves their data.
//!
//! The program is built here from a [`Shape`], so that its source is known. Each function passes
//! the arguments of that source, and asserts what keeps its kernel inside the buffer.
//! No call asks for an event, since making one would be measured too.

use std::ffi::{CString, c_void};
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use cl3::OpenClRuntime;
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use opencl3::types::{CL_BLOCKING, cl_mem};

use super::context::{BuildFailure, BuiltProgram, DeviceContext, KernelHandle};
use super::reply::{check, failure, failure_from_status, status};
use crate::probe::worker::measure::{PAGE_BYTES, Shape, VectorType};
use crate::snapshot::{ErrorCode, Failure};

pub struct SpeedKernels<'a> {
    context: &'a DeviceContext,
    runtime: &'static OpenClRuntime,
    program: BuiltProgram,
    queue: ManuallyDrop<CommandQueue>,
    group_size: usize,
    /// The one word to which every kernel adds its result.
    total: DeviceBuffer,
    count_launch: KernelHandle,
    fill_pages: KernelHandle,
    add_pages: KernelHandle,
}

pub struct ArithmeticKernel(KernelHandle);

pub struct DeviceBuffer {
    raw: cl_mem,
    bytes: u64,
}

enum Argument<'a> {
    Buffer(&'a DeviceBuffer),
    /// An `int` or a `uint`.
    Word(u32),
}

impl<'a> SpeedKernels<'a> {
    pub fn build(context: &'a DeviceContext, shape: &Shape) -> Result<Self, BuildFailure> {
        let program = context.build_source(&shape.source(), c"")?;
        let queue = CommandQueue::create_default(&context.context, 0).map_err(failure)?;
        let kernels = Self {
            context,
            runtime: context.runtime(),
            queue: ManuallyDrop::new(queue),
            group_size: shape.group_size as usize,
            total: DeviceBuffer::create(context, CL_MEM_READ_WRITE, 4)?,
            count_launch: program.kernel(c"count_launch")?,
            fill_pages: program.kernel(c"fill_pages")?,
            add_pages: program.kernel(c"add_pages")?,
            program,
        };
        kernels.upload(&[0], &kernels.total)?;
        Ok(kernels)
    }

    pub fn arithmetic_kernel(&self, vector: VectorType) -> Result<ArithmeticKernel, Failure> {
        let name = CString::new(vector.kernel_name()).expect("a kernel's name holds no zero");
        self.program.kernel(&name).map(ArithmeticKernel)
    }

    pub fn allocate(&self, bytes: u64) -> Result<DeviceBuffer, Failure> {
        DeviceBuffer::create(self.context, CL_MEM_READ_WRITE, bytes)
    }

    /// Host memory that the driver has made ready for transfers. It is never released.
    pub fn allocate_pinned(&self, bytes: u64) -> Result<&'static mut [u32], Failure> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        let buffer = DeviceBuffer::create(self.context, flags, bytes)?;
        let mut code = 0;
        let address = self.runtime.clEnqueueMapBuffer(
            self.queue.get(),
            buffer.raw,
            CL_BLOCKING,
            CL_MAP_READ | CL_MAP_WRITE,
            0,
            bytes as usize,
            0,
            null(),
            null_mut(),
            &raw mut code,
        );
        check(code)?;
        let words = address.unwrap_or_default().cast::<u32>();
        if words.is_null() {
            return Err(Failure::error(ErrorCode(cl3::error_codes::CL_MAP_FAILURE)));
        }
        let length = bytes as usize / 4;
        // SAFETY: the driver has mapped this many bytes, aligned for any type. The buffer is never
        // unmapped, and nothing else knows of it. The words get a value before they are lent.
        unsafe {
            words.write_bytes(0, length);
            Ok(std::slice::from_raw_parts_mut(words, length))
        }
    }

    pub fn enqueue_count(&self) -> Result<(), Failure> {
        self.enqueue(&self.count_launch, &[Argument::Buffer(&self.total)], 1, 1)
    }

    pub fn enqueue_arithmetic(
        &self,
        kernel: &ArithmeticKernel,
        groups: u32,
        blocks: u32,
        rounds: u32,
    ) -> Result<(), Failure> {
        let arguments = [
            Argument::Buffer(&self.total),
            Argument::Word((-1_i32).cast_unsigned()),
            Argument::Word(blocks),
            Argument::Word(rounds),
        ];
        self.enqueue(&kernel.0, &arguments, groups, self.group_size)
    }

    pub fn enqueue_fill(
        &self,
        data: &DeviceBuffer,
        first_page: u32,
        pages: u32,
    ) -> Result<(), Failure> {
        assert!((u64::from(first_page) + u64::from(pages)) * PAGE_BYTES <= data.bytes);
        let arguments = [Argument::Buffer(data), Argument::Word(first_page)];
        self.enqueue(&self.fill_pages, &arguments, pages, self.group_size)
    }

    /// The pages wrap around after `pages`, which is a power of two.
    pub fn enqueue_add(
        &self,
        data: &DeviceBuffer,
        pages: u32,
        first_page: u32,
        groups: u32,
    ) -> Result<(), Failure> {
        assert!(pages.is_power_of_two() && u64::from(pages) * PAGE_BYTES <= data.bytes);
        let arguments = [
            Argument::Buffer(&self.total),
            Argument::Buffer(data),
            Argument::Word(first_page),
            Argument::Word(pages - 1),
        ];
        self.enqueue(&self.add_pages, &arguments, groups, self.group_size)
    }

    /// Waits for all that was enqueued.
    pub fn finish(&self) -> Result<(), Failure> {
        check(status(self.runtime.clFinish(self.queue.get())))
    }

    pub fn read_total(&self) -> Result<u32, Failure> {
        let mut total = [0];
        self.download(&self.total, &mut total)?;
        Ok(total[0])
    }

    /// The call blocks, so the driver is done with the words when it returns.
    pub fn upload(&self, words: &[u32], buffer: &DeviceBuffer) -> Result<(), Failure> {
        check(status(self.runtime.clEnqueueWriteBuffer(
            self.queue.get(),
            buffer.raw,
            CL_BLOCKING,
            0,
            size_of_val(words),
            words.as_ptr().cast(),
            0,
            null(),
            null_mut(),
        )))
    }

    /// The call blocks, so the driver is done with the words when it returns.
    pub fn download(&self, buffer: &DeviceBuffer, words: &mut [u32]) -> Result<(), Failure> {
        check(status(self.runtime.clEnqueueReadBuffer(
            self.queue.get(),
            buffer.raw,
            CL_BLOCKING,
            0,
            size_of_val(words),
            words.as_mut_ptr().cast(),
            0,
            null(),
            null_mut(),
        )))
    }

    fn enqueue(
        &self,
        kernel: &KernelHandle,
        arguments: &[Argument],
        groups: u32,
        group_size: usize,
    ) -> Result<(), Failure> {
        let kernel = kernel.kernel.get();
        for (position, argument) in (0..).zip(arguments) {
            let (size, value): (usize, *const c_void) = match argument {
                Argument::Buffer(buffer) => (size_of::<cl_mem>(), (&raw const buffer.raw).cast()),
                Argument::Word(word) => (size_of::<u32>(), std::ptr::from_ref(word).cast()),
            };
            check(status(
                self.runtime.clSetKernelArg(kernel, position, size, value),
            ))?;
        }
        let items = groups as usize * group_size;
        check(status(self.runtime.clEnqueueNDRangeKernel(
            self.queue.get(),
            kernel,
            1,
            null(),
            &raw const items,
            &raw const group_size,
            0,
            null(),
            null_mut(),
        )))
    }
}

impl DeviceBuffer {
    fn create(context: &DeviceContext, flags: u64, bytes: u64) -> Result<Self, Failure> {
        let context = context.context.get();
        // SAFETY: no flag that is used here makes the driver look at the host pointer.
        let raw = unsafe { cl3::memory::create_buffer(context, flags, bytes as usize, null_mut()) };
        Ok(Self {
            raw: raw.map_err(failure_from_status)?,
            bytes,
        })
    }
}
