//! Pure functions of snapshots.

pub mod audit;
pub mod check;
pub mod diff;
pub mod doctor;
pub mod fleet;
pub mod redact;
pub mod select;
