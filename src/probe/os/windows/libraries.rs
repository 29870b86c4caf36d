//! Opens drivers, and asks Windows about the DLLs in this process.

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;

use libloading::os::windows::Library;
use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_MOD_NOT_FOUND, HMODULE};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
    GetModuleFileNameW, GetModuleHandleExW, LOAD_WITH_ALTERED_SEARCH_PATH, LoadLibraryExW,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::snapshot::{LoadError, LoadErrorKind};

/// The name under which programs look for the loader.
pub const LOADER_NAME: &str = "OpenCL.dll";
/// In UTF-16 units, with the terminator.
const LONGEST_PATH: usize = 32_768;

/// Opens a driver's library as the loader does, so that the DLLs in its own folder are found.
pub fn open_driver(name: &str) -> Result<libloading::Library, LoadError> {
    // Windows leaves it undefined what the flag does to a relative path.
    let flags = if Path::new(name).is_absolute() {
        LOAD_WITH_ALTERED_SEARCH_PATH
    } else {
        0
    };
    let wide_name: Vec<u16> = OsStr::new(name).encode_wide().chain([0]).collect();
    // SAFETY: the name ends in a zero. Loading runs the library's start-up code, which the user has
    // registered as a driver's.
    let module = unsafe { LoadLibraryExW(wide_name.as_ptr(), null_mut(), flags) };
    if module.is_null() {
        return Err(load_error(name, &io::Error::last_os_error()));
    }
    // SAFETY: the handle has just come from `LoadLibraryExW`, and nothing else owns it.
    Ok(unsafe { Library::from_raw(module as _) }.into())
}

/// Windows has one error for a DLL that is missing and for one that lacks another, and names neither.
fn load_error(name: &str, error: &io::Error) -> LoadError {
    let path = Path::new(name);
    let code = error.raw_os_error().map(i32::cast_unsigned);
    let (kind, reason) = match code {
        Some(ERROR_MOD_NOT_FOUND) if !path.is_absolute() => (
            LoadErrorKind::Linker,
            "Windows finds no such DLL, or lacks one that it needs",
        ),
        Some(ERROR_MOD_NOT_FOUND) if path.exists() => (
            LoadErrorKind::DependencyMissing,
            "it needs a DLL that Windows does not find",
        ),
        Some(ERROR_MOD_NOT_FOUND) => (LoadErrorKind::LibraryMissing, "there is no such file"),
        Some(ERROR_BAD_EXE_FORMAT) => (
            LoadErrorKind::WrongFormat,
            "it, or a DLL that it needs, is damaged or built for another processor",
        ),
        _ => return LoadError::new(LoadErrorKind::Linker, format!("{name}: {error}")),
    };
    LoadError::new(kind, format!("{name}: {reason}"))
}

/// The file of a library that is in this process already and has this symbol.
pub fn file_of_loaded(library: &str, symbol: &CStr) -> Option<String> {
    let library = Library::open_already_loaded(library).ok()?;
    // SAFETY: only the symbol's address is used.
    let function = unsafe { library.get::<*const ()>(symbol) }.ok()?;
    file_holding(function.addr())
}

/// The file that holds the code at this address.
pub fn file_holding(address: usize) -> Option<String> {
    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module: HMODULE = null_mut();
    let mut name = vec![0; LONGEST_PATH];
    // SAFETY: with the first flag the address is only compared. The buffer has the stated size.
    let length = unsafe {
        if GetModuleHandleExW(
            flags,
            std::ptr::without_provenance(address),
            &raw mut module,
        ) == 0
        {
            return None;
        }
        GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH as u32)
    };
    (length > 0).then(|| String::from_utf16_lossy(&name[..length as usize]))
}

/// The word at this address, if it can be read. The system does the reading, so that a bad address
/// gives an error and no crash.
pub fn read_word(address: usize) -> Option<usize> {
    let mut word = 0_usize;
    // SAFETY: the call checks the address that it reads, and writes one word to `word`.
    let succeeded = unsafe {
        ReadProcessMemory(
            GetCurrentProcess(),
            std::ptr::with_exposed_provenance(address),
            (&raw mut word).cast(),
            size_of_val(&word),
            null_mut(),
        )
    };
    (succeeded != 0).then_some(word)
}
