//! The loader, and the platforms and devices that it lists.

use std::ffi::{CStr, c_char, c_void};

use cl3::OpenClRuntime;
use libloading::Library;
use opencl3::device::{CL_DEVICE_TYPE, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM};

use super::driver::{self, DirectPlatform, FIND_FUNCTION};
use super::reply::{self, InfoCall, status};
use crate::catalog::{Kind, QueryId};
use crate::probe::os::{self, LOADER_NAME};
use crate::snapshot::{Failure, FailureKind, LoadError, LoadErrorKind, loader_rules};

#[derive(Clone, Copy)]
pub struct OpenClLoader(pub(super) &'static OpenClRuntime);

/// A platform that stays valid while the process lives.
#[derive(Clone, Copy)]
pub struct PlatformHandle {
    pub(super) loader: OpenClLoader,
    pub(super) raw: *mut c_void,
    pub(super) route: Route,
}

/// How the calls that take a platform reach its driver.
///
/// Each of those calls makes some loaders load every driver. A call for a device, a context or any
/// other object is only passed on to its driver, so those always go through the loader.
#[derive(Clone, Copy)]
pub(super) enum Route {
    Loader,
    Direct(DirectPlatform),
}

impl PartialEq for PlatformHandle {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

// SAFETY: OpenCL lets any thread use a platform, and this type never changes after it is made.
unsafe impl Send for PlatformHandle {}
// SAFETY: as above.
unsafe impl Sync for PlatformHandle {}

/// A device that a platform listed. It stays valid while the process lives.
#[derive(Clone, Copy)]
pub struct DeviceHandle {
    pub(super) platform: PlatformHandle,
    pub(super) raw: *mut c_void,
}

impl OpenClLoader {
    /// Opens the loader, which opens no driver yet.
    pub fn open() -> Result<Self, LoadError> {
        match cl3::load_library() {
            Ok(runtime) if runtime.has_clGetPlatformIDs() => Ok(Self(runtime)),
            Ok(_) => {
                let message = format!("{LOADER_NAME} is no OpenCL loader");
                Err(LoadError::new(LoadErrorKind::NotALoader, message))
            }
            Err(error) => {
                // `cl3` puts these words before the dynamic linker's own.
                let message = error.to_string().replace("Could not open library: ", "");
                Err(LoadError::new(LoadErrorKind::Linker, message))
            }
        }
    }

    /// The file that `cl3` opened. It tries those in the variable first.
    pub fn path(self) -> Option<String> {
        let chosen = std::env::var(loader_rules::LOADER_PATH).unwrap_or_default();
        let mut candidates = chosen.split(';').chain([LOADER_NAME]);
        candidates.find_map(|name| os::file_of_loaded(name, FIND_FUNCTION))
    }

    /// The call with which a loader describes itself, if this one has it.
    pub fn info(self) -> Option<InfoCall<'static>> {
        type LoaderInfo = unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;
        let path = self.path().unwrap_or_else(|| LOADER_NAME.to_owned());
        // SAFETY: the loader is open already and stays so, so none of its code runs now or when
        // this handle is dropped.
        let library = unsafe { Library::new(path) }.ok()?;
        // `cl3` has a wrapper for this look-up, which drops the result.
        let address = driver::extension_function(&library, c"clGetICDLoaderInfoOCLICD");
        // SAFETY: this is the signature that cl_loader_info gives the function, and null is `None`.
        let info = unsafe { std::mem::transmute::<*mut c_void, Option<LoaderInfo>>(address) }?;
        // SAFETY: `InfoCall` passes a buffer of the stated size.
        Some(InfoCall::new(move |query, room, buffer, size| unsafe {
            info(query, room, buffer, size)
        }))
    }

    /// Makes the loader load every registered driver.
    pub fn platforms(self) -> Result<Vec<PlatformHandle>, Failure> {
        let listed = reply::list_objects(|room, list, count| {
            status(self.0.clGetPlatformIDs(room, list, count))
        })?;
        Ok(listed
            .into_iter()
            .map(|raw| PlatformHandle {
                loader: self,
                raw,
                route: Route::Loader,
            })
            .collect())
    }

    /// Makes a driver's own platform usable, without having the loader load any other driver.
    pub fn adopt(self, platform: DirectPlatform) -> PlatformHandle {
        PlatformHandle {
            loader: self,
            raw: platform.raw,
            route: Route::Direct(platform),
        }
    }
}

impl PlatformHandle {
    pub fn info(self) -> InfoCall<'static> {
        let runtime = self.loader.0;
        match self.route {
            Route::Direct(platform) => platform.info(),
            Route::Loader => InfoCall::new(move |query, room, buffer, size| {
                status(runtime.clGetPlatformInfo(self.raw, query, room, buffer, size))
            }),
        }
    }

    /// The address of an extension's function, or null. For a platform of OpenCL 1.2 or later.
    pub(super) fn extension_function(self, name: &CStr) -> *mut c_void {
        let runtime = self.loader.0;
        let address = match self.route {
            Route::Direct(platform) => platform.extension_function(name),
            Route::Loader => {
                runtime.clGetExtensionFunctionAddressForPlatform(self.raw, name.as_ptr())
            }
        };
        address.unwrap_or_default()
    }

    /// The file that holds the code of this platform's driver, found without running any of it.
    pub fn driver_file(self) -> Option<String> {
        // An installable driver's platform begins with a pointer to its table of functions, of
        // which the second is clGetPlatformInfo. Any other platform may hold anything there.
        let table = os::read_word(self.raw.addr())?;
        let platform_info = os::read_word(table.checked_add(size_of::<usize>())?)?;
        os::file_holding(platform_info)
    }

    /// Whether the driver, when asked directly, listed this very platform.
    pub fn is(self, direct: DirectPlatform) -> bool {
        self.raw == direct.raw
    }

    pub fn devices(self) -> Result<Vec<DeviceHandle>, Failure> {
        self.devices_of_type(CL_DEVICE_TYPE_ALL)
    }

    /// The custom devices that are missing from `listed`. Until 2024, "all" left them out.
    pub fn further_custom_devices(
        self,
        listed: &[DeviceHandle],
    ) -> Result<Vec<DeviceHandle>, Failure> {
        let mut found = self.devices_of_type(CL_DEVICE_TYPE_CUSTOM)?;
        // Some drivers ignore the type, and some give a device a new handle each time.
        found.retain(|device| !listed.contains(device) && device.is_custom());
        if !found.is_empty() && listed.iter().any(|device| device.is_custom()) {
            found.clear();
        }
        Ok(found)
    }

    fn devices_of_type(self, device_type: u64) -> Result<Vec<DeviceHandle>, Failure> {
        let runtime = self.loader.0;
        let listed = match self.route {
            Route::Direct(platform) => platform.devices_of_type(device_type)?,
            Route::Loader => reply::list_objects(|room, list, count| {
                status(runtime.clGetDeviceIDs(self.raw, device_type, room, list, count))
            })?,
        };
        Ok(listed
            .into_iter()
            .map(|raw| DeviceHandle {
                platform: self,
                raw,
            })
            .collect())
    }
}

impl DeviceHandle {
    pub fn info(self) -> InfoCall<'static> {
        let runtime = self.platform.loader.0;
        InfoCall::new(move |query, room, buffer, size| {
            status(runtime.clGetDeviceInfo(self.raw, query, room, buffer, size))
        })
    }

    /// The answer to a query whose reply is an array of pointers to strings.
    pub fn texts(self, id: QueryId) -> Result<Vec<String>, Failure> {
        assert!(
            matches!(id.kind, Kind::TextPointers),
            "{} holds no pointers",
            id.name
        );
        let mut texts = Vec::new();
        for address in addresses(&self.info().fetch(id.number)?)? {
            let pointer = std::ptr::with_exposed_provenance::<c_char>(address);
            if !pointer.is_null() {
                // SAFETY: the driver has just given this pointer in reply to a query that the
                // specification answers with C strings.
                texts.push(reply::text(unsafe { CStr::from_ptr(pointer) }.to_bytes()));
            }
        }
        Ok(texts)
    }

    /// The answer to a query whose reply is a list of devices, as their positions in `siblings`.
    pub fn peers(self, id: QueryId, siblings: &[Self]) -> Result<Vec<u64>, Failure> {
        // AMD's driver refuses to tell the size of this reply.
        let bytes = self
            .info()
            .fetch_unsized(id.number, siblings.len() * size_of::<usize>())?;
        let position_of = |address| {
            siblings
                .iter()
                .position(|sibling| sibling.raw.addr() == address)
        };
        let positions = addresses(&bytes)?.into_iter().filter_map(position_of);
        Ok(positions.map(|position| position as u64).collect())
    }

    fn is_custom(self) -> bool {
        let bytes = self.info().fetch(CL_DEVICE_TYPE).unwrap_or_default();
        let bits = bytes.try_into().map_or(0, u64::from_ne_bytes);
        bits & CL_DEVICE_TYPE_CUSTOM != 0
    }
}

impl PartialEq for DeviceHandle {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

fn addresses(bytes: &[u8]) -> Result<Vec<usize>, Failure> {
    const SIZE: usize = size_of::<usize>();
    let (whole, rest) = bytes.as_chunks::<SIZE>();
    if !rest.is_empty() {
        let detail = format!("{} bytes, not a multiple of {SIZE}", bytes.len());
        return Err(Failure::new(FailureKind::BadReply, detail));
    }
    Ok(whole.iter().copied().map(usize::from_ne_bytes).collect())
}
