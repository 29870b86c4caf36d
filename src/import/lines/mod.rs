//! Reads a passage in any format that has one entry to a line.
//!
//! `reader` goes through the lines, `entry` collects and reads one value, `ending` judges whether that
//! value is whole, and `placement` finds the platform or the device that it belongs to.

mod ending;
mod entry;
mod placement;
mod reader;

pub use reader::{extra_from_text, read_passage};
