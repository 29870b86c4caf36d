//! Finds the settings under which a program sees the chosen devices and no others.
//!
//! A vendors folder picks the drivers. Within a driver, only its own variable can pick devices.

use std::time::Duration;

use anyhow::{Context, bail};

use super::mismatch::Mismatch;
use super::search::{self, Distance, Goal};
use super::vendors_folder;
use crate::catalog::query;
use crate::document::machine;
use crate::probe::{self, Extent};
use crate::snapshot::loader_rules::{self, EnvironmentChanges};
use crate::snapshot::{DeviceAt, Driver, Snapshot};

/// Probes this machine under any settings, and not twice in a row under the same.
pub struct Prober {
    timeout: Duration,
    latest: Option<(EnvironmentChanges, Snapshot)>,
}

impl Prober {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            latest: None,
        }
    }

    pub fn probe(&mut self, changes: &EnvironmentChanges) -> anyhow::Result<Snapshot> {
        if let Some((_, seen)) = self.latest.as_ref().filter(|(latest, _)| latest == changes) {
            return Ok(seen.clone());
        }
        let mut options = probe::Options::new(self.timeout, Extent::default());
        options.environment = changes.clone().into_iter().collect();
        // The next process must find every device free, and the program must inherit no child.
        options.until_workers_end = true;
        let seen = probe::run(&options, |_| {})?;
        self.latest = Some((changes.clone(), seen.clone()));
        Ok(seen)
    }
}

/// `chosen` are devices of `machine`.
pub fn find(
    machine: &Snapshot,
    chosen: &[DeviceAt],
    prober: &mut Prober,
) -> anyhow::Result<EnvironmentChanges> {
    let mut drivers: Vec<&Driver> = Vec::new();
    for driver in chosen
        .iter()
        .filter_map(|at| machine.driver_of(at.platform))
    {
        // A library that is registered twice goes into the folder once.
        if drivers.iter().all(|known| known.library != driver.library) {
            drivers.push(driver);
        }
    }
    let mut changes = EnvironmentChanges::new();
    if !drivers.is_empty() {
        let libraries: Vec<&str> = drivers.iter().map(|driver| &*driver.library).collect();
        let folder =
            vendors_folder::holding(&libraries).context("cannot write a folder of .icd files")?;
        changes = loader_rules::load_folder_alone(&folder);
    }
    for driver in drivers {
        let setting = hide_other_devices(machine, chosen, driver, &changes, prober)?;
        changes.extend(setting.map(|(name, value)| (name.to_owned(), Some(value))));
    }

    let seen = prober.probe(&changes)?;
    let Mismatch { unwanted, missing } = Mismatch::between(chosen, seen.devices());
    if !unwanted.is_empty() {
        let names = names_of(&unwanted);
        bail!(
            "the program was not started, because it would also see {names}, and no setting was found that hides it"
        );
    }
    if !missing.is_empty() {
        let names = names_of(&missing);
        bail!(
            "the program was not started, because no setting was found that hides the other devices and keeps {names}"
        );
    }
    Ok(changes)
}

/// The variable and its value, if the driver has other devices and a value that hides them is found.
fn hide_other_devices(
    machine: &Snapshot,
    chosen: &[DeviceAt],
    driver: &Driver,
    changes: &EnvironmentChanges,
    prober: &mut Prober,
) -> anyhow::Result<Option<(&'static str, String)>> {
    let is_own = |at: &DeviceAt| {
        machine
            .driver_of(at.platform)
            .is_some_and(|own| std::ptr::eq(own, driver))
    };
    let is_chosen = |at: &DeviceAt| chosen.iter().any(|other| other.address() == at.address());
    let offered: Vec<DeviceAt> = machine.devices().filter(is_own).collect();
    let wanted: Vec<DeviceAt> = offered.iter().copied().filter(is_chosen).collect();
    if wanted.len() == offered.len() {
        return Ok(None);
    }
    let uuids = wanted
        .iter()
        .filter_map(|at| at.device.text(query!("CL_DEVICE_UUID_KHR")));
    let positions: Vec<usize> = (0..offered.len())
        .filter(|position| is_chosen(&offered[*position]))
        .collect();
    let rank_among_twins = |position: &usize| {
        let name = offered[*position].device.name();
        offered[..*position]
            .iter()
            .filter(|at| at.device.name() == name)
            .count()
    };
    let goal = Goal {
        device_count: offered.len(),
        ranks_among_twins: positions.iter().map(rank_among_twins).collect(),
        positions,
        uuids: uuids.map(String::from).collect(),
    };

    for variable in search::variables_of(driver.runtime()) {
        let mut attempt = |value: &str| {
            let mut changes = changes.clone();
            changes.insert(variable.name.to_owned(), Some(value.to_owned()));
            let seen = prober.probe(&changes)?;
            let mismatch = Mismatch::between(&wanted, seen.devices_from(&driver.library));
            Ok(Distance {
                unwanted: mismatch.unwanted.len(),
                missing: mismatch.missing.len(),
            })
        };
        if let Some(value) = variable.find_value(&goal, &probe::own_variables(), &mut attempt)? {
            return Ok(Some((variable.name, value)));
        }
    }
    Ok(None)
}

fn names_of(devices: &[DeviceAt]) -> String {
    let names: Vec<_> = devices.iter().map(|at| machine::name(at.device)).collect();
    names.join(", ")
}
