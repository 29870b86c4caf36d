//! Windows.

pub mod libraries;
pub mod supervising;
pub mod working;
