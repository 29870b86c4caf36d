//! Calls a driver directly, without the loader, to learn what the loader does not tell.

use super::channel::Channel;
use super::ffi::{DirectPlatform, DriverLibrary, PlatformHandle};
use super::queries;
use crate::probe::os;
use crate::probe::protocol::Message;
use crate::probe::step::{Owner, Place, PlatformPlace, Step};
use crate::snapshot::{Driver, DriverStatus, LoadError, LoadErrorKind, Stage};

/// What came of opening a driver and asking it for its platforms.
pub struct Inspection {
    pub driver: Driver,
    platforms: Vec<DirectPlatform>,
}

impl Inspection {
    pub fn offers(&self, platform: PlatformHandle) -> bool {
        self.platforms.iter().any(|direct| platform.is(*direct))
    }
}

/// Finds out and reports a driver's status. `unowned` are the platforms in the loader's list that
/// may be this driver's. The result is `None` if a call had to be left out.
pub fn inspect(
    index: usize,
    driver: &Driver,
    unowned: &[PlatformHandle],
    channel: &Channel,
) -> Option<Inspection> {
    let mut inspection = open_and_list(index, driver, channel)?;
    if inspection.driver.status == DriverStatus::Unknown {
        if inspection.platforms.is_empty() {
            inspection.driver.status = DriverStatus::NoPlatform;
        } else if unowned.iter().any(|platform| inspection.offers(*platform)) {
            inspection.driver.status = DriverStatus::Ok;
        } else {
            let message = "the library offers a platform, and the loader passed it over";
            inspection.driver.status = DriverStatus::NotLoaded;
            inspection.driver.error = Some(LoadError::new(LoadErrorKind::PassedOver, message));
        }
    }
    channel.send(&Message::Inspected(index, inspection.driver.clone()));
    Some(inspection)
}

/// Makes the calls that a loader makes in one go, but one at a time. A fault then has a known
/// stage, and the answers before it are kept. Gives the driver's platforms.
pub fn probe_driver_directly(
    index: usize,
    driver: &Driver,
    channel: &Channel,
) -> Vec<DirectPlatform> {
    let Some(inspection) = open_and_list(index, driver, channel) else {
        return Vec::new();
    };
    let owner = Owner::Driver(index);
    channel.send(&Message::Inspected(index, inspection.driver));
    channel.send(&Message::Platforms(vec![owner; inspection.platforms.len()]));

    for (position, platform) in inspection.platforms.iter().enumerate() {
        if !os::CAN_RESTRICT_LOADER {
            platform.prepare_in_place_of_loader();
        }
        let place = Place::Platform(PlatformPlace { owner, position });
        queries::describe_platform(place, &platform.info(), channel);
        channel.attempt(Step::new(place, Stage::ListDevices), || {
            platform.try_listing_devices()
        });
    }
    inspection.platforms
}

/// The driver's status stays unknown unless it cannot be opened.
fn open_and_list(index: usize, driver: &Driver, channel: &Channel) -> Option<Inspection> {
    let step = |stage| Step::new(Place::Driver(index), stage);
    let opened = channel.attempt(step(Stage::Load), || {
        Ok(DriverLibrary::open(&driver.library))
    })?;
    let mut driver = driver.clone();
    driver.path = DriverLibrary::file_if_loaded(&driver.library);

    let platforms = match opened {
        // A driver without its hardware answers with all sorts of errors, and they mean "none".
        Ok(library) => channel.attempt(step(Stage::ListPlatforms), || {
            Ok(library.platforms().unwrap_or_default())
        })?,
        Err(error) => {
            driver.status = match error.kind {
                LoadErrorKind::NoEntryPoint => DriverStatus::NotADriver,
                _ => DriverStatus::NotLoaded,
            };
            driver.error = Some(error);
            Vec::new()
        }
    };
    Some(Inspection { driver, platforms })
}
