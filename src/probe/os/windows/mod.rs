//! Windows.

pub mod adapters;
mod elevation;
pub mod libraries;
pub mod registrations;
pub mod supervising;
pub mod working;
