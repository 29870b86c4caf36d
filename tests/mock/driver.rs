//! An OpenCL driver that misbehaves on request, for loading through a real loader.
//!
//! It reads its faults, as words, from the file that has its own path and the extension `faults`.
//!
//! A word such as `crash-load` names a misbehaviour and the moment at which it strikes:
//!
//! | misbehaviour | moment |
//! | --- | --- |
//! | `crash`, `hang`, `exit`, `abort` | `load`, `platforms`, `devices`, `context`, `build`, `launch`, `exit` |
//! | `slow` (1.5 s), `lag` (0.2 s), `dawdle` (1 ms) | `query`, which is the clock's query alone |
//! | `killed` (by SIGKILL), `garble` (writes to every open file) | `queries`, which is all but the name's |
//! | `fork` (leaves a helper process), `bomb` (a thread crashes 0.3 s later) | |
//!
//! | other words | effect |
//! | --- | --- |
//! | `devices=N` | it has N devices |
//! | `refuses-devices` | listing them fails |
//! | `custom` | they are custom devices, which "all types" leaves out |
//! | `exclusive` | it offers no platform while another process has it loaded |
//! | `aborts-beside-rival`, `hides-beside-rival` | when a `librival.so` is loaded too |
//! | `noisy` | it prints at every moment |
//! | `nasty-name`, `unterminated`, `unknown-bits` | odd values |
//! | `short`, `empty`, `huge` | the memory size has the wrong length |
//! | `refuses` | every query but the name's fails |
//! | `free-memory` | it answers AMD's query for free memory as ROCm does |
//! | `altera` | its platform lists Altera's extension, and its devices are at -5 °C |
//! | `heeds-variable` | it lists no device while `CUDA_VISIBLE_DEVICES` is set |
//! | `nvidia` | its devices have NVIDIA's vendor id |
//! | `twins` | all its devices have one name |
//! | `no-compiler` | its devices have no compiler |
//! | `compiler` | it gives contexts, and gets as far as building a program |
//! | `runs` | it builds every program, and its kernels only count their launches |
//! | `by-name` | it follows version 2 of cl_khr_icd, and leaves its table of functions empty |
//!
//! On Windows, `killed` and `garble` do nothing, and the rival is `rival.dll`.
#![allow(unsafe_code, reason = "the loader calls it through C")]
#![cfg(any(target_os = "linux", windows))]

mod answers;
mod faults;
mod kernels;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::ffi::{CStr, c_char, c_void};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::faults::{has, misbehave};

const DEVICE_NOT_FOUND: i32 = -1;
const OUT_OF_RESOURCES: i32 = -5;
const BUILD_PROGRAM_FAILURE: i32 = -11;
const INVALID_VALUE: i32 = -30;
const PLATFORM_NOT_FOUND: i32 = -1001;

/// What stands first in the table of a driver that hands out its functions by name.
const SECOND_VERSION_TAG: usize = 0x4F50_454E_434C_3331_u64 as usize;
/// Where the tag stands a second time.
const UNLOAD_COMPILER_SLOT: usize = 31;

/// Any of the driver's objects. Each begins with the table through which the loader calls it.
#[repr(C)]
struct Object {
    /// The table's address.
    dispatch: usize,
    /// What a loader attaches to the objects of a driver that hands out its functions by name.
    dispatch_data: AtomicUsize,
    index: usize,
}

impl Object {
    fn new(index: usize) -> Self {
        let dispatch = if has("by-name") {
            EMPTY_TABLE.as_ptr().expose_provenance()
        } else {
            (&raw const DISPATCH).expose_provenance()
        };
        Self {
            dispatch,
            dispatch_data: AtomicUsize::new(0),
            index,
        }
    }
}

type Info = extern "C" fn(&Object, u32, usize, *mut u8, Option<&mut usize>) -> i32;
/// Makes an object from arguments that the mock ignores.
type Create5 = extern "C" fn(usize, u32, usize, usize, Option<&mut i32>) -> Option<&'static Object>;
type Create6 =
    extern "C" fn(usize, u32, usize, usize, usize, Option<&mut i32>) -> Option<&'static Object>;

/// The functions at their places in `cl_icd_dispatch`. Those that are not named are null.
#[repr(C)]
struct Dispatch {
    platforms: extern "C" fn(u32, *mut &'static Object, Option<&mut u32>) -> i32,
    platform_info: Info,
    devices: extern "C" fn(&Object, u64, u32, *mut &'static Object, Option<&mut u32>) -> i32,
    device_info: Info,
    create_context: Create6,
    before_create_queue: [usize; 4],
    create_queue: extern "C" fn(usize, usize, u64, Option<&mut i32>) -> Option<&'static Object>,
    before_create_buffer: [usize; 4],
    create_buffer:
        extern "C" fn(usize, u64, usize, usize, Option<&mut i32>) -> Option<&'static Object>,
    before_create_program: [usize; 11],
    create_program: Create5,
    before_build_program: [usize; 3],
    build_program: extern "C" fn() -> i32,
    before_build_info: [usize; 2],
    build_info: extern "C" fn(&Object, &Object, u32, usize, *mut u8, Option<&mut usize>) -> i32,
    create_kernel: extern "C" fn(usize, usize, Option<&mut i32>) -> Option<&'static Object>,
    before_set_argument: [usize; 3],
    set_argument: extern "C" fn() -> i32,
    before_finish: [usize; 8],
    finish: extern "C" fn() -> i32,
    read_buffer: extern "C" fn(usize, usize, u32, usize, usize, &mut u32) -> i32,
    write_buffer: extern "C" fn() -> i32,
    before_launch: [usize; 9],
    launch: extern "C" fn() -> i32,
    rest: [usize; 114],
}

static DISPATCH: Dispatch = Dispatch {
    platforms,
    platform_info,
    devices,
    device_info,
    create_context,
    before_create_queue: [0; 4],
    create_queue: kernels::create_queue,
    before_create_buffer: [0; 4],
    create_buffer: kernels::create_buffer,
    before_create_program: [0; 11],
    create_program,
    before_build_program: [0; 3],
    build_program,
    before_build_info: [0; 2],
    build_info,
    create_kernel: kernels::create_kernel,
    before_set_argument: [0; 3],
    set_argument: kernels::succeed,
    before_finish: [0; 8],
    finish: kernels::succeed,
    read_buffer: kernels::read_buffer,
    write_buffer: kernels::succeed,
    before_launch: [0; 9],
    launch: kernels::launch,
    rest: [0; 114],
};
static EMPTY_TABLE: [usize; 176] = {
    let mut table = [0; 176];
    table[0] = SECOND_VERSION_TAG;
    table[UNLOAD_COMPILER_SLOT] = SECOND_VERSION_TAG;
    table
};
/// The platform. It also serves as every other object that is no device.
static PLATFORM: LazyLock<Object> = LazyLock::new(|| Object::new(0));
static DEVICES: LazyLock<Vec<Object>> =
    LazyLock::new(|| (0..faults::device_count()).map(Object::new).collect());

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
extern "C" fn find_function(name: *const c_char) -> *const c_void {
    // SAFETY: the loader passes a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => platforms as *const c_void,
        b"clGetPlatformInfo" => platform_info as *const c_void,
        b"clIcdGetFunctionAddressForPlatformKHR" if has("by-name") => find_by_name as *const c_void,
        b"clIcdSetPlatformDispatchDataKHR" if has("by-name") => set_dispatch_data as *const c_void,
        _ => std::ptr::null(),
    }
}

extern "C" fn find_by_name(_: &Object, name: *const c_char) -> *const c_void {
    // SAFETY: the loader passes a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clGetPlatformInfo" => platform_info as *const c_void,
        b"clGetDeviceIDs" => devices as *const c_void,
        b"clGetDeviceInfo" => device_info as *const c_void,
        b"clCreateContext" => create_context as *const c_void,
        b"clGetSupportedImageFormats" => refuse as *const c_void,
        b"clCreateProgramWithSource" => create_program as *const c_void,
        b"clBuildProgram" => build_program as *const c_void,
        b"clGetProgramBuildInfo" => build_info as *const c_void,
        _ => std::ptr::null(),
    }
}

extern "C" fn refuse() -> i32 {
    OUT_OF_RESOURCES
}

extern "C" fn set_dispatch_data(platform: &Object, data: usize) -> i32 {
    for object in DEVICES.iter().chain([platform]) {
        object.dispatch_data.store(data, Ordering::Relaxed);
    }
    0
}

fn give_list(
    objects: &'static [Object],
    room: u32,
    list: *mut &'static Object,
    count: Option<&mut u32>,
) -> i32 {
    for (position, object) in objects.iter().take(room as usize).enumerate() {
        // SAFETY: the caller's list has this much room.
        unsafe { list.add(position).write(object) };
    }
    if let Some(count) = count {
        *count = objects.len() as u32;
    }
    0
}

fn give_reply(bytes: &[u8], room: usize, buffer: *mut u8, size: Option<&mut usize>) -> i32 {
    if !buffer.is_null() {
        if room < bytes.len() {
            return INVALID_VALUE;
        }
        // SAFETY: the caller's buffer has `room` bytes.
        unsafe { buffer.copy_from(bytes.as_ptr(), bytes.len()) };
    }
    if let Some(size) = size {
        *size = bytes.len();
    }
    0
}

fn give_object(status: Option<&mut i32>) -> Option<&'static Object> {
    let object = (has("compiler") || has("runs")).then_some(&*PLATFORM);
    if let Some(status) = status {
        *status = if object.is_some() {
            0
        } else {
            OUT_OF_RESOURCES
        };
    }
    object
}

extern "C" fn platforms(room: u32, list: *mut &'static Object, count: Option<&mut u32>) -> i32 {
    misbehave("platforms");
    if has("exclusive") && !faults::holds_the_lock() {
        return PLATFORM_NOT_FOUND;
    }
    give_list(std::slice::from_ref(&*PLATFORM), room, list, count)
}

extern "C" fn devices(
    _: &Object,
    types: u64,
    room: u32,
    list: *mut &'static Object,
    count: Option<&mut u32>,
) -> i32 {
    misbehave("devices");
    if has("aborts-beside-rival") && system::is_rival_loaded() {
        faults::abort_saying("mock: option registered more than once");
    }
    if has("refuses-devices") {
        return OUT_OF_RESOURCES;
    }
    let is_asked_for = if has("custom") {
        types == answers::TYPE_CUSTOM
    } else {
        types & answers::TYPE_GPU != 0
    };
    let is_hiding = has("hides-beside-rival") && system::is_rival_loaded();
    let is_hidden = has("heeds-variable") && std::env::var_os("CUDA_VISIBLE_DEVICES").is_some();
    if DEVICES.is_empty() || is_hiding || is_hidden || !is_asked_for {
        return DEVICE_NOT_FOUND;
    }
    give_list(&DEVICES, room, list, count)
}

extern "C" fn platform_info(
    _: &Object,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    match answers::of_platform(query) {
        Some(answer) => give_reply(&answer, room, buffer, size),
        None => INVALID_VALUE,
    }
}

extern "C" fn device_info(
    device: &Object,
    query: u32,
    room: usize,
    buffer: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    if query != answers::NAME {
        if has("refuses") {
            return INVALID_VALUE;
        }
        if query == answers::CLOCK {
            misbehave("query");
        }
        misbehave("queries");
    }
    match (answers::of_device(device.index, query, room), size) {
        (Some(_), Some(size)) if query == answers::GLOBAL_MEMORY && has("huge") => {
            *size = usize::try_from(1_u64 << 40).unwrap_or(usize::MAX);
            0
        }
        (Some(answer), size) => give_reply(&answer, room, buffer, size),
        (None, _) => INVALID_VALUE,
    }
}

extern "C" fn create_context(
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    status: Option<&mut i32>,
) -> Option<&'static Object> {
    misbehave("context");
    give_object(status)
}

extern "C" fn create_program(
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    status: Option<&mut i32>,
) -> Option<&'static Object> {
    give_object(status)
}

extern "C" fn build_program() -> i32 {
    misbehave("build");
    if has("runs") {
        0
    } else {
        BUILD_PROGRAM_FAILURE
    }
}

extern "C" fn build_info(
    _: &Object,
    _: &Object,
    _: u32,
    room: usize,
    buffer: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    give_reply(&answers::build_log(), room, buffer, size)
}
