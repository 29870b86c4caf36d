//! What the dynamic linker knows about the loader and the drivers in this process.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use libloading::Library;

use super::api::{self, InfoCall};
use super::decode;
use crate::model::{Host, Loader};

const FIND_FUNCTION: &CStr = c"clGetExtensionFunctionAddress";
pub const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else {
    Host::LOADER
};

/// The file of the loader that `cl3` has opened.
pub fn loader_path() -> Option<String> {
    let chosen = std::env::var("OPENCL_DYLIB_PATH").unwrap_or_default();
    chosen.split(';').chain([LOADER]).find_map(path_if_loaded)
}

/// Adds what the loader says of itself, if it says anything.
pub fn name_loader(loader: Loader) -> Loader {
    type LoaderInfo = unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;
    // SAFETY: the loader is open already, so none of its code runs now or when this handle is dropped.
    let Ok(library) = (unsafe { Library::new(loader.path.as_deref().unwrap_or(LOADER)) }) else {
        return loader;
    };
    let address = extension_function(&library, c"clGetICDLoaderInfoOCLICD");
    // SAFETY: this is the signature that cl_loader_info gives the function, and null is `None`.
    let Some(info) = (unsafe { std::mem::transmute::<*mut c_void, Option<LoaderInfo>>(address) })
    else {
        return loader;
    };
    // SAFETY: `fetch` passes a buffer of the stated size.
    let call: InfoCall =
        Box::new(move |query, size, buffer, reply| unsafe { info(query, size, buffer, reply) });
    let [opencl_version, version, name, vendor] = [1, 2, 3, 4].map(|query| {
        api::fetch(&call, query)
            .ok()
            .map(|bytes| decode::text(&bytes))
    });
    Loader {
        name,
        vendor,
        version,
        opencl_version,
        ..loader
    }
}

/// The address of an extension's function in a loader or a driver, or null. `cl3`'s wrapper drops this result.
pub fn extension_function(library: &Library, name: &CStr) -> *mut c_void {
    type Find = unsafe extern "system" fn(*const c_char) -> *mut c_void;
    // SAFETY: this is the function's signature in every version of OpenCL, and the name is a C string.
    unsafe {
        library
            .get::<Find>(FIND_FUNCTION)
            .map_or(null_mut(), |find| find(name.as_ptr()))
    }
}

/// The file of a library with OpenCL's entry points that is in this process already.
#[cfg(unix)]
pub fn path_if_loaded(name: &str) -> Option<String> {
    use libloading::os::unix::{Library, RTLD_LAZY};
    if name.is_empty() {
        return None;
    }
    // SAFETY: with RTLD_NOLOAD nothing is loaded, so no code runs. The symbol is only used for its address.
    unsafe {
        let library = Library::open(Some(name), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?;
        file_of(library.get::<*const c_void>(FIND_FUNCTION).ok()?.into_raw())
    }
}

/// The file that holds the code at this address, with links resolved.
#[cfg(unix)]
pub fn file_of(address: *const c_void) -> Option<String> {
    // SAFETY: all zeroes are a valid `Dl_info`, and `dladdr` leaves a C string or null in it.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address, &raw mut info);
        api::text_at(info.dli_fname)?
    };
    Some(std::fs::canonicalize(&name).map_or(name, |path| path.display().to_string()))
}

/// On Windows, platforms are matched to drivers by asking each driver for its own.
#[cfg(windows)]
pub fn path_if_loaded(_: &str) -> Option<String> {
    None
}

#[cfg(windows)]
pub fn file_of(_: *const c_void) -> Option<String> {
    None
}
