//! `clexplore show`: a report on the platforms and devices.

pub mod command;
pub mod view;
