//! The table of functions through which a driver is called without the loader.
//!
//! Under the first version of cl_khr_icd, each of a driver's objects points to that table. Under
//! the second, a driver may leave it empty and hand out its functions by name. The loader then fills
//! a table of its own, which the driver attaches to each object.

use std::ffi::{CString, c_char, c_void};
use std::mem::transmute;

use libloading::Library;
use opencl_sys::cl_icd::_cl_icd_dispatch as DispatchTable;

use super::driver::extension_function;
use crate::probe::os;

/// What stands first in the table of a driver of the second version.
#[cfg(target_pointer_width = "64")]
const SECOND_VERSION_TAG: usize = 0x4F50_454E_434C_3331;
#[cfg(target_pointer_width = "32")]
const SECOND_VERSION_TAG: usize = 0x434C_3331;

type FindFunction = unsafe extern "system" fn(*mut c_void, *const c_char) -> *mut c_void;
type AttachTable = unsafe extern "system" fn(*mut c_void, *const DispatchTable) -> i32;

/// The two functions that a driver of the second version offers to a loader.
#[derive(Clone, Copy)]
pub(super) struct SecondVersion {
    find_function: FindFunction,
    attach_table: AttachTable,
}

/// The functions of a platform that a driver listed itself.
#[derive(Clone, Copy)]
pub(super) struct Dispatch {
    /// This is never null. An old driver's table is shorter than the type says, so only single
    /// entries may be read from it.
    pub(super) table: *const DispatchTable,
    /// If the table is our own, the driver that it was filled from.
    filled_from: Option<SecondVersion>,
}

impl Dispatch {
    pub(super) fn of(platform: *mut c_void, second_version: Option<SecondVersion>) -> Option<Self> {
        let address = os::read_word(platform.addr()).filter(|address| *address != 0)?;
        let is_tagged = |_: &_| os::read_word(address) == Some(SECOND_VERSION_TAG);
        let filled_from = second_version.filter(is_tagged);
        let table = match filled_from {
            Some(driver) => Box::into_raw(driver.fill_table(platform)),
            None => std::ptr::with_exposed_provenance(address),
        };
        Some(Self { table, filled_from })
    }

    /// Has the driver attach our table to its objects, where the loader will look for its own.
    pub(super) fn attach_to(self, platform: *mut c_void) {
        if let Some(driver) = self.filled_from {
            // SAFETY: the platform is this driver's, and the table is never freed. Its layout is
            // the one that Khronos's loader expects when it passes on a call for an object.
            unsafe { (driver.attach_table)(platform, self.table) };
        }
    }
}

impl SecondVersion {
    pub(super) fn of(library: &Library) -> Option<Self> {
        let find = extension_function(library, c"clIcdGetFunctionAddressForPlatformKHR");
        let attach = extension_function(library, c"clIcdSetPlatformDispatchDataKHR");
        // SAFETY: these are the signatures that cl_khr_icd gives the functions, and null is `None`.
        unsafe {
            Some(Self {
                find_function: transmute::<*mut c_void, Option<FindFunction>>(find)?,
                attach_table: transmute::<*mut c_void, Option<AttachTable>>(attach)?,
            })
        }
    }

    /// Looks up every function that a worker calls.
    fn fill_table(self, platform: *mut c_void) -> Box<DispatchTable> {
        // SAFETY: each entry is an optional function, for which zero means `None`.
        let mut table: Box<DispatchTable> = Box::new(unsafe { std::mem::zeroed() });
        macro_rules! look_up {
            ($($function:ident),* $(,)?) => {$(
                let address = self.find(platform, stringify!($function));
                // SAFETY: the entry is as large as a pointer, and has the type of the function of
                // its name. Null is `None`.
                unsafe { (&raw mut table.$function).cast::<*mut c_void>().write(address) };
            )*};
        }
        look_up!(
            clBuildProgram,
            clCreateBuffer,
            clCreateCommandQueue,
            clCreateContext,
            clCreateKernel,
            clCreateKernelsInProgram,
            clCreateProgramWithIL,
            clCreateProgramWithSource,
            clEnqueueMapBuffer,
            clEnqueueNDRangeKernel,
            clEnqueueReadBuffer,
            clEnqueueWriteBuffer,
            clFinish,
            clGetDeviceIDs,
            clGetDeviceInfo,
            clGetExtensionFunctionAddressForPlatform,
            clGetKernelInfo,
            clGetKernelWorkGroupInfo,
            clGetPlatformInfo,
            clGetProgramBuildInfo,
            clGetSupportedImageFormats,
            clSetKernelArg,
        );
        table
    }

    fn find(self, platform: *mut c_void, name: &str) -> *mut c_void {
        let name = CString::new(name).expect("an identifier holds no zero");
        // SAFETY: the platform is this driver's, and the name is a C string.
        unsafe { (self.find_function)(platform, name.as_ptr()) }
    }
}
