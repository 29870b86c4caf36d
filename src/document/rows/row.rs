//! One row of a table: an attribute, and a cell for each platform or device.

use super::cell::{Cell, Remark};
use super::section::RowSection;
use crate::catalog::{Combine, KernelQuery, QueryId, extensions, query};
use crate::document::builds::kernel_label;
use crate::document::safe_text::Text;
use crate::document::values::View;
use crate::snapshot::property::{Basis, Strictness, derived};
use crate::snapshot::{Owner, Property, Shape};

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
    Property(Property),
    /// The data types of a channel order, which are the same for each of these image types and kinds
    /// of access. The property is that of the first of them.
    ChannelOrder {
        property: Property,
        image_types: Vec<String>,
        access: Vec<String>,
    },
    /// In what a few devices differ from most devices of their model.
    Deviations,
    /// A line of a report, or a key of a later format, that the catalog does not know.
    OtherLine(String),
    /// It has the position of its program among those that the user named.
    Build(BuildRow, usize),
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
    pub fn of(property: impl Into<Property>) -> Self {
        Self::Property(property.into())
    }

    pub fn property(&self) -> Option<&Property> {
        match self {
            Self::Property(property) | Self::ChannelOrder { property, .. } => Some(property),
            Self::Deviations | Self::OtherLine(_) | Self::Build(..) => None,
        }
    }

    pub fn query(&self) -> Option<QueryId> {
        self.property()?.query()
    }

    /// The name of the extension or the feature, if the row is about one.
    pub fn capability(&self) -> Option<&str> {
        match self {
            Self::Property(Property::Capability(name)) => Some(name),
            _ => None,
        }
    }

    /// Whether it is the row that says if the test kernel ran.
    pub fn is_self_test(&self) -> bool {
        *self == Self::of(&derived::RUNS_A_KERNEL)
    }

    /// Whether two cells of this row are known to differ by more than two cards of one model do.
    pub fn cells_differ(&self, first: &Cell, second: &Cell) -> bool {
        match (self.property(), first.answer(), second.answer()) {
            (Some(property), Some(old), Some(new)) => {
                !property.are_same(&old, &new, Strictness::Model) || versions_differ(first, second)
            }
            // No two builds take the same time.
            _ if matches!(self, Self::Build(BuildRow::Time, _)) => false,
            _ => !first.is_unknown() && !second.is_unknown() && first != second,
        }
    }
}

impl AttributeRow {
    pub fn new(key: RowKey, section: RowSection, cells: Vec<Cell>) -> Self {
        let relevance = if cells.iter().any(Cell::has_value) {
            Relevance::HasValue
        } else {
            Relevance::Notable
        };
        let first = cells.iter().find(|cell| !cell.is_unknown());
        let differs =
            first.is_some_and(|first| cells.iter().any(|cell| key.cells_differ(first, cell)));
        Self {
            key,
            section,
            cells,
            relevance,
            differs,
        }
    }

    pub fn of(property: impl Into<Property>, section: RowSection, owners: &[Owner]) -> Self {
        let property = property.into();
        let cells: Vec<_> = owners
            .iter()
            .map(|owner| Cell::of(&property, *owner))
            .collect();
        Self::with_cells(property, section, owners, cells)
    }

    /// `cells` are the owners' answers.
    pub(super) fn with_cells(
        property: Property,
        section: RowSection,
        owners: &[Owner],
        cells: Vec<Cell>,
    ) -> Self {
        let relevances = cells.iter().zip(owners);
        let relevances = relevances.map(|(cell, owner)| relevance_of(cell, &property, *owner));
        Self {
            relevance: relevances.min().unwrap_or(Relevance::Absent),
            differs: owners_differ(&property, owners, &cells),
            key: RowKey::Property(property),
            section,
            cells,
        }
    }

    pub fn label(&self, view: View) -> Text {
        match &self.key {
            RowKey::Property(property) | RowKey::ChannelOrder { property, .. } => {
                return view.label(property).into();
            }
            RowKey::OtherLine(label) => label,
            RowKey::Deviations => "Differs in",
            RowKey::Build(BuildRow::Status, _) => "Build",
            RowKey::Build(BuildRow::Time, _) => "Build time",
            RowKey::Build(BuildRow::Log, _) => "Build log",
            RowKey::Build(BuildRow::Kernel { query, .. }, _) => kernel_label(*query, view),
        }
        .into()
    }

    /// What an extension or a feature is for.
    pub fn hint(&self) -> Option<&'static str> {
        Some(extensions::find(self.key.capability()?)?.meaning)
    }

    pub fn is_summary(&self) -> bool {
        self.section == RowSection::Summary
    }

    pub fn is_about_build(&self) -> bool {
        matches!(self.key, RowKey::Build(..))
    }

    pub fn is_image_format(&self) -> bool {
        matches!(self.section, RowSection::ImageFormats { .. })
    }
}

/// Whether a property says yes or no to something that a program could rely on.
pub fn is_capability_flag(property: &Property) -> bool {
    property.shape() == Shape::Bool && property.combine() == Combine::Shared
}

fn relevance_of(cell: &Cell, property: &Property, owner: Owner) -> Relevance {
    let is_advertised = |id: QueryId| owner.subject(id.scope())?.advertises(id);
    match (property, cell) {
        // What else an older device implies only repeats its other rows.
        _ if cell.remark() == Some(&Remark::Implied) && cell.yes_or_no() != Some(true) => {
            Relevance::Absent
        }
        _ if cell.has_value() => Relevance::HasValue,
        _ if cell.has_failed() => Relevance::Notable,
        (Property::Query(id), Cell::NotRecorded) if is_advertised(*id) == Some(true) => {
            Relevance::Notable
        }
        (Property::Query(id), Cell::Unsupported) if LISTED_EVEN_IF_UNSUPPORTED.contains(id) => {
            Relevance::Notable
        }
        // Few files hold a self-test or a measurement, so their absence is not worth a row.
        (Property::Derived(row), _) if row.basis == Basis::Queries => Relevance::Notable,
        _ => Relevance::Absent,
    }
}

/// Each owner is compared with one whose answer is known, as `diff` would compare the two.
fn owners_differ(property: &Property, owners: &[Owner], cells: &[Cell]) -> bool {
    let has_whole_value = |cell: &Cell| cell.has_value() && !cell.is_unknown();
    let whole = cells.iter().position(has_whole_value);
    let Some(first) = whole.or_else(|| cells.iter().position(Cell::has_value)) else {
        return false;
    };
    let mut others = owners
        .iter()
        .zip(cells)
        .filter(|(_, cell)| **cell != cells[first]);
    others.any(|(other, cell)| {
        property.differs_between(owners[first], *other, Strictness::Model)
            || versions_differ(&cells[first], cell)
    })
}

/// `diff` finds this in the list of extensions or features with their versions.
fn versions_differ(first: &Cell, second: &Cell) -> bool {
    match (first.remark(), second.remark()) {
        (Some(Remark::Version(first)), Some(Remark::Version(second))) => first != second,
        _ => false,
    }
}
