//! A driver's library, opened and called without the loader.

use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use libloading::Library;
use opencl3::device::CL_DEVICE_TYPE_ALL;

use super::reply::{self, InfoCall};
use crate::model::{Failure, LoadError, LoadErrorKind};
use crate::probe::os;

/// The one function that every loader and every driver exports.
pub(super) const FIND_FUNCTION: &CStr = c"clGetExtensionFunctionAddress";

type ListPlatforms = unsafe extern "system" fn(u32, *mut *mut c_void, *mut u32) -> i32;
type PlatformInfo =
    unsafe extern "system" fn(*mut c_void, u32, usize, *mut c_void, *mut usize) -> i32;
type ListDevices =
    unsafe extern "system" fn(*mut c_void, u64, u32, *mut *mut c_void, *mut u32) -> i32;

/// The start of the table of functions to which each of a driver's objects points.
#[repr(C)]
struct DispatchTable {
    list_platforms: *const c_void,
    platform_info: Option<PlatformInfo>,
    list_devices: Option<ListDevices>,
}

/// A driver that is loaded, and stays so.
pub struct DriverLibrary {
    list_platforms: ListPlatforms,
}

/// A platform that a driver listed itself.
#[derive(Clone, Copy)]
pub struct DirectPlatform {
    pub(super) raw: *mut c_void,
}

impl DriverLibrary {
    pub fn open(name: &str) -> Result<Self, LoadError> {
        // SAFETY: loading runs the library's start-up code, which the user has registered as a
        // driver's. The library is never unloaded.
        let library = ManuallyDrop::new(unsafe { Library::new(name) }.map_err(linker_error)?);
        let address = extension_function(&library, c"clIcdGetPlatformIDsKHR");
        // SAFETY: this is the signature that cl_khr_icd gives the function, and null is `None`.
        let entry = unsafe { std::mem::transmute::<*mut c_void, Option<ListPlatforms>>(address) };
        match entry {
            Some(list_platforms) => Ok(Self { list_platforms }),
            None => {
                let message = "the library has no clIcdGetPlatformIDsKHR";
                Err(LoadError::new(LoadErrorKind::NoEntryPoint, message))
            }
        }
    }

    /// The file of the driver of this name, if it is in this process already.
    pub fn file_if_loaded(name: &str) -> Option<String> {
        os::file_of_loaded(name, FIND_FUNCTION)
    }

    pub fn platforms(&self) -> Result<Vec<DirectPlatform>, Failure> {
        // SAFETY: `list_objects` passes a list with the stated room.
        let call = |room, list, count| unsafe { (self.list_platforms)(room, list, count) };
        let listed = reply::list_objects(call)?;
        Ok(listed
            .into_iter()
            .map(|raw| DirectPlatform { raw })
            .collect())
    }
}

impl DirectPlatform {
    pub fn info(self) -> Option<InfoCall<'static>> {
        let info = self.table()?.platform_info?;
        // SAFETY: this is the driver's own function for its own platform, and `InfoCall` passes a
        // buffer of the stated size.
        Some(InfoCall::new(move |query, room, buffer, size| unsafe {
            info(self.raw, query, room, buffer, size)
        }))
    }

    /// Lists the devices, only to see whether the driver can.
    pub fn try_listing_devices(self) -> Result<(), Failure> {
        let Some(list_devices) = self.table().and_then(|table| table.list_devices) else {
            return Ok(());
        };
        // SAFETY: this is the driver's own function for its own platform, and `list_objects`
        // passes a list with the stated room.
        let call = |room, list, count| unsafe {
            list_devices(self.raw, CL_DEVICE_TYPE_ALL, room, list, count)
        };
        reply::list_objects(call).map(drop)
    }

    fn table(self) -> Option<&'static DispatchTable> {
        // SAFETY: the platform came from clIcdGetPlatformIDsKHR, so it begins with a pointer to
        // the table, which lives as long as the driver.
        unsafe { (*self.raw.cast::<*const DispatchTable>()).as_ref() }
    }
}

fn linker_error(error: libloading::Error) -> LoadError {
    let linkers_words = std::error::Error::source(&error).unwrap_or(&error);
    LoadError::new(LoadErrorKind::Linker, linkers_words.to_string())
}

/// The address of an extension's function in a loader or a driver, or null.
pub(super) fn extension_function(library: &Library, name: &CStr) -> *mut c_void {
    type Find = unsafe extern "system" fn(*const c_char) -> *mut c_void;
    // SAFETY: this is the function's signature in every version of OpenCL, and the name is a C
    // string.
    unsafe {
        match library.get::<Find>(FIND_FUNCTION) {
            Ok(find) => find(name.as_ptr()),
            Err(_) => null_mut(),
        }
    }
}
