//! Many devices at once, from any number of snapshots: which are the same, and what all can do.
//!
//! Snapshots are added to an [`Inventory`] one at a time and can then be dropped. The explorer's
//! Overview and the `common` command both work from it.

mod capabilities;
mod combine;
pub mod common;
pub mod diff;
mod host_lists;
mod image_formats;
mod inventory;
mod order;
mod pool;
pub mod table;
#[cfg(test)]
mod tests;

pub use common::{CommonAttribute, CommonGround};
pub use image_formats::CommonFormats;
pub use inventory::{DeviceGroup, Inventory};
pub use order::answer_order;
