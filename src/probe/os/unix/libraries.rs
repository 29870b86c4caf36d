//! What the dynamic linker knows about the libraries in this process.

use std::ffi::{CStr, c_void};
use std::io::{self, Read};
use std::os::fd::AsRawFd;

use libloading::os::unix::{Library, RTLD_LAZY};

pub use crate::snapshot::loader_rules::LOADER_NAME;
use crate::snapshot::{LoadError, LoadErrorKind};

/// Opens a driver's library as the loader does.
pub fn open_driver(name: &str) -> Result<libloading::Library, LoadError> {
    // SAFETY: loading runs the library's start-up code, which the user has registered as a
    // driver's.
    unsafe { libloading::Library::new(name) }.map_err(|error| {
        let linkers_words = std::error::Error::source(&error).unwrap_or(&error);
        LoadError::new(LoadErrorKind::Linker, linkers_words.to_string())
    })
}

/// The file of a library that is in this process already and has this symbol.
pub fn file_of_loaded(library: &str, symbol: &CStr) -> Option<String> {
    // To the dynamic linker, an empty name means the program itself.
    if library.is_empty() {
        return None;
    }
    // SAFETY: with RTLD_NOLOAD nothing is loaded, so no code runs. Only the symbol's address is
    // used.
    let address = unsafe {
        let library = Library::open(Some(library), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?;
        library.get::<*const c_void>(symbol).ok()?.into_raw()
    };
    file_holding(address.addr())
}

/// The file that holds the code at this address, with links resolved.
pub fn file_holding(address: usize) -> Option<String> {
    // SAFETY: `dladdr` only compares the address, and all zeroes are a valid `Dl_info`. It leaves
    // the name null, or points it at a C string.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(std::ptr::without_provenance(address), &raw mut info);
        if info.dli_fname.is_null() {
            return None;
        }
        CStr::from_ptr(info.dli_fname)
            .to_string_lossy()
            .into_owned()
    };
    match std::fs::canonicalize(&name) {
        Ok(path) => Some(path.display().to_string()),
        Err(_) => Some(name),
    }
}

/// The word at this address, if it can be read. The kernel does the reading, by way of a pipe, so
/// that a bad address gives an error and no crash.
pub fn read_word(address: usize) -> Option<usize> {
    let (mut reader, writer) = io::pipe().ok()?;
    let mut bytes = [0; size_of::<usize>()];
    let source = std::ptr::with_exposed_provenance(address);
    // SAFETY: `write` checks the address and only reads from it, and the descriptor is open.
    let written = unsafe { libc::write(writer.as_raw_fd(), source, bytes.len()) };
    if usize::try_from(written) != Ok(bytes.len()) {
        return None;
    }
    reader.read_exact(&mut bytes).ok()?;
    Some(usize::from_ne_bytes(bytes))
}
