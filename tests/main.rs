//! The tests of the binary. They are modules of one crate, so that they share `support` and link once.
//! Off Linux, `without_linux.rs` lists them as ignored.
#![cfg(target_os = "linux")]

mod architecture;
mod build;
mod commands;
mod confine;
mod doctor;
mod drivers;
mod dumps;
mod explorer;
mod faults;
mod fleet;
mod measure;
mod support;
