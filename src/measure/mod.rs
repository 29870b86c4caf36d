//! The `measure` command, and what a measurement means. The measuring itself is in `probe`.

pub mod command;
mod export;
pub mod remarks;
mod view;
