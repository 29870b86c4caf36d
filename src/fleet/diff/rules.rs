//! Which differences count.

use crate::catalog::{QueryId, Scope, query};
use crate::snapshot::Property;
use crate::snapshot::property::{Basis, Strictness, derived};

#[derive(Clone, Debug, Default)]
pub struct DiffRules {
    pub strictness: Strictness,
    ignored: Vec<Property>,
}

impl DiffRules {
    pub fn new(strictness: Strictness) -> Self {
        Self {
            strictness,
            ignored: Vec::new(),
        }
    }

    /// Leaves out a property, and also those that give the same fact in another form.
    pub fn ignore(&mut self, property: Property) {
        match &property {
            Property::Query(id) => self.ignored.extend(other_form(*id).map(Property::Query)),
            Property::Derived(row) => row.sources().for_each(|source| self.ignore(source)),
            _ => {}
        }
        self.ignored.push(property);
    }

    pub(super) fn counts(&self, property: &Property) -> bool {
        property.is_compared(self.strictness) && !self.ignored.contains(property)
    }

    /// Whether an extension, a feature or a channel order with this name counts.
    pub(super) fn counts_item(&self, name: &str) -> bool {
        !self.ignored.iter().any(|ignored| {
            matches!(ignored, Property::Capability(_) | Property::ChannelOrder(_))
                && ignored.key().eq_ignore_ascii_case(name)
        })
    }
}

pub(super) fn queries(scope: Scope) -> impl Iterator<Item = Property> {
    QueryId::in_scope(scope).map(Property::Query)
}

/// What is worked out from queries is never listed, since it would only repeat their differences.
pub(super) fn observed(basis: Basis) -> impl Iterator<Item = Property> {
    let rows = derived::all().filter(move |row| row.basis == basis);
    rows.map(Property::Derived)
}

fn other_form(id: QueryId) -> Option<QueryId> {
    if id == query!("CL_DEVICE_VERSION") {
        Some(query!("CL_DEVICE_NUMERIC_VERSION"))
    } else if id == query!("CL_PLATFORM_VERSION") {
        Some(query!("CL_PLATFORM_NUMERIC_VERSION"))
    } else {
        QueryId::named(&format!("{}_WITH_VERSION", id.name))
    }
}
