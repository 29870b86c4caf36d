//! `clexplore explain`: what a name or a number means.

pub mod command;
pub mod view;
