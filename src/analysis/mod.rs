//! Pure functions of snapshots.

pub mod doctor;
pub mod redact;
