//! Gets the log from `doctor`, once, when an executable starts.
//!
//! The socket has no file, so it works for every user and goes away with `doctor`. Anybody can see
//! its name and could take it afterwards, which is why both sides have to tell a secret.

use core::ffi::c_int;
use core::sync::atomic::AtomicU64;

use crate::format::{ADDRESS_VARIABLE, LOG_WORDS, SECRET_LENGTH};
use crate::system::{self, Environment};

const AF_UNIX: u16 = 1;
const SOCK_STREAM: c_int = 1;
const SOCK_CLOEXEC: c_int = 0x8_0000;
const SOL_SOCKET: c_int = 1;
const SO_RCVTIMEO: c_int = 20;
const SO_SNDTIMEO: c_int = 21;
const SCM_RIGHTS: c_int = 1;
const MSG_NOSIGNAL: c_int = 0x4000;
const MSG_CMSG_CLOEXEC: c_int = 0x4000_0000;
const PROT_READ_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;
const MAP_FAILED: usize = usize::MAX;
const EINTR: c_int = 4;

/// A program does not wait longer for a `doctor` that has been stopped. This is a `timeval`.
const PATIENCE: [i64; 2] = [3, 0];

type Secret = [u8; SECRET_LENGTH];
pub type LogMemory = [AtomicU64; LOG_WORDS];

/// `sockaddr_un`, for a name that is no path.
#[repr(C, packed)]
struct Address {
    family: u16,
    zero: u8,
    name: Secret,
}

/// `iovec`.
#[repr(C)]
struct Data<'a> {
    bytes: &'a mut Secret,
    length: usize,
}

/// `cmsghdr`, with one descriptor.
#[derive(Default)]
#[repr(C)]
struct Attachment {
    length: usize,
    level: c_int,
    kind: c_int,
    descriptor: c_int,
}

/// `msghdr`.
#[repr(C)]
struct Message<'a> {
    sender: [usize; 2],
    data: &'a mut Data<'a>,
    data_count: usize,
    attachment: &'a mut Attachment,
    attachment_size: usize,
    flags: c_int,
}

unsafe extern "C" {
    safe fn socket(family: c_int, kind: c_int, protocol: c_int) -> c_int;
    fn setsockopt(socket: c_int, level: c_int, name: c_int, value: &[i64; 2], size: u32) -> c_int;
    fn connect(socket: c_int, address: &Address, size: u32) -> c_int;
    fn send(socket: c_int, bytes: &Secret, length: usize, flags: c_int) -> isize;
    fn recvmsg(socket: c_int, message: &mut Message, flags: c_int) -> isize;
    fn mmap(at: usize, size: usize, rights: c_int, flags: c_int, file: c_int, from: i64) -> usize;
    fn close(descriptor: c_int) -> c_int;
}

struct Descriptor(c_int);

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: the descriptor is this value's own.
        unsafe { close(self.0) };
    }
}

pub fn ask_for_log() -> Option<&'static LogMemory> {
    let address = Environment::own().value_of(ADDRESS_VARIABLE)?;
    let ([name, password, expected_reply], []) = address.as_chunks() else {
        return None;
    };
    let socket = connect_to(name)?;
    // SAFETY: the length is the password's.
    unsafe { send(socket.0, password, SECRET_LENGTH, MSG_NOSIGNAL) };
    let (reply, file) = receive(&socket)?;
    if reply != *expected_reply {
        return None;
    }
    let size = size_of::<LogMemory>();
    // SAFETY: the kernel chooses a free place. `doctor` has sealed the file at this size, and the
    // mapping is never taken away.
    unsafe {
        let start = mmap(0, size, PROT_READ_WRITE, MAP_SHARED, file.0, 0);
        (start != MAP_FAILED).then(|| &*(start as *const LogMemory))
    }
}

fn connect_to(name: &Secret) -> Option<Descriptor> {
    let number = socket(AF_UNIX.into(), SOCK_STREAM | SOCK_CLOEXEC, 0);
    let socket = (number >= 0).then(|| Descriptor(number))?;
    let address = Address {
        family: AF_UNIX,
        zero: 0,
        name: *name,
    };
    // SAFETY: each size is that of the value before it.
    let status = unsafe {
        for limit in [SO_RCVTIMEO, SO_SNDTIMEO] {
            let size = size_of_val(&PATIENCE) as u32;
            setsockopt(socket.0, SOL_SOCKET, limit, &PATIENCE, size);
        }
        connect(socket.0, &address, size_of::<Address>() as u32)
    };
    (status == 0).then_some(socket)
}

fn receive(socket: &Descriptor) -> Option<(Secret, Descriptor)> {
    let mut reply = Secret::default();
    let mut attachment = Attachment::default();
    let mut message = Message {
        sender: [0; 2],
        data: &mut Data {
            bytes: &mut reply,
            length: SECRET_LENGTH,
        },
        data_count: 1,
        attachment: &mut attachment,
        attachment_size: core::mem::offset_of!(Attachment, descriptor) + size_of::<c_int>(),
        flags: 0,
    };
    // SAFETY: the message describes the buffers that it borrows.
    while unsafe { recvmsg(socket.0, &mut message, MSG_CMSG_CLOEXEC) } < 0 {
        if system::errno() != EINTR {
            return None;
        }
    }
    let has_file = attachment.level == SOL_SOCKET && attachment.kind == SCM_RIGHTS;
    has_file.then(|| (reply, Descriptor(attachment.descriptor)))
}
