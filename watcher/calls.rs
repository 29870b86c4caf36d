//! The functions of OpenCL that are watched, and the one wrapper that serves them all.
//!
//! Each takes at most nine integers or pointers and returns one. On both processors such a function
//! can be called with nine arguments, of which it ignores the last.

use core::ffi::CStr;
use core::mem::transmute;

use crate::format::{Kind, Purpose};
use crate::loaders::{self, LOADERS, Loader, MOST_LOADERS};
use crate::redirect::{Registers, redirect};
use crate::system::KeptErrno;
use crate::table::Key;
use crate::thread::IS_IN_CALL;
use crate::{log, observers, surroundings};

const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;

pub type Arguments = [usize; 9];
type AnyFunction =
    unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, usize, usize, usize) -> usize;

pub struct Function {
    pub name: &'static CStr,
    pub purpose: Purpose,
    status: Status,
    /// Notes what a call has done, once it has returned.
    observe: fn(&Call),
    /// One for each place in [`LOADERS`].
    wrappers: [AnyFunction; MOST_LOADERS],
}

/// Where a function puts its status.
#[derive(Clone, Copy)]
enum Status {
    Returned,
    /// It returns an object, and the argument at this position leads to the status.
    At(usize),
}

/// A call that has returned.
pub struct Call {
    pub function: &'static Function,
    pub loader: &'static Loader,
    pub arguments: Arguments,
    pub result: usize,
    pub status: i32,
}

/// Exports each function, and defines [`FUNCTIONS`].
macro_rules! functions {
    ($($name:ident: $purpose:ident, $status:expr, $observe:ident;)*) => {
        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        enum Index {
            $($name,)*
        }

        pub const FUNCTION_COUNT: usize = [$(Index::$name),*].len();
        pub static FUNCTIONS: [Function; FUNCTION_COUNT] = [$(Function {
            name: c_string(concat!(stringify!($name), "\0")),
            purpose: Purpose::$purpose,
            status: $status,
            observe: observers::$observe,
            wrappers: wrappers::<{ Index::$name as usize }>(),
        }),*];

        $(redirect!($name => route::<{ Index::$name as usize }>);)*
    };
}

functions! {
    clGetPlatformIDs: Question, Status::Returned, platforms;
    clGetDeviceIDs: Question, Status::Returned, devices;
    clGetDeviceInfo: Question, Status::Returned, device_info;
    clCreateContext: Context, Status::At(5), context;
    clCreateContextFromType: Context, Status::At(4), context_from_type;
    clCreateCommandQueue: Other, Status::At(3), queue;
    clCreateCommandQueueWithProperties: Other, Status::At(3), queue;
    clCreateProgramWithBinary: Build, Status::At(6), object_in_context;
    clCreateProgramWithIL: Build, Status::At(3), object_in_context;
    clBuildProgram: Build, Status::Returned, build;
    clCompileProgram: Build, Status::Returned, compile;
    clLinkProgram: Build, Status::At(8), link;
    clCreateKernel: Other, Status::At(2), kernel;
    clSetKernelArg: Other, Status::Returned, kernel_argument;
    clCreateBuffer: Buffer, Status::At(4), buffer;
    clCreateBufferWithProperties: Buffer, Status::At(5), buffer_with_properties;
    clCreateImage: Buffer, Status::At(5), object_in_context;
    clCreateImage2D: Buffer, Status::At(7), object_in_context;
    clEnqueueNDRangeKernel: Launch, Status::Returned, launch;
    clEnqueueTask: Launch, Status::Returned, task;
    clEnqueueReadBuffer: Other, Status::Returned, command;
    clEnqueueWriteBuffer: Other, Status::Returned, command;
    clFinish: Other, Status::Returned, command;
    clWaitForEvents: Other, Status::Returned, wait;
}

const fn c_string(with_zero: &'static str) -> &'static CStr {
    match CStr::from_bytes_with_nul(with_zero.as_bytes()) {
        Ok(name) => name,
        Err(_) => panic!("a name has no zero byte of its own"),
    }
}

pub fn wrapper(function: usize, loader: usize) -> Option<usize> {
    Some(*FUNCTIONS.get(function)?.wrappers.get(loader)? as usize)
}

extern "C" fn route<const FUNCTION: usize>(_: &Registers, caller: usize) -> usize {
    let absent: extern "C" fn() -> isize = match FUNCTIONS[FUNCTION].status {
        Status::Returned => no_platform,
        Status::At(_) => no_object,
    };
    loaders::route(FUNCTION, caller).unwrap_or(absent as usize)
}

/// A program with a weak reference to a function finds the watcher's even where there is no loader.
extern "C" fn no_platform() -> isize {
    CL_PLATFORM_NOT_FOUND_KHR as isize
}

extern "C" fn no_object() -> isize {
    0
}

const fn wrappers<const FUNCTION: usize>() -> [AnyFunction; MOST_LOADERS] {
    [
        wrap::<FUNCTION, 0>,
        wrap::<FUNCTION, 1>,
        wrap::<FUNCTION, 2>,
        wrap::<FUNCTION, 3>,
        wrap::<FUNCTION, 4>,
        wrap::<FUNCTION, 5>,
        wrap::<FUNCTION, 6>,
        wrap::<FUNCTION, 7>,
    ]
}

#[rustfmt::skip]
unsafe extern "C" fn wrap<const FUNCTION: usize, const LOADER: usize>(
    a: usize, b: usize, c: usize, d: usize, e: usize, f: usize, g: usize, h: usize, i: usize,
) -> usize {
    // SAFETY: these are the program's arguments for this function.
    unsafe { watch(FUNCTION, &LOADERS[LOADER], [a, b, c, d, e, f, g, h, i]) }
}

/// Calls a function of OpenCL.
///
/// # Safety
/// The arguments, as far as the function takes them, are fit for it.
pub unsafe fn call(address: usize, [a, b, c, d, e, f, g, h, i]: Arguments) -> usize {
    // SAFETY: as the caller has promised.
    unsafe { transmute::<usize, AnyFunction>(address)(a, b, c, d, e, f, g, h, i) }
}

/// # Safety
/// As for [`call`].
#[inline(never)]
unsafe fn watch(index: usize, loader: &'static Loader, mut arguments: Arguments) -> usize {
    let (function, address) = (&FUNCTIONS[index], loader.function(index));
    if !log::is_open() || IS_IN_CALL.get() != 0 {
        // SAFETY: as the caller has promised.
        return unsafe { call(address, arguments) };
    }
    let name = function.name.to_bytes();
    {
        let _errno = KeptErrno::new();
        IS_IN_CALL.set(1);
        surroundings::before_call();
        let key = Key::of(&[index as u64]);
        log::tally_as(key, Kind::Began, &[function.purpose.to_word()], &[name]);
    }

    // A program that does not ask for the status cannot tell that the watcher does.
    let mut spare_status = 0_i32;
    if let Status::At(position) = function.status
        && arguments[position] == 0
    {
        arguments[position] = &raw mut spare_status as usize;
    }
    // SAFETY: as the caller has promised.
    let result = unsafe { call(address, arguments) };
    let status = match function.status {
        Status::Returned => result as i32,
        // The object does not tell: PoCL gives a context even where it has no device of the type.
        // SAFETY: the function has just written there.
        Status::At(position) => unsafe { *(arguments[position] as *const i32) },
    };

    let _errno = KeptErrno::new();
    let has_succeeded = u64::from(status == 0);
    (function.observe)(&Call {
        function,
        loader,
        arguments,
        result,
        status,
    });
    let key = Key::of(&[index as u64, has_succeeded]);
    log::tally_as(key, Kind::Returned, &[has_succeeded], &[name]);
    IS_IN_CALL.set(0);
    result
}
