//! OpenCL calls that trust nothing in a reply.
//!
//! The typed getters of `opencl3` believe the sizes that a driver claims, so info and lists are fetched here.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use cl3::OpenClRuntime;
use opencl3::device::CL_DEVICE_TYPE_ALL;
use opencl3::error_codes::{
    CL_DEVICE_NOT_FOUND, CL_INVALID_OPERATION, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS,
};

use super::decode;
use crate::model::{ErrorCode, Failure, FailureKind, LoadError, LoadErrorKind};

const REPLY_LIMIT: usize = 1 << 20;
const LIST_LIMIT: u32 = 4096;
/// Zeroes after a reply, for a driver that writes a little more than it said it would.
const SLACK: usize = 64;

/// A `cl_platform_id` or `cl_device_id` that a driver gave out. They stay valid while the process lives.
pub type Handle = *mut c_void;

/// A `clGet…Info` call with its object bound: query, buffer size, buffer, reply size.
pub type InfoCall<'a> = Box<dyn Fn(u32, usize, *mut c_void, *mut usize) -> i32 + 'a>;

#[derive(Clone, Copy)]
pub struct Api(pub &'static OpenClRuntime);

impl Api {
    /// Opens the loader, which opens no driver yet.
    pub fn load() -> Result<Self, LoadError> {
        match cl3::load_library() {
            Ok(runtime) if runtime.has_clGetPlatformIDs() => Ok(Self(runtime)),
            Ok(_) => Err(LoadError::new(
                LoadErrorKind::NotALoader,
                format!("{} is no OpenCL loader", super::libraries::LOADER),
            )),
            Err(error) => Err(LoadError::new(
                LoadErrorKind::Linker,
                error.to_string().replace("Could not open library: ", ""),
            )),
        }
    }

    pub fn platforms(self) -> Result<Vec<Handle>, Failure> {
        handles(|room, list, count| status(self.0.clGetPlatformIDs(room, list, count)))
    }

    pub fn devices(self, platform: Handle) -> Result<Vec<Handle>, Failure> {
        handles(|room, list, count| {
            status(
                self.0
                    .clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, list, count),
            )
        })
    }

    pub fn platform_info(self, platform: Handle) -> InfoCall<'static> {
        Box::new(move |query, size, buffer, reply| {
            status(
                self.0
                    .clGetPlatformInfo(platform, query, size, buffer, reply),
            )
        })
    }

    pub fn device_info(self, device: Handle) -> InfoCall<'static> {
        Box::new(move |query, size, buffer, reply| {
            status(self.0.clGetDeviceInfo(device, query, size, buffer, reply))
        })
    }
}

/// `cl3` answers `None` for a function that the loader lacks.
pub fn status(status: Option<i32>) -> i32 {
    status.unwrap_or(CL_INVALID_OPERATION)
}

fn check(status: i32) -> Result<(), Failure> {
    if status == CL_SUCCESS {
        Ok(())
    } else {
        Err(Failure::error(ErrorCode(status)))
    }
}

/// Asks for a reply's size, and then for the reply.
pub fn fetch(call: &InfoCall, query: u32) -> Result<Vec<u8>, Failure> {
    let mut size = 0;
    check(call(query, 0, null_mut(), &raw mut size))?;
    // Some drivers refuse to fetch an empty reply.
    if size == 0 {
        Ok(Vec::new())
    } else {
        fetch_sized(call, query, size)
    }
}

pub fn fetch_sized(call: &InfoCall, query: u32, size: usize) -> Result<Vec<u8>, Failure> {
    if size > REPLY_LIMIT {
        return Err(Failure::new(
            FailureKind::BadReply,
            format!("it claims to be {size} bytes long"),
        ));
    }
    // Words, so that the buffer is aligned for any reply.
    let mut buffer = vec![0_u64; (size + SLACK).div_ceil(8)];
    let mut written = size;
    check(call(
        query,
        size,
        buffer.as_mut_ptr().cast(),
        &raw mut written,
    ))?;
    Ok(buffer
        .iter()
        .flat_map(|word| word.to_ne_bytes())
        .take(written.min(size))
        .collect())
}

/// Asks for a list's length, and then for the list.
pub fn list<T: Copy>(
    blank: T,
    call: impl Fn(u32, *mut T, *mut u32) -> i32,
) -> Result<Vec<T>, Failure> {
    let mut count = 0;
    match call(0, null_mut(), &raw mut count) {
        CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR => return Ok(Vec::new()),
        status => check(status)?,
    }
    if count > LIST_LIMIT {
        return Err(Failure::new(
            FailureKind::BadReply,
            format!("it claims to list {count} items"),
        ));
    }
    let mut items = vec![blank; count as usize];
    if count > 0 {
        check(call(count, items.as_mut_ptr(), null_mut()))?;
    }
    Ok(items)
}

pub fn handles(call: impl Fn(u32, *mut Handle, *mut u32) -> i32) -> Result<Vec<Handle>, Failure> {
    let mut handles = list(null_mut(), call)?;
    handles.retain(|handle| !handle.is_null());
    Ok(handles)
}

/// The text at a pointer that a driver gave out.
///
/// # Safety
/// The pointer is null or leads to a C string.
pub unsafe fn text_at(pointer: *const std::ffi::c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| decode::text(unsafe { CStr::from_ptr(pointer) }.to_bytes()))
}
