//! The rules for Windows, where drivers come with display adapters and are named in the registry.

mod adapters;
mod ignored;
mod libraries;

use super::{DoctorRule, faults, kernels, loader, platforms, settings};

/// In the same order as for other systems: proofs, then what is broken, then remarks.
pub(super) const RULES: &[DoctorRule] = &[
    loader::missing,
    settings::breaking_variable,
    faults::of_drivers,
    faults::together,
    libraries::not_loaded,
    faults::conflict,
    ignored::entries,
    settings::hiding_variable,
    adapters::not_listed,
    kernels::failed,
    platforms::refuses_devices,
    platforms::nothing_usable,
    platforms::listed_twice,
    kernels::no_compiler,
    platforms::empty,
    platforms::driver_message,
];
