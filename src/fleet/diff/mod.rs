//! What differs between two devices, between two machines, or among many of either.
//!
//! Only a difference that the snapshots prove is reported. A value that was not recorded, a size
//! within its rounding margin and an item missing from a list that was cut short prove none.

mod change;
pub mod change_rows;
pub mod clusters;
pub mod command;
mod digest;
mod entry;
mod image_formats;
mod machines;
mod pairing;
mod rules;
mod subjects;
mod summary;
pub mod view;

pub use change::{AttributeChange, Difference, Side};
pub use digest::Digest;
pub use entry::{DiffEntry, EntryKind, EntryStatus, EntrySubject};
pub use image_formats::format_names;
pub use machines::{compare_devices, compare_machines, device_entry};
pub use rules::DiffRules;
pub use subjects::differs;
pub use summary::{SharedChanges, share_changes};
