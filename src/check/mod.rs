//! Requirements such as `global_mem_size>=8GiB`, and whether a device meets them.
//!
//! Text becomes a [`Requirement`] in `parse`, or in `file` for a whole file of them. `judge` then
//! checks it against a device. The answer is yes, no or unknown, and unknown meets neither a
//! requirement nor its opposite.

pub mod command;
mod file;
mod image_format;
mod judge;
mod machines;
mod numbers;
mod parse;
mod parse_value;
mod requirement;
#[cfg(test)]
mod tests;
mod value_test;
mod versions;
pub mod view;
mod words;

pub use file::parse_file;
pub use image_format::WantedFormat;
pub use parse::parse_all;
pub use requirement::{Criterion, Requirement};
