//! One row of a table: an attribute, and a cell for each platform or device.

use super::cell::Cell;
use super::derived::{self, Derived};
use super::section::{IMAGE_FORMATS, RowSection};
use crate::catalog::constants::CHANNEL_ORDERS;
use crate::catalog::{Combine, KernelQuery, Kind, QueryId, extensions, query};
use crate::document::safe_text::Text;
use crate::document::values::View;
use crate::fleet::diff;
use crate::kernels::view::kernel_label;
use crate::snapshot::{Device, Subject};

/// People look for these rows to learn that the device lacks them.
const LISTED_EVEN_IF_UNSUPPORTED: [QueryId; 2] = [
    query!("CL_DEVICE_HALF_FP_CONFIG"),
    query!("CL_DEVICE_DOUBLE_FP_CONFIG"),
];

#[derive(Clone, Debug)]
pub struct AttributeRow {
    pub key: RowKey,
    pub section: RowSection,
    /// One for each platform or device.
    pub cells: Vec<Cell>,
    pub relevance: Relevance,
    /// Whether two of the cells are known to differ.
    pub differs: bool,
}

/// What a row is about, whichever device it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum RowKey {
    Query(QueryId),
    Derived(&'static Derived),
    /// An extension or an OpenCL C feature.
    Capability(String),
    /// The data types of a channel order, for each of these image types and kinds of access.
    ChannelOrder {
        order: String,
        image_types: Vec<String>,
        access: Vec<String>,
    },
    /// The row that says why no image formats are listed.
    NoImageFormats,
    /// In what a few devices differ from most devices of their model.
    Deviations,
    /// A line of a report, or a key of a later format, that the catalog does not know.
    OtherLine(String),
    Build(BuildRow),
}

/// A row about the user's program.
#[derive(Clone, Debug, PartialEq)]
pub enum BuildRow {
    Status,
    Time,
    Log,
    Kernel { name: String, query: KernelQuery },
}

/// How much a row has to say, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    /// Some cell has a value.
    HasValue,
    /// No cell has a value, and that is worth a row: a failure, or a gap in a report.
    Notable,
    /// The row is listed only on request.
    Absent,
}

impl RowKey {
    /// Whether it is the row that says if the test kernel ran.
    pub fn is_self_test(&self) -> bool {
        *self == Self::Derived(&derived::RUNS_A_KERNEL)
    }
}

impl AttributeRow {
    pub fn new(key: RowKey, section: RowSection, cells: Vec<Cell>) -> Self {
        let relevance = if cells.iter().any(Cell::has_value) {
            Relevance::HasValue
        } else {
            Relevance::Notable
        };
        let mut known = cells.iter().filter(|cell| **cell != Cell::NotRecorded);
        let first = known.next();
        let differs = known.any(|cell| Some(cell) != first);
        Self {
            key,
            section,
            cells,
            relevance,
            differs,
        }
    }

    pub fn of_query(id: QueryId, section: RowSection, subjects: &[&Subject]) -> Self {
        let mut cells = Vec::with_capacity(subjects.len());
        let mut relevance = Relevance::Absent;
        for subject in subjects {
            let cell = Cell::of_query(id, subject);
            relevance = relevance.min(relevance_of(&cell, id, subject));
            cells.push(cell);
        }
        Self {
            key: RowKey::Query(id),
            section,
            cells,
            relevance,
            differs: subjects_differ(id, subjects),
        }
    }

    pub fn of_derived(derived: &'static Derived, section: RowSection, devices: &[&Device]) -> Self {
        let cells = devices.iter().map(|device| derived.cell(device)).collect();
        Self::new(RowKey::Derived(derived), section, cells)
    }

    pub fn label(&self, view: View) -> Text {
        match &self.key {
            RowKey::Query(id) => view.label(*id),
            RowKey::Derived(derived) => derived.label,
            RowKey::Capability(name) | RowKey::OtherLine(name) => name,
            RowKey::ChannelOrder { order, .. } => view.member(&CHANNEL_ORDERS, order),
            RowKey::NoImageFormats => IMAGE_FORMATS,
            RowKey::Deviations => "Differs in",
            RowKey::Build(BuildRow::Status) => "Build",
            RowKey::Build(BuildRow::Time) => "Build time",
            RowKey::Build(BuildRow::Log) => "Build log",
            RowKey::Build(BuildRow::Kernel { query, .. }) => kernel_label(*query, view),
        }
        .into()
    }

    /// What an extension or a feature is for.
    pub fn hint(&self) -> Option<&'static str> {
        let RowKey::Capability(name) = &self.key else {
            return None;
        };
        Some(extensions::find(name)?.meaning)
    }

    pub fn is_summary(&self) -> bool {
        self.section == RowSection::Summary
    }

    pub fn is_about_build(&self) -> bool {
        matches!(self.key, RowKey::Build(_))
    }

    pub fn is_image_format(&self) -> bool {
        matches!(self.section, RowSection::ImageFormats { .. })
    }
}

/// Whether a query says yes or no to something that a program could rely on.
pub fn is_capability_flag(id: QueryId) -> bool {
    matches!(id.kind, Kind::Bool) && id.combine == Combine::Shared
}

fn relevance_of(cell: &Cell, id: QueryId, subject: &Subject) -> Relevance {
    match cell {
        _ if cell.has_value() => Relevance::HasValue,
        Cell::Failed(_) => Relevance::Notable,
        Cell::NotRecorded if subject.advertises(id) == Some(true) => Relevance::Notable,
        Cell::Unsupported if LISTED_EVEN_IF_UNSUPPORTED.contains(&id) => Relevance::Notable,
        _ => Relevance::Absent,
    }
}

fn subjects_differ(id: QueryId, subjects: &[&Subject]) -> bool {
    let Some(first) = subjects.iter().find(|subject| subject.value(id).is_some()) else {
        return false;
    };
    subjects.iter().any(|other| diff::differs(id, first, other))
}
