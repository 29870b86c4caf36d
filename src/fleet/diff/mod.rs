//! What differs between two devices, between two machines, or among many of either.
//!
//! Whether two answers differ is for [`Property`](crate::snapshot::Property) to say. This module
//! finds whom to compare with whom, and says each difference once.

mod change;
pub mod change_rows;
pub mod clusters;
pub mod command;
mod digest;
mod entry;
mod image_formats;
mod machines;
mod pairing;
mod properties;
mod rules;
mod slow;
mod summary;
pub mod view;

pub use change::{AttributeChange, Difference};
pub use digest::Digest;
pub use entry::{DiffEntry, EntryKind, EntryStatus, EntrySubject};
pub use machines::{compare_machines, device_entry};
pub use rules::DiffRules;
pub use summary::{SharedChanges, share_changes};
