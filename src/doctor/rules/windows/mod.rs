//! The rules for Windows, where drivers come with display adapters and are named in the registry.

mod adapters;
mod ignored;
mod libraries;

use super::Rule::{Many, Once, PerDriver, PerPlatform};
use super::{Stage, faults, kernels, loader, platforms, settings};

/// As for other systems: what was proved, then what was seen, then what is left.
pub(super) const STAGES: &[Stage] = &[PROVED, DRIVERS_FAIL, DEVICES_FAIL, UNEXPLAINED, REMARKS];

const PROVED: Stage = &[Once(loader::missing), Many(settings::harmful)];
const DRIVERS_FAIL: Stage = &[
    Many(faults::of_drivers),
    Once(faults::together),
    Many(ignored::entries),
    PerDriver(libraries::not_loaded),
];
const DEVICES_FAIL: Stage = &[
    Many(adapters::not_listed),
    Many(faults::conflict),
    PerPlatform(kernels::failed),
];
const UNEXPLAINED: Stage = &[
    Many(platforms::nothing_usable),
    PerPlatform(platforms::refuses_devices),
];
const REMARKS: Stage = &[
    Once(kernels::no_compiler),
    PerDriver(platforms::driver_message),
    Many(platforms::empty),
    Many(platforms::listed_twice),
];
