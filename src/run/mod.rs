//! `clexplore run`: starts a program that sees only the chosen devices.

pub mod command;
pub mod confine;
pub mod vendors_folder;
