//! Documents about several devices or machines at once.

pub mod diff;
