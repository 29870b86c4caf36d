//! Many devices at once, from any number of snapshots: which are the same, and what all can do.
//!
//! Snapshots are added to an [`Inventory`] one at a time and can then be dropped. The explorer's
//! Overview and the `common` command both work from it.

mod capabilities;
mod combine;
mod common;
mod hosts;
mod image_formats;
mod inventory;
mod observation;
mod order;
mod pool;
mod requirements;
mod table;
#[cfg(test)]
mod tests;

pub use capabilities::Holders;
pub use common::{CommonAttribute, CommonGround};
pub use hosts::{folded_hosts, host_names, host_ranges};
pub use image_formats::CommonFormats;
pub use inventory::{DeviceGroup, DevicePlace, Inventory};
pub use observation::Observation;
pub use order::natural_order;
pub use requirements::{RequirementSection, common_requirements};
pub use table::{DeviceRow, TableColumn, TableRequest};
