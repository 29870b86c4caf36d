//! Hands the log to each watcher that asks for it.
//!
//! The log and the socket have no file, so nothing is left however `doctor` ends. Each user gets a
//! log of their own: what it names is later loaded with that user's rights, and no more.
#![allow(unsafe_code, reason = "it maps memory that the watched program shares")]

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Resource, getrlimit};

use super::format::{FILE_STEM, LOG_WORDS, SECRET_LENGTH, header};
use super::log::WatcherLog;
use crate::doctor::program::examine::credentials::Credentials;

const WORD: usize = size_of::<u64>();
/// A watcher sends its password at once. Whoever else connects is not waited for longer.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Listener {
    name: String,
    socket: UnixListener,
    shared: Arc<Shared>,
}

struct Shared {
    password: String,
    reply: String,
    logs: Mutex<Vec<UserLog>>,
}

struct UserLog {
    user_id: u32,
    /// Those of the last process that asked for it.
    credentials: Option<Credentials>,
    file: File,
}

impl Listener {
    pub fn start() -> io::Result<Self> {
        let name = secret();
        let socket = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?;
        let shared = Arc::new(Shared {
            password: secret(),
            reply: secret(),
            logs: Mutex::default(),
        });
        let (accepting, serving) = (socket.try_clone()?, Arc::clone(&shared));
        thread::Builder::new().spawn(move || {
            for stream in accepting.incoming().map_while(Result::ok) {
                let shared = Arc::clone(&serving);
                // A watcher that gets no answer stays silent, which is all that can be done.
                let _ = thread::Builder::new().spawn(move || shared.serve(stream));
            }
        })?;
        Ok(Self {
            name,
            socket,
            shared,
        })
    }

    pub fn address(&self) -> String {
        format!("{}{}{}", self.name, self.shared.password, self.shared.reply)
    }

    pub fn read(&self) -> WatcherLog {
        let mut log = WatcherLog::default();
        for own in self.shared.logs().iter() {
            let words = used_words(&own.file).unwrap_or_default();
            log.add(&words, own.user_id, own.credentials.clone());
        }
        log
    }
}

/// Watchers that run on fall silent, and those that start later find nobody.
impl Drop for Listener {
    fn drop(&mut self) {
        // SAFETY: the descriptor is this value's own. The call ends the thread that waits on it.
        unsafe { libc::shutdown(self.socket.as_raw_fd(), libc::SHUT_RDWR) };
        for own in self.shared.logs().drain(..) {
            let _ = own.file.write_at(&[1], (header::IS_CLOSED * WORD) as u64);
        }
    }
}

impl Shared {
    fn logs(&self) -> MutexGuard<'_, Vec<UserLog>> {
        self.logs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, mut stream: UnixStream) -> io::Result<()> {
        let mut password = [0; SECRET_LENGTH];
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.read_exact(&mut password)?;
        if password != self.password.as_bytes() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let peer = peer_of(&stream)?;
        let mut logs = self.logs();
        let known = logs.iter().position(|own| own.user_id == peer.uid);
        let position = known.unwrap_or(logs.len());
        if known.is_none() {
            logs.push(UserLog {
                user_id: peer.uid,
                credentials: None,
                file: new_log()?,
            });
        }
        let own = &mut logs[position];
        let credentials = Credentials::of_process(peer.pid.unsigned_abs());
        own.credentials = credentials.filter(|found| found.user_id == peer.uid);
        send_with_file(&stream, self.reply.as_bytes(), &own.file)
    }
}

/// The hasher's key comes from the system's source of randomness.
fn secret() -> String {
    format!("{:0SECRET_LENGTH$x}", RandomState::new().hash_one(()))
}

/// Memory is taken only as the log fills. It cannot shrink, which would crash the program.
fn new_log() -> io::Result<File> {
    // The kernel would end `doctor` for going over this limit.
    let largest_file = getrlimit(Resource::Fsize).current;
    if largest_file.is_some_and(|bytes| bytes < (LOG_WORDS * WORD) as u64) {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = File::from(memfd_create(FILE_STEM, flags)?);
    file.set_len((LOG_WORDS * WORD) as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
    Ok(file)
}

fn used_words(file: &File) -> io::Result<Vec<u64>> {
    let read = |count: usize| -> io::Result<Vec<u64>> {
        let mut words = vec![[0; WORD]; count.min(LOG_WORDS)];
        file.read_exact_at(words.as_flattened_mut(), 0)?;
        Ok(words.into_iter().map(u64::from_ne_bytes).collect())
    };
    let used = read(header::WORDS)?[header::USED];
    read(header::WORDS.saturating_add(used as usize))
}

/// The process at the other end, as the kernel knows it.
fn peer_of(stream: &UnixStream) -> io::Result<libc::ucred> {
    // SAFETY: all zeroes are a valid `ucred`, and the size is that of the value to be filled.
    unsafe {
        let mut peer: libc::ucred = mem::zeroed();
        let mut size = size_of_val(&peer) as libc::socklen_t;
        let (socket, place) = (stream.as_raw_fd(), (&raw mut peer).cast());
        match libc::getsockopt(
            socket,
            libc::SOL_SOCKET,
            libc::SO_PEERCRED,
            place,
            &mut size,
        ) {
            0 => Ok(peer),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn send_with_file(stream: &UnixStream, bytes: &[u8], file: &File) -> io::Result<()> {
    #[repr(C)]
    struct Attachment {
        header: libc::cmsghdr,
        descriptor: libc::c_int,
    }
    // SAFETY: all zeroes are valid for both structs. The message leads to values that outlive the
    // call, with their sizes, and the call only reads them.
    let sent = unsafe {
        let mut attachment: Attachment = mem::zeroed();
        attachment.header.cmsg_len = libc::CMSG_LEN(size_of::<libc::c_int>() as _) as _;
        attachment.header.cmsg_level = libc::SOL_SOCKET;
        attachment.header.cmsg_type = libc::SCM_RIGHTS;
        attachment.descriptor = file.as_raw_fd();
        let mut data = io::IoSlice::new(bytes);
        let mut message: libc::msghdr = mem::zeroed();
        message.msg_iov = (&raw mut data).cast();
        message.msg_iovlen = 1;
        message.msg_control = (&raw mut attachment).cast();
        message.msg_controllen = size_of::<Attachment>() as _;
        libc::sendmsg(stream.as_raw_fd(), &message, libc::MSG_NOSIGNAL)
    };
    if sent < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
