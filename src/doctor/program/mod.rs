//! `doctor -- PROGRAM` and `doctor --pid N`: what one program does with OpenCL, and what keeps it
//! from a device.
//!
//! `examine` gathers what can be seen of the program into the snapshot. [`reach`], [`rules`] and
//! [`view`] only read that.

mod applications;
pub mod command;
#[cfg(target_os = "linux")]
mod examine;
pub mod reach;
pub mod rules;
pub mod view;
