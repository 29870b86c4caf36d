//! `clexplore run`: starts a program that sees only the chosen devices.

pub mod command;
mod mismatch;
mod search;
mod settings;
mod vendors_folder;
