//! The rules for Windows, where drivers come with display adapters and are named in the registry.

mod adapters;
mod ignored;
mod libraries;

use super::{Stage, faults, kernels, loader, platforms, settings};

/// As for other systems: what was proved, then what was seen, then what is left.
pub(super) const STAGES: &[Stage] = &[PROVED, DRIVERS_FAIL, DEVICES_FAIL, UNEXPLAINED, REMARKS];

const PROVED: Stage = &[loader::missing, settings::harmful];
const DRIVERS_FAIL: Stage = &[
    faults::of_drivers,
    faults::together,
    ignored::entries,
    libraries::not_loaded,
];
const DEVICES_FAIL: Stage = &[adapters::not_listed, faults::conflict, kernels::failed];
const UNEXPLAINED: Stage = &[platforms::nothing_usable, platforms::refuses_devices];
const REMARKS: Stage = &[
    kernels::no_compiler,
    platforms::driver_message,
    platforms::empty,
    platforms::listed_twice,
];
