//! Looks at drivers' libraries behind the loader's back: whose is this platform, and why has that one none?

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use libloading::Library;
use opencl3::device::CL_DEVICE_TYPE_ALL;

use super::api::{self, Handle};
use super::channel::Channel;
use super::libraries::{extension_function, file_of, path_if_loaded};
use super::queries::Asker;
use crate::model::{Driver, DriverStatus, Failure, LoadError, LoadErrorKind, Platform, Stage};
use crate::probe::protocol::{Message, Place, Step};

type ListPlatforms = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;

/// The start of the table of functions to which every object of a driver points.
#[repr(C)]
struct Dispatch {
    platforms: *const c_void,
    platform_info:
        Option<unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32>,
    devices: Option<unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32>,
}

/// # Safety
/// The platform comes from a driver that implements cl_khr_icd.
unsafe fn dispatch(platform: Handle) -> Option<&'static Dispatch> {
    // SAFETY: under cl_khr_icd, an object begins with a pointer to the table, which lives as long as the driver.
    unsafe { (*platform.cast::<*const Dispatch>()).as_ref() }
}

/// The registered drivers, and which platform is whose.
pub struct Roster<'a> {
    drivers: Vec<Driver>,
    platforms: &'a [Handle],
    owners: Vec<Option<usize>>,
}

impl<'a> Roster<'a> {
    /// Matches platforms to drivers by where their code lies, which runs none of it.
    pub fn new(mut drivers: Vec<Driver>, platforms: &'a [Handle], channel: &mut Channel) -> Self {
        let paths: Vec<_> = drivers
            .iter()
            .map(|driver| path_if_loaded(&driver.library))
            .collect();
        let mut owners = Vec::new();
        for &platform in platforms {
            // SAFETY: with drivers registered there is an ICD loader, which lists only cl_khr_icd platforms.
            let table = if drivers.is_empty() {
                None
            } else {
                unsafe { dispatch(platform) }
            };
            let home = table.and_then(|table| file_of(table.platform_info? as *const c_void));
            let matches: Vec<_> = (0..paths.len())
                .filter(|index| home.is_some() && paths[*index] == home)
                .collect();
            // A library that is registered twice may give its platform twice.
            let unused = matches
                .iter()
                .find(|index| !owners.contains(&Some(**index)));
            owners.push(unused.or(matches.first()).copied());
            for index in matches {
                (drivers[index].status, drivers[index].path) = (DriverStatus::Ok, home.clone());
                channel.send(&Message::Inspected(index, drivers[index].clone()));
            }
        }
        channel.send(&Message::Platforms(owners.clone()));
        Self {
            drivers,
            platforms,
            owners,
        }
    }

    /// Opens each driver that gave no platform, now that the loader has had its turn, to learn the real reason.
    pub fn explain_the_rest(&mut self, channel: &mut Channel) {
        for (index, driver) in self.drivers.iter_mut().enumerate() {
            if driver.status != DriverStatus::Unknown {
                continue;
            }
            let Some(offered) = offered_platforms(index, driver, channel) else {
                continue;
            };
            let listed: Vec<_> = (0..self.owners.len())
                .filter(|at| offered.contains(&self.platforms[*at]))
                .collect();
            if offered.is_empty() {
                driver.status = DriverStatus::NoPlatform;
            } else if listed.is_empty() {
                driver.status = DriverStatus::NotLoaded;
                driver.error = Some(LoadError::new(
                    LoadErrorKind::PassedOver,
                    "the library offers a platform, and the loader passed it over".to_owned(),
                ));
            } else {
                driver.status = DriverStatus::Ok;
                listed
                    .into_iter()
                    .for_each(|at| self.owners[at] = Some(index));
                channel.send(&Message::Platforms(self.owners.clone()));
            }
            channel.send(&Message::Inspected(index, driver.clone()));
        }
    }
}

/// Makes the calls that a loader makes in one go one at a time, so that a fault has a stage and loses no answer.
pub fn rehearse(driver: &Driver, channel: &mut Channel) {
    let platforms = offered_platforms(0, &mut driver.clone(), channel).unwrap_or_default();
    channel.send(&Message::Platforms(vec![Some(0); platforms.len()]));
    for (index, platform) in platforms.into_iter().enumerate() {
        // SAFETY: the platform came from clIcdGetPlatformIDsKHR.
        let table = unsafe { dispatch(platform) };
        let Some(&Dispatch {
            platform_info: Some(info),
            devices: Some(devices),
            ..
        }) = table
        else {
            continue;
        };
        let place = Place::Platform(index);
        // SAFETY: the driver's own function, with its own platform and a buffer of the stated size.
        let call = Box::new(move |query, size, buffer, reply| unsafe {
            info(platform, query, size, buffer, reply)
        });
        Asker::new(place, call, &[]).ask_advertised(&mut Platform::default(), channel);
        // SAFETY: as above.
        let call =
            |room, list, count| unsafe { devices(platform, CL_DEVICE_TYPE_ALL, room, list, count) };
        channel.attempt(Step::new(place, Stage::ListDevices), || api::handles(call));
    }
}

/// Loads a driver and asks it for its platforms, or reports why that cannot be done.
fn offered_platforms(
    index: usize,
    driver: &mut Driver,
    channel: &mut Channel,
) -> Option<Vec<Handle>> {
    let step = |stage| Step::new(Place::Driver(index), stage);
    let Some(list) = channel.attempt(step(Stage::Load), || Ok::<_, Failure>(open(driver)))? else {
        channel.send(&Message::Inspected(index, driver.clone()));
        return None;
    };
    // SAFETY: `handles` passes a list with the stated room.
    let call = |room, platforms, count| unsafe { list(room, platforms, count) };
    // Drivers without their hardware answer with all sorts of errors.
    channel.attempt(step(Stage::ListPlatforms), || {
        Ok(api::handles(call).unwrap_or_default())
    })
}

/// The driver's entry point. Notes in `driver` where it was found, or why it was not.
fn open(driver: &mut Driver) -> Option<ListPlatforms> {
    // SAFETY: loading runs the driver's code, which is what a worker is for. It is never unloaded.
    let library = match unsafe { Library::new(&driver.library) } {
        Ok(library) => ManuallyDrop::new(library),
        Err(error) => {
            driver.status = DriverStatus::NotLoaded;
            driver.error = Some(LoadError::new(
                LoadErrorKind::Linker,
                std::error::Error::source(&error)
                    .unwrap_or(&error)
                    .to_string(),
            ));
            return None;
        }
    };
    driver.path = path_if_loaded(&driver.library);
    let address = extension_function(&library, c"clIcdGetPlatformIDsKHR");
    // SAFETY: this is the signature that cl_khr_icd gives the function, and null is `None`.
    let entry = unsafe { std::mem::transmute::<*mut c_void, Option<ListPlatforms>>(address) };
    if entry.is_none() {
        driver.status = DriverStatus::NotADriver;
        driver.error = Some(LoadError::new(
            LoadErrorKind::NoEntryPoint,
            "the library has no clIcdGetPlatformIDsKHR".to_owned(),
        ));
    }
    entry
}
