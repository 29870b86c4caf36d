//! Pure functions of snapshots.

pub mod audit;
pub mod build;
pub mod check;
pub mod confine;
pub mod diff;
pub mod doctor;
pub mod fleet;
pub mod redact;
pub mod select;
