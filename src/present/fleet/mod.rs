//! Documents about several devices or machines at once.

mod changes;
pub mod common;
pub mod diff;
