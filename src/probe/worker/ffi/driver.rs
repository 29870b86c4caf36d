//! A driver's library, opened and called without the loader.

use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use libloading::Library;
use opencl3::device::CL_DEVICE_TYPE_ALL;

use super::dispatch::{Dispatch, SecondVersion};
use super::reply::{self, InfoCall, status};
use crate::probe::os;
use crate::snapshot::{Failure, LoadError, LoadErrorKind};

/// The one function that every loader and every driver exports.
pub(super) const FIND_FUNCTION: &CStr = c"clGetExtensionFunctionAddress";

type ListPlatforms = unsafe extern "system" fn(u32, *mut *mut c_void, *mut u32) -> i32;

/// A driver that is loaded, and stays so.
pub struct DriverLibrary {
    list_platforms: ListPlatforms,
    second_version: Option<SecondVersion>,
}

/// A platform that a driver listed itself.
#[derive(Clone, Copy)]
pub struct DirectPlatform {
    pub(super) raw: *mut c_void,
    dispatch: Dispatch,
}

impl DriverLibrary {
    pub fn open(name: &str) -> Result<Self, LoadError> {
        let library = ManuallyDrop::new(os::open_driver(name)?);
        let address = extension_function(&library, c"clIcdGetPlatformIDsKHR");
        // SAFETY: this is the signature that cl_khr_icd gives the function, and null is `None`.
        let entry = unsafe { std::mem::transmute::<*mut c_void, Option<ListPlatforms>>(address) };
        match entry {
            Some(list_platforms) => Ok(Self {
                list_platforms,
                second_version: SecondVersion::of(&library),
            }),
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
        let mut platforms = Vec::new();
        for raw in reply::list_objects(call)? {
            // The loader passes over a platform without a table too.
            if let Some(dispatch) = Dispatch::of(raw, self.second_version) {
                platforms.push(DirectPlatform { raw, dispatch });
            }
        }
        Ok(platforms)
    }
}

impl DirectPlatform {
    /// Prepares the platform as a loader would, for a process in which none will. This must come
    /// before its devices are listed.
    pub fn prepare_in_place_of_loader(self) {
        self.dispatch.attach_to(self.raw);
    }

    pub fn info(self) -> InfoCall<'static> {
        // SAFETY: every table has this entry.
        let function = unsafe { (*self.dispatch.table).clGetPlatformInfo };
        InfoCall::new(move |query, room, buffer, size| {
            // SAFETY: this is the driver's own function for its own platform, and `InfoCall` passes
            // a buffer of the stated size.
            status(function.map(|info| unsafe { info(self.raw, query, room, buffer, size) }))
        })
    }

    /// Lists the devices, only to see whether the driver can.
    pub fn try_listing_devices(self) -> Result<(), Failure> {
        self.devices_of_type(CL_DEVICE_TYPE_ALL).map(drop)
    }

    pub(super) fn devices_of_type(self, device_type: u64) -> Result<Vec<*mut c_void>, Failure> {
        // SAFETY: every table has this entry.
        let function = unsafe { (*self.dispatch.table).clGetDeviceIDs };
        reply::list_objects(|room, list, count| {
            // SAFETY: this is the driver's own function for its own platform, and `list_objects`
            // passes a list with the stated room.
            status(function.map(|fill| unsafe { fill(self.raw, device_type, room, list, count) }))
        })
    }

    /// `device` is one of this platform's, and `properties` ends in a zero.
    pub(super) fn create_context(
        self,
        device: *mut c_void,
        properties: &[isize; 3],
    ) -> Result<*mut c_void, Failure> {
        // SAFETY: every table has this entry.
        let function = unsafe { (*self.dispatch.table).clCreateContext };
        let create = function.ok_or(reply::failure_from_status(status(None)))?;
        let mut code = 0;
        let (properties, devices) = (properties.as_ptr(), &raw const device);
        // SAFETY: this is the driver's own function for its own device, and both lists live
        // through the call.
        let context = unsafe { create(properties, 1, devices, None, null_mut(), &raw mut code) };
        reply::check(code).map(|()| context)
    }

    /// For a platform of OpenCL 1.2 or later.
    pub(super) fn extension_function(self, name: &CStr) -> Option<*mut c_void> {
        // SAFETY: the table of such a platform has this entry, and the name is a C string.
        unsafe {
            let find = (*self.dispatch.table).clGetExtensionFunctionAddressForPlatform?;
            Some(find(self.raw, name.as_ptr()))
        }
    }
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
