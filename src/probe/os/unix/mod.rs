//! Linux, macOS and their kin.

pub mod libraries;
pub mod registrations;
pub mod supervising;
pub mod working;
