//! Fetches replies and lists, and trusts no size that a driver claims.
//!
//! The typed getters of `opencl3` allocate whatever a driver asks for, so they are not used.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl3::error_codes::{
    CL_DEVICE_NOT_FOUND, CL_INVALID_OPERATION, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS, ClError,
};

use crate::snapshot::{ErrorCode, Failure, FailureKind};

const LONGEST_REPLY: usize = 1 << 20;
const LONGEST_LOG: usize = 64 << 20;
const LONGEST_LIST: u32 = 4096;
/// Spare bytes after a reply, or spare items after a list, for a driver that writes a little more than it said it would.
const SLACK: usize = 64;

/// Takes the query, the buffer's size, the buffer, and where to put the reply's size.
type RawInfoCall<'a> = dyn Fn(u32, usize, *mut c_void, *mut usize) -> i32 + 'a;

/// One of the `clGet…Info` functions, bound to the object that it asks.
pub struct InfoCall<'a>(Box<RawInfoCall<'a>>);

impl<'a> InfoCall<'a> {
    /// `call` is only ever given null pointers, or pointers with as much room as is stated.
    pub(super) fn new(call: impl Fn(u32, usize, *mut c_void, *mut usize) -> i32 + 'a) -> Self {
        Self(Box::new(call))
    }

    /// Asks for a reply's size, and then for the reply.
    pub fn fetch(&self, query: u32) -> Result<Vec<u8>, Failure> {
        self.fetch_within(query, LONGEST_REPLY)
    }

    /// The same for a compiler's log, which can be far longer than any other reply.
    pub fn fetch_log(&self, query: u32) -> Result<Vec<u8>, Failure> {
        self.fetch_within(query, LONGEST_LOG)
    }

    /// Offers at least `room` bytes. ROCm gives both numbers of its free memory only if there is
    /// room for both, although it announces one.
    pub fn fetch_with_larger_buffer(&self, query: u32, room: usize) -> Result<Vec<u8>, Failure> {
        let size = self.reply_size(query, LONGEST_REPLY)?;
        self.fetch_into(query, size, size.max(room))
    }

    /// For a reply whose size the driver does not tell beforehand, such as AMD's list of peer devices.
    pub fn fetch_unsized(&self, query: u32, room: usize) -> Result<Vec<u8>, Failure> {
        self.fetch_into(query, room, room)
    }

    fn fetch_within(&self, query: u32, limit: usize) -> Result<Vec<u8>, Failure> {
        match self.reply_size(query, limit)? {
            // Some drivers refuse to fetch an empty reply.
            0 => Ok(Vec::new()),
            size => self.fetch_into(query, size, size),
        }
    }

    fn reply_size(&self, query: u32, limit: usize) -> Result<usize, Failure> {
        let mut size = 0;
        check(self.0(query, 0, null_mut(), &raw mut size))?;
        if size > limit {
            let detail = format!("it claims to be {size} bytes long");
            return Err(Failure::new(FailureKind::BadReply, detail));
        }
        Ok(size)
    }

    /// `expected` is the reply's size if the driver does not say how much it wrote.
    fn fetch_into(&self, query: u32, expected: usize, room: usize) -> Result<Vec<u8>, Failure> {
        // The buffer is made of words, so that it is aligned for any reply.
        let mut buffer = vec![0_u64; room.saturating_add(SLACK).div_ceil(8)];
        let mut written = expected;
        check(self.0(
            query,
            room,
            buffer.as_mut_ptr().cast(),
            &raw mut written,
        ))?;
        // The call succeeded, so the reply fitted, whatever size the driver claims now.
        let bytes = buffer.iter().flat_map(|word| word.to_ne_bytes());
        Ok(bytes.take(written.min(room)).collect())
    }
}

/// Asks for a list's length, and then for the list. `call` takes the list's room, the list, and
/// where to put its length.
pub(super) fn list<T: Copy>(
    blank: T,
    call: impl Fn(u32, *mut T, *mut u32) -> i32,
) -> Result<Vec<T>, Failure> {
    let mut count = 0;
    match call(0, null_mut(), &raw mut count) {
        CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR => return Ok(Vec::new()),
        status => check(status)?,
    }
    if count > LONGEST_LIST {
        let detail = format!("it claims to list {count} items");
        return Err(Failure::new(FailureKind::BadReply, detail));
    }
    let mut items = vec![blank; count as usize + SLACK];
    if count > 0 {
        check(call(count, items.as_mut_ptr(), null_mut()))?;
    }
    items.truncate(count as usize);
    Ok(items)
}

/// A list of objects, without the places that the driver left empty.
pub(super) fn list_objects(
    call: impl Fn(u32, *mut *mut c_void, *mut u32) -> i32,
) -> Result<Vec<*mut c_void>, Failure> {
    let mut objects = list(null_mut(), call)?;
    objects.retain(|object| !object.is_null());
    Ok(objects)
}

/// `cl3` gives `None` in place of a status when the loader lacks the function.
pub(super) fn status(status: Option<i32>) -> i32 {
    status.unwrap_or(CL_INVALID_OPERATION)
}

pub(super) fn check(status: i32) -> Result<(), Failure> {
    if status == CL_SUCCESS {
        Ok(())
    } else {
        Err(failure_from_status(status))
    }
}

pub(super) fn failure_from_status(status: i32) -> Failure {
    Failure::error(ErrorCode(status))
}

pub(super) fn failure(error: ClError) -> Failure {
    failure_from_status(error.0)
}

/// The text in a reply, up to its terminator if it has one. It is trimmed, because drivers pad
/// their names with spaces.
pub fn text(bytes: &[u8]) -> String {
    let end = bytes
        .iter()
        .position(|byte| *byte == 0)
        .unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).trim().to_owned()
}
