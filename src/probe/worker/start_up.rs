//! Opens the loader, has it list the platforms, and finds out which driver each belongs to.

use std::collections::{BTreeMap, BTreeSet};

use super::channel::Channel;
use super::drivers;
use super::ffi::{self, DriverLibrary, OpenClLoader, PlatformHandle};
use crate::probe::os;
use crate::probe::protocol::{JobTarget, Message};
use crate::probe::step::{Owner, Place, Step};
use crate::snapshot::{Driver, DriverStatus, Loader, Stage};

/// The drivers that the loader was to load, and the platforms that came of them.
#[derive(Default)]
pub struct Roster {
    /// By position among the registered ones.
    drivers: BTreeMap<usize, Driver>,
    /// In the loader's order.
    platforms: Vec<(PlatformHandle, Owner)>,
}

pub fn start_up(target: &JobTarget, channel: &Channel) -> Roster {
    let loader = match OpenClLoader::open() {
        Ok(loader) => loader,
        Err(error) => {
            channel.send(&Message::Loader(Loader {
                error: Some(error),
                ..Loader::default()
            }));
            return Roster::default();
        }
    };
    let (description, registered) = os::survey(loader.path());
    channel.send(&Message::Loader(description.clone()));

    let drivers = if let JobTarget::Alone { index, driver } = target {
        let own_platforms = drivers::probe_driver_directly(*index, driver, channel);
        let drivers = BTreeMap::from([(*index, Driver::clone(driver))]);
        if !os::CAN_RESTRICT_LOADER {
            // Asking this loader anything, even its name, would make it load every driver.
            let handles = own_platforms.into_iter().map(|own| loader.adopt(own));
            return Roster::new(drivers, handles, channel);
        }
        drivers
    } else {
        channel.send(&Message::Registered(registered.clone()));
        registered.into_iter().enumerate().collect()
    };

    let step = Step::new(Place::Loader, Stage::ListPlatforms);
    let mut handles = channel
        .attempt(step, || loader.platforms())
        .unwrap_or_default();
    if matches!(target, JobTarget::Alone { .. }) {
        handles = without_repeats(handles);
    }
    let roster = Roster::new(drivers, handles, channel);
    channel.send(&Message::Loader(with_own_name(description, loader)));
    roster
}

/// Adds what the loader says of itself. It can be asked only after it has loaded the drivers.
fn with_own_name(description: Loader, loader: OpenClLoader) -> Loader {
    const OPENCL_VERSION: u32 = 1;
    const VERSION: u32 = 2;
    const NAME: u32 = 3;
    const VENDOR: u32 = 4;
    let Some(info) = loader.info() else {
        return description;
    };
    let ask = |query| info.fetch(query).ok().map(|bytes| ffi::text(&bytes));
    Loader {
        name: ask(NAME),
        vendor: ask(VENDOR),
        version: ask(VERSION),
        opencl_version: ask(OPENCL_VERSION),
        ..description
    }
}

impl Roster {
    /// Finds and reports the owner of each platform.
    fn new(
        drivers: BTreeMap<usize, Driver>,
        handles: impl IntoIterator<Item = PlatformHandle>,
        channel: &Channel,
    ) -> Self {
        let without_owner = |handle| (handle, Owner::Unregistered);
        let platforms = handles.into_iter().map(without_owner).collect();
        let mut roster = Self { drivers, platforms };
        roster.match_by_file(channel);
        roster.match_by_asking(channel);

        let owners = roster.platforms.iter().map(|(_, owner)| *owner).collect();
        channel.send(&Message::Platforms(owners));
        roster
    }

    /// Those that have a platform, in the loader's order, and then the drivers that gave none.
    pub fn owners(&self) -> Vec<Owner> {
        let with_platform = self.platforms.iter().map(|(_, owner)| *owner);
        let unexplained = self.unexplained_drivers().into_iter().map(Owner::Driver);
        let mut seen = BTreeSet::new();
        with_platform
            .chain(unexplained)
            .filter(|owner| seen.insert(*owner))
            .collect()
    }

    pub fn platforms_of(&self, owner: Owner) -> Vec<PlatformHandle> {
        let own = self.platforms.iter().filter(|(_, other)| *other == owner);
        own.map(|(handle, _)| *handle).collect()
    }

    /// Opens a driver that the loader got nothing from, to learn the real reason.
    pub fn explain_if_it_has_no_platform(&self, owner: Owner, channel: &Channel) {
        let Some(index) = owner.driver() else { return };
        if self.unexplained_drivers().contains(&index) {
            drivers::inspect(index, &self.drivers[&index], &[], channel);
        }
    }

    fn unexplained_drivers(&self) -> Vec<usize> {
        let drivers = self.drivers.iter();
        let unexplained = drivers.filter(|(_, driver)| driver.status == DriverStatus::Unknown);
        unexplained.map(|(index, _)| *index).collect()
    }

    /// Matches platforms to drivers by the file in which their code lies, which runs none of it.
    fn match_by_file(&mut self, channel: &Channel) {
        let mut drivers_by_file: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, driver) in &self.drivers {
            if let Some(file) = DriverLibrary::file_if_loaded(&driver.library) {
                drivers_by_file.entry(file).or_default().push(*index);
            }
        }

        for position in 0..self.platforms.len() {
            let Some(file) = self.platforms[position].0.driver_file() else {
                continue;
            };
            let Some(indexes) = drivers_by_file.get(&file) else {
                continue;
            };
            // A library that is registered twice may give its platform twice.
            let is_free = |index: &&usize| self.platforms_of(Owner::Driver(**index)).is_empty();
            let index = *indexes.iter().find(is_free).unwrap_or(&indexes[0]);
            self.platforms[position].1 = Owner::Driver(index);
            for index in indexes {
                self.set_working(*index, &file, channel);
            }
        }
    }

    fn set_working(&mut self, index: usize, file: &str, channel: &Channel) {
        if let Some(driver) = self.drivers.get_mut(&index) {
            driver.status = DriverStatus::Ok;
            driver.path = Some(file.to_owned());
            channel.send(&Message::Inspected(index, driver.clone()));
        }
    }

    /// Asks the remaining drivers for their platforms, while some platform has no owner. That is
    /// so for a driver that is only a front for another library, or that leaves its table empty.
    fn match_by_asking(&mut self, channel: &Channel) {
        for index in self.unexplained_drivers() {
            let unowned = self.platforms_of(Owner::Unregistered);
            if unowned.is_empty() {
                return;
            }
            let Some(inspection) =
                drivers::inspect(index, &self.drivers[&index], &unowned, channel)
            else {
                continue;
            };
            for (handle, owner) in &mut self.platforms {
                if inspection.offers(*handle) && *owner == Owner::Unregistered {
                    *owner = Owner::Driver(index);
                }
            }
            self.drivers.insert(index, inspection.driver);
        }
    }
}

/// A driver that is to be alone is named in two variables, and some loaders heed both.
fn without_repeats(handles: Vec<PlatformHandle>) -> Vec<PlatformHandle> {
    let mut distinct = Vec::new();
    for handle in handles {
        if !distinct.contains(&handle) {
            distinct.push(handle);
        }
    }
    distinct
}
