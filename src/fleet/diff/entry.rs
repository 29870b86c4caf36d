//! One platform, device or failed driver in which two machines differ. This is also `diff`'s JSON.

use serde::Serialize;

use super::change::AttributeChange;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiffEntry {
    pub kind: EntryKind,
    #[serde(flatten)]
    pub status: EntryStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Machine,
    Platform,
    Device,
    #[serde(rename = "failed driver")]
    FailedDriver,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum EntryStatus {
    Added(EntrySubject),
    Removed(EntrySubject),
    Changed {
        old: EntrySubject,
        new: EntrySubject,
        changes: Vec<AttributeChange>,
    },
}

/// The platform, device or driver that an entry is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct EntrySubject {
    /// `P` or `P:D`. A driver has none.
    pub index: Option<String>,
    pub name: Option<String>,
    /// It tells which of several equal cards is meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pci_address: Option<String>,
    /// A device's type, such as `CL_DEVICE_TYPE_GPU`.
    #[serde(skip)]
    pub device_type: Option<&'static str>,
    /// How many devices of that type the machine has, this one included.
    #[serde(skip)]
    pub devices_of_type: usize,
}
